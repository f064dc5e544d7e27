use std::io::{Cursor, Write};

use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::Zip;
use crate::import::{
    Body,
    testing::{entries, import, item, options},
};

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn zip_of(files: &[(&str, &str)]) -> Zip {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&zipped(files)).unwrap();
    let mut zip = Zip::open(file).unwrap();
    zip.allow(1 << 20).unwrap();
    zip
}

#[test]
fn hidden_files_and_a_lone_root_are_left_out() {
    let paths = ["Vault/a.md", "Vault\\Work\\b.md", "Vault/.trash/c.md", "__MACOSX/Vault/a.md", "../d.md"];
    let zip = zip_of(&paths.map(|path| (path, "note")));
    assert_eq!(zip.paths().map(String::as_str).collect::<Vec<_>>(), ["Work/b.md", "a.md"]);
}

#[test]
fn every_use_of_a_file_counts_towards_the_bound() {
    let mut zip = zip_of(&[("a.png", "picture")]);
    assert!(zip.allow(6).is_err());
    zip.allow(20).unwrap();
    assert_eq!([(); 3].map(|()| zip.packed("a.png").is_ok()), [true, true, false]);
}

#[test]
fn notes_link_to_each_other_and_keep_their_folders() {
    let entries = entries(zipped(&[("Plan.md", "See [[Tea]]."), ("Work/Drinks/Tea.md", "Green"), ("x.canvas", "{}")]));
    let (plan, tea) = (item(&entries[0]), item(&entries[1]));
    assert_eq!(plan.content, Some(format!("See [[Tea|teak:{}]].", tea.name.as_ref().unwrap())));
    assert_eq!(tea.folders, [["Work", "Drinks"]]);
    assert!(matches!(entries[2].body, Body::Skipped(_)));
}

#[test]
fn pocket_saves_get_their_highlights() {
    let entries = entries(zipped(&[
        ("part_000000.csv", "title,url,time_added,tags,status\nTea,https://example.com/,1600000000,,unread"),
        ("annotations/part_000000.json", r#"[{"url": "https://example.com/", "highlights": [{"quote": "Steep"}]}]"#),
    ]));
    assert_eq!(entries.len(), 1);
    assert_eq!(item(&entries[0]).highlights[0].quote, "Steep");
}

#[test]
fn an_archive_gives_its_extras_around_its_cards() {
    let files = json!({ "files": [{ "path": "extras/files/a" }, { "path": "extras/files/gone" }] }).to_string();
    let archive = |manifest: &str| {
        zipped(&[
            ("manifest.json", manifest),
            ("cards.json", r#"{"cards": [{"id": "c1", "type": "text", "content": "Tea"}]}"#),
            ("extras/before.jsonl", "{}\n"),
            ("extras/after.jsonl", files.as_str()),
            ("extras/cards/c1.json", files.as_str()),
            ("extras/files/a", "copy"),
        ])
    };
    let entries = entries(archive(r#"{"exportVersion": 1}"#));
    assert!(matches!(entries[0].body, Body::Other(..)));
    assert_eq!(item(&entries[1]).extra_files.len(), 1);
    assert!(matches!(&entries[2].body, Body::Other(_, files) if files.len() == 1));
    assert_eq!(import(archive(r#"{"version": 1, "cards": []}"#), &options()).unwrap().0.total, 0);
    assert!(import(archive(r#"{"exportVersion": 2}"#), &options()).is_err());
}
