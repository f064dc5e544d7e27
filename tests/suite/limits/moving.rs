//! Imports and exports.

use std::fs::File;

use serde_json::{Value, json};
use teak_proto::{Reason, Refusal, pb};
use teak_tests::{Backing, Stack, User, block_on, eventually, strings};

use super::{
    with_10_001_cards, with_profile,
    zips::{restated, stating, with_filled},
};
use crate::{account::items, moving::files_under, oauth::text, samples::zipped};

const MANIFEST: (&str, &str) = ("manifest.json", r#"{"exportVersion":1,"schemaVersion":2,"appName":"Teak"}"#);

fn archive(cards: Value, files: &[(&str, &str)]) -> Vec<u8> {
    let cards = json!({ "cards": cards }).to_string();
    let mut entries = vec![MANIFEST, ("cards.json", cards.as_str())];
    entries.extend_from_slice(files);
    zipped(&entries)
}

#[track_caller]
fn assert_export_is_over_the_cap(user: &User) {
    user.post("/v1/exports", json!({})).status(202);
    // Polling may use up the requests that a hosted server allows, and an answer then has no job.
    let has_ended = |job: &Value| job["status"] == "failed" || job["status"] == "ready";
    let job = eventually("the export", || Some(user.get("/v1/exports/latest").body["job"].clone()).filter(has_ended));
    assert_eq!(json!([job["status"], job["failureClass"]]), json!(["failed", "cap_exceeded"]), "{job}");
}

#[test]
fn a_file_and_what_it_unpacks_to_may_reach_the_profiles_size_and_not_pass_it() {
    let profiles: [(&str, u64, u64); 2] = [("hosted", 20 << 20, 5 << 30), ("self-hosted", 1 << 30, 50 << 30)];
    for (profile, of_others, of_archives) in profiles {
        let stack = with_profile(profile);
        let user = stack.user();
        for (source, limit, zip) in [
            ("markdown", of_others, zipped(&[("a.md", "A note")])),
            ("archive", of_archives, archive(json!([{ "type": "text", "content": "A card" }]), &[])),
        ] {
            let refusal = |file_size: u64| {
                let request = pb::CreateImportUploadRequest { file_size, source: source.into(), ..Default::default() };
                block_on(user.grpc().imports().create_import_upload(request)).err().map(|s| Refusal::from(s).reason)
            };
            assert_eq!([refusal(limit), refusal(limit + 1)], [None, Some(Reason::FileTooLarge)], "{profile} {source}");

            let message = user.import(&[], stating(zip.clone(), limit + 1)).refused(400, "INVALID_INPUT");
            assert!(message.contains("unpacks"), "{profile} {source}: {message}");
            assert_eq!(user.import(&[], stating(zip, limit)).ok()["created"], 1, "{profile} {source}");
        }
    }
}

#[test]
fn an_entry_past_a_limit_fails_alone_or_loses_only_what_is_too_much() {
    let stack = Stack::start();
    let user = stack.user();

    let start = r#"{"cards":[{"type":"text","content":"Small"},{"type":"text","content":"Large","notes":""#;
    let ends = [start, r#""}]}"#];
    let size = (32 << 20) + ends.concat().len();
    let large_entry = with_filled(zipped(&[MANIFEST]), "cards.json", ends.map(str::as_bytes), size);
    let file = json!({ "path": "files/a.txt", "fileName": "a.txt", "mimeType": "text/plain" });
    let cards = json!([{ "type": "text", "content": "Slight" }, { "type": "document", "content": "A", "file": file }]);
    let large_file = restated(archive(cards, &[("files/a.txt", "a")]), "files/a.txt", (100 << 20) + 1);
    for (zip, named) in [(large_entry, "32 MiB"), (large_file, "100 MiB")] {
        let import = user.import(&[], zip).ok();
        assert_eq!(json!([import["created"], import["failed"]]), json!([1, 1]), "{import}");
        assert!(text(&import["errors"][0], "error").contains(named), "{import}");
    }

    let names: Vec<_> = (0..51).map(|n| format!("shelf{n}")).collect();
    let tagged = format!("url,title,tags\nhttps://example.com/,Tagged,\"{}\"\n", names.join(",")).into_bytes();
    let filed = archive(json!([{ "type": "text", "content": "Filed", "folders": names }]), &[]);
    for (file, title, field) in [(tagged, "Tagged", "tags"), (filed, "Filed", "folderIds")] {
        let import = user.import(&[], file).ok();
        let remarks = user.get(&format!("/v1/imports/{}/remarks", text(&import, "id"))).ok();
        assert_eq!(strings(&remarks["items"], "outcome"), ["created"], "{field}");
        assert_eq!(items(&user.card(&user.find(title)[0])[field]).len(), 50, "{field}");
    }

    let pin = |n: usize| json!({ "type": "text", "content": format!("Pin {n}"), "isPinned": true, "pinPosition": n });
    for (pins, warnings) in [(0..13, 1), (13..14, 1)] {
        let import = user.import(&[], archive(pins.map(pin).collect(), &[])).ok();
        assert_eq!((user.list(&[("pinned", "true")]).len(), items(&import["warnings"]).len()), (12, warnings));
    }

    // Each file that is no part of Omnivore's export is warned of.
    let saved = json!([{
        "id": "1", "slug": "tides", "title": "Tides", "url": "https://example.com/tides", "state": "Archived",
        "readingProgress": 0, "labels": [], "savedAt": "2021-03-14T15:09:00Z",
    }]);
    let (list, strays) = (saved.to_string(), (0..101).map(|n| format!("stray{n}.bin")).collect::<Vec<_>>());
    let mut entries = vec![("metadata_0_to_1.json", list.as_str())];
    entries.extend(strays.iter().map(|name| (name.as_str(), "")));
    assert_eq!(items(&user.import(&[], zipped(&entries)).ok()["warnings"]).len(), 100);
}

#[test]
fn an_archives_card_has_32_colours_and_its_line_less_than_16_mib() {
    let stack = Stack::start();
    let user = stack.user();

    let hexes: Vec<_> = (10..43).map(|n| format!("#AB00{n}")).collect();
    let palette = |count: usize| {
        let colors: Vec<_> = hexes[..count].iter().map(|hex| json!({ "hex": hex })).collect();
        json!({ "type": "palette", "content": format!("Of {count}"), "colors": colors })
    };
    let import = user.import(&[], archive(json!([palette(32), palette(33)]), &[])).ok();
    assert_eq!(json!([import["created"], import["failed"]]), json!([1, 1]), "{import}");
    assert!(text(&import["errors"][0], "error").contains("at most 32"), "{import}");
    assert_eq!(strings(&user.card(&user.list(&[])[0])["colors"], "hex"), hexes[..32]);

    let with_line = |bytes: usize| {
        let zip = archive(json!([{ "type": "text", "content": "A card" }]), &[]);
        user.import(&[], with_filled(zip, "extras/after.jsonl", ["", "\n"].map(str::as_bytes), bytes))
    };
    let message = with_line(16 << 20).refused(400, "INVALID_INPUT");
    assert!(message.contains("16 MiB") && user.list(&[]).len() == 1, "{message}");
    // This line is read, and fails alone because it is not JSON.
    let import = with_line((16 << 20) - 1).ok();
    assert_eq!(json!([import["created"], import["others"]["failed"]]), json!([1, 1]), "{import}");
}

#[test]
fn a_hosted_archive_of_50_001_entries_is_refused_whole() {
    let stack = with_profile("hosted");
    let user = stack.user();
    let others = "{}\n".repeat(50_000);
    let zip = archive(json!([{ "type": "text", "content": "A card" }]), &[("extras/after.jsonl", others.as_str())]);

    let message = user.import(&[], zip).refused(400, "INVALID_INPUT");

    assert!(message.contains("50000") && user.list(&[]).is_empty(), "{message}");
}

#[test]
fn an_import_of_a_million_and_one_cards_is_refused_whole() {
    let stack = Stack::start();
    let user = stack.user();

    let message = user.import(&[], "http://a.example\n".repeat(1_000_001)).refused(400, "INVALID_INPUT");

    assert!(message.contains("1000000") && user.list(&[]).is_empty(), "{message}");
}

#[test]
fn a_hosted_export_of_10_001_cards_fails() {
    let (_stack, user) = with_10_001_cards("hosted");

    assert_export_is_over_the_cap(&user);
}

#[test]
fn a_hosted_export_of_a_byte_over_5_gib_fails() {
    const SIZE: u64 = (5 << 30) + 1;
    // In a folder, a file can be that large and take no room.
    let mut stack = Stack::builder().on(Backing::default()).env("TEAK_LIMITS", "hosted").start();
    let user = stack.user();
    user.upload("a.txt", "text/plain", b"Small");
    let path = files_under(&stack.home().join("data/files")).remove(0);
    File::options().write(true).open(path).unwrap().set_len(SIZE).unwrap();
    stack.tamper(&format!("UPDATE files SET size = {SIZE}"));

    assert_export_is_over_the_cap(&user.elsewhere());
}
