//! Cuts a card into the texts that get a vector each.

use std::ops::Range;

use teak_proto::pb::CardType;

use crate::{
    cards::{Card, styles, texts::Apart},
    ids, text,
};

/// About 200 tokens of English, which is what small models were trained on.
const MAX_BYTES: usize = 1000;

/// Changes exactly when the passages may.
pub fn hash(card: &Card) -> i64 {
    let found = &card.details.found;
    let digests: Vec<String> = found.texts.values().map(|digest| digest.hash.to_string()).collect();
    let (notes, transcript) = (card.details.notes.as_deref(), found.transcript.as_deref());
    let own = [card.heading().unwrap_or(""), &card.content, notes.unwrap_or(""), transcript.unwrap_or("")];
    ids::fingerprint(own.into_iter().chain([about(card).as_str()]).chain(digests.iter().map(String::as_str)))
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

/// Each passage begins with the card's heading, without which it may not say what it is about.
pub fn of(card: &Card, apart: &Apart) -> Vec<String> {
    let heading = text::cut(card.heading().unwrap_or(""), 200);
    let content = match card.content.trim() {
        // Once a page has been read, its address adds nothing.
        _ if card.prose().is_empty() && !apart.main.is_empty() => String::new(),
        url if card.prose().is_empty() => words_in_address(url),
        content if card.details.title.is_none() && !heading.is_empty() => {
            content.split_once('\n').unwrap_or_default().1.into()
        }
        content => content.into(),
    };
    let about = about(card);
    let texts = [content.as_str(), card.details.notes.as_deref().unwrap_or(""), &about];
    let bodies =
        texts.into_iter().chain(apart.read(card)).flat_map(|text| cut(text).into_iter().map(move |span| &text[span]));
    let mut passages: Vec<String> = bodies.map(|body| format!("{heading}\n{body}").trim().into()).collect();
    // Nor should the few words about an image drown its title.
    if passages.is_empty() || card.kind == CardType::Image {
        passages.extend(text::non_blank(heading).map(Into::into));
    }
    passages
}

fn words_in_address(url: &str) -> String {
    let words = url.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().all(char::is_alphabetic));
    words
        .filter(|word| !["", "http", "https", "www", "com", "org", "html"].contains(word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Runs of whole sentences. One that is too long for that is cut at a space, if it has any.
fn cut(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let most = &text[start..text.floor_char_boundary(start + MAX_BYTES)];
        let after_last = |marks: &[&str]| {
            marks
                .iter()
                .filter_map(|mark| Some(most.rfind(mark)? + mark.len()))
                .max()
                .filter(|&end| end > MAX_BYTES / 3)
        };
        let at_break = || after_last(&["\n", ". ", "! ", "? ", "。", "！", "？"]).or_else(|| after_last(&[" "]));
        let end = start + if start + most.len() == text.len() { most.len() } else { at_break().unwrap_or(most.len()) };
        spans.extend(text::non_blank(&text[start..end]).map(|_| start..end));
        start = end;
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_are_short_and_together_hold_every_word_once() {
        let mut random = fastrand::Rng::with_seed(7);
        let pieces = ["Tea is a leaf. ", "\n\n", "word ", "茶", "。", &"é".repeat(700), &" ".repeat(1200)];
        for _ in 0..100 {
            let text: String = (0..random.usize(..60)).map(|_| random.choice(pieces).unwrap()).collect();
            let spans = cut(&text);
            assert!(spans.iter().all(|span| span.len() <= MAX_BYTES));
            let joined: String = spans.into_iter().map(|span| &text[span]).collect();
            assert_eq!(joined.replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
        }
    }
}
