//! What Teak's archive holds beyond the published entries. Names here are part of the format.
//!
//! `extras/cards/<id>.json` is a [`CardExtras`]. `extras/before.jsonl` and `extras/after.jsonl` have an [`Other`] on
//! each line, and are imported before and after the cards. Each of these JSON objects may have `files`: [`ExtraFile`]s.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    books::Book,
    cards::{Details, texts::TextKind},
    study::{
        checkpoints::{Checkpoint, Share},
        highlights::BookHighlight,
        insights::Insight,
        progress::Progress,
        questions::Question,
    },
    vocabulary::{Word, queue::Settings},
};

/// A stored file, which the object that lists it names by `key`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExtraFile {
    pub key: String,
    /// In the archive: under `files/` for a card's original, and under `extras/files/` for the rest.
    pub path: String,
    pub file_name: String,
    pub mime_type: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CardExtras {
    /// Without `url`, `notes`, `tags` and `folders`, which `cards.json` has. `kept_out` is by folder name.
    pub details: Details,
    pub archived_at: Option<i64>,
    pub texts: BTreeMap<TextKind, String>,
    /// One for each of the card's `highlights`, in their order.
    pub highlights: Vec<HighlightExtras>,
    /// Every one of `Card::file_keys` that could be read.
    pub files: Vec<ExtraFile>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HighlightExtras {
    pub prefix: String,
    pub suffix: String,
    pub created_at: i64,
    pub updated_at: i64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ArchivedFolder {
    pub name: String,
    pub color: Option<String>,
    pub query: Option<String>,
    pub auto_tags: Vec<String>,
    pub auto_file_query: Option<String>,
    pub auto_file_enabled: bool,
    pub auto_file_since: i64,
    pub created_at: i64,
}

/// How a record's `book` is found again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BookName {
    /// The id of an upload that an earlier line holds.
    Upload(String),
    /// A book of the catalog, which the archive does not hold.
    Edition { slug: String, file_hash: String, title: String },
}

/// In the order that they are written. Only `Folder` comes before the cards.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Other {
    /// A manual folder. Its rules are left out here, so that they do not act on the cards.
    Folder {
        folder: ArchivedFolder,
    },
    /// A smart folder, or a manual one again with its rules.
    FolderRules {
        folder: ArchivedFolder,
    },
    /// Without `contents`, since it is read again. `files` is its one file.
    Book {
        book: Book,
        files: Vec<ExtraFile>,
    },
    Progress {
        book: BookName,
        progress: Progress,
    },
    Highlight {
        book: BookName,
        highlight: BookHighlight,
    },
    Insight {
        book: BookName,
        insight: Insight,
        questions: Vec<Question>,
    },
    VocabularySettings {
        settings: Settings,
    },
    Word {
        book: Option<BookName>,
        word: Word,
    },
    Share {
        share: Share,
    },
    Checkpoint {
        checkpoint: Checkpoint,
    },
}
