//! Inputs and answers that several of these routes share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use teak_proto::pb;

/// A book, with its chapters in reading order.
#[derive(Serialize, JsonSchema)]
pub struct BookWithChapters {
    #[serde(flatten)]
    pub book: pb::Book,
    pub chapters: Vec<pb::Chapter>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ChapterQuery {
    /// Which part of a long chapter's text, up to `partCount`. 1 by default.
    #[schemars(range(min = 1))]
    pub part: Option<i64>,
    /// True adds the whole chapter as sanitised HTML.
    pub markup: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct DueQuery {
    /// The most to give, brought within 1 to 50. By default, 10 words or 20 questions.
    pub limit: Option<i64>,
}

/// The tags of a query string, which has commas between them.
pub fn tags(joined: Option<String>) -> Vec<String> {
    joined.unwrap_or_default().split(',').filter(|tag| !tag.trim().is_empty()).map(String::from).collect()
}
