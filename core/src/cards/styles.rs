//! An image's styles: those measured in it, and those that its tags name.

use teak_proto::{pb::CardType, words::STYLES};

use super::Card;

pub fn of(card: &Card) -> impl Iterator<Item = &str> {
    let details = &card.details;
    let measured = details.found.picture.iter().flat_map(|picture| &picture.styles);
    let words = details.tags.iter().chain(&details.ai_tags).chain(measured);
    words.take_while(|_| card.kind == CardType::Image).filter_map(|word| named(word))
}

pub fn named(word: &str) -> Option<&'static str> {
    match word.trim().to_lowercase().as_str() {
        "minimalist" | "minimalism" | "minimalistic" => Some("minimal"),
        "photo" | "photograph" | "photography" => Some("photographic"),
        "grayscale" | "greyscale" | "monochromatic" | "black and white" => Some("monochrome"),
        "illustration" | "illustrated" => Some("illustrative"),
        "colorful" | "colourful" | "vivid" => Some("vibrant"),
        "surrealism" | "surrealist" => Some("surreal"),
        word => STYLES.into_iter().find(|style| *style == word),
    }
}
