//! What a page's head says: Open Graph, and the older tags.

use std::collections::HashMap;

use dom_query::Document;

use super::{Fact, Preview, Price, Stated, category, line};

pub struct Tags {
    /// The first value under each name, which is in lower case.
    values: HashMap<String, String>,
}

impl Tags {
    pub fn of(document: &Document) -> Self {
        let mut values = HashMap::new();
        for tag in document.select("meta[content]").nodes() {
            let names = ["property", "name"].into_iter().filter_map(|attribute| tag.attr(attribute));
            for (name, value) in names.zip(std::iter::repeat(tag.attr_or("content", ""))) {
                if !value.trim().is_empty() {
                    values.entry(name.trim().to_lowercase()).or_insert_with(|| value.into());
                }
            }
        }
        let icon = document.select_single("link[rel~=icon i][href], link[rel=apple-touch-icon][href]").attr("href");
        values.extend(icon.map(|icon| ("<icon>".into(), icon.into())));
        values.insert("<title>".into(), document.select_single("title:not(svg title)").text().into());
        Self { values }
    }

    fn raw(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| self.values.get(*name).cloned())
    }

    fn first(&self, names: &[&str]) -> Option<String> {
        line(&self.raw(names)?)
    }

    pub fn title(&self) -> String {
        self.first(&["<title>"]).unwrap_or_default()
    }

    pub fn icon(&self) -> Option<String> {
        self.raw(&["<icon>"])
    }

    pub fn open_graph(&self) -> Stated {
        let currency = self.first(&["product:price:currency", "og:price:currency", "product:price_currency"]);
        let amount = self.first(&["product:price:amount", "og:price:amount", "product:price"]);
        let facts = [("Brand", ["product:brand", "og:brand"]), ("ISBN", ["book:isbn", "books:isbn"])];
        let facts = facts.map(|(label, names)| Some(Fact { label: label.into(), value: self.first(&names)? }));
        let preview = Preview {
            title: self.first(&["og:title"]),
            description: self.first(&["og:description"]),
            site_name: self.first(&["og:site_name"]),
            // Often the address of a profile.
            author: self.first(&["article:author", "book:author"]).filter(|author| !author.contains("://")),
            publisher: self.first(&["article:publisher"]).filter(|publisher| !publisher.contains("://")),
            published_at: self.first(&["article:published_time", "book:release_date", "video:release_date"]),
            category: self.first(&["og:type"]).and_then(|kind| category::of_open_graph(&kind)).map(Into::into),
            price: amount.and_then(|amount| Price::read(&amount, currency.as_deref())),
            facts: facts.into_iter().flatten().collect(),
        };
        Stated { preview, image: self.raw(&["og:image:secure_url", "og:image", "og:image:url"]) }
    }

    pub fn plain(&self) -> Stated {
        let is_paper = self.raw(&["citation_title"]).is_some();
        let preview = Preview {
            title: self.first(&["citation_title", "twitter:title", "<title>"]),
            description: self.first(&["description", "twitter:description"]),
            site_name: self.first(&["application-name"]),
            author: self.first(&["author", "citation_author", "dc.creator"]),
            publisher: self.first(&["publisher", "citation_journal_title", "dc.publisher"]),
            published_at: self.first(&["citation_publication_date", "citation_date", "dc.date", "date"]),
            category: is_paper.then(|| "research".into()),
            ..Preview::default()
        };
        Stated { preview, image: self.raw(&["twitter:image", "twitter:image:src"]) }
    }
}
