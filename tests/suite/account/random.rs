//! Fills an account through the public API. Every seed gives some of everything, in its own amounts and words.

use std::env;

use fastrand::Rng;
use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Answer, Site, Stack, StackBuilder, User, strings};

use crate::{
    books::{
        Book,
        reviews::review,
        samples::{AUTHOR, CHAPTERS, Epub, SLUGS, outlined_pdf},
        vocabulary::word,
    },
    folders::{add, folder, remove},
    oauth::text,
    pages::{FERRY, TIDES, picture, story},
    pins::{edit, restore, trash},
    samples::{BLUE, RED, pdf, png, wav},
    thumbnails::upload_thumbnail,
};

/// Most of these mean something in CSV, HTML, JSON, Markdown or a path.
const WORDS: [&str; 14] = [
    "lantern",
    "rope",
    "Café",
    "学习编程",
    "مرحبا",
    "🌊",
    "=1+1",
    "a,b;c",
    "\"so\"",
    "<b>&amp;",
    "back\\slash",
    "it's",
    "../up",
    "*bold*",
];
const TAGS: [&str; 7] = ["sea", "Two Words", "C++", "été", "茶", "one,two", "#sharp"];
const KINDS: [&str; 8] = ["text", "link", "quote", "palette", "image", "document", "audio", "video"];

/// The usual seeds, or the one in `TEAK_TEST_SEED`.
pub fn seeds(usual: &[u64]) -> Vec<u64> {
    env::var("TEAK_TEST_SEED").map_or(usual.to_vec(), |seed| vec![seed.parse().unwrap()])
}

/// Has an article at every path. Its title counts the visits, so a page that is read again does not pass for a copy.
pub fn site() -> Site {
    Site::serve(|visit| match visit.path.as_str() {
        "/cover.png" => picture(RED),
        "/pdf/2401.01234" => Answer::new(200, "application/pdf", pdf(&["Limpets come home after every tide."])),
        _ => Answer::html(story(&format!("Visit {}", visit.number), &format!("{TIDES} {FERRY}"))),
    })
}

/// A Teak on which accounts can be filled and pictured.
pub fn server(site: &Site) -> StackBuilder {
    Stack::builder().with_reading().fetching(site).env("TEAK_V2_API", "true")
}

/// `edition` is the harbour book in the catalog. No job is left pending.
pub fn fill(user: &User, site: &Site, edition: &Value, seed: u64) {
    let mut maker = Maker { user, site, rng: Rng::with_seed(seed) };
    let cards = maker.cards();
    maker.organise(cards);
    maker.uploads();
    maker.catalog_book(edition);
    user.settle();
}

struct Maker<'a> {
    user: &'a User,
    site: &'a Site,
    rng: Rng,
}

