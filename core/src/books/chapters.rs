//! A book's chapters, and the parts that their text is handed out in.

use diesel::{
    Queryable,
    sql_types::{BigInt, Nullable, Text},
};
use teak_proto::pb;

use super::{
    Book,
    arguments::{self, bad, missing},
};
use crate::{
    Library,
    error::Result,
    files::download,
    store::{Db, Sql, sql},
    text,
};

const PART_CHARS: usize = 40_000;

/// In stored markup, this and a file key stand for a picture's address. Text cannot hold it, since quotes are escaped.
pub const FILE_SOURCE: &str = "src=\"file:";

#[derive(Clone, Queryable)]
pub struct Chapter {
    pub key: i64,
    pub book: i64,
    pub number: i64,
    pub id: String,
    pub slug: String,
    pub title: String,
    pub word_count: i64,
    pub char_count: i64,
    pub first_page: Option<i64>,
    pub last_page: Option<i64>,
}

type Columns = (BigInt, BigInt, BigInt, Text, Text, Text, BigInt, BigInt, Nullable<BigInt>, Nullable<BigInt>);

pub async fn load(db: &mut Db, rest: Sql) -> Result<Vec<Chapter>> {
    sql!(
        "SELECT key, book, number, id, slug, title, word_count, char_count, first_page, last_page FROM chapters WHERE ?",
        rest
    )
    .rows::<Columns, Chapter>(db)
    .await
}

/// In reading order.
pub async fn of(db: &mut Db, book: &Book) -> Result<Vec<Chapter>> {
    load(db, sql!("book = ? ORDER BY number", book.key)).await
}

pub async fn listed(db: &mut Db, book: &Book) -> Result<Vec<pb::Chapter>> {
    let shown = |chapter: Chapter| pb::Chapter {
        chapter_id: chapter.id,
        chapter_number: chapter.number as u32,
        slug: chapter.slug,
        title: chapter.title,
        word_count: chapter.word_count as u64,
    };
    Ok(of(db, book).await?.into_iter().map(shown).collect())
}

/// The tool that lists a book's chapters.
pub fn lister(book: &Book) -> &'static str {
    if book.is_edition() { "get_book" } else { "get_my_book" }
}

pub fn named<'a>(book: &Book, chapters: &'a [Chapter], slug: &str) -> Result<&'a Chapter> {
    let slug = arguments::slug("chapterSlug", slug)?;
    chapters.iter().find(|chapter| chapter.slug == slug).ok_or_else(|| match chapters {
        [] => missing(format!("chapterSlug: this book has no chapters, since its status is {}", book.status())),
        _ => missing(format!("chapterSlug: this book has no such chapter; {} lists their slugs", lister(book))),
    })
}

/// The last that starts on or before a page of a PDF.
pub fn at_page(chapters: &[Chapter], page: u32) -> Option<&Chapter> {
    chapters.iter().rfind(|chapter| chapter.first_page.is_some_and(|first| first <= page.into()))
}

impl Chapter {
    async fn column(&self, db: &mut Db, name: Sql) -> Result<String> {
        let stored = sql!("SELECT ? FROM chapter_texts WHERE chapter = ?", name, self.key);
        Ok(stored.row::<Text, String>(db).await?.unwrap_or_default())
    }

    pub async fn text(&self, db: &mut Db) -> Result<String> {
        self.column(db, sql!("text")).await
    }

    async fn markup(&self, library: &Library, db: &mut Db) -> Result<pb::ChapterMarkup> {
        let stored = self.column(db, sql!("markup")).await?;
        let html =
            with_sources(&stored, FILE_SOURCE, |key| format!("src=\"{}", download::url(library, key, "picture")));
        let page = |page: Option<i64>| page.map(|page| page as u32);
        Ok(pb::ChapterMarkup { html, first_page: page(self.first_page), last_page: page(self.last_page) })
    }
}

