//! The authorization server, from a client's registration to its revocation.

use std::{collections::BTreeSet, sync::Barrier, thread};

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, User, eventually, query, strings};

/// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
pub const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
pub const CALLBACK: &str = "https://claude.ai/api/mcp/auth_callback";
pub const GRANTS: &str = "/me/oauth/grants";
pub const DAY: i64 = 24 * 60;
const STATE: &str = "a b&c=d/é";

pub type Fields<'a> = &'a [(&'a str, &'a str)];

/// `usual` with `changes` in place of the fields of the same name. An empty one is left out.
fn changed<'a>(usual: Fields<'a>, changes: Fields<'a>) -> Vec<(&'a str, &'a str)> {
    let kept = usual.iter().filter(|(name, _)| changes.iter().all(|(other, _)| other != name));
    kept.chain(changes).copied().filter(|(_, value)| !value.is_empty()).collect()
}

#[track_caller]
pub fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    let Some(text) = object[field].as_str() else { panic!("no {field} in {object}") };
    text
}

/// A parameter of a URL or a form body, or `""`.
pub fn parameter(url: &str, name: &str) -> String {
    let parameters = url.split_once('?').map_or(url, |(_, parameters)| parameters);
    let found = form_urlencoded::parse(parameters.as_bytes()).find(|(key, _)| key == name);
    found.map(|(_, value)| value.into_owned()).unwrap_or_default()
}

pub fn register(stack: &Stack, description: Value) -> Reply {
    stack.anonymous().elsewhere().post("/oauth/register", description)
}

/// A client. Each of its requests comes from a new address.
pub struct App {
    pub id: String,
    redirect: String,
    caller: User,
}

impl App {
    pub fn known_as(stack: &Stack, id: &str, redirect: &str) -> Self {
        Self { id: id.into(), redirect: redirect.into(), caller: stack.anonymous() }
    }

    #[track_caller]
    pub fn register(stack: &Stack, name: &str, redirect: &str) -> Self {
        let client = register(stack, json!({ "client_name": name, "redirect_uris": [redirect] })).status(201);
        Self::known_as(stack, text(&client, "client_id"), redirect)
    }

    pub fn authorize_path(&self, changes: Fields) -> String {
        let usual = [
            ("response_type", "code"),
            ("client_id", self.id.as_str()),
            ("redirect_uri", self.redirect.as_str()),
            ("state", STATE),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
        ];
        query("/oauth/authorize", &changed(&usual, changes))
    }

    pub fn authorize(&self, changes: Fields) -> Reply {
        self.caller.elsewhere().get(&self.authorize_path(changes))
    }

    /// The id of a request that waits for consent.
    #[track_caller]
    pub fn request(&self, changes: Fields) -> String {
        let consent = self.authorize(changes).redirect();
        assert!(consent.contains("/en/oauth/consent?req="), "{consent}");
        parameter(&consent, "req")
    }

    #[track_caller]
    pub fn code(&self, user: &User, changes: Fields) -> String {
        let answer = answer(user, "approve", &self.request(changes)).ok();
        let redirect = text(&answer, "redirect");
        assert!(redirect.starts_with(&self.redirect), "{redirect}");
        parameter(redirect, "code")
    }

    pub fn redemption<'a>(&'a self, code: &'a str) -> [(&'a str, &'a str); 5] {
        [
            ("grant_type", "authorization_code"),
            ("client_id", self.id.as_str()),
            ("redirect_uri", self.redirect.as_str()),
            ("code", code),
            ("code_verifier", VERIFIER),
        ]
    }

    pub fn redeem(&self, code: &str, changes: Fields) -> Reply {
        self.caller.elsewhere().form("/oauth/token", &changed(&self.redemption(code), changes))
    }

    pub fn refresh(&self, tokens: &Value, changes: Fields) -> Reply {
        let token = text(tokens, "refresh_token");
        let usual = [("grant_type", "refresh_token"), ("client_id", self.id.as_str()), ("refresh_token", token)];
        self.caller.elsewhere().form("/oauth/token", &changed(&usual, changes))
    }

    /// The token answer after the whole flow.
    #[track_caller]
    pub fn connect(&self, user: &User) -> Value {
        self.redeem(&self.code(user, &[]), &[]).ok()
    }
}

