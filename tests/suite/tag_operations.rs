//! Renaming, merging and deleting a tag on every card.

use serde_json::{Value, json};
use teak_tests::{Reply, Stack, ToolReply, User, eventually, strings};

use crate::{
    folders::{folder, folder_path},
    pins::{MALFORMED, UNKNOWN, assert_holds, both_refuse, copies, edit, race, restore, tool, trash, updated_at},
};

/// Turns every ended operation into one whose next step is far off.
const STALL: &str = "UPDATE tag_operations SET completed_at = NULL; \
    INSERT INTO jobs (kind, subject, owner, priority, run_at) \
    SELECT 'tags', key, owner, 0, 9999999999999 FROM tag_operations";

#[track_caller]
fn tagged(user: &User, tags: &[&str]) -> String {
    user.save(json!({ "content": "A walk by the river", "tags": tags }))
}

/// A card's own tags, sorted.
#[track_caller]
pub fn tags_of(user: &User, id: &str) -> Vec<String> {
    let mut tags: Vec<String> = serde_json::from_value(user.card(id)["tags"].take()).unwrap();
    tags.sort();
    tags
}

fn start(user: &User, kind: &str, body: Value) -> Reply {
    user.post(&format!("/v1/tags/{kind}"), body)
}

#[track_caller]
fn start_by_tool(user: &User, kind: &str, mut body: Value) -> ToolReply {
    if kind == "delete" {
        body["confirm"] = json!(true);
    }
    let noun = if kind == "merge" { "tags" } else { "tag" };
    tool(user, &format!("{kind}_{noun}"), body)
}

#[track_caller]
fn refuses(user: &User, kind: &str, body: Value, status: u16, code: &str) {
    both_refuse(start(user, kind, body.clone()), start_by_tool(user, kind, body.clone()), status, code, &body);
}

#[track_caller]
fn operation(user: &User, started: &Value) -> Value {
    user.get(&format!("/v1/tags/operations/{}", started["operationId"].as_str().unwrap())).ok()
}

#[track_caller]
fn finish(user: &User, started: &Value) -> Value {
    let ended = eventually("the operation", || Some(operation(user, started)).filter(|now| now["status"] != "running"));
    assert_holds(&ended, json!({ "status": "completed", "error": null }));
    ended
}

#[track_caller]
fn run(user: &User, kind: &str, body: Value) -> Value {
    finish(user, &start(user, kind, body).status(202))
}

#[test]
fn each_operation_answers_at_once_and_reports_its_end_on_both_edges() {
    let stack = Stack::start();
    for (kind, body, to, left) in [
        ("rename", json!({ "from": "WALKS", "to": "Hikes" }), json!("Hikes"), "hikes river"),
        ("merge", json!({ "from": "WALKS", "into": "river" }), json!("river"), "river"),
        ("delete", json!({ "tag": "WALKS" }), json!(null), "river"),
    ] {
        for over_mcp in [false, true] {
            let user = stack.user();
            tagged(&user, &["Walks", "river"]);
            tagged(&user, &["walks"]);

            let started = if over_mcp {
                start_by_tool(&user, kind, body.clone()).ok()
            } else {
                start(&user, kind, body.clone()).status(202)
            };

            let id = &started["operationId"];
            let running = json!({
                "operationId": id, "id": id, "kind": kind, "from": "walks", "to": to, "status": "running", "total": 2,
                "processed": 0, "changed": 0, "error": null, "createdAt": started["createdAt"],
                "updatedAt": started["updatedAt"], "completedAt": null,
            });
            assert_eq!(started, running);
            let ended = finish(&user, &started);
            let completed = json!({
                "id": id, "kind": kind, "from": "walks", "to": to, "status": "completed", "total": 2, "processed": 2,
                "changed": 2, "error": null, "createdAt": started["createdAt"], "updatedAt": ended["updatedAt"],
                "completedAt": ended["completedAt"],
            });
            assert_eq!(ended, completed);
            assert!(ended["completedAt"].as_i64().unwrap() >= started["createdAt"].as_i64().unwrap());
            assert_eq!(tool(&user, "get_tag_operation", json!({ "operationId": id })).ok(), ended);
            assert_eq!(strings(&user.get("/v1/tags").ok()["items"], "name").join(" "), left);
            assert_eq!(user.list(&[]).len(), 2);
        }
    }
}

