//! What the reading tools have in common: their list, their manifest, their arguments and their answers.

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, User, http, strings};

use super::{NOWHERE, column, samples::SLUGS, with_harbour};
use crate::{oauth::text, pins::assert_holds};

/// In the order of the list. The last three need the flag.
pub const TOOLS: [&str; 24] = [
    "search_books",
    "get_book",
    "get_chapter",
    "search_my_library",
    "get_my_book",
    "get_my_chapter",
    "list_my_highlights",
    "list_my_vocabulary",
    "add_vocabulary_words",
    "update_vocabulary_word",
    "delete_vocabulary_word",
    "save_highlight",
    "save_my_highlight",
    "list_my_book_highlights",
    "save_insight",
    "get_my_insights",
    "get_my_reading",
    "get_book_progress",
    "set_book_progress",
    "get_chapter_review",
    "save_chapter_review",
    "share_chapter",
    "save_checkpoint",
    "list_checkpoints",
];

/// Whether a tool is read-only, destructive and idempotent.
fn hints(tool: &str) -> [bool; 3] {
    match tool {
        "save_highlight" | "save_my_highlight" => [false, false, false],
        "add_vocabulary_words" | "share_chapter" | "save_checkpoint" => [false, false, true],
        _ if ["search_", "get_", "list_"].iter().any(|verb| tool.starts_with(verb)) => [true, false, true],
        _ => [false, true, true],
    }
}

fn reading_tools(user: &User) -> Value {
    let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
    Reply::to(user.mcp_request(Method::POST, "?toolsets=reading").body(list.to_string())).ok()["result"]["tools"].take()
}

#[test]
fn the_list_and_the_manifest_have_21_tools_in_order_or_24_with_the_flag() {
    let public = "https://teak.example.com";
    for (flag, count) in [("false", 21), ("true", 24)] {
        let stack = Stack::builder().env("TEAK_V2_API", flag).env("TEAK_PUBLIC_URL", public).start();
        let get = |path: &str| Reply::to(http().get(format!("{}{path}", stack.mcp_url.trim_end_matches("/mcp"))));

        let tools = reading_tools(&stack.admin());

        assert_eq!(strings(&tools, "name"), TOOLS[..count]);
        for tool in tools.as_array().unwrap() {
            let [read_only, destructive, idempotent] = hints(text(tool, "name"));
            let expected = json!({
                "title": text(tool, "title"), "readOnlyHint": read_only, "destructiveHint": destructive,
                "idempotentHint": idempotent, "openWorldHint": false,
            });
            assert_eq!(tool["annotations"], expected, "{}", tool["name"]);
        }

        let reply = get("/.well-known/mcp/manifest.json");
        assert_eq!(reply.header("cache-control"), "public, max-age=300");
        let (manifest, guide) = (reply.ok(), format!("{public}/en/mcp"));
        let expected = json!({
            "name": "textstack", "transport": "streamable-http", "endpoint": format!("{public}/mcp"),
            "auth": { "type": "oauth2", "howTo": guide }, "documentation": guide,
        });
        assert_holds(&manifest, expected);
        assert!(manifest["version"].is_string() && manifest["description"].is_string(), "{manifest}");
        for field in ["name", "description"] {
            assert_eq!(column(&manifest["tools"], field), column(&tools, field));
        }
        assert_eq!(get("/health").status, 200);
    }
}

#[test]
fn the_instructions_teach_the_workflow_for_books_and_cards() {
    let stack = Stack::start();
    let params = json!({ "protocolVersion": "2025-11-25" });

    let opening =
        stack.admin().mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params })).ok();

    let instructions = text(&opening["result"], "instructions");
    assert!(instructions.chars().count() < 2048);
    assert!(instructions.contains("cite"));
    let workflow = "get_my_reading search_my_library get_my_insights get_my_book get_my_chapter get_book get_chapter \
        save_insight get_chapter_review save_chapter_review add_vocabulary_words teak_v1_search_cards \
        teak_v1_search_passages teak_v1_undo_activity";
    for tool in workflow.split(' ') {
        assert!(instructions.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == tool), "{tool}");
    }
}

#[test]
fn a_wrong_argument_is_named_and_an_answer_is_one_block_of_json() {
    let (_stack, user, book) = with_harbour();
    let (id, chapter) = (book.id.as_str(), book.chapters("chapterId").remove(0));
    let marking =
        |field: &str, value: &str| json!({ "bookId": id, "chapterId": chapter, "selectedText": "tide", field: value });

    for (tool, arguments, named) in [
        ("get_my_reading", json!({ "mood": "odd" }), "mood"),
        ("get_my_book", json!({}), "bookId"),
        ("get_my_book", json!({ "bookId": "7" }), "bookId"),
        ("get_my_chapter", json!({ "bookId": id, "chapterSlug": ["1-tides"] }), "chapterSlug"),
        ("search_my_library", json!({ "query": "é" }), "query"),
        ("search_my_library", json!({ "query": "é".repeat(201) }), "query"),
        ("search_books", json!({ "query": "tide", "limit": 51 }), "limit"),
        ("list_my_vocabulary", json!({ "stage": 5 }), "stage"),
        ("list_my_vocabulary", json!({ "offset": -1 }), "offset"),
        ("get_book_progress", json!({}), "editionId"),
        ("get_my_insights", json!({ "bookId": id, "editionId": NOWHERE }), "editionId"),
        ("set_book_progress", json!({ "editionId": NOWHERE, "chapterSlug": SLUGS[0] }), "editionId"),
        ("save_my_highlight", marking("color", "red"), "color"),
        ("save_my_highlight", marking("noteText", &"é".repeat(2001)), "noteText"),
        ("save_insight", json!({ "bookId": id, "text": "é".repeat(20_001) }), "text"),
        ("save_insight", json!({ "bookId": id, "text": "a\u{0}b" }), "text"),
    ] {
        let refusal = user.call(tool, arguments);
        assert!(refusal.is_error && refusal.data["status"] == 400, "{tool}: {refusal:?}");
        assert!(refusal.texts.len() == 1 && refusal.texts[0].contains(named), "{tool}: {refusal:?}");
    }
    assert_eq!([book.highlights(), book.insights()], [json!([]), json!([])]);

    let longest =
        json!({ "bookId": id.to_uppercase(), "editionId": null, "question": null, "text": "🌊".repeat(20_000) });
    assert_eq!(user.call("save_insight", longest).ok()["bookId"], id);
    user.call("get_my_reading", Value::Null).ok();
    let reply = book.call("get_my_chapter", json!({ "chapterSlug": SLUGS[0], "part": null }));
    assert!(reply.texts.len() == 1 && reply.texts[0].contains("“It’s"), "{reply:?}");
    assert_eq!(serde_json::from_str::<Value>(&reply.texts[0]).unwrap(), reply.data);
}
