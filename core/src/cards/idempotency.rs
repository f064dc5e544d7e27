//! Makes a retried call give its first answer again.

use anyhow::Context;
use diesel::sql_types::Binary;
use prost::{Message, Name};
use teak_proto::Reason;

use crate::{
    error::{Result, refuse},
    ids::{self, DAY},
    store::{Db, sql},
    text,
    write::Tx,
};

const KEPT_FOR: i64 = DAY;

pub struct Key {
    key_hash: [u8; 32],
    request_hash: [u8; 32],
}

impl Key {
    /// A blank key is none.
    pub fn new<M: Message + Name>(key: &str, request: &M) -> Option<Self> {
        let key_hash = ids::sha256(text::non_blank(key)?);
        Some(Self { key_hash, request_hash: ids::sha256([M::NAME.as_bytes(), &request.encode_to_vec()].concat()) })
    }
}

/// The answer commits with the change. So a failed call leaves its key free, and a retry that arrives while the first
/// call runs waits for it and gets its answer.
pub async fn once<T: Message + Default>(
    tx: &mut Tx<'_>,
    key: Option<Key>,
    work: impl AsyncFnOnce(&mut Tx) -> Result<T>,
) -> Result<T> {
    let Some(Key { key_hash, request_hash }) = key else { return work(tx).await };
    let this = sql!("owner = ? AND key_hash = ?", tx.owner(), key_hash);
    sql!("DELETE FROM idempotency WHERE ? AND created_at < ?", this.clone(), tx.now - KEPT_FOR).execute(tx.db).await?;
    let earlier = sql!("SELECT request_hash, response FROM idempotency WHERE ?", this);
    match earlier.row::<(Binary, Binary), (Vec<u8>, Vec<u8>)>(tx.db).await? {
        Some((hash, response)) if hash == request_hash => {
            Ok(T::decode(&*response).context("a stored answer is damaged")?)
        }
        Some(_) => Err(refuse(Reason::Conflict, "this idempotency key was used for a different request")),
        None => {
            let response = work(tx).await?;
            let record = sql!(
                "INSERT INTO idempotency (owner, key_hash, request_hash, created_at, response) VALUES (?, ?, ?, ?, ?)",
                tx.owner(),
                key_hash,
                request_hash,
                tx.now,
                response.encode_to_vec(),
            );
            record.execute(tx.db).await?;
            Ok(response)
        }
    }
}

pub async fn forget_expired(db: &mut Db, now: i64) -> Result<()> {
    sql!("DELETE FROM idempotency WHERE created_at < ?", now - KEPT_FOR).execute(db).await.map(drop)
}
