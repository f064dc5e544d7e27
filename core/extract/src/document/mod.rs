//! The text of a file, and counts that describe its inside.

pub mod pdf;

use std::io::Cursor;

use anydoc::ConvertError;
use anyhow::{Context, Result, anyhow};
pub use pdf::{open as open_pdf, render as render_page};
use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use crate::{MAX_TEXT_CHARS, Unreadable, markdown, page, truncate};

const MAX_ENTRIES: usize = 10_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Document {
    pub text: String,
    /// The part of `text` that was read from pictures of pages.
    pub scanned: String,
    pub is_truncated: bool,
    /// Where to go on, when this is only a part.
    pub next_page: Option<u32>,
    pub counts: Counts,
    /// Why some of the text is missing or wrong.
    pub fault: Option<Unreadable>,
}

/// Core stores this as JSON, so a field's name is part of the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub pages: Option<u32>,
    pub slides: Option<u32>,
    pub files: Option<u32>,
    pub directories: Option<u32>,
    pub color_variables: Option<u32>,
}

/// What a file is said to be. Core stores this as JSON too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Format {
    /// As a card's `fileExtension` and `fileKind`.
    pub extension: String,
    pub kind: String,
    /// The one that plain text was sent with.
    pub charset: Option<String>,
}

pub fn read(bytes: Vec<u8>, format: &Format, from_page: u32) -> Result<Document> {
    let (extension, kind) = (format.extension.as_str(), format.kind.as_str());
    let mut document = match (extension, kind) {
        ("pdf", _) => pdf::read(bytes, from_page)?,
        ("html", _) => Document { text: page::visible_text(&bytes), ..Document::default() },
        ("zip", _) => listing(&bytes)?,
        ("doc" | "docx" | "ppt" | "pptx" | "xls" | "xlsx" | "rtf", _) => office(&bytes, extension)?,
        (_, "text" | "source" | "markdown" | "tokens") => plain(&bytes, format.charset.as_deref()),
        _ => Document::default(),
    };
    if kind == "tokens" {
        document.counts.color_variables = Some(count_colors(&document.text));
    }
    document.is_truncated |= truncate(&mut document.text, MAX_TEXT_CHARS);
    Ok(document)
}

fn plain(bytes: &[u8], charset: Option<&str>) -> Document {
    let declared = charset.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    let (text, _, has_bad_bytes) = declared.unwrap_or(encoding_rs::UTF_8).decode(bytes);
    let fault = (has_bad_bytes || text.contains('\0'))
        .then(|| "the file is not UTF-8, so some of its characters are wrong; save it as UTF-8".into());
    Document { text: text.into_owned(), fault, ..Document::default() }
}

fn office(bytes: &[u8], extension: &str) -> Result<Document> {
    // Word saves RTF under the name .doc, and people rename files.
    let format = anydoc::Format::from_bytes(bytes).or(anydoc::Format::from_extension(extension));
    let converted = anydoc::to_markdown_bytes(bytes, format).map_err(|fault| match fault {
        ConvertError::Encrypted => anyhow!("the file is encrypted with a password"),
        ConvertError::ResourceLimit { detail, .. } => anyhow!("the file is too large inside: {detail}"),
        other => anyhow!("the file is damaged, or is not {}: {other}", extension.to_uppercase()),
    })?;
    let mut document = Document { text: markdown::plain(&converted), ..Document::default() };
    if format == Some(anydoc::Format::Pptx) {
        let is_slide = |name: &&str| name.starts_with("ppt/slides/slide") && name.ends_with(".xml");
        document.counts.slides =
            Some(ZipArchive::new(Cursor::new(bytes))?.file_names().filter(is_slide).count() as u32);
    }
    Ok(document)
}

/// Nothing is unpacked. The names are the text, so that an archive is found by what it holds.
fn listing(bytes: &[u8]) -> Result<Document> {
    let archive = ZipArchive::new(Cursor::new(bytes)).context("the file is damaged, or is not ZIP")?;
    let (directories, files): (Vec<_>, Vec<_>) =
        archive.file_names().take(MAX_ENTRIES).partition(|name| name.ends_with('/'));
    let counts =
        Counts { files: Some(files.len() as u32), directories: Some(directories.len() as u32), ..Counts::default() };
    Ok(Document { text: files.join("\n"), is_truncated: archive.len() > MAX_ENTRIES, counts, ..Document::default() })
}

/// In CSS, JSON and JavaScript alike, a variable is `name: value`.
fn count_colors(source: &str) -> u32 {
    let is_color = |value: &&str| {
        let value = value.trim_start().trim_start_matches(['"', '\'']);
        let end = if value.starts_with('#') {
            value.find(|c| "\"', \r".contains(c))
        } else {
            value.find(')').map(|at| at + 1)
        };
        let code = &value[..end.unwrap_or(value.len())];
        code.contains(['#', '(']) && csscolorparser::parse(code).is_ok()
    };
    let is_css = source.contains("--");
    let is_variable = |declaration: &str| !is_css || declaration.trim_start().starts_with("--");
    let declarations = source.split([';', '{', '}', '\n']).filter(|declaration| is_variable(declaration));
    declarations.flat_map(|declaration| declaration.split(':').skip(1)).filter(is_color).count() as u32
}