pub fn answer(user: &User, decision: &str, request: &str) -> Reply {
    user.elsewhere().post(&format!("/oauth/authorize/{decision}"), json!({ "requestId": request }))
}

pub fn bearer(stack: &Stack, tokens: &Value) -> User {
    stack.with_key(text(tokens, "access_token")).elsewhere()
}

/// Whether an access token works, which REST, MCP and the status route must agree on.
#[track_caller]
pub fn works(stack: &Stack, tokens: &Value) -> bool {
    let caller = bearer(stack, tokens);
    let (status, me) = (caller.get("/oauth/token-status"), caller.get("/v1/me"));
    let ping = caller.mcp(json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }));
    assert_eq!([status.status, ping.status], [me.status; 2]);
    if me.status == 200 {
        assert_eq!(status.body, json!({ "active": true }));
        return true;
    }
    me.refused(401, "UNAUTHORIZED");
    assert!(ping.header("www-authenticate").contains(r#"error="invalid_token""#), "{ping:?}");
    false
}

/// Lets this many minutes pass for every token, code, link and request.
pub fn age(stack: &mut Stack, minutes: i64) {
    let earlier = |table| format!("UPDATE {table} SET expires_at = expires_at - {};", minutes * 60_000);
    stack.tamper(&["tokens", "pending"].map(earlier).concat());
}

/// Makes one request eight times at once, and gives the body of the only one that succeeds.
#[track_caller]
pub fn only_winner(attempt: impl Fn() -> Reply + Sync) -> Value {
    let start = Barrier::new(8);
    let run = || {
        start.wait();
        attempt()
    };
    let replies = thread::scope(|scope| [(); 8].map(|()| scope.spawn(run)).map(|thread| thread.join().unwrap()));
    let (mut won, lost): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status == 200);
    assert!(won.len() == 1 && lost.iter().all(|reply| reply.status < 500), "{won:?} {lost:?}");
    won.remove(0).body
}

/// Repeats an attempt until it meets a limit of `allowed`. One window may end meanwhile.
#[track_caller]
pub fn limited(allowed: usize, mut attempt: impl FnMut(usize) -> Reply) -> Reply {
    let is_refusal = |reply: &Reply| reply.status == 429 || reply.body["error"] == "slow_down";
    let refusal = (0..=allowed * 2).map(|n| (n, attempt(n))).find(|(_, reply)| is_refusal(reply));
    let (passed, reply) = refusal.expect("no limit was met");
    assert!(passed >= allowed, "refused after {passed} of {allowed}");
    assert!(reply.status != 429 || reply.header("retry-after").parse::<u32>().is_ok(), "{reply:?}");
    reply
}

pub fn with_app() -> (Stack, User, App) {
    let stack = Stack::start();
    let (user, app) = (stack.user(), App::register(&stack, "Claude", CALLBACK));
    (stack, user, app)
}

