//! The caller's account.

use aide::axum::routing::{get_with, post_with};
use teak_proto::pb;

use super::{
    Routes, about,
    answers::{Answer, Json, NoContent, Refused},
    inputs::Caller,
};

pub fn routes() -> Routes {
    Routes::new()
        .api_route("/v1/me", get_with(me, about("getMe", "Get the caller's account")))
        .api_route(
            "/v1/status",
            get_with(status, about("getStatus", "See whether everything saved is read and indexed")),
        )
        .api_route(
            "/v1/oauth/disconnect",
            post_with(disconnect, about("disconnect", "End the calling app's or device's sign-in; not for a key")),
        )
}

async fn me(Caller(core): Caller) -> Answer<pb::GetMeResponse> {
    Ok(Json(core.accounts().get_me(pb::GetMeRequest {}).await?.into_inner()))
}

async fn status(Caller(core): Caller) -> Answer<pb::GetStatusResponse> {
    Ok(Json(core.accounts().get_status(pb::GetStatusRequest {}).await?.into_inner()))
}

async fn disconnect(Caller(core): Caller) -> Result<NoContent, Refused> {
    core.sign_in().sign_out(pb::SignOutRequest {}).await?;
    Ok(NoContent)
}
