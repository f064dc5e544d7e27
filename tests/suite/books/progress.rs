//! The reader's place, the shelf, and the frontier that keeps reviews from spoiling.

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Stack, strings};

use super::{
    Book, assert_keys, days_until,
    reviews::review,
    samples::{AUTHOR, Epub, SLUGS, TITLE, leaflet, outlined_pdf},
    with_harbour,
};
use crate::pins::assert_holds;

#[test]
fn finishing_a_chapter_counts_chapters_and_resumes_at_the_next() {
    let stack = Stack::start();
    let user = stack.user();
    let mut chapters = [("Month", "<p>Rain.</p>"); 12];
    chapters[2] =
        ("The Old Man's Boat", "<p>This chapter is much longer than the others, which counts for nothing.</p>");
    let book = Book::add(&user, "year.epub", &Epub::of("A Year", &chapters).bytes());
    let place = || book.ask("get_book_progress");
    assert_eq!(place(), json!({ "source": "userbook", "bookId": book.id, "opened": false }));

    let expected = json!({
        "bookId": book.id, "finishedChapterSlug": "3-the-old-mans-boat", "resumeChapterSlug": "4-month",
        "progressPercent": 0.25, "bookFinished": false, "saved": true,
    });
    assert_eq!(book.finish("3-the-old-mans-boat"), expected);
    assert_keys(&place(), "source bookId opened chapterSlug progressPercent lastReadAt finishedAt");
    assert_holds(&place(), json!({ "opened": true, "chapterSlug": "4-month", "progressPercent": 0.25 }));
    assert_eq!(days_until(&place()["lastReadAt"]), 0.0);

    let end = json!({ "resumeChapterSlug": "12-month", "progressPercent": 1.0, "bookFinished": true });
    assert_holds(&book.finish("12-month"), end.clone());
    let completed = place()["finishedAt"].take();
    assert_eq!(days_until(&completed), 0.0);
    let again = json!({ "bookId": book.id, "chapterSlug": "12-month" });
    assert_holds(&user.post("/me/progress/finished", again).ok(), end);
    assert_eq!(place()["finishedAt"], completed);

    let fraction = book.finish("1-month")["progressPercent"].as_f64().unwrap();
    assert!((fraction - 1.0 / 12.0).abs() < 1e-12, "{fraction}");
    assert_holds(&book.progress(), json!({ "chapterSlug": "2-month", "finishedAt": null, "frontier": 12 }));
    book.call("set_book_progress", json!({ "chapterSlug": "13-month" })).refused(404, "not_found");
    book.call("set_book_progress", json!({ "slug": "a-year", "chapterSlug": "1-month" })).refused(400, "bad_request");
    user.call("set_book_progress", json!({ "chapterSlug": "1-month" })).refused(400, "bad_request");
}

#[test]
fn the_shelf_parts_what_is_being_read_from_what_is_finished() {
    let (_stack, user, first) = with_harbour();
    let second = Book::harbour(&user);
    let short = Book::add(&user, "short.epub", &leaflet("Short", "A thought."));
    let failed = user.add_book("junk.epub", b"No book at all");
    second.finish(SLUGS[2]);
    first.finish(SLUGS[0]);
    short.finish("1-only");

    let mut shelf = user.call("get_my_reading", json!({})).ok();

    assert_eq!(user.get("/me/reading").ok(), shelf);
    assert_eq!(strings(&shelf["reading"], "bookId"), [first.id.as_str(), second.id.as_str()]);
    assert_eq!(strings(&shelf["finishedRecently"], "bookId"), [short.id.as_str()]);
    assert_eq!(days_until(&shelf["reading"][0]["lastOpenedAt"].take()), 0.0);
    let opened = json!({
        "source": "userbook", "bookId": first.id, "editionId": null, "slug": "the-harbour-year", "title": TITLE,
        "author": AUTHOR, "progressPercent": 0.25, "chapterSlug": SLUGS[1], "lastOpenedAt": null,
    });
    assert_eq!(shelf["reading"][0], opened);
    let all = &shelf["allBooks"];
    assert_eq!(strings(all, "bookId")[1..], [short.id.as_str(), second.id.as_str(), first.id.as_str()]);
    assert_keys(&all[0], "source bookId title author status chapterCount progressPercent chapterSlug finishedAt");
    assert_holds(&all[0], json!({ "bookId": failed["bookId"], "status": "Failed", "progressPercent": null }));
    assert!(all[1]["finishedAt"].is_string() && all[2]["finishedAt"].is_null(), "{all}");
}

#[test]
fn only_reviews_stop_at_the_frontier_and_it_never_moves_back() {
    let (_stack, user, book) = with_harbour();
    let pdf = Book::add(&user, "a.pdf", &outlined_pdf());
    let reached = |book: &Book| {
        let is_open = |slug: &String| !book.call("get_chapter_review", json!({ "chapterSlug": slug })).is_error;
        book.chapters("slug").into_iter().filter(is_open).count()
    };
    let go_to = |book: &Book, mut place: Value| {
        place["bookId"] = json!(book.id);
        user.send(Method::PUT, "/me/progress", place).ok()
    };

    book.texts();
    book.mark(4, "ice on the slipway").ok();
    book.call("save_insight", json!({ "chapterSlug": SLUGS[3], "text": "Cold" })).ok();
    assert_eq!(reached(&book), 0);

    book.finish(SLUGS[0]);
    assert_eq!(reached(&book), 2);
    let early = book.call("get_chapter_review", json!({ "chapterSlug": SLUGS[3] })).refused(409, "chapter_not_reached");
    assert!(early.contains("Winter") || early.contains(SLUGS[3]), "{early}");
    assert!(early.contains("set_book_progress") && !early.contains("slipway"), "{early}");
    for review in [review("boats"), json!({})] {
        let arguments = json!({ "chapterSlug": SLUGS[2], "review": review });
        book.call("save_chapter_review", arguments).refused(409, "chapter_not_reached");
    }
    book.call("get_chapter_review", json!({ "chapterSlug": "9-nowhere" })).refused(404, "not_found");

    assert_holds(&go_to(&book, json!({ "chapterSlug": SLUGS[2], "offset": 9 })), json!({ "offset": 9, "frontier": 3 }));
    book.finish(SLUGS[0]);
    assert_holds(&book.progress(), json!({ "chapterSlug": SLUGS[1], "offset": 0 }));
    assert_eq!(reached(&book), 3);

    assert_holds(&go_to(&pdf, json!({ "page": 4 })), json!({ "page": 4, "chapterSlug": "2-anchorage", "frontier": 2 }));
    assert_eq!(reached(&pdf), 2);
    pdf.finish("2-anchorage");
    assert_ne!(pdf.progress()["page"], 4);
    assert_eq!(reached(&pdf), 3);
}
