//! The card tools: how they are listed, what they answer, and how they read arguments.

use serde_json::{Value, json};
use teak_tests::{Stack, ToolReply, User, strings};

const UNKNOWN: &str = "0123456789abcdefghijklmnopqrstuv";

/// Tools by their read-only, destructive and idempotent hints.
const HINTS: [([bool; 3], &str); 4] = [
    (
        [true, false, true],
        "search_cards list_cards find_similar_cards list_favorite_cards get_card get_card_content get_me \
         check_duplicate_url list_tags search fetch list_pinned_cards get_card_links get_card_changes \
         get_tag_operation list_folders get_folder get_folder_rule_run search_passages list_activity",
    ),
    ([false, false, false], "create_card create_folder create_upload rename_tag"),
    (
        [false, false, true],
        "update_card set_card_favorite set_card_archived restore_card set_card_pinned set_card_done \
         reorder_pinned_cards update_folder add_cards_to_folder remove_cards_from_folder undo_folder_rule_run",
    ),
    ([false, true, false], "delete_card bulk_cards delete_tag merge_tags delete_folder"),
];

fn full_name(tool: &str) -> String {
    if matches!(tool, "search" | "fetch") { tool.into() } else { format!("teak_v1_{tool}") }
}

#[track_caller]
fn call(user: &User, tool: &str, arguments: Value) -> ToolReply {
    user.call(&full_name(tool), arguments)
}

/// The result of a call that succeeds, after checking that a client which shows only text would get all of it.
#[track_caller]
fn run(user: &User, tool: &str, arguments: Value) -> Value {
    let reply = call(user, tool, arguments);
    assert!(!reply.is_error, "{tool}: {:?}", reply.texts);
    if matches!(tool, "search" | "fetch") {
        assert_eq!(reply.texts.len(), 1);
    } else {
        assert_eq!((reply.texts.len(), reply.texts[0].lines().count()), (2, 1), "{tool}: a summary, then the JSON");
    }
    assert_eq!(serde_json::from_str::<Value>(reply.texts.last().unwrap()).unwrap(), reply.data);
    reply.data
}

#[track_caller]
fn ids(user: &User, tool: &str, arguments: Value) -> Vec<String> {
    strings(&run(user, tool, arguments)["items"], "id")
}

fn tools(user: &User) -> Vec<Value> {
    let answer = user.mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" })).ok();
    answer["result"]["tools"].as_array().unwrap().clone()
}

/// Refuses whatever makes some client drop a tool or garble its arguments.
fn lint(path: &str, schema: &Value) {
    let fields = schema.as_object().unwrap_or_else(|| panic!("{path} is not an object"));
    for banned in ["$ref", "$defs", "$schema", "definitions", "oneOf", "allOf"] {
        assert!(!fields.contains_key(banned), "{path} has {banned}");
    }
    assert!(!fields.values().any(Value::is_null), "{path} has a null");
    let format = schema["format"].as_str().unwrap_or_default();
    assert!(!["int", "uint", "float", "double"].iter().any(|&rust| format.starts_with(rust)), "{path}: {format}");
    if let Some(choices) = schema["anyOf"].as_array() {
        assert_eq!((choices.len(), &choices[1]), (2, &json!({ "type": "null" })), "{path} is not a clearable field");
        return lint(path, &choices[0]);
    }
    assert!(schema["type"].is_string(), "{path} needs exactly one type");
    if schema["type"] == "array" {
        lint(&format!("{path}[]"), &schema["items"]);
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        lint(&format!("{path}.{name}"), property);
    }
}

