//! One operation over many cards.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{NewCard, clearable, decode};
use crate::{
    Refusal,
    pb::{self, bulk_item::Action},
};

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub enum BulkOperation {
    Create,
    Update,
    Favorite,
    Delete,
    Archive,
    Unarchive,
    AddTags,
    RemoveTags,
    Restore,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Update {
    content: Option<String>,
    url: Option<String>,
    #[serde(default, deserialize_with = "clearable")]
    notes: Option<Option<String>>,
    tags: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Favorite {
    is_favorited: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tags {
    tags: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

/// An item that cannot be read is passed on as such, so that it fails alone and in its place.
pub fn bulk_request(operation: BulkOperation, items: Vec<Value>, idempotency_key: String) -> pb::BulkCardsRequest {
    let items = items.into_iter().map(|mut item| {
        let named = item.as_object_mut().filter(|_| operation != BulkOperation::Create);
        let card_id = named.and_then(|item| item.remove("cardId"));
        let action = action(operation, &item).unwrap_or_else(|refusal| Action::Unreadable(refusal.message));
        pb::BulkItem { card_id: card_id.as_ref().and_then(Value::as_str).unwrap_or("").into(), action: Some(action) }
    });
    pb::BulkCardsRequest { items: items.collect(), idempotency_key }
}

fn action(operation: BulkOperation, item: &Value) -> Result<Action, Refusal> {
    let mut changes = pb::CardChanges::default();
    match operation {
        BulkOperation::Create => return Ok(Action::Create(decode::<NewCard>(item)?.into())),
        BulkOperation::Delete | BulkOperation::Restore => {
            decode::<Nothing>(item)?;
            return Ok(Action::Trashed(operation == BulkOperation::Delete));
        }
        BulkOperation::Update => {
            let Update { content, url, notes, tags } = decode(item)?;
            let notes = notes.map(Option::unwrap_or_default);
            changes = pb::CardChanges { content, url, notes, tags: tags.map(Into::into), ..changes };
        }
        BulkOperation::Favorite => changes.is_favorited = Some(decode::<Favorite>(item)?.is_favorited),
        BulkOperation::Archive | BulkOperation::Unarchive => {
            decode::<Nothing>(item)?;
            changes.is_archived = Some(operation == BulkOperation::Archive);
        }
        BulkOperation::AddTags => changes.add_tags = Some(decode::<Tags>(item)?.tags.into()),
        BulkOperation::RemoveTags => changes.remove_tags = Some(decode::<Tags>(item)?.tags.into()),
    }
    Ok(Action::Update(changes))
}

/// What became of each item of a bulk call.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BulkReport {
    operation: BulkOperation,
    results: Vec<ItemReport>,
    /// The `cardId` of each failed item that had one.
    failed_ids: Vec<String>,
    pub summary: BulkSummary,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum ItemReport {
    Success {
        index: usize,
        card_id: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        resaved: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        was_archived: bool,
    },
    Error {
        index: usize,
        code: String,
        error: String,
    },
}

#[derive(Serialize, JsonSchema)]
pub struct BulkSummary {
    pub total: usize,
    pub succeeded: usize,
    pub failed: usize,
}

impl BulkReport {
    pub fn new(operation: BulkOperation, response: pb::BulkCardsResponse) -> Self {
        let total = response.results.len();
        let failed = response.results.iter().filter(|result| result.failure.is_some());
        let failed_ids = failed.clone().map(|result| result.card_id.clone()).filter(|id| !id.is_empty()).collect();
        let failed = failed.count();
        let results = response.results.into_iter().enumerate().map(|(index, result)| match result {
            pb::BulkResult { failure: Some(pb::Failure { code, error }), .. } => {
                ItemReport::Error { index, code, error }
            }
            pb::BulkResult { card_id, resaved, was_archived, .. } => {
                ItemReport::Success { index, card_id, resaved, was_archived }
            }
        });
        let summary = BulkSummary { total, succeeded: total - failed, failed };
        Self { operation, results: results.collect(), failed_ids, summary }
    }

    /// A line for each failed item.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.results.iter().filter_map(|result| match result {
            ItemReport::Error { index, code, error } => Some(format!("item {index}: {code}: {error}")),
            ItemReport::Success { .. } => None,
        })
    }
}
