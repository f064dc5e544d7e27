//! Finds a quote in a text, however it was typed or copied.

use std::{cmp::Reverse, ops::Range};

use teak_extract::markdown;
use unicode_normalization::UnicodeNormalization;

use crate::{search::words::analysis::stands_alone, text};

/// How much of the text on each side is kept.
const CONTEXT_CHARS: usize = 32;
const MAX_COMPARED_BYTES: usize = 256;

/// A character as it is compared. White space is nothing, since blocks and lines are joined in many ways.
fn comparable(character: char) -> impl Iterator<Item = char> {
    [character].into_iter().nfkd().flat_map(char::to_lowercase).filter_map(|character| match character {
        '‘' | '’' | '‚' | '‛' | '′' | '`' | '"' | '“' | '”' | '„' | '‟' | '«' | '»' | '‹' | '›' => {
            Some('\'')
        }
        '‐'..='―' | '−' => Some('-'),
        'ς' => Some('σ'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        other => (!other.is_whitespace()).then_some(other),
    })
}

/// The compared form, with the place in `text` that each of its bytes came from.
fn fold(text: &str) -> (String, Vec<u32>) {
    let (mut folded, mut origins) = (String::new(), Vec::new());
    for (at, character) in text.char_indices() {
        for part in comparable(character) {
            // Two hyphens are how a dash is typed.
            if part != '-' || !folded.ends_with('-') {
                folded.push(part);
                origins.resize(folded.len(), at as u32);
            }
        }
    }
    (folded, origins)
}

pub struct Haystack<'a> {
    text: &'a str,
    folded: String,
    origins: Vec<u32>,
}

impl<'a> Haystack<'a> {
    pub fn new(text: &'a str) -> Self {
        let (folded, origins) = fold(text);
        Self { text, folded, origins }
    }

    /// The bytes of the first match, unless `prefix` or `suffix` points at another, or a later one is of whole words.
    pub fn find(&self, quote: &str, prefix: &str, suffix: &str) -> Option<Range<usize>> {
        // An assistant has read the article as Markdown, and may quote it with its marks.
        let forms = |text: &str| [fold(text).0, fold(&markdown::plain(text)).0];
        let (befores, afters) = (forms(prefix), forms(suffix));
        forms(quote).iter().filter(|quote| !quote.is_empty()).find_map(|quote| {
            let ranked = self.folded.match_indices(quote).map(|(start, _)| {
                let (before, after) = (&self.folded[..start], &self.folded[start + quote.len()..]);
                let fit_before = befores.iter().map(|form| fit(form.bytes().rev(), before.bytes().rev())).max();
                let fit_after = afters.iter().map(|form| fit(form.bytes(), after.bytes())).max();
                let last = self.origins[start + quote.len() - 1] as usize;
                let place = self.origins[start] as usize..self.text.ceil_char_boundary(last + 1);
                let cuts = u8::from(self.cuts_word(place.start)) + u8::from(self.cuts_word(place.end));
                ((Reverse(fit_before.unwrap_or(0) + fit_after.unwrap_or(0)), cuts), place)
            });
            ranked.min_by_key(|(rank, _)| *rank).map(|(_, place)| place)
        })
    }

    fn cuts_word(&self, at: usize) -> bool {
        let is_letter = |character: char| character.is_alphanumeric() && !stands_alone(character);
        self.text[..at].ends_with(is_letter) && self.text[at..].starts_with(is_letter)
    }
}

/// How far a context agrees with the text, outward from the match. A letter or two may agree by chance.
fn fit(context: impl ExactSizeIterator<Item = u8>, text: impl Iterator<Item = u8>) -> usize {
    let enough = context.len().min(CONTEXT_CHARS);
    let agreed = context.zip(text).take(MAX_COMPARED_BYTES).take_while(|(a, b)| a == b).count();
    if agreed >= enough { agreed } else { 0 }
}

fn last_chars(text: &str) -> &str {
    text.char_indices().nth_back(CONTEXT_CHARS - 1).map_or(text, |(start, _)| &text[start..])
}

/// The text just before and just after a place, by which it can be found again.
pub fn context<'a>(text: &'a str, place: &Range<usize>) -> (&'a str, &'a str) {
    (last_chars(&text[..place.start]), text::cut(&text[place.end..], CONTEXT_CHARS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_match_is_chosen() {
        let text = "A vacation — “a cat”, then A CAT sat.\n\nCafé… a cat ran";
        let found =
            |quote, prefix, suffix| Haystack::new(text).find(quote, prefix, suffix).map(|place| &text[place.start..]);
        assert!(found("a cat", "", "").unwrap().starts_with("a cat”"));
        assert!(found("a cat", "then", "").unwrap().starts_with("A CAT"));
        assert_eq!(found("a cat", "nowhere", " ran"), Some("a cat ran"));
        assert!(found("vacation -- \"A\ncat\"", "", "").is_some());
        assert!(found("**sat**. [cafe\u{301}](http://a)...", "", "").is_some());
        assert_eq!([found("a dog", "", ""), found(" \u{ad}", "", "")], [None, None]);
    }

    #[test]
    fn any_passage_is_found_again_by_its_own_words() {
        let mut random = fastrand::Rng::with_seed(9);
        let pieces =
            ["tea ", "İ", "ß", "ﬁ", "茶", "é", "e\u{301}", "—", "-", "\n\n", "’", "ΟΔΟΣ ", "*", "\u{ad}", "😀"];
        for _ in 0..2000 {
            let [before, quote, after] =
                [(); 3].map(|()| (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect::<String>());
            let text = format!("{before}{quote}{after}");
            let found = Haystack::new(&text).find(&quote, &before, &after);
            assert_eq!(found.is_some(), !fold(&quote).0.is_empty(), "{quote:?} in {text:?}");
            assert!(found.is_none_or(|place| fold(&text[place]).0.contains(&fold(&quote).0)), "{quote:?} in {text:?}");
        }
    }
}
