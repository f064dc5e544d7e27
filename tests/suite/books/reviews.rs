//! Chapter reviews, their threads and their questions.

use reqwest::Method;
use serde_json::{Value, json};
use teak_proto::pb;
use teak_tests::{ToolReply, block_on, query, strings};

use super::{
    Book, assert_keys, column, days_until,
    samples::{AUTHOR, SLUGS, TITLE},
    with_harbour,
};
use crate::{oauth::text, pins::assert_holds};

const DUE: &str = "/me/review-questions/due";

/// A valid review of a chapter with no highlights. Its questions are `First on <topic>?`, `Second…` and `Third…`.
pub fn review(topic: &str) -> Value {
    let blocks = ["First", "Second", "Third"].map(|nth| {
        json!({
            "title": format!("{nth} idea"), "problem": format!("{nth} case"), "rootCause": format!("{nth} cause"),
            "rule": format!("{nth} rule"), "highlightIds": [],
            "question": { "prompt": format!("{nth} on {topic}?"), "answer": format!("{nth} answer") },
        })
    });
    let recall = "I remember that the water comes and goes, and that one must wait.";
    json!({ "recall": recall, "blocks": blocks, "applications": ["Read the tide table"] })
}

#[track_caller]
fn save(book: &Book, slug: &str, review: &Value) -> ToolReply {
    book.call("save_chapter_review", json!({ "chapterSlug": slug, "review": review }))
}

#[track_caller]
fn brief(book: &Book, slug: &str) -> Value {
    book.call("get_chapter_review", json!({ "chapterSlug": slug })).ok()
}

/// Checks that a review has exactly these problems, each given by the start of its path and its code.
#[track_caller]
fn assert_problems(book: &Book, slug: &str, review: &Value, expected: &[(&str, &str)]) {
    let request = pb::SaveChapterReviewRequest {
        target: Some(pb::Target { book_id: Some(book.id.clone()), edition_id: None }),
        chapter_slug: slug.into(),
        review_json: review.to_string(),
    };
    let problems = block_on(book.user.grpc().reviews().save_chapter_review(request)).unwrap().into_inner().problems;
    for (path, code) in expected {
        let is_listed = problems.iter().any(|problem| problem.path.starts_with(path) && problem.code == *code);
        assert!(is_listed, "no {code} at {path} in {problems:#?}");
    }
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");

    let told = save(book, slug, review).refused(400, "review_invalid");
    let lines: Vec<_> = told.lines().collect();
    assert!(lines[0].contains(&problems.len().to_string()), "{told}");
    let listed: Vec<_> =
        problems.iter().map(|problem| format!("{}: {} [{}]", problem.path, problem.message, problem.code)).collect();
    assert_eq!(lines[1..], listed);
}

#[test]
fn a_review_starts_from_what_the_reader_left_and_comes_back_ready_to_edit() {
    let (_stack, user, book) = with_harbour();
    book.finish(SLUGS[0]);
    let marks = ["neap tide", "spring tide"].map(|quote| book.mark(1, quote).ok()["id"].take());
    let words = json!([
        { "word": "neap", "language": "en", "definition": "Weak", "sentence": "the NEAP  tide leaves" },
        { "word": "ice", "language": "en", "translation": "glace", "sentence": "ice on the slipway" },
    ]);
    book.call("add_vocabulary_words", json!({ "words": words })).ok();
    super::vocabulary::add(&user, &["unlinked"]);

    let mut start = brief(&book, SLUGS[0]);

    let path = query("/me/chapter-reviews", &[("bookId", book.id.as_str()), ("chapterSlug", SLUGS[0])]);
    assert_eq!(user.get(&path).ok(), start);
    assert!(start["method"].take().as_str().is_some_and(|method| method.contains("recallRequired")));
    let version = start["methodVersion"].take();
    let expected = json!({
        "book": { "kind": "userbook", "bookId": book.id, "editionId": null, "title": TITLE, "author": AUTHOR },
        "chapter": { "slug": SLUGS[0], "title": "Tides", "part": 1, "partCount": 1, "text": book.texts()[0] },
        "method": null, "methodVersion": null,
        "highlights": [
            { "id": marks[0], "text": "neap tide", "note": null },
            { "id": marks[1], "text": "spring tide", "note": null },
        ],
        "words": [
            { "word": "neap", "translation": null, "definition": "Weak", "sentence": "the NEAP  tide leaves" },
            { "word": "ice", "translation": "glace", "definition": null, "sentence": null },
        ],
        "openThreads": [], "existingReview": null, "recallRequired": false, "saveWith": "save_chapter_review",
    });
    assert_eq!(start, expected);
    assert_holds(&brief(&book, SLUGS[1]), json!({ "highlights": [], "recallRequired": true }));

    let mut sent = review("tides");
    sent["recall"] = json!("  ");
    sent["blocks"][0]["title"] = json!(" First idea ");
    sent["blocks"][0]["highlightIds"] = json!([marks[0], marks[0]]);
    sent["openThreads"] = json!([{ "text": "Why twice?" }, { "text": " why  TWICE? " }]);
    let saved = save(&book, SLUGS[0], &sent).ok();

    assert_keys(&saved, "saved insightId chapterSlug questionCount openThreads closedThreadIds updatedAt");
    assert_holds(&saved, json!({ "saved": true, "questionCount": 3, "closedThreadIds": [] }));
    assert_eq!(strings(&saved["openThreads"], "text"), ["Why twice?"]);
    let mut stored = review("tides");
    stored["recall"] = Value::Null;
    stored["blocks"][0]["highlightIds"] = json!([marks[0]]);
    stored["openThreads"] = saved["openThreads"].clone();
    stored["closedThreadIds"] = json!([]);
    stored["methodVersion"] = version;
    assert_eq!(brief(&book, SLUGS[0])["existingReview"], stored);
    let again = json!({ "bookId": book.id, "chapterSlug": SLUGS[0], "review": stored });
    assert_eq!(user.send(Method::PUT, "/me/chapter-reviews", again).ok()["insightId"], saved["insightId"]);

    let insight = book.insights()[0].take();
    assert_holds(&insight, json!({ "id": saved["insightId"], "question": "Chapter review" }));
    let rendered = text(&insight, "text");
    assert!(rendered.starts_with('#') && rendered.lines().next().unwrap().contains("Tides"), "{rendered}");
    assert!(rendered.lines().any(|line| line.starts_with('>') && line.contains("Third rule")), "{rendered}");
    for part in ["Third idea", "Third case", "Third cause", "Third on tides?", "Third answer", "tide table", "twice?"] {
        assert!(rendered.contains(part), "no {part} in {rendered}");
    }
}

