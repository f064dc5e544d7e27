//! The rows for books and all that a reader leaves in them.

use serde_json::{Value, json};
use teak_proto::{Core, pb};
use teak_tests::{User, block_on};

use super::{ADMIN, Call, OPEN, PRIVATE_WORD, read, text, write};
use crate::books::{
    Book,
    reviews::review,
    samples::{SLUGS, leaflet},
    stored, vocabulary,
};

/// The one chapter of each upload.
const CHAPTER: &str = "1-only";
const OPERATION: &str = "00000000-0000-4000-8000-000000000001";
const NEW_OPERATION: &str = "00000000-0000-4000-8000-000000000002";

/// One of everything that a reader can own.
pub struct Shelf {
    pub book: String,
    pub trashed: String,
    chapter: String,
    /// The key of a file that no book has yet.
    pub unclaimed: String,
    highlight: String,
    insight: String,
    question: String,
    word: String,
    share: String,
    /// The catalog's book, in which the reader has a place, a highlight and an insight.
    edition: Value,
}

impl Shelf {
    pub fn of(user: &User, word: &str, edition: &Value) -> Self {
        let [book, trashed] = [(); 2].map(|()| Book::add(user, "a.epub", &leaflet(word, &format!("A {word} swims."))));
        user.delete(&trashed.path("")).status(204);
        book.finish(CHAPTER);
        let reviewed = book.call("save_chapter_review", json!({ "chapterSlug": CHAPTER, "review": review(word) })).ok();
        let share = json!({ "operationId": OPERATION, "chapterKey": CHAPTER, "chapterText": word });
        let checkpoint = json!({ "operationId": OPERATION, "topic": word, "language": "en", "conclusions": [word] });
        book.call("save_checkpoint", checkpoint).ok();

        let (id, chapter) = (&edition["editionId"], &edition["chapters"][0]["chapterId"]);
        let quote = json!({ "editionId": id, "chapterId": chapter, "selectedText": "tide", "noteText": word });
        user.call("save_highlight", quote).ok();
        user.call("save_insight", json!({ "editionId": id, "text": word })).ok();
        user.call("set_book_progress", json!({ "slug": edition["slug"], "chapterSlug": SLUGS[0] })).ok();
        Self {
            chapter: book.chapters("chapterId").remove(0),
            unclaimed: stored(user, "a.txt", word.as_bytes()),
            highlight: text(&book.mark(1, word).ok()["id"]),
            insight: text(&reviewed["insightId"]),
            question: text(&user.get("/me/review-questions/due").ok()["items"][0]["id"]),
            word: text(&vocabulary::add(user, &[word])[0]["id"]),
            share: text(&book.call("share_chapter", share).ok()["id"]),
            edition: edition.clone(),
            book: book.id,
            trashed: trashed.id,
        }
    }

    /// The routes that show it all.
    pub fn paths(&self) -> Vec<String> {
        let own = ["reading", "vocabulary/words", "vocabulary/settings", "review-questions/due"];
        let mut paths = Vec::from(own.map(|path| format!("/me/{path}")));
        paths.push(format!("/me/books/{}/checkpoints", self.book));
        for target in [format!("bookId={}", self.book), format!("editionId={}", text(&self.edition["editionId"]))] {
            paths.extend(["progress", "highlights", "insights"].map(|noun| format!("/me/{noun}?{target}")));
        }
        paths
    }
}

#[allow(clippy::needless_update)]
pub fn call_books(core: &Core, theirs: &Shelf, mine: &Shelf) -> Vec<Call> {
    let slug = text(&theirs.edition["slug"]);

    calls! { core;
        books.create_book_upload(CreateBookUploadRequest { file_name: "a.txt", file_size: 5_u64 }) => write("OK");
        books.add_book(AddBookRequest { file_key: &theirs.unclaimed }) => write("INVALID_STORAGE_KEY");
        books.list_books(ListBooksRequest {}) => read("OK");
        books.list_books(ListBooksRequest { trashed: true }) => read("OK");
        books.get_book(GetBookRequest { book_id: &theirs.book }) => read("not_found");
        books.get_chapter(GetChapterRequest { book_id: &theirs.book, chapter_slug: CHAPTER }) => read("not_found");
        books.search_books(SearchBooksRequest { query: PRIVATE_WORD }) => read("OK");
        books.search_books(SearchBooksRequest { query: "swims" }) => read("OK");
        books.update_book(UpdateBookRequest { book_id: &theirs.book, title: "Taken".to_owned() }) => write("not_found");
        books.reingest_book(ReingestBookRequest { book_id: &theirs.book }) => write("not_found");
        books.reingest_book(ReingestBookRequest { book_id: &mine.book, file_key: theirs.unclaimed.clone() })
            => write("INVALID_STORAGE_KEY");
        books.delete_book(DeleteBookRequest { book_id: &theirs.book }) => write("not_found");
        books.delete_book(DeleteBookRequest { book_id: &theirs.trashed, permanent: true }) => write("not_found");
        books.restore_book(RestoreBookRequest { book_id: &theirs.trashed }) => write("not_found");

        catalog.list_editions(ListEditionsRequest {}) => OPEN;
        catalog.get_edition(GetEditionRequest { slug: &slug }) => OPEN;
        catalog.get_edition(GetEditionRequest { slug: PRIVATE_WORD }) => ["not_found"; 3];
        catalog.get_edition_chapter(GetEditionChapterRequest { slug: &slug, chapter_slug: SLUGS[0] }) => OPEN;
        catalog.search_catalog(SearchCatalogRequest { query: PRIVATE_WORD }) => OPEN;
        catalog.create_edition_upload(CreateEditionUploadRequest { file_name: "a.txt", file_size: 5_u64 }) => ADMIN;
        catalog.add_edition(AddEditionRequest { file_key: &mine.unclaimed }) => ADMIN;
        catalog.inspect_catalog(InspectCatalogRequest {}) => ADMIN;
        catalog.reingest_edition(ReingestEditionRequest { edition: &slug }) => ADMIN;
        catalog.delete_edition(DeleteEditionRequest { edition: &slug, force: true }) => ADMIN;
    }
}

