//! Saving, reading and changing one card.

use std::{collections::BTreeSet, sync::Barrier, thread};

use serde_json::{Value, json};
use teak_tests::{Stack, User, query};

const BASE: &str = "id type appUrl url metadataTitle metadataDescription sourceUrl sourceTitle tags aiTags folderIds \
    isFavorited isArchived isPinned isHidden createdAt updatedAt savedAt highlightCount completedAt";
const CONTENT: &str = "content notes aiSummary";
const METADATA: &str = "fileName mimeType fileExtension fileKind fileLanguage fileSize fileWidth fileHeight fileUrl \
    detailUrl thumbnailUrl compactUrl placeholderUrl screenshotUrl linkPreviewImageUrl filePreview linkPreviewTitle \
    linkPreviewDescription linkFaviconUrl linkSiteName linkAuthor linkPublisher linkPublishedAt linkCategory linkPrice \
    linkFacts colors linkPreviewMedia article archive audioWaveform videoScrub isDeleted thumbnailOverridden";
const PROCESSING: &str = "aiTranscript metadataStatus processingStatus";
const SINGLE: &str = "archivedAt links backlinks linksTruncated backlinksTruncated";

#[track_caller]
fn assert_fields(object: &Value, groups: &[&str]) {
    let present: BTreeSet<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    let expected: BTreeSet<_> = groups.iter().flat_map(|group| group.split_whitespace()).collect();
    assert_eq!(present, expected);
}

#[track_caller]
fn assert_holds(object: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(object.get(field), Some(value), "{field}");
    }
}

fn path(id: &str) -> String {
    format!("/v1/cards/{id}")
}

fn time(card: &Value, field: &str) -> i64 {
    card[field].as_i64().unwrap()
}

#[track_caller]
fn duplicate(user: &User, url: &str) -> Value {
    user.get(&query("/v1/cards/duplicate", &[("url", url)])).ok()
}

#[test]
fn a_save_answers_with_the_whole_card() {
    let stack = Stack::start();
    let user = stack.user();
    let body = json!({
        "content": "Feed the starter on Fridays", "notes": "  rye works best\n", "tags": ["Baking"], "source": "phone",
        "sourceUrl": "https://example.com/bread", "sourceTitle": "Bread basics",
    });

    let saved = user.post("/v1/cards", body).ok();

    let id = saved["cardId"].as_str().unwrap();
    assert!(id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase()), "{id}");
    let app_url = format!("{}/?card={id}", stack.rest_url);
    assert_fields(&saved, &["status cardId appUrl card"]);
    assert_holds(&saved, json!({ "status": "created", "appUrl": app_url }));
    for card in [&saved["card"], &user.card(id)] {
        assert_fields(card, &[BASE, CONTENT, METADATA, PROCESSING, SINGLE]);
        let sent = json!({
            "id": id, "type": "text", "appUrl": app_url, "content": "Feed the starter on Fridays",
            "notes": "rye works best", "tags": ["Baking"], "sourceUrl": "https://example.com/bread",
            "sourceTitle": "Bread basics",
        });
        assert_holds(card, sent);
        let unset = json!({
            "url": null, "folderIds": [], "isFavorited": false, "isArchived": false, "isPinned": false,
            "isHidden": false, "isDeleted": false, "highlightCount": 0, "completedAt": null, "archivedAt": null,
            "fileUrl": null, "colors": [], "linkFacts": [], "links": [], "backlinks": [], "linksTruncated": false,
        });
        assert_holds(card, unset);
        assert_eq!(card["savedAt"], card["createdAt"]);
        assert!((1_700_000_000_000..10_000_000_000_000).contains(&time(card, "createdAt")), "not milliseconds");
    }
}

