//! The word index. Text is analysed here, so both engines hold the same tokens and find the same cards.

pub mod analysis;
mod best;
pub mod bm25;
pub mod matches;
pub mod merging;
pub mod patterns;
mod postgres;
mod sqlite;

use std::borrow::Borrow;

use analysis::Language;
use diesel::sql_types::{BigInt, Double};
use patterns::{Pattern, Texts};
pub use sqlite::Unindexed;

use crate::{
    cards::{Card, texts::Apart},
    error::Result,
    store::{Db, Sql, sql},
    write::{Tally, Tx, key_range, owner_of},
};

/// Each kind of text has an index of its own, so that the length of a chapter does not skew the ranking of cards.
#[derive(Clone, Copy)]
pub enum Index {
    Cards,
    Chapters,
    /// Books, by their titles and authors.
    Titles,
}

impl Index {
    pub const ALL: [Self; 3] = [Self::Cards, Self::Chapters, Self::Titles];

    fn table(self) -> Sql {
        sql!(["card_words", "chapter_words", "title_words"][self as usize])
    }

    /// The table of what is indexed.
    fn subjects(self) -> Sql {
        sql!(["cards", "chapters", "books"][self as usize])
    }

    fn entries(self, db: &Db, (first, last): (i64, i64)) -> Sql {
        match db.is_postgres() {
            true => sql!("SELECT document FROM ? WHERE document BETWEEN ? AND ?", self.table(), first, last),
            false => sqlite::entries(self, (first, last)),
        }
    }

    /// Selects the entries among `keys` that have outlived what they are for.
    pub fn strays(self, db: &Db, keys: (i64, i64)) -> Sql {
        let subjects = sql!("SELECT key FROM ? WHERE key BETWEEN ? AND ?", self.subjects(), keys.0, keys.1);
        sql!("? EXCEPT ?", self.entries(db, keys), subjects)
    }

    /// Selects what has no entry.
    pub fn gaps(self, db: &Db) -> Sql {
        sql!("SELECT key FROM ? EXCEPT ?", self.subjects(), self.entries(db, (0, i64::MAX)))
    }
}

pub async fn update(tx: &mut Tx<'_>, before: Option<&Card>, card: &Card) -> Result<()> {
    match before.map(Texts::of) {
        Some(old) if old == Texts::of(card) => return Ok(()),
        Some(_) => remove(tx, Index::Cards, card.key).await?,
        None => {}
    }
    let tokens = Texts::tokens(card, &Apart::of(tx.db, card).await?);
    tx.tally.languages |= card.details.language;
    add(tx, Index::Cards, card.key, &tokens).await
}

pub async fn add(tx: &mut Tx<'_>, index: Index, key: i64, tokens: &[impl Borrow<str>]) -> Result<()> {
    if !tx.db.is_postgres() {
        tx.library.words_written.notify_one();
        return tx.unindexed[index as usize].add(tx.db, index, key, tokens.join(" ")).await;
    }
    for insert in postgres::inserts(index, tx.owner(), key, tokens) {
        insert.execute(tx.db).await?;
    }
    Ok(())
}

pub async fn remove(tx: &mut Tx<'_>, index: Index, key: i64) -> Result<()> {
    if tx.db.is_postgres() {
        sql!("DELETE FROM ? WHERE document = ?", index.table(), key).execute(tx.db).await?;
    } else {
        tx.unindexed[index as usize].remove(key);
    }
    Ok(())
}

/// Whether the index has the card under its words, going by a dozen from all over its texts.
pub async fn holds(db: &mut Db, card: &Card) -> Result<bool> {
    let mut tokens = Texts::tokens(card, &Apart::of(db, card).await?);
    tokens.retain(|token| token != patterns::GAP);
    if tokens.is_empty() {
        return Ok(true);
    }
    let sample: Vec<_> = tokens.iter().step_by(tokens.len().div_ceil(12)).cloned().collect();
    if db.is_postgres() {
        return Ok(postgres::lacking(card.key, sample).integer(db).await? == Some(0));
    }
    let patterns: Vec<_> = sample.into_iter().map(|token| Pattern::OneOf(vec![token])).collect();
    let words = Words::of(db, owner_of(card.key)).await?.between(card.key, card.key);
    Ok(words.holders(&patterns).integer(db).await?.is_some())
}