#[test]
fn a_refusal_lists_every_problem_at_once_and_writes_nothing() {
    let (stack, user, book) = with_harbour();
    book.finish(SLUGS[3]);
    let [earlier, _, later] =
        [(1, "neap tide"), (3, "tarred"), (4, "slipway")].map(|(n, quote)| book.mark(n, quote).ok()["id"].take());
    let foreign = Book::harbour(&stack.user()).mark(1, "neap tide").ok()["id"].take();

    let mut faulty = review("logs");
    faulty["recall"] = json!(format!("Little{}", " ".repeat(40)));
    faulty["mood"] = json!("odd");
    faulty["blocks"][0]["title"] = json!("é".repeat(121));
    faulty["blocks"][0]["highlightIds"] = json!([earlier, later, foreign]);
    faulty["blocks"][1]["rootCause"] = json!("One line\nand another");
    faulty["blocks"][1]["problem"] = json!(7);
    faulty["blocks"][1]["question"]["hint"] = json!("None");
    faulty["blocks"][2]["rule"] = json!(" ");
    faulty["blocks"][2]["question"]["prompt"] = json!(" FIRST  on logs? ");
    faulty["applications"] = Value::from(vec!["Do it"; 6]);
    faulty["closedThreadIds"] = json!(["t_00000000"]);
    let problems = [
        ("recall", "too_short"),
        ("mood", "unknown_property"),
        ("blocks[0].title", "too_long"),
        ("blocks[0].highlightIds", "highlight_beyond_chapter"),
        ("blocks[0].highlightIds", "unknown_highlight"),
        ("blocks[1].rootCause", "multiline"),
        ("blocks[1].problem", "invalid_json"),
        ("blocks[1].question", "unknown_property"),
        ("blocks[2].rule", "required"),
        ("blocks[2].question", "duplicate_question"),
        ("applications", "count"),
        ("closedThreadIds", "unknown_thread"),
    ];
    assert_problems(&book, SLUGS[1], &faulty, &problems);

    let thin = json!({ "blocks": [review("logs")["blocks"][0]] });
    let problems = [("recall", "recall_required"), ("blocks", "count"), ("applications", "required")];
    assert_problems(&book, SLUGS[1], &thin, &problems);
    let mut uncited = review("boats");
    uncited["blocks"][0]["highlightIds"] = json!([earlier]);
    assert_problems(&book, SLUGS[2], &uncited, &[("blocks", "highlight_required")]);
    let mut huge = review("logs");
    huge["recall"] = json!("é".repeat(40_000));
    assert_problems(&book, SLUGS[1], &huge, &[("", "too_large"), ("recall", "too_long")]);

    let body = json!({ "bookId": book.id, "chapterSlug": SLUGS[1], "review": faulty });
    assert!(user.send(Method::PUT, "/me/chapter-reviews", body).refused(400, "review_invalid").contains("rootCause"));
    assert!(book.insights() == json!([]) && user.get(DUE).ok()["totalDue"] == 0);
}

