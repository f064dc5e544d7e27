//! The fields of other products' JSON, whose types vary between their versions.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    import::{
        dates,
        entry::{Highlight, Item},
    },
    page,
};

/// The share of a text after which it counts as read, since nobody scrolls through the footer.
pub const READ_THROUGH: f64 = 0.98;
/// It also ends a circle of parents.
const MAX_DEPTH: usize = 32;

/// Nothing, if it is blank.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn flag(value: &Value) -> bool {
    *value == true || matches!(text(value).as_deref(), Some("1" | "true" | "yes"))
}

pub fn time(value: &Value) -> Option<i64> {
    dates::parse(&text(value)?)
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Tags, as a list of names or of objects, an object of them, or one text with commas.
pub fn names(value: &Value) -> Vec<String> {
    let name = |tag: &Value| [tag, &tag["name"], &tag["label"]].into_iter().find_map(text);
    match value {
        Value::Object(tags) => tags.iter().map(|(key, tag)| name(tag).unwrap_or_else(|| key.clone())).collect(),
        Value::String(tags) => tags.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(String::from).collect(),
        _ => list(value).filter_map(name).collect(),
    }
}

pub fn highlight(quote: &Value, note: &Value) -> Option<Highlight> {
    Some(Highlight { quote: text(quote)?, note: text(note) })
}

pub fn article(html: &Value, url: &Value) -> Option<String> {
    page::saved_article(html.as_str().filter(|html| !html.is_empty())?, url.as_str()?)
}

/// An item with only its date.
pub fn dated(date: &Value) -> Item {
    let created_at = time(date);
    let unread = text(date).filter(|_| created_at.is_none());
    let remarks = unread.map(|date| dates::unreadable(&date)).into_iter().collect();
    Item { created_at, remarks, ..Item::default() }
}

pub fn link(url: &Value, title: &Value, date: &Value) -> Result<Item> {
    let url = text(url).context("it has no address")?;
    Ok(Item { url: Some(url.trim().into()), content: text(title), ..dated(date) })
}

/// Folders that name their parents: each one's name and parent, by its id.
#[derive(Default)]
pub struct Folders(HashMap<String, (String, Option<String>)>);

impl Folders {
    pub fn add(&mut self, id: String, folder: &Value) {
        self.0.extend(text(&folder["name"]).map(|name| (id, (name, text(&folder["parentId"])))));
    }

    pub fn path(&self, id: &str) -> Option<Vec<String>> {
        let outwards = std::iter::successors(Some(self.0.get(id)?), |(_, parent)| self.0.get(parent.as_ref()?));
        let mut path: Vec<String> = outwards.take(MAX_DEPTH).map(|(name, _)| name.clone()).collect();
        path.reverse();
        Some(path)
    }
}
