//! Recognising a quotation by its marks.

#[rustfmt::skip]
const PAIRS: [(char, char); 20] = [
    ('"', '"'), ('\'', '\''), ('`', '`'), ('＂', '＂'), ('“', '”'), ('„', '“'), ('‘', '’'), ('‚', '‘'), ('❝', '❞'), ('❛', '❜'),
    ('«', '»'), ('‹', '›'), ('｢', '｣'), ('「', '」'), ('『', '』'), ('《', '》'), ('〈', '〉'), ('〝', '〞'), ('﹁', '﹂'), ('﹃', '﹄'),
];
const ATTRIBUTION_STARTS: [char; 8] = ['—', '-', '–', '―', '~', '(', '[', '{'];

/// Each layer copies the text, so there has to be an end.
const MAX_LAYERS: usize = 16;

/// The text without the marks around it, or `None` if it is no quotation.
pub fn unquote(text: &str) -> Option<String> {
    std::iter::successors(peel(text.trim()), |inner| peel(inner)).take(MAX_LAYERS).last()
}

fn peel(text: &str) -> Option<String> {
    let &(opener, closer) = PAIRS.iter().find(|(opener, _)| text.starts_with(*opener))?;
    let rest = &text[opener.len_utf8()..];
    let only_punctuation_from = rest.trim_end_matches(is_punctuation).len();
    let (inner, tail) = rest.rmatch_indices(closer).find_map(|(at, mark)| {
        let tail = &rest[at + mark.len()..];
        let closes = at + mark.len() >= only_punctuation_from || tail.trim_start().starts_with(ATTRIBUTION_STARTS);
        closes.then_some((rest[..at].trim(), tail))
    })?;
    (!inner.is_empty()).then(|| format!("{inner}{tail}"))
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || c.is_ascii_punctuation() || "…。、，．！？；：¡¿·".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_and_unquoting_gives_the_words_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let words = random.choice(["Less is more", "don't 言葉", "a - b", "1"]).unwrap();
            let tail = random.choice(["", ".", "!?", " - Rams", " — 老子", " (1976)"]).unwrap();
            let quoted = (0..random.usize(1..4)).fold(words.to_owned(), |text, _| {
                let (opener, closer) = random.choice(PAIRS).unwrap();
                format!("{opener}{text}{closer}")
            });
            assert_eq!(unquote(&format!(" {quoted}{tail}\n")), Some(format!("{words}{tail}")), "{quoted}{tail}");
        }
    }

    #[test]
    fn marks_that_do_not_close_the_text_make_no_quotation() {
        for text in ["\"Hi\" she said", "'tis late", "\"\"", "\"", "a \"b\""] {
            assert_eq!(unquote(text), None, "{text}");
        }
    }
}
