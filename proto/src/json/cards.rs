//! Saving and editing one card.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::clearable;
use crate::pb;

/// A card to save. It needs `content`, `url` or `fileKey`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewCard {
    /// The note, quote, link or list of colours, up to 512 KiB. Markdown is welcome.
    content: Option<String>,
    /// An http(s) address to save as a link.
    url: Option<String>,
    /// Leave it out to have links, quotes and palettes recognised. `text` keeps the content exactly as sent.
    card_type: Option<pb::CardType>,
    /// The person's own remarks on the card.
    notes: Option<String>,
    /// Up to 100, of 64 characters each. `secret` or `hidden` keeps the card out of lists and searches.
    tags: Option<Vec<String>>,
    /// A free label for what saved the card.
    source: Option<String>,
    /// The page that a text or quote came from.
    source_url: Option<String>,
    /// That page's title. Needs `sourceUrl`.
    source_title: Option<String>,
    /// The key of an upload whose bytes have been sent. Needs `fileName` and `mimeType`.
    file_key: Option<String>,
    /// The `ETag` header that the upload answered with.
    file_etag: Option<String>,
    /// The uploaded file's name.
    file_name: Option<String>,
    /// The uploaded file's type.
    mime_type: Option<String>,
    /// The uploaded file's size in bytes.
    file_size: Option<u64>,
    /// The key of an uploaded page snapshot, which is read in place of the link.
    #[schemars(extend("x-rest-only" = true))]
    page_snapshot_key: Option<String>,
}

impl From<NewCard> for pb::NewCard {
    fn from(card: NewCard) -> Self {
        Self {
            content: card.content,
            url: card.url,
            r#type: card.card_type.unwrap_or_default().into(),
            notes: card.notes,
            tags: card.tags.unwrap_or_default(),
            source: card.source,
            source_url: card.source_url,
            source_title: card.source_title,
            file_key: card.file_key,
            file_etag: card.file_etag,
            file_name: card.file_name,
            mime_type: card.mime_type,
            file_size: card.file_size,
            page_snapshot_key: card.page_snapshot_key,
        }
    }
}

/// Changes to a card. What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CardEdits {
    /// Replaces the whole content. Link to another card with `[[Title|teak:<cardId>]]`.
    content: Option<String>,
    /// A new http(s) address.
    url: Option<String>,
    /// Replaces the notes; null clears them.
    #[serde(default, deserialize_with = "clearable")]
    #[schemars(extend("x-clearable" = true))]
    notes: Option<Option<String>>,
    /// Replaces all of the card's own tags.
    tags: Option<Vec<String>>,
    /// The title; null clears it.
    #[serde(default, deserialize_with = "clearable")]
    #[schemars(extend("x-clearable" = true))]
    metadata_title: Option<Option<String>>,
    /// Tags that Teak added and should drop.
    #[schemars(length(min = 1))]
    remove_ai_tags: Option<Vec<String>>,
    /// Palettes only: hex codes to add, such as `#FF5500`. A palette holds 1 to 12 colours.
    #[schemars(length(min = 1, max = 12))]
    add_colors: Option<Vec<String>>,
    /// Palettes only: hex codes to remove, before any are added.
    #[schemars(length(min = 1, max = 12))]
    remove_colors: Option<Vec<String>>,
    /// Puts the card in Archive, or takes it out.
    #[schemars(extend("x-rest-only" = true))]
    is_archived: Option<bool>,
    /// Replaces the manual folders that the card is in. Up to 50.
    #[schemars(extend("x-rest-only" = true))]
    folder_ids: Option<Vec<String>>,
}

impl From<CardEdits> for pb::CardChanges {
    fn from(edits: CardEdits) -> Self {
        Self {
            content: edits.content,
            url: edits.url,
            notes: edits.notes.map(Option::unwrap_or_default),
            tags: edits.tags.map(Into::into),
            metadata_title: edits.metadata_title.map(Option::unwrap_or_default),
            remove_ai_tags: edits.remove_ai_tags.map(Into::into),
            add_colors: edits.add_colors.map(Into::into),
            remove_colors: edits.remove_colors.map(Into::into),
            is_archived: edits.is_archived,
            folder_ids: edits.folder_ids.map(Into::into),
            ..Self::default()
        }
    }
}

/// The answer to a save.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Created {
    #[schemars(extend("const" = "created"))]
    status: &'static str,
    pub card_id: String,
    pub app_url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    card: Option<pb::Card>,
    /// The link was already saved, and its card moved to the top.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub resaved: bool,
    /// The re-save took the card out of Archive.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    was_archived: bool,
}

impl From<pb::CreateCardResponse> for Created {
    fn from(saved: pb::CreateCardResponse) -> Self {
        let card = saved.card.unwrap_or_default();
        let is_upload = card.metadata.as_ref().is_some_and(|metadata| metadata.file_name.is_some());
        Self {
            status: "created",
            card_id: card.id.clone(),
            app_url: card.app_url.clone(),
            card: (!is_upload).then_some(card),
            resaved: saved.resaved,
            was_archived: saved.was_archived,
        }
    }
}
