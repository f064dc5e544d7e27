//! Archives that another Teak wrote, and archives made to do harm.

use std::io::Cursor;

use serde_json::{Value, json};
use teak_tests::{Stack, strings};
use zip::{ZipArchive, ZipWriter};

use super::{MILLISECONDS, card_with, counts, files_under, library, packed};
use crate::{
    oauth::text,
    pins::assert_holds,
    samples::{RED, png, stored},
};

/// An archive with the published entries only.
fn archive(cards: &[Value], files: &[(&str, &[u8])]) -> Vec<u8> {
    let manifest = json!({ "exportVersion": 1, "schemaVersion": 2, "appName": "Teak" }).to_string();
    let cards = json!({ "cards": cards }).to_string();
    let entries = [("manifest.json", manifest.as_bytes()), ("cards.json", cards.as_bytes())];
    packed(&[entries.as_slice(), files].concat())
}

fn file_card(kind: &str, path: &str, name: &str, mime_type: &str) -> Value {
    json!({ "type": kind, "content": name, "file": { "path": path, "fileName": name, "mimeType": mime_type } })
}

#[test]
fn an_archive_of_the_published_form_comes_in_and_each_unsound_card_fails_alone() {
    let stack = Stack::start();
    let (user, picture) = (stack.user(), png(&[RED]));
    let (date, first, second) = ("2021-03-14T15:09:00.000Z", "a".repeat(32), "b".repeat(32));
    let stamp = json!({ "iso": date, "epochMs": MILLISECONDS });
    let colors = json!([{ "hex": "#0F4C81", "name": "Ink" }]);
    let many_tags: Vec<_> = (0..101).map(|n| format!("t{n}")).collect();
    let sound = [
        json!({
            "id": first, "type": "text", "content": format!("On to [[Guide|teak:{second}]]"), "tags": ["sea"],
            "isFavorited": true, "createdAt": stamp, "updatedAt": stamp, "isPinned": true, "pinPosition": 7.5,
        }),
        json!({
            "id": second, "type": "link", "content": "A guide", "url": "https://example.com/guide", "notes": "Mine",
            "folders": ["Work / Design"], "createdAt": date, "completedAt": MILLISECONDS + 1, "isPinned": true,
            "pinPosition": -1, "highlights": [{ "quote": "Some words", "note": "Why" }],
        }),
        json!({ "type": "palette", "content": "Dusk", "colors": colors, "isArchived": true }),
        file_card("image", "files/c-red.png", "red.png", "image/png"),
        file_card("document", "files/d-plan.md", "plan.md", "text/markdown"),
    ];
    let unsound = [
        json!({ "type": "hologram", "content": "Unknown" }),
        json!({ "type": "link", "content": "Script", "url": "javascript:void(0)" }),
        json!({ "type": "text", "content": "Long tag", "tags": ["x".repeat(65)] }),
        json!({ "type": "text", "content": "Many tags", "tags": many_tags }),
        json!({ "type": "palette", "content": "No colour", "colors": [{ "hex": "#GGGGGG" }] }),
        json!({ "type": "image", "content": "No file" }),
        file_card("image", "files/absent.png", "absent.png", "image/png"),
        file_card("audio", "files/c-red.png", "foreign.png", "image/png"),
    ];
    let files = [("files/c-red.png", picture.as_slice()), ("files/d-plan.md", b"# The plan\n".as_slice())];
    let file = archive(&[unsound.as_slice(), sound.as_slice()].concat(), &files);
    let since = format!("/v1/cards/changes?since={}", MILLISECONDS + 1000);

    let import = user.import(&[("source", "archive")], &file).ok();

    assert_eq!(counts(&import), [5, 0, 8], "{import}");
    let cards = library(&user);
    let (note, guide) = (card_with(&cards, "On to"), card_with(&cards, "/guide"));
    assert_ne!(guide["id"], second);
    let content = format!("On to [[Guide|teak:{}]]", text(guide, "id"));
    assert_holds(note, json!({ "content": content, "tags": ["sea"], "isFavorited": true, "createdAt": MILLISECONDS }));
    let expected = json!({
        "notes": "Mine", "folders": ["Work / Design"], "createdAt": MILLISECONDS, "completedAt": MILLISECONDS + 1,
        "highlights": [["Some words", "Why"]],
    });
    assert_holds(guide, expected);
    assert_eq!(user.list(&[("pinned", "true")]), [text(guide, "id"), text(note, "id")]);
    let whole = |part: &str| user.card(text(card_with(&cards, part), "id"));
    assert_holds(&whole("Dusk"), json!({ "colors": colors, "isArchived": true }));
    assert_eq!(stored(&whole("red.png"), "fileUrl"), picture);
    assert_eq!(whole("# The plan")["type"], "text");
    assert_eq!(strings(&user.get(&since).ok()["items"], "id").len(), 5);
    assert_eq!(counts(&user.import(&[], &file).ok()), [0, 5, 8]);

    let with_version = |version: u8| {
        let manifest = json!({ "version": version, "cards": [{ "type": "text", "content": "In the manifest" }] });
        user.import(&[], packed(&[("manifest.json", manifest.to_string().as_bytes())]))
    };
    with_version(2).refused(400, "INVALID_INPUT");
    assert_eq!(counts(&with_version(1).ok()), [1, 0, 0]);
}

