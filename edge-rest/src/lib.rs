//! Teak over REST and in a browser. It translates, and leaves every rule to core.

mod api;
mod cookies;
mod cors;
mod fields;
mod files;
mod grpc;
mod oauth;
mod web;

use axum::{Router, middleware};
use teak_proto::{Core, Reason, edge};

/// Every route. It also answers whatever path no other router claims.
pub fn router(core: Core) -> Router {
    let routes = api::router(core.clone())
        .merge(files::router(core.clone()))
        .merge(grpc::router(core.clone()))
        .merge(oauth::router(core.clone()))
        .method_not_allowed_fallback(async || Reason::MethodNotAllowed.because("this path does not take this method"))
        .fallback(async || Reason::NotFound.because("no such route"))
        .layer(middleware::from_fn(cors::preflight))
        .merge(edge::resource_metadata(core.clone()))
        .merge(web::router(core))
        .layer(middleware::from_fn(edge::log_with_new_id));
    // Around the routing, which is what writes `Allow`. As a fallback, it also clashes with no route of the MCP edge.
    Router::new().fallback_service(routes).layer(middleware::map_response(cors::decorate))
}
