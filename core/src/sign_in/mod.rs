//! How people, apps and devices come by their credentials.

pub mod devices;
pub mod links;
pub mod oauth;
pub mod passwords;
mod pending;
pub mod single_sign_on;
mod throttle;
pub mod tokens;

use std::time::Duration;

pub use single_sign_on::Provider;
use teak_proto::{Reason, pb};

use crate::{
    Library,
    accounts::{Actor, credential},
    error::{Result, refuse},
    ids::{DAY, HOUR},
    store::{Db, sql},
};

#[derive(Default)]
pub struct SignInConfig {
    pub provider: Option<Provider>,
    /// Where an app may be sent its code over https, in lower case.
    pub redirect_hosts: Vec<String>,
    /// How long a replaced refresh token still works, for clients that refresh from several processes.
    pub refresh_grace: Duration,
}

pub async fn sign_out(library: &Library, actor: &Actor, _: pb::SignOutRequest) -> Result<pb::SignOutResponse> {
    let own = sql!("id = ? AND secret_hash IS NULL", actor.client_id());
    match library.store.transact(async |db| credential::revoke(db, own).await).await? {
        0 => Err(refuse(Reason::Forbidden, "a key cannot sign out; revoke it instead")),
        _ => Ok(pb::SignOutResponse {}),
    }
}

pub async fn forget_expired(db: &mut Db, now: i64) -> Result<()> {
    let has_tokens = sql!("EXISTS (SELECT 1 FROM tokens WHERE credential = credentials.id)");
    for statement in [
        sql!("DELETE FROM sign_in_limits WHERE ends_at < ?", now),
        // A little later, so that a code is said to have expired and not to be unknown.
        sql!("DELETE FROM pending WHERE expires_at < ?", now - HOUR),
        sql!("DELETE FROM tokens WHERE expires_at < ?", now),
        sql!(
            "UPDATE credentials SET revoked_at = ? WHERE secret_hash IS NULL AND revoked_at IS NULL AND NOT ?",
            now,
            has_tokens
        ),
        sql!("DELETE FROM credentials WHERE secret_hash IS NULL AND revoked_at < ?", now - 90 * DAY),
    ] {
        statement.execute(db).await?;
    }
    Ok(())
}
