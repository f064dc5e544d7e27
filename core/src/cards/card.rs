//! A card, as the rules see it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use teak_proto::pb::CardType;

use super::{colors::Color, file::File};
use crate::{tags, text};

/// A line longer than this is prose, not a heading.
const MAX_HEADING_CHARS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub key: i64,
    pub id: String,
    pub kind: CardType,
    pub is_favorited: bool,
    pub pin_position: Option<i64>,
    pub completed_at: Option<i64>,
    pub archived_at: Option<i64>,
    pub trashed_at: Option<i64>,
    pub created_at: i64,
    pub updated_at: i64,
    pub saved_at: i64,
    pub content: String,
    pub details: Details,
}

/// Stored as JSON, so a field's name and shape are part of the format. A new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    pub url: Option<String>,
    pub notes: Option<String>,
    /// The title that a person gave.
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub ai_tags: Vec<String>,
    pub source: Option<String>,
    pub source_url: Option<String>,
    pub source_title: Option<String>,
    pub colors: Vec<Color>,
    pub file: Option<File>,
    pub price: Option<Price>,
    /// The ids of the manual folders that it is in.
    pub folders: Vec<String>,
    /// Folders that it was taken out of, whose rule leaves it alone if the rule's query is no newer than this time.
    pub kept_out: BTreeMap<String, i64>,
    /// The steps of reading the card, by name.
    pub stages: BTreeMap<String, Stage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Stage {
    Pending,
    Completed { at: i64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub amount: f64,
    pub currency: Option<String>,
}

impl Card {
    pub fn price(&self) -> Option<f64> {
        self.details.price.as_ref().map(|price| price.amount)
    }

    pub fn is_hidden(&self) -> bool {
        self.details.tags.iter().any(|tag| tags::hides(tag))
    }

    /// The title, or else a short first line that more text follows.
    pub fn heading(&self) -> Option<&str> {
        self.details.title.as_deref().or_else(|| {
            let (first, _) = self.content.trim().split_once('\n')?;
            plain_line(first).filter(|line| line.chars().nth(MAX_HEADING_CHARS).is_none())
        })
    }

    /// Marks as pending whatever has to be read from a new or changed card.
    pub fn start_reading(&mut self, now: i64) {
        let is_link = self.kind == CardType::Link;
        let has_picture = matches!(self.kind, CardType::Image | CardType::Video | CardType::Document);
        let stage = |pending| if pending { Stage::Pending } else { Stage::Completed { at: now } };
        let always = [("classify", false), ("categorize", is_link), ("metadata", true), ("renderables", has_picture)];
        let for_links = [("archive", true), ("article", true)].into_iter().filter(|_| is_link);
        self.details.stages =
            always.into_iter().chain(for_links).map(|(name, pending)| (name.into(), stage(pending))).collect();
    }
}

/// A line without the marks of a Markdown heading, or nothing if it is blank.
pub fn plain_line(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('\u{feff}').trim_start();
    text::non_blank(line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line))
}
