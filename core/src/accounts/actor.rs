//! Who is calling, and what they may do.

use std::net::IpAddr;

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use teak_proto::{
    Reason,
    pb::{self, Scope},
};

use crate::{
    Library,
    error::{Result, refuse},
    ids::{self, HOUR},
    store::schema::credentials,
};

/// An account, acting through one client.
#[derive(Clone)]
pub struct Actor {
    pub owner: i64,
    /// The credential's id, or `None` for work that Teak does by itself.
    pub client: Option<String>,
    pub scope: Scope,
    /// An assistant may not do what cannot be undone.
    pub is_assistant: bool,
    /// Where the call came from.
    pub address: Option<IpAddr>,
}

impl Actor {
    pub fn teak(owner: i64) -> Self {
        Self { owner, client: None, scope: Scope::Write, is_assistant: false, address: None }
    }

    pub fn require(&self, needed: Scope) -> Result<()> {
        if self.scope >= needed {
            return Ok(());
        }
        Err(refuse(Reason::Forbidden, format!("this needs the {needed} scope, and the credential has {}", self.scope)))
    }
}

/// Reads the database on every call, so that a revocation holds at once on every core.
pub async fn authenticate(library: &Library, authorization: Option<&str>, address: Option<IpAddr>) -> Result<Actor> {
    let token = authorization
        .and_then(|header| header.trim().split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim())
        .ok_or_else(|| refuse(Reason::Unauthorized, "send a key in the header `Authorization: Bearer <key>`"))?;
    let live = credentials::table
        .filter(credentials::secret_hash.eq(ids::sha256(token).to_vec()))
        .filter(credentials::revoked_at.is_null())
        .select((
            credentials::id,
            credentials::owner,
            credentials::kind,
            credentials::scope,
            credentials::last_used_at,
        ));
    let found = library
        .store
        .read(async |db| Ok(live.get_result::<(String, i64, String, String, Option<i64>)>(db).await.optional()?));
    let Some((id, owner, kind, scope, last_used_at)) = found.await? else {
        library.limits.spend_failed_authentication(address)?;
        return Err(refuse(Reason::InvalidApiKey, "the key is unknown or has been revoked"));
    };
    let now = ids::now();
    if last_used_at.is_none_or(|at| now - at >= HOUR) {
        let stamp = diesel::update(credentials::table.find(&id)).set(credentials::last_used_at.eq(now));
        // Reading must go on working when the disk is full.
        if let Err(error) = library.store.transact(async |db| Ok(stamp.execute(db).await?)).await {
            tracing::warn!(%error, "could not note a key's use");
        }
    }
    Ok(Actor {
        owner,
        client: Some(id),
        scope: scope.parse().unwrap_or(pb::Scope::Unspecified),
        is_assistant: kind == super::keys::CONNECT,
        address,
    })
}
