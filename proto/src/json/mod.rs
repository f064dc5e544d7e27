//! The public JSON shapes that the edges share.
//!
//! Protobuf's own JSON mapping writes 64-bit numbers as strings and drops nulls, so it is not used. Most answers are
//! the generated messages, which `build.rs` makes serialisable. Here are the inputs, and the answers that differ.

mod activity;
mod books;
mod bulk;
mod cards;
mod checkpoints;
mod discovery;
mod files;
mod filters;
mod folders;
pub(crate) mod formats;
mod highlights;
mod passages;
mod reviews;
mod saved;
mod study;
mod tags;
mod vocabulary;

pub use activity::{ActivityQuery, Undo};
pub use books::{CatalogSearch, ChapterText, LibrarySearch, UPLOAD_SOURCE};
pub use bulk::{BulkOperation, BulkReport, bulk_request};
pub use cards::{CardEdits, Created, NewCard};
pub use checkpoints::{CheckpointQuery, NewCheckpoint, NewShare};
pub use discovery::protected_resource;
pub use files::{NewThumbnail, NewUpload, UploadedThumbnail};
pub use filters::{CardFilters, ChangesQuery};
pub use folders::{FolderEdits, NewFolder};
pub use highlights::{HighlightNote, NewHighlight};
pub use passages::PassageSearch;
pub use reviews::{NewReview, ReviewQuery, saved_review};
pub use saved::Saved;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::Value;
pub use study::{BookProgress, BookRef, FinishedChapter, NewInsight, Resumption};
pub use tags::{TagDeletion, TagMerge, TagRename};
pub use vocabulary::{DeletedWord, NewWords, UpdatedWord, WordEdits, WordFilters};

use crate::{Refusal, pb};

/// Reads a typed input from parsed JSON.
pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T, Refusal> {
    // serde would also fill a struct from an array, by position.
    if !value.is_object() {
        return Err(Refusal::invalid("expected a JSON object"));
    }
    read(value)
}

/// Reads a typed input from any format. The refusal names the field at fault.
pub fn read<'de, T: Deserialize<'de>>(input: impl Deserializer<'de>) -> Result<T, Refusal> {
    serde_path_to_error::deserialize(input).map_err(|fault| match fault.path().iter().next() {
        Some(_) => Refusal::invalid(format!("{}: {}", fault.path(), fault.inner())),
        None => Refusal::invalid(fault.inner().to_string()),
    })
}

/// For a field where `null` means "clear it": absent is `None`, and `null` is `Some(None)`.
pub fn clearable<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(input).map(Some)
}

impl From<Vec<String>> for pb::Strings {
    fn from(values: Vec<String>) -> Self {
        Self { values }
    }
}
