//! Goes over many cards in steps that are short enough for a save to wait behind.

use std::time::{Duration, Instant};

use crate::{
    cards::{Card, storage},
    error::Result,
    store::{Sql, sql},
    write::Tx,
};

const STEP: Duration = Duration::from_millis(30);
const MAX_CARDS: usize = 500;

/// Visits, in order, the cards beyond the key `after` that `chosen` selects as `card`. If the step ends before they
/// do, it gives the key to go on after.
pub async fn walk(
    tx: &mut Tx<'_>,
    chosen: Sql,
    after: i64,
    mut visit: impl AsyncFnMut(&mut Tx, Card) -> Result<()>,
) -> Result<Option<i64>> {
    let keys =
        sql!("SELECT card FROM (?) chosen WHERE card > ? ORDER BY card LIMIT ?", chosen, after, MAX_CARDS as i64);
    let keys = keys.planned_each_time().integers(tx.db).await?;
    let started = Instant::now();
    for batch in keys.chunks(storage::BATCH) {
        for card in storage::by_keys(tx.db, batch).await? {
            let key = card.key;
            visit(tx, card).await?;
            if started.elapsed() > STEP {
                return Ok(Some(key));
            }
        }
    }
    Ok(keys.get(MAX_CARDS - 1).copied())
}
