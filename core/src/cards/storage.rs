//! Loading cards, and the one function that writes them.

use std::collections::HashMap;

use anyhow::{Context, anyhow};
use diesel::prelude::*;
use diesel_async::RunQueryDsl;

use super::{Card, facets, stages::Reading, texts};
use crate::{
    error::{Result, not_found},
    files, folders, ids,
    jobs::Kind,
    search::{meaning, words},
    store::{
        Db, Sql,
        schema::{card_bodies, cards},
        sql,
    },
    write::Tx,
};

/// How many cards to load at a time. Each may be large.
pub const BATCH: usize = 25;

#[derive(Queryable, Insertable, AsChangeset)]
#[diesel(table_name = cards, treat_none_as_null = true)]
struct Row {
    key: i64,
    #[diesel(skip_update)]
    owner: i64,
    #[diesel(skip_update)]
    id: String,
    kind: String,
    is_favorited: bool,
    is_hidden: bool,
    pin_position: Option<i64>,
    completed_at: Option<i64>,
    archived_at: Option<i64>,
    trashed_at: Option<i64>,
    created_at: i64,
    updated_at: i64,
    saved_at: i64,
    price: Option<f64>,
    meaning_hash: i64,
}

type Stored = (Row, (i64, String, String));

fn decode((row, (_, details, content)): Stored) -> Result<Card> {
    Ok(Card {
        key: row.key,
        kind: row.kind.parse().map_err(|fault| anyhow!("the type of card {} {fault}", row.id))?,
        is_favorited: row.is_favorited,
        pin_position: row.pin_position,
        completed_at: row.completed_at,
        archived_at: row.archived_at,
        trashed_at: row.trashed_at,
        created_at: row.created_at,
        updated_at: row.updated_at,
        saved_at: row.saved_at,
        content,
        details: serde_json::from_str(&details).with_context(|| format!("card {} is damaged", row.id))?,
        id: row.id,
    })
}

fn encode(owner: i64, card: &Card) -> Row {
    Row {
        key: card.key,
        owner,
        id: card.id.clone(),
        kind: card.kind.word().into(),
        is_favorited: card.is_favorited,
        is_hidden: card.is_hidden(),
        pin_position: card.pin_position,
        completed_at: card.completed_at,
        archived_at: card.archived_at,
        trashed_at: card.trashed_at,
        created_at: card.created_at,
        updated_at: card.updated_at,
        saved_at: card.saved_at,
        price: card.price(),
        meaning_hash: meaning::hash(card),
    }
}

pub async fn find(db: &mut Db, owner: i64, id: &str) -> Result<Option<Card>> {
    if !ids::is_id(id) {
        return Ok(None);
    }
    let card = cards::table.inner_join(card_bodies::table).filter(cards::id.eq(id)).filter(cards::owner.eq(owner));
    card.get_result(db).await.optional()?.map(decode).transpose()
}

/// A card in or out of Trash.
pub async fn any(db: &mut Db, owner: i64, id: &str) -> Result<Card> {
    find(db, owner, id).await?.ok_or_else(|| not_found("card"))
}

/// A card outside Trash.
pub async fn live(db: &mut Db, owner: i64, id: &str) -> Result<Card> {
    Some(any(db, owner, id).await?).filter(|card| card.trashed_at.is_none()).ok_or_else(|| not_found("card"))
}

/// The cards that still exist, in the order of `keys`.
pub async fn by_keys(db: &mut Db, keys: &[i64]) -> Result<Vec<Card>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let listed = match db.is_postgres() {
        true => Sql::keys(keys.iter().copied()),
        false => sql!("SELECT value FROM ?", Sql::table_of(keys.iter().copied())),
    };
    let chosen = sql!("cards.key IN (?)", listed).into_filter();
    let rows: Vec<Stored> = cards::table.inner_join(card_bodies::table).filter(chosen).load(db).await?;
    let mut rows: HashMap<i64, Stored> = rows.into_iter().map(|row| (row.0.key, row)).collect();
    keys.iter().filter_map(|key| rows.remove(key)).map(decode).collect()
}