#[test]
fn the_metadata_names_every_endpoint_at_the_public_address_for_any_origin() {
    let public = "https://teak.example.com";
    let stack = Stack::builder().env("TEAK_PUBLIC_URL", public).start();
    let anonymous = stack.anonymous();
    let from_a_page = |method, path: &str| anonymous.request(method, path).header("origin", "https://app.example.com");

    let reply = Reply::to(from_a_page(Method::GET, "/.well-known/oauth-authorization-server"));

    assert_eq!(reply.header("access-control-allow-origin"), "*");
    let expected = json!({
        "issuer": public,
        "authorization_endpoint": format!("{public}/oauth/authorize"),
        "token_endpoint": format!("{public}/oauth/token"),
        "registration_endpoint": format!("{public}/oauth/register"),
        "revocation_endpoint": format!("{public}/oauth/revoke"),
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&reply.body[name], value, "{name}");
    }
    let grant_types = reply.body["grant_types_supported"].as_array().unwrap();
    assert!(grant_types.contains(&json!("authorization_code")) && grant_types.contains(&json!("refresh_token")));
    for suffix in ["", "/mcp"] {
        let resource = anonymous.get(&format!("/.well-known/oauth-protected-resource{suffix}")).ok();
        assert_eq!(resource["resource"], format!("{public}/mcp"));
        assert_eq!(resource["authorization_servers"], json!([public]));
    }
    for path in ["/oauth/register", "/oauth/token", "/oauth/revoke"] {
        let preflight = Reply::to(from_a_page(Method::OPTIONS, path).header("access-control-request-method", "POST"));
        assert!(preflight.status < 300, "{path}");
        for reply in [preflight, Reply::to(from_a_page(Method::POST, path))] {
            assert_eq!(reply.header("access-control-allow-origin"), "*", "{path}");
        }
    }
}

#[test]
fn an_approved_app_gets_tokens_for_the_library_of_whoever_approved() {
    let (stack, user, app) = with_app();
    let (base, anonymous) = (&stack.rest_url, stack.anonymous());

    let asked = app.authorize(&[("resource", &format!("{base}/mcp"))]);
    let request = parameter(asked.header("location"), "req");
    assert_eq!((asked.status, asked.redirect()), (302, format!("{base}/en/oauth/consent?req={request}")));
    let shown = || anonymous.get(&format!("/oauth/requests/{request}")).ok();
    let waiting = shown();
    let facts = ["clientName", "redirectHost", "scope", "status"].map(|field| text(&waiting, field));
    assert_eq!(facts, ["Claude", "claude.ai", "library", "pending"]);
    assert!(!text(&waiting, "scopeDescription").is_empty());
    answer(&anonymous, "approve", &request).status(401);

    let approved = answer(&user, "approve", &request).ok();
    let redirect = text(&approved, "redirect");
    assert!(redirect.starts_with(&format!("{CALLBACK}?")), "{redirect}");
    assert_eq!([parameter(redirect, "state"), parameter(redirect, "iss")], [STATE, base.as_str()]);
    assert_eq!(shown()["status"], "approved");
    answer(&stack.user(), "approve", &request).status(409);

    let reply = app.redeem(&parameter(redirect, "code"), &[]);
    assert_eq!(reply.header("cache-control"), "no-store");
    let tokens = reply.ok();
    assert_eq!(
        json!([tokens["token_type"], tokens["expires_in"], tokens["scope"]]),
        json!(["Bearer", 3600, "library"])
    );
    assert!(text(&tokens, "access_token").starts_with("tso_") && text(&tokens, "refresh_token").starts_with("tsr_"));
    bearer(&stack, &tokens).call("teak_v1_create_card", json!({ "content": "Saved by the app" })).ok();
    assert_eq!(user.find("app").len(), 1);
    stack.with_key(text(&tokens, "refresh_token")).get("/v1/me").status(401);
}

#[test]
fn a_denial_goes_back_to_the_app_and_is_final() {
    let (stack, user, app) = with_app();
    let request = app.request(&[]);

    let denied = answer(&user, "deny", &request).ok();

    let sent = ["error", "state", "iss", "code"].map(|name| parameter(text(&denied, "redirect"), name));
    assert_eq!(sent, ["access_denied", STATE, stack.rest_url.as_str(), ""]);
    assert_eq!(user.get(&format!("/oauth/requests/{request}")).ok()["status"], "denied");
    answer(&user, "approve", &request).status(409);
    answer(&user, "approve", "unknown").status(404);
    assert_eq!(user.get(GRANTS).ok()["items"], json!([]));
}

