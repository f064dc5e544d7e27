//! Progress and insights.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Saved, UPLOAD_SOURCE};
use crate::pb;

/// One book of either kind.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BookRef {
    /// The id of an uploaded book. Give exactly one of this and `editionId`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// The id of a catalog book.
    #[schemars(extend("format" = "uuid"))]
    edition_id: Option<String>,
}

impl From<BookRef> for pb::Target {
    fn from(BookRef { book_id, edition_id }: BookRef) -> Self {
        Self { book_id, edition_id }
    }
}

/// The reader's place in a book. One that was never opened has none.
#[derive(Serialize, JsonSchema)]
pub struct BookProgress {
    /// `userbook` or `edition`.
    source: &'static str,
    #[serde(flatten)]
    book: pb::Target,
    opened: bool,
    #[serde(flatten)]
    progress: Option<pb::Progress>,
}

impl From<pb::GetProgressResponse> for BookProgress {
    fn from(pb::GetProgressResponse { target, progress }: pb::GetProgressResponse) -> Self {
        let book = target.unwrap_or_default();
        let source = if book.book_id.is_some() { UPLOAD_SOURCE } else { "edition" };
        Self { source, book, opened: progress.is_some(), progress }
    }
}

/// A chapter that the reader has finished.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FinishedChapter {
    /// The id of an uploaded book. Give exactly one of this and `slug`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// The slug of a catalog book, and not its `editionId`.
    #[schemars(length(min = 1, max = 300))]
    slug: Option<String>,
    /// The slug of the chapter that was finished.
    #[schemars(length(min = 1, max = 300))]
    chapter_slug: String,
}

impl From<FinishedChapter> for pb::FinishChapterRequest {
    fn from(FinishedChapter { book_id, slug, chapter_slug }: FinishedChapter) -> Self {
        Self { book_id, slug, chapter_slug }
    }
}

/// Where reading goes on after a finished chapter.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resumption {
    #[serde(flatten)]
    book: pb::Target,
    finished_chapter_slug: String,
    resume_chapter_slug: String,
    /// A fraction from 0 to 1.
    progress_percent: f64,
    book_finished: bool,
}

impl From<pb::FinishChapterResponse> for Saved<Resumption> {
    fn from(place: pb::FinishChapterResponse) -> Self {
        Self::new(Resumption {
            book: place.target.unwrap_or_default(),
            finished_chapter_slug: place.finished_chapter_slug,
            resume_chapter_slug: place.resume_chapter_slug,
            progress_percent: place.progress_percent,
            book_finished: place.book_finished,
        })
    }
}

/// A conclusion to write into a book.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewInsight {
    /// The id of an uploaded book. Give exactly one of this and `editionId`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// The id of a catalog book.
    #[schemars(extend("format" = "uuid"))]
    edition_id: Option<String>,
    /// The conclusion, as Markdown that makes sense without the conversation.
    #[schemars(length(min = 1, max = 20_000))]
    text: String,
    /// The chapter that it is about. Leave it out for the book as a whole.
    #[schemars(length(max = 300))]
    chapter_slug: Option<String>,
    /// What the reader wanted to know. Leaving it out clears an earlier one.
    #[schemars(length(max = 1000))]
    question: Option<String>,
}

impl From<NewInsight> for pb::SaveInsightRequest {
    fn from(NewInsight { book_id, edition_id, text, chapter_slug, question }: NewInsight) -> Self {
        let [chapter_slug, question] = [chapter_slug, question].map(Option::unwrap_or_default);
        Self { target: Some(pb::Target { book_id, edition_id }), text, chapter_slug, question }
    }
}
