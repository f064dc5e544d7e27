//! Who is calling, and what they may do.

use std::{net::IpAddr, sync::Arc};

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use teak_proto::{Reason, pb::Scope};

use super::credential::Credential;
use crate::{
    Library,
    error::{Result, refuse},
    ids::{self, HOUR},
    journal::Call,
    sign_in::tokens,
    store::schema::credentials,
};

/// An account, acting through one client.
#[derive(Clone)]
pub struct Actor {
    pub owner: i64,
    /// The credential's id, or `None` for work that Teak does by itself.
    pub client: Option<String>,
    pub client_name: String,
    /// Set when its changes are journaled.
    pub call: Option<Arc<Call>>,
    pub scope: Scope,
    /// An assistant may not do what cannot be undone.
    pub is_assistant: bool,
    pub is_in_web_app: bool,
    /// Where the call came from.
    pub address: Option<IpAddr>,
}

impl Actor {
    pub fn teak(owner: i64) -> Self {
        Self {
            owner,
            client: None,
            client_name: String::new(),
            call: None,
            scope: Scope::Write,
            is_assistant: false,
            is_in_web_app: false,
            address: None,
        }
    }

    /// Empty for Teak itself.
    pub fn client_id(&self) -> &str {
        self.client.as_deref().unwrap_or_default()
    }

    /// For what cannot be undone.
    pub fn require_person(&self, to: &str) -> Result<()> {
        if self.is_assistant {
            Err(refuse(Reason::Forbidden, format!("an assistant's credential cannot {to}")))
        } else {
            Ok(())
        }
    }

    pub fn require(&self, needed: Scope) -> Result<()> {
        if self.scope >= needed {
            return Ok(());
        }
        Err(refuse(Reason::Forbidden, format!("this needs the {needed} scope, and the credential has {}", self.scope)))
    }
}

/// Whoever makes a call that needs no credential.
pub struct Visitor {
    pub address: Option<IpAddr>,
    /// The call came with an OAuth token or a connect key all the same.
    pub is_assistant: bool,
}

impl Visitor {
    pub fn new(authorization: Option<&str>, address: Option<IpAddr>) -> Self {
        Self {
            address,
            is_assistant: authorization
                .and_then(bearer)
                .is_some_and(|token| token.starts_with("tso_") || token.starts_with("tsk_")),
        }
    }
}

fn bearer(authorization: &str) -> Option<&str> {
    let (scheme, token) = authorization.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Reads the database on every call, so that a revocation holds at once on every core. A device's JWT is looked up
/// like any other token, so nothing that it says of itself is believed.
pub async fn authenticate(
    library: &Library,
    authorization: Option<&str>,
    session: Option<&str>,
    address: Option<IpAddr>,
) -> Result<Actor> {
    let (secret, token_kind) = match (authorization.map(bearer), session) {
        (Some(Some(token)), _) if token.starts_with("tso_") || token.split('.').count() == 3 => {
            (token, Some(tokens::ACCESS))
        }
        (Some(Some(key)), _) => (key, None),
        (None, Some(session)) => (session, Some(tokens::SESSION)),
        _ => return Err(refuse(Reason::Unauthorized, "send a key in the header `Authorization: Bearer <key>`")),
    };
    let found = library.store.glance(async |db| match token_kind {
        Some(kind) => Ok(tokens::find(db, kind, secret).await?.map(|(credential, _)| credential)),
        None => {
            let key = credentials::table.filter(credentials::secret_hash.eq(ids::sha256(secret).to_vec()));
            Ok(key.filter(credentials::revoked_at.is_null()).get_result::<Credential>(db).await.optional()?)
        }
    });
    let Some(credential) = found.await? else {
        // Tokens expire all the time, and their clients need this answer in order to renew them.
        if token_kind.is_some() {
            return Err(refuse(Reason::Unauthorized, "the sign-in has expired or has been ended"));
        }
        library.limits.spend_failed_authentication(address)?;
        return Err(refuse(Reason::InvalidApiKey, "the key is unknown or has been revoked"));
    };
    let now = ids::now();
    if credential.last_used_at.is_none_or(|at| now - at >= HOUR) {
        let stamp = diesel::update(credentials::table.find(&credential.id)).set(credentials::last_used_at.eq(now));
        // Reading must go on working when the disk is full.
        if let Err(error) = library.store.transact(async |db| Ok(stamp.execute(db).await?)).await {
            tracing::warn!(%error, "could not note a key's use");
        }
    }
    let (scope, is_assistant) = (credential.scope(), credential.is_assistant());
    Ok(Actor {
        owner: credential.owner,
        client: Some(credential.id),
        client_name: credential.name,
        call: None,
        scope,
        is_assistant,
        is_in_web_app: token_kind == Some(tokens::SESSION),
        address,
    })
}
