//! Sharing a chapter's text, and saving and listing checkpoints.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::pb;

/// A chapter's text, to keep as it is now.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewShare {
    /// A new UUID for this save. Send the same one again only to retry it.
    #[schemars(extend("format" = "uuid"))]
    operation_id: String,
    /// The chapter's slug.
    #[schemars(length(min = 1, max = 200))]
    chapter_key: String,
    /// The text to keep, up to 200 KiB.
    #[schemars(length(min = 1, max = 204_800))]
    chapter_text: String,
    /// The chapter's title.
    #[schemars(length(max = 500))]
    chapter_title: Option<String>,
    /// The reader's notes, up to 64 KiB. Each may be any JSON value, and is kept as it was sent.
    #[schemars(with = "Option<Vec<Value>>", extend("x-verbatim" = true))]
    notes: Option<Value>,
    /// The code of the text's language, such as `en`.
    #[schemars(length(max = 16))]
    language: Option<String>,
}

impl NewShare {
    pub fn of(self, book_id: String) -> pb::ShareChapterRequest {
        pb::ShareChapterRequest {
            book_id,
            operation_id: self.operation_id,
            chapter_key: self.chapter_key,
            chapter_text: self.chapter_text,
            chapter_title: self.chapter_title.unwrap_or_default(),
            notes_json: self.notes.map(|notes| notes.to_string()).unwrap_or_default(),
            language: self.language.unwrap_or_default(),
        }
    }
}

/// Where a conversation stands. Its four lists need an item between them, and hold up to 32 KiB together.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewCheckpoint {
    /// A new UUID for this save. Send the same one again only to retry it.
    #[schemars(extend("format" = "uuid"))]
    operation_id: String,
    /// What the conversation was about.
    #[schemars(length(min = 1, max = 500))]
    topic: String,
    /// The code of the language that the checkpoint is written in, such as `en`.
    #[schemars(length(min = 1, max = 16))]
    language: String,
    /// Only what the reader said or thought.
    #[schemars(length(max = 50), inner(length(min = 1)))]
    reader_thoughts: Option<Vec<String>>,
    /// What the assistant proposed.
    #[schemars(length(max = 50), inner(length(min = 1)))]
    assistant_suggestions: Option<Vec<String>>,
    /// What was settled.
    #[schemars(length(max = 50), inner(length(min = 1)))]
    conclusions: Option<Vec<String>>,
    /// What is left for next time.
    #[schemars(length(max = 50), inner(length(min = 1)))]
    open_questions: Option<Vec<String>>,
    /// The slug of the chapter that was discussed.
    #[schemars(length(min = 1, max = 200))]
    chapter_key: Option<String>,
    /// The id of a share of this book with the same `chapterKey`.
    #[schemars(extend("format" = "uuid"))]
    shared_chapter_id: Option<String>,
}

impl NewCheckpoint {
    pub fn of(self, book_id: String) -> pb::SaveCheckpointRequest {
        pb::SaveCheckpointRequest {
            book_id,
            operation_id: self.operation_id,
            topic: self.topic,
            language: self.language,
            reader_thoughts: self.reader_thoughts.unwrap_or_default(),
            assistant_suggestions: self.assistant_suggestions.unwrap_or_default(),
            conclusions: self.conclusions.unwrap_or_default(),
            open_questions: self.open_questions.unwrap_or_default(),
            chapter_key: self.chapter_key,
            shared_chapter_id: self.shared_chapter_id,
        }
    }
}

/// Which of a book's checkpoints to list.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckpointQuery {
    /// Only those saved with this chapter slug.
    #[schemars(length(min = 1, max = 200))]
    chapter_key: Option<String>,
    /// `cursor` of the page before.
    #[schemars(length(max = 200))]
    cursor: Option<String>,
    /// The most checkpoints on a page. 20 by default.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<i64>,
}

impl CheckpointQuery {
    pub fn of(self, book_id: String) -> pb::ListCheckpointsRequest {
        let Self { chapter_key, cursor, limit } = self;
        pb::ListCheckpointsRequest { book_id, chapter_key, cursor: cursor.unwrap_or_default(), limit }
    }
}
