//! Teak's own archive. Core checks what the fields hold; here they are only given their types.

use std::{
    io::{BufRead, Read},
    ops::ControlFlow,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Sink, dates,
    entry::{Body, Entry, Highlight, Item, Packed},
    json::{self, fields, stream},
    markdown,
    zipped::Zip,
};

pub const MANIFEST: &str = "manifest.json";
pub const CARDS: &str = "cards.json";
const CARD_LIST: &str = "/cards/*";
const FILE_TYPES: [&str; 4] = ["image", "video", "audio", "document"];
const MAX_LINE_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NamedFile {
    path: String,
    file_name: Option<String>,
    mime_type: Option<String>,
}

#[derive(Deserialize)]
struct Color {
    hex: String,
    name: Option<String>,
}

pub fn read(zip: &mut Zip, sink: &mut Sink) -> Result<()> {
    ensure!(zip.has(MANIFEST), "the archive has no {MANIFEST}");
    let (mut manifest, mut is_known) = (zip.unpack(MANIFEST)?, false);
    let has_cards = stream::each(&mut manifest, &["/version", "/exportVersion", CARD_LIST], |element| {
        is_known |= element.path != CARD_LIST && element.value()? == 1;
        Ok(())
    })
    .context(MANIFEST)?;
    ensure!(is_known, "{MANIFEST} is not that of a Teak archive of version 1, the only one that this server reads");
    let mut cards = if has_cards { manifest } else { zip.unpack(CARDS)? };
    let has_list =
        has_cards || stream::until(&mut cards, &[CARD_LIST], |_| Ok(ControlFlow::Break(()))).context(CARDS)?;
    ensure!(has_list, "{CARDS} has no list of cards");
    push_others(zip, "extras/before.jsonl", sink)?;
    json::push_each(&mut cards, CARD_LIST, sink, |card| item(card, Some(&mut *zip)))?;
    push_others(zip, "extras/after.jsonl", sink)
}

fn push_others(zip: &mut Zip, path: &str, sink: &mut Sink) -> Result<()> {
    if !zip.has(path) {
        return Ok(());
    }
    let (mut lines, mut line) = (zip.unpack(path)?, Vec::new());
    for number in 1_u64.. {
        line.clear();
        let length = lines.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        ensure!(length < MAX_LINE_BYTES, "line {number} of {path} is longer than {} MiB", MAX_LINE_BYTES >> 20);
        if length == 0 {
            break;
        }
        if line.trim_ascii().is_empty() {
            continue;
        }
        // A damaged line goes on as null, for core to fail among the others and not among the cards.
        let other: Value = serde_json::from_slice(&line).unwrap_or_default();
        let named =
            ["/folder/name", "/book/title", "/word/word"].iter().find_map(|name| fields::text(other.pointer(name)?));
        let label = named.unwrap_or_else(|| format!("line {number} of {path}"));
        let files = files_of(&other, None, zip);
        sink.push(Entry { row: None, label, body: Body::Other(other, files) })?;
    }
    Ok(())
}

