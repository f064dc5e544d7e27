//! Karakeep's export, and the bookmarks that its API lists.

use std::io::{Read, Seek};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{
    fields::{Folders, article, dated, flag, link, list, names, text},
    push_each, stream,
};
use crate::import::{Sink, entry::Item};

pub const BOOKMARKS: &str = "/bookmarks/*";

pub fn read(input: &mut (impl Read + Seek), sink: &mut Sink) -> Result<()> {
    let (mut lists, mut has_smart_lists) = (Folders::default(), false);
    stream::each(input, &["/lists/*"], |element| {
        let list = element.value().unwrap_or_default();
        has_smart_lists |= list["type"] == "smart";
        lists.add(text(&list["id"]).unwrap_or_default(), &list);
        Ok(())
    })?;
    if has_smart_lists {
        sink.warn("the queries of smart lists were left out, since they are in Karakeep's own language".to_owned());
    }
    push_each(input, BOOKMARKS, sink, |bookmark| item(bookmark, &lists))
}

fn item(bookmark: &Value, lists: &Folders) -> Result<Item> {
    let (content, date) = (&bookmark["content"], &bookmark["createdAt"]);
    let item = match content["type"].as_str() {
        Some("link") => Item {
            content: text(&bookmark["title"]).or_else(|| text(&content["title"])),
            description: text(&content["description"]),
            article: article(&content["htmlContent"], &content["url"]),
            ..link(&content["url"], &Value::Null, date)?
        },
        Some("text") => Item {
            kind: Some("text".into()),
            content: Some(text(&content["text"]).context("the note is empty")?),
            title: text(&bookmark["title"]),
            source_url: text(&content["sourceUrl"]),
            ..dated(date)
        },
        _ => bail!("it is a picture or a PDF, and Karakeep's export does not hold the file"),
    };
    Ok(Item {
        notes: text(&bookmark["note"]),
        tags: names(&bookmark["tags"]),
        folders: list(&bookmark["lists"]).filter_map(|id| lists.path(&text(id)?)).collect(),
        is_favorite: flag(&bookmark["favourited"]),
        is_archived: flag(&bookmark["archived"]),
        ..item
    })
}
