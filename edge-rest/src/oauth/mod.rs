//! Sign-in for programs: the OAuth 2.1 endpoints, the device flow, and the person's own account under `/me`.

mod authorize;
mod device;
pub mod errors;
mod me;
mod metadata;
mod register;
mod tokens;

use axum::{
    Router, middleware,
    routing::{get, post},
};
use teak_proto::Core;

use crate::{api::keys, cookies};

pub fn router(core: Core) -> Router {
    let cookie = || middleware::from_fn_with_state(core.clone(), cookies::take_session);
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
