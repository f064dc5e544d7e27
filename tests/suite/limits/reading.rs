//! Reading.

use std::{
    fs,
    io::{self, Read},
    sync::mpsc,
};

use flate2::Crc;
use image::ImageFormat;
use jiff::Timestamp;
use serde_json::{Value, json};
use teak_tests::{Answer, Site, Stack, eventually, strings};

use super::{parsers::reader_with, zips::counting};
use crate::{
    account::items,
    fetching::busy,
    oauth::text,
    pages::{TIDES, link, page, picture, read_link, reader_of, saved_copy, site_of},
    pins::edit,
    samples::{RED, add_file, content, encoded, failure, png, read, stripes, zipped},
};

/// A body of `size` bytes that begins with `start`, and states no length.
fn padded(content_type: &str, start: Vec<u8>, size: u64) -> Answer {
    Answer::streamed(200, content_type, move |out| {
        io::copy(&mut start.as_slice().chain(io::repeat(b' ')).take(size), out).map(drop)
    })
}

fn measured(content_type: &str, start: Vec<u8>, size: u64) -> Answer {
    padded(content_type, start, size).header("content-length", &size.to_string())
}

pub fn illustrated(head: &str, pictures: &[String]) -> Answer {
    let body: String = pictures.iter().map(|path| format!(r#"<p>{TIDES} <img src="{path}" alt="Map"></p>"#)).collect();
    Answer::html(page(head, &body))
}

#[test]
fn a_link_fails_a_byte_past_its_size_and_a_second_past_the_longest_wait() {
    let site = Site::serve(|visit| match visit.path.as_str() {
        "/page" => measured("text/html", TIDES.into(), (20 << 20) + 1),
        "/unmeasured" => padded("text/html", TIDES.into(), (20 << 20) + 1),
        "/text" => measured("text/plain", TIDES.into(), (20 << 20) + 1),
        "/image" => measured("image/png", png(&[RED]), (20 << 20) + 1),
        "/pdf" => measured("application/pdf", b"%PDF-1.4".to_vec(), (100 << 20) + 1),
        "/over-an-hour" => busy(503, "3601"),
        "/an-hour" => busy(503, "3600"),
        _ => Answer::status(404),
    });
    let (_stack, user) = reader_of(&site);

    for (path, named) in [
        ("/page", "20 MiB"),
        ("/unmeasured", "20 MiB"),
        ("/text", "20 MiB"),
        ("/image", "20 MiB"),
        ("/pdf", "100 MiB"),
        ("/over-an-hour", "hour"),
    ] {
        let reason = failure(&user.card(&read_link(&user, &site, path)), "metadata");
        assert!(reason.contains(named) && site.visits(path) == 1, "{path}: {reason}");
    }

    // Last, since the whole site then rests.
    let id = link(&user, &site, "/an-hour");
    let stage = eventually("a reason", || {
        Some(user.card(&id)["processingStatus"]["metadata"].take()).filter(|stage| stage["error"].is_string())
    });
    assert_eq!(stage["status"], "in_progress", "{stage}");
}

#[test]
fn tries_at_a_link_are_1_4_and_16_seconds_apart() {
    const WAITING: &str = "jobs WHERE attempts = 3 AND lease IS NULL";
    let (sender, tries) = mpsc::channel();
    let site = Site::serve(move |_| {
        let _ = sender.send(Timestamp::now().as_millisecond());
        Answer::status(503)
    });
    let (stack, user) = reader_of(&site);

    link(&user, &site, "/down");

    // The longest wait is read from the queue, and not sat through.
    eventually("the third try to fail", || (stack.rows_in(WAITING) == 1).then_some(()));
    let (times, now) = (Vec::from_iter(tries.try_iter()), Timestamp::now().as_millisecond());
    assert!(times.len() == 3 && times[1] - times[0] >= 1000 && times[2] - times[1] >= 4000, "{times:?}");
    assert_eq!(stack.rows_in(&format!("{WAITING} AND run_at - 16000 BETWEEN {} AND {now}", times[2])), 1);
}

#[test]
fn pictures_and_stylesheets_past_what_is_copied_keep_their_addresses() {
    let site = Site::serve(|visit| {
        let paths = |stem: &str, count: usize| (0..count).map(|n| format!("/{stem}/{n}")).collect::<Vec<_>>();
        match visit.path.as_str() {
            "/many" => {
                let sheet = |path: &String| format!(r#"<link rel="stylesheet" href="{path}">"#);
                illustrated(&paths("style", 11).iter().map(sheet).collect::<String>(), &paths("small", 41))
            }
            "/one-too-large" => illustrated(
                r#"<link rel="stylesheet" href="/style/0"><link rel="stylesheet" href="/over.css">"#,
                &[paths("small", 2), paths("over", 1)].concat(),
            ),
            "/over.css" => measured("text/css", b"p { color: teal }".to_vec(), (10 << 20) + 1),
            "/too-much" => illustrated("", &paths("largest", 3)),
            path if path.starts_with("/style/") => Answer::new(200, "text/css", "p { color: teal }"),
            path if path.starts_with("/small/") => picture(RED),
            path if path.starts_with("/largest/") => measured("image/png", png(&[RED]), 10 << 20),
            path if path.starts_with("/over/") => measured("image/png", png(&[RED]), (10 << 20) + 1),
            _ => Answer::status(404),
        }
    });
    let (_stack, user) = reader_of(&site);

    let ids = [("/many", 40, "/small/40"), ("/one-too-large", 2, "/over/0"), ("/too-much", 2, "/largest/")].map(
        |(path, copied, left)| {
            let id = read_link(&user, &site, path);
            let article = user.text(&id, "article");
            let counts = (article.matches("token=").count(), article.matches(site.url(left).as_str()).count());
            assert_eq!(counts, (copied, 1), "{article}");
            id
        },
    );

    let copy = saved_copy(&user, &ids[0]).text;
    assert!(copy.matches("data:text/css").count() == 10 && copy.contains(&site.url("/style/10")), "{copy}");
    assert_eq!((site.visits("/small/40"), site.visits("/style/10")), (0, 0));
    let copy = saved_copy(&user, &ids[1]).text;
    assert!(copy.matches("data:text/css").count() == 1 && copy.contains(&site.url("/over.css")), "{copy:.2000}");
}

#[test]
fn an_article_and_a_zips_listing_are_cut_one_past_their_limits() {
    const MAX_CHARACTERS: usize = 524_288;
    let prose = "The ferry leaves at dawn. ".repeat(21_000);
    let of_length = |length: usize| (format!("/{length}"), page("", &format!("<p>{}x</p>", &prose[..length - 1])));
    let site = site_of(vec![of_length(MAX_CHARACTERS), of_length(MAX_CHARACTERS + 1)]);
    let (_stack, user) = reader_of(&site);

    for past in [0, 1] {
        let id = read_link(&user, &site, &format!("/{}", MAX_CHARACTERS + past));
        let article = user.get(&format!("/v1/cards/{id}/content?kind=article")).ok();
        assert_eq!(json!([article["charCount"], article["truncated"]]), json!([MAX_CHARACTERS, past == 1]));

        let id = read(&user, "many.zip", &counting(zipped(&[("first.txt", "")]), 10_000 + past));
        assert_eq!(content(&user, &id).ok()["truncated"], past == 1);
        assert_eq!(user.card(&id)["filePreview"]["inspectedEntryCount"], 10_000);
    }
}

#[test]
fn a_picture_has_100_megapixels_six_colours_and_four_languages() {
    // A Tesseract with five languages, which notes how it is called.
    let script = "[ \"$1\" != --list-langs ] || exec printf '%s\\n' Installed: deu eng fra ita osd spa\n\
                  echo \"$@\" >\"$FOLDER/arguments\"";
    let (stack, programs) = reader_with(&[("tesseract", script)]);
    let user = stack.user();

    // The header is all that is read of it.
    let mut tall = png(&[RED]);
    tall[16..24].copy_from_slice(&[10_000_u32.to_be_bytes(), 10_001_u32.to_be_bytes()].concat());
    let mut checksum = Crc::new();
    checksum.update(&tall[12..29]);
    tall[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
    let reason = failure(&user.card(&read(&user, "tall.png", &tall)), "renderables");
    assert!(reason.contains("100 megapixels"), "{reason}");

    // Black has one stripe, and each of the others two.
    let bright: [[u8; 3]; 6] = [[0, 0, 255], [0, 255, 0], [0, 255, 255], [255, 0, 0], [255, 0, 255], [255, 255, 0]];
    let mut colours = bright.repeat(2);
    colours.push([0; 3]);
    let card = user.card(&read(&user, "seven.png", &encoded(stripes(130, 80, &colours), ImageFormat::Png)));
    let mut kept = strings(&card["colors"], "hex");
    kept.sort();
    assert_eq!(kept, ["#0000FF", "#00FF00", "#00FFFF", "#FF0000", "#FF00FF", "#FFFF00"]);

    let arguments = fs::read_to_string(programs.path().join("arguments")).unwrap();
    assert!(arguments.contains(" eng+deu+fra+ita "), "{arguments}");
}

#[test]
fn summaries_and_tags_keep_to_their_limits_with_and_without_the_outside_model() {
    let model = Site::serve(|visit| {
        let verdict = json!({ "summary": "é".repeat(1001), "tags": [] }).to_string();
        let is_wordy = String::from_utf8_lossy(&visit.body).contains("At great length");
        // Reading stops at the first chunk that ends past the limit, so this goes on for longer than a chunk.
        let padding = "a".repeat(if is_wordy { 2 << 20 } else { 0 });
        let answer = json!({ "choices": [{ "message": { "content": verdict } }], "padding": padding });
        Answer::new(200, "application/json", answer.to_string())
    });
    let mut stack = Stack::builder().with_reading().start();
    let first = stack.user();
    let noted = |text: &str| {
        let user = first.elsewhere();
        let id = user.note(text);
        user.settle();
        user.card(&id)
    };

    let four_topics = "Compost is good. Mulch is good. Seedlings are good. Trellises are good. ".repeat(3);
    assert_eq!(items(&noted(&four_topics)["aiTags"]).len(), 3);
    let words = ["beacon", "anchor", "cable", "jetty", "hawser", "pilot", "ferry", "keeper", "lantern", "warden"];
    // Four of these would fit in 400 characters.
    let sentences = words.map(|word| format!("The {word} keeps the {word} harbour safe at night.")).join(" ");
    assert_eq!(text(&noted(&sentences), "aiSummary").matches('.').count(), 3);
    let fitting = format!("{}words", "word ".repeat(79));
    assert_eq!(noted(&fitting)["aiSummary"], fitting);
    assert!(text(&noted(&format!("{fitting}s")), "aiSummary").chars().count() <= 400);

    stack.restart(&[("TEAK_LLM_URL", model.url("/v1").as_str()), ("TEAK_LLM_MODEL", "small-one")]);
    let user = stack.user();
    let tags: Vec<_> = (0..101).map(|n| format!("tag{n}")).collect();
    for tags in tags.chunks(100) {
        user.save(json!({ "content": "Tagged", "tags": tags }));
    }
    let id = add_file(&user, "a.txt", "t".repeat(12_001).as_bytes());
    user.settle();
    edit(&user, &id, json!({ "content": "c".repeat(12_001), "notes": "n".repeat(12_001) }));
    user.settle();

    let request: Value = serde_json::from_slice(&model.history().pop().unwrap().body).unwrap();
    let item: Value = serde_json::from_str(text(&request["messages"][1], "content")).unwrap();
    assert!(item["text"] == "t".repeat(12_000), "the text is not cut at the limit");
    assert!(item["remarks"] == format!("{}\n{}", "c".repeat(12_000), "n".repeat(12_000)), "nor are the remarks");
    assert_eq!(items(&item["knownTags"]).len(), 100);
    assert_eq!(user.card(&id)["aiSummary"], "é".repeat(1000));

    let card = noted("At great length.");
    assert_eq!(card["aiSummary"], "At great length.");
    assert!(card["processingStatus"]["metadata"]["error"].is_string(), "{card}");
}
