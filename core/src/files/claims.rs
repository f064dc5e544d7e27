//! Which card or book a stored file belongs to.

use std::collections::BTreeSet;

use teak_proto::Reason;

use super::{Purpose, STORED, Stored, cleanup};
use crate::{
    error::{Result, invalid, refuse},
    store::{Db, Sql, sql},
    write::Tx,
};

/// The account's own upload, once its bytes are stored. `field` is where its key was sent.
pub async fn uploaded(db: &mut Db, owner: i64, field: &str, key: &str, purpose: Purpose) -> Result<Stored> {
    if !key.starts_with(&format!("{owner}-")) {
        return Err(refuse(
            Reason::InvalidStorageKey,
            format!("{field}: this is not the key of one of this account's uploads"),
        ));
    }
    let file = Stored::load(db, key).await?.filter(|file| file.state == STORED && file.purpose == purpose.word());
    file.ok_or_else(|| invalid(format!("{field}: no such file has been uploaded under this key")))
}

/// Refuses an upload that cannot be taken.
pub async fn check_free(tx: &mut Tx<'_>, field: &str, key: &str, purpose: Purpose) -> Result<Stored> {
    match uploaded(tx.db, tx.actor.owner, field, key, purpose).await? {
        Stored { holder: Some(_), .. } => {
            Err(refuse(Reason::Conflict, format!("{field}: this file is in use already")))
        }
        file => Ok(file),
    }
}

/// The name that it is downloaded under.
pub async fn rename(db: &mut Db, key: &str, name: &str) -> Result<()> {
    sql!("UPDATE files SET name = ? WHERE key = ?", name, key).execute(db).await.map(drop)
}

/// Gives a card or a book the files that it now names, and discards those that it no longer does.
pub async fn update(tx: &mut Tx<'_>, holder: i64, old: BTreeSet<&str>, new: BTreeSet<&str>) -> Result<()> {
    let among = |keys: BTreeSet<&str>| (!keys.is_empty()).then(|| sql!("key IN (?)", Sql::join(keys, ", ")));
    if let Some(gained) = among(&new - &old) {
        sql!("UPDATE files SET holder = ? WHERE ?", holder, gained).execute(tx.db).await?;
    }
    if let Some(lost) = among(&old - &new) {
        cleanup::discard(tx.db, lost).await?;
        tx.has_discarded = true;
    }
    Ok(())
}

/// For a book, which has too many pictures to name them.
pub async fn replace_made(tx: &mut Tx<'_>, holder: i64, keys: &[String]) -> Result<()> {
    tx.has_discarded |=
        cleanup::discard(tx.db, sql!("holder = ? AND purpose = ?", holder, Purpose::Made.word())).await? > 0;
    update(tx, holder, BTreeSet::new(), keys.iter().map(String::as_str).collect()).await
}
