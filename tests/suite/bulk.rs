//! One operation over many cards.

use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};

const UNKNOWN: &str = "0123456789abcdefghijklmnopqrstuv";

#[track_caller]
fn bulk(user: &User, operation: &str, items: Value) -> Value {
    user.post("/v1/cards/bulk", json!({ "operation": operation, "items": items })).ok()
}

/// Each item's error code, or `ok`.
fn outcomes(report: &Value) -> Vec<&str> {
    report["results"].as_array().unwrap().iter().map(|result| result["code"].as_str().unwrap_or("ok")).collect()
}

#[test]
fn created_items_follow_the_rules_of_a_single_save() {
    let stack = Stack::start();
    let user = stack.user();
    let items = json!([
        { "content": "Wax the skis", "notes": " soon ", "tags": ["Snow", "snow"] },
        { "content": "“Mind the gap”", "sourceUrl": "https://example.com/tube", "sourceTitle": "The Tube" },
        { "url": "https://example.com/maps" },
        { "content": "#0F4C81 #FF5500" },
        { "content": "#0F4C81 #FF5500", "cardType": "text" },
    ]);

    let report = bulk(&user, "create", items);

    assert_eq!(report["summary"], json!({ "total": 5, "succeeded": 5, "failed": 0 }));
    let ids = strings(&report["results"], "cardId");
    let cards: Value = ids.iter().map(|id| user.card(id)).collect();
    assert_eq!(strings(&cards, "type"), ["text", "quote", "link", "palette", "text"]);
    assert_eq!((&cards[0]["notes"], &cards[0]["tags"]), (&json!("soon"), &json!(["Snow"])));
    assert_eq!(cards[1]["sourceTitle"], "The Tube");
    assert_eq!(user.find("skis"), [ids[0].as_str()]);
}

#[test]
fn a_known_link_in_a_batch_is_saved_again() {
    let stack = Stack::start();
    let user = stack.user();
    let old = user.save(json!({ "url": "https://example.com/old" }));
    bulk(&user, "archive", json!([{ "cardId": old }]));
    let items = json!([
        { "url": "https://example.com/new" },
        { "content": "http://www.example.com/new/" },
        { "url": "https://example.com/old" },
    ]);

    let report = bulk(&user, "create", items);

    let new = &report["results"][0]["cardId"];
    let expected = json!([
        { "index": 0, "status": "success", "cardId": new },
        { "index": 1, "status": "success", "cardId": new, "resaved": true },
        { "index": 2, "status": "success", "cardId": old, "resaved": true, "wasArchived": true },
    ]);
    assert_eq!(report["results"], expected);
    assert_eq!(user.list(&[]).len(), 2);
}

#[test]
fn each_operation_changes_every_card_and_is_safe_to_repeat() {
    let stack = Stack::start();
    let user = stack.user();
    let ids = [user.note("Wax the skis"), user.note("Dry the tent")];
    let bystander = user.note("Left alone");
    user.settle();
    let before = user.card(&bystander);

    for (operation, item, field, expected) in [
        ("update", json!({ "content": "Done" }), "content", json!("Done")),
        ("update", json!({ "notes": "at last" }), "notes", json!("at last")),
        ("update", json!({ "notes": null }), "notes", json!(null)),
        ("update", json!({ "tags": ["Gear"] }), "tags", json!(["Gear"])),
        ("addTags", json!({ "tags": ["GEAR", " Winter ", "shed"] }), "tags", json!(["Gear", "Winter", "shed"])),
        ("removeTags", json!({ "tags": ["winter", "absent"] }), "tags", json!(["Gear", "shed"])),
        ("favorite", json!({ "isFavorited": true }), "isFavorited", json!(true)),
        ("favorite", json!({ "isFavorited": false }), "isFavorited", json!(false)),
        ("archive", json!({}), "isArchived", json!(true)),
        ("unarchive", json!({}), "isArchived", json!(false)),
        ("delete", json!({}), "code", json!("NOT_FOUND")),
        ("restore", json!({}), "isDeleted", json!(false)),
    ] {
        let mut items = json!([item, item]);
        items[0]["cardId"] = json!(ids[0]);
        items[1]["cardId"] = json!(ids[1]);
        let report = json!({
            "operation": operation,
            "results": [
                { "index": 0, "status": "success", "cardId": ids[0] },
                { "index": 1, "status": "success", "cardId": ids[1] },
            ],
            "failedIds": [],
            "summary": { "total": 2, "succeeded": 2, "failed": 0 },
        });
        for _ in 0..2 {
            assert_eq!(bulk(&user, operation, items.clone()), report);
            for id in &ids {
                assert_eq!(user.get(&format!("/v1/cards/{id}")).body.get(field), Some(&expected), "{operation}");
            }
        }
    }
    assert_eq!(user.card(&bystander), before);
}

