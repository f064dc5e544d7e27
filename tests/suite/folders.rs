//! Manual and smart folders, and the cards in them.

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, ToolReply, User, strings};

use crate::{
    pins::{MALFORMED, UNKNOWN, assert_holds, both_refuse, copies, edit, race, restore, tool, trash, updated_at, with},
    search::Shelf,
};

pub fn folder_path(id: &str) -> String {
    format!("/v1/folders/{id}")
}

/// Makes a folder and gives its id.
#[track_caller]
pub fn folder(user: &User, settings: Value) -> String {
    user.post("/v1/folders", settings).status(201)["id"].as_str().unwrap().into()
}

#[track_caller]
pub fn named(user: &User, name: &str) -> String {
    folder(user, json!({ "name": name }))
}

#[track_caller]
fn smart(user: &User, name: &str, query: &str) -> String {
    folder(user, json!({ "name": name, "kind": "smart", "query": query }))
}

#[track_caller]
fn folders(user: &User) -> Value {
    user.get("/v1/folders").ok()["items"].take()
}

pub fn add(user: &User, id: &str, cards: Value) -> Reply {
    user.post(&format!("/v1/folders/{id}/cards"), json!({ "cardIds": cards }))
}

pub fn remove(user: &User, id: &str, cards: Value) -> Reply {
    user.send(Method::DELETE, &format!("/v1/folders/{id}/cards"), json!({ "cardIds": cards }))
}

#[track_caller]
fn cards_by_tool(user: &User, name: &str, id: &str, cards: Value) -> ToolReply {
    tool(user, name, json!({ "folderId": id, "cardIds": cards }))
}

#[track_caller]
pub fn refuses_create(user: &User, body: Value, status: u16, code: &str) {
    both_refuse(user.post("/v1/folders", body.clone()), tool(user, "create_folder", body.clone()), status, code, &body);
}

#[track_caller]
pub fn refuses_update(user: &User, id: &str, body: Value, status: u16, code: &str) {
    let mcp = tool(user, "update_folder", with(&body, "folderId", id));
    both_refuse(user.patch(&folder_path(id), body.clone()), mcp, status, code, &body);
}

#[track_caller]
fn refuses_cards(user: &User, id: &str, cards: Value, status: u16, code: &str) {
    let mcp = |name: &str| cards_by_tool(user, name, id, cards.clone());
    both_refuse(add(user, id, cards.clone()), mcp("add_cards_to_folder"), status, code, &cards);
    both_refuse(remove(user, id, cards.clone()), mcp("remove_cards_from_folder"), status, code, &cards);
}

#[test]
fn folders_are_made_read_and_listed_by_name_on_both_edges() {
    let stack = Stack::start();
    let user = stack.user();
    assert_eq!(user.get("/v1/folders").ok(), json!({ "items": [] }));

    let manual = user.post("/v1/folders", json!({ "name": " Recipes\n" })).status(201);
    let settings = json!({ "name": "essays", "color": "teal", "kind": "smart", "query": "foo \"a b\" tag:X" });
    let saved_search = tool(&user, "create_folder", settings).ok();

    let expected = json!({
        "id": manual["id"], "name": "Recipes", "color": null, "kind": "manual", "query": null, "cardCount": 0,
        "rules": { "autoTags": [], "autoFile": null }, "ruleRunId": null,
        "createdAt": manual["createdAt"], "updatedAt": manual["createdAt"],
    });
    assert_eq!(manual, expected);
    let expected = json!({
        "name": "essays", "color": "teal", "kind": "smart", "query": "tag:X \"a b\" foo", "cardCount": null,
        "rules": null, "ruleRunId": null,
    });
    assert_holds(&saved_search, expected);
    for made in [&manual, &saved_search] {
        assert_eq!(&user.get(&folder_path(made["id"].as_str().unwrap())).ok(), made);
        assert_eq!(&tool(&user, "get_folder", json!({ "folderId": made["id"] })).ok(), made);
    }
    assert_eq!(folders(&user), json!([saved_search, manual]));
    assert_eq!(tool(&user, "list_folders", json!({})).ok(), user.get("/v1/folders").ok());
    tool(&user, "list_folders", json!({ "limit": 5 })).refused(400, "INVALID_INPUT");
    assert_eq!(folders(&stack.user()), json!([]));
}

