//! API keys at `/v1/keys`, and connect keys at `/me/mcp/keys`.

use aide::axum::routing::{delete_with, get_with};
use axum::{
    Router,
    routing::{delete, get},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teak_proto::{
    Core,
    pb::{self, KeyKind},
};
use tonic::Status;

use super::{
    Routes, about,
    answers::{Answer, Json, NoContent, Refused},
    inputs::{Body, Caller, Ids},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route(
            "/v1/keys",
            get_with(list_api_keys, about("listKeys", "List API keys, revoked ones included"))
                .post_with(create_api_key, about("createKey", "Make an API key, whose secret is shown this once")),
        )
        .api_route("/v1/keys/{keyId}", delete_with(revoke_api_key, about("revokeKey", "Revoke an API key")))
}

/// These are mounted with the rest of `/me`.
pub fn connect_key_routes() -> Router<Core> {
    Router::new()
        .route("/me/mcp/keys", get(list_connect_keys).post(create_connect_key))
        .route("/me/mcp/keys/{keyId}", delete(revoke_connect_key))
}

pub async fn list(core: Core, kind: KeyKind) -> Result<pb::ListKeysResponse, Status> {
    Ok(core.keys().list_keys(pb::ListKeysRequest { kind: kind.into(), ..Default::default() }).await?.into_inner())
}

pub async fn revoke(core: Core, kind: KeyKind, key_id: String) -> Result<NoContent, Status> {
    core.keys().revoke_key(pb::RevokeKeyRequest { kind: kind.into(), key_id, ..Default::default() }).await?;
    Ok(NoContent)
}

async fn list_api_keys(Caller(core): Caller) -> Answer<pb::ListKeysResponse> {
    Ok(Json(list(core, KeyKind::Api).await?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewKey {
    /// To recognise the key by.
    name: Option<String>,
    /// `write` by default, and never above the caller's own.
    scope: Option<pb::Scope>,
}

async fn create_api_key(Caller(core): Caller, Body(key): Body<NewKey>) -> Answer<pb::CreateKeyResponse, 201> {
    let (name, scope) = (key.name.unwrap_or_default(), key.scope.unwrap_or_default().into());
    Ok(Json(core.keys().create_key(pb::CreateKeyRequest { name, scope, ..Default::default() }).await?.into_inner()))
}

async fn revoke_api_key(Caller(core): Caller, Ids([key_id]): Ids<1>) -> Result<NoContent, Refused> {
    Ok(revoke(core, KeyKind::Api, key_id).await?)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ConnectKey {
    id: String,
    name: String,
    /// The secret, only when the key is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    prefix: String,
    created_at: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_used_at: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revoked_at: Option<i64>,
}

impl From<pb::Key> for ConnectKey {
    fn from(pb::Key { id, name, prefix, created_at, last_used_at, revoked_at, .. }: pb::Key) -> Self {
        Self { id, name, key: None, prefix, created_at, last_used_at, revoked_at }
    }
}

#[derive(Serialize)]
struct ConnectKeys {
    items: Vec<ConnectKey>,
}

async fn list_connect_keys(Caller(core): Caller) -> Answer<ConnectKeys> {
    let keys = list(core, KeyKind::Connect).await?;
    Ok(Json(ConnectKeys { items: keys.items.into_iter().map(Into::into).collect() }))
}

#[derive(Deserialize)]
struct NewConnectKey {
    name: Option<String>,
}

async fn create_connect_key(Caller(core): Caller, Body(key): Body<NewConnectKey>) -> Answer<ConnectKey> {
    let (kind, name) = (KeyKind::Connect.into(), key.name.unwrap_or_default());
    let created = core.keys().create_key(pb::CreateKeyRequest { kind, name, ..Default::default() }).await;
    let pb::CreateKeyResponse { details, key } = created?.into_inner();
    Ok(Json(ConnectKey { key: Some(key), ..details.unwrap_or_default().into() }))
}

async fn revoke_connect_key(Caller(core): Caller, Ids([key_id]): Ids<1>) -> Result<NoContent, Refused> {
    Ok(revoke(core, KeyKind::Connect, key_id).await?)
}
