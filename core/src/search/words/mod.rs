//! The word index. Text is analysed here, so both engines hold the same tokens and find the same cards.

pub mod analysis;
pub mod patterns;
mod postgres;
mod sqlite;

use analysis::Language;
use diesel::sql_types::{BigInt, Double};
use patterns::{Pattern, Texts};
pub use sqlite::Unindexed;

use crate::{
    cards::{Card, texts::Apart},
    error::Result,
    store::{Db, Sql, sql},
    write::{Tally, Tx, key_range},
};

pub async fn update(tx: &mut Tx<'_>, before: Option<&Card>, card: &Card) -> Result<()> {
    match before.map(Texts::of) {
        Some(old) if old == Texts::of(card) => return Ok(()),
        Some(_) => remove(tx, card.key).await?,
        None => {}
    }
    let tokens = Texts::tokens(card, &Apart::of(tx.db, card).await?);
    tx.tally.languages |= card.details.language;
    if !tx.db.is_postgres() {
        return tx.unindexed.add(tx.db, card.key, tokens.join(" ")).await;
    }
    for insert in postgres::inserts(tx.owner(), card.key, &tokens) {
        insert.execute(tx.db).await?;
    }
    Ok(())
}

pub async fn remove(tx: &mut Tx<'_>, key: i64) -> Result<()> {
    if tx.db.is_postgres() {
        sql!("DELETE FROM words WHERE document = ?", key).execute(tx.db).await?;
    } else {
        tx.unindexed.remove(key);
    }
    Ok(())
}

/// Detects the language of a card's longest text, unless its texts are as they were.
pub async fn settle_language(db: &mut Db, before: Option<&Card>, card: &mut Card) -> Result<()> {
    fn own(card: &Card) -> [&str; 5] {
        let (details, found) = (&card.details, &card.details.found);
        let others = [&details.title, &details.notes, &found.preview.description, &found.transcript];
        let [title, notes, description, transcript] = others.map(|text| text.as_deref().unwrap_or(""));
        [card.prose(), title, notes, description, transcript]
    }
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

/// One account's part of the index.
#[derive(Clone, Copy)]
pub struct Words {
    pub owner: i64,
    pub tally: Tally,
    /// The first and last key looked at.
    keys: (i64, i64),
    is_postgres: bool,
}

impl Words {
    pub async fn of(db: &mut Db, owner: i64) -> Result<Self> {
        let tally = Tally::of(db, owner).await?;
        Ok(Self::new(db, owner, tally))
    }

    pub fn new(db: &Db, owner: i64, tally: Tally) -> Self {
        Self { owner, tally, keys: key_range(owner), is_postgres: db.is_postgres() }
    }

    pub fn between(self, first: i64, last: i64) -> Self {
        Self { keys: (first, last), ..self }
    }

    pub fn within(&self, column: Sql) -> Sql {
        sql!("? BETWEEN ? AND ?", column, self.keys.0, self.keys.1)
    }

    /// Selects the keys of the cards that hold every pattern.
    pub fn holders(&self, patterns: &[Pattern]) -> Sql {
        if self.is_postgres { postgres::holders(self.owner, patterns) } else { sqlite::holders(self, patterns) }
    }

    /// The best cards that pass `condition` on `cards c`, with their scores.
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
        let scored = match self.is_postgres {
            true => postgres::scored(self.owner, self.tally.keys_used, patterns, need),
            false => sqlite::scored(self, patterns, need),
        };
        let best = sql!("? AND ? ORDER BY 2 DESC, 1 DESC LIMIT ?", scored, condition, limit as i64);
        best.planned_each_time().rows::<(BigInt, Double), _>(db).await
    }
}