impl Tx<'_> {
    /// Stores a new or changed card with everything that follows from it: what folder rules add, its place in the
    /// order of changes, the account's count, its journal entry, facets, words, files and jobs. Every change to a card ends here,
    /// with the card as it was `before`. It refuses nothing, so a caller that checks first and calls this last cannot
    /// leave half a change.
    pub async fn put_card(&mut self, before: Option<&Card>, card: &mut Card) -> Result<()> {
        match self.detected_language.take() {
            Some(language) => card.details.language = language,
            None => words::settle_language(self.db, before, card).await?,
        }
        if !self.is_undo() {
            folders::rules::apply(self, before, card).await?;
        }
        if before == Some(card) {
            return Ok(());
        }
        self.record_card(before, card).await?;
        card.updated_at = self.now;
        let row = encode(self.owner(), card);
        let body_changed =
            before.is_none_or(|before| (&before.content, &before.details) != (&card.content, &card.details));
        let details = serde_json::to_string(&card.details).context("cannot encode a card")?;
        let body = (card_bodies::details.eq(details), card_bodies::content.eq(&card.content));
        if before.is_none() {
            diesel::insert_into(cards::table).values(&row).execute(self.db).await?;
            let body = (card_bodies::card.eq(card.key), body);
            diesel::insert_into(card_bodies::table).values(body).execute(self.db).await?;
        } else {
            diesel::update(cards::table.find(card.key)).set(&row).execute(self.db).await?;
            if body_changed {
                diesel::update(card_bodies::table.find(card.key)).set(body).execute(self.db).await?;
            }
        }
        let counts = |card: &Card| i64::from(card.trashed_at.is_none());
        self.tally.card_count += counts(card) - before.map_or(0, counts);
        if body_changed {
            facets::update(self, before, card).await?;
            words::update(self, before, card).await?;
            if self.library.meaning.is_on() && before.is_none_or(|before| meaning::hash(before) != row.meaning_hash) {
                self.queue(Kind::Embed, card.key).await?;
            }
            files::claims::update(self, card.key, before.map(Card::file_keys).unwrap_or_default(), card.file_keys())
                .await?;
            if let Some(before) = before {
                texts::remove_lost(self.db, before, card).await?;
            }
            self.follow_reading(before, card).await?;
        }
        Ok(())
    }

    /// The job for an earlier step goes, so a result made from the card as it was cannot commit.
    async fn follow_reading(&mut self, before: Option<&Card>, card: &Card) -> Result<()> {
        let (old, new) = (before.and_then(|before| before.details.reading.as_ref()), card.details.reading.as_ref());
        if let Some(old) = old.filter(|&old| Some(old) != new) {
            self.cancel(old.job(), card.key).await?;
        }
        if let Some(new) = new.filter(|&new| Some(new) != old) {
            self.queue(new.job(), card.key).await?;
        }
        Ok(())
    }

    /// Deletes a card in Trash for good.
    pub async fn erase_card(&mut self, card: &Card) -> Result<()> {
        self.has_discarded |= files::cleanup::discard(self.db, sql!("holder = ?", card.key)).await? > 0;
        if let Some(kind) = card.details.reading.as_ref().map(Reading::job) {
            self.cancel(kind, card.key).await?;
        }
        words::remove(self, words::Index::Cards, card.key).await?;
        for statement in [
            sql!("DELETE FROM cards WHERE key = ?", card.key),
            sql!(
                "INSERT INTO deleted_cards (owner, deleted_at, id) VALUES (?, ?, ?)",
                self.owner(),
                self.now,
                &card.id
            ),
        ] {
            statement.execute(self.db).await?;
        }
        meaning::remove(self, meaning::Subject::Card, card.key).await?;
        self.erase_history(card.key).await
    }

    /// Derives a card's facets, words and meaning hash again. The card itself does not change.
    pub async fn rederive(&mut self, card: &Card) -> Result<()> {
        diesel::update(cards::table.find(card.key)).set(&encode(self.owner(), card)).execute(self.db).await?;
        facets::remove(self, card.key).await?;
        facets::update(self, None, card).await?;
        words::remove(self, words::Index::Cards, card.key).await?;
        words::update(self, None, card).await
    }
}
