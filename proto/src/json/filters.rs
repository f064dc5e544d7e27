//! What a list or search of cards may ask for.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    pb,
    words::{HUES, STYLES},
};

/// Every filter must hold. Within one that takes several values, any may.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct CardFilters {
    /// Words and qualifiers, such as `kyoto temples tag:travel -is:done`.
    pub q: Option<String>,
    /// How words find cards: `hybrid` (the default) by words and meaning, `keyword` by every word, `semantic` by meaning.
    pub mode: Option<pb::SearchMode>,
    /// A card id: only the cards closest to it in meaning.
    pub similar_to: Option<String>,
    /// Only cards of these types.
    pub r#type: Option<Vec<pb::CardType>>,
    /// One tag, in any case.
    pub tag: Option<String>,
    /// True lists favorites only.
    pub favorited: Option<bool>,
    /// True lists pinned cards only, in their own order when there is no `q`.
    pub pinned: Option<bool>,
    /// True lists Trash only.
    pub trashed: Option<bool>,
    /// Whether to list archived cards. They are excluded by default.
    pub archived: Option<pb::Archived>,
    /// A folder id.
    pub folder: Option<String>,
    /// Images in one of these styles.
    #[schemars(length(max = 24), extend("items" = { "type": "string", "enum": STYLES }))]
    pub style: Option<Vec<String>>,
    /// Palettes, images and videos with one of these hues.
    #[schemars(length(max = 24), extend("items" = { "type": "string", "enum": HUES }))]
    pub hue: Option<Vec<String>>,
    /// Cards with one of these colours, such as `#112233`.
    #[schemars(length(max = 24))]
    pub hex: Option<Vec<String>>,
    /// `newest` and `oldest` go by the last save. `relevance` is best match first.
    pub sort: Option<pb::Sort>,
    /// Needed with `shuffle`. One seed always gives one order.
    #[schemars(range(min = 0, max = 2_147_483_647))]
    pub shuffle_seed: Option<i64>,
    /// Saved at or after this time, in Unix milliseconds.
    pub created_after: Option<i64>,
    /// Saved at or before this time, in Unix milliseconds.
    pub created_before: Option<i64>,
    /// `pageInfo.nextCursor` of the page before. Send the same filters and sort with it.
    pub cursor: Option<String>,
    /// The most cards on a page. 50 by default.
    #[schemars(range(min = 1, max = 100))]
    pub limit: Option<u32>,
    /// The groups of fields that each card carries besides its base fields.
    pub include: Option<Vec<pb::FieldGroup>>,
}

impl From<CardFilters> for pb::ListCardsRequest {
    fn from(filters: CardFilters) -> Self {
        Self {
            q: filters.q.unwrap_or_default(),
            mode: filters.mode.unwrap_or_default().into(),
            similar_to: filters.similar_to.unwrap_or_default(),
            types: filters.r#type.into_iter().flatten().map(Into::into).collect(),
            tag: filters.tag.unwrap_or_default(),
            favorited: filters.favorited.unwrap_or_default(),
            pinned: filters.pinned.unwrap_or_default(),
            trashed: filters.trashed.unwrap_or_default(),
            archived: filters.archived.unwrap_or_default().into(),
            folder: filters.folder.unwrap_or_default(),
            styles: filters.style.unwrap_or_default(),
            hues: filters.hue.unwrap_or_default(),
            hexes: filters.hex.unwrap_or_default(),
            sort: filters.sort.unwrap_or_default().into(),
            shuffle_seed: filters.shuffle_seed,
            created_after: filters.created_after,
            created_before: filters.created_before,
            cursor: filters.cursor.unwrap_or_default(),
            limit: filters.limit.unwrap_or_default(),
            include: filters.include.into_iter().flatten().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

/// Which part of the change feed to read.
#[derive(Deserialize, JsonSchema)]
pub struct ChangesQuery {
    /// Changes at or after this time, in Unix milliseconds. 0 gives everything.
    since: i64,
    /// `pageInfo.nextCursor` of the page before.
    cursor: Option<String>,
    /// The most cards and deleted ids on a page. 50 by default.
    #[schemars(range(min = 1, max = 100))]
    pub limit: Option<u32>,
}

impl From<ChangesQuery> for pb::ListChangesRequest {
    fn from(ChangesQuery { since, cursor, limit }: ChangesQuery) -> Self {
        Self { since: Some(since), cursor: cursor.unwrap_or_default(), limit: limit.unwrap_or(0), max_page_bytes: 0 }
    }
}
