//! One client of an account: a key, an app's grant, a device or a web sign-in.

use diesel::prelude::*;
use diesel_async::RunQueryDsl;
use teak_proto::pb::Scope;

use crate::{
    error::Result,
    ids,
    store::{Db, Sql, schema::credentials, sql},
};

pub const API: &str = "api";
pub const CONNECT: &str = "connect";
/// An API key that the operator chose. It is outside the cap.
pub const BOOTSTRAP: &str = "bootstrap";
pub const APP: &str = "app";
pub const BUILT_IN_APP: &str = "built-in app";
pub const DEVICE: &str = "device";
pub const WEB: &str = "web";
/// A web sign-in from a one-time link, which is how a forgotten password is replaced.
pub const WEB_BY_LINK: &str = "web by link";

#[derive(Queryable, Insertable)]
#[diesel(table_name = credentials)]
pub struct Credential {
    pub id: String,
    pub owner: i64,
    pub kind: String,
    pub name: String,
    pub scope: String,
    pub prefix: String,
    pub secret_hash: Option<Vec<u8>>,
    pub client_id: Option<String>,
    pub redirect_host: Option<String>,
    pub created_at: i64,
    pub last_used_at: Option<i64>,
    pub revoked_at: Option<i64>,
}

impl Credential {
    /// One that works through tokens.
    pub fn new(owner: i64, kind: &str, name: &str, scope: Scope) -> Self {
        Self {
            id: ids::new_id(),
            owner,
            kind: kind.into(),
            name: name.into(),
            scope: scope.word().into(),
            prefix: String::new(),
            secret_hash: None,
            client_id: None,
            redirect_host: None,
            created_at: ids::now(),
            last_used_at: None,
            revoked_at: None,
        }
    }

    pub fn key(owner: i64, kind: &str, name: &str, scope: Scope, secret: &str, created_at: i64) -> Self {
        // An API key's last part is its secret. The parts before it only tell keys apart.
        let prefix = if kind == CONNECT { &secret[..10] } else { secret.rsplit_once('_').map_or("", |parts| parts.0) };
        let secret_hash = Some(ids::sha256(secret).into());
        Self { prefix: prefix.into(), secret_hash, created_at, ..Self::new(owner, kind, name, scope) }
    }

    pub async fn insert(self, db: &mut Db) -> Result<Self> {
        diesel::insert_into(credentials::table).values(&self).execute(db).await?;
        Ok(self)
    }

    /// `None` once it is revoked.
    pub async fn live(db: &mut Db, id: &str) -> Result<Option<Self>> {
        Ok(credentials::table.find(id).filter(credentials::revoked_at.is_null()).get_result(db).await.optional()?)
    }

    pub fn scope(&self) -> Scope {
        self.scope.parse().unwrap_or_default()
    }

    pub fn is_assistant(&self) -> bool {
        self.kind == CONNECT || self.kind == APP || (self.kind == DEVICE && self.scope() <= Scope::Write)
    }
}

/// Gives how many matched. One that is revoked already keeps its time.
pub async fn revoke(db: &mut Db, which: Sql) -> Result<usize> {
    sql!("UPDATE credentials SET revoked_at = coalesce(revoked_at, ?) WHERE ?", ids::now(), which).execute(db).await
}
