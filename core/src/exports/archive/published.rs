//! A card, as `cards.json` has it.

use serde::Serialize;
use teak_proto::pb::CardType;
use unicode_normalization::UnicodeNormalization;

use crate::{
    archive::ExtraFile,
    cards::Card,
    exports::{
        iso,
        snapshot::{Snapshot, WholeCard},
    },
    text,
};

const MAX_NAME_CHARS: usize = 120;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stamp {
    pub iso: String,
    epoch_ms: i64,
}

impl Stamp {
    pub fn at(epoch_ms: i64) -> Self {
        Self { iso: iso(epoch_ms), epoch_ms }
    }
}

#[serde_with::apply(Option => #[serde(skip_serializing_if = "Option::is_none")])]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Published<'a> {
    pub id: &'a str,
    #[serde(rename = "type")]
    pub kind: CardType,
    pub content: &'a str,
    pub url: Option<&'a str>,
    pub metadata_title: Option<&'a str>,
    pub notes: Option<&'a str>,
    pub tags: &'a [String],
    pub ai_tags: &'a [String],
    pub ai_summary: Option<&'a str>,
    pub folders: Vec<String>,
    pub source_url: Option<&'a str>,
    pub source_title: Option<&'a str>,
    pub is_favorited: bool,
    pub is_archived: bool,
    is_hidden: bool,
    is_pinned: Option<bool>,
    pin_position: Option<usize>,
    pub created_at: Stamp,
    updated_at: Stamp,
    saved_at: Stamp,
    completed_at: Option<Stamp>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    colors: Vec<Color<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    highlights: Vec<Highlight<'a>>,
    file: Option<File<'a>>,
}

#[derive(Serialize)]
struct Color<'a> {
    hex: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

#[derive(Serialize)]
struct Highlight<'a> {
    quote: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
}

#[serde_with::apply(Option => #[serde(skip_serializing_if = "Option::is_none")])]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    path: &'a str,
    file_name: String,
    mime_type: &'a str,
    file_size: u64,
    width: Option<u32>,
    height: Option<u32>,
}

fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

impl<'a> Published<'a> {
    /// `files` are those of its files that the archive holds.
    pub fn new(whole: &'a WholeCard, files: &'a [ExtraFile], snapshot: &Snapshot) -> Self {
        let (card, details) = (&whole.card, &whole.card.details);
        let pin_position = snapshot.pins.iter().position(|&key| key == card.key);
        let colors = details.colors.iter().map(|color| Color { hex: &color.hex, name: filled(&color.name) });
        let highlights =
            whole.highlights.iter().map(|(mark, _)| Highlight { quote: &mark.quote, note: filled(&mark.note) });
        Self {
            id: &card.id,
            kind: card.kind,
            content: &card.content,
            url: filled(&details.url),
            metadata_title: filled(&details.title),
            notes: filled(&details.notes),
            tags: &details.tags,
            ai_tags: &details.ai_tags,
            ai_summary: filled(&details.found.summary),
            folders: snapshot.folders.names_of(card),
            source_url: filled(&details.source_url),
            source_title: filled(&details.source_title),
            is_favorited: card.is_favorited,
            is_archived: card.archived_at.is_some(),
            is_hidden: card.is_hidden(),
            is_pinned: pin_position.map(|_| true),
            pin_position,
            created_at: Stamp::at(card.created_at),
            updated_at: Stamp::at(card.updated_at),
            saved_at: Stamp::at(card.saved_at),
            completed_at: card.completed_at.map(Stamp::at),
            colors: colors.collect(),
            highlights: highlights.collect(),
            file: File::of(card, files),
        }
    }
}

impl<'a> File<'a> {
    fn of(card: &'a Card, files: &'a [ExtraFile]) -> Option<Self> {
        let file = card.details.file.as_ref().filter(|_| card.kind != CardType::Text)?;
        let picture = card.picture().filter(|_| card.kind != CardType::Document);
        Some(Self {
            path: &files.iter().find(|packed| packed.key == file.key)?.path,
            file_name: portable_name(&file.name),
            mime_type: &file.mime_type,
            file_size: file.size,
            width: picture.map(|picture| picture.width),
            height: picture.map(|picture| picture.height),
        })
    }
}

/// A file's name in plain ASCII, which any system can unpack.
pub fn portable_name(name: &str) -> String {
    let decomposed: String = name.rsplit(['/', '\\']).next().unwrap_or_default().nfkd().collect();
    let runs = decomposed.split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_');
    let joined = runs.filter(|run| !run.is_empty()).collect::<Vec<_>>().join("-");
    match text::cut(joined.trim_start_matches(['.', '-']), MAX_NAME_CHARS).trim_end_matches('-') {
        "" => "file".into(),
        name => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_name_becomes_plain_ascii() {
        for (name, portable) in [
            ("a/b\\Résumé -- 2.pdf", "Re-sume-2.pdf"),
            (".-.env", "env"),
            ("ﬁle?", "file"),
            ("茶", "file"),
            ("茶.png", "png"),
        ] {
            assert_eq!(portable_name(name), portable);
        }
        assert_eq!(portable_name(&format!("{} b", "a".repeat(119))), "a".repeat(119));
    }
}
