//! What a person says of themselves.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use teak_proto::{Reason, pb, words::LOCALES};

use super::{
    Actor,
    credential::{Credential, WEB_BY_LINK},
    users::{self, MAX_NAME_CHARS},
};
use crate::{
    Library,
    error::{Result, invalid, refuse},
    ids::{self, HOUR},
    store::{Db, schema::accounts, sql},
    text,
};

/// As the credential `client` sees it.
pub async fn of(db: &mut Db, owner: i64, client: &str) -> Result<pb::Profile> {
    let account = users::by_key(db, owner).await?;
    let is_reset = |credential: Credential| credential.kind == WEB_BY_LINK && ids::now() - credential.created_at < HOUR;
    let has_password = account.password_hash.is_some();
    Ok(pb::Profile {
        id: account.id,
        email: account.email,
        name: account.name,
        locale: account.locale,
        native_language: account.native_language,
        is_admin: account.is_admin,
        has_password,
        needs_current_password: has_password && !Credential::live(db, client).await?.is_some_and(is_reset),
        has_identity: sql!("SELECT owner FROM identities WHERE owner = ?", owner).integer(db).await?.is_some(),
        created_at: account.created_at,
    })
}

pub async fn get(library: &Library, actor: &Actor, _: pb::GetProfileRequest) -> Result<pb::GetProfileResponse> {
    let profile = library.store.read(async |db| of(db, actor.owner, actor.client_id()).await).await?;
    Ok(pb::GetProfileResponse { profile: Some(profile) })
}

pub async fn update(
    library: &Library,
    actor: &Actor,
    request: pb::UpdateProfileRequest,
) -> Result<pb::UpdateProfileResponse> {
    if request.locale.as_deref().is_some_and(|locale| !LOCALES.contains(&locale)) {
        return Err(invalid(format!("locale: must be one of {}", LOCALES.join(", "))));
    }
    let language = request.native_language().trim();
    if language.len() > 16 || !language.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return Err(invalid("nativeLanguage: must be a language code, such as de"));
    }
    let email = request.email.as_deref().map(users::checked_email).transpose()?;
    let updated = library.write(actor, async |tx| {
        let db = &mut *tx.db;
        // So that two accounts cannot take one address at once.
        db.lock_server().await?;
        let account = users::by_key(db, actor.owner).await?;
        if let Some(email) = email.as_ref().filter(|email| **email != account.email) {
            // Nobody checks that an address is theirs, and admins send links by it.
            actor.require(pb::Scope::Admin)?;
            if sql!("SELECT key FROM accounts WHERE email = ?", email).integer(db).await?.is_some() {
                return Err(refuse(Reason::Conflict, format!("{email} already has an account")));
            }
        }
        let fields = (
            accounts::email.eq(email.unwrap_or(account.email)),
            accounts::name.eq(request.name.as_deref().map_or(account.name, |name| text::label(name, MAX_NAME_CHARS))),
            accounts::locale.eq(request.locale.clone().unwrap_or(account.locale)),
            accounts::native_language
                .eq(request.native_language.as_ref().map_or(account.native_language, |_| text::label(language, 16))),
        );
        diesel::update(accounts::table.find(actor.owner)).set(fields).execute(db).await?;
        of(db, actor.owner, actor.client_id()).await
    });
    Ok(pb::UpdateProfileResponse { profile: Some(updated.await?) })
}
