//! Searching one's uploads, and the catalog.

use serde_json::{Value, json};
use teak_tests::{Stack, query, strings};

use super::{
    Book, assert_keys, column, publish,
    samples::{AUTHOR, Epub, SLUGS, TITLE, harbour, leaflet, prose},
    with_harbour,
};
use crate::{oauth::text, pins::assert_holds};

#[test]
fn the_library_gives_one_hit_for_each_book_and_takes_phrases_or_and_minus() {
    let (stack, user, year) = with_harbour();
    let pages = [
        format!("<p>{} A ferry passed. {}</p>", prose(1, 200), prose(2, 200)),
        format!("<p>{} Ferry after ferry, the &lt;i&gt; ferry ran. {}</p>", prose(3, 40), prose(4, 40)),
    ];
    let crossings = Epub::of("Crossings", &[("Seldom", pages[0].as_str()), ("Often", pages[1].as_str())]);
    let crossings = Book::add(&user, "a.epub", &crossings.bytes());
    let titled = Book::add(&user, "b.epub", &leaflet("Ferry Tales", "A second tide of spring. 灯台が見える。"));
    Book::add(&stack.user(), "c.epub", &leaflet("Another Ferry", "The ferry of another reader."));
    user.patch(&crossings.path(""), json!({ "tags": ["sea", "work"] })).ok();
    let search = |arguments: Value| user.call("search_my_library", arguments).ok()["results"].take();

    let hits = search(json!({ "query": "ferries" }));

    assert_eq!(hits.as_array().unwrap().len(), 3, "{hits}");
    let by_title = json!({
        "source": "userbook", "bookId": titled.id, "title": "Ferry Tales", "author": "", "language": "en",
        "chapterSlug": null, "excerpt": "",
    });
    assert_eq!(hits[0], by_title);
    let hit = hits.as_array().unwrap().iter().find(|hit| hit["bookId"] == crossings.id).unwrap();
    let excerpt = text(hit, "excerpt");
    assert_eq!(hit["chapterSlug"], "2-often");
    assert!(excerpt.contains("<mark>ferry</mark>") && excerpt.contains("&lt;i&gt;"), "{excerpt}");
    assert!((15..=30).contains(&excerpt.split_whitespace().filter(|word| *word != "…").count()), "{excerpt}");
    assert_eq!(user.get("/me/books/search?query=ferries").ok()["results"], hits);

    for (words, expected) in [
        ("spring tide", vec![&year, &titled]),
        ("\"spring tide\"", vec![&year]),
        ("spring tide -causeway", vec![&titled]),
        ("ledger OR passed", vec![&year, &crossings]),
        ("ledger passed", vec![]),
        ("board", vec![&year]),
        ("灯台", vec![&titled]),
        ("(ledger* \"lighthouse", vec![&year]),
    ] {
        let mut found = strings(&search(json!({ "query": words })), "bookId");
        let mut expected: Vec<_> = expected.iter().map(|book| book.id.as_str()).collect();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{words}");
    }
    for odd in ["\"\"", "OR OR", "- -", "a:b & | ! ' \\", "%_"] {
        assert!(search(json!({ "query": odd })).is_array(), "{odd}");
    }
    assert_eq!(column(&search(json!({ "query": "ferry", "tags": " SEA,work " })), "bookId"), json!([crossings.id]));
    assert_eq!(search(json!({ "query": "ferry", "tags": "sea,play" })), json!([]));
}

#[test]
fn the_catalog_gives_a_hit_for_each_chapter_and_never_an_upload() {
    let stack = Stack::start();
    let user = stack.user();
    publish(&stack, &harbour());
    publish(&stack, &leaflet("Ledger Keeping", "Rule the page first."));
    Book::add(&user, "a.epub", &leaflet("Private", "My own ledger and oars."));
    let search = |arguments: Value| user.call("search_books", arguments).ok()["results"].take();

    let hits = search(json!({ "query": "ledgers" }));

    assert_eq!(strings(&hits, "editionSlug"), ["ledger-keeping", "the-harbour-year"]);
    assert_holds(&hits[0], json!({ "chapterSlug": null, "chapterTitle": "", "snippet": "" }));
    assert_keys(&hits[1], "title author chapterTitle editionSlug snippet chapterSlug");
    let expected = json!({ "title": TITLE, "author": AUTHOR, "chapterTitle": "Replication", "chapterSlug": SLUGS[1] });
    assert_holds(&hits[1], expected);
    assert!(text(&hits[1], "snippet").contains("<b>ledger</b>"), "{hits}");
    assert_eq!(stack.anonymous().get(&query("/catalog/search", &[("query", "ledgers")])).ok()["results"], hits);

    let mut chapters = strings(&search(json!({ "query": "causeway OR oars OR slipway" })), "chapterSlug");
    chapters.sort_unstable();
    assert_eq!(chapters, [SLUGS[0], SLUGS[2], SLUGS[3]]);
    assert_eq!(search(json!({ "query": "causeway OR oars OR slipway", "limit": 2 })).as_array().unwrap().len(), 2);
    assert_eq!(search(json!({ "query": "private" })), json!([]));
    assert_eq!(user.call("search_my_library", json!({ "query": "causeway" })).ok()["results"], json!([]));
}
