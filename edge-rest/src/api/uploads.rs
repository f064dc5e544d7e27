//! Asking for a place to upload to. `files` takes the bytes.

use aide::axum::routing::post_with;
use teak_proto::{json::NewUpload, pb};

use super::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Body, Caller},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/v1/uploads", post_with(create, about("createUpload", "Get a signed URL to PUT a file to")))
}

async fn create(Caller(core): Caller, Body(upload): Body<NewUpload>) -> Answer<pb::CreateUploadResponse> {
    Ok(Json(core.files().create_upload(pb::CreateUploadRequest::from(upload)).await?.into_inner()))
}
