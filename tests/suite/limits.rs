//! Rates and plans. Buckets refill while a test runs, so a test knows only the least that must pass.
//!
//! The modules follow the sections of `docs/limits.md`, and hold the limits that no feature's own tests go just past.

mod accounts;
mod books;
mod folders;
mod journal;
mod moving;
pub mod parsers;
mod rates;
pub mod reading;
mod requests;
mod times;
mod uploads;
mod zips;

use std::thread;

use reqwest::Method;
use serde_json::{Value, json};
use teak_proto::{Reason, Refusal, pb};
use teak_tests::{Reply, Stack, User, block_on};

use crate::uploads::{reserve, store};

fn with_profile(profile: &str) -> Stack {
    Stack::builder().with_one_core().env("TEAK_LIMITS", profile).start()
}

/// Repeats an attempt until it gives a refusal, which must not come before `allowed` have passed.
#[track_caller]
fn first_refusal<T>(allowed: usize, mut attempt: impl FnMut(usize) -> Option<T>) -> T {
    let refusal = (0..allowed * 4 + 60).find_map(|passed| Some((passed, attempt(passed)?)));
    let (passed, refusal) = refusal.expect("no limit was met");
    assert!(passed >= allowed, "refused after {passed} of {allowed}");
    refusal
}

fn unless(status: u16, reply: Reply) -> Option<Reply> {
    (reply.status != status).then_some(reply)
}

#[track_caller]
fn assert_limited(reply: Reply, limit: &str) {
    assert_eq!((reply.header("ratelimit-limit"), reply.header("ratelimit-remaining")), (limit, "0"), "{reply:?}");
    assert!(reply.header("retry-after").parse::<u32>().is_ok_and(|seconds| seconds >= 1), "{reply:?}");
    assert_eq!(reply.header("ratelimit-reset"), reply.header("retry-after"));
    assert!(reply.body["retryAt"].as_i64().is_some_and(|at| at > 1_700_000_000_000), "{reply:?}");
    reply.refused(429, "RATE_LIMITED");
}

fn create(user: &User) -> Reply {
    user.post("/v1/cards", json!({ "content": "One more" }))
}

#[track_caller]
fn create_many(user: &User, count: usize) -> Value {
    user.post("/v1/cards/bulk", json!({ "operation": "create", "items": vec![json!({ "content": "Many" }); count] }))
        .ok()
}

/// The start of a query whose table `numbers` counts `n` from 1 to `last`.
fn numbers_to(last: usize) -> String {
    format!("WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {last})")
}

/// An account with 10,001 cards tagged `walks`. They are copied in the database, since saving them takes too long.
fn with_10_001_cards(profile: &str) -> (Stack, User) {
    let mut stack = with_profile(profile);
    let user = stack.user();
    user.save(json!({ "content": "A walk", "tags": ["walks"] }));
    user.settle();
    let copy = |(table, set): (&str, &str)| {
        format!(
            "CREATE TEMP TABLE copies AS {} SELECT * FROM {table}, numbers; UPDATE copies SET {set}; \
             ALTER TABLE copies DROP COLUMN n; INSERT INTO {table} SELECT * FROM copies; DROP TABLE copies;",
            numbers_to(10_000)
        )
    };
    let tables = [
        ("cards", "key = key + n, id = substr(id, 1, 26) || CAST(100000 + n AS TEXT)"),
        ("card_bodies", "card = card + n"),
        ("card_facets", "card = card + n"),
    ];
    let tally = "UPDATE accounts SET keys_used = keys_used + 10000, card_count = 10001 WHERE card_count = 1;";
    stack.tamper(&(tables.map(copy).concat() + tally));
    (stack, user.elsewhere())
}

/// The caller's plan, number of cards and limit.
fn plan(user: &User) -> Value {
    let me = user.get("/v1/me").ok();
    json!([me["data"]["plan"], me["data"]["cardCount"], me["data"]["cardLimit"]])
}

/// A request that says it came through these addresses.
fn through(user: &User, hops: &str) -> Reply {
    Reply::to(user.request(Method::GET, "/v1/me").header("x-forwarded-for", hops))
}

#[test]
fn a_credential_has_120_requests_a_minute_on_all_edges_together() {
    let stack = with_profile("hosted");
    let account = stack.user();
    let user = account.with_scope("write");
    let served = account.get("/v1/me");
    assert_eq!((served.header("ratelimit-limit"), served.header("retry-after")), ("", ""));

    assert_limited(first_refusal(120, |_| unless(200, user.get("/v1/me"))), "120");

    let core = user.grpc();
    let refusal = Refusal::from(first_refusal(0, |_| block_on(core.accounts().get_me(pb::GetMeRequest {})).err()));
    assert_eq!((refusal.reason, refusal.limit, refusal.retry_at.is_some()), (Reason::RateLimited, Some(120), true));
    let malformed = || Reply::to(user.request(Method::POST, "/v1/cards").body("{"));
    assert_limited(first_refusal(0, |_| unless(400, malformed())), "120");
    account.get("/v1/me").ok();
    user.get("/healthz").ok();
}

