//! Books that are Markdown, plain text or PDF.

use serde_json::json;
use teak_tests::{Stack, download};
use tempfile::TempDir;

use super::{
    Book,
    samples::{AUTHOR, lines_of, outlined_pdf, pdf},
};
use crate::{
    oauth::text,
    pins::assert_holds,
    samples::{has, scanned_pdf},
};

/// As an editor on Windows saves it.
fn windows(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()
}

/// The text of each chapter, with one space between its words.
fn flattened(book: &Book) -> Vec<String> {
    book.texts().iter().map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn prose_of(first_page: usize, last_page: usize) -> String {
    (first_page..=last_page).flat_map(lines_of).collect::<Vec<_>>().join(" ")
}

#[test]
fn markdown_is_cut_at_its_highest_repeated_heading() {
    let stack = Stack::start();
    let user = stack.user();
    let described = "---\ntitle: Knots\nauthor: Harbour Board\nlanguage: en-GB\ndescription: Two to know.\n---\n\n\
        Read this first.\n\n## Bowline\n\nMake a *small*\nloop.\n\n### Uses\n\n```\n## no heading\nsecond line\n```\n\n\
        ## Hitch\n\nTake a [turn](https://example.com/).\n";

    let knots = Book::add(&user, "a.md", &windows(described));
    let titled = Book::add(&user, "b.markdown", b"# Splices\n\n## Eye\n\nTuck it.\n\n## Back\n\nCrown it.\n");
    let plain = Book::add(&user, "c.md", b"One thought.\n\nAnd another.\n");

    let details = json!({ "title": "Knots", "author": AUTHOR, "language": "en-GB", "description": "Two to know." });
    assert_holds(&knots.details(), details);
    assert_eq!(knots.chapters("title"), ["Front matter", "Bowline", "Hitch"]);
    let bowline = "Bowline\n\nMake a small loop.\n\nUses\n\n## no heading\nsecond line";
    assert_eq!(knots.texts(), ["Read this first.", bowline, "Hitch\n\nTake a turn."]);
    assert_eq!(titled.details()["title"], "Splices");
    assert!(titled.chapters("title").ends_with(&["Eye".into(), "Back".into()]));
    assert_eq!(plain.texts(), ["One thought.\n\nAnd another."]);
}

#[test]
fn text_is_cut_at_its_chapter_lines() {
    let stack = Stack::start();
    let user = stack.user();
    let (first, second) = ("Chapter 1\n\nWe cast off, as\nChapter 2 will not tell.", "Chapter 2\n\nWe ran <aground>.");

    let log =
        Book::add(&user, "a.txt", &windows(&format!("Title: The Log\nAuthor: {AUTHOR}\n\n{first}\n\n{second}\n")));
    let plain = Book::add(&user, "Loose notes.txt", &windows("One thought.\n\n\n\nAnd another.\n"));

    assert_holds(&log.details(), json!({ "title": "The Log", "author": AUTHOR }));
    assert!(log.chapters("title").ends_with(&["Chapter 1".into(), "Chapter 2".into()]));
    assert!(flattened(&log).contains(&"Chapter 1 We cast off, as Chapter 2 will not tell.".into()));
    assert_eq!(log.texts().last().unwrap(), second);
    assert_holds(&plain.ask("get_my_book"), json!({ "title": "Loose notes", "author": "", "description": "" }));
    assert_eq!(plain.texts(), ["One thought.\n\nAnd another."]);
}

#[test]
fn a_pdf_is_cut_by_its_outline_or_else_its_headings_or_else_its_pages() {
    let stack = Stack::start();
    let user = stack.user();

    let outlined = Book::add(&user, "a.pdf", &outlined_pdf());
    let headed = Book::add(&user, "b.pdf", &pdf(6, &[(1, "Chapter 1"), (3, "Chapter 2"), (6, "Chapter 3")], &[]));
    let bare = Book::add(&user, "c.pdf", &pdf(23, &[], &[]));

    let details = outlined.details();
    assert_holds(&details, json!({ "title": "Sailing Directions", "author": AUTHOR, "rendersAsOriginalPdf": true }));
    assert!(download(text(&details, "fileUrl")) == outlined_pdf(), "the original has changed");
    assert_eq!(outlined.chapters("title"), ["Approach", "Anchorage", "Departure"]);
    assert_eq!(flattened(&outlined), [prose_of(1, 2), prose_of(3, 4), prose_of(5, 6)]);
    assert_holds(&outlined.markup("2-anchorage"), json!({ "firstPage": 3, "lastPage": 4 }));

    assert_eq!(headed.chapters("title"), ["Chapter 1", "Chapter 2", "Chapter 3"]);
    let chapter = |(number, first, last)| format!("Chapter {number} {}", prose_of(first, last));
    assert_eq!(flattened(&headed), [(1, 1, 2), (2, 3, 5), (3, 6, 6)].map(chapter));

    assert_eq!(bare.chapters("title"), ["Pages 1–20", "Pages 21–23"]);
    assert_eq!(flattened(&bare), [prose_of(1, 20), prose_of(21, 23)]);
}

#[test]
fn a_scan_says_what_it_lacks_and_is_read_once_that_is_there() {
    if !has(&["tesseract", "ffmpeg"]) {
        return;
    }
    let (scan, empty) = (scanned_pdf("Mind the causeway"), TempDir::new().unwrap());
    let mut stack = Stack::builder().env("PATH", empty.path().to_str().unwrap()).start();
    let user = stack.user();

    let unread = user.add_book("scan.pdf", &scan);

    let told = format!("{} {}", unread["error"], unread["warning"]);
    assert!(told.contains("tesseract") || told.contains("OCR"), "{unread}");

    stack.restart(&[("PATH", std::env::var("PATH").unwrap().as_str())]);
    let book = Book { user: user.elsewhere(), id: text(&unread, "bookId").into() };
    book.user.post(&book.path("/reingest"), json!({})).status(202);
    assert_holds(&book.user.wait_for_book(&book.id), json!({ "status": "Ready", "error": null, "warning": null }));
    assert_eq!(flattened(&book), ["Mind the causeway"]);
}
