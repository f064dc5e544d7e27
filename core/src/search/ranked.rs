//! Pages of a ranking. Scores move with every write, so the cursor carries the order itself, and any core can go on.

use std::collections::HashSet;

use super::{
    matching::{MAX_RANKED, Search},
    words::Words,
};
use crate::{error::Result, store::Db, write::key_range};

/// How far beyond a page the order is fixed. All 1,000 would make every cursor cost an assistant a page of text.
const FIXED_AHEAD: usize = 100;

/// Cards are given by their number within the account, which takes fewer bytes than a key.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Ranking {
    /// Those already shown, and then those fixed to come next.
    #[prost(uint32, repeated, tag = "1")]
    order: Vec<u32>,
    #[prost(uint32, tag = "2")]
    pub shown: u32,
    /// Cards saved after the first page stay out.
    #[prost(uint32, tag = "3")]
    newest: u32,
}

impl Ranking {
    pub fn start(words: &Words) -> Self {
        Self { newest: words.tally.keys_used as u32, ..Self::default() }
    }

    /// The next `count` cards, each with its position in the order.
    pub async fn next(&mut self, db: &mut Db, words: &Words, search: &Search, count: usize) -> Result<Vec<(u32, i64)>> {
        let base = key_range(words.owner).0;
        let from = |order: &[u32], start: usize| -> Vec<(u32, i64)> {
            (start as u32..).zip(order.iter().skip(start).map(|&number| base + i64::from(number))).collect()
        };
        let mut next = from(&self.order, self.shown as usize);
        if !next.is_empty() {
            let still_listed = search.passing(db, words, next.iter().map(|(_, key)| *key)).await?;
            next.retain(|(_, key)| still_listed.contains(key));
        }
        let fixed = self.order.len();
        if next.len() < count && fixed < MAX_RANKED {
            let wanted = (count - next.len() + FIXED_AHEAD).min(MAX_RANKED - fixed);
            let saved_since = (words.tally.keys_used as u32).saturating_sub(self.newest) as usize;
            let ranking = search.ranking(db, words, fixed + wanted + saved_since.min(MAX_RANKED)).await?;
            let known: HashSet<u32> = self.order.iter().copied().collect();
            let numbers = ranking.into_iter().map(|key| (key - base) as u32);
            self.order.extend(numbers.filter(|number| *number <= self.newest && !known.contains(number)).take(wanted));
            next.extend(from(&self.order, fixed));
        }
        next.truncate(count);
        Ok(next)
    }
}