#[test]
fn every_tool_is_declared_in_a_form_that_all_clients_accept() {
    let stack = Stack::builder().env("TEAK_V2_API", "true").start();
    let tools = tools(&stack.user());
    assert_eq!(tools[0]["name"], "teak_v1_search_cards");

    for tool in &tools {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        assert!(name.len() <= 32 && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_')), "{name}");
        assert_eq!(tools.iter().filter(|other| other["name"] == name).count(), 1, "{name}");
        assert!((1..=2048).contains(&tool["description"].as_str().unwrap().chars().count()), "{name}");
        assert!(tool["annotations"]["title"].is_string() && tool.get("outputSchema").is_none(), "{name}");
        assert!(schema["type"] == "object" && schema["properties"].is_object(), "{name}");
        assert_eq!((&schema["additionalProperties"], schema.get("anyOf")), (&json!(false), None), "{name}");
        for required in schema["required"].as_array().unwrap_or_else(|| panic!("{name} has no `required`")) {
            assert!(schema["properties"][required.as_str().unwrap()].is_object(), "{name}: {required}");
        }
        lint(name, schema);
    }

    let find = |tool: &str| {
        let name = full_name(tool);
        tools.iter().find(|listed| listed["name"] == name).unwrap_or_else(|| panic!("{name} is not listed"))
    };
    for ([read_only, destructive, idempotent], names) in HINTS {
        for name in names.split(' ') {
            let hints = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
            let declared = hints.map(|hint| find(name)["annotations"][hint].as_bool());
            assert_eq!(declared, [read_only, destructive, idempotent, false].map(Some), "{name}");
        }
    }
    let filters = "q mode similarTo type tag favorited pinned trashed archived folder style hue hex sort shuffleSeed \
        createdAfter createdBefore cursor limit include";
    for name in ["list_cards", "search_cards", "list_favorite_cards"] {
        let properties = &find(name)["inputSchema"]["properties"];
        assert!(filters.split(' ').all(|filter| properties[filter].is_object()), "{name}: {properties}");
        assert_eq!(properties["type"]["type"], "array");
    }
    let update = &find("update_card")["inputSchema"];
    assert_eq!(update["required"], json!(["cardId"]));
    assert!(["notes", "metadataTitle"].iter().all(|&field| update["properties"][field]["anyOf"].is_array()));
}

#[test]
fn a_read_key_is_offered_and_allowed_only_the_tools_that_read() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("kept");
    let reader = user.with_scope("read");

    let mut read_only = tools(&user);
    read_only.retain(|tool| tool["annotations"]["readOnlyHint"] == true);
    assert_eq!(tools(&reader), read_only);
    for (tool, arguments) in [
        ("create_card", json!({ "content": "more" })),
        ("update_card", json!({ "cardId": id, "content": "changed" })),
        ("set_card_favorite", json!({ "cardId": id, "isFavorited": true })),
        ("set_card_archived", json!({ "cardId": id, "isArchived": true })),
        ("delete_card", json!({ "cardId": id, "confirm": true })),
        ("restore_card", json!({ "cardId": id })),
        ("bulk_cards", json!({ "operation": "archive", "items": [{ "cardId": id }] })),
    ] {
        call(&reader, tool, arguments).refused(403, "FORBIDDEN");
    }
    assert_eq!(strings(&run(&reader, "list_cards", json!({}))["items"], "content"), ["kept"]);
}

#[test]
fn create_card_saves_once_however_often_it_is_asked() {
    let stack = Stack::start();
    let user = stack.user();
    let note = json!({ "content": "“Less”", "notes": "Rams", "tags": ["design"], "idempotencyKey": "once" });
    let saved = run(&user, "create_card", note.clone());
    let (id, card) = (saved["cardId"].as_str().unwrap(), &saved["card"]);
    assert_eq!((&saved["status"], saved.get("resaved")), (&json!("created"), None));
    assert_eq!(saved["appUrl"], format!("{}/?card={id}", stack.rest_url));
    let stored = json!([card["id"], card["type"], card["content"], card["notes"], card["tags"]]);
    assert_eq!(stored, json!([id, "quote", "Less", "Rams", ["design"]]));
    assert_eq!(run(&user, "create_card", note), saved);
    call(&user, "create_card", json!({ "content": "other", "idempotencyKey": "once" })).refused(409, "CONFLICT");
    call(&user, "create_card", json!({ "content": "x".repeat(512 * 1024 + 1) })).refused(400, "CONTENT_TOO_LARGE");

    let (url, variant) = ("https://example.com/guide/", "http://www.example.com/guide?utm_source=mail#top");
    assert_eq!(run(&user, "check_duplicate_url", json!({ "url": url })), json!({ "cardId": null }));
    let link = run(&user, "create_card", json!({ "url": url }))["cardId"].as_str().unwrap().to_owned();
    assert_eq!(run(&user, "check_duplicate_url", json!({ "url": variant })), json!({ "cardId": link }));
    run(&user, "set_card_archived", json!({ "cardId": link, "isArchived": true }));
    let again = call(&user, "create_card", json!({ "content": variant }));
    assert_eq!(again.texts[0], format!("Already in Teak, moved to the top: {link}"));
    let again = again.ok();
    assert_eq!(json!([again["cardId"], again["resaved"], again["wasArchived"]]), json!([link, true, true]));
    assert_eq!(user.list(&[]), [link.as_str(), id]);
}