#[test]
fn an_update_changes_only_what_it_names() {
    let stack = Stack::start();
    let user = stack.user();
    let id = named(&user, "Recipes");
    let mut before = user.get(&folder_path(&id)).ok();

    for color in ["gray", "red", "orange", "amber", "green", "teal", "blue", "violet", "pink"] {
        let changed = user.patch(&folder_path(&id), json!({ "color": color })).ok();
        assert_holds(&changed, json!({ "name": "Recipes", "color": color, "createdAt": before["createdAt"] }));
        assert!(updated_at(&changed) > updated_at(&before));
        before = changed;
    }
    for name in ["RECIPES", "🌿".repeat(300).as_str()] {
        let changed = tool(&user, "update_folder", json!({ "folderId": id, "name": name })).ok();
        assert_holds(&changed, json!({ "id": id, "name": name, "color": "pink" }));
    }
    let cleared = tool(&user, "update_folder", json!({ "folderId": id, "color": null })).ok();
    assert_holds(&cleared, json!({ "color": null }));
    assert_eq!(folders(&user), json!([cleared]));
}

#[test]
fn refused_settings_change_nothing() {
    let stack = Stack::start();
    let user = stack.user();
    let (manual, saved_search) = (named(&user, "Recipes"), smart(&user, "Été", &"é".repeat(500)));
    let before = folders(&user);

    for body in [
        json!({}),
        json!({ "name": " " }),
        json!({ "name": "🌿".repeat(301) }),
        json!({ "name": "New", "color": "purple" }),
        json!({ "name": "New", "kind": "clever" }),
        json!({ "name": "New", "query": "tea" }),
        json!({ "name": "New", "parent": "Recipes" }),
    ] {
        refuses_create(&user, body.clone(), 400, "INVALID_INPUT");
        refuses_update(&user, &manual, body, 400, "INVALID_INPUT");
    }
    refuses_create(&user, json!({ "name": "New", "kind": "smart" }), 400, "INVALID_INPUT");
    for query in [" ", "folder:Nowhere", "folder:Été", "é".repeat(501).as_str()] {
        refuses_create(&user, json!({ "name": "New", "kind": "smart", "query": query }), 400, "INVALID_INPUT");
        refuses_update(&user, &saved_search, json!({ "name": "New", "query": query }), 400, "INVALID_INPUT");
    }
    for (id, taken) in [(&saved_search, " recipes "), (&manual, "ÉTÉ")] {
        refuses_create(&user, json!({ "name": taken }), 409, "CONFLICT");
        refuses_update(&user, id, json!({ "name": taken, "color": "red" }), 409, "CONFLICT");
    }
    refuses_create(&user.with_scope("read"), json!({ "name": "New" }), 403, "FORBIDDEN");
    for arguments in [json!({ "folderId": manual }), json!({ "folderId": manual, "confirm": false })] {
        tool(&user, "delete_folder", arguments).refused(400, "INVALID_INPUT");
    }
    assert_eq!(folders(&user), before);
    named(&stack.user(), "Recipes");
}

