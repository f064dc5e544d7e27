//! Pinboard's export.

use anyhow::Result;
use serde_json::Value;

use super::fields::{flag, link, names, text};
use crate::import::entry::Item;

pub fn item(post: &Value) -> Result<Item> {
    let mut tags = match post["tags"].as_str() {
        Some(tags) => tags.split_whitespace().map(String::from).collect(),
        None => names(&post["tags"]),
    };
    // Its absence is the default, and does not say that the page was read.
    tags.extend(flag(&post["toread"]).then(|| "toread".to_owned()));
    Ok(Item { notes: text(&post["extended"]), tags, ..link(&post["href"], &post["description"], &post["time"])? })
}