#[test]
fn a_foreign_or_look_alike_redirect_is_never_registered_or_followed() {
    let (stack, _, app) = with_app();
    for redirect in [
        "https://example.com/claude.ai",
        "https://claude.ai.example.com/api/mcp/auth_callback",
        "https://claude.ai@example.com/api/mcp/auth_callback",
        "https://example.com#@claude.ai/",
        "https://example.claude.ai/api/mcp/auth_callback",
        "http://claude.ai/api/mcp/auth_callback",
        "https://claude.ai/api/mcp/auth_callback#fragment",
        "http://localhost.example.com/callback",
        "http://127.0.0.1:80@example.com/callback",
        "https://vscode.dev/redirect/more",
        "cursor://example.other/oauth/callback",
        "javascript://localhost/%0Avoid(0)",
        "/callback",
    ] {
        register(&stack, json!({ "redirect_uris": [CALLBACK, redirect] })).oauth_error(400, "invalid_redirect_uri");
        app.authorize(&[("redirect_uri", redirect)]).oauth_error(400, "invalid_redirect_uri");
    }
    for unregistered in ["https://claude.ai/other", "http://127.0.0.1/callback", &format!("{CALLBACK}?more")] {
        app.authorize(&[("redirect_uri", unregistered)]).oauth_error(400, "invalid_redirect_uri");
    }
    app.authorize(&[("client_id", "unknown")]).oauth_error(400, "invalid_client");
    let page = stack.browser().get(&app.authorize_path(&[("client_id", "unknown")]));
    assert!(page.status == 400 && page.header("content-type").starts_with("text/html"), "{page:?}");
}

#[test]
fn a_host_taken_off_the_allowlist_is_refused_for_clients_that_registered_it() {
    let (mut stack, user, app) = with_app();

    stack.restart(&[("TEAK_OAUTH_REDIRECT_HOSTS", "assistant.example.com")]);

    app.authorize(&[]).oauth_error(400, "invalid_redirect_uri");
    for redirect in ["https://assistant.example.com/back", "http://localhost:4000/back"] {
        App::register(&stack, "Ours", redirect).connect(&user);
    }
}

#[test]
fn a_faulty_request_goes_back_to_the_app_with_the_standards_error() {
    let (stack, _, app) = with_app();
    for (change, error) in [
        (("response_type", "token"), "unsupported_response_type"),
        (("code_challenge", ""), "invalid_request"),
        (("code_challenge", "short"), "invalid_request"),
        (("code_challenge_method", ""), "invalid_request"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("resource", "https://example.com/mcp"), "invalid_target"),
        (("resource", format!("{}/mcp-other", stack.rest_url).as_str()), "invalid_target"),
    ] {
        let redirect = app.authorize(&[change]).redirect();
        assert!(redirect.starts_with(&format!("{CALLBACK}?")), "{change:?}: {redirect}");
        let sent = ["error", "state", "iss"].map(|name| parameter(&redirect, name));
        assert_eq!(sent, [error, STATE, stack.rest_url.as_str()], "{change:?}");
    }
    assert_eq!(stack.rows_in("pending"), 0);
}

#[test]
fn a_code_is_redeemed_only_by_its_own_client_with_its_verifier() {
    let (stack, user, app) = with_app();
    let (code, other) = (app.code(&user, &[]), App::register(&stack, "Other", CALLBACK));

    for (change, error) in [
        (("code_verifier", CHALLENGE), "invalid_grant"),
        (("client_id", other.id.as_str()), "invalid_grant"),
        (("redirect_uri", "https://claude.ai/other"), "invalid_grant"),
        (("code", "unknown"), "invalid_grant"),
        (("code_verifier", ""), "invalid_request"),
        (("code", ""), "invalid_request"),
        (("grant_type", ""), "invalid_request"),
        (("grant_type", "client_credentials"), "unsupported_grant_type"),
        (("resource", "https://example.com/mcp"), "invalid_target"),
    ] {
        app.redeem(&code, &[change]).oauth_error(400, error);
    }

    let tokens = app.redeem(&code, &[]).ok();
    other.refresh(&tokens, &[]).oauth_error(400, "invalid_grant");
    app.refresh(&tokens, &[("refresh_token", text(&tokens, "access_token"))]).oauth_error(400, "invalid_grant");
    app.refresh(&tokens, &[("resource", "https://example.com/mcp")]).oauth_error(400, "invalid_target");
    app.refresh(&tokens, &[]).ok();
}