#[test]
fn reading_tools_answer_as_rest_does() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.save(json!({ "content": "# Thé\r\n", "cardType": "text", "tags": ["Tea", "drink"] }));
    let link = user.save(json!({ "url": "https://example.com/", "tags": ["tea"] }));
    user.settle();

    assert_eq!(run(&user, "get_card", json!({ "cardId": id })), user.card(&id));
    let me = run(&user, "get_me", json!({}));
    assert_eq!((&me, &me["cardCount"]), (&user.get("/v1/me").ok()["data"], &json!(2)));
    let tags = json!([{ "name": "tea", "count": 2 }, { "name": "drink", "count": 1 }]);
    assert_eq!(run(&user, "list_tags", json!({}))["items"], tags);
    assert_eq!(run(&user, "list_cards", json!({})), user.get("/v1/cards?include=content,metadata").ok());
    assert_eq!(run(&user, "list_cards", json!({ "include": [] })), user.get("/v1/cards").ok());
    let processing = run(&user, "list_cards", json!({ "include": ["processing"] }));
    assert_eq!(processing, user.get("/v1/cards?include=processing").ok());

    let content = json!({ "cardId": id, "kind": "content", "text": "# Thé\r\n", "charCount": 7, "truncated": false });
    assert_eq!(run(&user, "get_card_content", json!({ "cardId": id })), content);
    for arguments in [json!({ "cardId": id, "kind": "transcript" }), json!({ "cardId": link })] {
        call(&user, "get_card_content", arguments).refused(404, "NO_CONTENT");
    }
    let similar = run(&user, "find_similar_cards", json!({ "cardId": id }));
    assert_eq!(json!([similar["items"], similar["total"], similar["similarity"]]), json!([[], 0, "unavailable"]));
}

#[test]
fn search_cards_ranks_by_default_and_the_lists_do_not() {
    let stack = Stack::start();
    let user = stack.user();
    let best = user.note("compost, compost and more compost");
    let aside = user.note("a long meeting about many other matters, in which compost came up once near the end");
    let other = user.note("nothing of the kind");
    let (best, aside, other) = (best.as_str(), aside.as_str(), other.as_str());

    assert_eq!(ids(&user, "list_cards", json!({ "q": "compost" })), [aside, best]);
    assert_eq!(ids(&user, "search_cards", json!({ "q": "compost" })), [best, aside]);
    assert_eq!(ids(&user, "search_cards", json!({ "q": "compost", "sort": "newest" })), [aside, best]);
    assert_eq!(ids(&user, "search_cards", json!({ "q": "type:text" })), [other, aside, best]);

    let first = run(&user, "search_cards", json!({ "q": "compost", "limit": 1 }));
    assert_eq!(json!([first["total"], first["searchMode"], first["pageInfo"]["hasMore"]]), json!([1, "keyword", true]));
    let next = json!({ "q": "compost", "limit": 1, "cursor": first["pageInfo"]["nextCursor"] });
    assert_eq!(ids(&user, "search_cards", next), [aside]);

    run(&user, "set_card_favorite", json!({ "cardId": aside, "isFavorited": true }));
    assert_eq!(ids(&user, "list_favorite_cards", json!({ "favorited": false })), [aside]);
    assert_eq!(run(&user, "list_favorite_cards", json!({}))["total"], 1);
}

