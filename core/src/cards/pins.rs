//! The few cards that are kept at the top, in an order of the person's own.

use diesel::sql_types::{BigInt, Nullable};
use teak_proto::{Reason, pb};

use super::{Card, storage, view};
use crate::{
    Library,
    accounts::Actor,
    error::{Result, invalid, refuse},
    store::sql,
    write::Tx,
};

pub const MAX_PINS: i64 = 12;

pub async fn set(tx: &mut Tx<'_>, card: &mut Card, pinned: bool) -> Result<()> {
    if !pinned {
        card.pin_position = None;
    } else if card.archived_at.is_some() {
        return Err(refuse(Reason::Conflict, "an archived card cannot be pinned"));
    } else if card.pin_position.is_none() {
        let pins = sql!(
            "SELECT count(*), min(pin_position) FROM cards WHERE owner = ? AND pin_position IS NOT NULL",
            tx.owner()
        );
        let (count, first) =
            pins.row::<(BigInt, Nullable<BigInt>), (i64, Option<i64>)>(tx.db).await?.unwrap_or_default();
        if count >= MAX_PINS {
            return Err(refuse(
                Reason::PinLimitReached,
                format!("{MAX_PINS} cards are pinned already; unpin one first"),
            ));
        }
        card.pin_position = Some(first.map_or(0, |first| first - 1));
    }
    Ok(())
}

/// Pins a card behind the others, and says whether there was room.
pub async fn append(tx: &mut Tx<'_>, card: &mut Card) -> Result<bool> {
    let positions = sql!("SELECT pin_position FROM cards WHERE owner = ? AND pin_position IS NOT NULL", tx.owner());
    let positions = positions.integers(tx.db).await?;
    if card.pin_position.is_none() && (positions.len() as i64) < MAX_PINS {
        card.pin_position = Some(positions.into_iter().max().map_or(0, |last| last + 1));
    }
    Ok(card.pin_position.is_some())
}

pub async fn reorder(
    library: &Library,
    actor: &Actor,
    request: pb::ReorderPinsRequest,
) -> Result<pb::ReorderPinsResponse> {
    let groups: Vec<_> = request.include().collect();
    let items = library.write(actor, async |tx| {
        let keys = sql!(
            "SELECT key FROM cards WHERE owner = ? AND pin_position IS NOT NULL ORDER BY pin_position",
            actor.owner
        );
        let keys = keys.integers(tx.db).await?;
        let mut pins = storage::by_keys(tx.db, &keys).await?;
        let positions: Vec<_> = pins.iter().map(|card| card.pin_position).collect();
        let place = |card: &Card| request.card_ids.iter().position(|id| *id == card.id);
        let named = pins.iter().filter_map(place).count();
        // No list shows a hidden pin, so it need not be named.
        if named != request.card_ids.len() || pins.iter().any(|card| place(card).is_none() && !card.is_hidden()) {
            return Err(invalid("cardIds: must name each pinned card exactly once"));
        }
        pins.sort_by_key(|card| place(card).unwrap_or(usize::MAX));
        for (card, pin_position) in pins.iter_mut().zip(positions) {
            let before = card.clone();
            card.pin_position = pin_position;
            tx.put_card(Some(&before), card).await?;
        }
        Ok(pins.into_iter().take(named).map(|card| view::listed(library, card, &groups)).collect())
    });
    Ok(pb::ReorderPinsResponse { items: items.await? })
}