#[test]
fn an_unknown_or_foreign_folder_is_not_found() {
    let stack = Stack::start();
    let (user, stranger) = (stack.user(), stack.user());
    let (card, foreign) = (user.note("Plum jam"), named(&stranger, "Theirs"));
    let before = folders(&stranger);

    for id in [foreign.as_str(), UNKNOWN] {
        user.get(&folder_path(id)).refused(404, "NOT_FOUND");
        user.delete(&folder_path(id)).refused(404, "NOT_FOUND");
        user.get(&format!("/v1/cards?folder={id}")).refused(404, "NOT_FOUND");
        user.patch(&format!("/v1/cards/{card}"), json!({ "folderIds": [id] })).refused(404, "NOT_FOUND");
        tool(&user, "get_folder", json!({ "folderId": id })).refused(404, "NOT_FOUND");
        tool(&user, "delete_folder", json!({ "folderId": id, "confirm": true })).refused(404, "NOT_FOUND");
        tool(&user, "list_cards", json!({ "folder": id })).refused(404, "NOT_FOUND");
        refuses_update(&user, id, json!({ "name": "Mine" }), 404, "NOT_FOUND");
        refuses_cards(&user, id, json!([card]), 404, "NOT_FOUND");
    }
    user.get("/v1/folders/no!id").refused(404, "NOT_FOUND");
    for (name, arguments) in [
        ("get_folder", json!({})),
        ("update_folder", json!({ "name": "Mine" })),
        ("delete_folder", json!({ "confirm": true })),
        ("add_cards_to_folder", json!({ "cardIds": [card] })),
        ("remove_cards_from_folder", json!({ "cardIds": [card] })),
    ] {
        tool(&user, name, with(&arguments, "folderId", MALFORMED)).refused(400, "INVALID_INPUT");
    }
    assert_eq!(folders(&stranger), before);
}

#[test]
fn racing_creates_make_one_folder_of_a_name_and_never_a_501st() {
    let stack = Stack::start();
    let user = stack.user();
    let create = |name: &str| user.post("/v1/folders", json!({ "name": name }));

    let (accepted, refused) = race(8, |n| create(["Recipes", "recipes"][n % 2]));
    assert_eq!(accepted.len(), 1);
    for reply in refused {
        reply.refused(409, "CONFLICT");
    }

    let ids: Vec<_> = (0..498).map(|n| named(&user, &format!("Shelf {n}"))).collect();
    let (accepted, refused) = race(8, |n| create(&format!("Last {n}")));
    assert_eq!(accepted.len(), 1);
    for reply in refused {
        reply.refused(409, "LIMIT_REACHED");
    }
    refuses_create(&user, json!({ "name": "More", "kind": "smart", "query": "tea" }), 409, "LIMIT_REACHED");
    assert_eq!(strings(&folders(&user), "id").len(), 500);
    user.delete(&folder_path(&ids[0])).status(204);
    named(&user, "More");
}

#[test]
fn each_card_joins_or_leaves_a_folder_on_its_own() {
    let stack = Stack::start();
    let user = stack.user();
    let id = named(&user, "Recipes");
    let [jam, pie, trashed] = ["jam", "pie", "soup"].map(|text| user.note(text));
    let foreign = stack.user().note("theirs");
    trash(&user, &trashed);
    user.settle();
    let before = user.card(&jam);
    let all_well = json!({ "updatedIds": [jam], "failedIds": [], "folderLimitIds": [] });

    assert_eq!(add(&user, &id, json!([jam])).ok(), all_well);
    let joined = user.card(&jam);
    assert!(joined["folderIds"] == json!([id]) && updated_at(&joined) > updated_at(&before), "{joined}");
    assert_eq!(cards_by_tool(&user, "add_cards_to_folder", &id, json!([jam])).ok(), all_well);
    assert_eq!(user.card(&jam), joined);

    let mixed = json!([UNKNOWN, pie, foreign, trashed]);
    let partly = json!({ "updatedIds": [pie], "failedIds": [UNKNOWN, foreign, trashed], "folderLimitIds": [] });
    assert_eq!(add(&user, &id, mixed.clone()).ok(), partly);
    let reply = cards_by_tool(&user, "add_cards_to_folder", &id, mixed);
    assert_eq!((reply.is_error, reply.data), (true, partly));
    for cards in [json!([]), json!(vec![&jam; 101]), json!(null)] {
        refuses_cards(&user, &id, cards, 400, "INVALID_INPUT");
    }
    refuses_cards(&user.with_scope("read"), &id, json!([jam]), 403, "FORBIDDEN");
    assert_eq!(user.list(&[("folder", id.as_str())]), [pie.as_str(), &jam]);

    assert_eq!(cards_by_tool(&user, "remove_cards_from_folder", &id, json!([jam])).ok(), all_well);
    assert_eq!(remove(&user, &id, json!([jam])).ok(), all_well);
    let reply = cards_by_tool(&user, "remove_cards_from_folder", &id, json!([pie, UNKNOWN]));
    let partly = json!({ "updatedIds": [pie], "failedIds": [UNKNOWN], "folderLimitIds": [] });
    assert_eq!((reply.is_error, reply.data), (true, partly));
    assert!(user.list(&[("folder", id.as_str())]).is_empty());
}

