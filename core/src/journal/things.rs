//! The kinds of thing that the journal knows, and how each is loaded and put back.

use anyhow::Context;
use serde_json::Value;

use super::{
    Subject, cards,
    fields::{self, Fields},
};
use crate::{
    books::Book,
    cards::{Card, storage},
    error::{Result, invalid},
    folders::{self, Folder},
    highlights::{self, Highlight},
    records::{self, Record},
    store::{Db, Sql, sql},
    study::{
        checkpoints::{Checkpoint, Share},
        highlights::BookHighlight,
        insights::Insight,
        progress::Progress,
        questions::Question,
    },
    vocabulary::{Word, queue::Settings},
    write::Tx,
};

/// An entry with several is summed up by the one that comes first here.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Kind {
    Folder,
    Book,
    Insight,
    Highlight,
    Card,
    BookHighlight,
    Progress,
    Question,
    Word,
    Settings,
    Share,
    Checkpoint,
}

/// Each with its table and what a person calls it.
const KINDS: [(Kind, &str, &str); 12] = [
    (Kind::Folder, "folders", "folder"),
    (Kind::Book, Book::TABLE, "book"),
    (Kind::Insight, Insight::TABLE, "insight"),
    (Kind::Highlight, Highlight::TABLE, "highlight"),
    (Kind::Card, "cards", "card"),
    (Kind::BookHighlight, BookHighlight::TABLE, "book highlight"),
    (Kind::Progress, Progress::TABLE, "reading position"),
    (Kind::Question, Question::TABLE, "review question"),
    (Kind::Word, Word::TABLE, "word"),
    (Kind::Settings, Settings::TABLE, "vocabulary setting"),
    (Kind::Share, Share::TABLE, "shared chapter"),
    (Kind::Checkpoint, Checkpoint::TABLE, "checkpoint"),
];

impl Kind {
    /// `None` for a table whose rows are not part of the library.
    pub fn of_table(table: &str) -> Option<Self> {
        KINDS.iter().find(|(_, known, _)| *known == table).map(|(kind, ..)| *kind)
    }

    pub(super) fn named(table: &str) -> anyhow::Result<Self> {
        Self::of_table(table).with_context(|| format!("the journal names the unknown table {table}"))
    }

    pub(super) fn table(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub(super) fn noun(self) -> &'static str {
        KINDS[self as usize].2
    }

    /// Fields that Teak keeps up by itself. An edit leaves them out.
    pub(super) fn derived(self) -> &'static [&'static str] {
        match self {
            Self::Book => &["slug", "file", "incoming", "contents", "error"],
            Self::Highlight => &["prefix", "suffix", "starts_at", "ends_at", "updated_at"],
            _ => &[],
        }
    }

    /// Its fields make sense only together, so an edit is put back whole or not at all.
    pub(super) fn is_whole(self) -> bool {
        matches!(self, Self::Progress | Self::Insight)
    }

    pub(super) fn has_trash(self) -> bool {
        matches!(self, Self::Card | Self::Book)
    }

    pub(super) fn parent(self) -> Option<Self> {
        match self {
            Self::Highlight => Some(Self::Card),
            Self::Insight | Self::BookHighlight | Self::Progress => Some(Self::Book),
            Self::Question => Some(Self::Insight),
            _ => None,
        }
    }
}

impl Subject {
    /// A record names its parent in the field that is called like the parent's kind.
    pub fn of_record(kind: Kind, key: i64, fields: &Fields) -> Self {
        Self { kind, key, parent: kind.parent().and_then(|parent| fields::get(fields, parent.noun()).as_i64()) }
    }
}

/// A thing as it now is.
#[derive(Clone)]
pub struct Thing {
    pub fields: Fields,
    pub card: Option<Card>,
}

impl Thing {
    pub fn of_card(card: Card) -> Result<Self> {
        Ok(Self { fields: cards::fields_of(&card)?, card: Some(card) })
    }
}

