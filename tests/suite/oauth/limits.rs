//! What strangers can make the authorization server do and keep.

use std::collections::BTreeSet;

use serde_json::json;
use teak_tests::Stack;

use super::{App, CALLBACK, answer, limited, register, with_app, works};

#[test]
fn an_address_has_30_browser_and_120_server_requests_a_minute_in_every_profile() {
    let stack = Stack::builder().env("TEAK_LIMITS", "off").start();
    let (user, app) = (stack.user(), App::register(&stack, "Claude", CALLBACK));
    let (person, platform) = (user.elsewhere(), stack.anonymous().elsewhere());

    let refusal = limited(30, |n| match n % 3 {
        0 => person.get(&app.authorize_path(&[])),
        1 => person.get("/oauth/requests/unknown"),
        _ => person.post("/oauth/authorize/deny", json!({ "requestId": "unknown" })),
    });
    assert_eq!(refusal.header("ratelimit-limit"), "30");
    person.form("/oauth/revoke", &[("token", "unknown")]).ok();
    let refusal = limited(120, |n| match n % 3 {
        0 => platform.post("/oauth/register", json!({ "redirect_uris": [CALLBACK] })),
        1 => platform.form("/oauth/token", &app.redemption("unknown")),
        _ => platform.form("/oauth/revoke", &[("token", "unknown")]),
    });
    assert_eq!(refusal.header("ratelimit-limit"), "120");

    assert!(works(&stack, &app.connect(&user)), "another address is served");
}

#[test]
fn nothing_large_is_kept_for_a_stranger() {
    let (stack, _, app) = with_app();
    let long = "x".repeat(20_000);
    let eleven: BTreeSet<_> = (0..11).map(|n| format!("{CALLBACK}/{n}")).collect();

    for redirects in [json!([]), json!(eleven), json!([format!("{CALLBACK}/{long}")])] {
        register(&stack, json!({ "redirect_uris": redirects })).oauth_error(400, "invalid_redirect_uri");
    }
    let named = register(&stack, json!({ "client_name": long, "redirect_uris": [CALLBACK] }));
    assert!(named.status < 500 && named.text.len() < 2000, "{named:?}");
    assert!(app.authorize(&[("state", &long)]).status < 500);
    assert_eq!(stack.rows_in("pending"), 0);
}

/// Statements that add 10,000 copies of the rows that `rows` names. `set` tells them apart by their number `n`.
fn copies(table: &str, rows: &str, set: &str) -> String {
    format!(
        "CREATE TEMP TABLE copies AS WITH RECURSIVE numbers (n) AS \
        (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 10000) SELECT * FROM {table}, numbers WHERE {rows}; \
        UPDATE copies SET {set}; ALTER TABLE copies DROP COLUMN n; \
        INSERT INTO {table} SELECT * FROM copies; DROP TABLE copies;"
    )
}

#[test]
fn past_ten_thousand_the_oldest_requests_and_unapproved_clients_go() {
    let (mut stack, user, approved) = with_app();
    let tokens = approved.connect(&user);
    let (request, idle) = (approved.request(&[]), App::register(&stack, "Idle", CALLBACK));
    let (hash, id) = ("hash = CAST(CAST(n AS TEXT) AS BYTEA)", "id = 'copy' || n");
    let statements = [
        "UPDATE pending SET expires_at = expires_at - 2; UPDATE oauth_clients SET created_at = created_at - 2;".into(),
        copies(
            "pending",
            "kind = 'request' AND expires_at = (SELECT max(expires_at) FROM pending)",
            &format!("{hash}, expires_at = expires_at + 1"),
        ),
        copies("oauth_clients", &format!("id = '{}'", idle.id), &format!("{id}, created_at = created_at + 1")),
    ];
    stack.tamper(&statements.concat());

    App::register(&stack, "Newcomer", CALLBACK).connect(&user);

    assert!(stack.rows_in("pending WHERE kind = 'request'") <= 10_000 && stack.rows_in("oauth_clients") <= 10_002);
    answer(&user, "approve", &request).status(404);
    idle.authorize(&[]).oauth_error(400, "invalid_client");
    approved.refresh(&tokens, &[]).ok();
    approved.request(&[]);
}
