//! Books. Each format becomes one [`flow::Flow`] of text, which is then cut into chapters.

mod contents;
mod epub;
mod flow;
mod labels;
mod outline;
pub mod pdf;
mod render;
mod written;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::{Rendition, Unreadable};

const MAX_TEXT_BYTES: usize = 20_000_000;
const MAX_CHAPTERS: usize = 5000;

/// In a chapter's markup, this and a place in [`Book::images`] stand for a picture's address.
pub const IMAGE_SOURCE: &str = "src=\"image:";

#[derive(Default, Serialize, Deserialize)]
pub struct Book {
    pub about: About,
    pub chapters: Vec<Chapter>,
    pub images: Vec<Rendition>,
    pub cover: Option<Rendition>,
    /// Set exactly for a PDF.
    pub pages: Option<u32>,
    /// What could not be read of it.
    pub warning: Option<Unreadable>,
}

/// What a book says of itself. Core stores this as JSON, so a field's name is part of the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub title: Option<String>,
    pub authors: Vec<String>,
    pub language: Option<String>,
    pub description: Option<String>,
    pub genres: Vec<String>,
    pub year: Option<i32>,
    pub is_right_to_left: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Chapter {
    /// Empty for a book that is one chapter with no name.
    pub title: String,
    /// In NFC, with a blank line between blocks.
    pub text: String,
    pub markup: String,
    /// The first and last, from 1.
    pub pages: Option<(u32, u32)>,
}

/// Any book but a PDF, which comes in parts.
pub fn read(bytes: Vec<u8>, extension: &str) -> Result<Book> {
    match extension {
        "epub" => epub::read(bytes),
        "md" | "markdown" => written::read_markdown(&bytes),
        "txt" => written::read_text(&bytes),
        _ => bail!("Teak cannot read a .{extension} file as a book"),
    }
}

fn chapters(flow: &flow::Flow, marks: Vec<contents::Mark>) -> Result<Vec<Chapter>> {
    ensure!(flow.letters(0..flow.len()) > 0, "the book has no text");
    let starts = contents::chapter_starts(flow, marks);
    ensure!(starts.len() <= MAX_CHAPTERS, "the book has more than {MAX_CHAPTERS} chapters");
    Ok(render::chapters(flow, starts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chapters_are_found_between_front_and_back_matter_and_among_unwrapped_lines() {
        let titles = |source: String, extension| {
            read(source.into(), extension)
                .unwrap()
                .chapters
                .into_iter()
                .map(|chapter| chapter.title)
                .collect::<Vec<_>>()
        };
        let headings = ["PREFACE", "I.", "II.", "EPILOGUE"];
        assert_eq!(titles(headings.map(|heading| format!("{heading}\n\nSome words.\n\n")).concat(), "txt"), headings);
        let long = "茶".repeat(90);
        assert_eq!(titles(format!("第一章\n\n{long}\n{long}\n第二章\n{long}"), "txt"), ["第一章", "第二章"]);
    }

    #[test]
    fn however_a_text_is_cut_its_chapters_hold_each_word_once_and_in_order() {
        let mut random = fastrand::Rng::with_seed(11);
        let marks =
            ["\n\n# ", "\n\n## ", "\n\nChapter 2\n\n", "\n\nPART ONE\n\n", "\n", "\r\n\r\n", " ", "\n\n> ", "\n\n- "];
        for _ in 0..300 {
            let count = random.usize(1..25);
            let source: String = (0..count).map(|word| format!("{}w{word}", random.choice(marks).unwrap())).collect();
            for extension in ["md", "txt"] {
                let book = read(source.clone().into(), extension).unwrap();
                let words = book.chapters.iter().flat_map(|chapter| chapter.text.split_whitespace());
                let numbers = words.filter_map(|word| word.strip_prefix('w')?.parse::<usize>().ok());
                assert!(numbers.eq(0..count), "{extension}: {source:?}");
                assert!(
                    book.chapters.iter().all(|chapter| !chapter.text.is_empty() && !chapter.text.contains("\n\n\n"))
                );
            }
        }
    }
}