impl Maker<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn some<T: Clone>(&mut self, choices: &[T]) -> Vec<T> {
        choices.iter().filter(|_| self.rng.u8(..3) == 0).cloned().collect()
    }

    fn phrase(&mut self) -> String {
        (0..self.rng.usize(2..7)).map(|_| self.pick(&WORDS)).collect::<Vec<_>>().join(" ")
    }

    fn card(&mut self, kind: &str, number: usize) -> String {
        let (user, phrase, colour) = (self.user, self.phrase(), [(); 3].map(|()| self.rng.u8(..)));
        let name = |extension: &str| format!("Été, 图 {number}.{extension}");
        match kind {
            "text" => user.note(&format!("{number} lantern\r\n\t{phrase} \n")),
            "link" => user.save(json!({ "url": self.site.url(&format!("/{}?a=1&b={number}", self.rng.u64(..))) })),
            "quote" => user.save(json!({
                "cardType": "quote", "content": format!("{number} {phrase}"),
                "sourceUrl": self.site.url("/source"), "sourceTitle": self.phrase(),
            })),
            "palette" => {
                user.save(json!({ "cardType": "palette", "content": format!("Ink: #{number:06X}, Glass: #0F4C8180") }))
            }
            "image" => user.upload(&name("png"), "image/png", &png(&[colour, BLUE])),
            "document" => {
                user.upload(&name("pdf"), "application/pdf", &pdf(&["The almanac gives the hour of each tide."]))
            }
            "audio" => user.upload(&name("wav"), "audio/wav", &wav(0.5)),
            _ => user.upload(&name("mp4"), "video/mp4", phrase.as_bytes()),
        }
    }

    /// One of each kind, and more of those that are quick to read.
    fn cards(&mut self) -> Vec<String> {
        let user = self.user;
        let more: Vec<_> = (0..self.rng.usize(3..8)).map(|_| self.pick(&KINDS[..4])).collect();
        let kinds = KINDS.into_iter().chain(more).enumerate();
        let mut cards: Vec<_> = kinds.map(|(number, kind)| self.card(kind, number)).collect();
        let (note, link) = (cards[0].clone(), cards[1].clone());

        // The way to have two cards with one link.
        let url = user.card(&link)["url"].take();
        user.settle();
        trash(user, &link);
        let twin = user.save(json!({ "url": url }));
        restore(user, &link);
        let linking = user.note(&format!("See [[Back|teak:{note}]] and [[Any|teak:{}]]", self.pick(&cards)));
        edit(user, &note, json!({ "content": format!(" A lantern\r\nand [[Ahead|teak:{linking}]]\n") }));
        user.settle();

        for mark in [json!({ "quote": "back on foot" }), json!({ "quote": "The spring tide", "note": self.phrase() })] {
            user.post(&format!("/v1/cards/{link}/highlights"), mark).status(201);
        }
        user.post(&format!("/v1/cards/{link}/done"), json!({})).ok();
        let thumbnail = json!({ "fileKey": upload_thumbnail(user, &twin, "image/png", png(&[BLUE])) });
        user.send(Method::PUT, &format!("/v1/cards/{twin}/thumbnail"), thumbnail).ok();
        trash(user, &user.note("A lantern that was thrown away"));
        cards.extend([twin, linking]);
        cards
    }

    fn organise(&mut self, mut cards: Vec<String>) {
        let (user, note) = (self.user, cards[0].clone());
        let folders = [("Plans", "red"), ("Work / Design", "green"), ("in/out, \"été\"", "amber")]
            .map(|(name, color)| folder(user, json!({ "name": name, "color": color })));
        for card in &cards {
            let (notes, title) =
                (self.rng.bool().then(|| self.phrase()), (self.rng.u8(..4) == 0).then(|| self.phrase()));
            let mut changes = json!({ "tags": self.some(&TAGS), "folderIds": self.some(&folders), "notes": notes });
            if let Some(title) = title {
                changes["metadataTitle"] = json!(title);
            }
            edit(user, card, changes);
            user.patch(&format!("/v1/cards/{card}/favorite"), json!({ "isFavorited": self.rng.bool() })).ok();
        }

        folder(user, json!({ "name": "Empty" }));
        folder(user, json!({ "name": "Smart", "kind": "smart", "query": "folder:Plans -type:link" }));
        folder(user, json!({ "name": "Paused", "autoFileQuery": "type:link", "autoFileEnabled": false }));
        let ruled = folder(user, json!({ "name": "Lights", "autoFileQuery": "lantern", "autoTags": ["lit"] }));
        user.settle();
        // Neither of these two is as the rules alone would leave it.
        remove(user, &ruled, json!([note])).ok();
        add(user, &ruled, json!([cards[3]])).ok();
        edit(user, &cards[3], json!({ "tags": ["sea"] }));

        self.rng.shuffle(&mut cards);
        edit(user, &cards[0], json!({ "tags": [self.pick(&["hidden", "Secret"])] }));
        edit(user, &cards[1], json!({ "isArchived": true }));
        for card in &cards[2..self.rng.usize(4..8)] {
            user.patch(&format!("/v1/cards/{card}/pin"), json!({ "isPinned": true })).ok();
        }
    }

    fn uploads(&mut self) {
        let user = self.user;
        let book = Book::add(user, "log.epub", &Epub::of("The Log", &CHAPTERS).by(AUTHOR).bytes());
        user.patch(&book.path(""), json!({ "title": self.phrase(), "tags": self.some(&TAGS[..3]) })).ok();
        book.finish(self.pick(&SLUGS));
        let mut reviewed = review("tides");
        reviewed["blocks"][0]["highlightIds"] = json!([book.mark(1, "neap tide").ok()["id"]]);
        reviewed["openThreads"] = json!([{ "text": "Why twice?" }]);
        book.call("save_chapter_review", json!({ "chapterSlug": SLUGS[0], "review": reviewed })).ok();
        book.call("save_insight", json!({ "text": self.phrase(), "question": "Was it worth it?" })).ok();
        let due = strings(&user.get("/me/review-questions/due").ok()["items"], "id");
        let answer = json!({ "selfAssessment": self.pick(&["forgot", "almost", "knew"]) });
        user.post(&format!("/me/review-questions/{}/answer", self.pick(&due)), answer).ok();
        self.conversation(&book);
        self.words(&book);

        let scan = Book::add(user, "directions.pdf", &outlined_pdf());
        let (page, rects) = (self.rng.u8(1..7), json!([{ "x": 0.125, "y": 0.25, "width": 0.5, "height": 0.0625 }]));
        user.send(Method::PUT, "/me/progress", json!({ "bookId": scan.id, "page": page })).ok();
        let drawn = json!({
            "bookId": scan.id, "selectedText": "As drawn", "page": page, "rects": rects, "color": "pink",
            "noteText": self.phrase(),
        });
        user.post("/me/highlights", drawn).ok();
    }

    fn conversation(&mut self, book: &Book) {
        let operation = format!("00000000-0000-4000-8000-{:012}", self.rng.u32(..));
        let share = json!({ "operationId": operation, "chapterKey": "tides", "chapterText": self.phrase() });
        let checkpoint = json!({
            "operationId": operation, "topic": "Tides", "language": "en", "conclusions": [self.phrase()],
            "chapterKey": "tides", "sharedChapterId": book.call("share_chapter", share).ok()["id"],
        });
        book.call("save_checkpoint", checkpoint).ok();
    }

    fn words(&mut self, book: &Book) {
        let user = self.user;
        let settings = json!({ "dailyNewCap": self.rng.u8(10..100), "frequencyFilterEnabled": false });
        user.send(Method::PUT, "/me/vocabulary/settings", settings).ok();
        let mut words = ["neap", "keel", "hawser", "slipway"].map(word);
        words[0]["sentence"] = json!("The neap tide leaves the causeway dry.");
        let added = book.call("add_vocabulary_words", json!({ "words": words })).ok();
        user.call("add_vocabulary_words", json!({ "words": [word("bookless")] })).ok();
        for id in &strings(&added["results"], "id")[1..] {
            for _ in 0..self.rng.u8(1..6) {
                user.post("/me/vocabulary/review", json!({ "wordId": id, "isCorrect": self.rng.u8(..4) > 0 })).ok();
            }
        }
    }

    fn catalog_book(&mut self, edition: &Value) {
        let (user, id, chapter) = (self.user, text(edition, "editionId"), &edition["chapters"][1]["chapterId"]);
        user.call("save_highlight", json!({ "editionId": id, "chapterId": chapter, "selectedText": "ledger" })).ok();
        user.call("save_insight", json!({ "editionId": id, "chapterSlug": SLUGS[1], "text": self.phrase() })).ok();
        user.call("set_book_progress", json!({ "slug": edition["slug"], "chapterSlug": self.pick(&SLUGS) })).ok();
    }
}
