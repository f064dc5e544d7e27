//! The routes under `/v1` and `/me`.

mod account;
mod answers;
mod cards;
mod inputs;
mod keys;
mod lists;
mod query_string;
mod tags;

use aide::{axum::ApiRouter, openapi::OpenApi, transform::TransformOperation};
use axum::Router;
use teak_proto::Core;

type Routes = ApiRouter<Core>;

pub fn router(core: Core) -> Router {
    let routes = [lists::routes(), cards::routes(), tags::routes(), account::routes(), keys::routes()];
    let routes = routes.into_iter().fold(Routes::new(), Routes::merge);
    routes.finish_api(&mut OpenApi::default()).with_state(core)
}

/// Names a route for generated clients, and says in a line what it does.
fn about(id: &'static str, summary: &'static str) -> impl FnOnce(TransformOperation) -> TransformOperation {
    move |operation| operation.id(id).summary(summary)
}
