//! Saved words: what becomes of each, and when it is asked again.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Stack, User, strings};
use tempfile::TempDir;

use super::{NOWHERE, assert_keys, column, days_until, samples::TITLE, with_harbour};
use crate::{
    oauth::{bearer, text, with_app},
    pins::assert_holds,
};

const ADD: &str = "add_vocabulary_words";
const SETTINGS: &str = "/me/vocabulary/settings";

/// An English word to save.
pub fn word(word: &str) -> Value {
    json!({ "word": word, "language": "en", "translation": format!("{word} in French") })
}

/// Saves these words, and gives the line for each.
#[track_caller]
pub fn add(user: &User, words: &[impl AsRef<str>]) -> Value {
    let words: Vec<_> = words.iter().map(|one| word(one.as_ref())).collect();
    user.call(ADD, json!({ "words": words })).ok()["results"].take()
}

#[track_caller]
fn statuses(user: &User, words: &[&str]) -> Vec<String> {
    strings(&add(user, words), "status")
}

#[track_caller]
fn active(user: &User, arguments: Value) -> Vec<String> {
    strings(&user.call("list_my_vocabulary", arguments).ok()["items"], "word")
}

#[track_caller]
fn assert_begins(line: &Value, phrase: &str) {
    assert!(text(line, "message").to_lowercase().starts_with(phrase), "{line}");
}

#[test]
fn a_word_is_saved_once_however_it_is_written_and_a_blank_one_stops_nothing() {
    let (_stack, user, book) = with_harbour();
    let words = json!([
        { "word": " Cafe\u{301} ", "language": "FR", "translation": "Coffee" },
        { "word": "  ", "language": "fr", "translation": "nothing" },
        { "word": "CAFÉ", "language": "fr", "translation": "another" },
        { "word": "café", "language": "en", "definition": "A small restaurant" },
        { "word": "cafés", "language": "fr", "translation": "coffees" },
    ]);
    let batch = json!({ "words": words, "operationId": NOWHERE });

    let lines = book.call(ADD, batch.clone()).ok()["results"].take();

    assert_eq!(strings(&lines, "status"), ["srs", "refused", "already_saved", "srs", "srs"]);
    assert_eq!(column(&lines, "word"), column(&words, "word"));
    assert_keys(&lines[0], "word status id translation message");
    assert_keys(&lines[1], "word status message");
    assert_keys(&lines[3], "word status id message");
    assert_holds(&lines[2], json!({ "id": lines[0]["id"], "translation": "Coffee" }));
    assert_begins(&lines[0], "added");
    assert_begins(&lines[2], "already saved");
    assert!(text(&lines[2], "message").contains("update_vocabulary_word"), "{lines}");
    let retried = book.call(ADD, batch).ok()["results"].take();
    assert_holds(&retried[0], json!({ "status": "srs", "id": lines[0]["id"] }));
    assert_eq!(book.call(ADD, json!({ "words": [words[0]] })).ok()["results"][0]["status"], "already_saved");

    let mut page = user.call("list_my_vocabulary", json!({ "search": "COFFEE", "limit": 1, "offset": 1 })).ok();
    assert_eq!(days_until(&page["items"][0]["nextReviewAt"].take()), 0.0);
    let oldest = json!({
        "id": lines[0]["id"], "word": "café", "language": "fr", "translation": "Coffee", "definition": null, "stage": 0,
        "bookTitle": TITLE, "nextReviewAt": null,
    });
    assert_eq!(page, json!({ "total": 2, "items": [oldest] }));
    assert_eq!(active(&user, json!({})), ["cafés", "café", "café"]);
    assert!(active(&user, json!({ "stage": 1 })).is_empty() && active(&user, json!({ "search": "%" })).is_empty());

    for malformed in [
        json!({ "word": "keel", "language": "en" }),
        json!({ "word": "keel", "language": "e", "translation": "quille" }),
        json!({ "word": "keel", "language": "en", "translation": "quille", "mood": "odd" }),
    ] {
        let refusal = user.call(ADD, json!({ "words": [word("mast"), malformed] }));
        assert!(refusal.data["status"] == 400 && refusal.texts[0].contains("words[1]"), "{refusal:?}");
    }
    user.call(ADD, json!({ "words": [word("mast")], "bookId": NOWHERE })).refused(404, "not_found");
    book.call(ADD, json!({ "words": [word("mast")], "editionId": NOWHERE })).refused(400, "bad_request");
    user.call(ADD, json!({ "words": vec![word("mast"); 21] })).refused(400, "bad_request");
    assert_eq!(user.get("/me/vocabulary/words").ok()["total"], 3);
}

