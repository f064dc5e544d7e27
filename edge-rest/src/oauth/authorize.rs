//! The authorization endpoint, and a person's answer to a request as JSON.

use axum::{
    Router,
    extract::State,
    response::{IntoResponse, Response},
    routing::post,
};
use http::{StatusCode, header::*, request::Parts};
use serde::Deserialize;
use serde_json::{Value, json};
use teak_proto::{Core, Refusal, pb};

use crate::{
    api::{
        answers::{Answer, Json},
        inputs::{Caller, Ids},
    },
    fields::{self, Fields},
    web,
};

pub fn answer_routes() -> Router<Core> {
    Router::new()
        .route("/oauth/authorize/approve", post(answer::<true>))
        .route("/oauth/authorize/deny", post(answer::<false>))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Parameters {
    response_type: String,
    client_id: String,
    redirect_uri: String,
    state: String,
    code_challenge: String,
    code_challenge_method: String,
    #[serde(deserialize_with = "fields::list")]
    resource: Vec<String>,
}

pub async fn authorize(State(core): State<Core>, head: Parts, sent: Result<Fields<Parameters>, Refusal>) -> Response {
    let accepted = head.headers.get(ACCEPT).and_then(|types| types.to_str().ok()).unwrap_or("");
    match next_stop(core.for_request(&head), sent).await {
        Ok(url) => (StatusCode::FOUND, [(LOCATION, url.as_str()), (CACHE_CONTROL, "no-store")]).into_response(),
        Err(refusal) if accepted.contains("text/html") => web::authorization_refused(&head, refusal),
        Err(refusal) => refusal.into_response(),
    }
}

async fn next_stop(core: Core, sent: Result<Fields<Parameters>, Refusal>) -> Result<String, Refusal> {
    let Fields(sent) = sent?;
    let request = pb::AuthorizeRequest {
        response_type: sent.response_type,
        client_id: sent.client_id,
        redirect_uri: sent.redirect_uri,
        state: sent.state,
        code_challenge: sent.code_challenge,
        code_challenge_method: sent.code_challenge_method,
        resources: sent.resource,
    };
    Ok(core.oauth().authorize(request).await?.into_inner().redirect)
}

pub async fn describe(Caller(core): Caller, Ids([request_id]): Ids<1>) -> Answer<Value> {
    let asked = core.oauth().get_authorization(pb::GetAuthorizationRequest { request_id }).await?.into_inner();
    Ok(Json(json!({
        "clientName": asked.client_name,
        "redirectHost": asked.redirect_host,
        "scope": asked.scope,
        "scopeDescription": asked.scope_description,
        "status": asked.status,
    })))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Answered {
    request_id: String,
}

async fn answer<const APPROVES: bool>(
    Caller(core): Caller,
    Fields(Answered { request_id }): Fields<Answered>,
) -> Answer<pb::AnswerAuthorizationResponse> {
    let request = pb::AnswerAuthorizationRequest { request_id, approves: APPROVES };
    Ok(Json(core.oauth().answer_authorization(request).await?.into_inner()))
}