#[test]
fn a_thread_is_open_from_the_chapter_after_its_own_until_one_closes_it() {
    let (_stack, _user, book) = with_harbour();
    book.finish(SLUGS[3]);
    let (id, question) = ("t_fd038593", "Who picks the leader?");
    let with = |field: &str, value: Value| {
        let mut review = review(field);
        review[field] = value;
        review
    };
    let (opening, closing) = (with("openThreads", json!([{ "text": question }])), with("closedThreadIds", json!([id])));
    let open = || json!(SLUGS.map(|slug| column(&brief(&book, slug)["openThreads"], "id")));

    assert_eq!(save(&book, SLUGS[1], &opening).ok()["openThreads"], json!([{ "id": id, "text": question }]));

    assert_eq!(open(), json!([[], [], [id], [id]]));
    let thread = json!({ "id": id, "text": question, "openedInChapter": "Replication" });
    assert_eq!(brief(&book, SLUGS[2])["openThreads"], json!([thread]));
    save(&book, SLUGS[0], &closing).refused(400, "review_invalid");
    let wrong = save(&book, SLUGS[2], &with("closedThreadIds", json!(["t_00000000"]))).refused(400, "review_invalid");
    assert!(wrong.contains(id), "{wrong}");

    assert_eq!(save(&book, SLUGS[2], &closing).ok()["closedThreadIds"], json!([id]));
    assert_eq!(open(), json!([[], [], [id], []]));
    assert!(text(&book.insights()[1], "text").contains(question));
    save(&book, SLUGS[1], &review("logs")).ok();
    assert_eq!(open(), json!([[], [], [], []]));
}

#[test]
fn a_question_keeps_its_schedule_for_as_long_as_its_prompt_survives() {
    let (stack, user, book) = with_harbour();
    book.finish(SLUGS[0]);
    let mut tides = review("tides");
    save(&book, SLUGS[0], &tides).ok();
    let due = |prompt: &str| {
        let items = user.get(DUE).ok()["items"].take();
        items.as_array().unwrap().iter().find(|item| item["prompt"] == prompt).cloned()
    };
    let path = |question: &Value| format!("/me/review-questions/{}/answer", text(question, "id"));
    let answer = |question: &Value, grade: &str| user.post(&path(question), json!({ "selfAssessment": grade }));
    let outcome = |question: &Value, grade: &str| {
        let card = answer(question, grade).ok();
        assert_keys(&card, "stage nextReviewAt retired");
        (card["stage"].as_u64().unwrap(), days_until(&card["nextReviewAt"]))
    };
    let [first, second, third] = ["First", "Second", "Third"].map(|nth| due(&format!("{nth} on tides?")).unwrap());
    let expected = json!({
        "id": first["id"], "prompt": "First on tides?", "answer": "First answer", "blockTitle": "First idea",
        "rule": "First rule", "bookTitle": TITLE, "chapterTitle": "Tides", "chapterSlug": SLUGS[0],
        "userBookId": book.id, "editionId": null,
    });
    assert_eq!(first, expected);
    let clamped = user.get(&format!("{DUE}?limit=0")).ok();
    assert_eq!((&clamped["totalDue"], clamped["items"].as_array().unwrap().len()), (&json!(3), 1));
    assert_eq!(outcome(&first, "knew"), (1, 1.0));

    tides["blocks"][0]["question"]["prompt"] = json!("FIRST  on tides?");
    tides["blocks"][1]["question"]["answer"] = json!("A better answer");
    tides["blocks"][2]["question"]["prompt"] = json!("Something new?");
    save(&book, SLUGS[0], &tides).ok();

    assert_eq!(strings(&user.get(DUE).ok()["items"], "prompt"), ["Second on tides?", "Something new?"]);
    assert_holds(&due("Second on tides?").unwrap(), json!({ "id": second["id"], "answer": "A better answer" }));
    answer(&third, "knew").refused(404, "not_found");
    answer(&second, "perhaps").status(400);
    stack.user().post(&path(&second), json!({ "selfAssessment": "knew" })).refused(404, "not_found");
    assert_eq!([outcome(&first, "knew"), outcome(&first, "knew")], [(1, 1.0), (2, 3.0)]);
    assert_eq!([outcome(&first, "forgot"), outcome(&second, "almost")], [(1, 1.0), (0, 0.5)]);
    assert_eq!(user.get(DUE).ok()["totalDue"], 1);
    assert_eq!(user.get("/me/vocabulary/review").ok()["totalDue"], 0);
}
