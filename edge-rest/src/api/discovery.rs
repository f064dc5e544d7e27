//! What Teak says about itself, without a credential. All of it is derived from the routes.

use std::sync::Arc;

use aide::openapi::{OpenApi, Server};
use axum::{Router, extract::State, response::Response, routing::get};
use http::StatusCode;
use serde_json::json;
use teak_proto::{Core, Refusal, edge::json_response};

const ABOUT: &str = "A personal library of links, notes, files and books, searched by words or by meaning.";
const TIMES: &str = "Times are Unix milliseconds under `/v1` and in `retryAt`, and RFC 3339 for books.";
const HOW_TO_SIGN_IN: &str = "Sign in with OAuth 2.1, which `/.well-known/oauth-authorization-server` describes, \
    or use a key. Send either as `Authorization: Bearer <token>`.";

#[derive(Clone)]
pub struct Discovery {
    pub core: Core,
    pub document: Arc<OpenApi>,
}

impl Discovery {
    /// These also answer under `/api`.
    pub fn with_api(self) -> Router {
        Router::new().route("/v1", get(index)).route("/openapi.json", get(openapi)).with_state(self)
    }

    pub fn at_root(self) -> Router {
        Router::new()
            .route("/api", get(index))
            .route("/.well-known/mcp.json", get(manifest))
            .route("/llms.txt", get(guide))
            .with_state(self)
    }
}

async fn index(State(Discovery { core, document }): State<Discovery>) -> Result<Response, Refusal> {
    let endpoint = |(path, method, _): (&str, &str, _)| {
        format!("{} {}", method.to_uppercase(), path.replace('{', ":").replace('}', ""))
    };
    let index = json!({
        "version": "v1",
        "endpoints": document.operations().map(endpoint).collect::<Vec<_>>(),
        "auth": HOW_TO_SIGN_IN,
        "mcp": { "endpoint": format!("{}/mcp", core.public_url().await?), "transport": "streamable-http", "auth": HOW_TO_SIGN_IN },
    });
    Ok(json_response(StatusCode::OK, &index))
}

async fn openapi(State(Discovery { core, document }): State<Discovery>) -> Result<Response, Refusal> {
    let mut document = OpenApi::clone(&document);
    document.servers = vec![Server { url: core.public_url().await?, ..Default::default() }];
    document.info.description = Some(format!("{ABOUT} {TIMES}"));
    Ok(json_response(StatusCode::OK, &document))
}

async fn manifest(State(Discovery { core, .. }): State<Discovery>) -> Result<Response, Refusal> {
    let origin = core.public_url().await?;
    let at = |path: &str| format!("{origin}{path}");
    let manifest = json!({
        "name": "Teak",
        "description": ABOUT,
        "endpoint": at("/mcp"),
        "transport": "streamable-http",
        "auth": {
            "type": "bearer",
            "authorizationServer": origin,
            "protectedResource": at("/.well-known/oauth-protected-resource/mcp"),
            "methods": ["oauth2", "api_key"],
        },
        "links": { "docs": at("/llms.txt"), "api": at("/v1"), "openapi": at("/openapi.json"), "llms": at("/llms.txt") },
    });
    Ok(json_response(StatusCode::OK, &manifest))
}

async fn guide(State(Discovery { core, document }): State<Discovery>) -> Result<String, Refusal> {
    let origin = core.public_url().await?;
    let routes = document.operations().map(|(path, method, operation)| {
        format!("- `{} {path}`: {}\n", method.to_uppercase(), operation.summary.as_deref().unwrap_or(""))
    });
    Ok(format!(
        "# Teak\n\n> {ABOUT}\n\n{HOW_TO_SIGN_IN}\n\n- [MCP]({origin}/mcp): streamable HTTP\n\
         - [OpenAPI]({origin}/openapi.json): every field of the routes below\n\n## Routes\n\n{}",
        routes.collect::<String>(),
    ))
}
