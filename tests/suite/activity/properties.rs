//! Undo after writes of every kind, in a random order. `TEAK_TEST_SEED` tries another.

use std::collections::BTreeMap;

use fastrand::Rng;
use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{User, strings};

use super::{
    UNDO, conflicts, latest,
    writes::{WORDS, WRITES, Writer, card_path},
};
use crate::{
    account::{all_cards, items, picture::Picture, random},
    books::{publish, samples::harbour},
    folders::{add, folder_path},
    oauth::text,
    pages::FERRY,
    pins::edit,
};

/// Runs a test on a filled account, with its owner, another client, and a request to undo all of that client's work.
fn with_filled_account(seed: u64, test: impl Fn(u64, &User, &Writer, Value)) {
    let site = random::site();
    let stack = random::server(&site).env("TEAK_ARXIV_URL", &site.url("")).start();
    let edition = publish(&stack, &harbour());
    for seed in random::seeds(&[seed]) {
        let owner = stack.user();
        random::fill(&owner, &site, &edition, seed);
        // Deleting every word takes this scope.
        let key = owner.post("/v1/keys", json!({ "scope": "account" })).status(201);
        let writer = Writer::new(stack.with_key(text(&key, "key")), &site, &edition, seed);
        test(seed, &owner, &writer, json!({ "since": 0, "clientId": key["id"] }));
    }
}

/// Checks that each write makes an entry.
fn write_everything(writer: &Writer, seed: u64, mut after_each: impl FnMut()) {
    let mut writes = WRITES.to_vec();
    Rng::with_seed(seed).shuffle(&mut writes);
    for (rpc, write) in writes {
        let before = latest(&writer.user);
        let reply = write(writer);
        assert!(reply.status < 300, "seed {seed}, {rpc}: {}", reply.text);
        writer.user.settle();
        let entry = latest(&writer.user);
        assert!(entry["id"] != before["id"] && entry["action"] == rpc, "seed {seed}: {rpc} made no entry: {entry}");
        assert!(text(&entry, "summary").contains(' '), "seed {seed}: {entry}");
        after_each();
    }
}

#[test]
fn undoing_all_of_a_clients_writes_leaves_the_library_as_it_began() {
    with_filled_account(3, |seed, owner, writer, everything| {
        let picture = || Picture::of(owner).without_added_tags();
        let shelved = || {
            let books = strings(&owner.get("/me/books").ok()["items"], "bookId");
            [strings(&all_cards(owner).into(), "id"), books].concat()
        };
        let trashed = || {
            let books = strings(&owner.get("/me/books?trashed=true").ok()["items"], "bookId");
            let cards = |q: &str| owner.list(&[("trashed", "true"), ("archived", "include"), ("q", q)]);
            [cards(""), cards("tag:hidden OR tag:secret"), books].concat()
        };
        let (expected, mut all) = (picture(), trashed());
        write_everything(writer, seed, || ());
        all.extend([shelved(), trashed()].concat());
        let mut dry = everything.clone();
        dry["dryRun"] = json!(true);

        let (dry, report) = (owner.post(UNDO, dry).ok(), owner.post(UNDO, everything.clone()).ok());
        owner.settle();

        assert_eq!(report["conflicts"], json!([]), "seed {seed}: {report}");
        assert!(report["undone"].as_u64().unwrap() >= WRITES.len() as u64, "seed {seed}: {report}");
        for field in ["undone", "changes", "conflicts"] {
            assert_eq!(dry[field], report[field], "seed {seed}: the dry run's {field}");
        }
        assert_eq!(owner.post(UNDO, everything).ok()["undone"], 0, "seed {seed}");
        picture().assert_same_as(&expected, &format!("seed {seed}"));
        let left = [shelved(), trashed()].concat();
        assert!(all.iter().all(|id| left.contains(id)), "seed {seed}: a card or book is not even in Trash");
    });
}