fn own(card: &Card) -> [&str; 5] {
    let (details, found) = (&card.details, &card.details.found);
    let others = [&details.title, &details.notes, &found.preview.description, &found.transcript];
    let [title, notes, description, transcript] = others.map(|text| text.as_deref().unwrap_or(""));
    [card.prose(), title, notes, description, transcript]
}

/// The text that a new card's language is detected in.
pub fn language_sample(card: &Card) -> &str {
    own(card).into_iter().max_by_key(|text| text.len()).unwrap_or("")
}

/// Detects the language of a card's longest text, unless its texts are as they were.
pub async fn settle_language(db: &mut Db, before: Option<&Card>, card: &mut Card) -> Result<()> {
    if before.is_none_or(|before| own(before) != own(card) || before.details.found.texts != card.details.found.texts) {
        let apart = Apart::of(db, card).await?;
        let longest = own(card).into_iter().chain(apart.read(card)).max_by_key(|text| text.len());
        card.details.language = longest.and_then(Language::of).map_or(0, Language::bit);
    }
    Ok(())
}

/// How many of a list of patterns a card must hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Every,
    One,
}

/// One account's part of an index: that of cards, unless another is chosen.
#[derive(Clone, Copy)]
pub struct Words {
    pub owner: i64,
    pub tally: Tally,
    /// The first and last key looked at.
    keys: (i64, i64),
    index: Index,
    is_postgres: bool,
}

impl Words {
    pub async fn of(db: &mut Db, owner: i64) -> Result<Self> {
        let tally = Tally::of(db, owner).await?;
        Ok(Self::new(db, owner, tally))
    }

    pub fn new(db: &Db, owner: i64, tally: Tally) -> Self {
        Self { owner, tally, keys: key_range(owner), index: Index::Cards, is_postgres: db.is_postgres() }
    }

    pub fn in_index(self, index: Index) -> Self {
        Self { index, ..self }
    }

    pub fn between(self, first: i64, last: i64) -> Self {
        Self { keys: (first, last), ..self }
    }

    pub fn within(&self, column: Sql) -> Sql {
        sql!("? BETWEEN ? AND ?", column, self.keys.0, self.keys.1)
    }

    /// Selects the keys of those that hold every pattern.
    pub fn holders(&self, patterns: &[Pattern]) -> Sql {
        if self.is_postgres { postgres::holders(self, patterns) } else { sqlite::holders(self, patterns) }
    }

    /// The rarest of the patterns, as many as have `most` holders between them, and one at least. Ranking takes time
    /// for every holder, while a word that many hold says little about which is best.
    pub async fn rarest(&self, db: &mut Db, patterns: &[Pattern], most: i64) -> Result<Vec<Pattern>> {
        let mut counted = Vec::new();
        for pattern in patterns {
            let holders = self.holders(std::slice::from_ref(pattern));
            let count = sql!("SELECT count(*) FROM (? LIMIT ?) holders", holders, most + 1).integer(db).await?;
            counted.extend(count.filter(|&count| count > 0).map(|count| (count, pattern)));
        }
        counted.sort_by_key(|&(count, _)| count);
        let (mut rarest, mut total) = (Vec::new(), 0);
        for (count, pattern) in counted {
            total += count;
            if total <= most || rarest.is_empty() {
                rarest.push(pattern.clone());
            }
        }
        Ok(rarest)
    }

    /// The best that pass `condition`, in which their table is `c`, with their scores.
    pub async fn best(
        &self,
        db: &mut Db,
        patterns: &[Pattern],
        need: Need,
        condition: Sql,
        limit: usize,
    ) -> Result<Vec<(i64, f64)>> {
        if patterns.is_empty() {
            return Ok(Vec::new());
        }
        if !self.is_postgres {
            return best::best(db, self, patterns, need, condition, limit).await;
        }
        let scored = postgres::scored(self, patterns, need);
        let best = sql!("? AND ? ORDER BY 2 DESC, 1 DESC LIMIT ?", scored, condition, limit as i64);
        best.planned_each_time().rows::<(BigInt, Double), _>(db).await
    }
}