#[test]
fn a_rename_reaches_archive_trash_and_hidden_cards_and_nothing_else() {
    let stack = Stack::start();
    let (user, stranger) = (stack.user(), stack.user());
    let open = tagged(&user, &["Strolls", "river"]);
    let [archived, trashed, other] = ["STROLLS", "strolls", "strolls abroad"].map(|tag| tagged(&user, &[tag]));
    let hidden = tagged(&user, &["secret", "strolls"]);
    let foreign = tagged(&stranger, &["strolls"]);
    edit(&user, &archived, json!({ "isArchived": true }));
    trash(&user, &trashed);
    user.settle();
    let (open_before, other_before) = (user.card(&open), user.card(&other));

    let ended = run(&user, "rename", json!({ "from": "strolls", "to": "Long Hikes" }));

    assert_holds(&ended, json!({ "total": 4, "processed": 4, "changed": 4 }));
    assert_eq!(user.find("hikes"), [open.as_str()]);
    assert_eq!(user.find("strolls"), [other.as_str()]);
    assert_eq!(user.list(&[("tag", "long hikes"), ("trashed", "true")]), [trashed]);
    assert_eq!(tags_of(&user, &open), ["Long Hikes", "river"]);
    assert_eq!(tags_of(&user, &archived), ["Long Hikes"]);
    assert_eq!(tags_of(&user, &hidden), ["Long Hikes", "secret"]);
    assert_eq!(tags_of(&stranger, &foreign), ["strolls"]);
    assert_eq!(user.card(&other), other_before);
    assert!(updated_at(&user.card(&open)) > updated_at(&open_before));
    assert_eq!(user.card(&open)["savedAt"], open_before["savedAt"]);
}

#[test]
fn a_rename_may_change_only_the_case() {
    let stack = Stack::start();
    let user = stack.user();
    let ids = ["été", "ÉTÉ", "Été"].map(|tag| tagged(&user, &[tag]));

    run(&user, "rename", json!({ "from": "été", "to": "Été" }));

    for id in &ids {
        assert_eq!(tags_of(&user, id), ["Été"]);
    }
}

#[test]
fn a_merge_keeps_the_spelling_that_a_card_has_of_the_target() {
    let stack = Stack::start();
    let user = stack.user();
    let both = tagged(&user, &["strolls", "HIKES", "river"]);
    let [source, target] = ["Strolls", "hikes"].map(|tag| tagged(&user, &[tag]));

    run(&user, "merge", json!({ "from": "strolls", "into": "Hikes" }));

    assert_eq!(tags_of(&user, &both), ["HIKES", "river"]);
    assert_eq!(tags_of(&user, &source), ["Hikes"]);
    assert_eq!(tags_of(&user, &target), ["hikes"]);
    let longest = "é".repeat(64);
    run(&user, "merge", json!({ "from": "river", "into": longest }));
    assert_eq!(user.list(&[("tag", longest.as_str())]), [both]);
}

#[test]
fn a_tag_that_is_only_in_trash_is_still_in_use() {
    let stack = Stack::start();
    let user = stack.user();
    let [_, trashed] = ["walks", "forgotten"].map(|tag| tagged(&user, &[tag]));
    trash(&user, &trashed);

    refuses(&user, "rename", json!({ "from": "walks", "to": "forgotten" }), 409, "TAG_EXISTS");
    run(&user, "delete", json!({ "tag": "forgotten" }));

    restore(&user, &trashed);
    assert!(tags_of(&user, &trashed).is_empty());
}

#[test]
fn cards_hide_and_show_as_an_operation_gives_or_takes_the_tag_that_hides() {
    let stack = Stack::start();
    let user = stack.user();
    let id = tagged(&user, &["diary"]);

    run(&user, "rename", json!({ "from": "diary", "to": "Secret" }));
    assert_eq!(user.card(&id)["isHidden"], true);
    assert!(user.list(&[]).is_empty());

    run(&user, "delete", json!({ "tag": "secret" }));
    assert_eq!(user.list(&[]), [id]);
}