/// The owner's writes, and what must be seen of them later.
struct Owner<'a> {
    user: &'a User,
    chooser: &'a Writer,
    /// Cards that belong back in Trash, where no route shows them whole.
    spared: Vec<String>,
    count: usize,
    /// A word, under the route and the field that show it and the slot in which a later write replaces it.
    traces: BTreeMap<(String, &'static str, String), String>,
}

impl Owner<'_> {
    /// As often as not, the one that was changed last, so that the two clients meet.
    fn card(&self, fits: impl Fn(&Value) -> bool) -> Option<Value> {
        let cards = self.chooser.cards_where(|card| fits(card) && !self.spared.iter().any(|id| card["id"] == *id));
        let last = cards.iter().max_by_key(|card| card["updatedAt"].as_i64())?;
        Some(self.chooser.pick(&[last.clone(), self.chooser.pick(&cards)]))
    }

    fn write(&mut self) -> Option<()> {
        self.count += 1;
        let (user, chooser, mut word) = (self.user, self.chooser, format!("own{}x", self.count));
        let book = || text(&chooser.one_of("/me/books", "items"), "bookId").to_owned();
        let place = match self.count % 8 {
            0 => {
                let card = self.card(|_| true)?;
                edit(user, text(&card, "id"), json!({ "notes": word }));
                (card_path(&card, ""), "notes", String::new())
            }
            1 => {
                let card = self.card(|_| true)?;
                let tags = [items(&card["tags"]), &[json!(word)]].concat();
                edit(user, text(&card, "id"), json!({ "tags": tags }));
                (card_path(&card, ""), "tags", word.clone())
            }
            2 => {
                word = chooser.folder();
                let card = self.card(|card| !items(&card["folderIds"]).contains(&json!(word)))?;
                add(user, &word, json!([card["id"]])).ok();
                (card_path(&card, ""), "folderIds", word.clone())
            }
            3 => {
                let path = card_path(&self.card(|card| card["type"] == "link")?, "/highlights");
                let quote = FERRY.split(' ').skip(self.count / 8 * 3).take(3).collect::<Vec<_>>().join(" ");
                user.post(&path, json!({ "quote": quote, "note": word })).status(201);
                (path, "items", word.clone())
            }
            4 => {
                let path = folder_path(&chooser.folder());
                user.patch(&path, json!({ "name": word })).ok();
                (path, "name", String::new())
            }
            5 => {
                let path = format!("/me/books/{}", book());
                user.patch(&path, json!({ "title": word })).ok();
                (path, "title", String::new())
            }
            6 => {
                let id = book();
                user.send(Method::PUT, "/me/insights", json!({ "bookId": id, "text": word })).ok();
                (format!("/me/insights?bookId={id}"), "insights", String::new())
            }
            _ => {
                let id = chooser.word();
                user.patch(&format!("{WORDS}/{id}"), json!({ "translation": word })).ok();
                (WORDS.to_owned(), "items", id)
            }
        };
        self.traces.insert(place, word);
        Some(())
    }
}

#[test]
fn undoing_a_clients_writes_leaves_each_of_the_owners_between_them_intact() {
    with_filled_account(4, |seed, user, writer, everything| {
        let spared = user.list(&[("trashed", "true")]);
        let mut owner = Owner { user, chooser: writer, spared, count: 0, traces: BTreeMap::new() };
        write_everything(writer, seed, || {
            owner.write();
        });

        let report = user.post(UNDO, everything).ok();
        user.settle();

        assert!(report["undone"] != 0 && !conflicts(&report).is_empty(), "seed {seed}: {report}");
        assert!(owner.traces.len() > WRITES.len() / 2, "seed {seed}: {:?}", owner.traces);
        for ((path, field, _), word) in &owner.traces {
            let shown = user.get(path);
            let is_intact = shown.body[field].to_string().contains(word.as_str());
            assert!(is_intact, "seed {seed}: no {word} in the {field} of {path}: {}", shown.text);
        }
        let mut notes = all_cards(user).into_iter().map(|card| card["notes"].to_string());
        assert!(notes.all(|notes| !notes.contains("scribble")), "seed {seed}: the client's notes are still there");
    });
}
