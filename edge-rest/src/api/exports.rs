//! `/v1/exports`.

use aide::{
    OperationOutput,
    axum::routing::{get_with, post_with},
    generate::GenContext,
    openapi::Operation,
};
use axum::response::{IntoResponse, Response};
use http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teak_proto::{Reason, Refusal, edge, pb};

use super::{
    Routes, about,
    answers::{Answer, Described, Json, Refused, described, json_content},
    inputs::{Caller, OptionalBody},
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/v1/exports", post_with(start, about("startExport", "Start packing the account into a ZIP")))
        .api_route(
            "/v1/exports/latest",
            get_with(latest, about("getLatestExport", "Get the newest export, with its URL once it is ready")),
        )
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewExport {
    /// `archive`, the default, can be imported again in full. `markdown` opens as an Obsidian vault.
    format: Option<pb::ExportFormat>,
}

#[derive(Serialize, JsonSchema)]
struct StartedExport {
    job: pb::ExportJob,
}

#[derive(Serialize, JsonSchema)]
struct ExportConflict {
    #[serde(flatten)]
    refusal: Refusal,
    /// The export that is under way.
    job: pb::ExportJob,
}

enum Start {
    Begun(StartedExport),
    Blocked(ExportConflict),
}

impl IntoResponse for Start {
    fn into_response(self) -> Response {
        match self {
            Self::Begun(started) => edge::json_response(StatusCode::ACCEPTED, &started),
            Self::Blocked(conflict) => edge::json_response(conflict.refusal.status, &conflict),
        }
    }
}

impl OperationOutput for Start {
    type Inner = StartedExport;

    fn inferred_responses(context: &mut GenContext, _: &mut Operation) -> Described {
        [
            described(Some(202), "It has begun", Some(json_content::<StartedExport>(context))),
            described(Some(409), "Another is under way", Some(json_content::<ExportConflict>(context))),
        ]
        .concat()
    }
}

async fn start(Caller(core): Caller, OptionalBody(export): OptionalBody<NewExport>) -> Result<Start, Refused> {
    let request = pb::StartExportRequest { format: export.format.unwrap_or_default().into() };
    let started = core.exports().start_export(request).await?.into_inner();
    let job = started.job.unwrap_or_default();
    Ok(if started.was_running {
        Start::Blocked(ExportConflict { refusal: Reason::Conflict.because("another export is under way"), job })
    } else {
        Start::Begun(StartedExport { job })
    })
}

async fn latest(Caller(core): Caller) -> Answer<pb::GetLatestExportResponse> {
    Ok(Json(core.exports().get_latest_export(pb::GetLatestExportRequest {}).await?.into_inner()))
}