#[test]
fn a_list_holds_exactly_the_groups_asked_for() {
    let stack = Stack::start();
    let user = stack.user();
    user.note("Oil the garden gate");

    let page = user.get("/v1/cards").ok();
    assert_fields(&page, &["items pageInfo"]);
    assert_fields(&page["items"][0], &[BASE]);
    assert_eq!(page["pageInfo"], json!({ "hasMore": false, "nextCursor": null }));
    for (include, groups) in [
        ("content", [CONTENT, ""]),
        ("metadata", [METADATA, ""]),
        ("processing", [PROCESSING, ""]),
        ("content,metadata", [CONTENT, METADATA]),
    ] {
        let page = user.get(&query("/v1/cards", &[("include", include)])).ok();
        assert_fields(&page["items"][0], &[BASE, groups[0], groups[1]]);
    }
    user.get("/v1/cards?include=everything").refused(400, "INVALID_INPUT");
    let found = user.get("/v1/cards/search?q=gate").ok();
    assert_eq!(found["total"], 1);
    assert_fields(&found["items"][0], &[BASE, CONTENT, METADATA, PROCESSING, "archivedAt"]);
}

#[test]
fn a_new_link_waits_to_be_read() {
    let stack = Stack::start();
    let saved = stack.user().post("/v1/cards", json!({ "url": "https://example.com/tides" })).ok();

    assert_eq!(saved["card"]["metadataStatus"], "pending");
    let stages = &saved["card"]["processingStatus"];
    for stage in ["metadata", "categorize", "archive", "article"] {
        assert_eq!(stages[stage]["status"], "pending", "{stage}");
    }
    for stage in ["classify", "renderables"] {
        assert_eq!(stages[stage]["status"], "completed", "{stage}");
    }
}

#[test]
fn a_card_that_breaks_a_rule_is_not_saved() {
    let stack = Stack::start();
    let user = stack.user();
    for body in [
        json!({}),
        json!({ "notes": "only notes" }),
        json!({ "content": " \n" }),
        json!({ "content": "", "cardType": "quote" }),
        json!({ "url": "ftp://example.com/file" }),
        json!({ "url": "javascript:void(0)" }),
        json!({ "url": "example.com" }),
        json!({ "content": "A picture", "cardType": "image" }),
        json!({ "content": "A paper", "fileName": "paper.pdf" }),
        json!({ "content": "Nothing to see", "cardType": "palette" }),
        json!({ "content": "A line", "sourceTitle": "No address" }),
        json!({ "content": "A line", "sourceUrl": "mailto:ada@example.com" }),
        json!({ "content": "A line", "sourceUrl": format!("https://example.com/{}", "a".repeat(2029)) }),
    ] {
        let reply = user.post("/v1/cards", body.clone());
        assert_eq!((reply.status, &reply.body["code"]), (400, &json!("INVALID_INPUT")), "{body}");
    }
    assert!(user.list(&[]).is_empty());
}

#[test]
fn text_comes_back_byte_for_byte() {
    let stack = Stack::start();
    let user = stack.user();
    let text = "\u{feff}  # Café 🌿\r\n\r\n\tindented \n";
    let id = user.note(text);
    let content = format!("/v1/cards/{id}/content");

    assert_eq!(user.card(&id)["content"], text);
    let expected =
        json!({ "cardId": id, "kind": "content", "text": text, "charCount": text.chars().count(), "truncated": false });
    assert_eq!(user.get(&content).ok(), expected);
    assert_eq!(user.get(&format!("{content}?kind=content")).ok(), expected);
    for kind in ["article", "document", "transcript"] {
        user.get(&format!("{content}?kind={kind}")).refused(404, "NO_CONTENT");
    }
    user.get(&format!("{content}?kind=poem")).refused(400, "INVALID_INPUT");
    let link = user.save(json!({ "url": "https://example.com/tides" }));
    user.get(&format!("/v1/cards/{link}/content")).refused(404, "NO_CONTENT");
    for edited in [" \r\nhttps://example.com/still-text ", ""] {
        let card = user.patch(&path(&id), json!({ "content": edited })).ok();
        assert_holds(&card, json!({ "type": "text", "content": edited, "url": null }));
    }
}

