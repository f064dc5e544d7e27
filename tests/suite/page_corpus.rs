//! Real pages, served from loopback: their articles, prices, recipes and charsets.

use std::{collections::HashMap, fs, path::Path};

use dom_query::{Document, NodeRef};
use pulldown_cmark::{Options, Parser, html::push_html};
use serde_json::{Value, json};
use teak_tests::{Answer, Site, corpus};

use crate::{
    pages::{link, read_link, reader_of},
    pins::assert_holds,
};

/// Elements that may stand inside a word.
pub const INLINE: &str =
    "a abbr b big cite code del dfn em font i ins kbd mark q s samp small span strong sub sup time tt u var";

/// Has each folder's page at `/<folder>`, and nothing that the pages refer to.
fn serve(pages: &Path, content_type: &'static str) -> Site {
    let folders = fs::read_dir(pages).unwrap().flatten();
    let sources: HashMap<_, _> = folders
        .map(|folder| (format!("/{}", folder.file_name().to_string_lossy()), folder.path().join("source.html")))
        .collect();
    Site::serve(move |visit| match sources.get(&visit.path).and_then(|source| fs::read(source).ok()) {
        Some(bytes) => Answer::new(200, content_type, bytes),
        None => Answer::status(404),
    })
}

fn gather_text(node: &NodeRef, text: &mut String) {
    if node.is_text() {
        text.push_str(&node.text());
        return;
    }
    let is_inline =
        node.node_name().is_some_and(|name| INLINE.split(' ').any(|known| name.eq_ignore_ascii_case(known)));
    let gap = if is_inline { "" } else { " " };
    text.push_str(gap);
    node.children().iter().for_each(|child| gather_text(child, text));
    text.push_str(gap);
}

/// How often each word is shown. A word is a run of letters and digits in lower case, or one CJK character.
fn words(html: &str) -> HashMap<String, usize> {
    let (document, mut text, mut spaced) = (Document::from(html), String::new(), String::new());
    gather_text(&document.root(), &mut text);
    for c in text.to_lowercase().chars() {
        match c {
            '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' => spaced.extend([' ', c, ' ']),
            _ => spaced.push(c),
        }
    }
    let mut counts = HashMap::new();
    for word in spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        *counts.entry(word.to_owned()).or_default() += 1;
    }
    counts
}

/// Precision, recall and F1 over words, repeats included. The Markdown is rendered, so both sides are counted alike.
fn score(markdown: &str, expected_html: &str) -> [f64; 3] {
    let mut html = String::new();
    push_html(&mut html, Parser::new_ext(markdown, Options::ENABLE_TABLES));
    let (found, expected) = (words(&html), words(expected_html));
    let shared: usize = found.iter().map(|(word, &count)| count.min(expected.get(word).copied().unwrap_or(0))).sum();
    let [found, expected] = [found, expected].map(|counts| counts.values().sum::<usize>());
    [(shared, found), (shared, expected), (2 * shared, found + expected)]
        .map(|(part, all)| part as f64 / all.max(1) as f64)
}

#[test]
fn the_score_counts_shown_words_and_their_repeats() {
    assert_eq!(score("**Sp**ring [tide](/not/counted) 春天", "<p>spring</p><p>Tide, 天春</p>"), [1.0; 3]);
    assert_eq!(score("tide tide tide ferry", "<p>Tide tables for walkers</p>"), [0.25; 3]);
    assert_eq!(score("", "<p>Tide</p>"), [0.0; 3]);
}

#[test]
fn the_articles_of_real_pages_reach_a_mean_word_f1_of_95_percent() {
    let Some(pages) = corpus().map(|corpus| corpus.join("pages")) else { return };
    let site = serve(&pages, "text/html; charset=utf-8");
    let (_stack, user) = reader_of(&site);
    let folders =
        fs::read_dir(&pages).unwrap().flatten().filter(|folder| folder.path().join("expected.html").is_file());
    let mut names: Vec<_> = folders.map(|folder| folder.file_name().into_string().unwrap()).collect();
    names.sort();
    assert_eq!(names.len(), 20);

    let ids: Vec<_> = names.iter().map(|name| link(&user, &site, &format!("/{name}"))).collect();
    user.settle();

    let mut mean = 0.0;
    for (name, id) in names.iter().zip(&ids) {
        // A page with no article scores 0.
        let article = user.get(&format!("/v1/cards/{id}/content?kind=article")).body;
        let expected = fs::read_to_string(pages.join(name).join("expected.html")).unwrap();
        let [precision, recall, f1] = score(article["text"].as_str().unwrap_or_default(), &expected);
        println!("{name:20} precision {precision:.3}  recall {recall:.3}  F1 {f1:.3}");
        mean += f1 / names.len() as f64;
    }
    println!("mean F1 {mean:.4}");
    assert!(mean >= 0.95, "{mean}");
}

#[test]
fn real_pages_give_their_prices_recipes_and_declared_charsets() {
    let Some(pages) = corpus().map(|corpus| corpus.join("pages")) else { return };
    let site = serve(&pages, "text/html");
    let (_stack, user) = reader_of(&site);
    let expected: Value = serde_json::from_slice(&fs::read(pages.join("expected.json")).unwrap()).unwrap();

    for (name, facts) in expected.as_object().unwrap() {
        let id = read_link(&user, &site, &format!("/{name}"));

        let card = user.card(&id);
        assert_eq!(card["metadataStatus"], "completed", "{name}");
        if let Some(price) = facts["price"].as_str() {
            let price = json!({ "amount": price.parse::<f64>().unwrap(), "currency": facts["currency"] });
            assert_eq!(card["linkPrice"], price, "{name}");
        }
        if facts["recipeName"].is_string() {
            assert_holds(&card, json!({ "linkCategory": "recipe", "linkPreviewTitle": facts["recipeName"] }));
            let listed = card["linkFacts"].as_array().unwrap().iter().find(|fact| fact["label"] == "Ingredients");
            let count = listed.map_or(0, |fact| fact["value"].as_str().unwrap().lines().count());
            assert_eq!(facts["ingredientsInJsonLd"], count, "{name}");
        }
        if facts["declared"] == true {
            let text = user.text(&id, "article");
            assert!(text.contains(facts["phrase"].as_str().unwrap()) && !text.contains('\u{fffd}'), "{name}: {text}");
        }
    }
}
