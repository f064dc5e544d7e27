//! What a query asks of a passage's words, and how well each passage answers.

use std::ops::Range;

use crate::search::{
    query::{Node, Term},
    words::{
        matches,
        patterns::{self, Pattern},
    },
};

/// BM25's usual constants: how soon more of one word stops counting, and how much a passage's length matters.
const SATURATION: f64 = 1.2;
const LENGTH_WEIGHT: f64 = 0.75;

pub struct Question {
    /// The first `scored` of these rank a passage. The others are those of `binding`.
    patterns: Vec<Pattern>,
    scored: usize,
    binding: Binding,
    /// The phrases that every passage must hold, and so must its card or chapter.
    pub phrases: Node,
    languages: i64,
}

/// What a passage must pass, however it was found.
enum Binding {
    All(Vec<Binding>),
    Any(Vec<Binding>),
    Not(Box<Binding>),
    /// It holds each of these patterns.
    Has(Range<usize>),
}

impl Binding {
    fn new(node: &Node, is_literal: bool, languages: i64, all: &mut Vec<Pattern>) -> Self {
        let mut part = |node: &Node, is_literal: bool| Self::new(node, is_literal, languages, all);
        match node {
            Node::All(nodes) => Self::All(nodes.iter().map(|node| part(node, is_literal)).collect()),
            Node::Any(nodes) => Self::Any(nodes.iter().map(|node| part(node, is_literal)).collect()),
            Node::Not(node) => Self::Not(Box::new(part(node, true))),
            Node::Literal(node) => part(node, true),
            Node::Term(Term::Word(_)) if !is_literal => Self::Has(0..0),
            Node::Term(term) => {
                let start = all.len();
                all.extend(patterns::required(term, languages));
                Self::Has(start..all.len())
            }
        }
    }

    fn holds(&self, counts: &[u32]) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds(counts)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(counts)),
            Self::Not(part) => !part.holds(counts),
            Self::Has(patterns) => !counts[patterns.clone()].contains(&0),
        }
    }
}

impl Question {
    pub fn new(nodes: &[Node], languages: i64) -> Self {
        let phrases = nodes.iter().filter(|node| matches!(node, Node::Term(Term::Phrase(_)))).cloned().collect();
        let tree = Node::All(nodes.to_vec()).with_literal_sides();
        let mut patterns = patterns::partial(&tree.wanted(), languages);
        let scored = patterns.len();
        let binding = Binding::new(&tree, false, languages, &mut patterns);
        Self { patterns, scored, binding, phrases: Node::All(phrases), languages }
    }

    /// Any one of these makes a match.
    pub fn scored(&self) -> &[Pattern] {
        &self.patterns[..self.scored]
    }

    /// Whether it can rule a passage out.
    pub fn binds(&self) -> bool {
        self.patterns.len() > self.scored
    }

    /// Each passage's score from 0 to 1, or `None` if it is ruled out. This is BM25, with a word's rarity judged among
    /// these passages, since the word index knows only whole cards and chapters.
    pub fn scores(&self, passages: &[impl AsRef<str>]) -> Vec<Option<f64>> {
        let lengths: Vec<f64> = passages.iter().map(|passage| passage.as_ref().len() as f64).collect();
        let (counts, total) = (self.counts(passages), passages.len() as f64);
        let usual_length = (lengths.iter().sum::<f64>() / total).max(1.0);
        let rarity = |pattern: usize| {
            let holders = counts.iter().filter(|counts| counts[pattern] > 0).count() as f64;
            ((total + 1.0) / (holders + 0.5)).ln()
        };
        let rarities: Vec<f64> = (0..self.scored).map(rarity).collect();
        let score = |counts: &[u32], length: f64| {
            let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / usual_length);
            let weights = counts.iter().map(|&count| f64::from(count)).map(|n| n * (SATURATION + 1.0) / (n + damping));
            self.binding.holds(counts).then(|| weights.zip(&rarities).map(|(a, b)| a * b).sum::<f64>())
        };
        let scores: Vec<Option<f64>> =
            counts.iter().zip(lengths).map(|(counts, length)| score(counts, length)).collect();
        // When no passage has much of the question, the best should not count as much as the closest in meaning.
        let enough = (rarities.iter().sum::<f64>() / 2.0).max(f64::MIN_POSITIVE);
        let best = scores.iter().flatten().copied().fold(enough, f64::max);
        scores.into_iter().map(|score| Some(score? / best)).collect()
    }

    /// How often each passage has each pattern. They are read as one text, so that each word is stemmed once.
    fn counts(&self, passages: &[impl AsRef<str>]) -> Vec<Vec<u32>> {
        let (mut joined, mut starts) = (String::new(), Vec::new());
        for passage in passages {
            starts.push(joined.len());
            joined.extend([passage.as_ref(), "\n"]);
        }
        let mut counts = vec![vec![0; self.patterns.len()]; passages.len()];
        for (pattern, bytes) in matches::find(&joined, &self.patterns, self.languages) {
            let passage = starts.partition_point(|&start| start < bytes.end) - 1;
            counts[passage][pattern] += u32::from(bytes.start >= starts[passage]);
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::query;

    #[test]
    fn rare_words_count_most_and_phrases_and_negations_bind() {
        let passages = ["Tea is green", "leaves of tea", "Green leaves are dying", "Tea, then"];
        let scores = |q: &str| Question::new(&query::parse_words(q).unwrap(), 0).scores(&passages);
        let ranked = scores("does tea die?");
        assert!(ranked[2] > ranked[0] && ranked[0] > Some(0.0), "{ranked:?}");
        let allowed = |q: &str| scores(q).iter().map(Option::is_some).collect::<Vec<_>>();
        assert_eq!(allowed("tea \"green leaves\""), [false, false, true, false]);
        assert_eq!(allowed("tea -green"), [false, true, false, true]);
    }
}
