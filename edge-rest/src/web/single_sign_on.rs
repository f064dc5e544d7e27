//! The way to the identity provider and back.

use axum::{
    Extension, Router,
    response::{AppendHeaders, IntoResponse, Response},
    routing::{get, post},
};
use http::HeaderMap;
use serde::Deserialize;
use teak_proto::{Core, Reason, pb};

use super::{page::Wording, see_other, sign_in, visit::Visit};
use crate::{cookies::PROVIDER_VISIT, fields::Fields};

const VISIT_SECONDS: i64 = 600;

const WORDING: &Wording = &[
    (Reason::Unauthorized, "problem-provider"),
    (Reason::AccessDenied, "problem-provider"),
    (Reason::ServiceUnavailable, "problem-provider"),
    (Reason::Forbidden, "problem-no-account"),
    (Reason::Conflict, "problem-identity-taken"),
];

pub fn routes() -> Router<Core> {
    Router::new().route("/sign-in/sso", post(start)).route("/auth/oidc/callback", get(finish))
}

pub fn go_to_provider(visit: &Visit, provider: Option<pb::ProviderVisit>) -> Response {
    let provider = provider.unwrap_or_default();
    let cookie = PROVIDER_VISIT.set(&visit.server.public_url, &provider.browser_secret, VISIT_SECONDS);
    (AppendHeaders([cookie]), see_other(&provider.url)).into_response()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Start {
    next: String,
    token: String,
}

async fn start(Extension(visit): Extension<Visit>, Fields(sent): Fields<Start>) -> Response {
    let of_link: &Wording = if sent.token.is_empty() { &[] } else { sign_in::SPENT_LINK };
    let request = pb::StartSingleSignOnRequest { next: sign_in::local(&sent.next).into(), link_token: sent.token };
    match visit.core.sign_in().start_single_sign_on(request).await {
        Ok(started) => go_to_provider(&visit, started.into_inner().visit),
        Err(status) => visit.page.dead_end(status.into(), &[of_link, WORDING].concat()),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Callback {
    state: String,
    code: String,
    error: String,
    iss: String,
}

async fn finish(Extension(visit): Extension<Visit>, headers: HeaderMap, Fields(sent): Fields<Callback>) -> Response {
    let Callback { state, code, error, iss } = sent;
    let browser_secret = PROVIDER_VISIT.read(&visit.server.public_url, &headers).unwrap_or("").into();
    let request = pb::FinishSingleSignOnRequest { state, code, error, iss, browser_secret };
    match visit.core.sign_in().finish_single_sign_on(request).await {
        Ok(finished) => {
            let pb::FinishSingleSignOnResponse { session, next } = finished.into_inner();
            let spent = AppendHeaders([PROVIDER_VISIT.clear(&visit.server.public_url)]);
            (spent, sign_in::enter(&visit, session, &next)).into_response()
        }
        Err(status) => visit.page.dead_end(status.into(), WORDING),
    }
}
