//! Retrying a save with an `Idempotency-Key`.

use std::{sync::Barrier, thread};

use reqwest::Method;
use serde_json::json;
use teak_tests::{Reply, Stack, User};

const CARDS: &str = "/v1/cards";
const BULK: &str = "/v1/cards/bulk";
const NOTE: &str = r#"{"content":"Book the ferry","tags":["trip"]}"#;
const BATCH: &str = r#"{"operation":"create","items":[{"content":"Book the ferry","tags":["trip"]}]}"#;

fn post(user: &User, path: &str, key: &str, body: &str) -> Reply {
    let request = user.request(Method::POST, path).header("content-type", "application/json");
    Reply::to(request.header("idempotency-key", key).body(body.to_owned()))
}

#[test]
fn a_retry_gets_the_first_answer_even_after_an_edit_and_a_restart() {
    let mut stack = Stack::start();
    let user = stack.user();
    let first = post(&user, CARDS, "ferry", NOTE).ok();
    let id = first["cardId"].as_str().unwrap();
    user.patch(&format!("/v1/cards/{id}"), json!({ "content": "Ferry booked" })).ok();

    stack.restart(&[]);

    let user = stack.with_key(user.key.as_deref().unwrap());
    let respelled = r#"{ "tags": ["trip"], "content": "Book the ferry" }"#;
    assert_eq!(post(&user, CARDS, "ferry", NOTE).ok(), first);
    assert_eq!(post(&user, "/api/v1/cards", "ferry", respelled).ok(), first);
    assert_eq!(user.list(&[]), [id]);
    assert_eq!(user.card(id)["content"], "Ferry booked");
}

#[test]
fn a_key_cannot_be_reused_for_another_body_or_route() {
    let stack = Stack::start();
    let user = stack.user();
    post(&user, CARDS, "single", NOTE).ok();
    post(&user, BULK, "batch", BATCH).ok();

    post(&user, CARDS, "single", r#"{"content":"Book the train"}"#).refused(409, "CONFLICT");
    post(&user, BULK, "single", BATCH).refused(409, "CONFLICT");
    post(&user, CARDS, "batch", NOTE).refused(409, "CONFLICT");
    post(&user, BULK, "batch", &BATCH.replace("ferry", "train")).refused(409, "CONFLICT");
    // Fields are checked before the key.
    post(&user, CARDS, "single", r#"{"content":7}"#).refused(400, "INVALID_INPUT");

    assert_eq!(user.list(&[]).len(), 2);
}

#[test]
fn a_key_belongs_to_the_account_on_every_edge() {
    let stack = Stack::start();
    let (user, stranger) = (stack.user(), stack.user());
    let first = post(&user, CARDS, "ferry", NOTE).ok();

    assert_eq!(post(&user.with_scope("write"), CARDS, "ferry", NOTE).ok(), first);
    let arguments = json!({ "content": "Book the ferry", "tags": ["trip"], "idempotencyKey": "  ferry " });
    assert_eq!(user.call("teak_v1_create_card", arguments).ok(), first);
    assert_ne!(post(&stranger, CARDS, "ferry", NOTE).ok()["cardId"], first["cardId"]);
    assert_eq!((user.list(&[]).len(), stranger.list(&[]).len()), (1, 1));
}

#[test]
fn a_blank_key_is_no_key() {
    let stack = Stack::start();
    let user = stack.user();
    for _ in 0..2 {
        post(&user, CARDS, "", NOTE).ok();
        user.call("teak_v1_create_card", json!({ "content": "Book the ferry", "idempotencyKey": "  " })).ok();
    }
    assert_eq!(user.list(&[]).len(), 4);
}

#[test]
fn a_failed_call_frees_its_key() {
    let stack = Stack::start();
    let user = stack.user();
    post(&user, CARDS, "ferry", r#"{"url":"ftp://example.com/"}"#).refused(400, "INVALID_INPUT");
    post(&user, BULK, "ferry", r#"{"operation":"create","items":[]}"#).refused(400, "INVALID_INPUT");

    assert_eq!(post(&user, CARDS, "ferry", NOTE).ok()["card"]["content"], "Book the ferry");
}

#[test]
fn a_batch_with_failed_items_is_replayed_and_not_run_again() {
    let stack = Stack::start();
    let user = stack.user();
    let body = r#"{"operation":"create","items":[{"content":"Book the ferry"},{"url":"nowhere"}]}"#;

    let first = post(&user, BULK, "batch", body).ok();

    assert_eq!(first["summary"], json!({ "total": 2, "succeeded": 1, "failed": 1 }));
    assert_eq!(post(&user, BULK, "batch", body).ok(), first);
    assert_eq!(user.list(&[]).len(), 1);
}

#[test]
fn racing_retries_save_once() {
    let stack = Stack::start();
    for (path, body) in [(CARDS, NOTE), (BULK, BATCH)] {
        let user = stack.user();
        let start = Barrier::new(8);
        let retry = || {
            start.wait();
            post(&user, path, "ferry", body)
        };

        let replies = thread::scope(|scope| [(); 8].map(|()| scope.spawn(retry)).map(|racer| racer.join().unwrap()));

        let stored = post(&user, path, "ferry", body).ok();
        for reply in replies {
            if reply.status == 200 {
                assert_eq!(reply.body, stored);
            } else {
                reply.refused(409, "CONFLICT");
            }
        }
        assert_eq!(user.list(&[]).len(), 1, "{path}");
    }
}
