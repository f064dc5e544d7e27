//! Exports in JSON, told apart by where their entries lie and by the fields of these.

pub mod fields;
mod karakeep;
mod linkding;
mod linkwarden;
pub mod omnivore;
mod pinboard;
pub mod readwise;
pub mod stream;
#[cfg(test)]
mod tests;
mod wallabag;

use std::{
    io::{BufRead, Read, Seek},
    ops::ControlFlow,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::stream::Element;
use super::{
    Sink, archive,
    entry::{Body, Entry, Item},
};

const LISTS: [&str; 7] =
    ["/*", "/results/*", "/documents/*", "/_embedded/items/*", "/cards/*", karakeep::BOOKMARKS, linkwarden::LINKS];

#[derive(Clone, Copy)]
enum Product {
    Karakeep,
    Linkding,
    Linkwarden,
    Omnivore,
    Pinboard,
    Readwise,
    Teak,
    Wallabag,
}

pub fn read(input: &mut (impl BufRead + Seek), sink: &mut Sink) -> Result<&'static str> {
    let mut found = None;
    stream::until(input, &LISTS, |element| {
        let product = product_of(element.path, &element.value().unwrap_or_default());
        found = product.map(|product| (product, element.path.to_owned()));
        Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let (product, path) = found.context(
        "the file is JSON, but has no entries of Pinboard, Omnivore, wallabag, Linkwarden, linkding, Karakeep, \
         Readwise Reader or Teak",
    )?;
    match product {
        Product::Karakeep => karakeep::read(input, sink).map(|()| "karakeep"),
        Product::Linkding => push_each(input, &path, sink, linkding::item).map(|()| "linkding"),
        Product::Linkwarden => linkwarden::read(input, sink).map(|()| "linkwarden"),
        Product::Omnivore => push_each(input, &path, sink, omnivore::item).map(|()| "omnivore"),
        Product::Pinboard => push_each(input, &path, sink, pinboard::item).map(|()| "pinboard"),
        Product::Readwise => readwise::read(input, &path, sink).map(|()| "readwise"),
        Product::Teak => push_each(input, &path, sink, |card| archive::item(card, None)).map(|()| "archive"),
        Product::Wallabag => push_each(input, &path, sink, wallabag::item).map(|()| "wallabag"),
    }
}

fn product_of(path: &str, entry: &Value) -> Option<Product> {
    let has = |names: &[&str]| names.iter().all(|name| entry.get(*name).is_some());
    Some(match path {
        linkwarden::LINKS if has(&["url"]) => Product::Linkwarden,
        karakeep::BOOKMARKS if has(&["content"]) => Product::Karakeep,
        _ if has(&["href"]) => Product::Pinboard,
        _ if has(&["type", "content", "createdAt"]) => Product::Teak,
        _ if has(&["url", "tag_names"]) => Product::Linkding,
        _ if has(&["url", "savedAt"]) => Product::Omnivore,
        _ if has(&["source_url"]) || has(&["url", "location"]) => Product::Readwise,
        _ if has(&["url", "is_starred"]) || has(&["url", "is_fav"]) => Product::Wallabag,
        _ => return None,
    })
}

/// Makes an entry of each element at `path`.
pub fn push_each(
    input: &mut (impl Read + Seek),
    path: &str,
    sink: &mut Sink,
    mut item: impl FnMut(&Value) -> Result<Item>,
) -> Result<()> {
    stream::each(input, &[path], |element| sink.push(entry_of(&element, &mut item))).map(drop)
}

fn entry_of(element: &Element<'_>, item: impl FnOnce(&Value) -> Result<Item>) -> Entry {
    let mut label = None;
    let item = element.value().and_then(|value| {
        ensure!(value.is_object(), "the entry is not a JSON object");
        label = label_of(&value);
        item(&value)
    });
    let label = label.unwrap_or_else(|| format!("entry {}", element.places.last().map_or(1, |place| place + 1)));
    Entry { row: None, label, body: body_of(item) }
}

/// One that cannot be read fails alone.
pub fn body_of(item: Result<Item>) -> Body {
    item.map_or_else(|fault| Body::Failed(format!("{fault:#}")), |item| Body::Card(Box::new(item)))
}

fn label_of(entry: &Value) -> Option<String> {
    let names =
        ["/title", "/metadataTitle", "/name", "/url", "/href", "/content", "/content/url", "/content/text", "/id"];
    let label = names.iter().find_map(|name| fields::text(entry.pointer(name)?))?;
    label.trim().lines().next().map(String::from)
}
