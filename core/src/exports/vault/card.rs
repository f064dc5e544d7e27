//! A card, as a note.

use std::collections::HashMap;

use serde_json::json;
use teak_extract::markdown;
use teak_proto::pb::CardType;

use super::note::{Note, escaped, highlight, quoted};
use crate::{
    cards::{Card, findings::image_name, links, texts::TextKind},
    exports::{
        iso,
        snapshot::{Folders, WholeCard},
    },
    text,
};

/// Of a title that is taken from the content.
const MAX_OPENING_CHARS: usize = 80;

/// Paths in the vault.
#[derive(Default)]
pub struct Attached {
    pub original: Option<String>,
    /// The article's pictures, by [`image_name`].
    pub images: HashMap<String, String>,
}

pub fn title(card: &Card) -> String {
    let details = &card.details;
    if let Some(file) = details.file.as_ref().filter(|file| details.title.as_ref() == Some(&file.name)) {
        return file.name.rsplit_once('.').and_then(|(stem, _)| text::non_blank(stem)).unwrap_or(&file.name).into();
    }
    let unlinked = |line: &str| with_links(line, &HashMap::new());
    let opening = || text::label(unlinked(card.prose().lines().next()?).trim_start_matches('#'), MAX_OPENING_CHARS);
    card.heading().map(unlinked).or_else(opening).or_else(|| details.url.clone()).unwrap_or_else(|| "Untitled".into())
}

/// `notes` has the name of each card's note, by its id.
pub fn note(whole: &WholeCard, folders: &Folders, attached: &Attached, notes: &HashMap<String, String>) -> String {
    let (card, details, title) = (&whole.card, &whole.card.details, title(&whole.card));
    let mut note = Note::new(&json!({
        "title": title,
        "type": card.kind,
        "url": details.url,
        "source": details.source_url,
        "source_title": details.source_title,
        "tags": details.tags,
        "folders": folders.names_of(card),
        "created": iso(card.created_at),
        "favorite": card.is_favorited,
        "archived": card.archived_at.is_some(),
    }));
    match card.kind {
        CardType::Link if card.prose().is_empty() || card.prose() == title => {}
        CardType::Quote => note.block(&quoted(&with_links(&card.content, notes))),
        _ => note.block(&with_links(&card.content, notes)),
    }
    if let Some(path) = &attached.original {
        note.block(&format!("![[{path}]]"));
    }
    if card.kind == CardType::Palette {
        note.section("Colors", &details.colors.iter().map(|color| format!("- `{}`\n", color.hex)).collect::<String>());
    }
    note.section("Notes", &with_links(details.notes.as_deref().unwrap_or_default(), notes));
    let marks: Vec<_> = whole.highlights.iter().map(|(mark, _)| highlight(&mark.quote, mark.note.as_deref())).collect();
    note.section("Highlights", &marks.join("\n\n"));
    match card.article().or(card.document()).and_then(|(kind, _)| whole.texts.get_key_value(&kind)) {
        Some((TextKind::Article, article)) => {
            let own_copy = |address: &str| attached.images.get(&image_name(address)).map(|path| format!("<../{path}>"));
            note.section("Article", &markdown::with_images(article, own_copy));
        }
        Some((_, document)) => note.section("Text", &escaped(document)),
        None => {}
    }
    note.section("Transcript", &escaped(details.found.transcript.as_deref().unwrap_or_default()));
    note.finish()
}

/// Turns links to cards into links to their notes. One to a card that has no note leaves its words.
fn with_links(content: &str, notes: &HashMap<String, String>) -> String {
    links::rewritten(content, |words, id| {
        let shown = words.replace(['[', ']', '|'], "");
        match notes.get(id) {
            Some(name) if *name == shown || shown.trim().is_empty() => format!("[[{name}]]"),
            Some(name) => format!("[[{name}|{shown}]]"),
            None => words.into(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_to_a_card_names_its_note() {
        let notes = HashMap::from([("a1".to_owned(), "Tea".to_owned())]);
        assert_eq!(
            with_links("[[Other]] [[Tea|teak:a1]] [[Green|teak:a1]] [[Gone|teak:b2]]", &notes),
            "[[Other]] [[Tea]] [[Tea|Green]] Gone"
        );
    }
}