#[test]
fn long_addresses_stay_whole_and_long_titles_are_cut() {
    let stack = Stack::start();
    let user = stack.user();
    let letters: String = std::iter::repeat_with(fastrand::alphabetic).take(4000).collect();
    let (url, title) = (format!("https://example.com/{letters}"), "t".repeat(2000));

    let id = user.save(json!({ "url": url, "content": title }));

    assert_holds(&user.card(&id), json!({ "url": url, "content": title }));
    assert_eq!(duplicate(&user, &url), json!({ "cardId": id }));
    let card = user.patch(&path(&id), json!({ "metadataTitle": "é".repeat(2000) })).ok();
    assert_eq!(card["metadataTitle"], "é".repeat(512));
    let clip =
        user.save(json!({ "content": "A line", "sourceUrl": "https://example.com/", "sourceTitle": "🌿".repeat(301) }));
    assert_eq!(user.card(&clip)["sourceTitle"], "🌿".repeat(300));
}

#[test]
fn an_update_changes_only_what_it_names() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.save(json!({ "url": "https://example.com/old", "notes": "first", "tags": ["sea"] }));
    let mut expected = json!({ "type": "link", "url": "https://example.com/old", "notes": "first", "tags": ["sea"] });
    let mut before = user.card(&id);

    for (field, sent, stored) in [
        ("content", json!("  Tide tables "), json!("Tide tables")),
        ("url", json!(" https://example.com/new "), json!("https://example.com/new")),
        ("metadataTitle", json!(" Tides "), json!("Tides")),
        ("metadataTitle", json!(null), json!(null)),
        ("metadataTitle", json!("Again"), json!("Again")),
        ("metadataTitle", json!("  "), json!(null)),
        ("notes", json!(null), json!(null)),
        ("notes", json!(" second "), json!("second")),
        ("notes", json!("\n"), json!(null)),
        ("tags", json!(["coast"]), json!(["coast"])),
    ] {
        let card = user.patch(&path(&id), json!({ field: sent })).ok();
        expected[field] = stored;
        assert_holds(&card, expected.clone());
        assert_holds(&card, json!({ "createdAt": before["createdAt"], "savedAt": before["savedAt"] }));
        assert!(time(&card, "updatedAt") > time(&before, "updatedAt"), "{field}");
        before = card;
    }
    assert_holds(&user.card(&id), expected);
    assert_eq!(duplicate(&user, "https://example.com/old"), json!({ "cardId": null }));
    assert_eq!(duplicate(&user, "https://example.com/new"), json!({ "cardId": id }));
    let quote = user.save(json!({ "content": "“Slow is smooth”" }));
    assert_eq!(user.patch(&path(&quote), json!({ "content": " «Smooth is fast» " })).ok()["content"], "Smooth is fast");
}

#[test]
fn a_refused_update_changes_nothing() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.save(json!({ "url": "https://example.com/tides" }));
    user.settle();
    let before = user.card(&id);

    user.patch(&path(&id), json!({})).refused(400, "INVALID_INPUT");
    for (field, value, code) in [
        ("content", json!("  "), "INVALID_INPUT"),
        ("url", json!("file:///notes.txt"), "INVALID_INPUT"),
        ("removeAiTags", json!([]), "INVALID_INPUT"),
        ("cardType", json!("text"), "INVALID_INPUT"),
        ("addColors", json!(["#FF5500"]), "TYPE_MISMATCH"),
    ] {
        user.patch(&path(&id), json!({ "notes": "half done", "isArchived": true, field: value })).refused(400, code);
        assert_eq!(user.card(&id), before, "{field}");
    }
}