#[test]
fn a_tool_call_is_one_request_and_a_protocol_message_is_free() {
    let stack = with_profile("hosted");
    let user = stack.user();
    let chat = || {
        for method in ["ping", "tools/list"].repeat(5) {
            let answer = user.mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": method })).ok();
            assert!(answer["result"].is_object(), "{answer}");
        }
    };
    chat();

    let refusal = first_refusal(120, |_| Some(user.call("teak_v1_get_me", json!({}))).filter(|reply| reply.is_error));

    assert!(refusal.data["retryAt"].is_i64(), "{refusal:?}");
    refusal.refused(429, "RATE_LIMITED");
    chat();
}

#[test]
fn an_account_has_30_creations_a_minute_whatever_the_key() {
    let stack = with_profile("hosted");
    let user = stack.user();
    let other_key = user.with_scope("write");

    assert_limited(first_refusal(30, |_| unless(200, create(&user))), "30");

    assert_ne!(create_many(&other_key, 30)["summary"]["failed"], 0);
    let id = user.list(&[]).remove(0);
    user.patch(&format!("/v1/cards/{id}"), json!({ "notes": "Editing goes on" })).ok();
    create(&stack.user()).ok();
}

#[test]
fn a_bulk_item_past_the_rate_fails_alone() {
    let stack = with_profile("hosted");
    let user = stack.user();

    let outcome = create_many(&user, 100);

    let results = outcome["results"].as_array().unwrap();
    assert!(results[..30].iter().all(|result| result["status"] == "success"), "{outcome}");
    let failed: Vec<_> = results.iter().filter(|result| result["status"] == "error").collect();
    assert!(!failed.is_empty() && failed.iter().all(|result| result["code"] == "RATE_LIMITED"), "{outcome}");
    assert_eq!(user.list(&[("limit", "100")]).len(), 100 - failed.len());
}

