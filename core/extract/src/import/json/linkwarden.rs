//! Linkwarden's export: collections, each with its links.

use std::{
    collections::{BTreeMap, HashSet},
    io::{Read, Seek},
};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{
    entry_of,
    fields::{Folders, article, link, names, text},
    stream,
};
use crate::import::{Sink, entry::Item};

pub const LINKS: &str = "/collections/*/links/*";
const PINNED: &str = "/pinnedLinks/*/id";
/// The collection of the links that were put in none.
const UNFILED: &str = "Unorganized";

pub fn read(input: &mut (impl Read + Seek), sink: &mut Sink) -> Result<()> {
    // Field by field, since a whole collection may not fit in memory.
    let paths = ["/collections/*/id", "/collections/*/name", "/collections/*/parentId", PINNED];
    let (mut collections, mut pinned) = (BTreeMap::<Option<usize>, Value>::new(), HashSet::<String>::new());
    stream::each(input, &paths, |element| {
        let value = element.value().unwrap_or_default();
        match element.path.strip_prefix("/collections/*/") {
            Some(field) => collections.entry(element.places.first().copied()).or_default()[field] = value,
            None => pinned.extend(text(&value)),
        }
        Ok(())
    })?;
    let id_at = |place: Option<usize>| Some(text(&collections.get(&place)?["id"]).unwrap_or(format!("at {}", place?)));
    let mut folders = Folders::default();
    for (place, collection) in &collections {
        folders.add(id_at(*place).unwrap_or_default(), collection);
    }
    stream::each(input, &[LINKS], |element| {
        let folder = id_at(element.places.first().copied()).and_then(|id| folders.path(&id));
        let folders: Vec<Vec<String>> = folder.into_iter().filter(|path| *path != [UNFILED]).collect();
        sink.push(entry_of(&element, |saved| {
            let is_favorite = text(&saved["id"]).is_some_and(|id| pinned.contains(&id));
            Ok(Item { folders, is_favorite, ..item(saved)? })
        }))
    })?;
    Ok(())
}

fn item(saved: &Value) -> Result<Item> {
    let is_upload = text(&saved["url"]).is_none() && matches!(saved["type"].as_str(), Some("pdf" | "image"));
    ensure!(!is_upload, "it is a picture or a PDF, and Linkwarden's export does not hold the file");
    // The article is plain text, in which Markdown's marks must not act.
    let lines = saved["textContent"].as_str().unwrap_or_default().lines();
    let html: String = lines.map(|line| format!("<p>{}</p>", html_escape::encode_text(line))).collect();
    let date = if saved["importDate"].is_null() { &saved["createdAt"] } else { &saved["importDate"] };
    Ok(Item {
        notes: text(&saved["description"]),
        description: text(&saved["metaDescription"]),
        tags: names(&saved["tags"]),
        article: article(&Value::from(html), &saved["url"]),
        ..link(&saved["url"], &saved["name"], date)?
    })
}