#[test]
fn folder_ids_replace_the_folders_that_a_card_is_in() {
    let stack = Stack::start();
    let user = stack.user();
    let [sweet, sour] = ["Sweet", "Sour"].map(|name| named(&user, name));
    let (saved_search, card) = (smart(&user, "Jams", "jam"), user.note("Plum jam"));

    assert_eq!(edit(&user, &card, json!({ "folderIds": [sweet, sweet] }))["folderIds"], json!([sweet]));
    assert_eq!(edit(&user, &card, json!({ "folderIds": [sour] }))["folderIds"], json!([sour]));
    for (other, status, code) in [(saved_search.as_str(), 409, "SMART_FOLDER"), (UNKNOWN, 404, "NOT_FOUND")] {
        let change = json!({ "notes": "half done", "folderIds": [sweet, other] });
        user.patch(&format!("/v1/cards/{card}"), change).refused(status, code);
        assert_holds(&user.card(&card), json!({ "notes": null, "folderIds": [sour] }));
    }
    assert_eq!(edit(&user, &card, json!({ "folderIds": [] }))["folderIds"], json!([]));
}

#[test]
fn a_card_is_in_at_most_50_folders() {
    let stack = Stack::start();
    let user = stack.user();
    let ids: Vec<_> = (0..56).map(|n| named(&user, &format!("Shelf {n}"))).collect();
    let [full, free] = ["jam", "pie"].map(|text| user.note(text));
    let count = || user.card(&full)["folderIds"].as_array().unwrap().len();

    edit(&user, &full, json!({ "folderIds": &ids[..50] }));
    user.patch(&format!("/v1/cards/{full}"), json!({ "folderIds": &ids[..51] })).refused(409, "FOLDER_LIMIT");
    let partly = json!({ "updatedIds": [free], "failedIds": [full], "folderLimitIds": [full] });
    assert_eq!(add(&user, &ids[50], json!([full, free])).ok(), partly);
    let reply = cards_by_tool(&user, "add_cards_to_folder", &ids[51], json!([full, free]));
    assert_eq!((reply.is_error, reply.data), (true, partly));
    assert_eq!(add(&user, &ids[0], json!([full])).ok()["updatedIds"], json!([full]));
    assert_eq!(count(), 50);

    remove(&user, &ids[0], json!([full])).ok();
    let (answers, _) = race(6, |n| add(&user, &ids[50 + n], json!([full])));
    assert_eq!(answers.iter().filter(|reply| reply.body["folderLimitIds"] == json!([full])).count(), 5);
    folder(&user, json!({ "name": "By rule", "autoFileQuery": "jam" }));
    user.settle();
    edit(&user, &full, json!({ "notes": "still full" }));
    assert_eq!(count(), 50);
}