#[test]
fn lists_stay_small_enough_for_a_model_and_say_when_they_were_cut() {
    let stack = Stack::start();
    let user = stack.user();
    for _ in 0..10 {
        user.note(&"word ".repeat(1000));
    }
    let page = run(&user, "list_cards", json!({}));
    assert!((1..=6).contains(&page["items"].as_array().unwrap().len()));
    assert_eq!((&page["pageInfo"]["hasMore"], page["items"][0].get("contentTruncated")), (&json!(true), None));
    assert_eq!(ids(&user, "list_cards", json!({ "limit": 50 })).len(), 10);

    let long = "été ".repeat(7500);
    let id = user.note(&long);
    let page = run(&user, "list_cards", json!({}));
    assert_eq!(page["items"][0]["contentTruncated"], true);
    assert!(page["items"][0]["content"].as_str().unwrap().chars().count() <= 20_000);
    assert_eq!(run(&user, "get_card", json!({ "cardId": id }))["content"], long);
}

#[test]
fn a_card_is_edited_marked_trashed_and_restored() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("draft");
    let update = |mut change: Value| {
        change["cardId"] = json!(id);
        let card = run(&user, "update_card", change);
        json!([card["content"], card["notes"], card["metadataTitle"], card["tags"]])
    };
    let all = json!({ "content": "final", "notes": "why", "metadataTitle": "Title", "tags": ["a"] });
    assert_eq!(update(all), json!(["final", "why", "Title", ["a"]]));
    assert_eq!(update(json!({ "notes": null, "content": null, "tags": null })), json!(["final", null, "Title", ["a"]]));
    assert_eq!(update(json!({ "metadataTitle": null, "tags": [] })), json!(["final", null, null, []]));
    call(&user, "update_card", json!({ "cardId": id, "addColors": ["#FF5500"] })).refused(400, "TYPE_MISMATCH");

    for (tool, field) in [("set_card_favorite", "isFavorited"), ("set_card_archived", "isArchived")] {
        for state in [true, true, false] {
            assert_eq!(run(&user, tool, json!({ "cardId": id, field: state }))[field], state);
            assert_eq!(user.card(&id)[field], state);
        }
    }

    let trashed = run(&user, "delete_card", json!({ "cardId": id, "confirm": true }));
    assert_eq!(trashed, json!({ "status": "trashed", "cardId": id }));
    call(&user, "get_card", json!({ "cardId": id })).refused(404, "NOT_FOUND");
    assert_eq!(ids(&user, "list_cards", json!({ "trashed": true })), [id.as_str()]);
    assert_eq!(run(&user, "restore_card", json!({ "cardId": id })), json!({ "status": "restored", "cardId": id }));
    assert_eq!(user.list(&[]), [id]);
}

#[test]
fn an_unknown_or_foreign_card_is_not_found_by_any_tool() {
    let stack = Stack::start();
    let (user, other) = (stack.user(), stack.user());
    let foreign = other.note("theirs");
    other.settle();
    let before = other.card(&foreign);

    for id in [UNKNOWN, foreign.as_str()] {
        for (tool, arguments) in [
            ("get_card", json!({ "cardId": id })),
            ("get_card_content", json!({ "cardId": id })),
            ("update_card", json!({ "cardId": id, "content": "mine" })),
            ("set_card_favorite", json!({ "cardId": id, "isFavorited": true })),
            ("set_card_archived", json!({ "cardId": id, "isArchived": true })),
            ("delete_card", json!({ "cardId": id, "confirm": true })),
            ("restore_card", json!({ "cardId": id })),
            ("fetch", json!({ "id": id })),
        ] {
            call(&user, tool, arguments).refused(404, "NOT_FOUND");
        }
    }
    assert_eq!(other.card(&foreign), before);
}

