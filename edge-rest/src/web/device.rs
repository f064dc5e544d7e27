//! Where a person enters a device's code, and then approves or denies it.

use askama::Template;
use axum::{Extension, Router, response::Response, routing::get};
use serde::Deserialize;
use teak_proto::{Core, Reason, pb};
use tonic::Status;

use super::{
    Decision, Shown,
    page::{Page, Wording},
    see_other,
    visit::Visit,
    with_query,
};
use crate::fields::{self, Fields};

const WORDING: &Wording = &[
    (Reason::InvalidRequest, "problem-code"),
    (Reason::InvalidUserCode, "problem-code"),
    (Reason::ExpiredUserCode, "problem-code-expired"),
    (Reason::UserCodeAlreadyUsed, "problem-code-used"),
];

pub fn routes() -> Router<Core> {
    Router::new().route("/device", get(ask).post(answer))
}

#[derive(Template)]
#[template(path = "device_code.html")]
struct Entry<'a> {
    page: &'a Page,
    code: &'a str,
}

#[derive(Template)]
#[template(path = "device.html")]
struct Approval<'a> {
    page: &'a Page,
    profile: &'a pb::Profile,
    device: pb::DescribeDeviceResponse,
}

fn ask_again(mut page: Page, code: &str, status: Status) -> Response {
    page.refuse(status.into(), WORDING);
    page.show(Entry { page: &page, code })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    code: String,
}

async fn ask(Extension(visit): Extension<Visit>, Fields(Asked { code }): Fields<Asked>) -> Shown {
    let (page, profile) = (&visit.page, visit.signed_in()?);
    if code.is_empty() {
        return Ok(page.show(Entry { page, code: "" }));
    }
    Ok(match visit.core.devices().describe_device(pb::DescribeDeviceRequest { user_code: code.clone() }).await {
        Ok(device) => page.show(Approval { page, profile, device: device.into_inner() }),
        Err(status) => ask_again(visit.page, &code, status),
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answered {
    user_code: String,
    /// Unset when the code has only just been entered.
    decision: Option<Decision>,
    scope: String,
}

async fn answer(Extension(visit): Extension<Visit>, Fields(sent): Fields<Answered>) -> Shown {
    let Some(decision) = sent.decision else { return Ok(see_other(&with_query("/device", "code", &sent.user_code))) };
    visit.signed_in()?;
    let (approves, scope) = (decision == Decision::Approve, fields::scope(&sent.scope)?.into());
    let request = pb::AnswerDeviceRequest { user_code: sent.user_code.clone(), approves, scope };
    Ok(match visit.core.devices().answer_device(request).await {
        Ok(_) => see_other(if approves { "/device?done=approved" } else { "/device?done=denied" }),
        Err(status) => ask_again(visit.page, &sent.user_code, status),
    })
}
