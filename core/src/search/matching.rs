//! Which cards a search finds in each mode, and how well each matches.

use std::collections::{HashMap, HashSet};

use teak_proto::pb::{SearchMode, Similarity};

use super::{
    condition::{self, Condition, Text},
    filters::Filters,
    meaning::{self, Closeness},
    order::{Among, Order, Place, Stretch},
    query::{Anchor, Term},
    words::{Need, Words, patterns},
};
use crate::{
    Library,
    error::Result,
    store::{Db, Sql, sql},
};

pub const MAX_RANKED: usize = 1000;
/// How many cards may be found by meaning alone when the list is not ranked.
const MAX_NEAR: usize = 200;
/// How many cards are looked through at first for each that a page needs.
const FIRST_STRETCH: usize = 32;

pub struct Search {
    filters: Filters,
    /// The mode that runs, which is keyword while meaning cannot be had.
    pub mode: SearchMode,
    pub similarity: Option<Similarity>,
    closeness: Option<Closeness>,
}

impl Search {
    /// Runs the model if the search needs it. It holds no connection while that runs.
    pub async fn prepare(library: &Library, owner: i64, mut filters: Filters, asked: SearchMode) -> Result<Self> {
        let keyword = (SearchMode::Keyword, None, None);
        let as_written = |words: &Words| filters.condition(words, Text::LookedUp);
        let (mode, similarity, closeness) = match filters.anchor.clone() {
            Some(Anchor::Card(id)) => {
                let (similarity, closeness) = Closeness::to_card(library, owner, &id, &as_written).await?;
                (SearchMode::Semantic, Some(similarity), Some(closeness))
            }
            Some(Anchor::Mood(mood)) => match Closeness::to_text(library, owner, &mood, &as_written).await? {
                Some(closeness) => (SearchMode::Semantic, None, Some(closeness)),
                None => {
                    mood.split_whitespace().for_each(|word| filters.require(Term::Word(word.into()).into()));
                    filters.anchor = None;
                    keyword
                }
            },
            None if asked == SearchMode::Keyword || !library.meaning.is_ready() => keyword,
            None => {
                let mode = if asked == SearchMode::Semantic { asked } else { SearchMode::Hybrid };
                let texts = filters.tree.gist();
                if texts.iter().any(|term| matches!(term, Term::Word(_) | Term::Begun(_))) {
                    let text = texts.iter().filter_map(|term| term.text()).collect::<Vec<_>>().join(" ");
                    let but_for_words = |words: &Words| filters.condition(words, Text::WordsHold);
                    let closeness = Closeness::to_text(library, owner, &text, &but_for_words).await?;
                    closeness.map_or(keyword, |closeness| (mode, None, Some(closeness)))
                } else {
                    (mode, None, None)
                }
            }
        };
        if closeness.is_some() || !filters.texts().is_empty() {
            super::count(mode);
        }
        Ok(Self { filters, mode, similarity, closeness })
    }

    pub fn can_rank(&self) -> bool {
        self.closeness.is_some() || !self.filters.texts().is_empty()
    }

    /// The words that are worth marking in a result.
    pub fn marked_words(&self, words: &Words) -> Vec<patterns::Pattern> {
        patterns::partial(&self.filters.texts(), words.tally.languages)
    }

    /// What a card must pass even when it is found by meaning or by some of the words.
    pub fn binding(&self, words: &Words) -> Condition {
        let words_are_the_meaning = self.filters.anchor.is_none() && self.closeness.is_some();
        self.filters.condition(words, if words_are_the_meaning { Text::WordsHold } else { Text::LookedUp })
    }

    /// The cards that match with no help from meaning.
    fn literal(&self, words: &Words) -> Condition {
        match self.mode {
            _ if self.filters.anchor.is_some() => Condition::Known(false),
            SearchMode::Semantic => self.filters.condition(words, Text::WordsFail),
            _ => self.filters.condition(words, Text::LookedUp),
        }
    }

    /// The first `limit` cards beyond `after`, of a list that is not ranked.
    pub async fn unranked(
        &self,
        db: &mut Db,
        words: &Words,
        order: Order,
        after: Option<Place>,
        limit: usize,
    ) -> Result<Vec<Place>> {
        let near: Vec<i64> = self.near(db, words, MAX_NEAR).await?.into_iter().map(|(key, _)| key).collect();
        let found = |words: &Words| Condition::any([self.literal(words), Condition::among(near.iter().copied())]);
        // PostgreSQL chooses where to start by itself. SQLite would list every holder and then walk the account.
        let needed = if db.is_postgres() { Vec::new() } else { condition::needed(words, &self.filters.tree) };
        let few = match self.literal(words).is_impossible() {
            true => Some(Vec::new()),
            false => few_holders(db, words, &needed).await?,
        };
        if let Some(few) = few {
            return order.places(db, Among::Few([&few[..], &near].concat()), found(words), after, limit).await;
        }
        // With many holders, the page is soon full, and cards saved at about one time have keys close together.
        let (account, mut size) = (Among::Account(words.owner), limit * FIRST_STRETCH);
        while !needed.is_empty()
            && size as i64 <= words.tally.keys_used / 8
            && let Some(Stretch { keys: (first, last), holds }) = order.stretch(db, words.owner, after, size).await?
            && last - first <= words.tally.keys_used / 4
        {
            let found = Condition::all([holds, found(&words.between(first, last))]);
            let places = order.places(db, account.clone(), found, after, limit).await?;
            if places.len() == limit {
                return Ok(places);
            }
            size *= 8;
        }
        order.places(db, account, found(words), after, limit).await
    }

