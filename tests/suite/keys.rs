//! Credentials, their scopes, and the wall between accounts.

use std::{fs, path::Path};

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{BOOTSTRAP_KEY, Reply, Stack, User, query, strings};

const API_KEYS: &str = "/v1/keys";
const CONNECT_KEYS: &str = "/me/mcp/keys";
const OTHER_KEY: &str = "teakapi_secret_live_0badcafe_fedcba9876543210fedcba9876543210fedcba9876543210fedcba9876543210";

fn holder(stack: &Stack, minted: &Value) -> User {
    stack.with_key(minted["key"].as_str().unwrap())
}

fn revoke(user: &User, route: &str, key: &Value) -> Reply {
    user.delete(&format!("{route}/{}", key["id"].as_str().unwrap()))
}

/// Pings MCP with the key in the URL and no header.
fn ping_by_url(stack: &Stack, key: &str) -> Reply {
    let request = stack.anonymous().mcp_request(Method::POST, &format!("/k/{key}"));
    Reply::to(request.body(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#))
}

/// Every file under a folder, as text.
fn contents(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| contents(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned(),
    }
}

#[test]
fn an_api_key_is_shown_once_and_works_until_revoked() {
    let stack = Stack::start();
    let user = stack.user();

    let minted = user.post(API_KEYS, json!({ "name": " Laptop " })).status(201);

    let key = minted["key"].as_str().unwrap();
    let random: Vec<_> = key.strip_prefix("teakapi_secret_live_").unwrap().split('_').collect();
    assert_eq!(random.iter().map(|part| part.len()).collect::<Vec<_>>(), [8, 64]);
    assert!(random.concat().chars().all(|digit| matches!(digit, '0'..='9' | 'a'..='f')), "{key}");
    assert!(key.starts_with(minted["prefix"].as_str().unwrap()));
    let listed = json!({
        "id": minted["id"], "name": "Laptop", "scope": "write", "prefix": minted["prefix"],
        "createdAt": minted["createdAt"].as_i64().unwrap(), "lastUsedAt": null, "revokedAt": null,
    });
    assert_eq!(user.get(API_KEYS).ok()["items"][0], listed);

    let laptop = holder(&stack, &minted);
    let id = laptop.note("Sent from the laptop");
    assert_eq!(user.list(&[]), [id]);
    revoke(&user, API_KEYS, &minted).status(204);
    laptop.get("/v1/cards").refused(401, "INVALID_API_KEY");
    laptop.mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" })).status(401);
    revoke(&user, API_KEYS, &minted).status(204);
    let keys = user.get(API_KEYS).ok();
    assert_eq!(strings(&keys["items"], "scope"), ["write", "account"]);
    assert!(keys["items"][0]["revokedAt"].is_i64() && keys["items"][1]["revokedAt"].is_null(), "{keys}");
    user.delete("/v1/keys/unknown").refused(404, "NOT_FOUND");
}

#[test]
fn only_a_whole_key_in_a_bearer_header_is_accepted() {
    let stack = Stack::start();
    let key = stack.user().key.unwrap();
    let anonymous = stack.anonymous();
    let me = |header: String| Reply::to(anonymous.request(Method::GET, "/v1/me").header("authorization", header));

    for scheme in ["Bearer", "bearer", "BEARER"] {
        me(format!("{scheme} {key}")).ok();
    }
    anonymous.get("/v1/me").refused(401, "UNAUTHORIZED");
    for header in ["Bearer".to_owned(), format!("Basic {key}"), key.clone()] {
        me(header).refused(401, "UNAUTHORIZED");
    }
    let wrong_secret = format!("{}{}", &key[..key.len() - 64], "0".repeat(64));
    for token in ["nonsense", OTHER_KEY, wrong_secret.as_str(), &key[..key.len() - 1]] {
        me(format!("Bearer {token}")).refused(401, "INVALID_API_KEY");
    }
    me(format!("Bearer {key}")).ok();
}

#[test]
fn a_read_key_changes_nothing() {
    let stack = Stack::start();
    let user = stack.user();
    let id = user.note("Water the ferns");
    let card = format!("/v1/cards/{id}");
    let reader = user.with_scope("read");
    user.settle();
    let before = user.card(&id);

    for (method, path, body) in [
        (Method::POST, "/v1/cards".to_owned(), json!({ "content": "More" })),
        (Method::POST, "/v1/cards/bulk".to_owned(), json!({ "operation": "delete", "items": [{ "cardId": id }] })),
        (Method::PATCH, format!("{card}/favorite"), json!({ "isFavorited": true })),
        (Method::POST, format!("{card}/restore"), json!({})),
        (Method::PATCH, card.clone(), json!({ "notes": "Changed" })),
    ] {
        reader.send(method, &path, body).refused(403, "FORBIDDEN");
    }
    reader.delete(&card).refused(403, "FORBIDDEN");

    for path in ["/v1/me", "/v1/tags", "/v1/status", "/v1/cards/duplicate?url=https://example.com/"] {
        reader.get(path).ok();
    }
    assert_eq!(reader.card(&id), before);
    assert_eq!(reader.list(&[]), [id]);
}

#[test]
fn managing_keys_needs_the_account_scope() {
    let stack = Stack::start();
    let user = stack.user();
    let api_key = user.post(API_KEYS, json!({})).status(201);
    let connect_key = user.post(CONNECT_KEYS, json!({})).ok();

    for caller in [user.with_scope("read"), holder(&stack, &api_key), holder(&stack, &connect_key)] {
        for (route, key, code) in
            [(API_KEYS, &api_key, "FORBIDDEN"), (CONNECT_KEYS, &connect_key, "insufficient_scope")]
        {
            for reply in [caller.get(route), caller.post(route, json!({})), revoke(&caller, route, key)] {
                let message = reply.refused(403, code);
                assert!(route == API_KEYS || message == code, "{message}");
            }
        }
        caller.get("/v1/cards").ok();
    }
}

#[test]
fn nothing_mints_a_scope_above_its_own() {
    let stack = Stack::start();
    let (user, admin) = (stack.user(), stack.admin());

    user.post(API_KEYS, json!({ "scope": "admin" })).refused(403, "FORBIDDEN");
    user.post(API_KEYS, json!({ "scope": "everything" })).refused(400, "INVALID_INPUT");
    admin.with_scope("account").post(API_KEYS, json!({ "scope": "admin" })).refused(403, "FORBIDDEN");

    assert_eq!(user.with_scope("account").post(API_KEYS, json!({ "scope": "read" })).status(201)["scope"], "read");
    let create = ["admin", "users", "create", "ada@example.com", "--json"];
    assert_ne!(user.cli(&create).code, 0);
    assert_eq!(admin.with_scope("admin").cli(&create).json()["email"], "ada@example.com");
}

#[test]
fn an_account_has_ten_live_keys_of_each_kind() {
    let stack = Stack::start();
    let user = stack.user();

    // The account came with one.
    let api_keys = [(); 9].map(|()| user.post(API_KEYS, json!({})).status(201));
    user.post(API_KEYS, json!({})).refused(409, "LIMIT_REACHED");
    revoke(&user, API_KEYS, &api_keys[0]).status(204);
    user.post(API_KEYS, json!({})).status(201);

    for _ in 0..10 {
        user.post(CONNECT_KEYS, json!({})).ok();
    }
    assert!(user.post(CONNECT_KEYS, json!({})).status(400)["error"].is_string());
}

#[test]
fn a_connect_key_works_in_a_header_or_a_url_until_revoked() {
    let stack = Stack::start();
    let user = stack.user();
    user.post(CONNECT_KEYS, json!({ "name": format!("  {}", "é".repeat(70)) })).ok();

    let minted = user.post(CONNECT_KEYS, json!({ "name": "  " })).ok();

    let key = minted["key"].as_str().unwrap();
    let secret = key.strip_prefix("tsk_").unwrap();
    assert!(secret.len() == 43 && secret.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)), "{key}");
    assert_eq!(minted["prefix"], key[..10]);
    let listing = user.get(CONNECT_KEYS);
    assert!(!listing.text.contains(secret));
    assert_eq!(strings(&listing.ok()["items"], "name"), ["Assistant".to_owned(), "é".repeat(60)]);
    assert_eq!(strings(&user.get(API_KEYS).ok()["items"], "scope"), ["account"]);

    let assistant = holder(&stack, &minted);
    let id = assistant.note("Saved by an assistant");
    assert_eq!(user.list(&[]), [id]);
    assert_eq!(ping_by_url(&stack, key).ok()["result"], json!({}));

    revoke(&user, CONNECT_KEYS, &minted).status(204);
    assistant.get("/v1/cards").status(401);
    ping_by_url(&stack, key).status(401);
    let revoked = user.get(CONNECT_KEYS).ok();
    assert!(!revoked["items"][0]["revokedAt"].is_null(), "{revoked}");
    revoke(&user, CONNECT_KEYS, &minted).status(204);
    assert_eq!(user.get(CONNECT_KEYS).ok()["items"][0]["revokedAt"], revoked["items"][0]["revokedAt"]);
}

