//! ZIP files, told apart by the names inside.

mod files;
mod omnivore;
mod pocket;
#[cfg(test)]
pub mod tests;

use std::{collections::HashSet, fs::File, io::BufRead};

use anyhow::{Result, anyhow, ensure};
pub use files::Zip;

use super::{
    Sink, archive,
    entry::{Body, Entry, Item},
    json::body_of,
    markdown, wrong_kind,
};

const ATTACHMENTS: [&str; 26] = [
    "aac", "avif", "bmp", "flac", "gif", "heic", "heif", "jpeg", "jpg", "m4a", "m4v", "mkv", "mov", "mp3", "mp4",
    "oga", "ogg", "opus", "pdf", "png", "svg", "tif", "tiff", "wav", "webm", "webp",
];
/// mymind's list, beside which its notes may lie as Markdown.
const MYMIND: &str = "cards.csv";

pub fn read(file: File, sink: &mut Sink) -> Result<&'static str> {
    let mut zip = Zip::open(file)?;
    if zip.has("xl/workbook.xml") {
        return Err(wrong_kind("the file is an Excel workbook; save it as \"CSV UTF-8\""));
    }
    if zip.has("META-INF/container.xml") || zip.has("[Content_Types].xml") {
        return Err(wrong_kind("the file is a book or an Office document, and not an export"));
    }
    let has_notes = zip.paths().any(|path| markdown::is_note(path) && !path.starts_with("files/"));
    let is_archive = match (zip.has(archive::MANIFEST), zip.has(archive::CARDS)) {
        (true, true) => true,
        (false, false) => false,
        _ => !has_notes,
    };
    zip.allow(if is_archive { sink.options.max_archive_bytes } else { sink.options.max_bytes })?;
    if is_archive {
        archive::read(&mut zip, sink).map(|()| "archive")
    } else if sink.options.source.as_deref() == Some("markdown") {
        ensure!(has_notes, "the ZIP holds no Markdown notes");
        markdown::read_folder(&mut zip, sink).map(|()| "markdown")
    } else if zip.paths().any(|path| omnivore::is_list(path)) {
        omnivore::read(&mut zip, sink).map(|()| "omnivore")
    } else if zip.paths().any(|path| pocket::is_list(path)) {
        pocket::read(&mut zip, sink).map(|()| "pocket")
    } else if has_notes && !zip.has(MYMIND) {
        markdown::read_folder(&mut zip, sink).map(|()| "markdown")
    } else {
        read_exports(&mut zip, sink)
    }
}

/// Reads each file as if it had come alone, and names the source of the first.
fn read_exports(zip: &mut Zip, sink: &mut Sink) -> Result<&'static str> {
    let (mut source, mut first_fault) = (None, None);
    let mut paths: Vec<String> = zip.paths().cloned().collect();
    // mymind names a card's file by the card's id, so its list goes first and takes the files that it knows.
    paths.sort_by_key(|path| path != MYMIND);
    let stem = |path: &str| path.rsplit_once('.').unwrap_or_default().0.to_owned();
    let mut offered = HashSet::new();
    for path in paths.iter().filter(|path| paths[0] == MYMIND && is_attachment(path)) {
        if let Some(file) =
            zip.attachment(path).ok().and_then(|item| item.file).filter(|_| !sink.loose_files.contains_key(&stem(path)))
        {
            sink.loose_files.insert(stem(path), file);
            offered.insert(path.clone());
        }
    }
    for path in paths {
        let body = if offered.contains(&path) {
            let Some(file) = sink.loose_files.remove(&stem(&path)) else { continue };
            Body::Card(Item { file: Some(file), ..Item::default() }.into())
        } else if is_attachment(&path) {
            body_of(zip.attachment(&path))
        } else if markdown::is_note(&path) {
            body_of(zip.text(&path).map(|text| markdown::note(&text, &path, str::to_owned)))
        } else {
            match read_export(zip, &path, sink) {
                Ok(None) => Body::Skipped("it is not an export, a picture, a PDF or a recording".into()),
                Ok(found) => {
                    source = source.or(found);
                    continue;
                }
                Err(fault) => {
                    first_fault.get_or_insert_with(|| format!("{path:.200}: {fault:#}"));
                    Body::Failed(format!("{fault:#}"))
                }
            }
        };
        sink.push(Entry { row: None, label: path, body })?;
    }
    source.ok_or_else(|| match first_fault {
        Some(fault) => anyhow!(fault),
        None => wrong_kind("the ZIP holds neither Markdown notes nor an export"),
    })
}

fn read_export(zip: &mut Zip, path: &str, sink: &mut Sink) -> Result<Option<&'static str>> {
    let extension = extension(path);
    if !matches!(extension.as_str(), "" | "csv" | "htm" | "html" | "json" | "tsv" | "txt") {
        return Ok(None);
    }
    let mut file = zip.unpack(path)?;
    if extension.starts_with("htm") {
        // The links of a saved article are not bookmarks.
        let start = String::from_utf8_lossy(file.fill_buf()?).replace('\0', "").to_lowercase();
        if !["netscape-bookmark", "add_date=", "time_added="].iter().any(|mark| start.contains(mark)) {
            return Ok(None);
        }
    }
    super::read_text(&mut file, sink).map(Some)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// In lower case, and empty if there is none.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

pub fn is_attachment(path: &str) -> bool {
    ATTACHMENTS.contains(&extension(path).as_str())
}
