//! What an undo leaves alone.

use reqwest::Method;
use serde_json::json;
use teak_tests::{Stack, User, eventually, strings};

use super::{UNDO, assert_all_undone, assert_stays, conflicts, entries, latest, owner_and_assistant, undo};
use crate::{
    account::items,
    folders::{add, folder, folder_path, named, remove},
    oauth::{DAY, text},
    pages::{FERRY, changing_site, read_link, reader_of},
    pins::{UNKNOWN, assert_holds, copies, edit, trash},
    samples::{BLUE, png},
    tag_operations::tags_of,
    thumbnails::upload_thumbnail,
};

#[test]
fn a_later_edit_is_reported_and_kept_and_the_rest_is_undone() {
    let stack = Stack::start();
    let (owner, assistant) = owner_and_assistant(&stack);
    let id = owner.save(json!({ "content": "heron", "notes": "first", "tags": ["kept", "dropped"] }));
    let favorite = |user: &User, is_favorited: bool| {
        user.patch(&format!("/v1/cards/{id}/favorite"), json!({ "isFavorited": is_favorited })).ok()
    };
    edit(&assistant, &id, json!({ "content": "egret", "notes": "second", "tags": ["kept", "added"] }));
    favorite(&assistant, true);
    let (edited, filled) = (assistant.note("edited"), named(&assistant, "Filled"));
    let mut contested = strings(&entries(&owner), "id")[..4].to_vec();
    contested.sort();
    let untouched = assistant.note("untouched");

    edit(&owner, &id, json!({ "notes": "third", "tags": ["kept", "added", "later"] }));
    // It ends as the assistant left it, but now by the owner's choice.
    favorite(&owner, false);
    favorite(&owner, true);
    edit(&owner, &edited, json!({ "notes": "Worth keeping" }));
    add(&owner, &filled, json!([id])).ok();
    let waiting = folder(&owner, json!({ "name": "Herons", "autoFileQuery": "heron", "autoTags": ["bird"] }));
    owner.settle();

    let dry = owner.post(UNDO, json!({ "since": 0, "clientName": "claude", "dryRun": true })).ok();
    let report = owner.post(UNDO, json!({ "since": 0, "clientName": "claude" })).ok();

    assert_eq!((conflicts(&report), &report["undone"]), (contested, &json!(2)), "{report}");
    assert_eq!((conflicts(&dry), &dry["undone"]), (conflicts(&report), &report["undone"]));
    let card = owner.card(&id);
    assert_holds(&card, json!({ "content": "heron", "notes": "third", "isFavorited": true, "folderIds": [filled] }));
    assert_eq!(tags_of(&owner, &id), ["dropped", "kept", "later"]);
    assert_eq!(owner.card(&edited)["notes"], "Worth keeping");
    assert_eq!(owner.list(&[("trashed", "true")]), [untouched]);
    assert_eq!(owner.get(&folder_path(&waiting)).ok()["cardCount"], 0, "rules do not act on an undo");

    assert_eq!(owner.post(UNDO, json!({ "since": 0, "clientName": "claude" })).ok()["undone"], 0);
    assert_eq!(owner.card(&id), card);
}

#[test]
fn a_dry_run_foresees_the_conflicts_that_depend_on_what_it_would_do_to_folders() {
    let stack = Stack::start();
    let (owner, assistant) = owner_and_assistant(&stack);
    let latest_id = || text(&latest(&owner), "id").to_owned();

    // The undo takes the owner's card out again, so this folder can go.
    let emptied = named(&assistant, "Emptied");
    add(&assistant, &emptied, json!([owner.note("heron")])).ok();

    // The undo puts the owner's card back, so this folder must stay.
    let refilled = folder(&assistant, json!({ "name": "Refilled", "autoFileQuery": "tag:wader" }));
    let making = latest_id();
    owner.settle();
    let egret = owner.save(json!({ "content": "egret", "tags": ["wader"] }));
    remove(&assistant, &refilled, json!([egret])).ok();

    // The undo brings this folder back, so it matters again that the owner took the card out.
    let (deleted, stork) = (named(&owner, "Deleted"), owner.note("stork"));
    add(&assistant, &deleted, json!([stork])).ok();
    let filing = latest_id();
    remove(&owner, &deleted, json!([stork])).ok();
    assistant.delete(&folder_path(&deleted)).status(204);
    owner.settle();

    let dry = assistant.post(UNDO, json!({ "since": 0, "dryRun": true })).ok();
    let report = assistant.post(UNDO, json!({ "since": 0 })).ok();

    assert_eq!((conflicts(&report), &report["undone"]), (vec![making, filing], &json!(4)), "{report}");
    for field in ["undone", "changes", "conflicts"] {
        assert_eq!(dry[field], report[field], "the dry run's {field}");
    }
    assert_eq!(strings(&owner.get("/v1/folders").ok()["items"], "name"), ["Deleted", "Refilled"]);
    assert_eq!(owner.card(&egret)["folderIds"], json!([refilled]));
}

