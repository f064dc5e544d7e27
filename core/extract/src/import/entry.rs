//! What every reader yields. Core stores these as lines of JSON while an import runs, so names are part of the format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its line in the file, from 1, where the format has lines.
    pub row: Option<u64>,
    /// What the report calls it.
    pub label: String,
    pub body: Body,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    Card(Box<Item>),
    /// It is nothing that makes a card, such as a Kindle bookmark.
    Skipped(String),
    Failed(String),
    /// Whatever else one of Teak's archives holds, as it stands there, with the files that it names.
    Other(Value, Vec<Packed>),
}

impl Default for Body {
    fn default() -> Self {
        Self::Card(Box::default())
    }
}

/// A card, as far as its source knows it. Core checks every field.
#[serde_with::apply(Option => #[serde(skip_serializing_if = "Option::is_none")], Vec => #[serde(skip_serializing_if = "Vec::is_empty")])]
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    /// A card type. `None` is a link.
    pub kind: Option<String>,
    pub url: Option<String>,
    /// For a link, its title. Without one it is the address.
    pub content: Option<String>,
    /// For what is not a link, and for an archive's `metadataTitle`.
    pub title: Option<String>,
    pub notes: Option<String>,
    /// What the page says of itself, and not what the person wrote.
    pub description: Option<String>,
    pub tags: Vec<String>,
    /// Each is a path, from the outermost folder in.
    pub folders: Vec<Vec<String>>,
    /// Unix milliseconds.
    pub created_at: Option<i64>,
    pub saved_at: Option<i64>,
    /// When it was read, or 0 if the source knows only that it was.
    pub completed_at: Option<i64>,
    pub is_favorite: bool,
    pub is_archived: bool,
    /// Lower comes first.
    pub pin_position: Option<f64>,
    pub highlights: Vec<Highlight>,
    /// As Markdown.
    pub article: Option<String>,
    pub source_url: Option<String>,
    pub source_title: Option<String>,
    /// Each as `[hex, name]`.
    pub colors: Vec<(String, Option<String>)>,
    /// The card's own file.
    pub file: Option<Packed>,
    /// How other entries link to it, as `[[Title|teak:<name>]]`: up to 64 of `A-Za-z0-9_-`.
    pub name: Option<String>,
    /// What was left out of it, or guessed.
    pub remarks: Vec<String>,
    /// From one of Teak's own archives: the rest of the card, and the files that this names.
    pub extras: Option<Value>,
    pub extra_files: Vec<Packed>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub quote: String,
    pub note: Option<String>,
}

/// Where a file lies in the ZIP that is being imported, so that core can copy it out without parsing the ZIP.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packed {
    /// Its path in the ZIP.
    pub path: String,
    /// The name that it should have.
    pub name: String,
    /// Empty if the source does not say.
    pub mime_type: String,
    pub start: u64,
    pub packed_size: u64,
    pub size: u64,
    /// Or else it is stored as it is.
    pub is_deflated: bool,
    pub crc32: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Options {
    /// May be empty.
    pub file_name: String,
    /// One of [`super::SOURCES`].
    pub source: Option<String>,
    pub is_day_first: Option<bool>,
    /// Of cards.
    pub max_entries: u64,
    /// For any file but one of Teak's archives, and for what such a file unpacks to.
    pub max_bytes: u64,
    /// For what an archive unpacks to.
    pub max_archive_bytes: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    pub source: String,
    /// All entries but `Body::Other`.
    pub total: u64,
    pub warnings: Vec<String>,
}
