//! `/v1/passages`.

use aide::axum::routing::get_with;
use teak_proto::{json::PassageSearch, pb};

use super::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Caller, Query},
};

pub fn routes() -> Routes {
    Routes::new().api_route(
        "/v1/passages",
        get_with(search, about("searchPassages", "Find the passages of cards and books that answer a question")),
    )
}

async fn search(Caller(core): Caller, Query(search): Query<PassageSearch>) -> Answer<pb::SearchPassagesResponse> {
    Ok(Json(core.passages().search_passages(pb::SearchPassagesRequest::from(search)).await?.into_inner()))
}