#[test]
fn a_word_is_changed_or_deleted_alone_and_only_the_account_wipes_them_all() {
    let (stack, user, app) = with_app();
    let id = add(&user, &["keel", "mast", "oar"])[0]["id"].take();
    let update = |mut changes: Value| {
        changes["id"] = id.clone();
        user.call("update_vocabulary_word", changes)
    };

    let changed = update(json!({ "definition": " The spine of a hull " })).ok();

    let expected = json!({
        "id": id, "word": "keel", "translation": "keel in French", "definition": "The spine of a hull", "updated": true,
    });
    assert_eq!(changed, expected);
    assert_eq!(update(json!({ "definition": "" })).ok()["definition"], Value::Null);
    update(json!({})).refused(400, "bad_request");
    update(json!({ "translation": "", "definition": "Kept" })).refused(400, "bad_request");
    let defined = json!({ "words": [{ "word": "neap", "language": "en", "definition": "A weak tide" }] });
    let defined = user.post("/me/vocabulary/words", defined).ok()["results"][0].take();
    let path = format!("/me/vocabulary/words/{}", text(&defined, "id"));
    user.patch(&path, json!({ "definition": "" })).refused(400, "bad_request");

    assert_eq!(user.call("delete_vocabulary_word", json!({ "id": id })).ok(), json!({ "id": id, "deleted": true }));
    user.call("delete_vocabulary_word", json!({ "id": id })).refused(404, "not_found");
    update(json!({ "translation": "quille" })).refused(404, "not_found");

    let connect_key = stack.with_key(text(&user.post("/me/mcp/keys", json!({})).ok(), "key"));
    for assistant in [connect_key, bearer(&stack, &app.connect(&user))] {
        assistant.delete("/me/vocabulary/words").refused(403, "insufficient_scope");
    }
    assert_eq!(user.delete("/me/vocabulary/words").ok(), json!({ "deleted": 3 }));
    assert!(active(&user, json!({})).is_empty());
}

#[test]
fn words_past_the_daily_cap_wait_and_go_first_when_there_is_room() {
    let stack = Stack::start();
    let user = stack.user();
    let cap =
        |cap: u32| user.send(Method::PUT, SETTINGS, json!({ "dailyNewCap": cap, "frequencyFilterEnabled": false }));
    assert_eq!(user.get(SETTINGS).ok(), json!({ "dailyNewCap": null, "frequencyFilterEnabled": false }));
    cap(4).refused(400, "bad_request");
    cap(101).refused(400, "bad_request");
    assert_eq!(cap(5).ok()["dailyNewCap"], 5);

    let lines = add(&user, &["one", "two", "three", "four", "five", "six", "seven", "six"]);

    assert_eq!(strings(&lines, "status")[4..], ["srs", "pending", "pending", "already_saved"]);
    assert_begins(&lines[5], "queued");
    assert_eq!(active(&user, json!({})).len(), 5);
    assert_eq!(user.get("/me/vocabulary/review").ok()["totalDue"], 5);
    user.call("update_vocabulary_word", json!({ "id": lines[5]["id"], "translation": "half a dozen" })).ok();

    cap(6).ok();
    assert_eq!(statuses(&user, &["eight"]), ["pending"]);
    let listed = user.call("list_my_vocabulary", json!({ "search": "dozen" })).ok();
    assert_eq!(column(&listed["items"], "id"), json!([lines[5]["id"]]));
    assert_eq!(active(&user, json!({})).len(), 6);
    user.send(Method::PUT, SETTINGS, json!({ "frequencyFilterEnabled": false })).ok();
    assert_eq!(active(&user, json!({})).len(), 8);
}

