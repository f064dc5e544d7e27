use serde_json::json;

use crate::import::{
    Body, Highlight,
    testing::{entries, import, item, options},
};

#[test]
fn each_product_is_told_by_its_fields() {
    let url = "https://example.com/";
    for (source, file) in [
        ("pinboard", json!([{ "href": url }])),
        ("omnivore", json!([{ "url": url, "savedAt": null }])),
        ("wallabag", json!([{ "url": url, "is_starred": 0 }])),
        ("linkding", json!({ "results": [{ "url": url, "tag_names": [] }] })),
        ("readwise", json!({ "results": [{ "source_url": url }] })),
        ("linkwarden", json!({ "collections": [{ "links": [{ "url": url }] }] })),
        ("karakeep", json!({ "bookmarks": [{ "content": { "type": "link", "url": url } }] })),
        ("archive", json!({ "cards": [{ "type": "link", "url": url, "content": "", "createdAt": 1 }] })),
    ] {
        let (summary, entries) = import(file.to_string(), &options()).unwrap();
        assert_eq!((summary.source.as_str(), item(&entries[0]).url.as_deref()), (source, Some(url)));
    }
    assert!(import(r#"{"name": "Tea"}"#, &options()).is_err());
}

#[test]
fn a_bad_element_fails_alone() {
    let entries = entries(r#"[{"description": "No address"}, 7, {"href": "https://example.com/", "tags": "a b"}]"#);
    assert_eq!(entries[0].body, Body::Failed("it has no address".into()));
    assert_eq!(entries[1].label, "entry 2");
    assert_eq!(item(&entries[2]).tags, ["a", "b"]);
}

#[test]
fn folders_and_pins_may_be_listed_after_their_links() {
    let file = json!({
        "collections": [
            { "links": [{ "id": 9, "url": "https://example.com/" }], "id": 2, "name": "Tea", "parentId": 1 },
            { "id": 1, "name": "Drinks", "parentId": null, "links": [] },
        ],
        "pinnedLinks": [{ "id": 9 }],
    });
    let entries = entries(file.to_string());
    assert_eq!(item(&entries[0]).folders, [["Drinks", "Tea"]]);
    assert!(item(&entries[0]).is_favorite);
}

#[test]
fn readers_highlights_join_their_document() {
    let file = json!([
        { "id": "n", "parent_id": "h", "category": "note", "content": "Briefly", "source_url": null },
        { "id": "h", "parent_id": "d", "category": "highlight", "content": "Steep it" },
        { "id": "d", "source_url": "https://example.com/" },
        { "id": "o", "parent_id": "gone", "category": "highlight", "content": "Pour" },
    ]);
    let entries = entries(file.to_string());
    assert_eq!(item(&entries[0]).highlights, [Highlight { quote: "Steep it".into(), note: Some("Briefly".into()) }]);
    assert_eq!((entries.len(), item(&entries[1]).kind.as_deref()), (2, Some("quote")));
}
