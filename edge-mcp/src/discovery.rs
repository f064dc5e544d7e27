//! What the edge tells anyone, with no sign-in.

use std::sync::Arc;

use axum::{
    Router,
    extract::State,
    response::{IntoResponse, Response},
    routing::get,
};
use http::{StatusCode, header::CACHE_CONTROL};
use serde_json::json;
use teak_proto::{
    Refusal, VERSION,
    edge::{RESOURCE_METADATA, json_response},
    json::protected_resource,
};

use crate::{Edge, Server, tools};

pub fn routes() -> Router<Arc<Edge>> {
    Router::new()
        .route("/health", get(async || json_response(StatusCode::OK, &json!({ "status": "ok" }))))
        .route("/.well-known/mcp/manifest.json", get(manifest).options(StatusCode::NO_CONTENT))
        .route(RESOURCE_METADATA, get(resource).options(StatusCode::NO_CONTENT))
        .route(&format!("{RESOURCE_METADATA}/mcp"), get(resource).options(StatusCode::NO_CONTENT))
}

async fn resource(State(edge): State<Arc<Edge>>) -> Result<Response, Refusal> {
    Ok(json_response(StatusCode::OK, &protected_resource(&edge.origin().await?)))
}

/// It belongs to TextStack's interface, so it lists the reading tools whatever else is served.
async fn manifest(State(edge): State<Arc<Edge>>) -> Result<Response, Refusal> {
    let origin = edge.origin().await?;
    let has_v2 = edge.server.has_v2(&edge.core).await?;
    let guide = format!("{origin}/en/mcp");
    let tools: Vec<_> = tools::of(Server::TEXTSTACK.toolsets, has_v2)
        .map(|tool| json!({ "name": tool.name, "description": tool.description }))
        .collect();
    let manifest = json!({
        "name": Server::TEXTSTACK.name,
        "version": VERSION,
        "description": "Read, mark, review and remember the books in a Teak library.",
        "transport": "streamable-http",
        "endpoint": format!("{origin}/mcp"),
        "auth": { "type": "oauth2", "howTo": guide },
        "documentation": guide,
        "tools": tools,
    });
    Ok(([(CACHE_CONTROL, "public, max-age=300")], json_response(StatusCode::OK, &manifest)).into_response())
}
