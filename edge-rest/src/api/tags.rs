//! `/v1/tags`.

use aide::axum::routing::get_with;
use teak_proto::pb;

use super::{
    Routes, about,
    answers::{Answer, Json},
    inputs::Caller,
};

pub fn routes() -> Routes {
    Routes::new().api_route("/v1/tags", get_with(list, about("listTags", "List the tags in use, most used first")))
}

async fn list(Caller(core): Caller) -> Answer<pb::ListTagsResponse> {
    Ok(Json(core.tags().list_tags(pb::ListTagsRequest {}).await?.into_inner()))
}
