//! Where the sentences and paragraphs of a text end.

use unicode_segmentation::GraphemeCursor;

/// The better place to end a passage is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    /// Such as the end of a verse, or a full stop before a small letter.
    Doubtful,
    Sentence,
    Paragraph,
}

const ABBREVIATIONS: [&str; 44] = [
    "al", "approx", "aug", "bzw", "ca", "capt", "cf", "ch", "co", "col", "dec", "dr", "eq", "etc", "feb", "fig", "gen",
    "hon", "inc", "jan", "jr", "lt", "ltd", "messrs", "mlle", "mme", "mr", "mrs", "ms", "mt", "no", "nov", "nr", "oct",
    "pp", "prof", "rev", "sept", "sgt", "sr", "sra", "st", "vol", "vs",
];
const MAX_FOOTNOTE_BYTES: usize = 600;

/// These need no space after them.
fn is_wide_stop(c: char) -> bool {
    matches!(c, '。' | '！' | '？' | '｡')
}

/// With those of Arabic, Urdu, Devanagari, Armenian, Ethiopic, Burmese and Khmer.
fn is_stop(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '\u{61f}' | '\u{6d4}' | '।' | '॥' | '։' | '።' | '။' | '។') || is_wide_stop(c)
}

fn only_closes(c: char) -> bool {
    matches!(c, '”' | '’' | ')' | '）' | '」' | '』' | '】' | '》')
}

fn may_close(c: char) -> bool {
    only_closes(c) || matches!(c, '"' | '\'' | '“' | '‘' | '»' | '«' | '*' | '_')
}

pub fn is_between_graphemes(text: &str, at: usize) -> bool {
    text.is_char_boundary(at) && GraphemeCursor::new(at, text.len(), true).is_boundary(text, 0).unwrap_or(false)
}

/// In order, and each between two graphemes. The end of the text is the last.
pub fn find(text: &str) -> Vec<(usize, Break)> {
    let mut breaks: Vec<(usize, Break)> = Vec::new();
    let (mut lines, mut start, mut capitals) = (text.split_inclusive('\n').peekable(), 0, 0);
    while let Some(line) = lines.next() {
        // Brackets hold the words of a link or a picture, which stay together.
        let mut is_in_brackets = false;
        for (at, c) in line.char_indices() {
            if c == '[' || c == ']' {
                is_in_brackets = c == '[';
            } else if is_stop(c) && !is_in_brackets && breaks.last().is_none_or(|last| last.0 <= start + at) {
                let ending = after_stop(&line[..at], c, &text[start + at + c.len_utf8()..]);
                breaks.extend(ending.map(|(rest, kind)| (text.len() - rest.len(), kind)));
            }
        }
        start += line.len();
        let (line, next) = (line.trim(), lines.peek().map_or("", |next| next.trim()));
        capitals = if line.starts_with(char::is_uppercase) { capitals + 1 } else { 0 };
        // Any other line may just have been wrapped.
        let kind = match next {
            _ if line.is_empty() => None,
            // A heading belongs with what follows it.
            _ if line.starts_with('#') => Some(Break::Doubtful),
            "" => Some(Break::Paragraph),
            _ if opens_block(next) || line.ends_with('|') || line.contains('\t') => Some(Break::Sentence),
            _ => (capitals > 1 && next.starts_with(char::is_uppercase)).then_some(Break::Doubtful),
        };
        breaks.extend(kind.map(|kind| (start, kind)));
    }
    breaks.push((text.len(), Break::Paragraph));
    breaks.retain(|&(at, _)| text.as_bytes().get(at).is_none_or(u8::is_ascii) || is_between_graphemes(text, at));
    breaks
}

/// A list item, a table's row, a heading or a fence.
fn opens_block(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] =
        if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "+ ", "•", "|", "#", "```"] };
    marks.iter().any(|mark| after_number.starts_with(mark))
}

/// What follows the sentence, if this stop ends one. `before` goes back to the start of the line.
fn after_stop<'a>(before: &str, stop: char, after: &'a str) -> Option<(&'a str, Break)> {
    if is_wide_stop(stop) {
        let rest = after.trim_start_matches(only_closes);
        return (!rest.starts_with(is_stop)).then_some((rest, Break::Sentence));
    }
    let rest = past_footnotes(past_quotes(after));
    let next = rest.strip_prefix(char::is_whitespace)?.trim_start().chars().next()?;
    let word = before.rsplit(|c: char| !c.is_alphanumeric() && c != '\'' && c != '’').next().unwrap_or("");
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_list_mark = is_number && before[..before.len() - word.len()].trim_end().is_empty();
    let is_bare_dot = stop == '.' && rest.len() == after.len();
    let kind = match next {
        '.' | ',' | ';' | ':' => return None,
        _ if is_bare_dot && (is_list_mark || is_abbreviation(word)) => return None,
        // The number may be an ordinal.
        _ if is_bare_dot && (next.is_lowercase() || (is_number && word.len() < 3)) => Break::Doubtful,
        _ if next.is_lowercase() => return None,
        _ => Break::Sentence,
    };
    Some((rest, kind))
}

/// An initial is one too.
fn is_abbreviation(word: &str) -> bool {
    matches!(word.strip_prefix(|c: char| c.is_uppercase() || c.is_lowercase()), Some(""))
        || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// French puts a space before its closing mark.
fn past_quotes(text: &str) -> &str {
    let rest = text.trim_start_matches(may_close);
    let spaced = rest.strip_prefix([' ', '\u{a0}', '\u{202f}']).and_then(|rest| rest.strip_prefix('»'));
    spaced.filter(|rest| !rest.starts_with(char::is_alphanumeric)).unwrap_or(rest)
}

fn past_footnotes(text: &str) -> &str {
    if !text.starts_with(['[', '\\', '<']) {
        return text;
    }
    let end = text[..text.floor_char_boundary(MAX_FOOTNOTE_BYTES)].find(char::is_whitespace);
    end.filter(|&end| text[..end].ends_with([']', ')', '>'])).map_or(text, |end| &text[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_where_a_reader_would_end_them() {
        for marked in [
            "Dr. J. Watson paid 3.50 for it, e.g. in St. Ives.¦ Then he\nleft for\nLondon.",
            "“Oh dear!” said Alice.¦ “Who are you?”¦ Nobody knew.",
            "It is old.[\\[1\\]](#note)¦ See [Part one. Tea](a) too.",
            "« Il pleut. »¦ Elle sort.",
            "「雨だ。」¦彼は言った。¦本当？！¦はい",
            "यह चाय है।¦ वह पानी है",
            "هل هذا شاي؟¦ نعم",
            "Buy\n¦1. Tea\n¦- milk\n¦\nThat is all",
        ] {
            let text = marked.replace('¦', "");
            let mut found = text.clone();
            for (at, kind) in find(&text).into_iter().rev() {
                if kind > Break::Doubtful && at < text.len() {
                    found.insert(at, '¦');
                }
            }
            assert_eq!(found, marked);
        }
    }
}
