//! The few sentences that best stand for a text.

use unicode_segmentation::UnicodeSegmentation;

use super::Terms;
use crate::{search::words::analysis, text};

const MAX_CHARS: usize = 400;
const MAX_SENTENCES: usize = 3;
const MIN_WORDS: usize = 6;

pub fn pick(body: &str, terms: &Terms) -> Option<String> {
    let whole = text::collapsed(body);
    if whole.chars().count() <= MAX_CHARS {
        return Some(whole).filter(|whole| !whole.is_empty());
    }
    // Headings, captions and cells seldom end as a sentence does.
    let is_whole = |sentence: &String| {
        sentence
            .trim_end_matches(['"', '”', '’', '»', ')', '」'])
            .ends_with(['.', '!', '?', '。', '！', '？', '।', '؟'])
    };
    let sentences = body.unicode_sentences().map(text::collapsed).filter(is_whole).enumerate();
    let mut scored: Vec<(f32, usize, String)> =
        sentences.filter_map(|(at, sentence)| Some((score(&sentence, at, terms)?, at, sentence))).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut chosen, mut room): (Vec<(usize, String)>, _) = (Vec::new(), MAX_CHARS + 1);
    // A poor sentence is not worth having just because it fits.
    for (_, at, sentence) in
        scored.into_iter().filter(|(_, _, sentence)| sentence.chars().count() <= MAX_CHARS).take(2 * MAX_SENTENCES)
    {
        let length = sentence.chars().count() + 1;
        if length <= room && chosen.len() < MAX_SENTENCES && !chosen.iter().any(|(_, other)| *other == sentence) {
            room -= length;
            chosen.push((at, sentence));
        }
    }
    chosen.sort();
    if chosen.is_empty() {
        let opening = text::cut(&whole, MAX_CHARS - 1);
        return Some(format!("{}…", opening.rsplit_once(' ').map_or(opening, |(words, _)| words)));
    }
    Some(chosen.into_iter().map(|(_, sentence)| sentence).collect::<Vec<_>>().join(" "))
}

/// High for an early sentence that is dense in the text's own words.
fn score(sentence: &str, place: usize, terms: &Terms) -> Option<f32> {
    let mut words = analysis::words(sentence);
    let length = Some(words.len()).filter(|&length| length >= MIN_WORDS)?;
    words.sort_unstable();
    words.dedup();
    let weight: f32 = words.iter().map(|word| (terms.weight(word) as f32).ln_1p()).sum();
    Some((weight + 1.0) / (length as f32).sqrt() * (1.0 + 4.0 / (place as f32 + 2.0)))
}
