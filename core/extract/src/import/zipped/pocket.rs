//! Pocket's ZIP: the saves in `part_*.csv`, and their highlights in `annotations/`.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, BufWriter, Seek},
};

use anyhow::{Context, Result};

use super::Zip;
use crate::import::{
    Sink,
    entry::{Body, Entry, Highlight, Item},
    json::{fields, stream},
    read_text,
};

/// Each page's title and highlights, by its address.
type Annotated = BTreeMap<String, (Option<String>, Vec<Highlight>)>;

pub fn is_list(path: &str) -> bool {
    path.starts_with("part_") && path.ends_with(".csv")
}

pub fn read(zip: &mut Zip, sink: &mut Sink) -> Result<()> {
    let (paths, mut annotated) = (zip.paths().cloned().collect::<Vec<_>>(), Annotated::new());
    for path in paths.iter().filter(|path| !is_list(path)) {
        if !(path.starts_with("annotations/") && path.ends_with(".json")) {
            let body = Body::Skipped("it holds neither saves nor highlights".into());
            sink.push(Entry { row: None, label: path.clone(), body })?;
        } else if let Err(fault) = gather(zip, path, &mut annotated) {
            sink.warn(format!("highlights in {path:.200} were left out: {fault:#}"));
        }
    }
    for path in paths.iter().filter(|path| is_list(path)) {
        read_list(zip, path, &mut annotated, sink).with_context(|| format!("{path:.200}"))?;
    }
    // Highlights outlive the save that they were made in.
    for (url, (content, highlights)) in annotated {
        let label = content.clone().unwrap_or_else(|| url.clone());
        let item = Item { url: Some(url), content, highlights, ..Item::default() };
        sink.push(Entry { row: None, label, body: Body::Card(Box::new(item)) })?;
    }
    Ok(())
}

fn gather(zip: &mut Zip, path: &str, annotated: &mut Annotated) -> Result<bool> {
    stream::each(&mut zip.unpack(path)?, &["/*"], |element| {
        let page = element.value()?;
        let marks =
            fields::list(&page["highlights"]).filter_map(|mark| fields::highlight(&mark["quote"], &mark["note"]));
        if let Some(url) = fields::text(&page["url"]) {
            annotated.entry(url).or_insert_with(|| (fields::text(&page["title"]), Vec::new())).1.extend(marks);
        }
        Ok(())
    })
}

/// The table is read as if it had come alone, and its entries wait in a file for their highlights.
fn read_list(zip: &mut Zip, path: &str, annotated: &mut Annotated, sink: &mut Sink) -> Result<()> {
    let mut waiting = BufWriter::new(tempfile::tempfile()?);
    let mut table = Sink::new(sink.options, &mut waiting);
    let source = read_text(&mut zip.unpack(path)?, &mut table)?;
    for warning in table.finish(source)?.warnings {
        sink.warn(warning);
    }
    let mut waiting = waiting.into_inner()?;
    waiting.rewind()?;
    for line in BufReader::new(waiting).lines() {
        let mut entry: Entry = serde_json::from_str(&line?)?;
        if let Body::Card(item) = &mut entry.body
            && let Some((_, highlights)) = item.url.as_ref().and_then(|url| annotated.remove(url))
        {
            item.highlights.extend(highlights);
        }
        sink.push(entry)?;
    }
    Ok(())
}
