//! The texts of a card or a chapter that get a vector each.

use teak_proto::pb::{CardType, ContentKind};

use super::Subject;
use crate::{
    cards::{Card, styles},
    ids,
    search::passages::texts::{Place, Text},
    text,
};

/// A chapter never changes: reading a book again makes new ones.
pub const CHAPTER_HASH: i64 = 0;
const MAX_HEADING_CHARS: usize = 200;

pub struct Passages {
    pub subject: Subject,
    /// The subject's [`hash`].
    pub hash: i64,
    pub all: Vec<Passage>,
}

pub struct Passage {
    /// `None` if it cannot be cited.
    pub place: Option<Place>,
    /// What the model reads.
    pub text: String,
    pub hash: i64,
}

impl Passage {
    /// It begins with the heading, without which it may not say what it is about.
    fn new(place: Option<Place>, heading: &str, body: &str) -> Self {
        let text = format!("{}\n{}", text::cut(heading, MAX_HEADING_CHARS), body.trim()).trim().to_owned();
        Self { place, hash: ids::fingerprint([text.as_str()]), text }
    }
}

/// Changes exactly when the passages or their places may.
pub fn hash(card: &Card) -> i64 {
    let found = &card.details.found;
    let digests: Vec<String> = found.texts.values().map(|digest| digest.hash.to_string()).collect();
    let (notes, transcript) = (card.details.notes.as_deref(), found.transcript.as_deref());
    let own = [card.heading().unwrap_or(""), &card.content, notes.unwrap_or(""), transcript.unwrap_or("")];
    let about = about(card);
    ids::fingerprint(own.into_iter().chain([card.kind.word(), &about]).chain(digests.iter().map(String::as_str)))
}

/// What is said of the card. An image has few words of its own, so its tags and looks count too.
fn about(card: &Card) -> String {
    let details = &card.details;
    let mut parts: Vec<&str> =
        details.found.preview.description.as_deref().into_iter().chain(details.found.new_text()).collect();
    if card.kind == CardType::Image {
        parts.extend(details.tags.iter().chain(&details.ai_tags).map(String::as_str));
        parts.extend(styles::of(card).chain(details.colors.first().map(|color| color.hue())));
    }
    parts.join(", ")
}

/// `texts` are the card's own.
pub fn of_card(card: &Card, texts: &[Text]) -> Passages {
    let heading = card.heading().unwrap_or("");
    let opens_with_heading = card.details.title.is_none() && !heading.is_empty();
    let has = |kind: ContentKind| texts.iter().any(|text| text.kind == kind);
    let content = match card.content.trim() {
        _ if has(ContentKind::Content) => String::new(),
        // Once a page has been read, its address adds nothing.
        _ if card.prose().is_empty() && (has(ContentKind::Article) || has(ContentKind::Document)) => String::new(),
        url if card.prose().is_empty() => words_in_address(url),
        content if opens_with_heading => after_first_line(content).into(),
        content => content.into(),
    };
    let remarks = [content, card.details.notes.clone().unwrap_or_default(), about(card)];
    let remarks = remarks.map(|remark| Text::new(ContentKind::Unspecified, remark));
    let mut all = Vec::new();
    for text in remarks.iter().chain(texts) {
        all.extend(of_text(heading, text, opens_with_heading && text.kind == ContentKind::Content));
    }
    // Nor should the few words about an image drown its title.
    if all.is_empty() || card.kind == CardType::Image {
        all.extend(text::non_blank(heading).map(|heading| Passage::new(None, heading, "")));
    }
    Passages { subject: Subject::Card, hash: hash(card), all }
}

pub fn of_chapter(title: &str, text: &str) -> Passages {
    Passages { subject: Subject::Chapter, hash: CHAPTER_HASH, all: of_text(title, &Text::of_chapter(text), false) }
}

fn of_text(heading: &str, text: &Text, opens_with_heading: bool) -> Vec<Passage> {
    let passage = |(index, place): (usize, Place)| {
        let plain = text.plain(place);
        let body = text::non_blank(&plain)?;
        let body = if opens_with_heading && index == 0 { after_first_line(body) } else { body };
        Some(Passage::new(text.can_be_cited().then_some(place), heading, body))
    };
    text.places().into_iter().enumerate().filter_map(passage).collect()
}

fn after_first_line(text: &str) -> &str {
    text.split_once('\n').unwrap_or_default().1
}

fn words_in_address(url: &str) -> String {
    let words = url.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().all(char::is_alphabetic));
    words
        .filter(|word| !["", "http", "https", "www", "com", "org", "html"].contains(word))
        .collect::<Vec<_>>()
        .join(" ")
}
