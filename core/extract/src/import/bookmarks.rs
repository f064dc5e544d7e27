//! Bookmarks as HTML: Netscape's format in its dialects, and the plain lists of Pocket and Instapaper.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io::{self, Read},
    mem,
};

use anyhow::Result;
use html5gum::{DefaultEmitter, IoReader, StartTag, Token, Tokenizer};

use super::{Highlight, Item, NOT_UTF8, Sink, dates, filled, list_of, table::file_under, wrong_kind};

const NO_BOOKMARKS: &str = "the file is markup, but no list of bookmarks";
/// More levels than the name of a folder has room for.
const MAX_DEPTH: usize = 100;

pub fn recognizes(head: &str) -> bool {
    let start = head.trim_start();
    (start.starts_with('<') && !start.starts_with("<http")) || head.contains("\n<!DOCTYPE NETSCAPE")
}

pub fn read(input: &mut impl Read, sink: &mut Sink) -> Result<&'static str> {
    let line_ends = RefCell::default();
    let input = IoReader::new(LineEnds { input, offset: 0, found: &line_ends });
    let mut list = List::default();
    let mut line = 1;
    for token in Tokenizer::new_with_emitter(input, DefaultEmitter::<usize>::new_with_span()) {
        match token? {
            Token::StartTag(tag) => {
                let passed = line_ends.borrow().partition_point(|&end| end < tag.span.start);
                line += line_ends.borrow_mut().drain(..passed).count() as u64;
                list.open(&tag, line, sink)?;
            }
            Token::EndTag(tag) => list.close(&tag.name, sink)?,
            Token::String(text) => list.write(&text.value),
            _ => {}
        }
    }
    list.end_bookmark(sink)?;
    if !list.has_list && list.maker.is_none() {
        return Err(wrong_kind(NO_BOOKMARKS));
    }
    Ok(sink.source_among("bookmarks", list.maker.as_slice()))
}

/// Notes where lines end as the tokenizer reads ahead, since it knows only offsets.
struct LineEnds<'a, R> {
    input: R,
    offset: usize,
    found: &'a RefCell<VecDeque<usize>>,
}

impl<R: Read> Read for LineEnds<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let ends = (0..length).filter(|&index| buffer[index] == b'\n').map(|index| self.offset + index);
        self.found.borrow_mut().extend(ends);
        self.offset += length;
        Ok(length)
    }
}

/// What the text at hand belongs to.
#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Nowhere,
    PageTitle,
    Section,
    Folder,
    Title,
    Notes,
    Highlight,
}

#[derive(Default)]
struct List {
    place: Place,
    has_list: bool,
    /// Safari has terms outside any list.
    has_term: bool,
    /// The product that wrote the file, where that shows.
    maker: Option<&'static str>,
    /// The last `H1`, by which Pocket and Instapaper tell what is archived.
    section: Vec<u8>,
    /// The last `H3`, until its list opens.
    heading: Vec<u8>,
    /// The heading of each list that is open, which may be empty.
    folders: Vec<Vec<u8>>,
    /// It is complete only when the next thing starts, since tags are left open.
    bookmark: Option<Bookmark>,
}