#[test]
fn a_new_bootstrap_key_replaces_the_last_for_good() {
    let mut stack = Stack::start();
    let id = stack.admin().note("Kept through restarts");
    let minted = stack.admin().post(API_KEYS, json!({})).status(201);

    stack.restart(&[]);
    assert_eq!(stack.admin().list(&[]), [id.as_str()]);

    stack.restart(&[("TEAK_BOOTSTRAP_KEY", OTHER_KEY)]);
    stack.admin().get("/v1/me").refused(401, "INVALID_API_KEY");
    let owner = stack.with_key(OTHER_KEY);
    assert_eq!(owner.list(&[]), [id.as_str()]);
    owner.post(API_KEYS, json!({ "scope": "admin" })).status(201);

    stack.restart(&[("TEAK_BOOTSTRAP_KEY", BOOTSTRAP_KEY)]);
    stack.admin().get("/v1/me").refused(401, "INVALID_API_KEY");
    assert_eq!(holder(&stack, &minted).list(&[]), [id]);
}

#[test]
fn a_revoked_bootstrap_key_stays_revoked() {
    let mut stack = Stack::start();
    let keys = stack.admin().get(API_KEYS).ok();
    assert_eq!(strings(&keys["items"], "scope"), ["admin"]);
    revoke(&stack.admin(), API_KEYS, &keys["items"][0]).status(204);

    stack.restart(&[]);

    stack.admin().get("/v1/me").refused(401, "INVALID_API_KEY");
}