pub async fn load(db: &mut Db, kind: Kind, key: i64) -> Result<Option<Thing>> {
    let fields: Option<Fields> = match kind {
        Kind::Card => return storage::by_keys(db, &[key]).await?.pop().map(Thing::of_card).transpose(),
        Kind::Folder => folders::by_key(db, key).await?.as_ref().map(Folder::fields).transpose()?.flatten(),
        _ => {
            let body = sql!("SELECT body FROM ? WHERE key = ?", sql!(kind.table()), key)
                .row::<diesel::sql_types::Text, String>(db)
                .await?;
            body.map(|body| serde_json::from_str(&body)).transpose().context("a record is damaged")?
        }
    };
    Ok(fields.map(|fields| Thing { fields, card: None }))
}

/// Makes a thing be as `wanted`, or not be. It refuses what the rules refuse, before it writes.
pub async fn store(tx: &mut Tx<'_>, subject: Subject, now: Option<Thing>, wanted: Option<Fields>) -> Result<()> {
    if let (None, Some((kind, key))) = (&now, subject.kind.parent().zip(subject.parent))
        && load(tx.db, kind, key).await?.is_none()
    {
        return Err(invalid(format!("its {} has been deleted", kind.noun())));
    }
    let (card, now) = now.map(|thing| (thing.card, thing.fields)).unzip();
    let value = |name| wanted.as_ref().map_or(&Value::Null, |fields| fields::get(fields, name));
    let text = |name| value(name).as_str().unwrap_or("").to_owned();
    let in_book = || sql!("book = ?", subject.parent);
    // What else may have taken its place.
    let rival = match subject.kind {
        Kind::Progress => in_book(),
        Kind::Insight => sql!("? AND chapter_slug = ?", in_book(), text("chapter_slug")),
        Kind::Word => sql!("language = ? AND word = ?", text("language"), text("word")),
        Kind::Share | Kind::Checkpoint => sql!("operation_id = ?", text("operation_id")),
        Kind::Settings => sql!("TRUE"),
        _ => sql!("FALSE"),
    };
    match subject.kind {
        Kind::Card => cards::store(tx, &card.flatten().context("the card is gone")?, wanted.unwrap_or_default()).await,
        Kind::Folder => folders::journaled::store(tx, subject.key, wanted).await,
        Kind::Book => {
            let [before, book] = [now, wanted].map(|fields| fields::into::<Book>(fields.unwrap_or_default()));
            tx.put_book(Some(&before?), &book?).await
        }
        Kind::Highlight => {
            put::<Highlight>(tx, now, wanted, rival).await?;
            highlights::follow(tx, subject.parent.unwrap_or_default()).await
        }
        Kind::Insight => put::<Insight>(tx, now, wanted, rival).await,
        Kind::BookHighlight => put::<BookHighlight>(tx, now, wanted, rival).await,
        Kind::Progress => put::<Progress>(tx, now, wanted, rival).await,
        Kind::Question => put::<Question>(tx, now, wanted, rival).await,
        Kind::Word => put::<Word>(tx, now, wanted, rival).await,
        Kind::Settings => put::<Settings>(tx, now, wanted, rival).await,
        Kind::Share => put::<Share>(tx, now, wanted, rival).await,
        Kind::Checkpoint => put::<Checkpoint>(tx, now, wanted, rival).await,
    }
}

async fn put<R: Record>(tx: &mut Tx<'_>, now: Option<Fields>, wanted: Option<Fields>, rival: Sql) -> Result<()> {
    let (now, wanted) = (now.map(fields::into::<R>).transpose()?, wanted.map(fields::into::<R>).transpose()?);
    if now.is_none() && records::count::<R>(tx.db, tx.actor.owner, rival).await? > 0 {
        return Err(invalid("another has taken its place"));
    }
    match (now, wanted) {
        (now, Some(wanted)) => tx.put(now.as_ref(), &wanted).await,
        (Some(now), None) => tx.remove(&now).await,
        (None, None) => Ok(()),
    }
}
