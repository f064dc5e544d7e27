//! The public catalog: a kind of book apart, which an admin keeps and everyone reads.

use serde_json::{Value, json};
use teak_tests::{Stack, strings};

use super::{
    assert_keys, column, file, publish,
    reviews::review,
    samples::{AUTHOR, CHAPTERS, Epub, SLUGS, TITLE, harbour, leaflet},
    with_harbour,
};
use crate::{oauth::text, pins::assert_holds};

#[test]
fn an_edition_is_read_by_anyone_and_shares_no_id_with_an_upload() {
    let (stack, user, upload) = with_harbour();
    let anonymous = stack.anonymous();

    let edition = publish(&stack, &harbour());

    let (id, slug) = (&edition["editionId"], "the-harbour-year");
    assert_keys(&edition, "editionId title slug language description authors genres chapters");
    assert_holds(&edition, json!({ "title": TITLE, "slug": slug, "authors": [AUTHOR], "genres": [] }));
    assert_eq!(strings(&edition["chapters"], "slug"), SLUGS);
    let chapter = json!({
        "chapterNumber": 4, "slug": SLUGS[3], "title": "Winter", "prevSlug": SLUGS[2], "nextSlug": null,
        "truncated": false, "text": upload.texts()[3], "part": 1, "partCount": 1,
    });
    assert_eq!(user.call("get_chapter", json!({ "slug": slug, "chapterSlug": SLUGS[3] })).ok(), chapter);
    assert_holds(&anonymous.get(&format!("/catalog/books/{slug}/chapters/{}", SLUGS[3])).ok(), chapter);
    assert_holds(
        &anonymous.get(&format!("/api/catalog/books/{slug}")).ok(),
        json!({ "editionId": id, "bookId": null }),
    );
    assert_eq!(column(&anonymous.get("/catalog/books").ok()["items"], "editionId"), json!([id]));
    anonymous.get("/catalog/books/nothing").refused(404, "not_found");

    upload.mark(2, "a second ledger").ok();
    assert_eq!(user.call("list_my_highlights", json!({ "editionId": upload.id })).ok(), json!({ "highlights": [] }));
    let (own_chapter, quote) = (upload.chapters("chapterId").remove(1), "a second ledger");
    for (tool, arguments) in [
        ("get_my_book", json!({ "bookId": id })),
        ("list_my_book_highlights", json!({ "bookId": id })),
        ("get_my_insights", json!({ "bookId": id })),
        ("get_book_progress", json!({ "editionId": upload.id })),
        ("get_book", json!({ "slug": upload.id })),
        ("save_highlight", json!({ "editionId": id, "chapterId": own_chapter, "selectedText": quote })),
    ] {
        user.call(tool, arguments).refused(404, "not_found");
    }
}

