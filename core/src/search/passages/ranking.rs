//! Picks the best of the candidates.

use super::{
    document::Document,
    question::Question,
    texts::{Place, Text},
};
use crate::search::meaning;

/// The share of the best score at which a passage is worth showing for being from somewhere else.
const WORTH_SHOWING: f64 = 0.4;
/// Up to so many words are taken for the very words that are wanted, and count as much as their meaning.
const LOOKUP_WORDS: f64 = 2.0;
/// What words count for, beside meaning, in a long question. Its answer is seldom worded as it is.
const LEAST_WORD_WEIGHT: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub document: &'a Document,
    pub text: &'a Text,
    pub place: Place,
    score: f64,
}

impl Hit<'_> {
    fn similarity(&self) -> Option<f32> {
        self.document.similarities.get(&self.place).copied()
    }
}

/// Best first, by a blend of words and meaning.
pub fn best<'a>(documents: &[&'a Document], question: &Question, floor: f32, limit: usize) -> Vec<Hit<'a>> {
    let mut candidates = Vec::new();
    for &document in documents {
        for text in &document.texts {
            let places = document.candidates.iter().filter(|place| place.is_in(text));
            candidates.extend(places.map(|&place| Hit { document, text, place, score: 0.0 }));
        }
    }
    let passages: Vec<_> = candidates.iter().map(|hit| hit.text.plain(hit.place)).collect();
    let scored = candidates.iter().zip(question.scores(&passages));
    let mut hits: Vec<Hit<'a>> = scored.filter_map(|(hit, score)| Some(Hit { score: score?, ..*hit })).collect();
    let closest = hits.iter().filter_map(Hit::similarity).fold(0.0, f32::max);
    let is_close = |similarity: f32| similarity >= floor.max(meaning::cut(closest));
    hits.retain(|hit| hit.score > 0.0 || hit.similarity().is_some_and(is_close));
    let word_weight = (LOOKUP_WORDS / question.scored().len() as f64).clamp(LEAST_WORD_WEIGHT, 1.0);
    for hit in &mut hits {
        // One that has no vector yet is not to be ranked last for that.
        let by_meaning = hit.similarity().map_or(hit.score, |similarity| meaning::scaled(similarity, closest, floor));
        hit.score = word_weight * hit.score + by_meaning.max(0.0);
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    varied(hits, limit)
}

/// The first `limit`. If all are from one source, card or book, the last gives way to a good one that is not.
fn varied(mut hits: Vec<Hit<'_>>, limit: usize) -> Vec<Hit<'_>> {
    if limit > 1 && hits.len() > limit {
        let best = hits[0];
        let good = &hits[..hits.partition_point(|hit| hit.score >= best.score * WORTH_SHOWING)];
        let other_source = good.iter().position(|hit| hit.document.source != best.document.source);
        let other_work = good.iter().position(|hit| hit.document.origin.work() != best.document.origin.work());
        if let Some(other) = other_source.or(other_work).filter(|&other| other >= limit) {
            hits.swap(limit - 1, other);
        }
    }
    hits.truncate(limit);
    hits
}
