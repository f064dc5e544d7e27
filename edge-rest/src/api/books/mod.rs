//! Books: a reader's own under `/me`, and the public catalog.

mod adding;
mod catalog;
mod checkpoints;
mod highlights;
mod insights;
mod progress;
mod reviews;
mod shapes;
mod uploads;
mod vocabulary;

use axum::middleware;
use teak_proto::Core;

use super::Routes;
use crate::{cookies, oauth::errors::name_missing_scope};

pub fn routes(core: &Core) -> Routes {
    let personal = [
        adding::routes,
        uploads::routes,
        progress::routes,
        highlights::routes,
        insights::routes,
        reviews::routes,
        vocabulary::routes,
        checkpoints::routes,
    ];
    let personal = personal.into_iter().fold(Routes::new(), |all, routes| all.merge(routes()));
    // The same two layers as on the rest of `/me`.
    personal
        .route_layer(middleware::from_fn_with_state(core.clone(), cookies::take_session))
        .route_layer(middleware::map_response(name_missing_scope))
        .merge(catalog::routes())
}
