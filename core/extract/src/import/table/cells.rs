//! Cells that hold more than a text: flags, tags and highlights.

use std::sync::LazyLock;

use regex::Regex;

use crate::import::{Highlight, filled, json::fields::READ_THROUGH, list_of};

/// A spreadsheet writes `TRUE` in its own language.
pub fn is_true(cell: &str) -> bool {
    matches!(cell.to_lowercase().as_str(), "true" | "1" | "yes" | "wahr" | "vrai" | "verdadero" | "vero" | "waar")
}

/// A share of 1, or a percentage.
pub fn is_complete(progress: &str) -> bool {
    let number = progress.trim_end_matches(['%', ' ']).replace(',', ".").parse::<f64>();
    let share = number.map(|number| if number > 1.0 || progress.ends_with('%') { number / 100.0 } else { number });
    share.is_ok_and(|share| share >= READ_THROUGH)
}

/// Instapaper writes a list as JSON does, and Readwise as Python does.
pub fn tags(cell: &str, separators: &[char]) -> Vec<String> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*""#).unwrap());
    if cell != "[]" && !cell.starts_with("['") && !cell.starts_with("[\"") {
        return list_of(cell, separators);
    }
    let unquoted = |string: &str| {
        serde_json::from_str::<String>(string).unwrap_or_else(|_| string[1..string.len() - 1].replace("\\'", "'"))
    };
    STRING.find_iter(cell).filter_map(|string| filled(&unquoted(string.as_str()))).collect()
}

/// As Raindrop writes them: labelled, or else one to a paragraph.
pub fn highlights(cell: &str) -> Vec<Highlight> {
    let has_labels = cell.lines().any(|line| line.trim_start().starts_with("Highlight:"));
    let mut found = vec![Highlight::default()];
    for line in cell.lines().map(str::trim) {
        let quote = if has_labels { line.strip_prefix("Highlight:") } else { line.is_empty().then_some("") };
        if let Some(quote) = quote {
            found.push(Highlight { quote: quote.into(), note: None });
        } else if let Some(last) = found.last_mut() {
            match line.strip_prefix("Note:") {
                Some(note) if has_labels && last.note.is_none() => last.note = Some(note.into()),
                _ => last.note.as_mut().unwrap_or(&mut last.quote).extend(["\n", line]),
            }
        }
    }
    let tidy =
        |raw: Highlight| Some(Highlight { quote: filled(&raw.quote)?, note: raw.note.as_deref().and_then(filled) });
    found.into_iter().filter_map(tidy).collect()
}

/// Takes off the apostrophe with which Teak's own export keeps a spreadsheet from running a cell.
pub fn unguard(cell: &mut String) {
    if cell.strip_prefix('\'').is_some_and(|rest| rest.starts_with(['=', '+', '-', '@', '\t', '\n'])) {
        cell.remove(0);
    }
}
