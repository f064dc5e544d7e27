//! Getting, checking and revoking an app's tokens.

use serde::Deserialize;
use serde_json::{Value, json};
use teak_proto::{Refusal, pb};

use crate::{
    api::{
        answers::{Answer, Json},
        inputs::Caller,
    },
    fields::{self, Fields},
};

/// What every token response of RFC 6749 holds.
pub fn issued(tokens: Option<pb::Tokens>) -> Value {
    let tokens = tokens.unwrap_or_default();
    json!({
        "access_token": tokens.access_token,
        "token_type": "Bearer",
        "expires_in": tokens.expires_in,
        "refresh_token": tokens.refresh_token,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Exchange {
    grant_type: String,
    client_id: String,
    code: String,
    code_verifier: String,
    redirect_uri: String,
    refresh_token: String,
    #[serde(deserialize_with = "fields::list")]
    resource: Vec<String>,
}

pub async fn exchange(Caller(core): Caller, Fields(sent): Fields<Exchange>) -> Answer<Value> {
    let request = pb::ExchangeTokenRequest {
        grant_type: sent.grant_type,
        client_id: sent.client_id,
        code: sent.code,
        code_verifier: sent.code_verifier,
        redirect_uri: sent.redirect_uri,
        refresh_token: sent.refresh_token,
        resources: sent.resource,
    };
    let granted = core.oauth().exchange_token(request).await?.into_inner();
    let mut answer = issued(granted.tokens);
    answer["scope"] = granted.scope.into();
    Ok(Json(answer))
}

#[derive(Deserialize)]
pub struct Revocation {
    token: String,
}

/// A request that names no token is answered like one that names an unknown token.
pub async fn revoke(Caller(core): Caller, sent: Result<Fields<Revocation>, Refusal>) -> Answer<Value> {
    let token = sent.map(|Fields(sent)| sent.token).unwrap_or_default();
    core.oauth().revoke_token(pb::RevokeTokenRequest { token }).await?;
    Ok(Json(json!({})))
}

pub async fn status(Caller(core): Caller) -> Answer<Value> {
    core.accounts().authenticate(pb::AuthenticateRequest::default()).await?;
    Ok(Json(json!({ "active": true })))
}
