//! Other products' real exports, as they came and as Windows or a spreadsheet would save them again.

use std::{collections::BTreeSet, fs};

use jiff::Timestamp;
use serde_json::{Value, json};
use teak_tests::{Stack, corpus};

use super::{card_with, counts, library, rows};
use crate::{login_cli::read, oauth::text, pins::assert_holds};

/// Each file's name, its text, and what is expected of it.
fn files() -> Option<Vec<(String, String, Value)>> {
    let folder = corpus()?.join("imports");
    let expectations = read(&folder.join("expected.json"));
    let named = expectations.as_object().unwrap().iter();
    let files =
        named.map(|(name, expected)| (name.clone(), fs::read_to_string(folder.join(name)).unwrap(), expected.clone()));
    let files: Vec<_> = files.collect();
    assert!(!files.is_empty());
    Some(files)
}

#[test]
fn every_file_is_recognised_and_every_entry_accounted_for() {
    let Some(files) = files() else { return };
    let stack = Stack::start();

    for (name, file, expected) in files {
        let (user, sample) = (stack.user(), &expected["sample"]);

        let import = user.import(&[], file).ok();

        let (maker, format) = text(&expected, "format").split_once('-').unwrap();
        assert_eq!(import["source"], if format == "html" { "bookmarks" } else { maker }, "{name}");
        let ([created, _, failed], cards) = (counts(&import), library(&user));
        assert_eq!(cards.len() as u64, created, "{name}");
        assert_eq!(import["errors"].as_array().unwrap().len() as u64, failed, "{name}");
        if maker == "kindle" {
            assert_holds(&import, json!({ "total": expected["clippings"], "created": expected["clippings"] }));
            assert!(cards.iter().all(|card| card["type"] == "quote"));
            let titles: BTreeSet<_> = cards.iter().map(|card| text(card, "metadataTitle")).collect();
            assert_eq!(expected["books"], titles.len());
            let quote = card_with(&cards, text(sample, "text"));
            let mut parts = text(sample, "author").split(';').chain([text(sample, "title")]);
            assert!(parts.all(|part| text(quote, "metadataTitle").contains(part)), "{quote}");
        } else {
            // `links` tells addresses apart by their exact text. No two in one file differ in less than Teak heeds.
            assert_holds(&import, json!({ "total": expected["entries"], "created": expected["links"] }));
            let (url, title) = (text(sample, "url"), &sample["title"]);
            let link = json!({ "url": url, "content": title, "metadataTitle": title, "tags": sample["tags"] });
            assert_holds(card_with(&cards, url), link);
        }
    }
}

fn with_crlf(file: &str) -> String {
    file.replace("\r\n", "\n").replace('\n', "\r\n")
}

fn in_utf16(file: &str) -> Vec<u8> {
    format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn written(rows: &[Vec<String>], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new();
    let mut writer = writer.delimiter(separator).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn through_a_spreadsheet(file: &str) -> [(&'static str, Vec<u8>); 3] {
    let mut rows = rows(file.as_bytes());
    for cell in rows.iter_mut().flatten().filter(|cell| ["true", "false"].contains(&cell.to_lowercase().as_str())) {
        *cell = cell.to_uppercase();
    }
    let (tabbed, hinted) = (written(&rows, b'\t'), format!("sep=;\r\n{}", written(&rows, b';')));

    rows.iter_mut().for_each(|row| row.reverse());
    rows[0].iter_mut().for_each(|heading| *heading = heading.to_uppercase());
    let blank = vec![String::new(); rows[0].len()];
    let mut title = blank.clone();
    title[0] = "Links, saved in spring".into();
    rows.insert(2, blank.clone());
    rows.push(blank.clone());
    let rearranged = written(&[vec![title, blank], rows].concat(), b';') + "\r\n";
    [
        ("tabs in UTF-16", in_utf16(&tabbed)),
        ("a line that names the separator", hinted.into_bytes()),
        ("rearranged", rearranged.into_bytes()),
    ]
}

#[test]
fn a_file_that_was_saved_again_gives_what_the_clean_one_does() {
    let Some(files) = files() else { return };
    let stack = Stack::start();
    let began = Timestamp::now().as_millisecond();
    let outcome = |file: &[u8]| {
        let user = stack.user();
        let import = user.import(&[], file).body;
        let mut cards = library(&user);
        for card in &mut cards {
            let fresh = ["id", "appUrl", "folderIds", "updatedAt"];
            let is_now = |field: &Value| field.as_i64().is_some_and(|time| time >= began);
            card.as_object_mut().unwrap().retain(|key, field| !fresh.contains(&key.as_str()) && !is_now(field));
        }
        let told = ["error", "source", "created", "skipped", "failed"].map(|field| import[field].clone());
        [vec![json!(told)], cards].concat()
    };

    let mut faults = Vec::new();
    for (name, file, _) in files {
        let clean = outcome(file.as_bytes());
        assert!(clean.len() > 1, "{name}: {clean:?}");
        let mut copies = vec![("a BOM and CRLF", format!("\u{feff}{}", with_crlf(&file)).into_bytes())];
        if name.ends_with(".csv") {
            copies.extend(through_a_spreadsheet(&file));
        } else {
            copies.push(("UTF-16", in_utf16(&with_crlf(&file))));
        }
        for (how, copy) in copies {
            if let Some((found, expected)) = outcome(&copy).iter().zip(&clean).find(|(one, other)| one != other) {
                faults.push(format!("{name}, {how}: {found}, not {expected}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
