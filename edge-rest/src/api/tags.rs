//! `/v1/tags`.

use aide::axum::routing::{get_with, post_with};
use teak_proto::{
    json::{TagDeletion, TagMerge, TagRename},
    pb,
};

use super::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Body, Caller, Ids},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/v1/tags", get_with(list, about("listTags", "List the tags in use, most used first")))
        .api_route(
            "/v1/tags/rename",
            post_with(start::<TagRename>, about("renameTag", "Start renaming a tag on every card")),
        )
        .api_route(
            "/v1/tags/merge",
            post_with(start::<TagMerge>, about("mergeTags", "Start merging one tag into another")),
        )
        .api_route(
            "/v1/tags/delete",
            post_with(start::<TagDeletion>, about("deleteTag", "Start taking a tag off every card")),
        )
        .api_route(
            "/v1/tags/operations/{operationId}",
            get_with(operation, about("getTagOperation", "See how far a tag operation has got")),
        )
}

async fn list(Caller(core): Caller) -> Answer<pb::ListTagsResponse> {
    Ok(Json(core.tags().list_tags(pb::ListTagsRequest {}).await?.into_inner()))
}

async fn start<T>(Caller(core): Caller, Body(operation): Body<T>) -> Answer<pb::StartTagOperationResponse, 202>
where
    T: Into<pb::StartTagOperationRequest>,
{
    Ok(Json(core.tags().start_tag_operation(operation.into()).await?.into_inner()))
}

async fn operation(Caller(core): Caller, Ids([operation_id]): Ids<1>) -> Answer<pb::TagOperation> {
    let found = core.tags().get_tag_operation(pb::GetTagOperationRequest { operation_id }).await?;
    Ok(Json(found.into_inner().operation.unwrap_or_default()))
}
