//! One-time links, by which an admin lets a person in.

use serde::{Deserialize, Serialize};
use teak_proto::{Reason, pb};

use super::{
    pending::{Pending, State},
    throttle::GUESSES,
    tokens,
};
use crate::{
    Library,
    accounts::{Actor, Visitor, credential::WEB_BY_LINK, users},
    error::{Result, refuse},
    ids::{self, DAY},
    store::{Db, sql},
};

#[derive(Serialize, Deserialize)]
struct Link {}

impl State for Link {
    const KIND: &str = "link";
    const LIFETIME: i64 = DAY;
}

pub async fn make(library: &Library, db: &mut Db, owner: i64) -> Result<pb::CreateSignInLinkResponse> {
    sql!("DELETE FROM pending WHERE kind = ? AND owner = ?", Link::KIND, owner).execute(db).await?;
    let token = ids::new_secret("tsl_");
    let link = Pending::new(&token, Some(owner), Link {});
    link.insert(db, None).await?;
    let url = format!("{}/sign-in/link?token={token}", library.config.public_url);
    Ok(pb::CreateSignInLinkResponse { url, expires_at: link.expires_at })
}

/// The account that a link opens, and when the link expires.
pub async fn find(db: &mut Db, token: &str) -> Result<(i64, i64)> {
    let link = Pending::<Link>::find(db, token).await?.and_then(|link| Some((link.owner?, link.expires_at)));
    link.ok_or_else(|| refuse(Reason::NotFound, "this link has been used or has expired; ask an admin for a new one"))
}

/// Uses up the link that [`find`] described, if it is still there.
pub async fn use_up(db: &mut Db, (owner, expires_at): (i64, i64)) -> Result<bool> {
    let remove =
        sql!("DELETE FROM pending WHERE kind = ? AND owner = ? AND expires_at = ?", Link::KIND, owner, expires_at);
    Ok(remove.execute(db).await? > 0)
}

pub async fn create(
    library: &Library,
    actor: &Actor,
    request: pb::CreateSignInLinkRequest,
) -> Result<pb::CreateSignInLinkResponse> {
    let made = library.store.transact(async |db| {
        let owner = if request.email.is_empty() { actor.owner } else { users::by_email(db, &request.email).await?.key };
        make(library, db, owner).await
    });
    made.await
}

pub async fn describe(
    library: &Library,
    visitor: &Visitor,
    request: pb::DescribeSignInLinkRequest,
) -> Result<pb::DescribeSignInLinkResponse> {
    let attempt = library.store.read(async |db| {
        let (owner, _) = find(db, &request.token).await?;
        users::by_key(db, owner).await
    });
    Ok(pb::DescribeSignInLinkResponse { email: GUESSES.unless_right(library, visitor.address, attempt).await?.email })
}

pub async fn sign_in(
    library: &Library,
    visitor: &Visitor,
    request: pb::SignInWithLinkRequest,
) -> Result<pb::SignInWithLinkResponse> {
    let attempt = library.store.transact(async |db| {
        let link = find(db, &request.token).await?;
        use_up(db, link).await?;
        tokens::session(db, link.0, WEB_BY_LINK).await
    });
    Ok(pb::SignInWithLinkResponse { session: Some(GUESSES.unless_right(library, visitor.address, attempt).await?) })
}
