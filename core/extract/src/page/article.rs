//! The part of a page that is there to be read, as Markdown.

use anyhow::Result;
use dom_query::Document;
use dom_smoothie::{Config, Readability};
use htmd::{
    HtmlToMarkdown,
    options::{BulletListMarker, Options},
};
use url::Url;

use super::{absolute, line};

#[derive(Default)]
pub struct Article {
    pub markdown: String,
    pub author: Option<String>,
    /// It has paragraphs, and is not a home page or an index.
    pub is_prose: bool,
}

pub fn of(document: Document, base: &Url) -> Result<Article> {
    // A code block's class names its language.
    let config = Config { keep_classes: true, ..Config::default() };
    let mut readability = Readability::with_document(document, Some(base.as_str()), Some(config))?;
    let is_prose = readability.is_probably_readable();
    let Ok(found) = readability.parse() else { return Ok(Article::default()) };
    let markdown = as_markdown(&Document::from(found.content), base)?;
    Ok(Article { markdown, author: found.byline.as_deref().and_then(line), is_prose })
}

pub fn as_markdown(article: &Document, base: &Url) -> Result<String> {
    tidy(article, base);
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder().options(options).skip_tags(vec!["script", "style", "svg"]).build();
    Ok(converter.convert(&*article.html())?.trim().into())
}

/// Leaves only what Markdown can say, and only addresses on the web.
fn tidy(article: &Document, base: &Url) {
    for image in article.select("img").nodes() {
        let is_counter = ["width", "height"].iter().any(|side| matches!(image.attr(side).as_deref(), Some("0" | "1")));
        match image.attr("src").and_then(|source| absolute(base, &source)).filter(|_| !is_counter) {
            Some(source) => image.set_attr("src", &source),
            None => image.remove_from_parent(),
        }
    }
    for link in article.select("a[href]").nodes() {
        match link.attr("href").and_then(|target| absolute(base, &target)) {
            Some(target) => link.set_attr("href", &target),
            None => link.rename("span"),
        }
    }
    article.select("[title]").remove_attr("title");
    for block in article.select("pre:not(:has(code))").nodes() {
        block.set_html(format!("<code>{}</code>", block.inner_html()));
    }
    // Innermost first. A cell in Markdown holds one line, so a table that only lays out blocks gives way to them.
    for table in article.select("table").iter().collect::<Vec<_>>().iter().rev() {
        if table.select("table, pre, h1, h2, h3, blockquote, p + p, br + br").exists()
            || table.select("td, th").length() < 2
        {
            let own = "thead, tbody, tfoot, tr, td, th, caption";
            let mut parts = table.children().filter(own);
            table.rename("div");
            while parts.exists() {
                let inner = parts.children().filter(own);
                parts.rename("div");
                parts = inner;
            }
        }
    }
}
