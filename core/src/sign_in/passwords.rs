//! Passwords.

use anyhow::{Context, anyhow};
use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier, password_hash::SaltString};
use teak_proto::{Reason, pb};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use super::{throttle::GUESSES, tokens};
use crate::{
    Library,
    accounts::{
        Actor, Visitor,
        credential::{self, WEB, WEB_BY_LINK},
        profile, users,
    },
    error::{Error, Result, invalid, refuse},
    store::sql,
    text,
};

const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 256;

/// Each hash takes a core and 19 MiB, so few run at once.
async fn with_argon2<T: Send + 'static>(
    password: &str,
    work: impl FnOnce(Argon2, &[u8]) -> T + Send + 'static,
) -> Result<T> {
    static TURNS: Semaphore = Semaphore::const_new(2);
    // Keyboards differ in how they write one letter.
    let (turn, password) = (TURNS.acquire().await, text::cut(password, MAX_CHARS + 1).nfkc().collect::<String>());
    let hashed = tokio::task::spawn_blocking(move || (work(Argon2::default(), password.as_bytes()), turn).0);
    Ok(hashed.await.context("cannot hash a password")?)
}

async fn hash(password: &str) -> Result<String> {
    let hashed = with_argon2(password, |argon2, password| {
        let salt = SaltString::encode_b64(&rand::random::<[u8; 16]>())?;
        argon2.hash_password(password, &salt).map(|hash| hash.to_string())
    });
    Ok(hashed.await?.map_err(|fault| anyhow!("cannot hash a password: {fault}"))?)
}

/// It takes as long without a `stored` hash, so the time does not tell who has an account.
async fn is_right(password: &str, stored: Option<String>) -> Result<bool> {
    let Some(stored) = stored else { return hash(password).await.map(|_| false) };
    with_argon2(password, move |argon2, password| {
        PasswordHash::new(&stored).is_ok_and(|hash| argon2.verify_password(password, &hash).is_ok())
    })
    .await
}

pub async fn sign_in(
    library: &Library,
    visitor: &Visitor,
    request: pb::SignInWithPasswordRequest,
) -> Result<pb::SignInWithPasswordResponse> {
    let attempt = async {
        let account = match library.store.read(async |db| users::by_email(db, &request.email).await).await {
            Err(Error::Refused(_)) => None,
            found => Some(found?),
        };
        let wrong = || refuse(Reason::Unauthorized, "the e-mail address or the password is wrong");
        let is_right =
            is_right(&request.password, account.as_ref().and_then(|account| account.password_hash.clone())).await?;
        let account = account.filter(|_| is_right).ok_or_else(wrong)?;
        let actor = Actor::teak(account.key);
        let session = library.write(&actor, async |tx| {
            // It may have been changed while it was checked.
            if users::by_key(tx.db, account.key).await?.password_hash != account.password_hash {
                return Err(wrong());
            }
            tokens::session(tx.db, account.key, WEB).await
        });
        session.await
    };
    let session = GUESSES.unless_right(library, visitor.address, attempt).await?;
    Ok(pb::SignInWithPasswordResponse { session: Some(session) })
}

pub async fn set(library: &Library, actor: &Actor, request: pb::SetPasswordRequest) -> Result<pb::SetPasswordResponse> {
    let known = library.store.read(async |db| {
        Ok((users::by_key(db, actor.owner).await?, profile::of(db, actor.owner, actor.client_id()).await?))
    });
    let (account, profile) = known.await?;
    // A password gives a web sign-in, which has the full scope.
    actor.require(account.full_scope())?;
    if !(MIN_CHARS..=MAX_CHARS).contains(&request.new_password.chars().count()) {
        return Err(invalid(format!("newPassword: must be {MIN_CHARS} to {MAX_CHARS} characters")));
    }
    if profile.needs_current_password {
        let attempt = async {
            is_right(&request.current_password, account.password_hash)
                .await?
                .then_some(())
                .ok_or_else(|| invalid("currentPassword: is wrong"))
        };
        GUESSES.unless_right(library, actor.address, attempt).await?;
    }
    let hash = hash(&request.new_password).await?;
    let stored = library.store.transact(async |db| {
        sql!("UPDATE accounts SET password_hash = ? WHERE key = ? AND deleted_at IS NULL", hash, actor.owner)
            .execute(db)
            .await?;
        credential::revoke(
            db,
            sql!("owner = ? AND kind IN (?, ?) AND id <> ?", actor.owner, WEB, WEB_BY_LINK, actor.client_id()),
        )
        .await
    });
    stored.await.map(|_| pb::SetPasswordResponse {})
}
