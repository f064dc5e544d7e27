//! A page of cards, which ends at a count or at a size.

use prost::Message;
use teak_proto::pb;

use super::{Card, storage};
use crate::{
    error::{Result, invalid},
    store::Db,
};

/// Loaded at a time, so that a page of large cards that ends early was not all in memory first.
const BATCH: usize = 25;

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

/// Shows the cards at the first of `places`. If any are left over, it also gives the last place shown.
pub async fn fill<P: Copy>(
    db: &mut Db,
    places: &[P],
    key: impl Fn(&P) -> i64,
    size: Size,
    show: impl Fn(Card) -> pb::Card,
) -> Result<(Vec<pb::Card>, Option<P>)> {
    let (mut items, mut bytes, mut used) = (Vec::new(), 0, 0);
    'page: for batch in places[..size.cards.min(places.len())].chunks(BATCH) {
        let mut cards = storage::by_keys(db, &batch.iter().map(&key).collect::<Vec<_>>()).await?.into_iter().peekable();
        for place in batch {
            if let Some(item) = cards.next_if(|card| card.key == key(place)).map(&show) {
                bytes += item.encoded_len();
                if bytes > size.bytes && !items.is_empty() {
                    break 'page;
                }
                items.push(item);
            }
            used += 1;
        }
    }
    Ok((items, (used < places.len()).then(|| places[used - 1])))
}
