//! Omnivore's ZIP: lists of pages, and each page's article and highlights in files named by its slug.

use anyhow::{Context, Result};
use serde_json::Value;

use super::Zip;
use crate::{
    import::{
        Sink,
        entry::{Highlight, Item},
        json,
    },
    page,
};

pub fn is_list(path: &str) -> bool {
    path.starts_with("metadata_") && path.ends_with(".json")
}

pub fn read(zip: &mut Zip, sink: &mut Sink) -> Result<()> {
    let mut lists: Vec<String> = zip.paths().filter(|path| is_list(path)).cloned().collect();
    let is_own = |path: &&String| is_list(path) || path.starts_with("content/") || path.starts_with("highlights/");
    for path in zip.paths().filter(|path| !is_own(path)) {
        sink.warn(format!("{path:.200} is no part of Omnivore's export, and was left out"));
    }
    // Their numbers are not padded.
    lists.sort_by_key(String::len);
    for path in lists {
        let mut pages = zip.unpack(&path)?;
        json::push_each(&mut pages, "/*", sink, |saved| item(saved, zip)).context(path)?;
    }
    Ok(())
}

fn item(saved: &Value, zip: &mut Zip) -> Result<Item> {
    let mut item = json::omnivore::item(saved)?;
    let slug = saved["slug"].as_str().unwrap_or_default();
    let [html, marks] = [format!("content/{slug}.html"), format!("highlights/{slug}.md")].map(|path| {
        let text = zip.has(&path).then(|| zip.text(&path))?;
        text.map_err(|fault| item.remarks.push(format!("{path} was left out: {fault:#}"))).ok()
    });
    item.article = html.and_then(|html| page::saved_article(&html, item.url.as_deref()?));
    add_highlights(&mut item, &marks.unwrap_or_default());
    Ok(item)
}

/// Each is a block quote, followed by its labels and note. What comes before the first is a note on the page.
fn add_highlights(item: &mut Item, markdown: &str) {
    for paragraph in markdown.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty()) {
        if paragraph.starts_with('>') {
            let lines: Vec<&str> = paragraph.lines().map(|line| line.trim_start_matches('>').trim()).collect();
            // The quote is Markdown, and is to be found again among the article's words.
            item.highlights.push(Highlight { quote: crate::markdown::plain(&lines.join("\n")), note: None });
        } else {
            let note = item.highlights.last_mut().map_or(&mut item.notes, |highlight| &mut highlight.note);
            *note = Some(note.take().map_or_else(|| paragraph.to_owned(), |start| format!("{start}\n\n{paragraph}")));
        }
    }
    item.highlights.retain(|highlight| !highlight.quote.is_empty() || highlight.note.is_some());
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::import::zipped::tests::zip_of;

    #[test]
    fn a_page_gets_its_article_highlights_and_notes() {
        let mut zip = zip_of(&[
            ("content/tea.html", "<p>Steep <a href=\"/leaf\">it</a>.</p>"),
            ("highlights/tea.md", "On the page\n\n\n\n> Steep **it** \n\nBriefly\n\n> Pour "),
        ]);
        let item = item(&json!({ "slug": "tea", "url": "https://example.com/tea" }), &mut zip).unwrap();
        assert_eq!(item.article.as_deref(), Some("Steep [it](https://example.com/leaf)."));
        assert_eq!(item.notes.as_deref(), Some("On the page"));
        let marks: Vec<_> = item.highlights.iter().map(|mark| (mark.quote.as_str(), mark.note.as_deref())).collect();
        assert_eq!(marks, [("Steep it", Some("Briefly")), ("Pour", None)]);
    }
}
