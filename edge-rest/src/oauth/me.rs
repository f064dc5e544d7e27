//! A person's own profile, password, connected apps and account.

use axum::{
    Router,
    routing::{delete, get, put},
};
use serde::Deserialize;
use serde_json::{Value, json};
use teak_proto::{Core, pb};

use crate::{
    api::{
        answers::{Answer, Json, NoContent, Refused},
        inputs::{Caller, Ids},
    },
    fields::Fields,
};

pub fn routes() -> Router<Core> {
    Router::new()
        .route("/me/profile", get(get_profile).patch(update_profile).put(update_profile))
        .route("/me/password", put(set_password))
        .route("/me/account", delete(delete_account))
        .route("/me/oauth/grants", get(list_grants))
        .route("/me/oauth/grants/{id}", delete(revoke_grant))
}

/// A person, as the device flow's clients expect one. Teak has no pictures and no guests.
pub fn user(profile: &pb::Profile) -> Value {
    json!({
        "id": profile.id,
        "email": profile.email,
        "name": profile.name,
        "picture": null,
        "isGuest": false,
        "createdAt": profile.created_at,
        "nativeLanguage": profile.native_language,
    })
}

fn with_locale(profile: Option<pb::Profile>) -> Json<Value> {
    let profile = profile.unwrap_or_default();
    let mut answer = user(&profile);
    answer["locale"] = profile.locale.into();
    Json(answer)
}

async fn get_profile(Caller(core): Caller) -> Answer<Value> {
    Ok(with_locale(core.sign_in().get_profile(pb::GetProfileRequest {}).await?.into_inner().profile))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edits {
    name: Option<String>,
    email: Option<String>,
    locale: Option<String>,
    native_language: Option<String>,
}

async fn update_profile(Caller(core): Caller, Fields(edits): Fields<Edits>) -> Answer<Value> {
    let Edits { name, email, locale, native_language } = edits;
    let request = pb::UpdateProfileRequest { name, email, locale, native_language };
    Ok(with_locale(core.sign_in().update_profile(request).await?.into_inner().profile))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Passwords {
    current_password: String,
    new_password: String,
}

async fn set_password(Caller(core): Caller, Fields(sent): Fields<Passwords>) -> Result<NoContent, Refused> {
    let Passwords { current_password, new_password } = sent;
    core.sign_in().set_password(pb::SetPasswordRequest { current_password, new_password }).await?;
    Ok(NoContent)
}

async fn delete_account(Caller(core): Caller) -> Result<NoContent, Refused> {
    core.sign_in().delete_account(pb::DeleteAccountRequest {}).await?;
    Ok(NoContent)
}

async fn list_grants(Caller(core): Caller) -> Answer<pb::ListGrantsResponse> {
    Ok(Json(core.oauth().list_grants(pb::ListGrantsRequest {}).await?.into_inner()))
}

async fn revoke_grant(Caller(core): Caller, Ids([grant_id]): Ids<1>) -> Result<NoContent, Refused> {
    core.oauth().revoke_grant(pb::RevokeGrantRequest { grant_id }).await?;
    Ok(NoContent)
}
