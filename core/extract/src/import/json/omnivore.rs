//! One of the `metadata_*.json` files of Omnivore's export.

use anyhow::Result;
use serde_json::Value;

use super::fields::{READ_THROUGH, link, names, text};
use crate::import::entry::Item;

pub fn item(page: &Value) -> Result<Item> {
    let is_read = page["readingProgress"].as_f64().is_some_and(|percent| percent / 100.0 >= READ_THROUGH);
    Ok(Item {
        description: text(&page["description"]),
        tags: names(&page["labels"]),
        is_archived: page["state"].as_str().is_some_and(|state| state.eq_ignore_ascii_case("archived")),
        completed_at: is_read.then_some(0),
        ..link(&page["url"], &page["title"], &page["savedAt"])?
    })
}
