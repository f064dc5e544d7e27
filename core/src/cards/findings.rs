//! What Teak has read from a card. It is part of `Details`, so its field names are part of the format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use teak_extract::{Counts, Preview, Waveform};

use super::texts::{Digest, TextKind};
use crate::ids;

#[serde_with::apply(_ => #[serde(skip_serializing_if = "crate::cards::is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    pub summary: Option<String>,
    /// An outside model wrote the summary, so it has words that the card lacks.
    pub summary_is_new_text: bool,
    pub transcript: Option<String>,
    /// The long texts, which `texts` stores apart.
    pub texts: BTreeMap<TextKind, Digest>,
    pub preview: Preview,
    /// The file key of the site's icon.
    pub icon: Option<String>,
    pub copy: Option<SavedCopy>,
    /// The file keys of the article's pictures, by [`image_name`].
    pub images: BTreeMap<String, String>,
    pub picture: Option<Picture>,
    pub counts: Counts,
    pub waveform: Option<Waveform>,
}

impl Findings {
    pub fn new_text(&self) -> Option<&str> {
        self.summary.as_deref().filter(|_| self.summary_is_new_text)
    }
}

/// Short, since an address may not be.
pub fn image_name(address: &str) -> String {
    hex::encode(&ids::sha256(address)[..8])
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCopy {
    pub key: String,
    /// False when it has none of the page's pictures and styles.
    pub is_full: bool,
    pub bytes: u64,
    pub captured_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// That of the first rendition.
    pub mime_type: String,
    pub width: u32,
    pub height: u32,
    /// File keys: for a detail view, a grid, a list and a placeholder.
    pub renditions: Vec<String>,
    pub styles: Vec<String>,
}
