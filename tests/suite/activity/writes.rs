//! Every kind of write, each to something chosen at random in a filled account.

use std::cell::{Cell, RefCell};

use fastrand::Rng;
use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Site, User};

use crate::{
    account::{all_cards, items},
    books::{
        reviews::review,
        samples::{SLUGS, leaflet},
        vocabulary::word,
    },
    folders::{add, folder_path, named, remove},
    highlights::highlights,
    moving::{anchor, bookmarks, in_folder},
    oauth::text,
    samples::{RED, png},
    thumbnails::upload_thumbnail,
};

pub const WORDS: &str = "/me/vocabulary/words";

/// Makes what it needs and cannot find, and ends with a call that changes something.
type Write = fn(&Writer) -> Reply;

/// Each write, and the RPC that it ends with.
pub const WRITES: &[(&str, Write)] = &[
    ("create_card", |w| w.create("text")),
    ("create_card", |w| w.create("link")),
    ("create_card", |w| w.user.post("/v1/cards", json!({ "url": w.card_of("link")["url"] }))),
    ("update_card", |w| w.edit(&w.card_of("text"), json!({ "content": w.fresh() }))),
    ("update_card", |w| w.edit(&w.card(), json!({ "notes": w.fresh(), "metadataTitle": w.fresh() }))),
    ("update_card", |w| w.edit(&w.card(), json!({ "tags": [w.fresh(), "SEA"] }))),
    ("update_card", |w| w.edit(&w.card(), json!({ "folderIds": [named(&w.user, &w.fresh())] }))),
    ("update_card", |w| w.edit(&w.card_of("palette"), json!({ "addColors": ["#ABCDEF"] }))),
    ("update_card", |w| w.toggle(&w.card(), "", "isArchived")),
    ("update_card", |w| w.toggle(&w.card(), "/favorite", "isFavorited")),
    ("update_card", |w| w.toggle(&w.card_where(|card| card["isArchived"] == false), "/pin", "isPinned")),
    ("set_card_done", |w| {
        let link = w.card_of("link");
        let method = if link["completedAt"].is_null() { Method::POST } else { Method::DELETE };
        Reply::to(w.user.request(method, &card_path(&link, "/done")))
    }),
    ("reorder_pins", |w| {
        for _ in 0..2 {
            let can_be_listed = |card: &Value| ["isPinned", "isArchived", "isHidden"].iter().all(|is| card[is] != true);
            w.toggle(&w.card_where(can_be_listed), "/pin", "isPinned").ok();
        }
        let mut pins = w.user.list(&[("pinned", "true")]);
        pins.rotate_left(1);
        w.put("/v1/cards/pinned/order", json!({ "cardIds": pins }))
    }),
    ("delete_card", |w| w.user.delete(&card_path(&w.card(), ""))),
    ("restore_card", |w| w.user.post(&card_path(&w.one_of("/v1/cards?trashed=true", "items"), "/restore"), json!({}))),
    ("bulk_cards", |w| {
        let items = [(); 3].map(|()| json!({ "cardId": w.card()["id"], "tags": [w.fresh()] }));
        w.user.post("/v1/cards/bulk", json!({ "operation": "addTags", "items": items }))
    }),
    ("start_tag_operation", |w| w.user.post("/v1/tags/rename", json!({ "from": w.tag(), "to": w.fresh() }))),
    ("start_tag_operation", |w| {
        let (from, into) = (w.tag(), w.fresh());
        w.user.save(json!({ "content": w.fresh(), "tags": [into] }));
        w.user.post("/v1/tags/merge", json!({ "from": from, "into": into }))
    }),
    ("start_tag_operation", |w| w.user.post("/v1/tags/delete", json!({ "tag": w.tag() }))),
    ("create_folder", |w| w.ruled_folder()),
    ("update_folder", |w| w.user.patch(&folder_path(&w.folder()), json!({ "name": w.fresh(), "color": "teal" }))),
    ("update_folder", |w| {
        w.user.patch(&folder_path(&w.folder()), json!({ "autoFileQuery": "type:image", "autoTags": [w.fresh()] }))
    }),
    ("delete_folder", |w| w.user.delete(&folder_path(text(&w.one_of("/v1/folders", "items"), "id")))),
    ("change_folder_cards", |w| {
        let folder = w.folder();
        let card = w.card_where(|card| !items(&card["folderIds"]).contains(&json!(folder)));
        add(&w.user, &folder, json!([card["id"]]))
    }),
    ("change_folder_cards", |w| {
        let card = w.card_where(|card| card["folderIds"] != json!([]));
        remove(&w.user, card["folderIds"][0].as_str().unwrap(), json!([card["id"]]))
    }),
    ("undo_rule_run", |w| {
        let folder = w.ruled_folder().status(201);
        w.user.settle();
        let path = format!("{}/rule-runs/{}/undo", folder_path(text(&folder, "id")), text(&folder, "ruleRunId"));
        w.user.post(&path, json!({}))
    }),
    ("save_card_pdf", |w| {
        let link = w.user.save(json!({ "url": format!("{}/abs/2401.01234", w.origin) }));
        w.user.post(&format!("/v1/cards/{link}/save-pdf"), json!({}))
    }),
    ("set_card_thumbnail", |w| {
        // A thumbnail that is replaced cannot be put back.
        let is_bare = |card: &Value| w.user.card(text(card, "id"))["thumbnailOverridden"] == false;
        w.create("link").ok();
        let link = w.card_where(|card| card["type"] == "link" && is_bare(card));
        let key = upload_thumbnail(&w.user, text(&link, "id"), "image/png", png(&[RED]));
        w.put(&card_path(&link, "/thumbnail"), json!({ "fileKey": key }))
    }),
    ("create_highlight", |w| w.mark(&w.card_of("link"))),
    ("update_highlight", |w| w.user.patch(&w.highlight(), json!({ "note": w.fresh() }))),
    ("delete_highlight", |w| w.user.delete(&w.highlight())),
    ("add_book", |w| w.add_book()),
    ("update_book", |w| w.user.patch(&w.book_path(""), json!({ "title": w.fresh(), "tags": [w.fresh()] }))),
    ("delete_book", |w| w.user.delete(&w.spare_book())),
    ("restore_book", |w| {
        let path = w.spare_book();
        w.user.delete(&path).status(204);
        w.user.post(&format!("{path}/restore"), json!({}))
    }),
    ("save_position", |w| w.put("/me/progress", w.volume().with(json!({ "chapterSlug": SLUGS[3], "offset": 7 })))),
    ("finish_chapter", |w| {
        w.put("/me/progress", w.upload.with(json!({ "chapterSlug": SLUGS[0], "offset": 5 }))).ok();
        w.user.post("/me/progress/finished", w.upload.with(json!({ "chapterSlug": w.pick(&SLUGS) })))
    }),
    ("create_book_highlight", |w| w.mark_book(w.volume())),
    ("update_book_highlight", |w| w.user.patch(&w.book_highlight(), json!({ "color": "blue", "noteText": w.fresh() }))),
    ("delete_book_highlight", |w| w.user.delete(&w.book_highlight())),
    ("save_insight", |w| w.put("/me/insights", w.volume().with(json!({ "text": w.fresh() })))),
    ("delete_insight", |w| {
        let insight = w.one_of(&w.volume().list("insights"), "insights");
        w.user.delete(&format!("/me/insights/{}", text(&insight, "id")))
    }),
    ("save_chapter_review", |w| w.review()),
    ("answer_question", |w| {
        w.review().ok();
        let question = w.one_of("/me/review-questions/due", "items");
        let answer = json!({ "selfAssessment": w.pick(&["forgot", "almost", "knew"]) });
        w.user.post(&format!("/me/review-questions/{}/answer", text(&question, "id")), answer)
    }),
    ("share_chapter", |w| {
        let share = json!({ "operationId": w.operation(), "chapterKey": "tides", "chapterText": w.fresh() });
        w.user.post(&w.book_path("/shares"), share)
    }),
    ("save_checkpoint", |w| {
        let note = json!({ "operationId": w.operation(), "topic": w.fresh(), "language": "en", "conclusions": ["So"] });
        w.user.post(&w.book_path("/checkpoints"), note)
    }),
    ("add_words", |w| w.add_word()),
    ("update_word", |w| w.user.patch(&format!("{WORDS}/{}", w.word()), json!({ "translation": w.fresh() }))),
    ("answer_word", |w| w.user.post("/me/vocabulary/review", json!({ "wordId": w.word(), "isCorrect": true }))),
    ("delete_word", |w| w.user.delete(&format!("{WORDS}/{}", w.word()))),
    ("delete_all_words", |w| {
        w.add_word().ok();
        w.user.delete(WORDS)
    }),
    ("set_vocabulary_settings", |w| {
        w.put("/me/vocabulary/settings", json!({ "dailyNewCap": 100, "frequencyFilterEnabled": false }))
    }),
    ("start_import", |w| w.user.import(&[], bookmarks([in_folder(&w.fresh(), &anchor(&w.new_url(), "Imported"))]))),
];

