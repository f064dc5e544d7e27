//! Where a person approves or denies an app.

use askama::Template;
use axum::{Extension, Router, response::Response, routing::get};
use http::request::Parts;
use serde::Deserialize;
use teak_proto::{Core, Reason, Refusal, pb};

use super::{
    Decision, Shown,
    page::{self, Page, Wording},
    see_other,
    visit::Visit,
};
use crate::fields::Fields;

const WORDING: &Wording = &[
    (Reason::NotFound, "problem-request"),
    (Reason::Conflict, "problem-answered"),
    (Reason::InvalidClient, "problem-client"),
    (Reason::InvalidRedirectUri, "problem-client"),
];

pub fn routes(locale: &str) -> Router<Core> {
    Router::new().route(&format!("/{locale}/oauth/consent"), get(ask).post(answer))
}

/// For a browser that cannot be sent back to its app. The detail is for whoever has to mend the app's set-up.
pub fn authorization_refused(request: &Parts, refusal: Refusal) -> Response {
    let (mut page, detail) = (Page::new(request, None), refusal.to_string());
    page.refuse(refusal, WORDING);
    page.detail = Some(detail);
    page::protect(page.show_problem())
}

#[derive(Template)]
#[template(path = "consent.html")]
struct Consent<'a> {
    page: &'a Page,
    account: &'a str,
    req: String,
    app: pb::GetAuthorizationResponse,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    req: String,
}

async fn ask(Extension(visit): Extension<Visit>, Fields(Asked { req }): Fields<Asked>) -> Shown {
    let (page, account) = (&visit.page, visit.signed_in()?.email.as_str());
    let found = visit.core.oauth().get_authorization(pb::GetAuthorizationRequest { request_id: req.clone() }).await;
    let refusal = match found.map(tonic::Response::into_inner) {
        Ok(app) if app.status == "pending" => return Ok(page.show(Consent { page, account, req, app })),
        Ok(_) => Reason::Conflict.because("this request has been answered"),
        Err(status) => status.into(),
    };
    Ok(visit.page.dead_end(refusal, WORDING))
}

#[derive(Deserialize)]
struct Answered {
    req: String,
    decision: Decision,
}

async fn answer(Extension(visit): Extension<Visit>, Fields(sent): Fields<Answered>) -> Shown {
    visit.signed_in()?;
    let request = pb::AnswerAuthorizationRequest { request_id: sent.req, approves: sent.decision == Decision::Approve };
    Ok(match visit.core.oauth().answer_authorization(request).await {
        Ok(answered) => see_other(&answered.into_inner().redirect),
        Err(status) => visit.page.dead_end(status.into(), WORDING),
    })
}