/// `zip` is `None` for a `cards.json` that came by itself.
pub fn item(card: &Value, mut zip: Option<&mut Zip>) -> Result<Item> {
    let kind: String = field(card, "type")?.context("the card has no type")?;
    let mut tags: Vec<String> = field(card, "tags")?.unwrap_or_default();
    // A card is hidden by a tag.
    let is_hiding = |tag: &String| ["hidden", "secret"].iter().any(|name| tag.trim().eq_ignore_ascii_case(name));
    if flag(card, "isHidden")? && !tags.iter().any(is_hiding) {
        tags.push("hidden".into());
    }
    let file = match field::<NamedFile>(card, "file")?.filter(|_| kind != "text") {
        Some(file) => {
            let zip = zip.as_deref_mut().context("its file is missing; import the whole ZIP to bring it along")?;
            Some(packed(file, "files/", zip)?)
        }
        None if FILE_TYPES.contains(&kind.as_str()) => bail!("the archive does not hold its file"),
        None => None,
    };
    let is_name = |id: &String| {
        (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let folders: Vec<String> = field(card, "folders")?.unwrap_or_default();
    let colors: Vec<Color> = field(card, "colors")?.unwrap_or_default();
    // A pin without a place comes after those with one.
    let pin_position: f64 = field(card, "pinPosition")?.unwrap_or(f64::from(u32::MAX));
    let mut remarks = Vec::new();
    let mut item = Item {
        kind: Some(kind),
        url: field(card, "url")?,
        content: field(card, "content")?,
        title: field(card, "metadataTitle")?,
        notes: field(card, "notes")?,
        tags,
        folders: folders.into_iter().map(|name| vec![name]).collect(),
        created_at: time(card, "createdAt", &mut remarks)?,
        saved_at: time(card, "savedAt", &mut remarks)?,
        completed_at: time(card, "completedAt", &mut remarks)?,
        is_favorite: flag(card, "isFavorited")?,
        is_archived: flag(card, "isArchived")?,
        pin_position: flag(card, "isPinned")?.then_some(pin_position),
        highlights: field::<Vec<Highlight>>(card, "highlights")?.unwrap_or_default(),
        source_url: field(card, "sourceUrl")?,
        source_title: field(card, "sourceTitle")?,
        colors: colors.into_iter().map(|color| (color.hex, color.name)).collect(),
        file,
        name: fields::text(&card["id"]).filter(is_name),
        remarks,
        ..Item::default()
    };
    if let Some(zip) = zip {
        add_extras(&mut item, zip);
        let is_document = item.kind.as_deref() == Some("document") && item.extras.is_none();
        if let Some(note) = item.file.take_if(|file| is_document && markdown::is_note(&file.name)) {
            item.kind = Some("text".into());
            item.content = Some(zip.text(&note.path)?);
        }
    }
    Ok(item)
}

/// A card whose extras are damaged still comes back.
fn add_extras(item: &mut Item, zip: &mut Zip) {
    let path = item.name.as_ref().map(|id| format!("extras/cards/{id}.json"));
    let Some(path) = path.filter(|path| zip.has(path)) else { return };
    match zip.bytes(&path).and_then(|bytes| Ok(serde_json::from_slice::<Value>(&bytes)?)) {
        Ok(extras) => {
            item.extra_files = files_of(&extras, item.file.as_ref(), zip);
            item.extras = Some(extras);
        }
        Err(fault) => item.remarks.push(format!("{path} was left out: {fault:#}")),
    }
}

/// Those of its `files` that are there. A card's `original` is among them, and is not counted twice.
fn files_of(holder: &Value, original: Option<&Packed>, zip: &mut Zip) -> Vec<Packed> {
    let named = fields::list(&holder["files"]).filter_map(|file| NamedFile::deserialize(file).ok());
    let found = named.filter_map(|file| match original.filter(|original| original.path == file.path) {
        Some(original) => Some(as_named(original.clone(), file)),
        None => {
            let folder = if file.path.starts_with("extras/") { "extras/files/" } else { "files/" };
            packed(file, folder, zip).ok()
        }
    });
    found.collect()
}

fn packed(file: NamedFile, folder: &str, zip: &mut Zip) -> Result<Packed> {
    let path = &file.path;
    let is_plain = !path.contains('\\') && path.split('/').all(|part| !matches!(part, "" | "." | ".."));
    ensure!(is_plain && path.starts_with(folder), "its file's path, {path:.200}, is not a plain one inside {folder}");
    Ok(as_named(zip.packed(path)?, file))
}

fn as_named(packed: Packed, file: NamedFile) -> Packed {
    let name = file.file_name.unwrap_or_else(|| packed.name.clone());
    Packed { path: file.path, name, mime_type: file.mime_type.unwrap_or_default(), ..packed }
}

/// Null is the same as absent.
fn field<T: DeserializeOwned>(card: &Value, name: &str) -> Result<Option<T>> {
    Option::<T>::deserialize(&card[name]).ok().with_context(|| format!("its `{name}` has the wrong type"))
}

fn flag(card: &Value, name: &str) -> Result<bool> {
    Ok(field(card, name)?.unwrap_or(false))
}

/// Milliseconds, a date, or an object with both.
fn time(card: &Value, name: &str, remarks: &mut Vec<String>) -> Result<Option<i64>> {
    let millis = |value: &Value| value.as_f64().map(|millis| millis as i64).or_else(|| dates::parse(value.as_str()?));
    let time = match &card[name] {
        Value::Null => return Ok(None),
        Value::Bool(_) | Value::Array(_) => bail!("its `{name}` has the wrong type"),
        value => [value, &value["epochMs"], &value["iso"]].into_iter().find_map(millis),
    };
    remarks.extend(time.is_none().then(|| format!("its `{name}` could not be read")));
    Ok(time)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::import::zipped::tests::zip_of;

    #[test]
    fn a_time_is_a_stamp_a_number_or_a_date() {
        let iso = "2020-01-01T00:00:00.005Z";
        for time in [
            json!({ "epochMs": 1_577_836_800_005_i64 }),
            json!({ "iso": iso }),
            json!(1_577_836_800_005_i64),
            json!(iso),
        ] {
            let card = json!({ "type": "text", "createdAt": time });
            assert_eq!(item(&card, None).unwrap().created_at, Some(1_577_836_800_005));
        }
    }

    #[test]
    fn a_card_fails_with_its_cause() {
        let mut zip = zip_of(&[(MANIFEST, "{}"), ("files/a.png", "picture")]);
        let with_path = |path: &str| json!({ "type": "image", "file": { "path": path } });
        for (card, cause) in [
            (json!({ "type": "text", "tags": "tea" }), "`tags` has the wrong type"),
            (json!({ "type": "image" }), "does not hold its file"),
            (with_path("files/b.png"), "has no files/b.png"),
            (with_path(MANIFEST), "not a plain one"),
            (with_path("files/../manifest.json"), "not a plain one"),
            (with_path("files//a.png"), "not a plain one"),
        ] {
            let fault = item(&card, Some(&mut zip)).unwrap_err().to_string();
            assert!(fault.contains(cause), "{fault}");
        }
        assert_eq!(item(&with_path("files/a.png"), Some(&mut zip)).unwrap().file.unwrap().size, 7);
    }

    #[test]
    fn a_markdown_document_becomes_a_text_card_and_stays_hidden() {
        let mut zip = zip_of(&[(MANIFEST, "{}"), ("files/1-tea.md", "# Tea")]);
        let card = json!({ "type": "document", "isHidden": true, "file": { "path": "files/1-tea.md" } });
        let expected = Item {
            kind: Some("text".into()),
            content: Some("# Tea".into()),
            tags: vec!["hidden".into()],
            ..Item::default()
        };
        assert_eq!(item(&card, Some(&mut zip)).unwrap(), expected);
    }
}
