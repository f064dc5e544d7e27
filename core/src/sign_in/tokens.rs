//! The secrets of credentials that expire: web sign-ins, apps and devices.

use diesel::sql_types::{BigInt, Nullable, Text};
use teak_proto::pb;

use crate::{
    accounts::{credential::Credential, users},
    error::Result,
    ids::{self, DAY, HOUR, SECOND},
    store::{Db, sql},
};

pub const ACCESS: &str = "access";
pub const REFRESH: &str = "refresh";
pub const SESSION: &str = "session";

pub const ACCESS_LIFETIME: i64 = HOUR;
const SESSION_LIFETIME: i64 = 30 * DAY;

/// Gives the time that it expires.
async fn add(db: &mut Db, credential: &Credential, kind: &str, token: &str, lifetime: i64) -> Result<i64> {
    let expires_at = ids::now() + lifetime;
    sql!(
        "INSERT INTO tokens (hash, credential, kind, expires_at) VALUES (?, ?, ?, ?)",
        ids::sha256(token),
        &credential.id,
        kind,
        expires_at
    )
    .execute(db)
    .await?;
    Ok(expires_at)
}

/// A live token's credential, and when the token was replaced if it has been.
pub async fn find(db: &mut Db, kind: &str, token: &str) -> Result<Option<(Credential, Option<i64>)>> {
    let row = sql!(
        "SELECT credential, used_at FROM tokens WHERE hash = ? AND kind = ? AND expires_at > ?",
        ids::sha256(token),
        kind,
        ids::now()
    );
    let Some((id, used_at)) = row.row::<(Text, Nullable<BigInt>), (String, Option<i64>)>(db).await? else {
        return Ok(None);
    };
    Ok(Credential::live(db, &id).await?.map(|credential| (credential, used_at)))
}

/// Marks a refresh token as replaced. Of several calls at once, only one gets true.
pub async fn use_up(db: &mut Db, token: &str) -> Result<bool> {
    let mark = sql!("UPDATE tokens SET used_at = ? WHERE hash = ? AND used_at IS NULL", ids::now(), ids::sha256(token));
    Ok(mark.execute(db).await? == 1)
}

pub async fn pair(
    db: &mut Db,
    credential: &Credential,
    [access_token, refresh_token]: [String; 2],
    refresh_lifetime: i64,
) -> Result<pb::Tokens> {
    add(db, credential, ACCESS, &access_token, ACCESS_LIFETIME).await?;
    add(db, credential, REFRESH, &refresh_token, refresh_lifetime).await?;
    Ok(pb::Tokens { access_token, refresh_token, expires_in: (ACCESS_LIFETIME / SECOND) as u32 })
}

/// A web sign-in has the person's full scope.
pub async fn session(db: &mut Db, owner: i64, kind: &str) -> Result<pb::Session> {
    let scope = users::by_key(db, owner).await?.full_scope();
    let (credential, token) =
        (Credential::new(owner, kind, "Web app", scope).insert(db).await?, ids::new_secret("tsw_"));
    Ok(pb::Session { expires_at: add(db, &credential, SESSION, &token, SESSION_LIFETIME).await?, token })
}
