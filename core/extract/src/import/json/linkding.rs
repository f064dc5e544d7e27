//! Bookmarks as linkding's API lists them.

use anyhow::Result;
use serde_json::Value;

use super::fields::{flag, link, names, text};
use crate::import::entry::Item;

pub fn item(bookmark: &Value) -> Result<Item> {
    let mut tags = names(&bookmark["tag_names"]);
    // Its absence is the default, and does not say that the page was read.
    tags.extend(flag(&bookmark["unread"]).then(|| "toread".to_owned()));
    Ok(Item {
        content: text(&bookmark["title"]).or_else(|| text(&bookmark["website_title"])),
        description: text(&bookmark["description"]).or_else(|| text(&bookmark["website_description"])),
        notes: text(&bookmark["notes"]),
        tags,
        is_archived: flag(&bookmark["is_archived"]),
        ..link(&bookmark["url"], &Value::Null, &bookmark["date_added"])?
    })
}
