//! Images: their size, renditions, colours, styles and words.

use std::fs;

use image::{Frame, ImageFormat, Rgba, RgbaImage, buffer::ConvertBuffer, codecs::gif::GifEncoder};
use serde_json::{Value, json};
use teak_tests::{Answer, Site, Stack, Visit, strings};
use tempfile::TempDir;

use crate::{
    pins::edit,
    samples::{
        BLUE, RED, add_file, assert_completed, content, encoded, ffmpeg, has, is_near, png, read, reader, rendition,
        sign, stored, stripes,
    },
};

const RENDITIONS: [&str; 4] = ["detailUrl", "thumbnailUrl", "compactUrl", "placeholderUrl"];

fn size(card: &Value) -> Value {
    json!([card["fileWidth"], card["fileHeight"]])
}

#[track_caller]
fn rendition_sizes(card: &Value) -> [(u32, u32); 4] {
    RENDITIONS.map(|field| rendition(card, field).dimensions())
}

#[track_caller]
fn assert_small_and_blue(card: &Value) {
    assert_completed(card, &["renderables"]);
    assert_eq!(size(card), json!([120, 80]), "{}", card["fileName"]);
    assert!(is_near(rendition(card, "thumbnailUrl").get_pixel(60, 40), BLUE), "{}", card["fileName"]);
}