#[test]
fn each_reader_studies_an_edition_alone_and_keeps_it_from_being_deleted() {
    let stack = Stack::start();
    let (user, other, admin) = (stack.user(), stack.user(), stack.admin());
    let edition = publish(&stack, &harbour());
    let (id, slug, chapter) = (&edition["editionId"], text(&edition, "slug"), &edition["chapters"][1]["chapterId"]);
    let target = json!({ "editionId": id });

    let finished = user.call("set_book_progress", json!({ "slug": slug, "chapterSlug": SLUGS[0] })).ok();
    let quote = json!({ "editionId": id, "chapterId": chapter, "selectedText": "a second ledger" });
    let mark = user.call("save_highlight", quote).ok();
    let reviewed = json!({ "editionId": id, "chapterSlug": SLUGS[0], "review": review("tides") });
    user.call("save_chapter_review", reviewed).ok();

    assert_keys(&finished, "editionId finishedChapterSlug resumeChapterSlug progressPercent bookFinished saved");
    assert_keys(&mark, "id chapterId color selectedText noteText createdAt saved");
    assert_holds(&user.call("get_book_progress", target.clone()).ok(), json!({ "source": "edition", "opened": true }));
    let shelf = user.call("get_my_reading", json!({})).ok();
    assert_holds(&shelf["reading"][0], json!({ "source": "savedbook", "bookId": null, "editionId": id, "slug": slug }));
    assert_eq!(shelf["allBooks"], json!([]));
    let brief = user.call("get_chapter_review", json!({ "editionId": id, "chapterSlug": SLUGS[1] })).ok();
    let book = json!({ "kind": "catalog", "bookId": null, "editionId": id, "title": TITLE, "author": AUTHOR });
    assert_eq!(brief["book"], book);
    let question = user.get("/me/review-questions/due").ok()["items"][0].take();
    assert_holds(&question, json!({ "editionId": id, "userBookId": null }));
    let seen =
        ["get_book_progress", "list_my_highlights", "get_my_insights"].map(|t| other.call(t, target.clone()).ok());
    let unopened = json!({ "source": "edition", "editionId": id, "opened": false });
    assert_eq!(seen, [unopened, json!({ "highlights": [] }), json!({ "insights": [] })]);

    let shorter = file(&stack, "shorter.epub", &Epub::of(TITLE, &CHAPTERS[..3]).bytes());
    admin.cli(&["admin", "catalog", "reingest", slug, &shorter]).ok();
    let chapters = user.call("get_book", json!({ "slug": slug })).ok()["chapters"].take();
    assert_eq!(strings(&chapters, "slug"), SLUGS[..3]);
    let kept = user.call("list_my_highlights", target.clone()).ok()["highlights"][0].take();
    assert_holds(&kept, json!({ "id": mark["id"], "chapterId": chapters[1]["chapterId"] }));

    assert_eq!(user.cli(&["admin", "catalog", "rm", slug, "--force"]).code, 3);
    assert_eq!(admin.cli(&["admin", "catalog", "rm", slug]).code, 1);
    admin.cli(&["admin", "catalog", "rm", text(&edition, "editionId"), "--force"]).ok();
    user.call("get_my_insights", target).refused(404, "not_found");
    assert_eq!(user.call("get_my_reading", json!({})).ok()["reading"], json!([]));
    assert_eq!(user.get("/me/review-questions/due").ok()["totalDue"], 0);
    assert_eq!(user.get("/catalog/search?query=ledger").ok()["results"], json!([]));
}

#[test]
fn a_folder_is_published_once_and_a_bad_file_in_it_stops_nothing() {
    let stack = Stack::start();
    let (admin, anonymous) = (stack.admin(), stack.anonymous());
    file(&stack, "shelf/a-broken.epub", b"No book at all");
    file(&stack, "shelf/cover.png", b"Nor this");
    file(&stack, "shelf/deeper/knots.md", b"# Knots\n\nMake a loop.");
    let single = file(&stack, "shelf/harbour.epub", &harbour());
    let folder = stack.home().join("shelf");
    let slugs =
        |parameters: &str| strings(&anonymous.get(&format!("/catalog/books{parameters}")).ok()["items"], "slug");

    let ran = admin.cli(&["admin", "catalog", "add", folder.to_str().unwrap(), "--json"]);

    assert_eq!(ran.code, 1, "{ran:?}");
    let printed: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(printed.iter().filter(|book| book["status"] == "Ready").count(), 2, "{ran:?}");
    assert!(!format!("{ran:?}").contains("cover.png"), "{ran:?}");
    admin.cli(&["admin", "catalog", "add", folder.to_str().unwrap()]);
    assert_eq!(slugs(""), ["knots", "the-harbour-year"]);

    assert_eq!(publish(&stack, &leaflet("Knots", "Take a turn."))["slug"], "knots-2");
    assert_eq!(slugs("?limit=1&offset=1"), ["knots-2"]);
    let inspected = admin.cli(&["admin", "catalog", "list", "--json"]).json();
    assert!(strings(&inspected["items"], "status").contains(&"Failed".into()), "{inspected}");
    assert_eq!(stack.user().cli(&["admin", "catalog", "add", &single]).code, 3);
    assert_eq!(admin.get("/me/books").ok()["items"], json!([]));
}
