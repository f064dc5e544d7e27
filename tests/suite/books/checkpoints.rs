//! The three tools behind `TEAK_V2_API`.

use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};

use super::{Book, NOWHERE, assert_keys, days_until, with_harbour};
use crate::{oauth::text, pins::with};

fn with_v2() -> (Stack, User, Book) {
    let stack = Stack::builder().env("TEAK_V2_API", "true").start();
    let user = stack.user();
    let book = Book::harbour(&user);
    (stack, user, book)
}

fn operation(number: usize) -> String {
    format!("abcdef00-0000-4000-8000-{number:012}")
}

fn share(number: usize) -> Value {
    json!({ "operationId": operation(number), "chapterKey": "tides", "chapterText": "The tide", "notes": [1, {}] })
}

fn checkpoint(number: usize) -> Value {
    let topic = format!("Topic {number}");
    json!({ "operationId": operation(number), "topic": topic, "language": "en", "conclusions": ["Wait"] })
}

#[test]
fn without_the_flag_the_tools_and_their_routes_are_unknown() {
    let (_stack, user, book) = with_harbour();
    for tool in ["share_chapter", "save_checkpoint", "list_checkpoints"] {
        let params = json!({ "name": tool, "arguments": { "bookId": book.id } });
        let answer = user.mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params })).ok();
        assert_eq!(answer["error"]["code"], -32602, "{answer}");
    }
    user.post(&book.path("/shares"), share(1)).status(404);
    user.post(&book.path("/checkpoints"), checkpoint(1)).status(404);
    user.get(&book.path("/checkpoints")).status(404);
}

#[test]
fn a_write_is_kept_once_for_its_operation_and_refused_when_it_is_unsound() {
    let (stack, user, book) = with_v2();
    let (second, foreign) = (Book::harbour(&user), Book::harbour(&stack.user()));

    let shared = book.call("share_chapter", share(1)).ok();
    let keyed = with(&checkpoint(1), "chapterKey", "tides");
    let linked = with(&keyed, "sharedChapterId", text(&shared, "id"));
    let saved = book.call("save_checkpoint", linked.clone()).ok();

    assert_keys(&shared, "id chapterKey createdAt saved");
    assert_keys(&saved, "id createdAt saved");
    assert_eq!(days_until(&saved["createdAt"]), 0.0);
    assert_eq!(user.post(&book.path("/shares"), share(1)).ok(), shared);
    assert_eq!(book.call("save_checkpoint", with(&linked, "operationId", &operation(1).to_uppercase())).ok(), saved);
    book.call("share_chapter", with(&share(1), "chapterText", "Another")).refused(409, "operation_conflict");
    book.call("save_checkpoint", keyed).refused(409, "operation_conflict");
    second.call("share_chapter", share(1)).refused(409, "operation_conflict");
    assert_ne!(foreign.call("share_chapter", share(1)).ok()["id"], shared["id"]);

    let linked = with(&linked, "operationId", &operation(2));
    book.call("save_checkpoint", with(&linked, "chapterKey", "winter")).refused(400, "share_mismatch");
    for elsewhere in [&second, &foreign] {
        elsewhere.call("save_checkpoint", linked.clone()).refused(400, "share_mismatch");
    }
    let concluding = |conclusions: Value| {
        let mut arguments = checkpoint(3);
        arguments["conclusions"] = conclusions;
        arguments
    };
    for (tool, arguments, field) in [
        ("share_chapter", with(&share(3), "chapterText", " "), "chapterText"),
        ("share_chapter", with(&share(3), "chapterText", &"é".repeat(100 * 1024 + 1)), "chapterText"),
        ("share_chapter", with(&share(3), "operationId", "3"), "operationId"),
        ("save_checkpoint", with(&checkpoint(3), "sharedChapterId", text(&shared, "id")), "chapterKey"),
        ("save_checkpoint", concluding(json!(["Wait", " "])), "conclusions"),
        ("save_checkpoint", concluding(json!(vec!["Wait"; 51])), "conclusions"),
        ("save_checkpoint", concluding(json!(["é".repeat(16 * 1024 + 1)])), ""),
        ("save_checkpoint", concluding(json!([])), ""),
        ("list_checkpoints", json!({ "cursor": "nonsense" }), "cursor"),
    ] {
        let message = book.call(tool, arguments).refused(400, "invalid_payload");
        assert!(message.contains(field), "{field}: {message}");
    }
    for (tool, arguments) in
        [("share_chapter", share(3)), ("save_checkpoint", checkpoint(3)), ("list_checkpoints", json!({}))]
    {
        user.call(tool, with(&arguments, "bookId", NOWHERE)).refused(404, "book_not_found");
    }

    let item = json!({
        "id": saved["id"], "operationId": operation(1), "bookId": book.id, "fileId": null, "chapterKey": "tides",
        "sharedChapterId": shared["id"], "topic": "Topic 1", "readerThoughts": [], "assistantSuggestions": [],
        "conclusions": ["Wait"], "openQuestions": [], "language": "en", "createdAt": saved["createdAt"],
    });
    assert_eq!(book.ask("list_checkpoints"), json!({ "items": [item], "cursor": null, "hasMore": false }));
}

#[test]
fn checkpoints_are_paged_oldest_first_and_outlive_their_book() {
    let (_stack, user, book) = with_v2();
    for (number, key) in [(1, "tides"), (2, "winter"), (3, "tides"), (4, "tides")] {
        user.post(&book.path("/checkpoints"), with(&checkpoint(number), "chapterKey", key)).ok();
    }
    let list = |arguments: Value| book.call("list_checkpoints", arguments).ok();

    user.delete(&book.path("?permanent=true")).status(204);

    let first = list(json!({ "limit": 2 }));
    let last = list(json!({ "limit": 2, "cursor": first["cursor"] }));
    assert_eq!(strings(&first["items"], "topic"), ["Topic 1", "Topic 2"]);
    assert_eq!(strings(&last["items"], "topic"), ["Topic 3", "Topic 4"]);
    assert_eq!(json!([first["hasMore"], last["hasMore"], last["cursor"]]), json!([true, false, null]));
    let winter = user.get(&book.path("/checkpoints?chapterKey=winter")).ok();
    assert_eq!(strings(&winter["items"], "topic"), ["Topic 2"]);
    book.call("save_checkpoint", checkpoint(5)).refused(404, "book_not_found");
}
