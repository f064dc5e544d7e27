//! Offsets hold in any script, and after the text has changed. `TEAK_TEST_SEED` tries other texts.

use fastrand::Rng;
use serde_json::json;
use teak_tests::{Answer, Site, Stack};

use super::{distinct, passages, span};
use crate::{
    account::random::seeds,
    books::{Book, samples::Epub},
    oauth::text,
    pages::{FERRY, TIDES, page, picture, read_link, reader_of},
    pins::edit,
    refresh::refresh,
    samples::{BLUE, pdf, read},
};

/// Their lengths differ in bytes, UTF-16 units, characters and graphemes, and some change when folded or normalised.
const WORDS: [&str; 16] = [
    "rope",
    "Café",
    "cafe\u{301}",
    "z\u{351}\u{327}a\u{30a}\u{323}",
    "İstanbul",
    "Straße",
    "ﬁord",
    "Ωκεανός",
    "学习编程",
    "مَرْحَبًا",
    "क्षत्रिय",
    "ภาษาไทย",
    "\u{1112}\u{1161}\u{11ab}",
    "👩\u{200d}👩\u{200d}👧",
    "🇳🇴🌊",
    "𝔘𝔫𝔦\u{a0}1\u{fe0f}\u{20e3}",
];
const ENDINGS: [&str; 7] = [". ", "! ", "。", "؟ ", "… ", ".\r\n", ".\n\n"];

/// Each sentence has `word` somewhere, and the last has `terminus` too. One runs on for longer than a passage.
fn medley(rng: &mut Rng, word: &str, sentences: usize) -> String {
    let (mut medley, endless) = (String::new(), rng.usize(..sentences));
    for number in 0..sentences {
        let length = if number == endless { 500 } else { rng.usize(1..25) };
        let mut words: Vec<_> = (0..length).map(|_| WORDS[rng.usize(..WORDS.len())]).collect();
        words.insert(rng.usize(..length), word);
        medley += &format!("A {}{}", words.join(" "), ENDINGS[rng.usize(..ENDINGS.len())]);
    }
    medley + &format!("\n\nThe {word} is at the terminus.")
}

#[test]
fn a_passage_is_an_exact_slice_in_any_script_also_after_an_edit_or_a_new_file() {
    let stack = Stack::start();
    for seed in seeds(&[1, 2]) {
        let (user, rng) = (stack.user(), &mut Rng::with_seed(seed));
        let epub = |rng: &mut Rng, word: &str| {
            let body = format!("<p>{}</p>", medley(rng, word, 500).replace("\n\n", "</p><p>"));
            Epub::of("Medley", &[("Only", body.as_str())]).bytes()
        };
        let note = user.note(&format!("\u{feff} \t\n{}\n ", medley(rng, "lantern", 40)));
        user.save(json!({ "cardType": "quote", "content": medley(rng, "lantern", 3) }));
        let book = Book::add(&user, "medley.epub", &epub(rng, "lantern"));
        assert!(user.chapter_parts(&book.id, "1-only").len() > 1, "seed {seed}: offsets should run across parts");
        let cited = |word: &str, source: &str| {
            let found = passages(&user, word, &[("sources", source), ("limit", "12")]);
            assert!(found.iter().all(|passage| text(passage, "text").contains(word)), "seed {seed}: {found:?}");
            found
        };

        assert_eq!(distinct(&cited("lantern", "card"), "id").len(), 2, "seed {seed}");
        assert_eq!((cited("terminus", "card,book").len(), cited("lantern", "book").len()), (3, 12), "seed {seed}");
        for word in ["Ωκεανός", "学习编程"] {
            assert!(!passages(&user, word, &[("limit", "3")]).is_empty(), "seed {seed}: {word}");
        }

        let longer = medley(rng, "beacon", 10) + &user.text(&note, "content");
        edit(&user, &note, json!({ "content": longer }));
        book.replace_with(&epub(rng, "beacon"));

        assert_eq!(distinct(&cited("beacon", "card"), "id"), [note.as_str()], "seed {seed}");
        assert_eq!(distinct(&cited("lantern", "card"), "id").len(), 2, "seed {seed}");
        assert_eq!((cited("terminus", "book").len(), cited("lantern", "book").len()), (1, 0), "seed {seed}");
    }
}

#[test]
fn offsets_into_an_article_count_its_pictures_as_served_and_follow_a_refresh() {
    let site = Site::serve(|visit| match visit.path.as_str() {
        "/walk" => {
            let news =
                if visit.number == 1 { "🌊 The walrus is here." } else { "Très tôt, the heron came instead." };
            let pictured = format!(r#"<p>{TIDES} <img src="/map.png" alt="Carte 🗺"> <img src="/lost.png"></p>"#);
            let plain = format!("<p>{TIDES}</p>").repeat(8);
            let last = format!(r#"<p>{FERRY} <img src="/map.png" alt="Again"> So it goes.</p>"#);
            Answer::html(page("<title>Walks</title>", &format!("<p>{news} {TIDES}</p>{pictured}{plain}{last}")))
        }
        "/map.png" => picture(BLUE),
        _ => Answer::status(404),
    });
    let (_stack, user) = reader_of(&site);
    let link = read_link(&user, &site, "/walk");
    let document = read(&user, "almanac.pdf", &pdf(&["The almanac gives the hour of each flood."]));

    let mut is_first = true;
    for (present, absent) in [("walrus", "heron"), ("heron", "walrus")] {
        let article = user.text(&link, "article");
        let first_picture = article.split_once("token=").expect("a picture is our own copy").0.chars().count();
        let found = passages(&user, "pier", &[]);
        assert_eq!((distinct(&found, "id"), distinct(&found, "kind")), (vec![link.as_str()], vec!["article"]));
        assert!(text(&found[0], "text").contains("pier") && span(&found[0]).1 > first_picture, "{found:?}");
        assert!(passages(&user, "causeway", &[]).len() > 1);
        assert_eq!((passages(&user, present, &[]).len(), passages(&user, absent, &[]).len()), (1, 0));

        if std::mem::take(&mut is_first) {
            refresh(&user, &link).status(202);
            user.settle();
        }
    }
    let found = passages(&user, "flood", &[]);
    assert_eq!((distinct(&found, "id"), distinct(&found, "kind")), (vec![document.as_str()], vec!["document"]));
}
