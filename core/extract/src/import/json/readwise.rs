//! Documents as Readwise Reader's API lists them. A highlight is a document too, and so is a note on one.

use std::{
    collections::{HashMap, HashSet},
    io::{Read, Seek},
};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{
    entry_of,
    fields::{READ_THROUGH, article, dated, link, names, text},
    stream,
};
use crate::import::{
    Sink,
    entry::{Highlight, Item},
};

/// Highlights and notes, by the id of what they are on.
#[derive(Default)]
struct Marks(HashMap<String, Vec<Mark>>);

struct Mark {
    id: String,
    is_note: bool,
    content: String,
    notes: Option<String>,
}

impl Marks {
    fn on(&self, id: &str) -> impl Iterator<Item = &Mark> + use<'_> {
        self.0.get(id).into_iter().flatten()
    }

    /// A note may stand both in its parent and by itself.
    fn notes(&self, id: &str, own: Option<&str>) -> Option<String> {
        let apart = self.on(id).filter(|mark| mark.is_note).map(|note| note.content.as_str());
        let notes: Vec<&str> = own.into_iter().chain(apart.filter(|note| Some(*note) != own)).collect();
        (!notes.is_empty()).then(|| notes.join("\n\n"))
    }
}

pub fn read(input: &mut (impl Read + Seek), path: &str, sink: &mut Sink) -> Result<()> {
    let (mut marks, mut ids) = (Marks::default(), HashSet::new());
    stream::each(input, &[path], |element| {
        let document = element.value().unwrap_or_default();
        let Some(id) = text(&document["id"]) else { return Ok(()) };
        if let Some((parent, content)) = text(&document["parent_id"]).zip(text(&document["content"])) {
            let (is_note, notes) = (document["category"] == "note", text(&document["notes"]));
            marks.0.entry(parent).or_default().push(Mark { id: id.clone(), is_note, content, notes });
        }
        ids.insert(id);
        Ok(())
    })?;
    stream::each(input, &[path], |element| {
        let parent = element.value().ok().and_then(|document| text(&document["parent_id"]));
        if parent.is_some_and(|parent| ids.contains(&parent)) {
            return Ok(());
        }
        sink.push(entry_of(&element, |document| item(document, &marks)))
    })?;
    Ok(())
}

fn item(document: &Value, marks: &Marks) -> Result<Item> {
    let id = text(&document["id"]).unwrap_or_default();
    let either = |name: &str, other: &str| &document[if text(&document[name]).is_some() { name } else { other }];
    // `url` is the document's page in Reader.
    let (url, date) = (either("source_url", "url"), either("saved_at", "created_at"));
    let item = match text(&document["parent_id"]) {
        // What it was on is not in the file.
        Some(_) => Item {
            kind: Some(if document["category"] == "note" { "text" } else { "quote" }.into()),
            content: Some(text(&document["content"]).context("the highlight has no text")?),
            ..dated(date)
        },
        None => link(url, &document["title"], date)?,
    };
    let highlight =
        |mark: &Mark| Highlight { quote: mark.content.clone(), note: marks.notes(&mark.id, mark.notes.as_deref()) };
    let mut item = Item {
        notes: marks.notes(&id, text(&document["notes"]).as_deref()),
        description: text(&document["summary"]),
        tags: names(&document["tags"]),
        is_archived: document["location"] == "archive",
        completed_at: document["reading_progress"].as_f64().filter(|share| *share >= READ_THROUGH).map(|_| 0),
        highlights: marks.on(&id).filter(|mark| !mark.is_note).map(highlight).collect(),
        article: article(&document["html_content"], url),
        ..item
    };
    file_under(&mut item, document["location"].as_str().unwrap_or_default());
    Ok(item)
}

/// Reader keeps a favorite as a tag, and two of its locations are like folders. Its CSV says the same.
pub fn file_under(item: &mut Item, location: &str) {
    item.is_favorite |= item.tags.extract_if(.., |tag| tag.as_str() == "favorite").count() > 0;
    match location {
        "shortlist" => item.folders.push(vec!["Shortlist".into()]),
        "feed" => item.folders.push(vec!["Feed".into()]),
        _ => {}
    }
}