#[test]
fn favorites_and_archive_can_be_set_and_unset() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("Sharpen the shears");
    let other = user.note("Order seed potatoes");

    for wanted in [true, true, false] {
        let card = user.patch(&format!("/v1/cards/{id}/favorite"), json!({ "isFavorited": wanted })).ok();
        assert_eq!(card["isFavorited"], wanted);
        assert_eq!(user.list(&[("favorited", "true")]), Vec::from_iter(wanted.then_some(id.as_str())));
        assert_eq!(user.get("/v1/cards/favorites").ok()["total"], u8::from(wanted));
    }
    let archived = user.patch(&path(&id), json!({ "isArchived": true })).ok();
    assert!(time(&archived, "archivedAt") >= time(&archived, "createdAt"));
    assert_eq!(user.card(&id)["isArchived"], true);
    assert_eq!(user.list(&[]), [other.as_str()]);
    assert_eq!(user.list(&[("archived", "only")]), [id.as_str()]);
    let returned = user.patch(&path(&id), json!({ "isArchived": false })).ok();
    assert_holds(&returned, json!({ "isArchived": false, "archivedAt": null }));
    assert_eq!(user.list(&[]), [other, id]);
}

#[test]
fn a_card_in_trash_is_out_of_reach_until_restored() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.save(json!({ "content": "Return the ladder", "tags": ["errand"] }));
    let restore = || user.post(&format!("/v1/cards/{id}/restore"), json!({})).status(204);

    user.delete(&path(&id)).status(204);

    user.get(&path(&id)).refused(404, "NOT_FOUND");
    user.patch(&path(&id), json!({ "notes": "late" })).refused(404, "NOT_FOUND");
    user.patch(&format!("/v1/cards/{id}/favorite"), json!({ "isFavorited": true })).refused(404, "NOT_FOUND");
    user.delete(&path(&id)).refused(404, "NOT_FOUND");
    assert!(user.list(&[]).is_empty() && user.find("ladder").is_empty());
    let trash = user.get("/v1/cards?trashed=true&include=metadata").ok();
    assert_holds(&trash["items"][0], json!({ "id": id, "isDeleted": true }));

    restore();
    user.settle();
    let card = user.card(&id);
    assert_holds(&card, json!({ "tags": ["errand"], "notes": null, "isFavorited": false, "isDeleted": false }));
    assert_eq!(user.find("ladder"), [id.as_str()]);
    restore();
    assert_eq!(user.card(&id), card);
}

#[test]
fn one_link_is_one_card_however_it_is_spelled() {
    let stack = Stack::start();
    let user = stack.user();
    let (plain, paged) = ("https://example.com/guide/", "https://example.com/guide?a=1&b=2");
    let (plain_id, paged_id) = (user.save(json!({ "url": plain })), user.save(json!({ "url": paged })));

    for (url, id) in [
        ("http://www.example.com/guide?utm_source=mail#top", &plain_id),
        ("https://EXAMPLE.com./guide", &plain_id),
        ("https://example.com:443/guide/?FBCLID=1&gclid=2", &plain_id),
        ("https://example.com/guide/?a=1&UTM_Medium=feed&b=2", &paged_id),
    ] {
        assert_eq!(duplicate(&user, url), json!({ "cardId": id }), "{url}");
        for body in [json!({ "url": url }), json!({ "content": url })] {
            assert_holds(&user.post("/v1/cards", body).ok(), json!({ "cardId": id, "resaved": true }));
        }
    }
    assert_eq!(user.card(&plain_id)["url"], plain);
    let distinct = [
        "https://example.com/Guide",
        "https://example.com/guide#/two",
        "https://example.com/guide#!two",
        "https://example.com:8443/guide",
        "https://ada@example.com/guide",
        "https://docs.example.com/guide",
        "https://example.com/guide?b=2&a=1",
    ];
    for url in distinct {
        assert_eq!(duplicate(&user, url), json!({ "cardId": null }), "{url}");
        user.save(json!({ "url": url }));
    }
    assert_eq!(user.list(&[]).len(), distinct.len() + 2);
    for url in ["", "guide", "ftp://example.com/guide", format!("{plain}{}", "a".repeat(8192)).as_str()] {
        user.get(&query("/v1/cards/duplicate", &[("url", url)])).refused(400, "INVALID_INPUT");
    }
}