#[test]
fn redemptions_at_one_moment_give_one_token_and_a_late_replay_ends_it() {
    let (mut stack, user, app) = with_app();
    let code = app.code(&user, &[]);

    let tokens = only_winner(|| app.redeem(&code, &[]));

    assert!(works(&stack, &tokens));
    assert_eq!(strings(&user.get(GRANTS).ok()["items"], "clientName"), ["Claude"]);
    // The time of the redemption is the one number in a code's state. This puts it before 1970.
    stack.tamper(r#"UPDATE pending SET state = replace(state, '",1', '",-1') WHERE kind = 'code'"#);
    app.redeem(&code, &[]).oauth_error(400, "invalid_grant");
    assert!(!works(&stack, &tokens));
}

#[test]
fn a_refresh_token_is_replaced_on_use_and_its_reuse_ends_the_grant() {
    let (stack, user, app) = with_app();
    let first = app.connect(&user);

    let second = app.refresh(&first, &[]).ok();

    assert_ne!(first["refresh_token"], second["refresh_token"]);
    assert!(works(&stack, &first) && works(&stack, &second));
    app.refresh(&first, &[]).oauth_error(400, "invalid_grant");
    assert!(!works(&stack, &first) && !works(&stack, &second));
    app.refresh(&second, &[]).oauth_error(400, "invalid_grant");
    assert_eq!(user.get(GRANTS).ok()["items"], json!([]));

    let again = app.connect(&user);
    only_winner(|| app.refresh(&again, &[]));
}

#[test]
fn a_reuse_gets_a_working_pair_only_within_the_grace() {
    let mut stack = Stack::builder().env("TEAK_OAUTH_REFRESH_GRACE", "600").start();
    let app = App::register(&stack, "Claude", CALLBACK);
    let first = app.connect(&stack.user());

    let pairs = [(); 2].map(|()| app.refresh(&first, &[]).ok());

    let pairs = pairs.map(|pair| app.refresh(&pair, &[]).ok());
    assert!(pairs.iter().all(|pair| works(&stack, pair)));
    stack.tamper("UPDATE tokens SET used_at = used_at - 601000");
    app.refresh(&first, &[]).oauth_error(400, "invalid_grant");
    assert!(!pairs.iter().any(|pair| works(&stack, pair)));
}

#[test]
fn codes_last_ten_minutes_access_an_hour_and_a_grant_ninety_days_from_its_last_refresh() {
    let (mut stack, user, app) = with_app();
    let (mut tokens, slow) = (app.connect(&user), App::register(&stack, "Slow", CALLBACK));
    let (request, code) = (slow.request(&[]), slow.code(&user, &[]));

    age(&mut stack, 11);
    answer(&user, "approve", &request).status(404);
    slow.redeem(&code, &[]).oauth_error(400, "invalid_grant");
    assert!(works(&stack, &tokens));

    for minutes in [50, 89 * DAY, 89 * DAY] {
        age(&mut stack, minutes);
        assert!(!works(&stack, &tokens));
        tokens = app.refresh(&tokens, &[]).ok();
    }
    age(&mut stack, 91 * DAY);
    app.refresh(&tokens, &[]).oauth_error(400, "invalid_grant");
    eventually("the sweep", || (stack.rows_in("pending") + stack.rows_in("tokens") == 0).then_some(()));
    assert_eq!(user.elsewhere().get(GRANTS).ok()["items"], json!([]));
}

#[test]
fn every_way_to_cut_off_an_app_ends_its_whole_grant_and_no_other() {
    let (stack, user, app) = with_app();
    let bystander = App::register(&stack, "Bystander", CALLBACK).connect(&user);
    let revoke = |token: &str| stack.anonymous().form("/oauth/revoke", &[("token", token)]).ok();

    for way in ["access_token", "refresh_token", "the app", "the person"] {
        let tokens = app.connect(&user);
        let grant = format!("{GRANTS}/{}", text(&user.get(GRANTS).ok()["items"][0], "id"));
        stack.admin().delete(&grant).status(404);
        assert!(works(&stack, &tokens));
        match way {
            "the app" => bearer(&stack, &tokens).post("/v1/oauth/disconnect", json!({})).status(204),
            "the person" => user.delete(&grant).status(204),
            token => revoke(text(&tokens, token)),
        };
        assert!(!works(&stack, &tokens), "{way}");
        app.refresh(&tokens, &[]).oauth_error(400, "invalid_grant");
    }

    for token in ["", "unknown", user.key.as_deref().unwrap()] {
        revoke(token);
    }
    assert!(works(&stack, &bystander));
    assert_eq!(strings(&user.get(GRANTS).ok()["items"], "clientName"), ["Bystander"]);
}

#[test]
fn reconnecting_replaces_the_persons_grant_of_the_same_name_and_host() {
    let (stack, user, app) = with_app();
    let replaced = app.connect(&user);
    let kept = [
        app.connect(&stack.user()),
        App::register(&stack, "Other", CALLBACK).connect(&user),
        App::register(&stack, "Claude", "https://claude.com/api/mcp/auth_callback").connect(&user),
    ];

    let fresh = App::register(&stack, "Claude", CALLBACK).connect(&user);

    assert!(!works(&stack, &replaced) && works(&stack, &fresh) && kept.iter().all(|tokens| works(&stack, tokens)));
    let grants = user.get(GRANTS).ok();
    assert_eq!(strings(&grants["items"], "clientName"), ["Claude", "Claude", "Other"]);
    assert_eq!(strings(&grants["items"], "redirectHost"), ["claude.ai", "claude.com", "claude.ai"]);
}

#[test]
fn an_assistants_token_or_key_manages_nothing_and_deletes_nothing_for_good() {
    let (stack, user, app) = with_app();
    let key = user.post("/me/mcp/keys", json!({})).ok();
    let body = json!({
        "requestId": app.request(&[]), "user_code": "2345-6789", "newPassword": "never to be set", "name": "Mine",
        "grant_type": crate::devices::GRANT_TYPE, "device_code": "unknown", "refreshToken": "unknown",
    });

    for assistant in [bearer(&stack, &app.connect(&stack.admin())), stack.with_key(text(&key, "key"))] {
        for route in [
            "GET /me/profile",
            "PATCH /me/profile",
            "PUT /me/password",
            "DELETE /me/account",
            "POST /me/mcp/keys",
            "GET /me/oauth/grants",
            "DELETE /me/oauth/grants/unknown",
            "POST /oauth/authorize/approve",
            "POST /oauth/authorize/deny",
            "POST /auth/device/code",
            "POST /auth/device/token",
            "POST /auth/device/approve",
            "POST /auth/device/deny",
            "POST /auth/refresh-mobile",
        ] {
            let (method, path) = route.split_once(' ').unwrap();
            let reply = assistant.send(method.parse().unwrap(), path, body.clone());
            assert_eq!((reply.status, reply.body["error"].as_str()), (403, Some("insufficient_scope")), "{route}");
        }
        assistant.post("/v1/keys", json!({})).refused(403, "FORBIDDEN");
        let card = format!("/v1/cards/{}", assistant.note("Mend the net"));
        assistant.delete(&card).status(204);
        assistant.delete(&format!("{card}?permanent=true")).refused(403, "FORBIDDEN");
    }
}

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