#[test]
fn the_filter_keeps_rare_words_for_reference_and_lets_middling_ones_in_the_second_time() {
    let folder = TempDir::new().unwrap();
    let (list, ranked) = (folder.path().join("en.txt"), (1..=15_001).map(|rank| format!("rank{rank}")));
    fs::write(&list, ranked.collect::<Vec<_>>().join("\n")).unwrap();
    let stack = Stack::builder().env("TEAK_WORD_LISTS", &format!("en={}", list.display())).start();
    let user = stack.user();
    let filter = |is_on: bool| user.send(Method::PUT, SETTINGS, json!({ "frequencyFilterEnabled": is_on })).ok();
    assert_eq!(statuses(&user, &["unlisted"]), ["srs"]);
    filter(true);

    let lines = add(&user, &["Rank5000", "rank5001", "rank15000", "rank15001", "unheard", "dead reckoning"]);

    assert_eq!(strings(&lines, "status"), ["srs", "lookup_pending", "lookup_pending", "lookup", "lookup", "srs"]);
    assert_begins(&lines[1], "reference only");
    assert_begins(&lines[3], "reference only");
    assert_eq!(active(&user, json!({})), ["dead reckoning", "rank5000", "unlisted"]);
    let again = add(&user, &["rank5001", "rank15001"]);
    assert_eq!(strings(&again, "status"), ["srs", "lookup"]);
    assert_eq!(column(&again, "id"), json!([lines[1]["id"], lines[3]["id"]]));
    let foreign = json!({ "words": [{ "word": "Kiel", "language": "de", "translation": "keel" }] });
    assert_eq!(user.call(ADD, foreign).ok()["results"][0]["status"], "srs");
    user.call("delete_vocabulary_word", json!({ "id": lines[4]["id"] })).ok();
    filter(false);
    assert_holds(&add(&user, &["rank15001"])[0], json!({ "status": "srs", "id": lines[3]["id"] }));
}

#[test]
fn a_batch_stops_at_5000_words_and_keeps_those_before() {
    let stack = Stack::builder().env("TEAK_LIMITS", "off").start();
    let user = stack.user();
    user.send(Method::PUT, SETTINGS, json!({ "dailyNewCap": 100, "frequencyFilterEnabled": false })).ok();
    for batch in (0..4999).map(|n| format!("word{n}")).collect::<Vec<_>>().chunks(20) {
        add(&user, batch);
    }

    let found = statuses(&user, &["last", "word0", "over", "word1"]);

    assert_eq!(found, ["pending", "already_saved", "stopped", "not_attempted"]);
    assert_eq!(user.delete("/me/vocabulary/words").ok()["deleted"], 5000);
}

#[test]
fn right_answers_lengthen_the_interval_until_a_word_retires_and_wrong_ones_set_it_back() {
    let stack = Stack::start();
    let user = stack.user();
    let ids = strings(&add(&user, &["learnt", "new", "recognised", "recalled", "placed", "mastered"]), "id");
    let review = |id: &str, is_correct: bool| {
        user.post("/me/vocabulary/review", json!({ "wordId": id, "isCorrect": is_correct }))
    };
    let answer = |id: &str, is_correct: bool| {
        let card = review(id, is_correct).ok();
        let days = card["intervalDays"].as_f64().unwrap();
        assert_eq!(days_until(&card["nextReviewAt"]), days);
        (card["stage"].as_u64().unwrap(), days, card["retired"] == true)
    };
    let due = user.get("/me/vocabulary/review?limit=2").ok();
    assert_keys(&due["cards"][0], "wordId word translation definition originalSentence bookTitle");
    assert_eq!((&due["totalDue"], due["cards"].as_array().unwrap().len()), (&json!(6), 2));

    let cards: Vec<_> = (0..10).map(|_| answer(&ids[0], true)).collect();

    assert_eq!(cards.iter().map(|card| card.0).collect::<Vec<_>>(), [1, 1, 2, 2, 3, 3, 4, 4, 4, 4]);
    let intervals = [1, 1, 3, 3, 7, 7, 14, 28, 56, 60].map(f64::from);
    assert_eq!(cards.iter().map(|card| card.1).collect::<Vec<_>>(), intervals);
    assert_eq!(cards.iter().position(|card| card.2), Some(9));
    assert_eq!(active(&user, json!({ "stage": 4 })), ["learnt"]);

    let falls = [(0, 0, 0.5), (2, 1, 0.5), (3, 1, 1.0), (5, 2, 1.0), (7, 2, 1.0)];
    for (id, (right_answers, stage, days)) in ids[1..].iter().zip(falls) {
        for _ in 0..right_answers {
            answer(id, true);
        }
        assert_eq!(answer(id, false), (stage, days, false), "after {right_answers} right answers");
    }
    assert_eq!(answer(&ids[2], true), (1, 1.0, false), "the wrong answer ended the streak");
    assert_eq!(user.get("/me/vocabulary/review").ok(), json!({ "totalDue": 0, "cards": [] }));
    review(NOWHERE, true).refused(404, "not_found");
}
