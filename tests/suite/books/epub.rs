//! What is read from an EPUB: its details, its chapters, their text and their markup.

use dom_query::Document;
use serde_json::json;
use teak_tests::{Answer, Site, Stack, Visit, download};

use super::{
    Book, assert_keys, column,
    samples::{Epub, entry, page},
};
use crate::{
    oauth::text,
    pins::assert_holds,
    samples::{BLUE, RED, is_near, png, rendition},
};

#[test]
fn both_versions_give_their_details_and_cover_and_follow_escaped_names() {
    let stack = Stack::start();
    let user = stack.user();
    let entries = [("Part%20One.xhtml", "Part One"), ("%C3%89t%C3%A9.xhtml", "Été"), ("end.xhtml", "?")];
    let common = || {
        Epub::new("Salt &amp; Rope", "fr")
            .by("Harbour Board")
            .by("Pilots’ Guild")
            .metadata("<dc:description>A year afloat.</dc:description><dc:subject>Sailing</dc:subject>")
            .metadata("<dc:date>1911-05-02</dc:date>")
            .naming(entries[0].0)
            .naming(entries[1].0)
            .page("end.xhtml", "<p>The boats come in.</p>")
            .file("OPS/Été.xhtml", page("<p>The boats are out.</p>"))
            .file("OPS/Part One.xhtml", page("<p>The boats are tarred.</p>"))
    };
    let (cover, picture) = (r#"id="art" media-type="image/png""#, png(&[RED]));
    let second = common().ncx(&entries).metadata(r#"<meta name="cover" content="art"/>"#);
    let third = common().contents(&entries.map(|(href, label)| entry(href, label, "")).concat());

    for (epub, slug) in [
        (second.item("art.png", cover, picture.clone()), "salt-rope"),
        (third.item("art.png", &format!(r#"{cover} properties="cover-image""#), picture), "salt-rope-2"),
    ] {
        let book = Book::add(&user, "salt.epub", &epub.bytes());

        let mut found = book.ask("get_my_book");
        let chapters = found["chapters"].take();
        let expected = json!({
            "source": "userbook", "bookId": book.id, "title": "Salt & Rope", "slug": slug, "language": "fr",
            "author": "Harbour Board, Pilots’ Guild", "description": "A year afloat.", "genre": "Sailing",
            "publishedYear": 1911, "totalWordCount": 12, "status": "Ready", "rendersAsOriginalPdf": false,
            "chapters": null,
        });
        assert_eq!(found, expected);
        assert_keys(&chapters[0], "chapterId chapterNumber slug title wordCount");
        assert_eq!(column(&chapters, "slug"), json!(["1-part-one", "2-été", "section-3"]));
        assert_eq!(column(&chapters, "chapterNumber"), json!([1, 2, 3]));
        assert_eq!(column(&chapters, "wordCount"), json!([4, 4, 4]));
        assert_eq!(book.texts(), ["The boats are tarred.", "The boats are out.", "The boats come in."]);
        assert!(is_near(rendition(&book.details(), "coverUrl").get_pixel(1, 1), RED));
    }
}

#[test]
fn chapters_follow_the_contents_within_a_file_and_across_files() {
    let stack = Stack::start();
    let shared = r#"<div><h2 id="a">Ebb</h2><p>Mud shows.</p><section><h2><a id="b"/>Flood</h2><p>Mud hides.</p>
        </section><h2 id="c">Slack</h2><p>Nothing moves.</p></div>"#;
    let nested = r#"<h2>Chapter 4</h2><p>We sound.</p><h3 id="deep">Deeps</h3><p>No bottom.</p>"#;
    let entries = [
        entry("shared.xhtml#a", "Ebb", ""),
        entry("shared.xhtml#b", "Flood", ""),
        entry("shared.xhtml#c", "Slack", ""),
        entry("part.xhtml", "Part Two", &entry("nested.xhtml", "Chapter 4", &entry("nested.xhtml#deep", "Deeps", ""))),
        entry("blank.xhtml", "Plate", ""),
    ];
    let epub = Epub::new("Soundings", "en")
        .page("dedication.xhtml", "<p>For the pilots.</p>")
        .page("shared.xhtml", shared)
        .page("more.xhtml", "<p>Still nothing.</p>")
        .page("last.xhtml", "<p>Then a ripple.</p>")
        .page("part.xhtml", "<h1>Part Two</h1>")
        .page("nested.xhtml", nested)
        .page("blank.xhtml", "<div> </div>")
        .contents(&entries.concat());

    let book = Book::add(&stack.user(), "soundings.epub", &epub.bytes());

    let expected = [
        "For the pilots.",
        "Ebb\n\nMud shows.",
        "Flood\n\nMud hides.",
        "Slack\n\nNothing moves.\n\nStill nothing.\n\nThen a ripple.",
        "Part Two\n\nChapter 4\n\nWe sound.\n\nDeeps\n\nNo bottom.",
    ];
    assert_eq!(book.texts(), expected);
    assert_eq!(book.chapters("title")[..4], ["Front matter", "Ebb", "Flood", "Slack"]);
}

#[test]
fn sloppy_markup_and_missing_contents_lose_nothing() {
    let stack = Stack::start();
    let user = stack.user();
    let first = r#"<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/><style/></head>
        <body><h1>Ebb</h1><p>Caf&eacute; &mdash; open&hellip;</p><p>Shut at <b>six</b>.</p></body></html>"#;
    let second = "<HTML><BODY><H1>Flood</H1><P>Fish & chips<p class=last>Salt <i>and vinegar</div>";
    let sloppy = || {
        let epub = Epub::new("Sloppy", "en").naming("a.html").naming("b.html");
        epub.file("OPS/a.html", format!("\u{feff}{first}")).file("OPS/b.html", second)
    };
    let texts = ["Ebb\n\nCafé — open…\n\nShut at six.", "Flood\n\nFish & chips\n\nSalt and vinegar"];

    let without = Book::add(&user, "without.epub", &sloppy().bytes());
    let dangling = [entry("a.html", "Ebb", ""), entry("gone.html", "Gone", ""), entry("b.html#nowhere", "Flood", "")];
    let misleading = Book::add(&user, "misleading.epub", &sloppy().contents(&dangling.concat()).bytes());

    assert_eq!(without.chapters("title"), ["Ebb", "Flood"]);
    assert_eq!(without.texts(), texts);
    assert_eq!(misleading.texts().join("\n\n"), texts.join("\n\n"));
}

#[test]
fn verse_code_ruby_and_right_to_left_text_keep_their_shape() {
    let stack = Stack::start();
    let user = stack.user();
    let verse = "<p>The   sea is\n  grey,<br/>\n the cafe\u{301} shut.</p><pre>haul away\nmake fast</pre>";
    let ruby = "<p><ruby>灯台<rp>（</rp><rt>とうだい</rt><rp>）</rp></ruby>が見える。</p>";
    let mixed = Book::add(&user, "mixed.epub", &Epub::of("Mixed", &[("Verse", verse), ("港町", ruby)]).bytes());
    let arabic = Epub::new("الميناء", "ar").right_to_left().page("a.xhtml", r#"<p dir="rtl">عاد القارب عام 1911</p>"#);
    let arabic = Book::add(&user, "arabic.epub", &arabic.bytes());

    let expected = ["Verse\n\nThe sea is grey,\nthe café shut.\n\nhaul away\nmake fast", "港町\n\n灯台が見える。"];
    assert_eq!(mixed.texts(), expected);
    let markup = Document::from(text(&mixed.markup("2-港町"), "html"));
    assert_eq!(markup.select("ruby rt").text().trim(), "とうだい");
    assert_eq!(arabic.texts(), ["عاد القارب عام 1911"]);
    assert_holds(&arabic.details(), json!({ "slug": "الميناء", "isRightToLeft": true }));
    assert_eq!(mixed.details()["isRightToLeft"], false);
}

#[test]
fn markup_keeps_its_emphasis_and_own_pictures_and_nothing_that_runs_or_calls_out() {
    let site = Site::serve(|_: &Visit| Answer::new(200, "image/png", png(&[RED])));
    let stack = Stack::builder().fetching(&site).start();
    let outside = site.url("/outside.png");
    let body = format!(
        r#"<h1 onclick="steal()">Chart</h1><script>steal()</script><style>p {{ color: red }}</style>
        <p style="background: url({outside})">Keep <em>north</em> of &lt;b&gt;
        <a href="javascript:steal()">the buoy</a>.</p>
        <img src="../art/sea%20chart.png" alt="" onerror="steal()"/><img src="{outside}" alt=""/>
        <iframe src="{outside}"></iframe><object data="{outside}"></object><form action="{outside}"><input/></form>"#
    );
    let epub = Epub::new("Charts", "en")
        .page("text/chart.xhtml", &body)
        .item("art/sea chart.png", r#"id="chart" media-type="image/png""#, png(&[BLUE]))
        .contents(&entry("text/chart.xhtml", "Chart", ""));

    let book = Book::add(&stack.user(), "charts.epub", &epub.bytes());

    assert_eq!(book.texts(), ["Chart\n\nKeep north of <b> the buoy."]);
    let markup = book.markup("1-chart");
    let html = text(&markup, "html");
    assert!(!html.contains("steal") && !html.contains(&outside), "{html}");
    let document = Document::from(html);
    assert!(!document.select("script, style, iframe, object, form, input, b").exists(), "{html}");
    assert_eq!(document.select("em").text().trim(), "north");
    assert_eq!(document.select("body").text().split_whitespace().collect::<String>(), "ChartKeepnorthof<b>thebuoy.");
    let picture = download(&document.select("img[src]").attr("src").expect("the chart is kept"));
    assert!(is_near(image::load_from_memory(&picture).unwrap().to_rgb8().get_pixel(1, 1), BLUE));
    assert!(site.history().is_empty());
}
