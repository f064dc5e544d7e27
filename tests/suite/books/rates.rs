//! The two windows on writing. A minute may end during a test, so a test knows only the least that must pass.

use reqwest::Method;
use serde_json::json;
use teak_tests::{Stack, User, strings};

use super::{Book, NOWHERE, reviews::review, samples::SLUGS, vocabulary::add, with_harbour};
use crate::oauth::limited;

/// A hosted Teak with one book, and two keys of its reader, so that neither meets its own limit on requests.
fn hosted() -> (Stack, Book, [User; 2]) {
    // Waiting for the book would use up the requests.
    let (mut stack, user, book) = with_harbour();
    stack.restart(&[("TEAK_LIMITS", "hosted"), ("TEAK_V2_API", "true")]);
    let user = user.elsewhere();
    let keys = [(); 2].map(|()| user.with_scope("write"));
    (stack, Book { user, ..book }, keys)
}

#[test]
fn words_and_highlights_share_120_a_minute() {
    let (stack, book, [one, other]) = hosted();
    let quote = json!({ "bookId": book.id, "chapterId": book.chapters("chapterId")[0], "selectedText": "tide" });
    let mut saved = 0;

    // Seven at a time, so that the limit falls inside a batch.
    let refusal = (0..60).find_map(|batch| {
        let statuses = strings(&add(&one, &[1, 2, 3, 4, 5, 6, 7].map(|n| format!("word{batch}x{n}"))), "status");
        saved += statuses.iter().filter(|status| *status == "srs").count();
        let stop = statuses.iter().position(|status| status == "stopped")?;
        assert!(statuses[stop + 1..].iter().all(|status| status == "not_attempted"), "{statuses:?}");
        Some(other.call("save_my_highlight", quote.clone())).filter(|reply| reply.is_error)
    });

    let message = refusal.expect("no limit was met").refused(429, "RATE_LIMITED");
    assert!(message.contains(|c: char| c.is_ascii_digit()), "it does not say how long to wait: {message}");
    assert!(saved >= 120, "stopped after {saved}");
    assert_eq!(other.get("/me/vocabulary/words").ok()["total"], saved);
    book.finish(SLUGS[0]);
    assert_eq!(add(&stack.user(), &["keel"])[0]["status"], "srs");
}

#[test]
fn insights_reviews_progress_and_checkpoints_share_60_a_minute() {
    let (_stack, book, keys) = hosted();
    let chapter = json!({ "bookId": book.id, "chapterSlug": SLUGS[0] });
    let reviewed = json!({ "bookId": book.id, "chapterSlug": SLUGS[0], "review": review("tides") });

    // No one kind of write is made 60 times.
    let refusal = limited(60, |n| {
        let (key, operation) = (&keys[n % 2], format!("{}{n:03}", &NOWHERE[..33]));
        let checkpoint =
            json!({ "operationId": operation, "topic": "Tides", "language": "en", "conclusions": ["Wait"] });
        let reply = match n % 4 {
            0 => key.post("/me/progress/finished", chapter.clone()),
            1 => key.send(Method::PUT, "/me/chapter-reviews", reviewed.clone()),
            2 => key.send(Method::PUT, "/me/insights", json!({ "bookId": book.id, "text": "Wait" })),
            _ => key.post(&book.path("/checkpoints"), checkpoint),
        };
        assert!(matches!(reply.status, 200 | 429), "{reply:?}");
        reply
    });

    refusal.refused(429, "RATE_LIMITED");
    assert_eq!(book.insights().as_array().unwrap().len(), 2);
    book.mark(2, "a second ledger").ok();
}
