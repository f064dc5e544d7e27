//! The best matches on SQLite: every holder is scored from the index alone, and only the best are then looked up.

use std::cmp::Ordering;

use diesel::sql_types::Text;

use super::{
    Index, Need, Words,
    bm25::Hit,
    patterns::{AND_MORE, Pattern},
    sqlite,
};
use crate::{
    error::Result,
    store::{Db, Sql, sql},
    write::key_range,
};

/// Enough for the statement of a search with no qualifier. Longer ones come in too many forms to keep prepared.
const PLAIN_PARTS: usize = 24;

pub async fn best(
    db: &mut Db,
    words: &Words,
    patterns: &[Pattern],
    need: Need,
    condition: Sql,
    limit: usize,
) -> Result<Vec<(i64, f64)>> {
    let better = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(b.number.cmp(&a.number));
    let key = |hit: &Hit| key_range(words.owner).0 + i64::from(hit.number);
    let mut hits = scored(db, words, patterns, need).await?;
    let (mut best, mut checked) = (Vec::new(), 0);
    while best.len() < limit && checked < hits.len() {
        // Twice as many as should be enough, going by the share that has passed.
        let size = if checked == 0 { limit } else { 2 * (limit - best.len()) * checked / best.len().max(1) };
        let rest = &mut hits[checked..];
        let size = size.min(rest.len());
        rest.select_nth_unstable_by(size - 1, better);
        let batch = &mut rest[..size];
        batch.sort_unstable_by_key(|hit| hit.number);
        let passing = passing(db, words.index, batch.iter().map(key), condition.clone()).await?;
        best.extend(batch.iter().filter(|hit| passing.binary_search(&key(hit)).is_ok()));
        checked += size;
    }
    best.sort_unstable_by(better);
    Ok(best.iter().take(limit).map(|hit| (key(hit), hit.score.into())).collect())
}

async fn scored(db: &mut Db, words: &Words, patterns: &[Pattern], need: Need) -> Result<Vec<Hit>> {
    let mut all = Vec::new();
    for (number, pattern) in patterns.iter().enumerate() {
        let mut hits = Vec::new();
        for word in words_in(pattern) {
            hits = add(hits, sqlite::hits(db, words, &word).await?, Need::One);
        }
        all = add(all, hits, if number == 0 { Need::One } else { need });
        if need == Need::Every && all.is_empty() {
            break;
        }
    }
    Ok(all)
}

/// A word that is being typed scores by itself, and again among all that begin with it.
fn words_in(pattern: &Pattern) -> Vec<Pattern> {
    let Pattern::OneOf(tokens) = pattern else { return vec![pattern.clone()] };
    let kinds = tokens.chunk_by(|a, b| a.ends_with(AND_MORE) == b.ends_with(AND_MORE));
    kinds.map(|tokens| Pattern::OneOf(tokens.to_vec())).collect()
}

/// Adds up the scores of two lists that are in the order of their keys.
fn add(left: Vec<Hit>, right: Vec<Hit>, need: Need) -> Vec<Hit> {
    if need == Need::One && left.is_empty() {
        return right;
    }
    let (mut sum, mut left, mut right) = (Vec::new(), &left[..], &right[..]);
    while let (Some(&a), Some(&b)) = (left.first(), right.first()) {
        let order = a.number.cmp(&b.number);
        match order {
            Ordering::Equal => sum.push(Hit { score: a.score + b.score, ..a }),
            _ if need == Need::Every => {}
            Ordering::Less => sum.push(a),
            Ordering::Greater => sum.push(b),
        }
        (left, right) = (&left[usize::from(order.is_le())..], &right[usize::from(order.is_ge())..]);
    }
    if need == Need::One {
        sum.extend(left.iter().chain(right));
    }
    sum
}

/// Those of the keys that pass, in order.
async fn passing(db: &mut Db, index: Index, keys: impl Iterator<Item = i64>, condition: Sql) -> Result<Vec<i64>> {
    // As one value, which is several times quicker to read than a row for each.
    let passing = sql!(
        "SELECT json_group_array(c.key) FROM ? asked CROSS JOIN ? c ON c.key = asked.value WHERE ?",
        Sql::table_of(keys),
        index.subjects(),
        condition
    );
    let passing = passing.kept_if_short(PLAIN_PARTS).row::<Text, String>(db).await?.unwrap_or_default();
    let mut passing: Vec<i64> = serde_json::from_str(&passing).map_err(anyhow::Error::from)?;
    passing.sort_unstable();
    Ok(passing)
}