#[test]
fn an_upload_or_a_resave_spends_a_creation_and_a_claim_or_a_replay_does_not() {
    let stack = with_profile("hosted");
    let (user, resaver) = (stack.user(), stack.user());
    let files = [(); 4].map(|()| store(&user, "x.txt", "text/plain", b"12345"));
    let once = || {
        let request = user.request(Method::POST, "/v1/cards").header("idempotency-key", "once");
        Reply::to(request.header("content-type", "application/json").body(r#"{"content":"Once"}"#)).ok()
    };
    let first = once();

    assert_limited(first_refusal(25, |_| unless(200, reserve(&user, "x.txt", "text/plain", 5))), "30");

    for file in files {
        user.save(file);
        assert_eq!(once()["cardId"], first["cardId"]);
    }
    let link = json!({ "url": "https://example.com/" });
    assert_limited(first_refusal(30, |_| unless(200, resaver.post("/v1/cards", link.clone()))), "30");
}

#[test]
fn the_command_exits_with_5_when_it_is_limited() {
    let stack = with_profile("hosted");
    let user = stack.user();
    create_many(&user, 60);

    let failed = first_refusal(0, |_| Some(user.cli(&["add", "One more"])).filter(|ran| ran.code != 0));

    assert_eq!((failed.code, failed.stdout.as_str(), failed.stderr.lines().count()), (5, "", 1), "{failed:?}");
}

#[test]
fn the_other_profiles_let_all_of_that_pass() {
    for profile in [None, Some("self-hosted"), Some("off")] {
        let stack = profile.map_or_else(Stack::start, with_profile);
        let user = stack.user();
        for _ in 0..3 {
            assert_eq!(create_many(&user, 67)["summary"]["failed"], 0, "{profile:?}");
        }
        for _ in 0..150 {
            assert_eq!(plan(&user), json!(["free", 201, null]), "{profile:?}");
        }
    }
}

#[test]
fn the_free_plan_holds_200_cards_until_an_admin_changes_it() {
    let mut stack = Stack::start();
    let user = stack.user();
    let email = user.get("/v1/me").ok()["data"]["email"].as_str().unwrap().to_owned();
    let link = json!({ "url": "https://example.com/" });
    let [trashed, archived] = [user.note("In Trash"), user.save(link.clone())].map(|id| format!("/v1/cards/{id}"));
    user.delete(&trashed).status(204);
    user.patch(&archived, json!({ "isArchived": true })).ok();
    create_many(&user, 100);
    create_many(&user, 98);
    stack.restart(&[("TEAK_LIMITS", "hosted")]);
    let user = stack.with_key(user.key.as_deref().unwrap());
    let restore = || user.post(&format!("{trashed}/restore"), json!({}));

    let racers =
        thread::scope(|scope| [(); 6].map(|()| scope.spawn(|| create(&user))).map(|racer| racer.join().unwrap()));

    let (won, lost): (Vec<Reply>, Vec<Reply>) = racers.into_iter().partition(|reply| reply.status == 200);
    assert_eq!(won.len(), 1, "there was room for one");
    for reply in lost.into_iter().chain([restore(), reserve(&user, "x.txt", "text/plain", 5)]) {
        reply.refused(400, "CARD_LIMIT_REACHED");
    }
    user.call("teak_v1_create_card", json!({ "content": "One more" })).refused(400, "CARD_LIMIT_REACHED");
    assert_eq!(create_many(&user, 1)["results"][0]["code"], "CARD_LIMIT_REACHED");
    assert_eq!(user.post("/v1/cards", link).ok()["resaved"], true);
    assert_eq!(plan(&user), json!(["free", 200, 200]));

    let set_plan =
        |caller: &User, email: &str, plan: &str| caller.cli(&["admin", "users", "plan", email, plan, "--json"]);
    let admin = stack.admin();
    assert_eq!(set_plan(&user, &email, "pro").code, 3);
    assert_eq!(set_plan(&admin, "nobody@example.com", "pro").code, 4);
    assert_eq!(set_plan(&admin, &email, "platinum").code, 2);
    let upgraded = set_plan(&admin, &email, "pro").json();
    assert_eq!(json!([upgraded["email"], upgraded["plan"]]), json!([email, "pro"]));
    restore().status(204);
    create(&user).ok();
    assert_eq!(plan(&user), json!(["pro", 202, null]));

    set_plan(&admin, &email, "free").ok();
    create(&user).refused(400, "CARD_LIMIT_REACHED");
    assert_eq!(plan(&user), json!(["free", 202, 200]));
}

#[test]
fn failed_authentications_are_limited_in_every_profile_and_lock_nobody_out() {
    for profile in ["hosted", "self-hosted", "off"] {
        let stack = with_profile(profile);
        let (user, anonymous, mistaken) = (stack.user(), stack.anonymous(), stack.with_key("nonsense"));
        for _ in 0..20 {
            anonymous.get("/v1/me").refused(401, "UNAUTHORIZED");
        }

        assert_limited(first_refusal(60, |_| unless(401, mistaken.get("/v1/me"))), "60");

        let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
        assert_limited(first_refusal(0, |_| unless(401, mistaken.mcp(ping.clone()))), "60");
        user.get("/v1/me").ok();
        user.mcp(ping).ok();
        anonymous.get("/v1/me").refused(401, "UNAUTHORIZED");
    }
}

#[test]
fn the_client_is_the_rightmost_address_that_is_no_trusted_proxy() {
    // `N` differs in each request, so the limit is met only if that address is not taken for the client's.
    for (proxies, hops, another_client) in [
        (None, "198.51.100.N, 203.0.113.7", Some("203.0.113.7, 203.0.113.8")),
        (Some("127.0.0.1,192.0.2.0/24"), "198.51.100.N, 203.0.113.7, 192.0.2.N", Some("203.0.113.8, 192.0.2.1")),
        (Some("192.0.2.1"), "198.51.100.N", None),
    ] {
        let stack =
            proxies.map_or_else(Stack::start, |list| Stack::builder().env("TEAK_TRUSTED_PROXIES", list).start());
        let mistaken = stack.with_key("nonsense");
        let attempt = |n: usize| unless(401, through(&mistaken, &hops.replace('N', &(n % 250 + 1).to_string())));

        assert_limited(first_refusal(60, attempt), "60");

        if let Some(hops) = another_client {
            for _ in 0..10 {
                through(&mistaken, hops).refused(401, "INVALID_API_KEY");
            }
        }
    }
}

#[test]
fn an_address_makes_ten_connect_keys_in_five_minutes() {
    let stack = with_profile("hosted");
    let users = [stack.user(), stack.user()];

    let refusal = first_refusal(10, |n| unless(200, users[n % 2].post("/me/mcp/keys", json!({}))));

    assert_limited(refusal, "10");
    users[0].post("/v1/keys", json!({})).status(201);
}
