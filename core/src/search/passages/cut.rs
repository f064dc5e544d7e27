//! Cuts a text into passages, the same way for embedding and for results.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::breaks::{self, Break};

/// About 200 tokens of English, which is what small models were trained on.
const SIZE: usize = 1000;
/// A sentence stays whole up to this many bytes.
const LONGEST_SENTENCE: usize = 3000;

/// Runs of whole sentences or paragraphs, in order, without the white space around them.
pub fn cut(text: &str) -> Vec<Range<usize>> {
    let breaks = with_forced(text, breaks::find(text));
    let (mut passages, mut start, mut rest) = (Vec::new(), 0, &breaks[..]);
    while let Some(first) = rest.first() {
        let fitting = rest.iter().take_while(|(at, _)| at - start <= SIZE);
        let best =
            fitting.max_by_key(|&&(at, kind)| (at == text.len(), kind > Break::Doubtful, at - start > SIZE / 2, kind));
        let end = best.unwrap_or(first).0;
        passages.extend(trimmed(text, start..end));
        (start, rest) = (end, &rest[rest.partition_point(|(at, _)| *at <= end)..]);
    }
    passages
}

/// Adds breaks within what is too long to be a sentence.
fn with_forced(text: &str, natural: Vec<(usize, Break)>) -> Vec<(usize, Break)> {
    let (mut breaks, mut start) = (Vec::with_capacity(natural.len()), 0);
    for (end, kind) in natural {
        let is_too_long = end - start > LONGEST_SENTENCE;
        while is_too_long && end - start > SIZE {
            start += forced_end(&text[start..end]);
            breaks.push((start, Break::Doubtful));
        }
        breaks.push((end, kind));
        start = end;
    }
    breaks
}

/// At the end of a line, or else at a space, or else anywhere between two graphemes.
fn forced_end(text: &str) -> usize {
    let most = &text[..text.floor_char_boundary(SIZE)];
    let late = [most.rfind('\n'), most.rfind(char::is_whitespace)].into_iter().flatten().find(|&at| at > SIZE / 2);
    (late.unwrap_or(most.len())..text.len()).find(|&at| breaks::is_between_graphemes(text, at)).unwrap_or(text.len())
}

/// By graphemes, since a space can carry a combining mark.
fn trimmed(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let mut seen = text[span.clone()].grapheme_indices(true).filter(|(_, grapheme)| !grapheme.trim().is_empty());
    let first = seen.next()?;
    let (last, grapheme) = seen.next_back().unwrap_or(first);
    Some(span.start + first.0..span.start + last + grapheme.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passages(text: &str) -> Vec<&str> {
        cut(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn wrapped_text_is_cut_between_sentences() {
        let text = "Then Mr. Holmes rose from his chair and\nwalked to the window of\nBaker Street. ".repeat(60);
        let passages = passages(&text);
        assert!(passages.len() > 4);
        assert!(
            passages.iter().all(|text| text.starts_with("Then") && text.ends_with("Street.") && text.len() <= SIZE)
        );
    }

    #[test]
    fn a_long_sentence_stays_whole_and_an_endless_one_is_cut_at_spaces() {
        let long = format!("It goes {}for ever.", "on and ".repeat(300));
        assert_eq!(passages(&format!("Look. {long} Done.")), ["Look.", long.as_str(), "Done."]);
        let endless = "onward ".repeat(1000);
        assert!(passages(&endless).iter().all(|text| text.len() <= SIZE && text.split(' ').all(|w| w == "onward")));
    }

    #[test]
    fn passages_are_in_order_lose_only_white_space_and_split_no_grapheme() {
        let mut random = fastrand::Rng::with_seed(7);
        let words = ["Tea is a leaf. ", "word ", "Dr. ", "茶", "شاي؟ ", "क्षि। ", "한", "e\u{301}", "👩‍👩‍👧", "🇯🇵"];
        let marks = ["。", "！", "\u{fe0f}", "\u{301}", "\u{600}", "”", ".", "[", "]", "- ", " ", "\n", "\r\n", "\n\n"];
        let pieces = [&words[..], &marks[..]].concat();
        for _ in 0..200 {
            let mut text = String::new();
            for _ in 0..random.usize(..80) {
                let times = if random.usize(..20) == 0 { random.usize(..300) } else { 1 };
                text += &pieces[random.usize(..pieces.len())].repeat(times);
            }
            let edges: Vec<usize> = text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
            let mut end = 0;
            for span in cut(&text) {
                assert!(end <= span.start && text[end..span.start].trim().is_empty(), "{text:?}");
                assert!([span.start, span.end].iter().all(|at| edges.binary_search(at).is_ok()), "{text:?}");
                assert!((1..=LONGEST_SENTENCE).contains(&span.len()), "{text:?}");
                end = span.end;
            }
            assert!(text[end..].trim().is_empty(), "{text:?}");
        }
    }
}
