//! A PDF as a book. Its pages are read in parts, and then bound.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use lopdf::Object;
use serde::{Deserialize, Serialize};

use super::{
    About, Book,
    contents::{self, Mark},
    flow::{Flow, WithinOneFile},
    labels::{self, Label},
    outline::{self, text_of},
    written,
};
use crate::{Rendition, Source, Unreadable, document::pdf, picture};

const MAX_PAGES: u32 = 5000;
const PAGES_PER_PART: u32 = 1000;
const PAGES_PER_RANGE: usize = 20;

/// What has been read so far.
#[derive(Default, Serialize, Deserialize)]
pub struct Leaves {
    about: About,
    cover: Option<Rendition>,
    /// The page from 0, the depth and the title of each entry.
    outline: Vec<(usize, usize, String)>,
    /// Each page as HTML.
    pages: Vec<String>,
    fault: Option<Unreadable>,
    pub next_page: Option<u32>,
}

impl Leaves {
    pub fn append(&mut self, later: Self) {
        self.pages.extend(later.pages);
        self.fault = self.fault.take().or(later.fault);
        self.next_page = later.next_page;
    }
}

pub fn read(bytes: Vec<u8>, from_page: u32) -> Result<Leaves> {
    let bytes = Arc::new(bytes);
    let count = pdf::open(bytes.clone())?.pages().len() as u32;
    ensure!(count <= MAX_PAGES, "the PDF has more than {MAX_PAGES} pages");
    let pdf::Pages { pages, fault, .. } = pdf::pages(&bytes, from_page..from_page + PAGES_PER_PART)?;
    let next_page = Some(from_page + pages.len() as u32).filter(|&next| next < count && next > from_page);
    let as_html = |page| match page {
        pdf::Page::Typed(markdown) => written::markdown_as_html(&markdown),
        pdf::Page::Scanned(text) => written::text_as_html(&text),
    };
    let mut leaves = Leaves { pages: pages.into_iter().map(as_html).collect(), fault, next_page, ..Leaves::default() };
    if from_page == 0 {
        if let Ok(document) = lopdf::Document::load_mem(&bytes) {
            (leaves.about, leaves.outline) = (about(&document), outline::entries(&document));
        }
        leaves.cover = picture::cover(Arc::unwrap_or_clone(bytes), Source::Pdf);
    }
    Ok(leaves)
}

fn about(document: &lopdf::Document) -> About {
    let info = document.trailer.get_deref(b"Info", document).and_then(Object::as_dict).ok();
    let stated = |name: &[u8]| text_of(document, info?.get(name).ok()?);
    // What programs write when the author gave no title.
    let is_made_up = |title: &String| {
        let title = title.to_lowercase();
        title.starts_with("untitled")
            || [".doc", ".docx", ".dvi", ".indd", ".pdf", ".odt"].iter().any(|end| title.ends_with(end))
    };
    About {
        title: stated(b"Title").filter(|title| !is_made_up(title)),
        authors: stated(b"Author").iter().flat_map(|names| names.split(';')).map(Into::into).collect(),
        language: document.catalog().ok().and_then(|catalog| text_of(document, catalog.get(b"Lang").ok()?)),
        description: stated(b"Subject"),
        ..About::default()
    }
}

pub fn bind(leaves: Leaves) -> Result<Book> {
    let mut flow = Flow::default();
    for page in &leaves.pages {
        flow.pages.push(flow.len());
        flow.add("", page, &mut WithinOneFile)?;
    }
    if let Some(fault) = leaves.fault.as_ref().filter(|_| flow.letters(0..flow.len()) == 0) {
        bail!("the PDF has no text: {fault}");
    }
    let placed =
        |(page, depth, title): (usize, usize, String)| Some(Mark { at: place(&flow, page, &title)?, depth, title });
    let mut marks: Vec<Mark> = leaves.outline.into_iter().filter_map(placed).collect();
    if marks.len() < 2 {
        marks = by_headings(&flow).unwrap_or_else(|| by_page_ranges(&flow));
    }
    let Leaves { about, cover, fault, pages, .. } = leaves;
    let (chapters, pages) = (super::chapters(&flow, marks)?, Some(pages.len() as u32));
    Ok(Book { about, chapters, images: Vec::new(), cover, pages, warning: fault })
}

/// An outline names only the page, where the chapter before may still be ending.
fn place(flow: &Flow, page: usize, title: &str) -> Option<usize> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let pieces = *flow.pages.get(page)?..flow.pages.get(page + 1).copied().unwrap_or(flow.len());
    let (title, blocks) = (letters(title), flow.blocks(pieces.clone()).collect::<Vec<_>>());
    let is_title = |(_, line): &(usize, String)| {
        let line = letters(line);
        line == title || (line.len() >= 6 && (title.starts_with(&line) || title.ends_with(&line)))
    };
    let is_number = |at: &usize| matches!(labels::of(&blocks[*at].1), Some(Label::Chapter | Label::Numeral));
    let first = blocks.iter().position(is_title).map(|at| at.checked_sub(1).filter(is_number).unwrap_or(at));
    Some(first.filter(|&at| at > 0).map_or(pieces.start, |at| blocks[at].0))
}

/// Large type makes a heading, so lines that call themselves chapters are believed first.
fn by_headings(flow: &Flow) -> Option<Vec<Mark>> {
    let ends = flow.pages.iter().skip(1).copied().chain([flow.len()]);
    let mut named: Vec<Mark> = Vec::new();
    for (&start, end) in flow.pages.iter().zip(ends) {
        let mut on_page = flow.blocks(start..end).filter(|(_, line)| labels::of(line) == Some(Label::Chapter));
        // Several on one page are a table of contents, and the same again is a running head.
        if let (Some((at, title)), None) = (on_page.next(), on_page.next())
            && named.last().is_none_or(|last| labels::two_words(&last.title) != labels::two_words(&title))
        {
            named.push(Mark { at, depth: 0, title });
        }
    }
    [named, contents::from_headings(flow)].into_iter().find(|marks| (2..=flow.pages.len() + 2).contains(&marks.len()))
}

fn by_page_ranges(flow: &Flow) -> Vec<Mark> {
    let range = |(number, pages): (usize, &[usize])| {
        let (first, last) = (number * PAGES_PER_RANGE + 1, number * PAGES_PER_RANGE + pages.len());
        let title = if first == last { format!("Page {first}") } else { format!("Pages {first}–{last}") };
        Mark { at: pages[0], depth: 0, title }
    };
    flow.pages.chunks(PAGES_PER_RANGE).enumerate().map(range).collect()
}
