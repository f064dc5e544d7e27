//! Asking for a place to upload to. `files` takes the bytes.

use aide::axum::routing::post_with;
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{json::NewUpload, pb};

use super::{
    Routes, about,
    answers::{Answer, Json},
    inputs::{Body, Caller},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/v1/uploads", post_with(create, about("createUpload", "Get a signed URL to PUT a file to")))
        .api_route(
            "/v1/page-snapshots/upload",
            post_with(
                snapshot,
                about("createPageSnapshotUpload", "Get a signed URL to PUT a browser's copy of a page to"),
            ),
        )
}

async fn create(Caller(core): Caller, Body(upload): Body<NewUpload>) -> Answer<pb::Upload> {
    let reserved = core.files().create_upload(pb::CreateUploadRequest::from(upload)).await?;
    Ok(Json(reserved.into_inner().upload.unwrap_or_default()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewSnapshot {
    /// Exactly how many will be sent, up to 20 MiB. Send gzipped UTF-8 HTML, as `application/gzip`.
    #[schemars(range(min = 1))]
    bytes: u64,
}

async fn snapshot(Caller(core): Caller, Body(NewSnapshot { bytes }): Body<NewSnapshot>) -> Answer<pb::Upload> {
    let reserved = core.reading().create_snapshot_upload(pb::CreateSnapshotUploadRequest { bytes }).await?;
    Ok(Json(reserved.into_inner().upload.unwrap_or_default()))
}