/// A blue drawing with `shapes` on top.
fn svg(shapes: &str) -> Vec<u8> {
    let spaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    format!(r##"<svg {spaces} width="120" height="80"><rect width="120" height="80" fill="#1E50C8"/>{shapes}</svg>"##)
        .into_bytes()
}

#[test]
fn an_image_has_its_size_and_four_renditions_that_are_never_enlarged() {
    let (_stack, user) = reader();

    for (width, height, expected) in [
        (1920, 240, [(1600, 200), (640, 80), (256, 32), (48, 6)]),
        (40, 320, [(40, 320), (40, 320), (32, 256), (6, 48)]),
        (1, 1, [(1, 1); 4]),
    ] {
        let bytes = encoded(stripes(width, height, &[BLUE]), ImageFormat::Png);
        let card = user.card(&read(&user, "sky.png", &bytes));

        assert_completed(&card, &["renderables"]);
        assert_eq!(size(&card), json!([width, height]));
        assert_eq!(rendition_sizes(&card), expected);
        assert_eq!(image::guess_format(&stored(&card, "thumbnailUrl")).unwrap(), ImageFormat::Jpeg);
        assert!(stored(&card, "fileUrl") == bytes, "the original has changed");
    }
}

#[test]
fn a_photo_taken_sideways_is_shown_upright() {
    let (_stack, user) = reader();
    let jpeg = encoded(stripes(80, 40, &[RED, BLUE]), ImageFormat::Jpeg);
    // One EXIF field: orientation 6, a quarter turn clockwise.
    let exif = b"\xff\xe1\x00\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";

    let card = user.card(&read(&user, "photo.jpg", &[&jpeg[..2], &exif[..], &jpeg[2..]].concat()));

    assert_eq!(size(&card), json!([40, 80]));
    let shown = rendition(&card, "thumbnailUrl");
    assert_eq!(shown.dimensions(), (40, 80));
    assert!(is_near(shown.get_pixel(20, 10), RED) && is_near(shown.get_pixel(20, 70), BLUE));
}

#[test]
fn what_is_transparent_stays_so_and_is_not_a_colour() {
    let (_stack, user) = reader();
    let logo = RgbaImage::from_fn(120, 80, |x, _| Rgba([RED[0], RED[1], RED[2], 255].map(|n| n * u8::from(x < 60))));

    let card = user.card(&read(&user, "logo.png", &encoded(logo, ImageFormat::Png)));

    let shown = image::load_from_memory_with_format(&stored(&card, "thumbnailUrl"), ImageFormat::Png).unwrap();
    assert_eq!([10, 110].map(|x| shown.to_rgba8().get_pixel(x, 40)[3]), [255, 0]);
    assert_eq!(strings(&card["colors"], "hex"), ["#E61E1E"]);
}

#[test]
fn the_rarer_formats_are_shown_too() {
    if !has(&["ffmpeg"]) {
        return;
    }
    let (_stack, user) = reader();
    let sky = png(&[BLUE]);

    for name in ["sky.webp", "sky.bmp", "sky.tiff", "sky.avif"] {
        let bytes = ffmpeg(&[("sky.png", sky.as_slice())], &["-i", "sky.png", name]);
        assert_small_and_blue(&user.card(&read(&user, name, &bytes)));
    }
}

#[test]
fn an_image_is_found_by_its_colours() {
    let (_stack, user) = reader();
    let flag = add_file(&user, "flag.png", &png(&[RED, BLUE]));
    let sky = add_file(&user, "sky.png", &png(&[BLUE]));
    let greys: Vec<_> = (0..10).map(|step| [step * 28; 3]).collect();
    let steps = read(&user, "steps.png", &png(&greys));

    let mut colours = strings(&user.card(&flag)["colors"], "hex");
    colours.sort();
    assert_eq!(colours, ["#1E50C8", "#E61E1E"]);
    assert!((2..=6).contains(&strings(&user.card(&steps)["colors"], "hex").len()));
    assert_eq!(user.list(&[("hue", "blue")]), [sky.as_str(), &flag]);
    assert_eq!(user.list(&[("hue", "red"), ("hue", "neutral")]), [steps.as_str(), &flag]);
    assert_eq!(user.list(&[("hex", "e61e1e")]), [flag]);
    assert!(user.list(&[("hue", "green")]).is_empty());
}

#[test]
fn styles_are_measured_from_the_image() {
    let (_stack, user) = reader();
    let cases = [
        ("dark", "pastel", [[8, 10, 24], [20, 12, 30], [4, 4, 8]]),
        ("monochrome", "vibrant", [[70; 3], [150; 3], [220; 3]]),
        ("vibrant", "monochrome", [[255, 20, 20], [0, 220, 60], [255, 200, 0]]),
        ("pastel", "dark", [[255, 209, 220], [190, 225, 250], [200, 240, 205]]),
    ];

    for (style, opposite, colours) in cases {
        let id = read(&user, "stripes.png", &png(&colours));
        assert!(user.list(&[("style", style)]).contains(&id), "not {style}");
        assert!(!user.list(&[("style", opposite)]).contains(&id), "{style} is also {opposite}");
    }
}

#[test]
fn a_tag_gives_an_image_its_style_and_no_other_card() {
    let (_stack, user) = reader();
    user.save(json!({ "content": "Melting clocks", "tags": ["surreal"] }));
    let id = read(&user, "flag.png", &png(&[RED, BLUE]));
    let styled = |style: &str| user.list(&[("style", style)]);
    assert!(styled("surreal").is_empty() && styled("monochrome").is_empty());

    edit(&user, &id, json!({ "tags": ["Surreal", "grayscale"] }));
    user.settle();
    assert_eq!(styled("surreal"), [id.as_str()]);
    assert_eq!(styled("monochrome"), [id.as_str()]);

    edit(&user, &id, json!({ "tags": [] }));
    user.settle();
    assert!(styled("surreal").is_empty());
}

#[test]
fn a_gif_is_a_moving_picture_with_a_still_of_its_own() {
    let (_stack, user) = reader();
    let frames = [BLUE, RED].map(|colour| Frame::new(stripes(120, 80, &[colour]).convert()));
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();

    let id = read(&user, "blink.gif", &bytes);

    let card = user.card(&id);
    assert_small_and_blue(&card);
    assert_eq!((&card["type"], &card["filePreview"]["animated"]), (&json!("video"), &json!(true)));
    assert_eq!(user.list(&[("hue", "blue")]), [id]);
}

#[test]
fn an_svg_is_drawn_without_the_local_files_that_it_names() {
    let (_stack, user) = reader();
    let folder = TempDir::new().unwrap();
    let (picture, drawing) = (folder.path().join("private.png"), folder.path().join("private.svg"));
    fs::write(&picture, png(&[RED])).unwrap();
    fs::write(&drawing, svg(r#"<rect width="120" height="80" fill="red"/>"#)).unwrap();
    assert_small_and_blue(&user.card(&read(&user, "plain.svg", &svg(""))));

    for (scheme, file) in [("", &picture), ("file://", &picture), ("", &drawing)] {
        let shape = format!(r#"<image width="120" height="80" xlink:href="{scheme}{}"/>"#, file.display());
        let card = user.card(&read(&user, "framed.svg", &svg(&shape)));

        assert_completed(&card, &["renderables"]);
        assert!(rendition(&card, "detailUrl").pixels().all(|pixel| is_near(pixel, BLUE)), "{shape}");
    }
}

#[test]
fn the_words_in_an_image_are_its_text() {
    if !has(&["tesseract", "ffmpeg"]) {
        return;
    }
    let (_stack, user) = reader();
    let blank = add_file(&user, "sky.png", &png(&[BLUE]));
    let photo = add_file(&user, "b.jpg", &sign("Platform nine closed", "jpg"));
    let id = read(&user, "a.png", &sign("Total due on Friday", "png"));

    assert_eq!(user.text(&id, "document").trim(), "Total due on Friday");
    for q in ["friday", "text:friday", r#"text:"total due""#, "TEXT:Total text:friday type:image"] {
        assert_eq!(user.find(q), [id.as_str()], "{q}");
    }
    assert!(user.find(r#"text:"due total""#).is_empty());
    assert_eq!(user.find("text:platform"), [photo]);
    assert_completed(&user.card(&blank), &["metadata"]);
    content(&user, &blank).refused(404, "NO_CONTENT");
}

#[test]
fn the_words_in_a_preview_image_find_its_link() {
    if !has(&["tesseract", "ffmpeg"]) {
        return;
    }
    let poster = sign("Lantern festival", "png");
    let page = r#"<html><head><title>This month</title><meta property="og:image" content="/poster.png"></head>
        <body><p>The town has many things to offer this month, and most of them are free.</p></body></html>"#;
    let site = Site::serve(move |visit: &Visit| match visit.path.as_str() {
        "/events" => Answer::html(page),
        "/poster.png" => Answer::new(200, "image/png", poster.clone()),
        _ => Answer::status(404),
    });
    let stack = Stack::builder().with_reading().fetching(&site).start();
    let user = stack.user();

    let id = user.save(json!({ "url": site.url("/events") }));
    user.settle();

    assert_eq!(user.find(r#"text:"lantern festival""#), [id.as_str()]);
    assert_eq!(user.find("town"), [id]);
    assert!(user.find("text:town").is_empty());
}

#[test]
fn a_mood_finds_images_by_meaning_and_no_other_cards() {
    let stack = Stack::builder().with_reading().with_model().start();
    stack.wait_for_model();
    let user = stack.user();
    let [sea, _] = ["A calm sea with gentle waves at dawn", "Invoice for a gearbox repair"].map(|title| {
        let id = add_file(&user, "photo.png", &png(&[BLUE]));
        edit(&user, &id, json!({ "metadataTitle": title }));
        id
    });
    user.note("A peaceful ocean in the morning");
    user.settle();

    assert_eq!(user.list(&[("q", r#"mood:"peaceful ocean in the morning""#)]), [sea]);
}
