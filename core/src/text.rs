//! Small rules for text that people type.

/// The first `max` Unicode scalar values.
pub fn cut(text: &str, max: usize) -> &str {
    text.char_indices().nth(max).map_or(text, |(end, _)| &text[..end])
}

pub fn non_blank(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

/// A name or title: trimmed and cut, or nothing when blank.
pub fn label(text: &str, max: usize) -> Option<String> {
    non_blank(text).map(|text| cut(text, max).trim_end().to_owned())
}

/// Without NUL, which PostgreSQL cannot store.
pub fn storable(text: &str) -> String {
    text.replace('\0', "")
}

/// On one line, with single spaces.
pub fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A stranger's name for their program, with nothing in it that could hide or turn the text around it.
pub fn shown_name(name: &str) -> Option<String> {
    let is_unseen = |c: char| {
        c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
    };
    label(&collapsed(cut(name, 1000)).replace(is_unseen, ""), 100)
}
