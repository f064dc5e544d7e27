//! A plain list of links. A line may also have a bullet, and a title before or after its link.

use std::io::{BufRead, Seek};

use anyhow::Result;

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

/// Each address with its title, which may be empty.
fn links_in(line: &str) -> Vec<(&str, &str)> {
    let is_bullet = |word: &str| {
        matches!(word, "-" | "*" | "+" | "•") || word.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u32>().is_ok())
    };
    let line = line.trim();
    let line = line.split_once(' ').filter(|(word, _)| is_bullet(word)).map_or(line, |(_, rest)| rest.trim_start());
    if let Some((title, url)) = line.strip_prefix('[').and_then(|link| link.strip_suffix(')')?.rsplit_once("](")) {
        return vec![(url, title)];
    }
    let words = || line.split_whitespace().map(bare);
    if words().all(|word| word.contains("://")) {
        return words().map(|url| (url, "")).collect();
    }
    let leading = line.split_once(char::is_whitespace);
    let trailing = line.rsplit_once(char::is_whitespace).map(|(title, url)| (url, title));
    let titled = leading.into_iter().chain(trailing).map(|(url, title)| (bare(url), title));
    titled.filter(|(url, _)| is_link(url)).take(1).collect()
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
}
