//! Trash, and the way back from it.

use teak_proto::pb;

use super::{Card, storage};
use crate::{Library, accounts::Actor, error::Result, write::Tx};

pub async fn delete(
    library: &Library,
    actor: &Actor,
    request: pb::DeleteCardRequest,
) -> Result<pb::DeleteCardResponse> {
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

pub async fn set_trashed(tx: &mut Tx<'_>, before: &Card, trashed: bool) -> Result<()> {
    if before.trashed_at.is_some() == trashed {
        return Ok(());
    }
    let mut card = Card { trashed_at: trashed.then_some(tx.now), pin_position: None, ..before.clone() };
    tx.put_card(Some(before), &mut card).await
}
