//! Kindle's `My Clippings.txt`. Only its shape is relied on, since its words are in the device's language.

use std::io::BufRead;

use anyhow::Result;

use super::{Body, Entry, Item, NOT_UTF8, Sink, dates, filled};

const SEPARATOR: &str = "==========";

pub fn recognizes(head: &str) -> bool {
    head.lines().any(|line| line.trim() == SEPARATOR) && head.lines().take(20).any(|line| details_in(line).is_some())
}

pub fn read(input: &mut impl BufRead, sink: &mut Sink) -> Result<&'static str> {
    let (mut clipping, mut row) = (Vec::new(), 1);
    // The last separator may be missing.
    for (line, number) in input.split(b'\n').chain([Ok(SEPARATOR.into())]).zip(1..) {
        let line = line?;
        if line.trim_ascii() == SEPARATOR.as_bytes() {
            if !clipping.is_empty() {
                sink.push(entry(row, &clipping))?;
            }
            clipping.clear();
        } else if !clipping.is_empty() {
            clipping.push(b'\n');
            clipping.extend(line);
        } else if !line.trim_ascii().is_empty() {
            (clipping, row) = (line, number);
        }
    }
    Ok("kindle")
}

/// The place in the book and the date, from a line such as `- Your Note on page 3 | Added on …`.
fn details_in(line: &str) -> Option<(&str, &str)> {
    line.trim().strip_prefix('-').filter(|details| !details.contains("://"))?.rsplit_once('|')
}

fn entry(row: u64, bytes: &[u8]) -> Entry {
    // A Kindle puts a byte order mark before many a clipping.
    let clipping = String::from_utf8_lossy(bytes).replace('\u{feff}', "");
    let (book, rest) = clipping.split_once('\n').unwrap_or((&clipping, ""));
    let (details, text) = rest.trim_start().split_once('\n').unwrap_or((rest, ""));
    let body = match (details_in(details), text.trim()) {
        _ if str::from_utf8(bytes).is_err() => Body::Failed(NOT_UTF8.into()),
        (None, _) => Body::Failed("it lacks the line that says where and when it was clipped".into()),
        (_, "") => Body::Skipped("it is a bookmark, or has no text".into()),
        (_, text) if text.starts_with('<') && text.contains("clipping limit") => {
            Body::Failed("the Kindle left out its text, since the book's clipping limit was reached".into())
        }
        (Some((place, date)), text) => {
            let created_at = dates::parse(date);
            Body::Card(Box::new(Item {
                kind: Some("quote".into()),
                content: Some(text.into()),
                title: filled(book),
                source_title: filled(book),
                notes: filled(place),
                created_at,
                remarks: created_at.is_none().then(|| dates::unreadable(date)).into_iter().collect(),
                ..Item::default()
            }))
        }
    };
    Entry { row: Some(row), label: book.trim().into(), body }
}

#[cfg(test)]
mod tests {
    use crate::import::{Body, testing::*};

    #[test]
    fn clippings_in_any_language_become_quotes() {
        let entries = entries(
            "Walden (Thoreau)\r\n- Your Bookmark on page 2 | Added on Monday, March 4, 2024 5:06:00 PM\r\n\r\n\r\n\
             ==========\r\n\u{feff}Faust (Goethe)\r\n\
             - Ihre Markierung bei Position 7-8 | Hinzugefügt am Montag, 4. März 2024 17:06:00\r\n\r\n\
             Verweile doch!\r\nDu bist so schön!\r\n==========\r\n",
        );
        assert!(matches!(entries[0].body, Body::Skipped(_)));
        assert_eq!((entries.len(), entries[1].row), (2, Some(6)));
        let quote = item(&entries[1]);
        assert_eq!(quote.title.as_deref(), Some("Faust (Goethe)"));
        assert_eq!(quote.content.as_deref(), Some("Verweile doch!\nDu bist so schön!"));
        assert_eq!(quote.created_at, Some(1_709_571_960_000));
    }
}