#[test]
fn saving_a_link_again_only_brings_it_back_to_the_top() {
    let stack = Stack::start();
    let user = stack.user();
    let url = "https://example.com/tides";
    let id = user.save(json!({ "url": url, "tags": ["sea"] }));
    let later = user.note("Buy rope");
    let before = user.patch(&path(&id), json!({ "isArchived": true })).ok();
    assert_eq!(duplicate(&user, url), json!({ "cardId": id }));

    let again = user.post("/v1/cards", json!({ "url": url, "tags": ["ignored"], "notes": "ignored" })).ok();

    assert_holds(&again, json!({ "status": "created", "cardId": id, "resaved": true, "wasArchived": true }));
    let card = &again["card"];
    assert_holds(
        card,
        json!({ "tags": ["sea"], "notes": null, "isArchived": false, "createdAt": before["createdAt"] }),
    );
    assert!(time(card, "savedAt") > time(&before, "savedAt") && time(card, "updatedAt") > time(&before, "updatedAt"));
    assert_eq!(user.list(&[]), [id, later]);
    assert_fields(&user.post("/v1/cards", json!({ "url": url })).ok(), &["status cardId appUrl card resaved"]);
}

#[test]
fn a_link_in_trash_or_among_other_words_makes_a_new_card() {
    let stack = Stack::start();
    let user = stack.user();
    let url = "https://example.com/tides";
    let trashed = user.save(json!({ "url": url }));
    user.delete(&path(&trashed)).status(204);
    assert_eq!(duplicate(&user, url), json!({ "cardId": null }));

    let bare = user.save(json!({ "url": url }));
    let worded = user.save(json!({ "content": format!("Check {url} before sailing") }));

    assert_eq!(duplicate(&user, url), json!({ "cardId": worded }));
    assert_eq!(user.list(&[]), [worded, bare]);
    assert_eq!(user.list(&[("trashed", "true")]), [trashed]);
}

#[test]
fn racing_saves_of_one_link_make_one_card() {
    let stack = Stack::start();
    let user = stack.user();
    let start = Barrier::new(8);
    let save = || {
        start.wait();
        user.post("/v1/cards", json!({ "url": "https://example.com/tides" })).ok()
    };

    let answers = thread::scope(|scope| [(); 8].map(|()| scope.spawn(save)).map(|racer| racer.join().unwrap()));

    let ids = user.list(&[]);
    assert_eq!(ids.len(), 1);
    assert!(answers.iter().all(|answer| answer["cardId"] == ids[0]));
    assert_eq!(answers.iter().filter(|answer| answer["resaved"] == true).count(), 7);
}

#[test]
fn me_describes_the_account_and_counts_cards_outside_trash() {
    let stack = Stack::start();
    let account = stack.admin().cli(&["admin", "users", "create", "ada@example.com", "--json"]).json();
    let user = stack.with_key(account["key"].as_str().unwrap());
    let [_, archived, trashed] = ["kept", "archived", "trashed"].map(|text| user.note(text));
    user.patch(&path(&archived), json!({ "isArchived": true })).ok();
    user.delete(&path(&trashed)).status(204);

    let me = user.get("/v1/me").ok();

    assert_fields(&me["data"], &["id email plan cardCount cardLimit locale settingsUrl"]);
    let expected = json!({
        "id": account["id"], "email": "ada@example.com", "cardCount": 2, "cardLimit": null, "locale": "en",
        "settingsUrl": format!("{}/settings", stack.rest_url),
    });
    assert_holds(&me["data"], expected);
}
