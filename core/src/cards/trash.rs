//! Trash, the way back from it, and deleting for good.

use diesel::sql_types::BigInt;
use teak_proto::{Reason, pb};

use super::{Card, storage};
use crate::{
    Library,
    accounts::Actor,
    error::{Result, refuse},
    ids::DAY,
    limits,
    store::{Db, sql},
    write::Tx,
};

pub const KEPT_FOR: i64 = 30 * DAY;

pub async fn delete(
    library: &Library,
    actor: &Actor,
    request: pb::DeleteCardRequest,
) -> Result<pb::DeleteCardResponse> {
    if request.permanent {
        return erase(library, actor, &request.card_id).await.map(|()| pb::DeleteCardResponse {});
    }
    let deleted = library.write(actor, async |tx| {
        let card = storage::live(tx.db, actor.owner, &request.card_id).await?;
        set_trashed(tx, &card, true).await
    });
    deleted.await.map(|()| pb::DeleteCardResponse {})
}

pub async fn restore(
    library: &Library,
    actor: &Actor,
    request: pb::RestoreCardRequest,
) -> Result<pb::RestoreCardResponse> {
    let restored = library.write(actor, async |tx| {
        let card = storage::any(tx.db, actor.owner, &request.card_id).await?;
        set_trashed(tx, &card, false).await
    });
    restored.await.map(|()| pb::RestoreCardResponse {})
}

/// A card for a call that tells Trash apart from what does not exist.
pub async fn outside(db: &mut Db, owner: i64, id: &str) -> Result<Card> {
    let card = Some(storage::any(db, owner, id).await?).filter(|card| card.trashed_at.is_none());
    card.ok_or_else(|| refuse(Reason::Conflict, "the card is in Trash; restore it first"))
}

pub async fn set_trashed(tx: &mut Tx<'_>, before: &Card, trashed: bool) -> Result<()> {
    if before.trashed_at.is_some() == trashed {
        return Ok(());
    }
    if !trashed {
        limits::check_room(tx).await?;
    }
    let mut card = Card { trashed_at: trashed.then_some(tx.now), pin_position: None, ..before.clone() };
    tx.put_card(Some(before), &mut card).await
}

async fn erase(library: &Library, actor: &Actor, id: &str) -> Result<()> {
    actor.require_person("delete for good")?;
    let erased = library.write(actor, async |tx| match storage::any(tx.db, actor.owner, id).await? {
        card if card.trashed_at.is_some() => tx.erase_card(&card).await,
        _ => Err(refuse(Reason::NotInTrash, "only a card in Trash can be deleted for good")),
    });
    erased.await
}

pub async fn empty_expired(library: &Library, now: i64) -> Result<()> {
    let limit = now - KEPT_FOR;
    loop {
        let due = sql!("SELECT owner, key FROM cards WHERE trashed_at < ? LIMIT 1000", limit);
        let due = library.store.read(async |db| due.rows::<(BigInt, BigInt), (i64, i64)>(db).await).await?;
        if due.is_empty() {
            return Ok(());
        }
        for batch in due.chunk_by(|a, b| a.0 == b.0).flat_map(|one_owners| one_owners.chunks(storage::BATCH)) {
            let (actor, keys) = (Actor::teak(batch[0].0), batch.iter().map(|(_, key)| *key).collect::<Vec<_>>());
            let erased = library.write(&actor, async |tx| {
                for card in storage::by_keys(tx.db, &keys).await? {
                    // It may have been restored meanwhile.
                    if card.trashed_at.is_some_and(|at| at < limit) {
                        tx.erase_card(&card).await?;
                    }
                }
                Ok(())
            });
            erased.await?;
        }
    }
}
