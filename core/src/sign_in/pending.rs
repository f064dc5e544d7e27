//! Sign-ins that are under way. Each is found by a secret, of which only the hash is stored.

use anyhow::Context;
use diesel::sql_types::{BigInt, Binary, Nullable, Text};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    error::Result,
    ids,
    store::{Db, Sql, sql},
};

/// Strangers can start these, so beyond this many of a kind the oldest go.
const MAX_OF_A_KIND: i64 = 10_000;

/// What is remembered of one kind of sign-in. It holds no secret.
pub trait State: Serialize + DeserializeOwned {
    const KIND: &str;
    const LIFETIME: i64;
}

pub struct Pending<S> {
    hash: Vec<u8>,
    pub owner: Option<i64>,
    pub state: S,
    pub expires_at: i64,
}

impl<S: State> Pending<S> {
    pub fn new(secret: &str, owner: Option<i64>, state: S) -> Self {
        Self { hash: ids::sha256(secret).into(), owner, state, expires_at: ids::now() + S::LIFETIME }
    }

    fn encoded(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.state).context("cannot encode a sign-in")?)
    }

    /// `alias` is a second secret to find it by. False means that this one is taken.
    pub async fn insert(&self, db: &mut Db, alias: Option<&str>) -> Result<bool> {
        let oldest_kept = sql!(
            "SELECT expires_at FROM pending WHERE kind = ? ORDER BY expires_at DESC LIMIT 1 OFFSET ?",
            S::KIND,
            MAX_OF_A_KIND - 1
        );
        sql!("DELETE FROM pending WHERE kind = ? AND expires_at <= (?)", S::KIND, oldest_kept).execute(db).await?;
        let insert = sql!(
            "INSERT INTO pending (hash, kind, alias, owner, state, expires_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            self.hash.clone(),
            S::KIND,
            alias.map(ids::sha256),
            self.owner,
            self.encoded()?,
            self.expires_at,
        );
        Ok(insert.execute(db).await? == 1)
    }

    /// `None` once it has expired. Within a transaction, nobody else can use it until that ends.
    pub async fn find(db: &mut Db, secret: &str) -> Result<Option<Self>> {
        Ok(Self::select(db, sql!("hash = ?", ids::sha256(secret))).await?.filter(|found| !found.has_expired()))
    }

    /// As `find`, but also when it has expired.
    pub async fn by_alias(db: &mut Db, alias: &str) -> Result<Option<Self>> {
        Self::select(db, sql!("alias = ?", ids::sha256(alias))).await
    }

    async fn select(db: &mut Db, which: Sql) -> Result<Option<Self>> {
        let lock = if db.is_postgres() { sql!("FOR UPDATE") } else { sql!("") };
        let row =
            sql!("SELECT hash, owner, state, expires_at FROM pending WHERE ? AND kind = ? ?", which, S::KIND, lock);
        let row = row.row::<(Binary, Nullable<BigInt>, Text, BigInt), (_, _, String, _)>(db).await?;
        let Some((hash, owner, state, expires_at)) = row else { return Ok(None) };
        Ok(Some(Self { hash, owner, state: serde_json::from_str(&state).context("a sign-in is damaged")?, expires_at }))
    }

    pub fn has_expired(&self) -> bool {
        self.expires_at <= ids::now()
    }

    pub async fn save(&self, db: &mut Db) -> Result<()> {
        sql!("UPDATE pending SET owner = ?, state = ? WHERE hash = ?", self.owner, self.encoded()?, self.hash.clone())
            .execute(db)
            .await
            .map(drop)
    }

    pub async fn remove(&self, db: &mut Db) -> Result<()> {
        sql!("DELETE FROM pending WHERE hash = ?", self.hash.clone()).execute(db).await.map(drop)
    }
}
