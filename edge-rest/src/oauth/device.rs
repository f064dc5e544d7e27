//! The device flow (RFC 8628).

use axum::{Router, routing::post};
use serde::Deserialize;
use serde_json::{Value, json};
use teak_proto::{Core, pb};

use super::{me, tokens};
use crate::{
    api::{
        answers::{Answer, Json},
        inputs::Caller,
    },
    fields::{self, Fields},
};

/// What the device calls.
pub fn routes() -> Router<Core> {
    Router::new()
        .route("/auth/device/code", post(start))
        .route("/auth/device/token", post(poll))
        .route("/auth/refresh-mobile", post(refresh))
}

/// What the person calls.
pub fn answer_routes() -> Router<Core> {
    Router::new().route("/auth/device/approve", post(answer::<true>)).route("/auth/device/deny", post(answer::<false>))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Device {
    client_name: String,
}

async fn start(Caller(core): Caller, Fields(Device { client_name }): Fields<Device>) -> Answer<Value> {
    let codes = core.devices().start_device_sign_in(pb::StartDeviceSignInRequest { client_name }).await?.into_inner();
    Ok(Json(json!({
        "device_code": codes.device_code,
        "user_code": codes.user_code,
        "verification_uri": codes.verification_uri,
        "verification_uri_complete": codes.verification_uri_complete,
        "expires_in": codes.expires_in,
        "interval": codes.interval,
    })))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Poll {
    grant_type: String,
    device_code: String,
}

async fn poll(Caller(core): Caller, Fields(Poll { grant_type, device_code }): Fields<Poll>) -> Answer<Value> {
    let request = pb::PollDeviceSignInRequest { grant_type, device_code };
    let signed_in = core.devices().poll_device_sign_in(request).await?.into_inner();
    let mut answer = tokens::issued(signed_in.tokens);
    answer["user"] = me::user(&signed_in.user.unwrap_or_default());
    Ok(Json(answer))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Refresh {
    refresh_token: String,
}

async fn refresh(Caller(core): Caller, Fields(Refresh { refresh_token }): Fields<Refresh>) -> Answer<Value> {
    let renewed = core.devices().refresh_device(pb::RefreshDeviceRequest { refresh_token }).await?.into_inner();
    let (tokens, user) = (renewed.tokens.unwrap_or_default(), me::user(&renewed.user.unwrap_or_default()));
    Ok(Json(json!({ "accessToken": tokens.access_token, "refreshToken": tokens.refresh_token, "user": user })))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answered {
    user_code: String,
    scope: String,
}

async fn answer<const APPROVES: bool>(Caller(core): Caller, Fields(sent): Fields<Answered>) -> Answer<Value> {
    let scope = fields::scope(&sent.scope)?.into();
    let request = pb::AnswerDeviceRequest { user_code: sent.user_code, approves: APPROVES, scope };
    core.devices().answer_device(request).await?;
    Ok(Json(json!({ "status": "ok" })))
}
