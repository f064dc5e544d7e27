//! Books, from the upload to the last review.

mod bad_files;
mod catalog;
mod checkpoints;
mod cli;
mod corpus;
mod epub;
mod formats;
mod highlights;
mod insights;
mod progress;
mod rates;
pub mod reviews;
pub mod samples;
mod search;
mod textstack_mcp;
mod tools;
mod uploads;
pub mod vocabulary;

use std::fs;

use jiff::Timestamp;
use serde_json::{Value, json};
use teak_tests::{Stack, ToolReply, User, query, strings};

use crate::{oauth::text, uploads::put};

/// A UUID that names nothing.
const NOWHERE: &str = "00000000-0000-4000-8000-000000000000";

/// An upload, in its owner's hands.
pub struct Book {
    user: User,
    pub id: String,
}

impl Book {
    /// Uploads a file that must become `Ready`.
    #[track_caller]
    pub fn add(user: &User, name: &str, bytes: &[u8]) -> Self {
        let book = user.add_book(name, bytes);
        assert_eq!(book["status"], "Ready", "{name}: {}", book["error"]);
        Self { user: user.clone(), id: text(&book, "bookId").into() }
    }

    /// Uploads [`samples::harbour`].
    #[track_caller]
    pub fn harbour(user: &User) -> Self {
        Self::add(user, "harbour.epub", &samples::harbour())
    }

    /// Calls a tool with this book's id among the arguments.
    #[track_caller]
    pub fn call(&self, tool: &str, mut arguments: Value) -> ToolReply {
        arguments["bookId"] = json!(self.id);
        self.user.call(tool, arguments)
    }

    /// The result of a tool that needs only the book's id.
    #[track_caller]
    fn ask(&self, tool: &str) -> Value {
        self.call(tool, json!({})).ok()
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/me/books/{}{rest}", self.id)
    }

    #[track_caller]
    fn details(&self) -> Value {
        self.user.get(&self.path("")).ok()
    }

    /// One field of each chapter.
    #[track_caller]
    pub fn chapters(&self, field: &str) -> Vec<String> {
        strings(&self.ask("get_my_book")["chapters"], field)
    }

    #[track_caller]
    fn texts(&self) -> Vec<String> {
        self.chapters("slug").iter().map(|slug| self.user.chapter_parts(&self.id, slug).concat()).collect()
    }

    #[track_caller]
    fn markup(&self, slug: &str) -> Value {
        self.user.get(&self.path(&format!("/chapters/{slug}?markup=true"))).ok()["markup"].take()
    }

    #[track_caller]
    pub fn finish(&self, slug: &str) -> Value {
        self.call("set_book_progress", json!({ "chapterSlug": slug })).ok()
    }

    #[track_caller]
    fn progress(&self) -> Value {
        self.user.get(&query("/me/progress", &[("bookId", self.id.as_str())])).ok()
    }

    /// Highlights a quote in the chapter of this number, as an assistant does.
    #[track_caller]
    pub fn mark(&self, number: usize, quote: &str) -> ToolReply {
        let chapter = self.chapters("chapterId").remove(number - 1);
        self.call("save_my_highlight", json!({ "chapterId": chapter, "selectedText": quote }))
    }

    /// With their anchors.
    #[track_caller]
    fn highlights(&self) -> Value {
        self.user.get(&query("/me/highlights", &[("bookId", self.id.as_str())])).ok()["highlights"].take()
    }

    #[track_caller]
    fn insights(&self) -> Value {
        self.ask("get_my_insights")["insights"].take()
    }

    /// Puts another EPUB in its place, and gives the book once that has been tried.
    #[track_caller]
    pub fn replace_with(&self, bytes: &[u8]) -> Value {
        let body = json!({ "fileKey": stored(&self.user, "again.epub", bytes) });
        self.user.post(&self.path("/reingest"), body).status(202);
        self.user.wait_for_book(&self.id)
    }
}

/// Uploads a file without making a book of it, and gives its key.
#[track_caller]
pub fn stored(user: &User, name: &str, bytes: &[u8]) -> String {
    let place = user.post("/me/books/uploads", json!({ "fileName": name, "fileSize": bytes.len() })).ok();
    put(&place, "application/octet-stream", bytes.to_vec()).ok();
    text(&place, "fileKey").into()
}

/// A Teak whose one reader has [`samples::harbour`].
fn with_harbour() -> (Stack, User, Book) {
    let stack = Stack::start();
    let user = stack.user();
    let book = Book::harbour(&user);
    (stack, user, book)
}

/// Writes a file beside the stack's data, and gives its path.
fn file(stack: &Stack, name: &str, bytes: &[u8]) -> String {
    let path = stack.home().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().into()
}

/// Adds an EPUB to the catalog, and gives the book as `get_book` does.
#[track_caller]
pub fn publish(stack: &Stack, bytes: &[u8]) -> Value {
    let admin = stack.admin();
    let added = admin.cli(&["admin", "catalog", "add", &file(stack, "edition.epub", bytes), "--json"]).json();
    let edition = admin.call("get_book", json!({ "slug": added["slug"] })).ok();
    assert_eq!(edition["editionId"], added["editionId"]);
    edition
}

/// One field of each object in an array, of whatever type.
#[track_caller]
fn column(items: &Value, field: &str) -> Value {
    items.as_array().unwrap_or_else(|| panic!("not an array: {items}")).iter().map(|item| item[field].clone()).collect()
}

/// Checks that an object has these keys, given with spaces between them, and no others.
#[track_caller]
fn assert_keys(object: &Value, keys: &str) {
    let mut found: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    let mut expected: Vec<_> = keys.split_whitespace().collect();
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

/// How far from now a time is, to the nearest half day. It must be RFC 3339, in UTC.
#[track_caller]
fn days_until(time: &Value) -> f64 {
    let time = time.as_str().filter(|time| time.ends_with('Z')).unwrap_or_else(|| panic!("not a UTC time: {time}"));
    let seconds = time.parse::<Timestamp>().unwrap().as_second() - Timestamp::now().as_second();
    (seconds as f64 / 43_200.0).round() / 2.0
}
