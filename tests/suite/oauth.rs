//! The authorization server, from a client's registration to its revocation.

mod consent;
mod limits;
mod tokens;

use std::{sync::Barrier, thread};

use serde_json::{Value, json};
use teak_tests::{Reply, Stack, User, query};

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
