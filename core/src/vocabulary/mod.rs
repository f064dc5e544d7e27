//! The words that a reader has saved.

pub mod add;
pub mod drill;
pub mod queue;
mod ranks;

pub use ranks::Ranks;
use serde::{Deserialize, Serialize};
use teak_proto::pb;

use crate::{
    Library,
    accounts::Actor,
    books::arguments::{self, bad, missing},
    error::Result,
    records::{self, Record},
    store::{Db, Sql, sql},
    study::schedule::Schedule,
    write::Tx,
};

const MAX_TRANSLATION_CHARS: usize = 500;
const MAX_DEFINITION_CHARS: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Active,
    Queued,
    #[default]
    Reference,
}

impl State {
    fn word(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Queued => "queued",
            Self::Reference => "reference",
        }
    }

    fn condition(self) -> Sql {
        sql!("state = ?", self.word())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Word {
    pub key: i64,
    pub id: String,
    pub word: String,
    pub language: String,
    pub translation: Option<String>,
    pub definition: Option<String>,
    pub sentence: Option<String>,
    /// A word outlives its book.
    pub book: Option<i64>,
    pub book_title: Option<String>,
    pub state: State,
    pub schedule: Schedule,
    pub created_at: i64,
    pub activated_at: Option<i64>,
    /// That of the call which saved it.
    pub operation_id: Option<String>,
}

impl Record for Word {
    const TABLE: &'static str = "vocabulary";

    fn key(&self) -> i64 {
        self.key
    }

    fn lookups(&self) -> Vec<(&'static str, Sql)> {
        vec![
            ("id", (&self.id).into()),
            ("language", (&self.language).into()),
            ("word", (&self.word).into()),
            ("folded_translation", add::folded(self.translation.as_deref().unwrap_or("")).into()),
            ("book", self.book.into()),
            ("state", self.state.word().into()),
            ("stage", i64::from(self.schedule.stage).into()),
            ("due_at", self.schedule.due_at().filter(|_| self.state == State::Active).into()),
            ("created_at", self.created_at.into()),
            ("activated_at", self.activated_at.into()),
        ]
    }
}

/// The oldest active words that are linked to a book.
pub async fn from_book(db: &mut Db, owner: i64, book: i64) -> Result<Vec<Word>> {
    records::all(db, owner, sql!("book = ? AND ? ORDER BY created_at, key LIMIT 200", book, State::Active.condition()))
        .await
}

async fn find(tx: &mut Tx<'_>, name: &str, id: &str) -> Result<Word> {
    let found = records::first(tx.db, tx.actor.owner, sql!("id = ?", arguments::uuid(name, id)?)).await?;
    found.ok_or_else(|| missing(format!("{name}: you have no such word; list_my_vocabulary gives the ids")))
}

pub async fn list(library: &Library, actor: &Actor, request: pb::ListWordsRequest) -> Result<pb::ListWordsResponse> {
    let limit = arguments::number("limit", request.limit, 1..=100)?.unwrap_or(50);
    let offset = arguments::number("offset", request.offset, 0..=i64::MAX)?.unwrap_or(0);
    let stage = arguments::number("stage", request.stage, 0..=4)?.map(|stage| sql!("stage = ?", stage));
    let search = arguments::optional("search", &request.search, 100)?.map(|search| {
        let pattern = format!("%{}%", add::folded(&search).replace('!', "!!").replace('%', "!%").replace('_', "!_"));
        sql!("(word LIKE ? ESCAPE '!' OR folded_translation LIKE ? ESCAPE '!')", &pattern, &pattern)
    });
    let chosen = Sql::join([State::Active.condition()].into_iter().chain(stage).chain(search), " AND ");
    queue::promote(library, actor.owner).await?;
    let listed = library.store.snapshot(async |db| {
        let page = sql!("? ORDER BY created_at DESC, key DESC LIMIT ? OFFSET ?", chosen.clone(), limit, offset);
        let shown = |Word { id, word, language, translation, definition, book_title, schedule, .. }| {
            let (stage, next_review_at) = (schedule.stage, schedule.next_review_at);
            pb::Word { id, word, language, translation, definition, stage, book_title, next_review_at }
        };
        let items = records::all(db, actor.owner, page).await?.into_iter().map(shown).collect();
        Ok(pb::ListWordsResponse { total: records::count::<Word>(db, actor.owner, chosen).await?, items })
    });
    listed.await
}

pub async fn update(
    library: &Library,
    actor: &Actor,
    request: pb::UpdateWordRequest,
) -> Result<pb::UpdateWordResponse> {
    let translation =
        request.translation.map(|text| arguments::required("translation", &text, MAX_TRANSLATION_CHARS)).transpose()?;
    let definition =
        request.definition.map(|text| arguments::optional("definition", &text, MAX_DEFINITION_CHARS)).transpose()?;
    if translation.is_none() && definition.is_none() {
        return Err(bad("pass translation, definition or both"));
    }
    queue::promote(library, actor.owner).await?;
    let updated = library.write(actor, async |tx| {
        let before = find(tx, "id", &request.id).await?;
        let mut word = before.clone();
        (word.translation, word.definition) = (translation.or(word.translation), definition.unwrap_or(word.definition));
        if word.translation.is_none() && word.definition.is_none() {
            return Err(bad("definition: it cannot be cleared, since the word has no translation"));
        }
        library.limits.spend_mark(actor)?;
        tx.put(Some(&before), &word).await.map(|()| word)
    });
    let Word { id, word, translation, definition, .. } = updated.await?;
    Ok(pb::UpdateWordResponse { id, word, translation, definition })
}

pub async fn delete(
    library: &Library,
    actor: &Actor,
    request: pb::DeleteWordRequest,
) -> Result<pb::DeleteWordResponse> {
    queue::promote(library, actor.owner).await?;
    let deleted = library.write(actor, async |tx| {
        let word = find(tx, "id", &request.id).await?;
        library.limits.spend_mark(actor)?;
        tx.remove(&word).await.map(|()| word.id)
    });
    Ok(pb::DeleteWordResponse { id: deleted.await? })
}

pub async fn delete_all(
    library: &Library,
    actor: &Actor,
    _: pb::DeleteAllWordsRequest,
) -> Result<pb::DeleteAllWordsResponse> {
    let deleted = library.write(actor, async |tx| {
        let words: Vec<Word> = records::all(tx.db, actor.owner, sql!("TRUE")).await?;
        for word in &words {
            tx.remove(word).await?;
        }
        Ok(words.len() as u64)
    });
    Ok(pb::DeleteAllWordsResponse { deleted: deleted.await? })
}