#[test]
fn a_refused_operation_changes_nothing() {
    let stack = Stack::start();
    let user = stack.user();
    let id = tagged(&user, &["walks", "river"]);
    tagged(&stack.user(), &["theirs"]);
    user.settle();
    let before = user.card(&id);

    for (kind, body) in [
        ("rename", json!({ "from": "walks" })),
        ("rename", json!({ "from": " ", "to": "hikes" })),
        ("rename", json!({ "from": "walks", "to": " " })),
        ("rename", json!({ "from": "walks", "to": "a".repeat(65) })),
        ("rename", json!({ "from": "a".repeat(257), "to": "hikes" })),
        ("rename", json!({ "from": "walks", "to": "hikes", "into": "hikes" })),
        ("merge", json!({ "from": "walks", "to": "river" })),
        ("merge", json!({ "from": "walks", "into": "" })),
        ("merge", json!({ "from": "walks", "into": "a".repeat(65) })),
        ("merge", json!({ "from": "walks", "into": "WALKS" })),
        ("delete", json!({})),
        ("delete", json!({ "tag": "" })),
        ("delete", json!({ "tag": "a".repeat(257) })),
    ] {
        refuses(&user, kind, body, 400, "INVALID_INPUT");
    }
    for unused in ["walk", "theirs", "a".repeat(256).as_str()] {
        refuses(&user, "rename", json!({ "from": unused, "to": "river" }), 404, "NOT_FOUND");
        refuses(&user, "merge", json!({ "from": unused, "into": "river" }), 404, "NOT_FOUND");
        refuses(&user, "delete", json!({ "tag": unused }), 404, "NOT_FOUND");
    }
    refuses(&user, "rename", json!({ "from": "walks", "to": "RIVER" }), 409, "TAG_EXISTS");
    for arguments in [json!({ "tag": "walks" }), json!({ "tag": "walks", "confirm": false })] {
        tool(&user, "delete_tag", arguments).refused(400, "INVALID_INPUT");
    }
    let reader = user.with_scope("read");
    refuses(&reader, "rename", json!({ "from": "walks", "to": "hikes" }), 403, "FORBIDDEN");
    refuses(&reader, "merge", json!({ "from": "walks", "into": "river" }), 403, "FORBIDDEN");
    refuses(&reader, "delete", json!({ "tag": "walks" }), 403, "FORBIDDEN");
    user.settle();
    assert_eq!(user.card(&id), before);
}

#[test]
fn an_operation_is_known_only_to_its_account() {
    let stack = Stack::start();
    let (user, stranger) = (stack.user(), stack.user());
    tagged(&user, &["walks"]);
    let ended = run(&user, "delete", json!({ "tag": "walks" }));

    for id in [ended["id"].as_str().unwrap(), UNKNOWN] {
        stranger.get(&format!("/v1/tags/operations/{id}")).refused(404, "NOT_FOUND");
        tool(&stranger, "get_tag_operation", json!({ "operationId": id })).refused(404, "NOT_FOUND");
    }
    for arguments in [json!({}), json!({ "operationId": MALFORMED })] {
        tool(&user, "get_tag_operation", arguments).refused(400, "INVALID_INPUT");
    }
}

