//! Arguments that several book tools take.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OfUpload<T> {
    /// The id of an uploaded book, from get_my_reading or search_my_library.
    #[schemars(extend("format" = "uuid"))]
    pub book_id: String,
    #[serde(flatten)]
    pub rest: T,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChapterRef {
    /// The chapter's slug, exactly as the book's list of chapters has it.
    #[schemars(length(min = 1, max = 300))]
    pub chapter_slug: String,
    /// Which part of a long chapter, up to `partCount`. 1 by default.
    #[schemars(range(min = 1))]
    pub part: Option<i64>,
}
