//! A card or a chapter, with its texts.

use std::collections::{BTreeSet, HashMap};

use teak_proto::pb::PassageSource;

use super::texts::{Place, Text};
use crate::{
    books::chapters::{self, Chapter},
    cards::{Card, storage},
    error::Result,
    search::meaning::{self, Subject},
    store::{Db, Sql, sql},
};

pub enum Origin {
    Card(Box<Card>),
    Chapter(Chapter),
}

impl Origin {
    /// Those that exist, in the order of `keys`.
    pub async fn load(db: &mut Db, subject: Subject, keys: &[i64]) -> Result<Vec<Self>> {
        if subject == Subject::Card {
            return Ok(storage::by_keys(db, keys).await?.into_iter().map(|card| Self::Card(Box::new(card))).collect());
        }
        let mut chapters = chapters::load(db, sql!("key IN (?)", Sql::keys(keys.iter().copied()))).await?;
        chapters.sort_by_key(|chapter| keys.iter().position(|&key| key == chapter.key));
        Ok(chapters.into_iter().map(Self::Chapter).collect())
    }

    pub fn key(&self) -> i64 {
        match self {
            Self::Card(card) => card.key,
            Self::Chapter(chapter) => chapter.key,
        }
    }

    /// The key of the card, or of the chapter's book.
    pub fn work(&self) -> i64 {
        match self {
            Self::Card(card) => card.key,
            Self::Chapter(chapter) => chapter.book,
        }
    }

    /// Vectors that were made for another version may name places that have moved.
    pub fn version(&self) -> i64 {
        match self {
            Self::Card(card) => meaning::hash(card),
            Self::Chapter(_) => meaning::CHAPTER_HASH,
        }
    }
}

pub struct Document {
    pub source: PassageSource,
    pub origin: Origin,
    /// Those that can be cited.
    pub texts: Vec<Text>,
    /// The passages that are worth ranking.
    pub candidates: BTreeSet<Place>,
    /// Of the passages that have a vector.
    pub similarities: HashMap<Place, f32>,
}

impl Document {
    pub async fn open(db: &mut Db, source: PassageSource, origin: Origin) -> Result<Self> {
        let mut texts = match &origin {
            Origin::Card(card) => Text::of_card(db, card).await?,
            Origin::Chapter(chapter) => vec![Text::of_chapter(chapter.text(db).await?)],
        };
        texts.retain(Text::can_be_cited);
        Ok(Self { source, origin, texts, candidates: BTreeSet::new(), similarities: HashMap::new() })
    }
}
