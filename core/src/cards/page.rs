//! A page of cards, which ends at a count or at a size.

use prost::Message;
use teak_proto::pb;

use super::{Card, storage};
use crate::{
    error::{Result, invalid},
    store::Db,
};

#[derive(Clone, Copy)]
pub struct Size {
    pub cards: usize,
    bytes: usize,
}

impl Size {
    pub const LARGEST: Self = Self { cards: 100, bytes: 8 << 20 };

    /// Zero means the default.
    pub fn new(limit: u32, max_bytes: u32) -> Result<Self> {
        let cards = if limit == 0 { 50 } else { limit as usize };
        if cards > Self::LARGEST.cards {
            return Err(invalid(format!("limit: must be from 1 to {}", Self::LARGEST.cards)));
        }
        let bytes = if max_bytes == 0 { usize::MAX } else { max_bytes as usize };
        Ok(Self { cards, bytes: bytes.min(Self::LARGEST.bytes) })
    }
}

/// Shows the cards with the first of `keys`, and says how many keys that used. A key without a card is passed over.
pub async fn fill(
    db: &mut Db,
    keys: impl Iterator<Item = i64>,
    size: Size,
    show: impl Fn(Card) -> pb::Card,
) -> Result<(Vec<pb::Card>, usize)> {
    let (mut items, mut bytes, mut used) = (Vec::new(), 0, 0);
    for batch in keys.take(size.cards).collect::<Vec<_>>().chunks(storage::BATCH) {
        let mut cards = storage::by_keys(db, batch).await?.into_iter().peekable();
        for &key in batch {
            if let Some(item) = cards.next_if(|card| card.key == key).map(&show) {
                bytes += item.encoded_len();
                if bytes > size.bytes && !items.is_empty() {
                    return Ok((items, used));
                }
                items.push(item);
            }
            used += 1;
        }
    }
    Ok((items, used))
}

/// The last place that a page used, if any are left over.
pub fn last_before_more<P>(places: &[P], used: usize) -> Option<&P> {
    places[..used].last().filter(|_| used < places.len())
}
