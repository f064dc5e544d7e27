//! Finds a quote in a text, however it was typed or copied.

use std::{cmp::Reverse, ops::Range};

use teak_extract::markdown;
use unicode_normalization::UnicodeNormalization;

use crate::{search::words::analysis::stands_alone, text};

/// A context that agrees this far does so by no chance.
const ENOUGH_BYTES: usize = 32;
const MAX_COMPARED_BYTES: usize = 256;

/// What a quote and its text may differ in. Each interface has its own rule.
#[derive(Clone, Copy, PartialEq)]
pub enum Folding {
    /// Case, all white space, and the style of quotation marks and dashes. The quote may be Markdown.
    Article,
    /// The length of a run of white space, and the style of quotation marks, dashes and ellipses.
    Book,
}

impl Folding {
    /// Adds a character as it is compared.
    fn push(self, character: char, folded: &mut String) {
        match character {
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            // Blocks and lines are joined in many ways.
            _ if character.is_whitespace() && (self == Self::Article || folded.ends_with(' ')) => {}
            _ if character.is_whitespace() => folded.push(' '),
            // Two hyphens are how a dash is typed.
            '-' | '‐'..='―' | '−' if self == Self::Article && folded.ends_with('-') => {}
            '‐'..='―' | '−' => folded.push('-'),
            '‘' | '’' | '‚' | '‛' => folded.push('\''),
            '′' | '`' | '"' | '“' | '”' | '„' | '‟' | '«' | '»' | '‹' | '›' if self == Self::Article => {
                folded.push('\'')
            }
            '“' | '”' | '„' | '‟' => folded.push('"'),
            '…' => folded.push_str("..."),
            'ς' if self == Self::Article => folded.push('σ'),
            other => folded.push(other),
        }
    }

    /// The compared form, with the place in `text` that each of its bytes came from.
    fn fold(self, text: &str) -> (String, Vec<u32>) {
        let (mut folded, mut origins) = (String::new(), Vec::new());
        for (at, character) in text.char_indices() {
            match self {
                Self::Article => [character]
                    .into_iter()
                    .nfkd()
                    .flat_map(char::to_lowercase)
                    .for_each(|part| self.push(part, &mut folded)),
                Self::Book => self.push(character, &mut folded),
            }
            origins.resize(folded.len(), at as u32);
        }
        (folded, origins)
    }

    /// The ways to read what a caller sent.
    fn forms(self, sent: &str) -> Vec<String> {
        match self {
            Self::Article => vec![self.fold(sent).0, self.fold(&markdown::plain(sent)).0],
            // As a chapter is.
            Self::Book => vec![self.fold(&sent.nfc().collect::<String>()).0],
        }
    }
}

pub struct Haystack<'a> {
    text: &'a str,
    folding: Folding,
    folded: String,
    origins: Vec<u32>,
}

impl<'a> Haystack<'a> {
    pub fn new(text: &'a str, folding: Folding) -> Self {
        let (folded, origins) = folding.fold(text);
        Self { text, folding, folded, origins }
    }

    /// The bytes of the first match, unless `prefix` or `suffix` points at another or, in an article, a later one is
    /// of whole words.
    pub fn find(&self, quote: &str, prefix: &str, suffix: &str) -> Option<Range<usize>> {
        let (befores, afters) = (self.folding.forms(prefix), self.folding.forms(suffix));
        self.folding.forms(quote).iter().map(|quote| quote.trim()).filter(|quote| !quote.is_empty()).find_map(|quote| {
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
        self.folding == Folding::Article
            && self.text[..at].ends_with(is_letter)
            && self.text[at..].starts_with(is_letter)
    }
}

/// How far a context agrees with the text, outward from the match. A letter or two may agree by chance.
fn fit(context: impl ExactSizeIterator<Item = u8>, text: impl Iterator<Item = u8>) -> usize {
    let enough = context.len().min(ENOUGH_BYTES);
    let agreed = context.zip(text).take(MAX_COMPARED_BYTES).take_while(|(a, b)| a == b).count();
    if agreed >= enough { agreed } else { 0 }
}

/// The characters just before and just after a place, by which it can be found again.
pub fn context<'a>(text: &'a str, place: &Range<usize>, chars: usize) -> (&'a str, &'a str) {
    let start = text[..place.start].char_indices().nth_back(chars - 1).map_or(0, |(start, _)| start);
    (&text[start..place.start], text::cut(&text[place.end..], chars))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_match_is_chosen() {
        let text = "A vacation — “a cat”, then A CAT sat.\n\nCafé… a cat ran";
        let found = |quote, prefix, suffix| {
            Haystack::new(text, Folding::Article).find(quote, prefix, suffix).map(|place| &text[place.start..])
        };
        assert!(found("a cat", "", "").unwrap().starts_with("a cat”"));
        assert!(found("a cat", "then", "").unwrap().starts_with("A CAT"));
        assert_eq!(found("a cat", "nowhere", " ran"), Some("a cat ran"));
        assert!(found("vacation -- \"A\ncat\"", "", "").is_some());
        assert!(found("**sat**. [cafe\u{301}](http://a)...", "", "").is_some());
        assert_eq!([found("a dog", "", ""), found(" \u{ad}", "", "")], [None, None]);
    }

    #[test]
    fn any_passage_is_found_again_by_its_own_words() {
        let (mut random, fold) = (fastrand::Rng::with_seed(9), |text: &str| Folding::Article.fold(text));
        let pieces =
            ["tea ", "İ", "ß", "ﬁ", "茶", "é", "e\u{301}", "—", "-", "\n\n", "’", "ΟΔΟΣ ", "*", "\u{ad}", "😀"];
        for _ in 0..2000 {
            let [before, quote, after] =
                [(); 3].map(|()| (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect::<String>());
            let text = format!("{before}{quote}{after}");
            let found = Haystack::new(&text, Folding::Article).find(&quote, &before, &after);
            assert_eq!(found.is_some(), !fold(&quote).0.is_empty(), "{quote:?} in {text:?}");
            assert!(found.is_none_or(|place| fold(&text[place]).0.contains(&fold(&quote).0)), "{quote:?} in {text:?}");
        }
    }
}