/// Notes that come to 25 MiB. One is compressed, and the rest are copies of it.
fn swelling_notes() -> Vec<u8> {
    let mut one = ZipArchive::new(Cursor::new(packed(&[("a.md", "word ".repeat(80 << 10).as_bytes())]))).unwrap();
    let mut many = ZipWriter::new(Cursor::new(Vec::new()));
    for n in 0..64 {
        many.raw_copy_file_rename(one.by_index(0).unwrap(), format!("{n}.md")).unwrap();
    }
    many.finish().unwrap().into_inner()
}

/// An archive of one file, whose headers say that it unpacks to ten bytes.
fn understated() -> Vec<u8> {
    const SIZE: u32 = 0x0005_4321;
    let card = file_card("document", "files/a.txt", "a.txt", "text/plain");
    let mut file = archive(&[card], &[("files/a.txt", "a".repeat(SIZE as usize).as_bytes())]);
    let places: Vec<_> = (0..file.len()).filter(|&at| file[at..].starts_with(&SIZE.to_le_bytes())).collect();
    assert_eq!(places.len(), 2);
    for at in places {
        file[at..at + 4].copy_from_slice(&10_u32.to_le_bytes());
    }
    file
}

#[test]
fn an_archive_cannot_write_outside_its_place_or_swell_past_the_limit() {
    let stack = Stack::builder().env("TEAK_LIMITS", "hosted").start();
    let user = stack.user();
    let absolute = stack.home().join("escaped.txt");
    let paths = [
        "files/../../escaped.txt",
        "../escaped.txt",
        "files\\..\\escaped.txt",
        "files//escaped.txt",
        "elsewhere/escaped.txt",
        absolute.to_str().unwrap(),
    ];
    let mut cards = Vec::from(paths.map(|path| file_card("document", path, "escaped.txt", "text/plain")));
    cards.push(json!({ "type": "text", "content": "Harmless" }));

    let import = user.import(&[], archive(&cards, &paths.map(|path| (path, b"Out".as_slice())))).ok();

    assert_eq!(counts(&import), [1, 0, 6]);
    user.import(&[], swelling_notes()).refused(400, "INVALID_INPUT");
    let lied_to = user.import(&[], understated());
    assert!(lied_to.status == 400 || lied_to.body["failed"] == 1, "{lied_to:?}");
    assert_eq!(strings(&json!(library(&user)), "content"), ["Harmless"]);
    assert!(files_under(stack.home()).iter().all(|file| !file.ends_with("escaped.txt")));
    user.settle();
}
