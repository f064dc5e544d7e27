//! API keys and connect keys.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use http::StatusCode;
use teak_proto::{
    Reason,
    pb::{self, KeyKind, Scope},
};

use super::{
    Actor,
    credential::{self, API, BOOTSTRAP, CONNECT, Credential},
    users,
};
use crate::{
    Library,
    error::{Result, invalid, not_found},
    ids,
    store::{schema::credentials, sql},
    text,
};

const MAX_LIVE_KEYS: i64 = 10;
const MAX_NAME_CHARS: usize = 60;

impl From<Credential> for pb::Key {
    fn from(Credential { id, name, scope, prefix, created_at, last_used_at, revoked_at, .. }: Credential) -> Self {
        let scope = scope.parse::<Scope>().unwrap_or_default().into();
        Self { id, name, scope, prefix, created_at, last_used_at, revoked_at }
    }
}

pub fn new_api_key() -> String {
    let (lookup, secret) = (rand::random::<[u8; 4]>(), rand::random::<[u8; 32]>());
    format!("teakapi_secret_live_{}_{}", hex::encode(lookup), hex::encode(secret))
}

pub fn is_api_key(token: &str) -> bool {
    let parts: Vec<&str> = token.split('_').collect();
    parts.iter().all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        && matches!(parts[..], ["teakapi", "secret" | "pub", _, lookup, secret] if lookup.len() == 8 && secret.len() == 64)
}

fn stored_kinds(kind: KeyKind) -> Vec<&'static str> {
    if kind == KeyKind::Connect { vec![CONNECT] } else { vec![API, BOOTSTRAP] }
}

/// The caller, acting on their own account or, as an admin, on the one with this e-mail address.
async fn acting_on(library: &Library, actor: &Actor, email: &str) -> Result<Actor> {
    if email.is_empty() {
        return Ok(actor.clone());
    }
    actor.require(Scope::Admin)?;
    let account = library.store.read(async |db| users::by_email(db, email).await).await?;
    Ok(Actor { owner: account.key, scope: account.full_scope(), ..actor.clone() })
}

pub async fn create(library: &Library, actor: &Actor, request: pb::CreateKeyRequest) -> Result<pb::CreateKeyResponse> {
    let actor = acting_on(library, actor, &request.email).await?;
    let scope = if request.scope() == Scope::Unspecified { Scope::Write } else { request.scope() };
    actor.require(scope)?;
    let (kind, default_name, key) = match request.kind() {
        KeyKind::Connect if scope != Scope::Write => return Err(invalid("scope: a connect key always has write")),
        KeyKind::Connect => (CONNECT, "Assistant", ids::new_secret("tsk_")),
        KeyKind::Api | KeyKind::Unspecified => (API, "API key", new_api_key()),
    };
    let name = text::label(&request.name, MAX_NAME_CHARS).unwrap_or_else(|| default_name.into());
    let details = library.write(&actor, async |tx| {
        // The account may have been closed since the call was admitted.
        users::by_key(tx.db, actor.owner).await?;
        let live = sql!(
            "SELECT count(*) FROM credentials WHERE owner = ? AND kind = ? AND revoked_at IS NULL",
            tx.owner(),
            kind
        );
        if live.integer(tx.db).await? >= Some(MAX_LIVE_KEYS) {
            let full = Reason::LimitReached.because(format!("{MAX_LIVE_KEYS} keys are live already; revoke one first"));
            return Err(if kind == CONNECT { full.with_status(StatusCode::BAD_REQUEST) } else { full }.into());
        }
        if kind == CONNECT {
            library.limits.spend_connect_key(&actor)?;
        }
        Ok(Credential::key(tx.owner(), kind, &name, scope, &key, tx.now).insert(tx.db).await?.into())
    });
    Ok(pb::CreateKeyResponse { details: Some(details.await?), key })
}

pub async fn list(library: &Library, actor: &Actor, request: pb::ListKeysRequest) -> Result<pb::ListKeysResponse> {
    let keys = credentials::table
        .filter(credentials::owner.eq(acting_on(library, actor, &request.email).await?.owner))
        .order((credentials::created_at.desc(), credentials::id));
    let keys: Vec<Credential> = library.store.read(async |db| Ok(keys.load(db).await?)).await?;
    let kinds = stored_kinds(request.kind());
    let wanted = keys.into_iter().filter(|key| kinds.contains(&key.kind.as_str()));
    Ok(pb::ListKeysResponse { items: wanted.map(Into::into).collect() })
}

pub async fn revoke(library: &Library, actor: &Actor, request: pb::RevokeKeyRequest) -> Result<pb::RevokeKeyResponse> {
    let actor = acting_on(library, actor, &request.email).await?;
    let kinds = crate::store::Sql::join(stored_kinds(request.kind()), ", ");
    let own = sql!("id = ? AND owner = ? AND kind IN (?)", &request.key_id, actor.owner, kinds);
    let revoked = library.write(&actor, async |tx| credential::revoke(tx.db, own).await);
    if revoked.await? == 0 { Err(not_found("key")) } else { Ok(pb::RevokeKeyResponse {}) }
}