#[test]
fn a_later_edit_holds_against_each_of_the_edits_before_it() {
    let stack = Stack::start();
    let (owner, assistant) = owner_and_assistant(&stack);
    let id = owner.save(json!({ "content": "heron", "notes": "first" }));
    edit(&assistant, &id, json!({ "notes": "second" }));
    let contested = text(&latest(&owner), "id").to_owned();
    for content in ["egret", "stork"] {
        edit(&assistant, &id, json!({ "content": content }));
    }
    // It ends as the assistant left it, so only the journal shows the owner's choice.
    for notes in ["third", "second"] {
        edit(&owner, &id, json!({ "notes": notes }));
    }

    let report = assistant.post(UNDO, json!({ "since": 0 })).ok();

    assert_eq!((conflicts(&report), &report["undone"]), (vec![contested], &json!(2)), "{report}");
    assert_holds(&owner.card(&id), json!({ "content": "heron", "notes": "second" }));
}

#[test]
fn what_is_gone_for_good_or_now_against_the_rules_is_said_plainly() {
    let stack = Stack::start();
    let (owner, assistant) = owner_and_assistant(&stack);
    let gone = owner.note("gone");
    edit(&assistant, &gone, json!({ "notes": "Soon" }));
    trash(&assistant, &gone);
    owner.delete(&format!("/v1/cards/{gone}?permanent=true")).status(204);
    let all = entries(&owner);
    assert_eq!(strings(&all, "action"), ["delete_card", "delete_card", "update_card", "create_card"]);
    for entry in items(&all) {
        assert_stays(&owner, entry);
    }
    assert_eq!((owner.list(&[]), owner.list(&[("trashed", "true")])), (vec![], vec![]));

    assistant.delete(&folder_path(&named(&owner, "Plans"))).status(204);
    let deletion = latest(&owner);
    owner.settle();
    let successor = named(&owner, "plans");
    assert_stays(&owner, &deletion);
    assert_eq!(strings(&owner.get("/v1/folders").ok()["items"], "id"), [successor]);

    let pin = |user: &User, id: &str, is_pinned: bool| {
        user.patch(&format!("/v1/cards/{id}/pin"), json!({ "isPinned": is_pinned })).ok()
    };
    let cards = copies(&owner, 13, json!({ "content": "A pin" }));
    pin(&owner, &cards[0], true);
    pin(&assistant, &cards[0], false);
    let unpinning = latest(&owner);
    for card in &cards[1..] {
        pin(&owner, card, true);
    }
    assert_stays(&owner, &unpinning);
    assert_eq!(owner.card(&cards[0])["isPinned"], false);

    let report = owner.post(UNDO, json!({ "ids": [UNKNOWN, latest(&owner)["id"]] })).ok();
    assert_eq!((conflicts(&report), &report["undone"]), (vec![UNKNOWN.to_owned()], &json!(1)));
}

#[test]
fn an_entry_cannot_be_undone_while_its_job_runs_and_is_forgotten_after_30_days() {
    let mut stack = Stack::start();
    let user = stack.user();
    let id = user.save(json!({ "content": "A walk", "tags": ["draft"] }));
    user.post("/v1/tags/delete", json!({ "tag": "draft" })).status(202);
    user.settle();
    let aged = |days: i64| {
        format!(
            "INSERT INTO journal (owner, at, client_id, client_name, action, has_lost) \
            SELECT owner, at - {}, client_id, client_name, 'delete_card', TRUE FROM journal \
            WHERE action = 'create_card';",
            days * DAY * 60_000
        )
    };
    let stall = "INSERT INTO jobs (kind, subject, owner, priority, run_at, entry) \
        SELECT 'tags', 1, owner, 0, 9999999999999, at FROM journal WHERE action = 'start_tag_operation';";

    stack.tamper(&[aged(29), aged(31), stall.into()].concat());

    let user = stack.with_key(user.key.as_deref().unwrap());
    eventually("housekeeping", || (stack.rows_in("journal") == 3).then_some(()));
    let all = entries(&user);
    assert_eq!(strings(&all, "action"), ["start_tag_operation", "create_card", "delete_card"]);
    assert_stays(&user, &all[0]);
    assert!(tags_of(&user, &id).is_empty());
}

#[test]
fn an_address_that_is_put_back_is_read_again_but_a_removed_thumbnail_is_gone() {
    let site = changing_site();
    let (_stack, user) = reader_of(&site);
    let id = read_link(&user, &site, "/news");
    edit(&user, &id, json!({ "url": site.url("/elsewhere") }));
    user.settle();

    assert_all_undone(&undo(&user, &latest(&user)), 1);
    user.settle();
    assert_eq!((text(&user.card(&id), "url"), user.text(&id, "article")), (site.url("/news").as_str(), FERRY.into()));

    let path = format!("/v1/cards/{id}/thumbnail");
    user.send(Method::PUT, &path, json!({ "fileKey": upload_thumbnail(&user, &id, "image/png", png(&[BLUE])) })).ok();
    user.delete(&path).ok();
    let removal = latest(&user);
    assert_eq!(removal["action"], "reset_card_thumbnail");
    assert_stays(&user, &removal);
    assert_eq!(user.card(&id)["thumbnailOverridden"], false);
}
