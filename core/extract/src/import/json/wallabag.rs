//! wallabag's export, and the entries that its API lists.

use anyhow::Result;
use serde_json::Value;

use super::fields::{article, flag, highlight, link, list, names, time};
use crate::import::entry::Item;

/// What it stores in the place of an article that it could not fetch.
const NO_ARTICLE: &str = "wallabag can't retrieve contents";

pub fn item(entry: &Value) -> Result<Item> {
    // Reading an entry and archiving it are one act there. The shorter names are those of version 1.
    let is_read = flag(&entry["is_archived"]) || flag(&entry["is_read"]);
    Ok(Item {
        tags: names(&entry["tags"]),
        is_favorite: flag(&entry["is_starred"]) || flag(&entry["is_fav"]),
        is_archived: is_read,
        completed_at: is_read.then(|| time(&entry["archived_at"]).unwrap_or(0)),
        highlights: list(&entry["annotations"]).filter_map(|mark| highlight(&mark["quote"], &mark["text"])).collect(),
        article: article(&entry["content"], &entry["url"]).filter(|article| !article.starts_with(NO_ARTICLE)),
        ..link(&entry["url"], &entry["title"], &entry["created_at"])?
    })
}
