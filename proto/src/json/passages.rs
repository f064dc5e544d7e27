//! What a search for passages may ask for.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::pb;

/// A search for passages.
#[derive(Deserialize, JsonSchema)]
pub struct PassageSearch {
    /// A question, or some words. A "quoted phrase" must be in the passage, and a -word must not.
    #[schemars(length(min = 1, max = 1000))]
    q: String,
    /// The most passages to give. 10 by default.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<i64>,
    /// Where to look: cards, uploaded books or the catalog. All three by default.
    sources: Option<Vec<pb::PassageSource>>,
    /// True also searches the chapters not yet reached in a book that is being read. Only if the person asks.
    spoilers: Option<bool>,
    /// `keyword` goes by words alone. Otherwise the search is by words and meaning.
    #[schemars(extend("x-rest-only" = true))]
    mode: Option<pb::SearchMode>,
}

impl From<PassageSearch> for pb::SearchPassagesRequest {
    fn from(PassageSearch { q, limit, sources, spoilers, mode }: PassageSearch) -> Self {
        Self {
            q,
            limit,
            sources: sources.into_iter().flatten().map(Into::into).collect(),
            spoilers: spoilers.unwrap_or_default(),
            mode: mode.unwrap_or_default().into(),
        }
    }
}
