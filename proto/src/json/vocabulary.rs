//! Listing, saving and changing words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::pb;

/// Which words to list.
#[derive(Deserialize, JsonSchema)]
pub struct WordFilters {
    /// Only words at this stage: 0 new, 1 recognition, 2 recall, 3 context, 4 mastered.
    #[schemars(range(min = 0, max = 4))]
    stage: Option<i64>,
    /// Part of the word or of its translation, in any case.
    #[schemars(length(max = 100))]
    search: Option<String>,
    /// The most words on a page. 50 by default.
    #[schemars(range(min = 1, max = 100))]
    limit: Option<i64>,
    /// How many words to skip.
    #[schemars(range(min = 0))]
    offset: Option<i64>,
}

impl From<WordFilters> for pb::ListWordsRequest {
    fn from(WordFilters { stage, search, limit, offset }: WordFilters) -> Self {
        Self { stage, search: search.unwrap_or_default(), limit, offset }
    }
}

/// A word to save. It needs a translation or a definition.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewWord {
    /// The word or phrase. Each inflected form counts as a word of its own.
    #[schemars(length(min = 1, max = 200))]
    word: String,
    /// The code of the language that the word is in, such as `en`.
    #[schemars(length(min = 2, max = 8))]
    language: String,
    /// Its meaning in the reader's own language.
    #[schemars(length(max = 500))]
    translation: Option<String>,
    /// A short explanation, for a word of the reader's own language.
    #[schemars(length(max = 1000))]
    definition: Option<String>,
    /// The sentence in which the reader met it.
    #[schemars(length(max = 1000))]
    sentence: Option<String>,
}

impl From<NewWord> for pb::NewWord {
    fn from(NewWord { word, language, translation, definition, sentence }: NewWord) -> Self {
        let [translation, definition, sentence] = [translation, definition, sentence].map(Option::unwrap_or_default);
        Self { word, language, translation, definition, sentence }
    }
}

/// Words to save, and the book that they are from.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewWords {
    /// Each is `{word, language, translation, definition, sentence}`, with a translation or a definition.
    #[schemars(length(min = 1, max = 20))]
    words: Vec<NewWord>,
    /// The uploaded book that they are from. Not with `editionId`.
    #[schemars(extend("format" = "uuid"))]
    book_id: Option<String>,
    /// The catalog book that they are from.
    #[schemars(extend("format" = "uuid"))]
    edition_id: Option<String>,
    /// The title to show with them. By default, that book's.
    #[schemars(length(max = 300))]
    book_title: Option<String>,
    /// A new UUID for this batch. A retry under it reports what the first attempt added.
    #[schemars(extend("format" = "uuid"))]
    operation_id: Option<String>,
}

impl From<NewWords> for pb::AddWordsRequest {
    fn from(NewWords { words, book_id, edition_id, book_title, operation_id }: NewWords) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            target: Some(pb::Target { book_id, edition_id }),
            book_title: book_title.unwrap_or_default(),
            operation_id,
        }
    }
}

/// Changes to a word, of which there must be one. What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WordEdits {
    /// A new translation.
    #[schemars(length(min = 1, max = 500))]
    translation: Option<String>,
    /// A new definition. An empty one clears it, if the word has a translation.
    #[schemars(length(max = 1000))]
    definition: Option<String>,
}

impl WordEdits {
    pub fn of(self, id: String) -> pb::UpdateWordRequest {
        pb::UpdateWordRequest { id, translation: self.translation, definition: self.definition }
    }
}

/// A word after a change.
#[derive(Serialize, JsonSchema)]
pub struct UpdatedWord {
    #[serde(flatten)]
    word: pb::UpdateWordResponse,
    #[schemars(extend("const" = true))]
    updated: bool,
}

impl From<pb::UpdateWordResponse> for UpdatedWord {
    fn from(word: pb::UpdateWordResponse) -> Self {
        Self { word, updated: true }
    }
}

/// A word that is gone.
#[derive(Serialize, JsonSchema)]
pub struct DeletedWord {
    id: String,
    #[schemars(extend("const" = true))]
    deleted: bool,
}

impl From<pb::DeleteWordResponse> for DeletedWord {
    fn from(pb::DeleteWordResponse { id }: pb::DeleteWordResponse) -> Self {
        Self { id, deleted: true }
    }
}