#[allow(clippy::needless_update)]
pub fn call_study(core: &Core, theirs: &Shelf, mine: &Shelf) -> Vec<Call> {
    let upload = |shelf: &Shelf| pb::Target { book_id: Some(shelf.book.clone()), edition_id: None };
    let edition = || pb::Target { book_id: None, edition_id: Some(text(&theirs.edition["editionId"])) };
    let word =
        pb::NewWord { word: "keel".into(), language: "en".into(), definition: "A spine".into(), ..Default::default() };
    let capped = pb::VocabularySettings { daily_new_cap: Some(5), frequency_filter_enabled: true };

    calls! { core;
        study.get_shelf(GetShelfRequest {}) => read("OK");
        study.get_progress(GetProgressRequest { target: upload(theirs) }) => read("not_found");
        study.finish_chapter(FinishChapterRequest { book_id: theirs.book.clone(), chapter_slug: CHAPTER })
            => write("not_found");
        study.save_position(SavePositionRequest { target: upload(theirs), chapter_slug: CHAPTER.to_owned() })
            => write("not_found");
        study.save_position(SavePositionRequest { target: edition(), chapter_slug: SLUGS[3].to_owned() })
            => write("OK");
        study.create_book_highlight(
            CreateBookHighlightRequest { target: upload(theirs), chapter_id: &theirs.chapter, selected_text: "swims" }
        ) => write("not_found");
        study.create_book_highlight(
            CreateBookHighlightRequest { target: upload(mine), chapter_id: &theirs.chapter, selected_text: "swims" }
        ) => write("not_found");
        study.list_book_highlights(ListBookHighlightsRequest { target: upload(theirs) }) => read("not_found");
        study.list_book_highlights(ListBookHighlightsRequest { target: edition() }) => read("OK");
        study.update_book_highlight(UpdateBookHighlightRequest { id: &theirs.highlight, note_text: "Taken".to_owned() })
            => write("not_found");
        study.delete_book_highlight(DeleteBookHighlightRequest { id: &theirs.highlight }) => write("not_found");
        study.save_insight(SaveInsightRequest { target: upload(theirs), text: "Taken" }) => write("not_found");
        study.save_insight(SaveInsightRequest { target: edition(), text: "Taken" }) => write("OK");
        study.list_insights(ListInsightsRequest { target: upload(theirs) }) => read("not_found");
        study.list_insights(ListInsightsRequest { target: edition() }) => read("OK");
        study.delete_insight(DeleteInsightRequest { id: &theirs.insight }) => write("not_found");

        reviews.get_chapter_review(GetChapterReviewRequest { target: upload(theirs), chapter_slug: CHAPTER })
            => read("not_found");
        reviews.get_chapter_review(GetChapterReviewRequest { target: edition(), chapter_slug: SLUGS[0] }) => read("OK");
        reviews.save_chapter_review(SaveChapterReviewRequest {
            target: upload(theirs), chapter_slug: CHAPTER, review_json: review("taking").to_string()
        }) => write("not_found");
        reviews.list_due_questions(ListDueQuestionsRequest {}) => read("OK");
        reviews.answer_question(
            AnswerQuestionRequest { id: &theirs.question, self_assessment: pb::SelfAssessment::Knew }
        ) => write("not_found");

        vocabulary.list_words(ListWordsRequest {}) => read("OK");
        vocabulary.add_words(AddWordsRequest { words: [word], target: upload(theirs) }) => write("not_found");
        vocabulary.update_word(UpdateWordRequest { id: &theirs.word, translation: "Taken".to_owned() })
            => write("not_found");
        vocabulary.delete_word(DeleteWordRequest { id: &theirs.word }) => write("not_found");
        vocabulary.list_due_words(ListDueWordsRequest {}) => read("OK");
        vocabulary.answer_word(AnswerWordRequest { word_id: &theirs.word, is_correct: true }) => write("not_found");
        vocabulary.get_vocabulary_settings(GetVocabularySettingsRequest {}) => read("OK");
        vocabulary.set_vocabulary_settings(SetVocabularySettingsRequest { settings: capped }) => write("OK");
        vocabulary.delete_all_words(DeleteAllWordsRequest {}) => ["OK", "UNAUTHORIZED", "FORBIDDEN"];

        checkpoints.share_chapter(ShareChapterRequest {
            book_id: &theirs.book, operation_id: NEW_OPERATION, chapter_key: CHAPTER, chapter_text: "Taken"
        }) => write("book_not_found");
        checkpoints.save_checkpoint(SaveCheckpointRequest {
            book_id: &theirs.book, operation_id: NEW_OPERATION, topic: "Taken", language: "en",
            conclusions: ["Taken".to_owned()]
        }) => write("book_not_found");
        checkpoints.save_checkpoint(SaveCheckpointRequest {
            book_id: &mine.book, operation_id: NEW_OPERATION, topic: "Taken", language: "en",
            conclusions: ["Taken".to_owned()], chapter_key: CHAPTER.to_owned(), shared_chapter_id: theirs.share.clone()
        }) => write("share_mismatch");
        checkpoints.list_checkpoints(ListCheckpointsRequest { book_id: &theirs.book }) => read("book_not_found");
    }
}
