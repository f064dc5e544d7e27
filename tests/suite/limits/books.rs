//! Books.

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack};

use super::{
    numbers_to,
    zips::{counting, stating, with_filled},
};
use crate::{
    account::items,
    books::{
        Book,
        reviews::review,
        samples::{Epub, leaflet, outlined_pdf},
        vocabulary::{add, word},
    },
    oauth::text,
    pins::with,
    samples::{RED, pdf, png},
};

fn in_chapters(count: usize) -> Vec<u8> {
    (0..count).map(|n| format!("# Day {n}\n\nThe boats come in.\n\n")).collect::<String>().into_bytes()
}

/// Sends what has a value of this size, and then what has one that is larger by one.
#[track_caller]
fn assert_limit(what: &str, limit: usize, code: &str, send: impl Fn(usize) -> Reply) {
    let (at, past) = (send(limit), send(limit + 1));
    let answers = (at.status, past.status, past.body["code"].as_str());
    assert_eq!(answers, (200, 400, Some(code)), "{what}: {:.300} and {:.300}", at.text, past.text);
}

#[test]
fn a_book_that_is_one_past_a_limit_fails_and_says_which() {
    let stack = Stack::start();
    let user = stack.user();
    let small = || leaflet("Small", "The boats come in.");
    let one_document = |ends: [&str; 2], size: usize| {
        let epub = Epub::new("Large", "en").naming("large.xhtml").bytes();
        with_filled(epub, "OPS/large.xhtml", ends.map(str::as_bytes), size)
    };
    let ends = ["<html><body><p>", "</p></body></html>"];

    Book::add(&user, "a.epub", &counting(small(), 10_000));
    Book::add(&user, "a.epub", &stating(small(), 512 << 20));
    for (name, bytes, named) in [
        ("a.epub", counting(small(), 10_001), "10000 files"),
        ("a.epub", stating(small(), (512 << 20) + 1), "512 MiB"),
        ("a.epub", one_document(ends, (40 << 20) + 1), "40 MiB"),
        ("a.epub", one_document(ends, 20_000_001 + ends.concat().len()), "20 MB"),
        ("a.md", in_chapters(5001), "5000 chapters"),
        ("a.pdf", pdf(&vec!["The boats come in."; 5001]), "5000 pages"),
    ] {
        let book = user.add_book(name, &bytes);
        assert!(book["status"] == "Failed" && text(&book, "error").contains(named), "{named}: {book}");
    }
}