#[test]
fn a_partly_failed_bulk_call_is_an_error_that_keeps_its_results() {
    let stack = Stack::start();
    let user = stack.user();
    let create = json!({ "operation": "create", "items": [{ "content": "one" }, { "content": "two" }] });
    let created = run(&user, "bulk_cards", create);
    assert_eq!(created["summary"], json!({ "total": 2, "succeeded": 2, "failed": 0 }));
    let saved = strings(&created["results"], "cardId");

    let mut items = vec![json!({ "cardId": UNKNOWN }); 13];
    items[0] = json!({ "cardId": saved[0] });
    let reply = call(&user, "bulk_cards", json!({ "operation": "delete", "items": items, "confirm": true }));
    assert!(reply.is_error);
    assert_eq!(reply.data["summary"], json!({ "total": 13, "succeeded": 1, "failed": 12 }));
    assert_eq!(reply.data["results"][0], json!({ "index": 0, "status": "success", "cardId": saved[0] }));
    assert_eq!(reply.data["failedIds"][0], UNKNOWN);
    let lines: Vec<_> = reply.texts.iter().flat_map(|text| text.lines()).filter(|l| l.starts_with("item ")).collect();
    assert_eq!(lines.len(), 10, "{:?}", reply.texts);
    assert_eq!(lines[0], format!("item 1: NOT_FOUND: {}", reply.data["results"][1]["error"].as_str().unwrap()));
    assert_eq!(user.list(&[]), [saved[1].as_str()]);
}

#[test]
fn search_and_fetch_answer_in_the_shape_chatgpt_expects() {
    let stack = Stack::start();
    let user = stack.user();
    let url = "https://example.com/tea";
    let id = user.save(json!({ "url": url, "content": "Oolong brewing", "notes": "Try at 90 degrees" }));
    let app_url = user.card(&id)["appUrl"].take();
    let results = json!({ "results": [{ "id": id, "title": "Oolong brewing", "url": app_url }] });
    assert_eq!(run(&user, "search", json!({ "query": "oolong" })), results);
    assert_eq!(run(&user, "search", json!({ "query": "coffee" })), json!({ "results": [] }));

    run(&user, "update_card", json!({ "cardId": id, "metadataTitle": "Tea guide" }));
    user.settle();
    let text = format!("Tea guide\n\nOolong brewing\n\nTry at 90 degrees\n\n{url}");
    let fetched = json!({ "id": id, "title": "Tea guide", "text": text, "url": app_url, "metadata": user.card(&id) });
    assert_eq!(run(&user, "fetch", json!({ "id": id })), fetched);

    for n in 0..11 {
        user.note(&format!("oolong {n}"));
    }
    assert_eq!(strings(&run(&user, "search", json!({ "query": "oolong" }))["results"], "id").len(), 10);
}