    /// The closest cards that pass the filters, closest first. It goes on down the list until it has enough, so a
    /// narrow filter loses nothing.
    async fn near(&self, db: &mut Db, words: &Words, limit: usize) -> Result<Vec<(i64, f32)>> {
        let Some(closeness) = &self.closeness else { return Ok(Vec::new()) };
        let mut near: Vec<(i64, f32)> = Vec::new();
        let (mut rest, mut batch_size) = (closeness.closest_first().peekable(), limit);
        let is_close = |near: &[(i64, f32)], score| near.first().is_none_or(|best| score >= meaning::cut(best.1));
        while near.len() < limit && rest.peek().is_some_and(|next| is_close(&near, next.1)) {
            let batch: Vec<_> = rest.by_ref().take(batch_size).collect();
            let passing = self.passing(db, words, batch.iter().map(|(key, _)| *key)).await?;
            for (key, score) in batch {
                if passing.contains(&key) && is_close(&near, score) && near.len() < limit {
                    near.push((key, score));
                }
            }
            // The second batch usually has only to make up for a few that were in Trash.
            batch_size = if near.len() * 2 > limit { limit } else { (batch_size * 4).min(20_000) };
        }
        Ok(near)
    }

    pub async fn passing(&self, db: &mut Db, words: &Words, keys: impl Iterator<Item = i64>) -> Result<HashSet<i64>> {
        let condition = Condition::all([Condition::among(keys), self.binding(words)]);
        Ok(sql!("SELECT c.key FROM cards c WHERE ?", condition).integers(db).await?.into_iter().collect())
    }

    /// The keys of the best `limit` cards, best first.
    pub async fn ranking(&self, db: &mut Db, words: &Words, limit: usize) -> Result<Vec<i64>> {
        let languages = words.tally.languages;
        let mut ranking: Vec<i64> = match (&self.closeness, self.mode) {
            (Some(closeness), SearchMode::Hybrid) => {
                let (patterns, binding) =
                    (patterns::partial(&self.filters.tree.gist(), languages), self.binding(words));
                let by_words = words.best(db, &patterns, Need::One, binding.into(), MAX_RANKED).await?;
                let keys: Vec<i64> = by_words.iter().map(|(key, _)| *key).collect();
                let (similarities, near) =
                    (closeness.of_cards(db, &keys).await?, self.near(db, words, MAX_RANKED).await?);
                fuse(&by_words, &similarities, &near, closeness.floor)
            }
            (Some(_), _) => self.near(db, words, limit).await?.into_iter().map(|(key, _)| key).collect(),
            (None, _) => {
                let patterns: Vec<_> =
                    self.filters.texts().iter().flat_map(|term| patterns::required(term, languages)).collect();
                let (need, text) = if self.filters.needs_every_text() {
                    (Need::Every, Text::AllHolds)
                } else {
                    (Need::One, Text::LookedUp)
                };
                let best = words.best(db, &patterns, need, self.filters.condition(words, text).into(), limit).await?;
                best.into_iter().map(|(key, _)| key).collect()
            }
        };
        // Through an OR, a card can match with nothing to score it by.
        if ranking.len() < limit && !self.filters.needs_every_text() {
            let others = Condition::all([self.literal(words), Condition::among(ranking.iter().copied()).not()]);
            let others =
                Order::Newest.places(db, Among::Account(words.owner), others, None, limit - ranking.len()).await?;
            ranking.extend(others.iter().map(|place| place.key));
        }
        ranking.truncate(limit);
        Ok(ranking)
    }
}

/// The cards with a word or tag that every match has, if they are so few that it is quicker to start from them.
async fn few_holders(db: &mut Db, words: &Words, needed: &[Sql]) -> Result<Option<Vec<i64>>> {
    let most = 2 * words.tally.keys_used.isqrt();
    for holders in needed {
        let keys = sql!("? LIMIT ?", holders.clone(), most + 1).integers(db).await?;
        if keys.len() as i64 <= most {
            return Ok(Some(keys));
        }
    }
    Ok(None)
}

/// An even blend of the two scores, each scaled so that the best is 1.
fn fuse(by_words: &[(i64, f64)], similarities: &HashMap<i64, f32>, near: &[(i64, f32)], floor: f32) -> Vec<i64> {
    let closest = near.first().map_or(0.0, |best| best.1);
    let scaled = |similarity: f32| meaning::scaled(similarity, closest, floor);
    let mut scores: HashMap<i64, f64> = near.iter().map(|&(key, similarity)| (key, scaled(similarity))).collect();
    let best_by_words = by_words.first().map_or(1.0, |best| best.1).max(f64::MIN_POSITIVE);
    for &(key, score) in by_words {
        let score = score / best_by_words;
        // One with no vector was saved a moment ago, and is not to be ranked last for that.
        let by_meaning = similarities.get(&key).map_or(score, |&similarity| scaled(similarity));
        scores.insert(key, score + by_meaning);
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    ranked.into_iter().map(|(key, _)| key).collect()
}
