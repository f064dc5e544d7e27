//! A plain list of links. A line may also have a bullet, and a title before or after its link.

use std::{
    io::{BufRead, Seek},
    sync::LazyLock,
};

use anyhow::Result;
use regex::Regex;

use super::{Item, NOT_UTF8, Sink, filled, wrong_kind};

/// What stands between a link and its title, or is left of a spreadsheet's empty row.
const FILLER: &[char] = &[' ', '\t', '|', '-', '–', '—', ':', ',', ';'];

/// Whether a text is one web address and nothing else. Core judges the address itself.
pub fn is_link(text: &str) -> bool {
    let is_web = |scheme: &str| scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http");
    text.split_once("://").is_some_and(|(scheme, rest)| is_web(scheme) && !rest.contains(char::is_whitespace))
}

pub fn read(input: &mut (impl BufRead + Seek), sink: &mut Sink) -> Result<&'static str> {
    let has_link = |line: Vec<u8>| links_in(&String::from_utf8_lossy(&line)).iter().any(|(url, _)| is_link(url));
    if !(&mut *input).split(b'\n').map_while(Result::ok).any(has_link) {
        return Err(wrong_kind("the file has neither a URL column nor a line with a link"));
    }
    input.rewind()?;
    for (line, row) in input.split(b'\n').zip(1..) {
        let bytes = line?;
        let Ok(line) = str::from_utf8(&bytes) else {
            sink.push_failure(row, &String::from_utf8_lossy(&bytes), NOT_UTF8)?;
            continue;
        };
        let links = links_in(line);
        if links.is_empty() && !line.trim().trim_matches(FILLER).is_empty() {
            sink.push_failure(row, line, "the line is not a link")?;
        }
        for (url, title) in links {
            let content = filled(title.trim_matches(FILLER));
            sink.push_card(row, Item { url: Some(url.into()), content, ..Item::default() })?;
        }
    }
    // It is also a table of one column.
    Ok(sink.source_among("links", &["csv"]))
}

static MARKDOWN_LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(((?:[^\s()]|\([^\s()]*\))+)\)").expect("the pattern is valid")
});

/// Each address with its title, which may be empty.
fn links_in(line: &str) -> Vec<(&str, &str)> {
    let is_bullet = |word: &str| {
        matches!(word, "-" | "*" | "+" | "•") || word.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u32>().is_ok())
    };
    let line = line.trim();
    let line = line.split_once(' ').filter(|(word, _)| is_bullet(word)).map_or(line, |(_, rest)| rest.trim_start());
    let marked = MARKDOWN_LINK.captures_iter(line).map(|link| link.extract()).map(|(_, [title, url])| (url, title));
    let marked: Vec<_> = marked.collect();
    if !marked.is_empty() {
        return marked;
    }
    let words = || line.split_whitespace().flat_map(joined_links).map(bare);
    if words().all(|word| word.contains("://")) || words().filter(|word| is_link(word)).count() > 1 {
        return words().filter(|word| word.contains("://")).map(|url| (url, "")).collect();
    }
    let leading = line.split_once(char::is_whitespace);
    let trailing = line.rsplit_once(char::is_whitespace).map(|(title, url)| (url, title));
    let titled = leading.into_iter().chain(trailing).map(|(url, title)| (bare(url), title));
    titled.filter(|(url, _)| is_link(url)).take(1).collect()
}

/// Parts a word where a comma or a semicolon stands right before an address.
fn joined_links(word: &str) -> impl Iterator<Item = &str> {
    let starts = word.match_indices([',', ';']).map(|(at, _)| at + 1);
    let starts = starts.filter(|&at| ["http://", "https://"].iter().any(|scheme| word[at..].starts_with(scheme)));
    starts.chain([word.len()]).scan(0, |start, end| Some(&word[std::mem::replace(start, end)..end]))
}

fn bare(word: &str) -> &str {
    word.trim_end_matches([',', ';']).trim_matches(['<', '>', '"'])
}

#[cfg(test)]
mod tests {
    use crate::import::{Body, testing::*};

    #[test]
    fn each_line_is_a_link_or_fails_alone() {
        let entries = entries(
            "https://example.com/@1,2,3z\n\nno link\n- [Two](https://example.com/2)\n\
             https://example.com/3 | Three | Site\nFour: <https://example.com/4>\nftp://example.com/5",
        );
        assert_eq!((entries[1].row, matches!(entries[1].body, Body::Failed(_))), (Some(3), true));
        let labels: Vec<_> = entries.iter().map(|entry| entry.label.as_str()).collect();
        let expected = ["https://example.com/@1,2,3z", "no link", "Two", "Three | Site", "Four", "ftp://example.com/5"];
        assert_eq!(labels, expected);
        assert_eq!(item(&entries[4]).url.as_deref(), Some("https://example.com/4"));
    }

    #[test]
    fn no_link_of_a_line_is_lost() {
        for line in [
            "[A](http://a/1) and [B [c]](http://a/(2))",
            "http://a/1 http://a/(2) two links",
            "http://a/1,http://a/(2)",
        ] {
            assert_eq!(
                super::links_in(line).iter().map(|(url, _)| *url).collect::<Vec<_>>(),
                ["http://a/1", "http://a/(2)"]
            );
        }
    }
}