#[test]
fn items_run_in_order_and_a_bad_one_fails_alone() {
    let stack = Stack::start();
    let user = stack.user();
    let (good, bad) = (user.note("Wax the skis"), user.save(json!({ "url": "https://example.com/maps" })));
    user.settle();
    let before = user.card(&bad);
    let items = json!([
        { "cardId": good, "notes": "first" },
        { "cardId": UNKNOWN, "notes": "lost" },
        { "notes": "no card" },
        { "cardId": "not an id!", "notes": "lost" },
        { "cardId": bad },
        { "cardId": bad, "notes": "half done", "url": "ftp://example.com/maps" },
        { "cardId": good, "notes": "last" },
    ]);

    let report = bulk(&user, "update", items);

    let invalid = "INVALID_INPUT";
    assert_eq!(outcomes(&report), ["ok", "NOT_FOUND", invalid, invalid, invalid, invalid, "ok"]);
    let message = report["results"][1]["error"].as_str().unwrap();
    assert_eq!(report["results"][1], json!({ "index": 1, "status": "error", "code": "NOT_FOUND", "error": message }));
    assert_eq!(report["failedIds"], json!([UNKNOWN, "not an id!", bad, bad]));
    assert_eq!(report["summary"], json!({ "total": 7, "succeeded": 2, "failed": 5 }));
    assert_eq!(user.card(&good)["notes"], "last");
    assert_eq!(user.card(&bad), before);
}

#[test]
fn an_unreadable_item_does_not_stop_the_others_from_being_created() {
    let stack = Stack::start();
    let user = stack.user();
    for (item, code) in [
        (json!({}), "INVALID_INPUT"),
        (json!(null), "INVALID_INPUT"),
        (json!({ "content": 7 }), "INVALID_INPUT"),
        (json!({ "content": "a\u{0}b" }), "INVALID_INPUT"),
        (json!({ "content": "A picture", "cardType": "image" }), "INVALID_INPUT"),
        (json!({ "content": "a".repeat(512 * 1024 + 1) }), "CONTENT_TOO_LARGE"),
    ] {
        let report = bulk(&user, "create", json!([{ "content": "before" }, item, { "content": "after" }]));
        assert_eq!(outcomes(&report), ["ok", code, "ok"]);
        assert_eq!(report["failedIds"], json!([]));
    }
    assert_eq!(user.list(&[]).len(), 12);
}

#[test]
fn an_item_names_1_to_20_tags_and_cannot_overfill_a_card() {
    let stack = Stack::start();
    let user = stack.user();
    let tags: Vec<_> = (0..101).map(|n| format!("tag{n}")).collect();
    let id = user.save(json!({ "content": "Wax the skis", "tags": tags[..80] }));
    let run = |operation: &str, tags: &[String]| {
        outcomes(&bulk(&user, operation, json!([{ "cardId": id, "tags": tags }]))).concat()
    };

    for operation in ["addTags", "removeTags"] {
        assert_eq!(run(operation, &[]), "INVALID_INPUT");
        assert_eq!(run(operation, &tags[..21]), "INVALID_INPUT");
    }
    assert_eq!(run("addTags", &tags[80..100]), "ok");
    assert_eq!(run("addTags", &tags[100..]), "INVALID_INPUT");
    assert_eq!(user.card(&id)["tags"], json!(tags[..100]));
}

#[test]
fn a_batch_needs_a_known_operation_and_1_to_100_items() {
    let stack = Stack::start();
    let user = stack.user();
    let items: Vec<_> = (0..101).map(|n| json!({ "content": format!("Page {n}") })).collect();
    for body in [
        json!({ "operation": "create", "items": items }),
        json!({ "operation": "create", "items": [] }),
        json!({ "operation": "create", "items": items[0] }),
        json!({ "operation": "create" }),
        json!({ "operation": "purge", "items": items[..1] }),
        json!({ "items": items[..1] }),
    ] {
        user.post("/v1/cards/bulk", body).refused(400, "INVALID_INPUT");
    }
    assert!(user.list(&[]).is_empty());

    let body = json!({ "operation": "create", "items": items[..100], "unknown": "is ignored" });
    assert_eq!(user.post("/v1/cards/bulk", body).ok()["summary"]["succeeded"], 100);
    assert_eq!(user.get("/v1/me").ok()["data"]["cardCount"], 100);
}
