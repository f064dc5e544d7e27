//! The commands for pins, done, colours, tag operations and folders.

use serde_json::{Value, json};
use teak_tests::{Ran, Stack, User, strings};

use crate::{
    folders::{folder_path, named},
    pins::{UNKNOWN, assert_holds, copies},
    tag_operations::tags_of,
};

/// Runs `teak` with the words of `line` as its arguments.
fn teak(user: &User, line: &str) -> Ran {
    user.cli(&line.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn printed(user: &User, line: &str) -> Value {
    teak(user, &format!("{line} --json")).json()
}

#[track_caller]
fn listed(user: &User, line: &str) -> Vec<String> {
    strings(&printed(user, line)["items"], "id")
}

#[test]
fn cards_are_pinned_listed_reordered_and_unpinned() {
    let stack = Stack::start();
    let user = stack.user();
    let [oak, elm, _] = ["An oak", "An elm", "A yew"].map(|text| user.note(text));

    for id in [&elm, &oak] {
        assert_holds(&printed(&user, &format!("edit {id} --pin")), json!({ "id": id, "isPinned": true }));
    }
    assert_eq!(listed(&user, "pins"), [oak.as_str(), &elm]);
    assert_eq!(listed(&user, &format!("pins {elm} {oak}")), [elm.as_str(), &oak]);
    assert_eq!(teak(&user, &format!("pins {oak}")).code, 1);
    assert_eq!(listed(&user, "list --pinned"), [elm.as_str(), &oak]);
    let shown = teak(&user, "pins").ok();
    assert!(shown.find("An elm").unwrap() < shown.find("An oak").unwrap() && !shown.contains("A yew"), "{shown}");

    assert_eq!(printed(&user, &format!("edit {elm} --unpin"))["isPinned"], false);
    assert_eq!(listed(&user, "pins"), [oak]);
}

#[test]
fn edit_marks_a_link_done_and_changes_a_palette() {
    let stack = Stack::start();
    let user = stack.user();
    let link = user.save(json!({ "url": "https://example.com/tides" }));
    let palette = user.save(json!({ "content": "#112233 #AABBCC" }));

    let card = printed(&user, &format!("edit {link} --done --notes read"));
    assert!(card["completedAt"].is_i64() && card["notes"] == "read", "{card}");
    assert_holds(&printed(&user, &format!("edit {link} --not-done")), json!({ "id": link, "completedAt": null }));

    let card = printed(&user, &format!("edit {palette} --add-color f50 --remove-color #112233"));
    assert_eq!(strings(&card["colors"], "hex"), ["#AABBCC", "#FF5500"]);
}

#[test]
fn tag_commands_wait_for_the_end_of_their_operation() {
    let stack = Stack::start();
    let user = stack.user();
    let ids = copies(&user, 100, json!({ "content": "A walk", "tags": ["walks", "river", "birds"] }));

    for (line, kind, left) in [
        ("tags rename walks Hikes", "rename", "Hikes birds river"),
        ("tags merge river hikes", "merge", "Hikes birds"),
        ("tags rm BIRDS", "delete", "Hikes"),
    ] {
        assert_holds(&printed(&user, line), json!({ "kind": kind, "status": "completed", "changed": 100 }));
        for id in [&ids[0], &ids[99]] {
            assert_eq!(tags_of(&user, id).join(" "), left);
        }
    }
    assert!(teak(&user, "tags rename hikes trips").ok().contains("100"));
}

#[test]
fn a_folder_is_made_filled_edited_and_removed_by_its_name_or_id() {
    let stack = Stack::start();
    let user = stack.user();
    let [jam, pie, _] = ["Plum jam", "Apple pie", "Leek soup"].map(|text| user.note(text));

    let made = printed(&user, "folders create Recipes --color green");
    let id = made["id"].as_str().unwrap();
    assert_eq!(made, user.get(&folder_path(id)).ok());
    assert_holds(&made, json!({ "name": "Recipes", "color": "green", "kind": "manual" }));
    assert_eq!(printed(&user, &format!("folders add recipes {jam} {pie}"))["updatedIds"], json!([jam, pie]));
    assert_eq!(listed(&user, "list --folder RECIPES"), [pie.as_str(), &jam]);
    assert_eq!(teak(&user, &format!("folders remove {id} {UNKNOWN} {pie}")).code, 1);
    assert_eq!(listed(&user, &format!("list --folder {id}")), [jam.as_str()]);

    let changed = printed(&user, "folders edit Recipes --name Sweets --no-color");
    assert_holds(&changed, json!({ "id": id, "name": "Sweets", "color": null, "cardCount": 1 }));
    assert_holds(&printed(&user, "folders create Pies --query pie"), json!({ "kind": "smart", "query": "pie" }));
    assert_eq!(listed(&user, "list --folder pies"), [pie]);
    let changed = printed(&user, "folders edit pies --query tart --color red");
    assert_holds(&changed, json!({ "query": "tart", "color": "red" }));
    assert_eq!(printed(&user, "folders"), user.get("/v1/folders").ok());
    let shown = teak(&user, "folders").ok();
    assert!(shown.contains("Pies") && shown.contains("Sweets"), "{shown}");

    teak(&user, "folders rm sweets").ok();
    assert_eq!(strings(&printed(&user, "folders")["items"], "name"), ["Pies"]);
    assert_eq!(user.card(&jam)["folderIds"], json!([]));
}

#[test]
fn folder_commands_wait_for_a_rule_run_and_for_its_undo() {
    let stack = Stack::start();
    let user = stack.user();
    let [jam, tart] = ["Plum jam", "Pear tart"].map(|text| user.note(text));

    let made = printed(&user, "folders create Fruit --auto-file plum --auto-tags sweet,home");
    let rules = json!({ "autoTags": ["sweet", "home"], "autoFile": { "query": "plum", "enabled": true } });
    assert_holds(&made, json!({ "rules": rules, "cardCount": 1 }));
    assert_eq!(tags_of(&user, &jam), ["home", "sweet"]);
    assert_eq!(printed(&user, "folders edit fruit --pause")["rules"]["autoFile"]["enabled"], false);
    let changed = printed(&user, "folders edit fruit --resume --auto-file pear");
    assert_eq!(changed["cardCount"], 2);

    let run = printed(&user, "folders undo fruit");

    assert_holds(&run, json!({ "id": changed["ruleRunId"], "folderId": made["id"], "status": "undone" }));
    assert_holds(&user.card(&tart), json!({ "folderIds": [], "tags": [] }));
    assert_eq!(listed(&user, "list --folder Fruit"), [jam]);
}

#[test]
fn each_refusal_has_its_exit_code_and_one_line() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.save(json!({ "content": "A walk", "tags": ["walks", "river"] }));
    named(&user, "Recipes");

    for (line, code) in [
        ("edit ID --done", 1),
        ("edit ID --add-color f50", 1),
        ("edit unknown --pin", 4),
        ("tags rename walks river", 1),
        ("tags merge walks walks", 1),
        ("tags rm unused", 4),
        ("folders create recipes", 1),
        ("folders edit Nowhere --name New", 4),
        ("folders rm Nowhere", 4),
        ("folders add Nowhere ID", 4),
        ("folders remove Nowhere ID", 4),
        ("folders undo Nowhere", 4),
        ("list --folder Nowhere", 4),
    ] {
        let failed = teak(&user, &line.replace("ID", &id));
        let outcome = (failed.code, failed.stdout.as_str(), failed.stderr.lines().count());
        assert_eq!(outcome, (code, "", 1), "{line}: {failed:?}");
    }
    for line in [
        "edit ID --pin --unpin",
        "edit ID --done --not-done",
        "tags rename walks",
        "folders create New --color purple",
        "folders edit Recipes --pause --resume",
        "folders edit Recipes --color red --no-color",
        "folders add Recipes",
    ] {
        assert_eq!(teak(&user, &line.replace("ID", &id)).code, 2, "{line}");
    }
}
