//! Sign-in for programs: the OAuth 2.1 endpoints, the device flow, and the person's own account under `/me`.

mod authorize;
mod device;
mod errors;
mod me;
mod metadata;
mod register;
mod tokens;

use axum::{
    Router,
    extract::{Request, State},
    middleware::{self, Next},
    response::Response,
    routing::{get, post},
};
use http::header::{AUTHORIZATION, COOKIE};
use teak_proto::{Core, Refusal};

use crate::{api::keys, cookies};

pub fn router(core: Core) -> Router {
    let cookie = || middleware::from_fn_with_state(core.clone(), take_cookie);
    let answers = authorize::answer_routes().merge(device::answer_routes()).route_layer(cookie());
    let standard = endpoints("/oauth")
        // Older clients have these paths built in.
        .merge(endpoints("/auth/mcp"))
        .route("/oauth/requests/{id}", get(authorize::describe))
        .route("/oauth/revoke", post(tokens::revoke))
        .route("/oauth/token-status", get(tokens::status))
        .merge(device::routes())
        .merge(answers)
        .route_layer(middleware::map_response(errors::in_oauth_terms));
    let personal = me::routes()
        .merge(keys::connect_key_routes())
        .route_layer(cookie())
        .route_layer(middleware::map_response(errors::name_missing_scope));
    let routes = standard.merge(personal);
    Router::new().nest("/api", routes.clone()).merge(routes).merge(metadata::routes()).with_state(core)
}

fn endpoints(prefix: &str) -> Router<Core> {
    Router::new()
        .route(&format!("{prefix}/register"), post(register::register))
        .route(&format!("{prefix}/authorize"), get(authorize::authorize))
        .route(&format!("{prefix}/token"), post(tokens::exchange))
}

/// Lets the web app's cookie stand in for a bearer. No JSON route outside this layer reads it.
async fn take_cookie(State(core): State<Core>, request: Request, next: Next) -> Result<Response, Refusal> {
    let (mut head, body) = request.into_parts();
    if head.headers.contains_key(COOKIE) && !head.headers.contains_key(AUTHORIZATION) {
        let public_url = core.public_url().await?;
        if let Some(session) = cookies::session(&public_url, &head) {
            cookies::check_origin(&public_url, &head)?;
            head.extensions.insert(session);
        }
    }
    Ok(next.run(Request::from_parts(head, body)).await)
}