#[test]
fn a_folder_narrows_a_list_by_its_id_and_a_search_by_its_name() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let user = shelf.user.clone();
    let [jam, pie, archived, trashed] = ["jam", "pie", "archived", "trashed"].map(|name| shelf.note(name, name));
    let hidden = shelf.tagged("hidden", "diary", &["secret"]);
    shelf.note("loose", "more jam");
    let [list, sweet] = ["Reading list", "Sweet"].map(|name| named(&user, name));
    add(&user, &list, json!([jam, pie, archived, trashed, hidden])).ok();
    add(&user, &sweet, json!([jam])).ok();
    edit(&user, &archived, json!({ "isArchived": true }));
    trash(&user, &trashed);

    for (more, expected) in [
        ("", "jam pie"),
        ("q=jam", "jam"),
        ("archived=only", "archived"),
        ("trashed=true", "trashed"),
        ("tag=secret", "hidden"),
    ] {
        shelf.lists(&[(format!("folder={list}&{more}").as_str(), expected)]);
    }
    let cases = [
        (r#"folder:"reading LIST""#, "jam pie"),
        (r#"folder:"Reading list" folder:sweet"#, "jam"),
        (r#"folder:"Reading list" -folder:Sweet"#, "pie"),
        ("folder:Sweet OR more", "jam loose"),
        ("folder:Reading", ""),
    ];
    shelf.finds("mode=keyword", &cases);
    assert_eq!(shelf.names(&tool(&user, "list_cards", json!({ "folder": list })).ok()), ["pie", "jam"]);
    assert_eq!(folders(&user)[0]["cardCount"], 2);
    restore(&user, &trashed);
    assert_eq!(user.get(&folder_path(&list)).ok()["cardCount"], 3);
}

#[test]
fn a_smart_folder_holds_whatever_its_query_matches_and_takes_no_cards() {
    let stack = Stack::start();
    let mut shelf = Shelf::new(&stack);
    let user = shelf.user.clone();
    let id = smart(&user, "Drinks", "tea OR coffee");
    let green = shelf.note("green", "green tea");
    shelf.note("black", "black coffee");
    let bread = shelf.note("bread", "black bread");
    let (whole, narrowed) = (format!("folder={id}"), format!("folder={id}&q=black"));

    shelf.lists(&[(whole.as_str(), "green black"), (narrowed.as_str(), "black"), ("q=-folder:drinks", "bread")]);
    refuses_cards(&user, &id, json!([bread]), 409, "SMART_FOLDER");
    assert_eq!(user.card(&green)["folderIds"], json!([]));

    let pantry = named(&user, "Pantry");
    add(&user, &pantry, json!([green, bread])).ok();
    let changed = tool(&user, "update_folder", json!({ "folderId": id, "query": "black folder:Pantry" })).ok();
    assert_eq!(changed["query"], "folder:Pantry black");
    user.patch(&folder_path(&pantry), json!({ "name": "Cold store" })).ok();
    named(&user, "Pantry");
    assert_eq!(user.get(&folder_path(&id)).ok()["query"], r#"folder:"Cold store" black"#);
    shelf.lists(&[(whole.as_str(), "bread")]);
}

#[test]
fn deleting_a_folder_keeps_its_cards_and_frees_its_name() {
    let stack = Stack::start();
    let user = stack.user();
    let [small, large] = ["Small", "Large"].map(|name| named(&user, name));
    let cards = copies(&user, 150, json!({ "content": "Plum jam" }));
    for batch in cards.chunks(100) {
        assert_eq!(add(&user, &large, json!(batch)).ok()["updatedIds"], json!(batch));
    }
    add(&user, &small, json!([cards[0]])).ok();
    user.settle();
    let before = user.card(&cards[0]);

    let deleted = tool(&user, "delete_folder", json!({ "folderId": small, "confirm": true })).ok();
    assert_eq!(deleted, json!({ "status": "deleted", "folderId": small }));
    let after = user.card(&cards[0]);
    assert!(after["folderIds"] == json!([large]) && updated_at(&after) > updated_at(&before), "{after}");

    user.delete(&folder_path(&large)).status(204);
    user.delete(&folder_path(&large)).refused(404, "NOT_FOUND");
    assert_eq!(folders(&user), json!([]));
    named(&user, "Large");
    assert!(user.find("folder:Large").is_empty());
    user.settle();
    for id in [&cards[0], &cards[75], &cards[149]] {
        assert_eq!(user.card(id)["folderIds"], json!([]));
    }
}