#[test]
fn a_books_picture_is_left_out_if_it_or_all_together_are_a_byte_too_large() {
    let stack = Stack::builder().on_sqlite().start();
    let (user, picture) = (stack.user(), png(&[RED]));
    let sizes = [(40 << 20) + 1, 40 << 20, 40 << 20, 40 << 20, (30 << 20) + 1, picture.len() + 1];
    let body: String = (0..sizes.len()).map(|n| format!(r#"<p>A chart.</p><img src="{n}.png" alt="{n}"/>"#)).collect();
    let mut epub = Epub::new("Charts", "en").page("a.xhtml", &body).bytes();
    for (n, size) in sizes.into_iter().enumerate() {
        epub = with_filled(epub, &format!("OPS/{n}.png"), [&picture, b""], size);
    }

    let book = Book::add(&user, "a.epub", &epub);

    let chapter = user.get(&book.path(&format!("/chapters/{}?markup=true", book.chapters("slug")[0]))).ok();
    let is_kept = |n: &usize| text(&chapter["markup"], "html").contains(&format!(r#"alt="{n}""#));
    assert_eq!(Vec::from_iter((0..sizes.len()).filter(is_kept)), [1, 2, 3, 5], "{chapter}");
}

#[test]
fn what_a_reader_writes_may_reach_each_limit_and_not_pass_it() {
    let stack = Stack::builder().env("TEAK_V2_API", "true").start();
    let user = stack.user();
    let book = Book::add(&user, "a.pdf", &outlined_pdf());

    let mark = |quote: usize, note: usize, rects: usize| {
        let rects = vec![json!({ "x": 0.125, "y": 0.25, "width": 0.5, "height": 0.0625 }); rects];
        let (quote, note) = ("é".repeat(quote), "é".repeat(note));
        let mark = json!({ "bookId": book.id, "selectedText": quote, "noteText": note, "page": 1, "rects": rects });
        user.post("/me/highlights", mark)
    };
    assert_limit("a quote", 5000, "bad_request", |size| mark(size, 1, 1));
    assert_limit("a note", 2000, "bad_request", |size| mark(1, size, 1));
    assert_limit("rectangles", 200, "bad_request", |size| mark(1, 1, size));

    for (field, limit) in [("text", 20_000), ("question", 1000)] {
        let insight = json!({ "bookId": book.id, "text": "Wait" });
        assert_limit(field, limit, "bad_request", |size| {
            user.send(Method::PUT, "/me/insights", with(&insight, field, &"é".repeat(size)))
        });
    }

    for (field, limit) in [("word", 200), ("translation", 500), ("definition", 1000), ("sentence", 1000)] {
        assert_limit(field, limit, "bad_request", |size| {
            user.post("/me/vocabulary/words", json!({ "words": [with(&word(field), field, &"é".repeat(size))] }))
        });
    }

    let once = |path: &str, mut body: Value| {
        body["operationId"] = json!(format!("abcdef00-0000-4000-8000-{:012x}", fastrand::u64(..1 << 48)));
        user.post(&book.path(path), body)
    };
    let share =
        |text: String, notes: Value| once("/shares", json!({ "chapterKey": "1", "chapterText": text, "notes": notes }));
    assert_limit("a chapter", 200 << 10, "invalid_payload", |size| share("a".repeat(size), json!([])));
    // The brackets and quotation marks count.
    assert_limit("notes", 64 << 10, "invalid_payload", |size| share("Tides".into(), json!(["a".repeat(size - 4)])));

    let lists = ["readerThoughts", "assistantSuggestions", "conclusions", "openQuestions"];
    let checkpoint = json!({ "topic": "Tides", "language": "en" });
    for list in lists {
        assert_limit(list, 50, "invalid_payload", |size| {
            let mut body = checkpoint.clone();
            body[list] = json!(vec!["Wait"; size]);
            once("/checkpoints", body)
        });
    }
    assert_limit("the lists together", 32 << 10, "invalid_payload", |size| {
        let mut body = checkpoint.clone();
        for (list, bytes) in lists.into_iter().zip([8 << 10, 8 << 10, 8 << 10, size - (24 << 10)]) {
            body[list] = json!(["a".repeat(bytes)]);
        }
        once("/checkpoints", body)
    });
}

#[test]
fn a_books_title_description_and_authors_are_cut() {
    let stack = Stack::start();
    let user = stack.user();
    let description = format!("<dc:description>{}</dc:description>", "é".repeat(5001));
    let epub = Epub::of(&"é".repeat(501), &[("One", "<p>The tide turns.</p>")]).metadata(&description);
    let epub = (1..=51).fold(epub, |epub, number| epub.by(&format!("Writer {number}")));

    let book = user.get(&Book::add(&user, "a.epub", &epub.bytes()).path("")).ok();

    assert_eq!(json!([book["title"], book["description"]]), json!(["é".repeat(500), "é".repeat(5000)]));
    let whole = book.to_string();
    assert!(whole.contains("Writer 50") && !whole.contains("Writer 51"), "{whole}");
}

#[test]
fn a_reader_has_5000_highlights_in_a_book() {
    let mut stack = Stack::start();
    let user = stack.user();
    let book = Book::harbour(&user);
    let chapters = book.chapters("chapterId");
    let mark = |chapter: usize, quote: &str| {
        let body = json!({ "bookId": book.id, "chapterId": chapters[chapter], "selectedText": quote });
        user.elsewhere().post("/me/highlights", body)
    };
    mark(1, "a second ledger").ok();
    stack.tamper(&format!(
        "INSERT INTO book_highlights (key, owner, id, book, body) {} \
         SELECT key + n, owner, id || CAST(n AS TEXT), book, body FROM book_highlights, numbers; \
         UPDATE accounts SET keys_used = keys_used + 4998 WHERE key IN (SELECT owner FROM book_highlights);",
        numbers_to(4998)
    ));

    mark(0, "spring tide").ok();
    let message = mark(0, "causeway").refused(409, "HIGHLIGHT_LIMIT");

    assert!(message.contains("5000"), "{message}");
    assert_eq!(stack.rows_in("book_highlights"), 5000);
}

#[test]
fn a_review_has_3_to_6_blocks_and_an_answer_50_questions_words_or_hits() {
    let stack = Stack::start();
    let user = stack.user();
    let book = Book::add(&user, "days.md", &in_chapters(9));
    let slugs = book.chapters("slug");
    book.finish(&slugs[8]);
    let of_blocks = |count: usize| {
        let mut whole = review("tides");
        let block = |n: usize| {
            let mut block = whole["blocks"][0].clone();
            block["question"]["prompt"] = json!(format!("Why {n}?"));
            block
        };
        let blocks: Value = (0..count).map(block).collect();
        whole["blocks"] = blocks;
        whole
    };
    let save = |slug: &str, review: Value| {
        user.send(
            Method::PUT,
            "/me/chapter-reviews",
            json!({ "bookId": book.id, "chapterSlug": slug, "review": review }),
        )
    };

    for count in [2, 7] {
        assert!(save(&slugs[0], of_blocks(count)).refused(400, "review_invalid").contains("[count]"));
    }
    // A recall this long is a problem of its own, so both are refused.
    for (size, is_too_large) in [(40_000, false), (40_001, true)] {
        let bare = with(&of_blocks(3), "recall", "");
        let told = save(&slugs[0], with(&bare, "recall", &"a".repeat(size - bare.to_string().len())));
        assert_eq!(told.refused(400, "review_invalid").contains("[too_large]"), is_too_large);
    }

    for (index, slug) in slugs.iter().enumerate() {
        save(slug, of_blocks(if index == 0 { 3 } else { 6 })).ok();
    }
    for batch in (0..51).map(|n| format!("word{n}")).collect::<Vec<_>>().chunks(20) {
        add(&user, batch);
    }
    for (path, field) in [("/me/review-questions/due", "items"), ("/me/vocabulary/review", "cards")] {
        let due = user.get(&format!("{path}?limit=51")).ok();
        assert_eq!((&due["totalDue"], items(&due[field]).len()), (&json!(51), 50), "{path}");
    }

    for n in 0..51 {
        user.send_book("a.txt", format!("A walrus, number {n}.").as_bytes()).status(202);
    }
    user.settle();
    assert_eq!(items(&user.get("/me/books/search?query=walrus").ok()["results"]).len(), 50);
}
