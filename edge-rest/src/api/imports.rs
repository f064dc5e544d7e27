//! `/v1/imports`.

use std::time::Duration;

use aide::{
    OperationOutput,
    axum::routing::{get_with, post_with},
    generate::GenContext,
    openapi::Operation,
};
use axum::response::{IntoResponse, Response};
use http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use teak_proto::{Core, Reason, Refusal, edge, pb};
use tonic::Status;

use super::{
    Routes, about,
    answers::{Answer, Described, Json, Refused, described, json_content},
    inputs::{Caller, FileBody, Ids, PrefersAsync, Query, RESPOND_ASYNC},
};
use crate::files;

const FIRST_PAUSE: Duration = Duration::from_millis(5);
/// Each look is one of the caller's requests. At this pace they take a quarter of the strictest rate.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/v1/imports", post_with(create, about("createImport", "Send a file as the body, and import it")))
        .api_route("/v1/imports/{importId}", get_with(get, about("getImport", "See how far an import has got")))
        .api_route(
            "/v1/imports/{importId}/remarks",
            get_with(remarks, about("listImportRemarks", "List what an import skipped, failed or left out, and why")),
        )
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SentFile {
    /// The format that the file must have, such as `archive`, `bookmarks` or `raindrop`. Without it, Teak finds out.
    source: Option<String>,
    /// Count and report, and create nothing.
    dry_run: Option<bool>,
    /// For dates such as 03/04/2024, where the file does not settle it.
    date_order: Option<pb::DateOrder>,
    /// A lone Markdown note takes its title from it.
    file_name: Option<String>,
}

enum Imported {
    Completed(pb::Import),
    Begun(pb::Import),
}

impl IntoResponse for Imported {
    fn into_response(self) -> Response {
        match self {
            Self::Completed(import) => edge::json_response(StatusCode::OK, &import),
            Self::Begun(import) => {
                let location = format!("/v1/imports/{}", import.id);
                let headers = [("location", location.as_str()), ("preference-applied", RESPOND_ASYNC)];
                (headers, edge::json_response(StatusCode::ACCEPTED, &import)).into_response()
            }
        }
    }
}

impl OperationOutput for Imported {
    type Inner = pb::Import;

    fn inferred_responses(context: &mut GenContext, _: &mut Operation) -> Described {
        let both = [(200, "It is completed"), (202, "It has begun, and `Location` says where to follow it")];
        both.map(|(status, meaning)| described(Some(status), meaning, Some(json_content::<pb::Import>(context))))
            .concat()
    }
}

async fn create(
    Caller(core): Caller,
    Query(sent): Query<SentFile>,
    PrefersAsync(prefers_async): PrefersAsync,
    file: FileBody,
) -> Result<Imported, Refused> {
    let (source, file_name) = (sent.source.unwrap_or_default(), sent.file_name.unwrap_or_default());
    let request = pb::CreateImportUploadRequest { file_name, file_size: file.size, source: source.clone() };
    let upload = core.imports().create_import_upload(request).await?.into_inner().upload.unwrap_or_default();
    files::fill(&core, &upload, file.bytes).await?;
    let request = pb::StartImportRequest {
        file_key: upload.file_key,
        source,
        dry_run: sent.dry_run.unwrap_or_default(),
        date_order: sent.date_order.unwrap_or_default().into(),
    };
    let started = patiently(|| async { core.imports().start_import(request.clone()).await }).await?;
    let import = started.import.unwrap_or_default();
    Ok(if prefers_async { Imported::Begun(import) } else { Imported::Completed(until_completed(&core, import).await?) })
}

async fn until_completed(core: &Core, mut import: pb::Import) -> Result<pb::Import, Refusal> {
    let request = pb::GetImportRequest { import_id: import.id.clone() };
    let mut pause = FIRST_PAUSE;
    while matches!(import.status(), pb::ImportStatus::Reading | pb::ImportStatus::Running) {
        tokio::time::sleep(pause).await;
        pause = LONGEST_PAUSE.min(pause * 5 / 4);
        let found = patiently(|| async { core.imports().get_import(request.clone()).await }).await?;
        import = found.import.unwrap_or_default();
    }
    match import.status() {
        pb::ImportStatus::Completed => Ok(import),
        _ => Err(Refusal::invalid(import.error())),
    }
}

/// Once the file is here, a spent rate is waited out: a 429 would have the caller send it all again.
async fn patiently<T, F>(call: impl Fn() -> F) -> Result<T, Refusal>
where
    F: Future<Output = Result<tonic::Response<T>, Status>>,
{
    loop {
        match call().await.map(tonic::Response::into_inner).map_err(Refusal::from) {
            Err(refusal) if refusal.reason == Reason::RateLimited => tokio::time::sleep(LONGEST_PAUSE).await,
            answer => return answer,
        }
    }
}

async fn get(Caller(core): Caller, Ids([import_id]): Ids<1>) -> Answer<pb::Import> {
    let found = core.imports().get_import(pb::GetImportRequest { import_id }).await?;
    Ok(Json(found.into_inner().import.unwrap_or_default()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RemarksQuery {
    /// The `nextIndex` of the page before.
    from_index: Option<u32>,
}

async fn remarks(
    Caller(core): Caller,
    Ids([import_id]): Ids<1>,
    Query(RemarksQuery { from_index }): Query<RemarksQuery>,
) -> Answer<pb::ListImportRemarksResponse> {
    let request = pb::ListImportRemarksRequest { import_id, from_index: from_index.unwrap_or_default().into() };
    Ok(Json(core.imports().list_import_remarks(request).await?.into_inner()))
}
