//! Conclusions written back into a book: one for each chapter, and one for the whole.

use reqwest::Method;
use serde_json::{Value, json};

use super::{assert_keys, column, reviews::review, samples::SLUGS, with_harbour};
use crate::{
    oauth::text,
    pins::{assert_holds, race},
};

#[test]
fn a_save_replaces_the_insight_of_its_chapter_but_never_a_review() {
    let (_stack, user, book) = with_harbour();
    let save = |arguments: Value| book.call("save_insight", arguments);
    assert_eq!(book.insights(), json!([]));

    let first = save(json!({ "chapterSlug": SLUGS[2], "text": "Tar", "question": "Why tar?" })).ok();
    let early = save(json!({ "chapterSlug": SLUGS[0], "text": "Wait" })).ok();
    let whole = |n: usize| user.send(Method::PUT, "/me/insights", json!({ "bookId": book.id, "text": format!("{n}") }));
    assert_eq!(race(4, whole).0.len(), 4);
    save(json!({ "chapterSlug": "  ", "text": "**All** of it" })).ok();
    let again = save(json!({ "chapterSlug": format!(" {} ", SLUGS[2]), "text": "Oars" })).ok();

    assert_keys(&first, "id editionId bookId chapterSlug question updatedAt saved");
    assert_holds(&first, json!({ "bookId": book.id, "editionId": null, "question": "Why tar?", "saved": true }));
    assert_holds(&again, json!({ "id": first["id"], "chapterSlug": SLUGS[2], "question": null }));
    let insights = book.insights();
    assert_keys(&insights[0], "id chapterSlug chapterNumber chapterTitle question text updatedAt");
    assert_eq!(column(&insights, "text"), json!(["**All** of it", "Wait", "Oars"]));
    assert_eq!(column(&insights, "chapterNumber"), json!([null, 1, 3]));
    assert_eq!(user.get(&format!("/me/insights?bookId={}", book.id)).ok()["insights"], insights);
    save(json!({ "chapterSlug": "9-nowhere", "text": "Lost" })).refused(404, "not_found");
    save(json!({ "text": " \n" })).refused(400, "bad_request");

    book.finish(SLUGS[0]);
    let reviewed = book.call("save_chapter_review", json!({ "chapterSlug": SLUGS[0], "review": review("tides") })).ok();
    assert_eq!(reviewed["insightId"], early["id"]);
    let refusal = save(json!({ "chapterSlug": SLUGS[0], "text": "Less" })).refused(409, "review_exists");
    assert!(refusal.contains("save_chapter_review"), "{refusal}");

    user.delete(&format!("/me/insights/{}", text(&early, "id"))).status(204);
    assert_eq!(user.get("/me/review-questions/due").ok()["totalDue"], 0);
    save(json!({ "chapterSlug": SLUGS[0], "text": "Less" })).ok();
}
