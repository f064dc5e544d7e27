//! Finding books, and reading their chapters.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::pb;

/// The `source` of whatever comes from a book that the reader uploaded.
pub const UPLOAD_SOURCE: &str = "userbook";

/// A search of the public catalog.
#[derive(Deserialize, JsonSchema)]
pub struct CatalogSearch {
    /// Words that must all match, in any inflection. It also takes `"a phrase"`, `OR` and `-word`.
    #[schemars(length(min = 2, max = 200))]
    query: String,
    /// The most hits to give. 20 by default.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<i64>,
}

impl From<CatalogSearch> for pb::SearchCatalogRequest {
    fn from(CatalogSearch { query, limit }: CatalogSearch) -> Self {
        Self { query, limit }
    }
}

/// A search of the reader's uploads.
#[derive(Deserialize, JsonSchema)]
pub struct LibrarySearch {
    /// Words that must all match, in any inflection. It also takes `"a phrase"`, `OR` and `-word`.
    #[schemars(length(min = 2, max = 200))]
    query: String,
    /// Tags with commas between them. A book must have every one.
    #[schemars(length(max = 200))]
    tags: Option<String>,
}

impl From<LibrarySearch> for pb::SearchBooksRequest {
    fn from(LibrarySearch { query, tags }: LibrarySearch) -> Self {
        Self { query, tags: tags.unwrap_or_default() }
    }
}

/// A part of a chapter, with the ids that a highlight in it needs.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChapterText {
    /// `userbook`, for an upload.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'static str>,
    #[serde(flatten)]
    book: pb::Target,
    chapter_id: String,
    #[serde(flatten)]
    chapter: pb::ChapterPart,
    #[serde(skip_serializing_if = "Option::is_none")]
    markup: Option<pb::ChapterMarkup>,
}

impl From<pb::GetChapterResponse> for ChapterText {
    fn from(pb::GetChapterResponse { book_id, chapter_id, chapter, markup }: pb::GetChapterResponse) -> Self {
        let book = pb::Target { book_id: Some(book_id), edition_id: None };
        Self { source: Some(UPLOAD_SOURCE), book, chapter_id, chapter: chapter.unwrap_or_default(), markup }
    }
}

impl From<pb::GetEditionChapterResponse> for ChapterText {
    fn from(found: pb::GetEditionChapterResponse) -> Self {
        let pb::GetEditionChapterResponse { edition_id, chapter_id, chapter, markup } = found;
        let book = pb::Target { book_id: None, edition_id: Some(edition_id) };
        Self { source: None, book, chapter_id, chapter: chapter.unwrap_or_default(), markup }
    }
}