/// Replaces each `opening`, with what follows it up to the next quotation mark.
pub fn with_sources(markup: &str, opening: &str, replacement: impl Fn(&str) -> String) -> String {
    let mut pieces = markup.split(opening);
    let mut changed = pieces.next().unwrap_or_default().to_owned();
    for (source, rest) in pieces.filter_map(|piece| piece.split_once('"')) {
        changed.extend([&replacement(source), "\"", rest]);
    }
    changed
}

fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut rest) = (Vec::new(), text);
    loop {
        let window = text::cut(rest, PART_CHARS);
        if window.len() == rest.len() {
            parts.push(rest);
            return parts;
        }
        let after_last = |marks: &[&str]| {
            marks.iter().filter_map(|mark| window.rfind(mark)).max().filter(|&at| at > 0).map(|at| at + 2)
        };
        let end = after_last(&["\n\n"]).or_else(|| after_last(&[". ", "? ", "! ", ".\n", "?\n", "!\n"]));
        let (part, after) = rest.split_at(end.unwrap_or(window.len()));
        parts.push(part);
        rest = after;
    }
}

/// The part's text, its number, and how many there are.
pub fn part(text: &str, asked: Option<i64>) -> Result<(&str, u32, u32)> {
    let number = arguments::number("part", asked, 1..=i64::MAX)?.unwrap_or(1);
    let parts = parts(text);
    match parts.get(number as usize - 1) {
        Some(part) => Ok((part, number as u32, parts.len() as u32)),
        None => Err(bad(format!("part: there is no part {number}, since this chapter's partCount is {}", parts.len()))),
    }
}

pub struct Opened {
    pub chapter_id: String,
    pub part: pb::ChapterPart,
    pub markup: Option<pb::ChapterMarkup>,
}

pub async fn open(
    library: &Library,
    db: &mut Db,
    book: &Book,
    slug: &str,
    asked: Option<i64>,
    with_markup: bool,
) -> Result<Opened> {
    let chapters = of(db, book).await?;
    let chapter = named(book, &chapters, slug)?;
    let whole = chapter.text(db).await?;
    let (text, part, part_count) = part(&whole, asked)?;
    let slug_of = |number: i64| chapters.iter().find(|other| other.number == number).map(|other| other.slug.clone());
    let part = pb::ChapterPart {
        chapter_number: chapter.number as u32,
        slug: chapter.slug.clone(),
        title: chapter.title.clone(),
        prev_slug: slug_of(chapter.number - 1),
        next_slug: slug_of(chapter.number + 1),
        truncated: part < part_count,
        text: text.into(),
        part,
        part_count,
    };
    let markup = if with_markup { Some(chapter.markup(library, db).await?) } else { None };
    Ok(Opened { chapter_id: chapter.id.clone(), part, markup })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_ends_at_the_best_break_in_its_window() {
        let run = |count| "é".repeat(count);
        let lengths = |text: String| parts(&text).iter().map(|part| part.chars().count()).collect::<Vec<_>>();
        assert_eq!(lengths(String::new()), [0]);
        assert_eq!(lengths(run(40_000)), [40_000]);
        assert_eq!(lengths(format!("{}\n\n{}. {}", run(10), run(10), run(39_980))), [12, 39_992]);
        assert_eq!(lengths(format!("{}?\n{}", run(10), run(39_990))), [12, 39_990]);
        assert_eq!(lengths(format!("\n\n{}", run(40_000))), [40_000, 2]);
    }

    #[test]
    fn the_parts_joined_are_the_text() {
        let mut random = fastrand::Rng::with_seed(12);
        let pieces = ["\n\n", ". ", "!", &"茶".repeat(13_333), &"a".repeat(39_999)];
        for _ in 0..60 {
            let text: String = (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
            assert_eq!(parts(&text).concat(), text);
            assert!(parts(&text).iter().all(|part| part.chars().count() <= PART_CHARS));
        }
    }
}
