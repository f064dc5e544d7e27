//! Passages to cite: exact slices of what the library holds.

mod choice;
mod meaning;
mod slices;

use serde_json::Value;
use teak_tests::{User, query};

use crate::{account::items, oauth::text};

/// The passages for `q`, once each has proved to be a slice of its text that overlaps no other.
#[track_caller]
pub fn passages(user: &User, q: &str, parameters: &[(&str, &str)]) -> Vec<Value> {
    let found = user.get(&query("/v1/passages", &[&[("q", q)][..], parameters].concat())).ok();
    let found = items(&found["items"]);
    let place = |passage: &Value| ["source", "id", "kind", "chapterSlug"].map(|field| passage[field].to_string());
    let mut rest = found;
    let mut last_read = (None, Vec::<char>::new());
    while let [passage, others @ ..] = rest {
        if last_read.0 != Some(place(passage)) {
            last_read = (Some(place(passage)), whole(user, passage).chars().collect());
        }
        let (start, end) = span(passage);
        let slice = last_read.1.get(start..end).map(String::from_iter);
        assert!(start < end && slice.as_deref() == Some(text(passage, "text")), "{passage} is not {slice:?}");
        for other in others.iter().filter(|other| place(other) == place(passage)) {
            assert!(span(other).1 <= start || end <= span(other).0, "{passage} overlaps {other}");
        }
        rest = others;
    }
    found.to_vec()
}

fn span(passage: &Value) -> (usize, usize) {
    let offset = |field: &str| passage[field].as_u64().unwrap() as usize;
    (offset("start"), offset("end"))
}

/// The text that a passage is from, as a reader is given it.
#[track_caller]
fn whole(user: &User, passage: &Value) -> String {
    let id = text(passage, "id");
    match text(passage, "source") {
        "card" => user.text(id, text(passage, "kind")),
        "book" => user.chapter_parts(id, text(passage, "chapterSlug")).concat(),
        _ => {
            let chapter = user.get(&format!("/catalog/books/{id}/chapters/{}", text(passage, "chapterSlug"))).ok();
            text(&chapter, "text").into()
        }
    }
}

/// The values that a field has among these passages, sorted and once each.
#[track_caller]
fn distinct<'a>(passages: &'a [Value], field: &str) -> Vec<&'a str> {
    let mut values: Vec<_> = passages.iter().map(|passage| text(passage, field)).collect();
    values.sort_unstable();
    values.dedup();
    values
}
