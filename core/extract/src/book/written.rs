//! Books that people write by hand: Markdown and plain text.

use anyhow::Result;
use html_escape::encode_text;
use pulldown_cmark::{Event, Options, Parser, html};

use super::{
    About, Book, contents,
    flow::{self, Flow, WithinOneFile},
    labels::{self, Label},
};
use crate::{front_matter::FrontMatter, text};

/// A shorter line was broken by its author, and not by the width of a page.
const WRAPPED: usize = 45;

pub fn read_markdown(bytes: &[u8]) -> Result<Book> {
    let source = text::decode(bytes)?;
    let (front, body) = FrontMatter::split(&source);
    let flow = flow_of(&markdown_as_html(body))?;
    let marks = contents::from_headings(&flow);
    let is_title = |mark: &&contents::Mark| {
        let is_lone = marks.iter().filter(|other| other.depth <= mark.depth).count() == 1;
        is_lone && flow.letters(0..mark.at) == 0 && labels::of(&mark.title) != Some(Label::Chapter)
    };
    let about = About {
        title: front.text(&["title"]).or_else(|| marks.first().filter(is_title).map(|mark| mark.title.clone())),
        authors: front.list(&["author", "authors"]),
        language: front.text(&["language", "lang"]),
        description: front.text(&["description"]),
        genres: front.list(&["genre", "genres"]),
        year: front.text(&["year", "date"]).and_then(|date| date.get(..4)?.parse().ok()),
        is_right_to_left: false,
    };
    Ok(Book { about, chapters: super::chapters(&flow, marks)?, ..Book::default() })
}

pub fn markdown_as_html(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    let events = Parser::new_ext(markdown, options).map(|event| match event {
        Event::InlineHtml(tag) if !is_markup(&tag) => Event::Text(tag),
        other => other,
    });
    let mut html = String::new();
    html::push_html(&mut html, events);
    html
}

fn is_markup(tag: &str) -> bool {
    let name = tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
    name.is_empty() || flow::is_element(name)
}

fn flow_of(html: &str) -> Result<Flow> {
    let mut flow = Flow::default();
    flow.add("", html, &mut WithinOneFile).map(|()| flow)
}

pub fn read_text(bytes: &[u8]) -> Result<Book> {
    let source = text::decode(bytes)?;
    let stated = |name: &str| source.lines().take(40).find_map(|line| Some(line.strip_prefix(name)?.trim().to_owned()));
    let about = About { title: stated("Title:"), authors: stated("Author:").into_iter().collect(), ..About::default() };
    let flow = flow_of(&text_as_html(&source))?;
    Ok(Book { about, chapters: super::chapters(&flow, contents::from_headings(&flow))?, ..Book::default() })
}

fn heading_level(line: &str) -> Option<u8> {
    let line = line.trim();
    match labels::of(line).filter(|_| line.chars().nth(80).is_none())? {
        Label::Part => Some(1),
        Label::Chapter | Label::Matter => Some(2),
        Label::Numbered if !line.contains(char::is_lowercase) => Some(2),
        Label::Numeral if !line.bytes().all(|byte| byte.is_ascii_digit()) => Some(3),
        _ => None,
    }
}

pub fn text_as_html(text: &str) -> String {
    let lines: Vec<&str> = text.trim().lines().collect();
    let is_blank = |line: &&str| line.trim().is_empty();
    // A file whose lines were never wrapped, or that has next to no blank ones, has a paragraph on each line.
    let (blank, long) =
        (lines.iter().filter(|line| is_blank(line)).count(), lines.iter().filter(|line| line.len() > 200).count());
    let is_by_line = blank * 100 < lines.len() || long * 5 > lines.len();
    let paragraphs: Vec<&[&str]> = if is_by_line {
        lines.chunks(1).filter(|line| !is_blank(&line[0])).collect()
    } else {
        lines.split(is_blank).collect()
    };
    let mut blocks: Vec<(Option<u8>, &[&str])> = Vec::new();
    for lines in paragraphs.into_iter().filter(|lines| !lines.is_empty()) {
        let level = heading_level(lines[0]).filter(|_| lines.get(1).is_none_or(|next| heading_level(next).is_none()));
        let is_subtitle =
            |line: &str| line.chars().count() < WRAPPED && !line.trim_end().ends_with(['.', '!', '?', '。']);
        let in_heading = level.map_or(0, |_| if lines.len() == 2 && is_subtitle(lines[1]) { 2 } else { 1 });
        let (heading, rest) = lines.split_at(in_heading);
        blocks.extend([(level, heading), (None, rest)].into_iter().filter(|(_, lines)| !lines.is_empty()));
    }
    let mut html = String::new();
    for (place, (level, lines)) in blocks.iter().enumerate() {
        // A heading that another like it follows at once is a line of a table of contents.
        let level =
            level.filter(|level| blocks.get(place + 1).is_some_and(|next| next.0.is_none_or(|next| next > *level)));
        let tag = level.map_or("p".into(), |level| format!("h{level}"));
        let is_prose = lines[..lines.len() - 1].iter().all(|line| line.trim().chars().count() >= WRAPPED);
        let lines: Vec<_> = lines.iter().map(encode_text).collect();
        html.push_str(&format!("<{tag}>{}</{tag}>", lines.join(if is_prose { "\n" } else { "<br>" })));
    }
    html
}
