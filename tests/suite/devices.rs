//! The device flow, for programs with no browser.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, User, query, strings};

use crate::{
    oauth::{DAY, GRANTS, age, bearer, limited, only_winner, text, works},
    people::{email, signed_in},
    single_sign_on::{Signature, jwt},
};

pub const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:device_code";

pub fn start(stack: &Stack, name: &str) -> Value {
    stack.anonymous().elsewhere().post("/auth/device/code", json!({ "client_name": name })).ok()
}

pub fn poll(stack: &Stack, device: &Value) -> Reply {
    let body = json!({ "grant_type": GRANT_TYPE, "device_code": device["device_code"] });
    stack.anonymous().elsewhere().post("/auth/device/token", body)
}

fn answer(user: &User, decision: &str, user_code: &str) -> Reply {
    user.elsewhere().post(&format!("/auth/device/{decision}"), json!({ "user_code": user_code }))
}

/// The token answer after the whole flow.
#[track_caller]
pub fn sign_in(stack: &Stack, user: &User, scope: &str) -> Value {
    let device = start(stack, "Laptop");
    user.elsewhere().post("/auth/device/approve", json!({ "user_code": device["user_code"], "scope": scope })).ok();
    poll(stack, &device).ok()
}

fn refresh(stack: &Stack, token: &Value) -> Reply {
    stack.anonymous().elsewhere().post("/auth/refresh-mobile", json!({ "refreshToken": token }))
}

fn claims(tokens: &Value) -> Value {
    let encoded = text(tokens, "access_token").split('.').nth(1).unwrap();
    serde_json::from_slice(&BASE64.decode(encoded).unwrap()).unwrap()
}

#[test]
fn a_device_gets_its_tokens_once_after_its_code_is_approved() {
    let stack = Stack::start();
    let (user, anonymous) = (stack.user(), stack.anonymous());

    let device = Reply::to(anonymous.request(Method::POST, "/api/auth/device/code")).ok();

    let code = text(&device, "user_code");
    let is_half = |half: &str| half.len() == 4 && half.chars().all(|c| "ABCDEFGHJKMNPQRSTVWXYZ23456789".contains(c));
    assert!(code.split_once('-').is_some_and(|(left, right)| is_half(left) && is_half(right)), "{code}");
    let page = format!("{}/device", stack.rest_url);
    let expected = json!({
        "device_code": device["device_code"], "user_code": code, "verification_uri": page,
        "verification_uri_complete": format!("{page}?code={code}"), "expires_in": 600, "interval": 5,
    });
    assert_eq!(device, expected);
    answer(&anonymous, "approve", code).status(401);
    let as_form = [("grant_type", GRANT_TYPE), ("device_code", text(&device, "device_code"))];
    anonymous.form("/auth/device/token", &as_form).oauth_error(400, "authorization_pending");

    let as_typed = format!(" {} ", code.to_lowercase().replace('-', " "));
    assert_eq!(answer(&user, "approve", &as_typed).ok(), json!({ "status": "ok" }));
    answer(&stack.user(), "approve", code).oauth_error(400, "user_code_already_used");
    let tokens = only_winner(|| poll(&stack, &device));

    assert_eq!((text(&tokens, "token_type"), tokens["expires_in"].as_u64()), ("Bearer", Some(3600)));
    assert_eq!(tokens["user"]["email"], email(&user));
    assert!(claims(&tokens)["aud"] == "textstack-user" && claims(&tokens)["exp"].is_u64());
    let id = bearer(&stack, &tokens).note("Saved by a device");
    assert_eq!(user.list(&[]), [id]);
    bearer(&stack, &tokens).get(GRANTS).oauth_error(403, "insufficient_scope");
    poll(&stack, &device).oauth_error(400, "expired_token");
}

#[test]
fn a_denied_unknown_or_expired_code_gives_nothing() {
    let mut stack = Stack::start();
    let user = stack.user();
    let [denied, forgotten, uncollected] = [(); 3].map(|()| start(&stack, "Laptop"));
    answer(&user, "approve", text(&uncollected, "user_code")).ok();

    answer(&user, "deny", text(&denied, "user_code")).ok();

    answer(&user, "approve", text(&denied, "user_code")).oauth_error(400, "user_code_already_used");
    poll(&stack, &denied).oauth_error(400, "access_denied");
    answer(&user, "approve", "2345-6789").oauth_error(400, "invalid_user_code");
    answer(&user, "approve", "").oauth_error(400, "invalid_request");
    for (grant_type, code, error) in [
        (GRANT_TYPE, text(&uncollected, "user_code"), "expired_token"),
        (GRANT_TYPE, "", "invalid_request"),
        ("password", text(&uncollected, "device_code"), "unsupported_grant_type"),
    ] {
        let fields = [("grant_type", grant_type), ("device_code", code)];
        stack.anonymous().form("/auth/device/token", &fields).oauth_error(400, error);
    }

    age(&mut stack, 11);
    answer(&user, "approve", text(&forgotten, "user_code")).oauth_error(400, "expired_user_code");
    poll(&stack, &uncollected).oauth_error(400, "expired_token");
}