/// Whether some test has shown that this RPC makes an entry. Two have tests of their own.
pub fn is_journaled(rpc: &str) -> bool {
    WRITES.iter().any(|(name, _)| *name == rpc) || ["reset_card_thumbnail", "undo_activity"].contains(&rpc)
}

pub fn card_path(card: &Value, rest: &str) -> String {
    format!("/v1/cards/{}{rest}", text(card, "id"))
}

/// An upload or a catalog book with the harbour's chapters.
struct Volume {
    /// `bookId` or `editionId`.
    field: &'static str,
    book: Value,
}

impl Volume {
    fn with(&self, mut body: Value) -> Value {
        body[self.field] = self.book[self.field].clone();
        body
    }

    fn list(&self, noun: &str) -> String {
        format!("/me/{noun}?{}={}", self.field, text(&self.book, self.field))
    }
}

pub struct Writer {
    pub user: User,
    /// The site's.
    origin: String,
    upload: Volume,
    edition: Volume,
    rng: RefCell<Rng>,
    count: Cell<usize>,
    /// How many highlights it has made. No two have the same words.
    marks: Cell<usize>,
    book_marks: Cell<usize>,
}

impl Writer {
    /// The account is as `random::fill` left it.
    pub fn new(user: User, site: &Site, edition: &Value, seed: u64) -> Self {
        let books = user.get("/me/books").ok();
        let oldest = items(&books["items"]).last().unwrap();
        Self {
            upload: Volume { field: "bookId", book: user.wait_for_book(text(oldest, "bookId")) },
            edition: Volume { field: "editionId", book: edition.clone() },
            user,
            origin: site.url(""),
            rng: Rng::with_seed(seed).into(),
            count: Cell::default(),
            marks: Cell::default(),
            book_marks: Cell::default(),
        }
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.rng.borrow_mut().usize(..choices.len())].clone()
    }

    /// A word that is nowhere in the account yet.
    fn fresh(&self) -> String {
        format!("scribble{}", next(&self.count))
    }

    fn new_url(&self) -> String {
        format!("{}/{}", self.origin, self.fresh())
    }

    fn operation(&self) -> String {
        format!("00000000-0000-4000-9000-{:012}", next(&self.count))
    }

    fn put(&self, path: &str, body: Value) -> Reply {
        self.user.send(Method::PUT, path, body)
    }

    /// One item of the list in a route's `field`.
    pub fn one_of(&self, path: &str, field: &str) -> Value {
        self.pick(items(&self.user.get(path).ok()[field]))
    }

    /// Ids are random, so the cards are put in an order that the seed decides.
    pub fn cards_where(&self, fits: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut cards = all_cards(&self.user);
        cards.retain(fits);
        cards.sort_by_key(|card| card["createdAt"].as_i64());
        cards
    }

    fn card_where(&self, fits: impl Fn(&Value) -> bool) -> Value {
        self.pick(&self.cards_where(fits))
    }

    fn card(&self) -> Value {
        self.card_where(|_| true)
    }

    fn card_of(&self, kind: &str) -> Value {
        let cards = self.cards_where(|card| card["type"] == kind);
        if !cards.is_empty() {
            return self.pick(&cards);
        }
        let created = self.create(kind).ok();
        self.user.settle();
        self.user.card(text(&created, "cardId"))
    }

    fn create(&self, kind: &str) -> Reply {
        let card = match kind {
            "link" => json!({ "url": self.new_url() }),
            "palette" => json!({ "cardType": kind, "content": "#112233 #445566" }),
            _ => json!({ "cardType": kind, "content": format!("A lantern for {}", self.fresh()), "tags": ["sea"] }),
        };
        self.user.post("/v1/cards", card)
    }

    fn edit(&self, card: &Value, changes: Value) -> Reply {
        self.user.patch(&card_path(card, ""), changes)
    }

    fn toggle(&self, card: &Value, route: &str, field: &str) -> Reply {
        self.user.patch(&card_path(card, route), json!({ field: card[field] == false }))
    }

    fn tag(&self) -> Value {
        self.pick(items(&self.card_where(|card| card["tags"] != json!([]))["tags"]))
    }

    /// A manual one.
    pub fn folder(&self) -> String {
        let folders = self.user.get("/v1/folders").ok();
        let manual: Vec<_> = items(&folders["items"]).iter().filter(|folder| folder["kind"] == "manual").collect();
        text(self.pick(&manual), "id").into()
    }

    fn ruled_folder(&self) -> Reply {
        self.create("quote").ok();
        let rules = json!({ "name": self.fresh(), "autoFileQuery": "type:quote", "autoTags": [self.fresh()] });
        self.user.post("/v1/folders", rules)
    }

    /// The first quote overlaps one of the account's own highlights, which then grows if it is on that link.
    fn mark(&self, link: &Value) -> Reply {
        let quote = ["tide covers", "walkers", "island", "stilts"][next(&self.marks)];
        self.user.post(&card_path(link, "/highlights"), json!({ "quote": quote, "note": self.fresh() }))
    }

    fn highlight(&self) -> String {
        let marked = self.cards_where(|card| card["highlightCount"].as_u64() > Some(0));
        let link = marked.first().cloned().unwrap_or_else(|| self.card_of("link"));
        if marked.is_empty() {
            self.mark(&link).status(201);
        }
        format!("/v1/highlights/{}", text(&self.pick(items(&highlights(&self.user, text(&link, "id")))), "id"))
    }

    fn volume(&self) -> &Volume {
        self.pick(&[&self.upload, &self.edition])
    }

    fn book_path(&self, rest: &str) -> String {
        format!("/me/books/{}{rest}", text(&self.upload.book, "bookId"))
    }

    fn add_book(&self) -> Reply {
        self.user.send_book("new.epub", &leaflet(&self.fresh(), "The ledger of a newcomer."))
    }

    /// The path of a book that no other write needs.
    fn spare_book(&self) -> String {
        self.add_book().status(202);
        self.user.settle();
        let books = self.user.get("/me/books").ok();
        let (_, spares) = items(&books["items"]).split_last().unwrap();
        format!("/me/books/{}", text(&self.pick(spares), "bookId"))
    }

    fn mark_book(&self, volume: &Volume) -> Reply {
        let (chapter, quote) =
            (&volume.book["chapters"][1]["chapterId"], ["copied", "kept", "lighthouse"][next(&self.book_marks)]);
        self.user.post("/me/highlights", volume.with(json!({ "chapterId": chapter, "selectedText": quote })))
    }

    fn book_highlight(&self) -> String {
        let volume = self.volume();
        self.mark_book(volume).ok();
        format!("/me/highlights/{}", text(&self.one_of(&volume.list("highlights"), "highlights"), "id"))
    }

    /// That chapter is reached, and has no highlights that a review would have to cover.
    fn review(&self) -> Reply {
        let review = json!({ "chapterSlug": SLUGS[0], "review": review(&self.fresh()) });
        self.put("/me/chapter-reviews", self.edition.with(review))
    }

    fn add_word(&self) -> Reply {
        self.user.post(WORDS, json!({ "words": [word(&self.fresh())] }))
    }

    pub fn word(&self) -> String {
        if self.user.get(WORDS).ok()["items"] == json!([]) {
            self.add_word().ok();
        }
        text(&self.one_of(WORDS, "items"), "id").into()
    }
}

fn next(counter: &Cell<usize>) -> usize {
    counter.replace(counter.get() + 1)
}
