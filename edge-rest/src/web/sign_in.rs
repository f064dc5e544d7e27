//! Signing in with a password or a one-time link, and signing out.

use askama::Template;
use axum::{
    Extension, Router,
    response::{AppendHeaders, IntoResponse, Response},
    routing::{get, post},
};
use jiff::Timestamp;
use serde::Deserialize;
use teak_proto::{Core, Reason, pb};

use super::{
    Shown,
    page::{Page, Wording},
    see_other,
    visit::Visit,
    with_query,
};
use crate::{cookies, fields::Fields};

pub const SPENT_LINK: &Wording = &[(Reason::NotFound, "problem-link"), (Reason::Unauthorized, "problem-link")];

pub fn routes() -> Router<Core> {
    Router::new()
        .route("/sign-in", get(show_form).post(with_password))
        .route("/sign-in/link", get(show_link).post(with_link))
        .route("/sign-out", post(sign_out))
}

/// Gives the browser its cookie, and sends it on.
pub fn enter(visit: &Visit, session: Option<pb::Session>, next: &str) -> Response {
    let session = session.unwrap_or_default();
    let seconds = session.expires_at / 1000 - Timestamp::now().as_second();
    let cookie = cookies::SESSION.set(&visit.server.public_url, &session.token, seconds);
    (AppendHeaders([cookie]), see_other(local(next))).into_response()
}

pub fn leave(visit: &Visit, url: &str) -> Response {
    (AppendHeaders([cookies::SESSION.clear(&visit.server.public_url)]), see_other(url)).into_response()
}

/// Only a path on this server is followed. Browsers read `\` as `/`, and skip tabs and line breaks.
pub fn local(next: &str) -> &str {
    let is_plain = next.len() <= 2048 && next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && next.starts_with('/') && !next.starts_with("//") { next } else { "/" }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sent {
    email: String,
    password: String,
    token: String,
    next: String,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct Form<'a> {
    page: &'a Page,
    typed_email: &'a str,
    next: &'a str,
    has_single_sign_on: bool,
}

fn form(visit: &Visit, typed_email: &str, next: &str) -> Response {
    let (page, has_single_sign_on) = (&visit.page, visit.server.has_single_sign_on);
    page.show(Form { page, typed_email, next: local(next), has_single_sign_on })
}

async fn show_form(Extension(visit): Extension<Visit>, Fields(sent): Fields<Sent>) -> Response {
    if visit.profile.is_some() { see_other(local(&sent.next)) } else { form(&visit, "", &sent.next) }
}

async fn with_password(Extension(mut visit): Extension<Visit>, Fields(sent): Fields<Sent>) -> Response {
    let request = pb::SignInWithPasswordRequest { email: sent.email.clone(), password: sent.password };
    let outcome = visit.core.sign_in().sign_in_with_password(request).await;
    match outcome {
        Ok(signed_in) => enter(&visit, signed_in.into_inner().session, &sent.next),
        Err(status) => {
            visit.page.refuse(status.into(), &[(Reason::Unauthorized, "problem-password")]);
            form(&visit, &sent.email, &sent.next)
        }
    }
}

#[derive(Template)]
#[template(path = "link.html")]
struct Link<'a> {
    page: &'a Page,
    owner: String,
    token: String,
    has_single_sign_on: bool,
}

/// It takes a press to use the link, because chat apps and mail filters open whatever they are sent.
async fn show_link(Extension(visit): Extension<Visit>, Fields(Sent { token, .. }): Fields<Sent>) -> Response {
    let Visit { core, server, page, .. } = visit;
    match core.sign_in().describe_sign_in_link(pb::DescribeSignInLinkRequest { token: token.clone() }).await {
        Ok(link) => {
            let (owner, has_single_sign_on) = (link.into_inner().email, server.has_single_sign_on);
            page.show(Link { page: &page, owner, token, has_single_sign_on })
        }
        Err(status) => page.dead_end(status.into(), SPENT_LINK),
    }
}

async fn with_link(Extension(visit): Extension<Visit>, Fields(Sent { token, .. }): Fields<Sent>) -> Response {
    match visit.core.sign_in().sign_in_with_link(pb::SignInWithLinkRequest { token }).await {
        Ok(signed_in) => enter(&visit, signed_in.into_inner().session, "/settings"),
        Err(status) => visit.page.dead_end(status.into(), SPENT_LINK),
    }
}

/// With `next`, someone can change accounts and come back to the request that they were answering.
async fn sign_out(Extension(visit): Extension<Visit>, Fields(sent): Fields<Sent>) -> Shown {
    if visit.profile.is_some() {
        visit.core.sign_in().sign_out(pb::SignOutRequest {}).await?;
    }
    Ok(leave(&visit, &with_query("/sign-in", "next", &sent.next)))
}

#[cfg(test)]
mod tests {
    use super::local;

    #[test]
    fn next_stays_on_this_server() {
        assert_eq!(local("/device?code=ABCD-EFGH"), "/device?code=ABCD-EFGH");
        for next in
            ["", "settings", "https://other.example", "//other.example", "/\\other.example", "/\t/other.example"]
        {
            assert_eq!(local(next), "/", "{next:?}");
        }
    }
}