#[test]
fn the_bootstrap_key_is_outside_the_cap() {
    let mut stack = Stack::start();
    let admin = stack.admin();
    for _ in 0..10 {
        admin.post(API_KEYS, json!({})).status(201);
    }
    admin.post(API_KEYS, json!({})).refused(409, "LIMIT_REACHED");

    stack.restart(&[("TEAK_BOOTSTRAP_KEY", OTHER_KEY)]);

    stack.with_key(OTHER_KEY).get(API_KEYS).ok();
}

#[test]
fn one_account_never_sees_or_changes_anothers_data() {
    let stack = Stack::start();
    let owner = stack.user();
    let url = "https://example.com/ferns";
    let (id, link) =
        (owner.save(json!({ "content": "Water ferns", "tags": ["home"] })), owner.save(json!({ "url": url })));
    let card = format!("/v1/cards/{id}");
    let trashed = owner.note("Thrown away");
    owner.delete(&format!("/v1/cards/{trashed}")).status(204);
    let api_key = owner.post(API_KEYS, json!({})).status(201);
    let connect_key = owner.post(CONNECT_KEYS, json!({})).ok();
    owner.settle();
    let before = [owner.card(&id), owner.card(&link)];

    for stranger in [stack.user(), stack.admin()] {
        for reply in [
            stranger.get(&card),
            stranger.get(&format!("{card}/content")),
            stranger.patch(&card, json!({ "notes": "Mine now" })),
            stranger.patch(&format!("{card}/favorite"), json!({ "isFavorited": true })),
            stranger.delete(&card),
            stranger.post(&format!("/v1/cards/{trashed}/restore"), json!({})),
            revoke(&stranger, API_KEYS, &api_key),
        ] {
            reply.refused(404, "NOT_FOUND");
        }
        revoke(&stranger, CONNECT_KEYS, &connect_key).status(404);
        for (operation, item) in [
            ("addTags", json!({ "cardId": id, "tags": ["mine"] })),
            ("archive", json!({ "cardId": id })),
            ("delete", json!({ "cardId": id })),
            ("restore", json!({ "cardId": trashed })),
        ] {
            let report = stranger.post("/v1/cards/bulk", json!({ "operation": operation, "items": [item] })).ok();
            assert_eq!(report["results"][0]["code"], "NOT_FOUND", "{operation}");
        }
        for path in ["/v1/cards", "/v1/cards?q=ferns", "/v1/cards?tag=home", "/v1/cards?trashed=true", "/v1/tags"] {
            assert_eq!(stranger.get(path).ok()["items"], json!([]), "{path}");
        }
        assert_eq!(stranger.get(CONNECT_KEYS).ok()["items"], json!([]));
        assert_eq!(strings(&stranger.get(API_KEYS).ok()["items"], "id").len(), 1);
        assert_eq!(stranger.get("/v1/me").ok()["data"]["cardCount"], 0);
        assert_eq!(stranger.get(&query("/v1/cards/duplicate", &[("url", url)])).ok(), json!({ "cardId": null }));
        assert_ne!(stranger.save(json!({ "url": url })), link);
        let pointer = stranger.note(&format!("[[Theirs|teak:{id}]]"));
        assert_eq!(
            stranger.card(&pointer)["links"],
            json!([{ "id": id, "title": null, "type": null, "missing": true }])
        );
    }

    assert_eq!([owner.card(&id), owner.card(&link)], before);
    assert_eq!(holder(&stack, &api_key).list(&[("trashed", "true")]), [trashed]);
    assert_eq!(holder(&stack, &connect_key).list(&[]), [link, id]);
}

#[test]
fn no_secret_reaches_the_log_or_the_disk() {
    let mut stack = Stack::start();
    let user = stack.user();
    let writer = user.with_scope("write");
    let assistant = holder(&stack, &user.post(CONNECT_KEYS, json!({})).ok());
    writer.note("Water the ferns");
    writer.find("confidentialword");
    ping_by_url(&stack, assistant.key.as_deref().unwrap()).ok();
    let impostor = stack.with_key(OTHER_KEY);
    let refused = impostor.get("/v1/me");

    stack.stop();

    let (log, disk) = (stack.log(), contents(stack.home()));
    assert!(log.contains(refused.header("x-request-id")) && refused.status == 401, "requests are not logged");
    assert!(!log.contains("confidentialword"), "a query was logged");
    for caller in [stack.admin(), user, writer, assistant, impostor] {
        let key = caller.key.unwrap();
        let secret = &key[key.len() - 32..];
        assert!(!log.contains(secret), "{key} is in the log");
        assert!(!disk.contains(secret), "{key} is on disk");
        assert!(!stack.core_process().stdout().contains(secret), "{key} was printed");
    }
}
