//! The first account, and the two ways that it gets its first key.

use anyhow::ensure;
use teak_proto::pb::Scope;

use super::{
    credential::{API, BOOTSTRAP, Credential},
    keys, users,
};
use crate::{
    Library,
    error::Result,
    ids,
    sign_in::links,
    store::{Db, settings, sql},
};

const OWNER_EMAIL: &str = "owner@localhost";

/// The keys of a first start. They cannot be read again.
pub struct FirstKeys {
    /// For the owner's own command line.
    pub admin: String,
    /// For an assistant.
    pub write: String,
    /// A one-time link for the owner's browser.
    pub sign_in_link: String,
}

/// The owner's key, and whether the account was made just now.
async fn find_or_make_owner(db: &mut Db) -> Result<(i64, bool)> {
    db.lock_server().await?;
    match sql!("SELECT key FROM accounts WHERE is_admin ORDER BY key LIMIT 1").integer(db).await? {
        Some(owner) => Ok((owner, false)),
        None => Ok((users::insert(db, OWNER_EMAIL, None, true).await?.key, true)),
    }
}

impl Library {
    /// Makes the owner's account if there is none, and passes its keys to `keep`. If that fails, nothing is made, so
    /// no library is left that nobody can enter.
    pub async fn set_up_owner(
        &self,
        keep: impl FnOnce(&FirstKeys) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<FirstKeys>> {
        let made = self.store.transact(async |db| {
            let (owner, true) = find_or_make_owner(db).await? else { return Ok(None) };
            let sign_in_link = links::make(self, db, owner).await?.url;
            let first = FirstKeys { admin: keys::new_api_key(), write: keys::new_api_key(), sign_in_link };
            Credential::key(owner, API, "Command line", Scope::Admin, &first.admin, ids::now()).insert(db).await?;
            Credential::key(owner, API, "Assistant", Scope::Write, &first.write, ids::now()).insert(db).await?;
            keep(&first)?;
            Ok(Some(first))
        });
        Ok(made.await?)
    }

    pub async fn has_accounts(&self) -> anyhow::Result<bool> {
        Ok(self
            .store
            .read(async |db| sql!("SELECT key FROM accounts WHERE is_admin LIMIT 1").integer(db).await)
            .await?
            .is_some())
    }
}

/// A new value revokes the one before it. A value seen before stays as it is, so a revoked one stays revoked.
pub async fn apply_bootstrap_key(library: &Library) -> anyhow::Result<()> {
    let Some(key) = &library.config.bootstrap_key else { return Ok(()) };
    ensure!(
        keys::is_api_key(key),
        "TEAK_BOOTSTRAP_KEY must be teakapi_secret_live_<8 letters or digits>_<64 letters or digits>"
    );
    let applied = library.store.transact(async |db| {
        let (owner, _) = find_or_make_owner(db).await?;
        let seen = sql!("SELECT coalesce(revoked_at, 0) FROM credentials WHERE secret_hash = ?", ids::sha256(key));
        // Its row goes with its account, and it must not then open the next admin's.
        let attempt = ids::new_id();
        let is_new = settings::get_or_set(db, &format!("bootstrap {}", hex::encode(ids::sha256(key))), &attempt)
            .await?
            == attempt;
        match seen.integer(db).await? {
            Some(0) => {}
            None if is_new => {
                let now = ids::now();
                sql!("UPDATE credentials SET revoked_at = ? WHERE kind = ? AND revoked_at IS NULL", now, BOOTSTRAP)
                    .execute(db)
                    .await?;
                Credential::key(owner, BOOTSTRAP, "Bootstrap key", Scope::Admin, key, now).insert(db).await?;
            }
            _ => tracing::warn!("TEAK_BOOTSTRAP_KEY was revoked and stays so; set a new one"),
        }
        Ok(())
    });
    Ok(applied.await?)
}
