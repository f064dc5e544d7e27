//! Real books, against a reading of their spines that shares no code with Teak's.

use std::{
    fs,
    io::{self, Cursor},
};

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value, json};
use teak_tests::{Stack, corpus};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::Book;
use crate::{login_cli::read, oauth::text, page_corpus::INLINE, pins::assert_holds};

fn parsed(xml: &str) -> Document<'_> {
    Document::parse_with_options(xml, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() }).unwrap()
}

fn gather_text(node: Node, shows_hidden: bool, text: &mut String) {
    let name = node.tag_name().name();
    if node.is_text() {
        text.push_str(node.text().unwrap_or_default());
    } else if !["head", "script", "style", "rt", "rp"].contains(&name)
        && (shows_hidden || !node.has_attribute("hidden"))
    {
        let gap = if name == "ruby" || INLINE.split(' ').any(|inline| inline == name) { "" } else { " " };
        text.push_str(gap);
        node.children().for_each(|child| gather_text(child, shows_hidden, text));
        text.push_str(gap);
    }
}

/// The files of the spine, in order.
fn spine(epub: &[u8]) -> Vec<String> {
    let mut archive = ZipArchive::new(Cursor::new(epub)).unwrap();
    let mut open = |path: &str| io::read_to_string(archive.by_name(path).unwrap()).unwrap();
    let container = open("META-INF/container.xml");
    let container = parsed(&container);
    let path = container.descendants().find_map(|node| node.attribute("full-path")).unwrap();
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let package = open(path);
    let package = parsed(&package);
    let mut files = Vec::new();
    for id in package.descendants().filter_map(|node| node.attribute("idref")) {
        let item = package.descendants().find(|node| node.attribute("id") == Some(id)).unwrap();
        files.push(open(&format!("{folder}{}", item.attribute("href").unwrap())));
    }
    files
}

fn words(text: &str) -> Vec<String> {
    let text: String = text.nfc().filter(|&c| c != '\u{ad}').collect();
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Where the chapters' words first differ from the spine's, if they do.
fn difference(chapters: &[String], spine: &[String], shows_hidden: bool) -> Option<String> {
    let mut text = String::new();
    spine.iter().for_each(|file| gather_text(parsed(file).root_element(), shows_hidden, &mut text));
    let expected = words(&text);
    let at = (0..chapters.len().max(expected.len())).find(|&at| chapters.get(at) != expected.get(at))?;
    let around = |words: &[String]| words[at.saturating_sub(6)..words.len().min(at + 6)].join(" ");
    Some(format!("word {at}: the chapters have “{}”, and the spine “{}”", around(chapters), around(&expected)))
}

/// About as many as the contents promise, each with a title and text, and none that swallows a long book.
#[track_caller]
fn assert_sensible(name: &str, titles: &[String], texts: &[String], expected: &Value) {
    let [entries, files] = ["tocEntries", "spineItems"].map(|field| expected[field].as_u64().unwrap() as usize);
    assert!((entries.div_ceil(3)..=entries + files).contains(&titles.len()), "{name}: {titles:?}");
    assert!(titles.iter().chain(texts).all(|text| !text.trim().is_empty()), "{name}: {titles:?}");
    let sizes: Vec<_> = texts.iter().map(|text| text.split_whitespace().count()).collect();
    let whole: usize = sizes.iter().sum();
    assert!(whole < 20_000 || sizes.iter().all(|size| size * 2 < whole), "{name}: {titles:?} have {sizes:?} words");
}

#[test]
fn every_book_is_read_whole_and_once_and_is_found_by_its_phrase() {
    let Some(folder) = corpus().map(|corpus| corpus.join("books")) else { return };
    let stack = Stack::start();
    let user = stack.user();
    let expectations = read(&folder.join("expected.json"));
    assert!(!expectations.as_object().unwrap().is_empty());

    for (name, expected) in expectations.as_object().unwrap() {
        let epub = fs::read(folder.join(name)).unwrap();
        let book = Book::add(&user, name, &epub);

        let [title, authors, language] = ["title", "authors", "language"].map(|field| &expected[field]);
        assert_holds(&book.details(), json!({ "title": title, "authors": authors, "language": language }));
        let (texts, phrase) = (book.texts(), text(expected, "phrase"));
        assert_sensible(name, &book.chapters("title"), &texts, expected);

        // Whether what a book marks as hidden belongs to its text is left open.
        let (found, spine) = (words(&texts.join("\n")), spine(&epub));
        if let Some(fault) = difference(&found, &spine, true) {
            assert_eq!(difference(&found, &spine, false), None, "{name}, {fault}");
        }

        assert_eq!(texts.iter().map(|text| text.matches(phrase).count()).sum::<usize>(), 1, "{name}");
        let holder = book.chapters("slug").remove(texts.iter().position(|text| text.contains(phrase)).unwrap());
        let search = |query: &str| user.call("search_my_library", json!({ "query": query })).ok()["results"].take();
        let exact = search(&format!("\"{phrase}\""));
        assert_eq!(exact.as_array().unwrap().len(), 1, "{name}: {exact}");
        assert_holds(&exact[0], json!({ "bookId": book.id, "chapterSlug": holder }));
        assert!(text(&exact[0], "excerpt").contains("<mark>"), "{name}: {exact}");
        assert!(search(phrase).as_array().unwrap().iter().any(|hit| hit["bookId"] == book.id), "{name}");
    }
}