#[test]
fn the_page_describes_a_device_and_approves_it_only_when_asked() {
    let stack = Stack::start();
    let (browser, device) = (signed_in(&stack, &stack.user()), start(&stack, "Kitchen tablet"));
    let code = text(&device, "user_code");

    let page = browser.get(&query("/device", &[("code", code), ("user_code", code), ("decision", "approve")]));

    assert!(page.text.contains(code) && page.text.contains("Kitchen tablet"), "{page:?}");
    poll(&stack, &device).oauth_error(400, "authorization_pending");
    assert!(
        browser.submit("/device", &[("user_code", code), ("decision", "approve"), ("scope", "account")]).status < 400
    );
    let grants = bearer(&stack, &poll(&stack, &device).ok()).get(GRANTS).ok();
    assert_eq!(strings(&grants["items"], "clientName"), ["Kitchen tablet"]);
}

#[test]
fn a_device_has_the_scope_that_it_was_given_and_never_more_than_its_approver() {
    let stack = Stack::start();
    let (user, admin) = (stack.user(), stack.admin());

    for approver in [user.clone(), admin.with_scope("account")] {
        let device = start(&stack, "Laptop");
        let asking = json!({ "user_code": device["user_code"], "scope": "admin" });
        approver.post("/auth/device/approve", asking).oauth_error(403, "insufficient_scope");
        poll(&stack, &device).oauth_error(400, "authorization_pending");
    }
    for (scope, erasing) in [("read", 403), ("write", 403), ("account", 204)] {
        let device = bearer(&stack, &sign_in(&stack, &user, scope));
        assert_eq!(device.post("/v1/cards", json!({ "content": "More" })).status == 403, scope == "read");
        let card = format!("/v1/cards/{}", user.note("Mend the net"));
        user.delete(&card).status(204);
        assert_eq!(device.delete(&format!("{card}?permanent=true")).status, erasing, "{scope}");
    }
    bearer(&stack, &sign_in(&stack, &admin, "admin")).cli(&["admin", "users"]).ok();
}

#[test]
fn a_refresh_token_is_replaced_on_use_and_lasts_thirty_days() {
    let mut stack = Stack::start();
    let first = sign_in(&stack, &stack.user(), "write");
    age(&mut stack, 55);
    assert!(works(&stack, &first));
    age(&mut stack, 5);
    assert!(!works(&stack, &first), "an access token lasts an hour");
    age(&mut stack, 29 * DAY);

    let second = only_winner(|| refresh(&stack, &first["refresh_token"]));

    assert!(works(&stack, &json!({ "access_token": second["accessToken"] })));
    assert_eq!(second["user"], first["user"]);
    for token in [&first["refresh_token"], &second["accessToken"], &json!("unknown")] {
        refresh(&stack, token).status(401);
    }
    let third = refresh(&stack, &second["refreshToken"]).ok();
    age(&mut stack, 31 * DAY);
    refresh(&stack, &third["refreshToken"]).status(401);
}

#[test]
fn a_device_that_is_cut_off_stops_at_once() {
    let stack = Stack::start();
    let user = stack.user();
    let [kept, lost] = [(); 2].map(|()| sign_in(&stack, &user, "write"));

    user.delete(&format!("{GRANTS}/{}", text(&user.get(GRANTS).ok()["items"][0], "id"))).status(204);

    assert!(!works(&stack, &lost) && works(&stack, &kept));
    refresh(&stack, &lost["refresh_token"]).status(401);
    stack.anonymous().form("/oauth/revoke", &[("token", text(&kept, "refresh_token"))]).ok();
    assert!(!works(&stack, &kept));
}

#[test]
fn a_forged_or_unsigned_jwt_is_refused() {
    let stack = Stack::start();
    let [own, theirs] = [(); 2].map(|()| sign_in(&stack, &stack.user(), "write"));
    let (signed, _) = text(&theirs, "access_token").rsplit_once('.').unwrap();
    let (_, own_signature) = text(&own, "access_token").rsplit_once('.').unwrap();

    for forged in [
        jwt(&claims(&theirs), Signature::Absent),
        jwt(&claims(&theirs), Signature::Shared("")),
        jwt(&claims(&theirs), Signature::Key(1)),
        format!("{signed}."),
        format!("{signed}.{own_signature}"),
    ] {
        stack.with_key(&forged).get("/v1/me").status(401);
        let ping = stack.with_key(&forged).mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }));
        assert!(ping.header("www-authenticate").contains(r#"error="invalid_token""#), "{forged}");
    }
    assert!(works(&stack, &own) && works(&stack, &theirs));
}

#[test]
fn an_address_can_start_poll_guess_and_refresh_only_so_often() {
    let stack = Stack::builder().env("TEAK_LIMITS", "off").start();
    let (user, caller, device) = (stack.user().elsewhere(), stack.anonymous().elsewhere(), start(&stack, "Laptop"));
    let polling = [("grant_type", GRANT_TYPE), ("device_code", text(&device, "device_code"))];

    limited(5, |_| caller.post("/auth/device/code", json!({}))).status(429);
    limited(12, |_| caller.form("/auth/device/token", &polling)).oauth_error(400, "slow_down");
    limited(30, |_| caller.post("/auth/refresh-mobile", json!({ "refreshToken": "unknown" }))).status(429);
    limited(10, |_| user.post("/auth/device/approve", json!({ "user_code": "2345-6789" }))).status(429);
    let browser = signed_in(&stack, &user);
    limited(10, |_| browser.get("/device?code=2345-6789")).status(429);

    answer(&user, "approve", text(&device, "user_code")).ok();
    assert!(works(&stack, &poll(&stack, &device).ok()));
}
