//! Markdown's words and its pictures.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// The text as a reader sees it: blank lines between blocks, tabs between cells, and no pictures or addresses.
pub fn plain(markdown: &str) -> String {
    let (mut text, mut within_images) = (String::with_capacity(markdown.len()), 0);
    for event in parse(markdown) {
        match event {
            Event::Start(Tag::Image { .. }) => within_images += 1,
            Event::End(TagEnd::Image) => within_images -= 1,
            _ if within_images > 0 => {}
            Event::Text(words) | Event::Code(words) | Event::Html(words) => text.push_str(&words),
            Event::InlineHtml(tag) => match tag.trim_matches(['<', '>', '/']).split(' ').next() {
                Some("br") => text.push(' '),
                Some("a" | "u" | "s" | "sub" | "sup") => {}
                // Such as the end of `Vec<String>`.
                _ => text.push_str(&tag),
            },
            Event::SoftBreak => text.push(' '),
            Event::End(TagEnd::TableCell) => text.push('\t'),
            Event::HardBreak | Event::Start(Tag::Item) | Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                end_with(&mut text, "\n");
            }
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_) | Tag::Heading { .. })
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock)
            | Event::End(TagEnd::List(_) | TagEnd::Table) => end_with(&mut text, "\n\n"),
            _ => {}
        }
    }
    text.truncate(text.trim_end().len());
    text
}

/// Puts `gap` in the place of the white space at the end, unless that is a wider break.
fn end_with(text: &mut String, gap: &str) {
    if !text.ends_with("\n\n") {
        text.truncate(text.trim_end().len());
        text.push_str(if text.is_empty() { "" } else { gap });
    }
}

/// Each picture's address, and where in the text that is written.
pub fn images(markdown: &str) -> Vec<(String, Range<usize>)> {
    let mut images: Vec<(String, Range<usize>)> = Vec::new();
    for (event, whole) in parse(markdown).into_offset_iter() {
        if let Event::Start(Tag::Image { dest_url, .. }) = event
            && let Some(opening) = markdown[whole.clone()].rfind("](")
            && markdown[whole.clone()].ends_with(')')
            && images.last().is_none_or(|(_, earlier)| earlier.end <= whole.start)
        {
            images.push((dest_url.into_string(), whole.start + opening + 2..whole.end - 1));
        }
    }
    images
}

/// Gives pictures the addresses that `replacement` has for them.
pub fn with_images(markdown: &str, replacement: impl Fn(&str) -> Option<String>) -> String {
    let (mut changed, mut copied) = (String::with_capacity(markdown.len()), 0);
    for (address, place) in images(markdown) {
        if let Some(new) = replacement(&address) {
            changed.extend([&markdown[copied..place.start], &new]);
            copied = place.end;
        }
    }
    changed + &markdown[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_keeps_words_and_breaks_and_drops_marks() {
        let markdown = "# Tea\n\nA **green** [leaf](http://a/b)![alt](c) in `Vec<u8>` or Box<T>.\n\n- one\n- two\n\n\
                        | a | b |\n|---|---|\n| 1 | 2 |\n\n```\nlet x;\n```";
        assert_eq!(plain(markdown), "Tea\n\nA green leaf in Vec<u8> or Box<T>.\n\none\ntwo\n\na\tb\n1\t2\n\nlet x;");
    }

    #[test]
    fn any_text_can_have_its_images_replaced() {
        let mut random = fastrand::Rng::with_seed(4);
        let pieces = ["![é](a)", "![", "](", ")", "[", "]", "`", "\n\n", "\\", " \"t\"", "<", "|", "[r]: a\n", "![r]"];
        for _ in 0..3000 {
            let markdown: String = (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
            assert_eq!(with_images(&markdown, |_| None), markdown);
            let replaced = with_images(&markdown, |_| Some("new".into()));
            assert_eq!(replaced.matches("](new)").count(), images(&markdown).len(), "{markdown:?}");
        }
    }
}