impl List {
    fn open(&mut self, tag: &StartTag<usize>, line: u64, sink: &mut Sink) -> Result<()> {
        let has = |name: &str| tag.attributes.contains_key(name.as_bytes());
        let name = tag.name.as_slice();
        // A link inside a description is part of the description.
        let is_bookmark = name == b"a" && (self.place != Place::Notes || has("add_date"));
        if is_bookmark || matches!(name, b"dl" | b"dt" | b"h1" | b"h3") {
            self.end_bookmark(sink)?;
        }
        if has("time_added") {
            self.maker = Some("pocket");
        } else if has("toread") {
            self.maker = self.maker.or(Some("linkding"));
        }
        let has_begun = self.has_list || self.has_term || self.maker.is_some();
        match name {
            // A web page may well have a `DL` further down.
            b"script" | b"nav" if !has_begun => return Err(wrong_kind(NO_BOOKMARKS)),
            b"title" if !has_begun => self.place = Place::PageTitle,
            b"h1" => (self.place, self.section) = (Place::Section, Vec::new()),
            b"h3" => (self.place, self.heading) = (Place::Folder, Vec::new()),
            b"dt" => self.has_term = true,
            b"dl" => {
                self.has_list = true;
                self.folders.push(mem::take(&mut self.heading));
            }
            b"a" if is_bookmark && has_begun => {
                self.heading.clear();
                self.bookmark = Some(Bookmark { line, tag: tag.clone(), ..Bookmark::default() });
                self.place = Place::Title;
            }
            b"dd" if self.bookmark.is_none() => self.place = Place::Nowhere,
            b"dd" => {
                self.place = Place::Notes;
                self.write(b"\n");
            }
            b"br" | b"p" | b"li" => self.write(b"\n"),
            // Raindrop's highlights.
            b"blockquote" if has("color") => {
                if let Some(bookmark) = &mut self.bookmark {
                    bookmark.highlights.push(Vec::new());
                    self.place = Place::Highlight;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8], sink: &mut Sink) -> Result<()> {
        match (name, self.place) {
            (b"dl", _) => {
                self.end_bookmark(sink)?;
                self.heading.clear();
                self.folders.pop();
            }
            (b"a", Place::Title) | (b"title", Place::PageTitle) | (b"h1" | b"h3" | b"dd", _) => {
                self.place = Place::Nowhere;
            }
            (b"blockquote", Place::Highlight) => self.place = Place::Notes,
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &[u8]) {
        let target = match (self.place, &mut self.bookmark) {
            (Place::PageTitle, _) => {
                match text.trim_ascii() {
                    b"Pocket Export" => self.maker = Some("pocket"),
                    b"Instapaper: Export" => self.maker = Some("instapaper"),
                    _ => {}
                }
                None
            }
            (Place::Section, _) => Some(&mut self.section),
            (Place::Folder, _) => Some(&mut self.heading),
            (Place::Title, Some(bookmark)) => Some(&mut bookmark.title),
            (Place::Notes, Some(bookmark)) => Some(&mut bookmark.notes),
            (Place::Highlight, Some(bookmark)) => bookmark.highlights.last_mut(),
            _ => None,
        };
        if let Some(target) = target {
            target.extend_from_slice(text);
        }
    }

    fn end_bookmark(&mut self, sink: &mut Sink) -> Result<()> {
        self.place = Place::Nowhere;
        let Some(bookmark) = self.bookmark.take() else { return Ok(()) };
        let label = String::from_utf8_lossy(&bookmark.title);
        match self.item(&bookmark) {
            Some(item) if item.url.is_some() => sink.push_card(bookmark.line, item),
            Some(_) => sink.push_failure(bookmark.line, &label, "it has no address"),
            None => sink.push_failure(bookmark.line, &label, NOT_UTF8),
        }
    }

    /// `None` if some of it is not UTF-8.
    fn item(&self, bookmark: &Bookmark) -> Option<Item> {
        let mut item = bookmark.item()?;
        let mut path = Vec::new();
        for name in &self.folders[self.folders.len().saturating_sub(MAX_DEPTH)..] {
            path.extend(filled(text_of(name)?));
        }
        if !path.is_empty() {
            item.folders.push(path);
        }
        if !self.has_list && matches!(self.maker, Some("pocket" | "instapaper")) {
            file_under(&mut item, text_of(&self.section)?);
        }
        Some(item)
    }
}

#[derive(Default)]
struct Bookmark {
    line: u64,
    tag: StartTag<usize>,
    title: Vec<u8>,
    notes: Vec<u8>,
    highlights: Vec<Vec<u8>>,
}

impl Bookmark {
    /// The value of the first of these attributes that there is.
    fn attribute(&self, names: &[&str]) -> Option<&str> {
        let value = names.iter().find_map(|name| self.tag.attributes.get(name.as_bytes()));
        value.map_or(Some(""), |value| text_of(&value.value))
    }

    fn item(&self) -> Option<Item> {
        let mut item = Item {
            url: filled(self.attribute(&["href"])?),
            content: filled(text_of(&self.title)?),
            notes: filled(text_of(&self.notes)?),
            tags: list_of(self.attribute(&["tags"])?, &[',']),
            is_favorite: self.attribute(&["data-important"])? == "true",
            ..Item::default()
        };
        // Some write 0 for a date that they do not know.
        let date = self.attribute(&["add_date", "time_added"])?;
        if !matches!(date, "" | "0") {
            item.created_at = dates::parse(date);
            item.remarks.extend(item.created_at.is_none().then(|| dates::unreadable(date)));
        }
        for quote in &self.highlights {
            item.highlights.extend(filled(text_of(quote)?).map(|quote| Highlight { quote, note: None }));
        }
        if self.attribute(&["toread"])? == "1" {
            item.tags.push("toread".into());
        }
        // What linkding has no attribute for, it packs into the tags and the description.
        item.is_archived = item
            .tags
            .extract_if(.., |tag| matches!(tag.as_str(), "linkding:archived" | "linkding:bookmarks.archived"))
            .count()
            > 0;
        if let Some((description, notes)) = text_of(&self.notes)?.split_once("[linkding-notes]") {
            item.description = filled(description);
            item.notes = filled(notes.trim_end_matches("[/linkding-notes]"));
        }
        Some(item)
    }
}

fn text_of(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().map(str::trim)
}

#[cfg(test)]
mod tests {
    use crate::import::{Body, testing::*};

    #[test]
    fn folders_nest_and_tags_may_stay_open() {
        let entries = entries(
            "<DL><p>\r\n<DT><H3>Home</H3><DD>About the folder\r\n<DL><p><DT><H3>Tools<DL>\r\n\
             <DT><A HREF='https://example.com/?a&amp;b' ADD_DATE=1700000000 TAGS='x, y'>Saws &amp; files\r\n\
             <DD>See <a href='https://example.org/'>this</a>\r\n</DL></DL>\r\n<DT><A HREF='place:sort=8'></A>",
        );
        assert_eq!(entries.iter().map(|entry| entry.row).collect::<Vec<_>>(), [Some(4), Some(7)]);
        let (first, last) = (item(&entries[0]), item(&entries[1]));
        assert_eq!(first.url.as_deref(), Some("https://example.com/?a&b"));
        assert_eq!((first.content.as_deref(), first.notes.as_deref()), (Some("Saws & files"), Some("See this")));
        assert_eq!(first.folders, [["Home", "Tools"]]);
        assert_eq!(first.tags, ["x", "y"]);
        assert_eq!(first.created_at, Some(1_700_000_000_000));
        assert_eq!((last.url.as_deref(), last.folders.len()), (Some("place:sort=8"), 0));
    }

    #[test]
    fn archived_links_stay_archived() {
        let pocket = entries(
            "<h1>Unread</h1><ul><li><a href='https://example.com/1' time_added='1'>A</a></ul>\
             <h1>Read Archive</h1><ul><li><a href='https://example.com/2' time_added='1'>B</a></ul>",
        );
        assert_eq!(pocket.iter().map(|entry| item(entry).is_archived).collect::<Vec<_>>(), [false, true]);

        let linkding = entries(
            "<DL><DT><A HREF='https://example.com/' TAGS='a,linkding:archived'>A</A>\
             <DD>Theirs[linkding-notes]Mine[/linkding-notes]\n</DL>",
        );
        let link = item(&linkding[0]);
        assert_eq!((link.is_archived, link.tags.len()), (true, 1));
        assert_eq!((link.description.as_deref(), link.notes.as_deref()), (Some("Theirs"), Some("Mine")));
    }

    #[test]
    fn a_bookmark_in_another_encoding_fails_alone() {
        let entries = entries(b"<DL><DT><A HREF='https://example.com/1'>Caf\xe9<DT><A HREF='https://example.com/2'>B");
        assert!(matches!(&entries[0].body, Body::Failed(reason) if reason.contains("UTF-8")));
        assert_eq!(item(&entries[1]).content.as_deref(), Some("B"));
    }
}
