//! What makes an entry, and how entries read.

use jiff::Timestamp;
use serde_json::{Value, json};
use teak_tests::{Stack, query, strings};

use super::{UNDO, assert_all_undone, entries, latest, owner_and_assistant, undo};
use crate::{
    account::{all_cards, items},
    folders::{add, folder, folder_path, named},
    moving::{anchor, bookmarks, in_folder},
    oauth::{GRANTS, text},
    pages::{coast, read_link, reader_of},
    pins::{assert_holds, copies, edit, tool, trash},
    refresh::refresh,
};

#[test]
fn entries_say_who_did_what_newest_first_and_only_changes_make_them() {
    let site = coast();
    let (stack, _) = reader_of(&site);
    let (owner, assistant) = owner_and_assistant(&stack);
    let key = owner.post("/v1/keys", json!({ "name": "Laptop" })).status(201);
    let grant = owner.get(GRANTS).ok()["items"][0]["id"].take();
    let link = read_link(&stack.with_key(text(&key, "key")), &site, "/tides");
    tool(&assistant, "update_card", json!({ "cardId": link, "notes": "Go early" })).ok();
    named(&assistant, "Walks");

    edit(&assistant, &link, json!({ "notes": "Go early" }));
    assistant.post("/v1/folders", json!({ "name": "walks" })).refused(409, "CONFLICT");
    owner.import(&[("dryRun", "true")], site.url("/other")).ok();
    owner.patch("/me/profile", json!({ "name": "Reader" })).ok();
    refresh(&owner, &link).status(202);
    owner.export("archive");
    owner.settle();

    let all = entries(&owner.with_scope("read"));
    assert_eq!(strings(&all, "action"), ["create_folder", "update_card", "create_card"]);
    assert_holds(&all[0], json!({ "clientId": grant, "clientName": "Claude", "undone": false }));
    assert_holds(&all[2], json!({ "clientId": key["id"], "clientName": "Laptop" }));
    assert!(text(&all[0], "summary").contains("Walks") && text(&all[1], "summary").contains("Tides"), "{all}");
    let at = all[1]["at"].as_i64().unwrap();
    assert!(owner.card(&link)["createdAt"].as_i64() < Some(at) && Some(at) < all[0]["at"].as_i64(), "{all}");

    let (all, date) = (items(&all), Timestamp::from_millisecond(at).unwrap().to_string());
    for (name, value, expected) in [
        ("since", at.to_string().as_str(), &all[..2]),
        ("since", date.as_str(), &all[..2]),
        ("clientId", text(&key, "id"), &all[2..]),
        ("clientName", "cLAUDE", &all[..2]),
    ] {
        assert_eq!(items(&owner.get(&query("/v1/activity", &[(name, value)])).ok()["items"]), expected, "{value}");
    }
    let first = tool(&assistant, "list_activity", json!({ "limit": 2 })).ok();
    named(&owner, "Meanwhile");
    let last = tool(&assistant, "list_activity", json!({ "limit": 2, "cursor": first["pageInfo"]["nextCursor"] })).ok();
    assert_eq!([items(&first["items"]), items(&last["items"])].concat(), all);
    assert_eq!(last["pageInfo"], json!({ "hasMore": false, "nextCursor": null }));

    owner.get("/v1/activity?clientName=Nobody").refused(404, "NOT_FOUND");
    for bad in ["limit=0", "limit=101", "since=yesterday", "cursor=forged"] {
        owner.get(&format!("/v1/activity?{bad}")).refused(400, "INVALID_INPUT");
    }
    owner.delete(&format!("{GRANTS}/{}", grant.as_str().unwrap())).status(204);
    assert_eq!(items(&entries(&owner))[1..], *all, "a client's entries outlive its sign-in");
}

#[test]
fn no_summary_names_a_card_that_is_now_hidden_or_gone_for_good() {
    let stack = Stack::start();
    let (owner, assistant) = owner_and_assistant(&stack);
    let id = assistant.note("The walrus plan");
    edit(&assistant, &id, json!({ "metadataTitle": "The walrus deal", "notes": "Tell no walrus" }));
    add(&assistant, &named(&assistant, "Plans"), json!([id])).ok();
    edit(&owner, &id, json!({ "notes": "Tell one walrus" }));
    let is_named = || {
        let report = assistant.post(UNDO, json!({ "since": 0, "dryRun": true })).ok();
        format!("{} {report}", entries(&assistant)).to_lowercase().contains("walrus")
    };
    assert!(is_named());

    edit(&owner, &id, json!({ "tags": ["secret"] }));
    assert!(!is_named());
    edit(&owner, &id, json!({ "tags": [] }));
    assert!(is_named());

    trash(&owner, &id);
    owner.delete(&format!("/v1/cards/{id}?permanent=true")).status(204);
    assert!(!is_named());
    assert_eq!(items(&entries(&owner)).len(), 9);
}

#[test]
fn a_call_and_the_work_that_it_sets_going_are_one_entry() {
    const CARDS: usize = 150;
    let stack = Stack::start();
    let user = stack.user();
    copies(&user, CARDS, json!({ "content": "A walk", "tags": ["first", "draft", "last"] }));
    assert_eq!(strings(&entries(&user), "action"), ["bulk_cards"; 2]);
    let full = folder(&user, json!({ "name": "Full", "autoFileQuery": "walk" }));
    user.settle();
    let links = (0..CARDS).map(|n| anchor(&format!("https://example.com/{n}"), "A link")).collect::<String>();
    let state = || {
        let cards: Value = all_cards(&user).iter().map(|card| json!([card["tags"], card["folderIds"]])).collect();
        (cards, strings(&user.get("/v1/folders").ok()["items"], "id"))
    };
    let before = state();

    for action in ["start_tag_operation", "create_folder", "delete_folder", "start_import"] {
        let count = items(&entries(&user)).len();
        let reply = match action {
            "start_tag_operation" => user.post("/v1/tags/rename", json!({ "from": "draft", "to": "done" })),
            "create_folder" => {
                user.post("/v1/folders", json!({ "name": "Ruled", "autoFileQuery": "walk", "autoTags": ["ruled"] }))
            }
            "delete_folder" => user.delete(&folder_path(&full)),
            _ => user.import(&[], bookmarks([in_folder("Imported", &links)])),
        };
        user.settle();

        let entry = latest(&user);
        assert_eq!((text(&entry, "action"), items(&entries(&user)).len()), (action, count + 1), "{reply:?}");
        assert!(state() != before, "{action} changed nothing");
        let report = undo(&user, &entry);
        user.settle();
        assert_all_undone(&report, 1);
        assert!(report["changes"].as_u64().unwrap() >= CARDS as u64, "{report}");
        assert_eq!(state(), before, "{action}");
    }
}