#[test]
fn arguments_are_read_the_way_models_send_them() {
    let stack = Stack::start();
    let user = stack.user();
    let link = user.save(json!({ "url": "https://example.com/" }));
    let arguments = json!({ "content": "[1,2]", "tags": r#"["tea","travel"]"#, "notes": "true", "url": null });
    let card = run(&user, "create_card", arguments)["card"].take();
    assert_eq!(json!([card["content"], card["tags"], card["notes"]]), json!(["[1,2]", ["tea", "travel"], "true"]));
    let (note, link) = (card["id"].as_str().unwrap(), link.as_str());
    let items = json!([{ "cardId": note, "isFavorited": "true", "cardType": "", "url": null }]).to_string();
    run(&user, "bulk_cards", json!({ "operation": "favorite", "items": items }));

    for (arguments, expected) in [
        (json!({ "limit": "1" }), vec![note]),
        (json!({ "favorited": "true" }), vec![note]),
        (json!({ "favorited": "false" }), vec![note, link]),
        (json!({ "type": "link" }), vec![link]),
        (json!({ "type": r#"["link","quote"]"# }), vec![link]),
        (json!({ "createdBefore": 0 }), vec![]),
        (json!({ "q": null, "limit": null, "type": null, "favorited": null, "include": null }), vec![note, link]),
        (json!({ "q": "", "tag": "", "cursor": "", "folder": "", "similarTo": "", "type": "" }), vec![note, link]),
        (json!({ "sort": "", "mode": "", "archived": "" }), vec![note, link]),
    ] {
        assert_eq!(ids(&user, "list_cards", arguments.clone()), expected, "{arguments}");
    }
    assert_eq!(ids(&user, "list_cards", json!({ "sort": "shuffle", "shuffleSeed": 0 })).len(), 2);
}

#[test]
fn deleting_needs_a_literal_true() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("kept");
    for (tool, mut arguments) in [
        ("delete_card", json!({ "cardId": id })),
        ("bulk_cards", json!({ "operation": "delete", "items": [{ "cardId": id }] })),
    ] {
        call(&user, tool, arguments.clone()).refused(400, "INVALID_INPUT");
        for confirm in [json!("true"), json!(false), json!(1), json!(null)] {
            arguments["confirm"] = confirm;
            call(&user, tool, arguments.clone()).refused(400, "INVALID_INPUT");
        }
    }
    assert_eq!(user.list(&[]), [id]);
}

#[test]
fn a_bad_or_unknown_argument_is_refused_by_name() {
    let stack = Stack::start();
    let user = stack.user();
    let refusal = |tool: &str, arguments: Value| call(&user, tool, arguments).refused(400, "INVALID_INPUT");

    for (tool, arguments, named) in [
        ("list_cards", json!({ "limit": 0 }), "limit"),
        ("list_cards", json!({ "limit": 101 }), "limit"),
        ("list_cards", json!({ "limit": 1.5 }), "limit"),
        ("list_cards", json!({ "type": ["banana"] }), "type"),
        ("list_cards", json!({ "hue": ["violet"] }), "hue"),
        ("list_cards", json!({ "sort": "shuffle" }), "shuffleSeed"),
        ("list_favorite_cards", json!({ "cursor": "forged" }), "cursor"),
        ("search_cards", json!({ "mode": "fuzzy" }), "mode"),
        ("search_cards", json!({ "q": 5 }), "q"),
        ("find_similar_cards", json!({}), "cardId"),
        ("get_card", json!({ "cardId": "" }), "cardId"),
        ("get_card", json!({ "cardId": "not/an id" }), "cardId"),
        ("get_card_content", json!({ "cardId": UNKNOWN, "kind": "poem" }), "kind"),
        ("check_duplicate_url", json!({ "url": "example" }), "url"),
        ("create_card", json!({ "content": ["a"] }), "content"),
        ("create_card", json!({ "content": "a", "tags": [1] }), "tags"),
        ("set_card_favorite", json!({ "cardId": UNKNOWN }), "isFavorited"),
        ("set_card_archived", json!({ "cardId": UNKNOWN, "isArchived": "yes" }), "isArchived"),
        ("bulk_cards", json!({ "operation": "juggle", "items": [{}] }), "operation"),
        ("bulk_cards", json!({ "operation": "archive", "items": [] }), "items"),
        ("search", json!({}), "query"),
        ("fetch", json!({}), "id"),
    ] {
        let message = refusal(tool, arguments.clone());
        assert!(message.starts_with(named), "{tool} {arguments}: {message}");
    }
    refusal("create_card", json!({}));
    refusal("list_cards", json!([1]));
    assert!(refusal("create_card", json!({ "content": "a\0b" })).contains("NUL"));
    let many = refusal("list_cards", json!({ "limit": "x", "favorited": "x", "pinned": "x", "trashed": "x" }));
    assert_eq!(many.split("; ").count(), 3, "{many}");

    let message = refusal("search_cards", json!({ "query": "tea" }));
    assert!(message.starts_with("Unknown argument `query`; this tool takes `q`, "), "{message}");
    for tool in HINTS.iter().flat_map(|(_, names)| names.split(' ')) {
        let message = refusal(tool, json!({ "colour": "red" }));
        assert!(message.contains("Unknown argument `colour`"), "{tool}: {message}");
    }
    assert!(user.list(&[]).is_empty());
}
