//! What a client reads to find the authorization server.

use axum::{Router, extract::State, routing::get};
use serde_json::{Value, json};
use teak_proto::Core;

use crate::api::answers::{Answer, Json};

pub const GRANT_TYPES: [&str; 2] = ["authorization_code", "refresh_token"];

pub fn routes() -> Router<Core> {
    Router::new()
        .route("/.well-known/oauth-authorization-server", get(authorization_server))
        .route("/.well-known/teak-oauth-clients.json", get(built_in_clients))
}

/// RFC 8414. It leaves out the device flow, which polls an endpoint of its own.
async fn authorization_server(State(core): State<Core>) -> Answer<Value> {
    let server = core.server_info().await?;
    let at = |path: &str| format!("{}{path}", server.public_url);
    Ok(Json(json!({
        "issuer": server.public_url,
        "authorization_endpoint": at("/oauth/authorize"),
        "token_endpoint": at("/oauth/token"),
        "registration_endpoint": at("/oauth/register"),
        "revocation_endpoint": at("/oauth/revoke"),
        "service_documentation": at("/en/mcp"),
        "scopes_supported": ["library"],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": server.takes_client_documents,
        "authorization_response_iss_parameter_supported": true,
    })))
}

async fn built_in_clients(State(core): State<Core>) -> Answer<Value> {
    let server = core.server_info().await?;
    // Those clients insist on this `primary`. It names nothing that Teak uses.
    Ok(Json(json!({ "primary": "workos", "issuer": server.public_url, "clients": server.built_in_clients })))
}