#[test]
fn a_running_operation_blocks_the_next_and_a_failed_one_does_not() {
    let mut stack = Stack::start();
    let user = stack.user();
    let key = user.key.clone().unwrap();
    let id = tagged(&user, &["walks", "river", "birds"]);
    let started = start(&user, "delete", json!({ "tag": "birds" })).status(202);
    user.settle();

    stack.tamper(STALL);

    let user = stack.with_key(&key);
    assert_holds(&operation(&user, &started), json!({ "status": "running", "completedAt": null }));
    for (kind, body) in [
        ("rename", json!({ "from": "walks", "to": "hikes" })),
        ("rename", json!({ "from": "walks", "to": "river" })),
        ("merge", json!({ "from": "walks", "into": "river" })),
        ("delete", json!({ "tag": "walks" })),
        ("delete", json!({ "tag": "unused" })),
    ] {
        refuses(&user, kind, body, 409, "TAG_OPERATION_RUNNING");
    }
    refuses(&user, "delete", json!({ "tag": "" }), 400, "INVALID_INPUT");
    assert_eq!(tags_of(&user, &id), ["river", "walks"]);
    let stranger = stack.user();
    tagged(&stranger, &["walks"]);
    run(&stranger, "delete", json!({ "tag": "walks" }));

    stack.tamper("UPDATE jobs SET failed_at = 1, error = 'the disk is full' WHERE run_at = 9999999999999");

    let user = stack.with_key(&key);
    let failed = tool(&user, "get_tag_operation", json!({ "operationId": started["operationId"] })).ok();
    assert!(failed["status"] == "failed" && failed["error"].is_string(), "{failed}");
    run(&user, "delete", json!({ "tag": "walks" }));
    assert_eq!(stack.admin().cli(&["admin", "jobs", "retry", "--json"]).json()["retried"], 0);
    assert_eq!(operation(&user, &started)["status"], "failed");
}

#[test]
fn of_racing_renames_of_one_tag_only_one_happens() {
    let stack = Stack::start();
    let user = stack.user();
    copies(&user, 20, json!({ "content": "A walk", "tags": ["walks"] }));

    let (accepted, refused) =
        race(8, |n| start(&user, "rename", json!({ "from": "walks", "to": format!("hikes{n}") })));

    assert_eq!(accepted.len(), 1);
    for reply in refused {
        assert!(matches!(reply.body["code"].as_str(), Some("TAG_OPERATION_RUNNING" | "NOT_FOUND")), "{}", reply.text);
    }
    let ended = finish(&user, &accepted[0].body);
    assert_eq!(user.get("/v1/tags").ok()["items"], json!([{ "name": ended["to"], "count": 20 }]));
}

#[test]
fn an_operation_goes_on_after_a_kill_and_counts_each_card_once() {
    let mut stack = Stack::builder().env("TEAK_LIMITS", "off").start();
    let user = stack.user();
    copies(&user, 1500, json!({ "content": "A walk", "tags": ["walks"] }));
    user.settle();
    let started = start(&user, "rename", json!({ "from": "walks", "to": "hikes" })).status(202);
    eventually("a first step", || (operation(&user, &started)["processed"] != 0).then_some(()));

    stack.restart(&[]);

    let user = stack.with_key(user.key.as_deref().unwrap());
    assert_holds(&finish(&user, &started), json!({ "total": 1500, "processed": 1500, "changed": 1500 }));
    assert_eq!(user.get("/v1/tags").ok()["items"], json!([{ "name": "hikes", "count": 1500 }]));
}

#[test]
fn folders_follow_a_tag_through_a_rename_a_merge_and_a_deletion() {
    let stack = Stack::start();
    let user = stack.user();
    let first = tagged(&user, &["walks"]);
    let smart = folder(&user, json!({ "name": "Smart", "kind": "smart", "query": "tag:WALKS river" }));
    let filing = folder(&user, json!({ "name": "Filing", "autoFileQuery": "#walks" }));
    let tagging = folder(&user, json!({ "name": "Tagging", "autoTags": ["Walks", "outdoors"] }));
    user.settle();
    let auto_tags = || user.get(&folder_path(&tagging)).ok()["rules"]["autoTags"].take();

    for (kind, body, tag) in [
        ("rename", json!({ "from": "walks", "to": "long hikes" }), "long hikes"),
        ("merge", json!({ "from": "long hikes", "into": "trips" }), "trips"),
    ] {
        run(&user, kind, body);
        let later = tagged(&user, &[tag]);
        assert_eq!(user.card(&later)["folderIds"], json!([filing]), "{kind}");
        let listed = user.list(&[("folder", smart.as_str())]);
        assert!(listed.contains(&first) && listed.contains(&later), "{kind}");
        assert_eq!(auto_tags(), json!([tag, "outdoors"]));
    }
    run(&user, "delete", json!({ "tag": "trips" }));
    assert_eq!(auto_tags(), json!(["outdoors"]));
}
