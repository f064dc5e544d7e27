//! What an export holds, as an archive and as a vault.

use std::collections::{BTreeMap, BTreeSet};

use dom_query::Document;
use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Reply, Stack, download, strings};

use super::{MILLISECONDS, SECONDS, card_with, counts, rows, unpacked};
use crate::{
    account::items,
    books::{
        Book,
        reviews::review,
        samples::{SLUGS, TITLE},
    },
    oauth::text,
    pins::{assert_holds, edit, trash},
    samples::{RED, png},
};

const WEEK: i64 = 604_800_000;
const COLUMNS: &str = "id type title url content notes tags aiTags aiSummary folders isFavorited isArchived createdAt \
    sourceUrl sourceTitle";

#[track_caller]
fn parsed(files: &BTreeMap<String, Vec<u8>>, name: &str) -> Value {
    serde_json::from_slice(&files[name]).unwrap()
}

#[test]
fn each_entry_holds_every_card_outside_trash_undamaged() {
    let stack = Stack::start();
    let user = stack.user();
    let filed =
        format!("url,title,folder,tags,created\nhttps://example.com/sum?a=1&b=2,<Sum> & co,Work,\"a,b\",{SECONDS}\n");
    user.import(&[], filed).ok();
    let sum = user.list(&[]).remove(0);
    edit(&user, &sum, json!({ "notes": "=1+1" }));
    user.patch(&format!("/v1/cards/{sum}/pin"), json!({ "isPinned": true })).ok();
    let [archived, hidden, trashed] = ["archived", "hidden", "trashed"]
        .map(|name| user.save(json!({ "url": format!("https://example.com/{name}") })));
    edit(&user, &archived, json!({ "isArchived": true }));
    edit(&user, &hidden, json!({ "tags": ["hidden"] }));
    trash(&user, &trashed);

    let files = unpacked(&user.export("archive"));

    let manifest = parsed(&files, "manifest.json");
    let tally = json!({ "cards": 3, "filesIncluded": 0, "filesOmitted": 0 });
    let expected =
        json!({ "exportVersion": 1, "schemaVersion": 2, "appName": "Teak", "retentionMs": WEEK, "counts": tally });
    assert_holds(&manifest, expected);
    let [created, expires] = ["createdAt", "expiresAt"].map(|stamp| manifest[stamp]["epochMs"].as_i64().unwrap());
    assert_eq!(expires - created, WEEK);

    let listed = parsed(&files, "cards.json")["cards"].take();
    let (cards, ids) = (items(&listed), BTreeSet::from([sum.clone(), archived, hidden]));
    assert_eq!(BTreeSet::from_iter(strings(&listed, "id")), ids);
    let expected = json!({
        "type": "link", "content": "<Sum> & co", "notes": "=1+1", "tags": ["a", "b"], "aiTags": [], "folders": ["Work"],
        "isFavorited": false, "isArchived": false, "isHidden": false, "isPinned": true,
        "createdAt": { "iso": "2021-03-14T15:09:00.000Z", "epochMs": MILLISECONDS },
    });
    assert_holds(card_with(cards, "b=2"), expected);
    assert_eq!(card_with(cards, "b=2")["pinPosition"].as_f64(), Some(0.0));
    assert!(card_with(cards, "/archived")["isArchived"] == true && card_with(cards, "/hidden")["isHidden"] == true);
    assert!(cards.iter().all(|card| !card.as_object().unwrap().values().any(Value::is_null)), "{listed}");

    let columns: Vec<_> = COLUMNS.split(' ').collect();
    assert!(files["cards.csv"].starts_with(format!("\u{feff}\"{}\"\r\n", columns.join("\",\"")).as_bytes()));
    let table = rows(&files["cards.csv"]);
    assert_eq!(table[1..].iter().map(|row| row[0].clone()).collect::<BTreeSet<_>>(), ids);
    let row = table.iter().find(|row| row[0] == sum).unwrap();
    assert_eq!([&row[5], &row[6], &row[9], &row[12]], ["'=1+1", "a, b", "Work", "2021-03-14T15:09:00.000Z"]);

    let page = Document::from(str::from_utf8(&files["bookmarks.html"]).unwrap());
    let (anchors, seconds) = (page.select("a"), SECONDS.to_string());
    assert_eq!((anchors.length(), page.select("h3").text().to_string()), (3, "Work".to_owned()));
    let last = anchors.last();
    let attributes = ["href", "add_date", "tags"].map(|name| last.attr(name).unwrap().to_string());
    assert_eq!(attributes, ["https://example.com/sum?a=1&b=2", seconds.as_str(), "a,b"]);
    assert!(last.text().contains("<Sum> & co") && last.has_attr("last_modified"));
    assert!(files.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("example.com/trashed")));
    assert_eq!(counts(&stack.user().import(&[], &files["bookmarks.html"]).ok()), [3, 0, 0]);
}

#[test]
fn the_job_leads_to_the_originals_and_a_hosted_server_allows_one_a_week() {
    let mut stack = Stack::start();
    let (user, picture) = (stack.user(), png(&[RED]));
    assert_eq!(
        user.get("/v1/exports/latest").ok(),
        json!({ "job": null, "canStartNew": true, "nextAvailableAt": null })
    );
    user.post("/v1/exports", json!({ "format": "banana" })).refused(400, "INVALID_INPUT");
    assert_eq!(parsed(&unpacked(&user.export("archive")), "cards.json"), json!({ "cards": [] }));
    let id = user.upload("--Red  sky (1).png", "image/png", &picture);

    let started = Reply::to(user.request(Method::POST, "/v1/exports")).status(202);

    assert_holds(&started["job"], json!({ "failureClass": null, "downloadUrl": null }));
    let job = user.wait_for_export();
    let zip = download(text(&job, "downloadUrl"));
    let expected = json!({
        "id": started["job"]["id"], "cardCount": 1, "filesIncluded": 1, "filesOmitted": 0, "sizeBytes": zip.len(),
    });
    assert_holds(&job, expected);
    let in_a_week = |time: &Value| (time.as_i64().unwrap() - Timestamp::now().as_millisecond() - WEEK).abs() < WEEK / 7;
    assert!(in_a_week(&job["expiresAt"]), "{job}");
    let (files, path) = (unpacked(&zip), format!("files/{id}-Red-sky-1-.png"));
    let file =
        json!({ "path": path, "fileName": "Red-sky-1-.png", "mimeType": "image/png", "fileSize": picture.len() });
    assert_holds(&parsed(&files, "cards.json")["cards"][0]["file"], file);
    assert_eq!(files[&path], picture);
    assert_eq!(user.get("/v1/exports/latest").ok()["canStartNew"], true);

    stack.restart(&[("TEAK_LIMITS", "hosted")]);
    let user = stack.with_key(user.key.as_deref().unwrap());
    user.post("/v1/exports", json!({})).refused(429, "RATE_LIMITED");
    let latest = user.get("/v1/exports/latest").ok();
    assert!(latest["canStartNew"] == false && in_a_week(&latest["nextAvailableAt"]), "{latest}");
    assert_eq!(download(text(&latest["job"], "downloadUrl")), zip);
}

#[test]
fn the_vault_has_a_note_for_each_card_and_book_under_names_that_links_can_follow() {
    let stack = Stack::start();
    let (user, picture) = (stack.user(), png(&[RED]));
    let titled = |title: &str, content: &str| {
        let id = user.save(json!({ "content": content, "cardType": "text", "tags": ["sea"] }));
        edit(&user, &id, json!({ "metadataTitle": title, "notes": format!("Beside {title}") }));
        id
    };
    let (_, twin) = (titled("Twin", "The elder"), titled("twin", "The younger"));
    let odd = titled("../../a: b|c#[d]?", "The odd one");
    titled("Index", &format!("Both [[this|teak:{twin}]] and [[that|teak:{odd}]]"));
    user.import(&[("source", "raindrop")], "url,title,highlights\nhttps://example.com/guide,Guide,Marked words\n").ok();
    user.upload("red.png", "image/png", &picture);
    trash(&user, &user.note("Thrown away"));
    let book = Book::harbour(&user);
    book.finish(SLUGS[0]);
    book.mark(2, "a second ledger").ok();
    book.call("save_chapter_review", json!({ "chapterSlug": SLUGS[0], "review": review("tides") })).ok();
    book.call("save_insight", json!({ "text": "A slow book" })).ok();

    let files = unpacked(&user.export("markdown"));

    for path in files.keys() {
        let is_sound =
            |part: &str| !["", ".", ".."].contains(&part) && !part.contains(|c: char| "\\:*?\"<>|#[]".contains(c));
        assert!(path.split('/').all(is_sound), "{path}");
    }
    assert_eq!(files.keys().map(|path| path.to_lowercase()).collect::<BTreeSet<_>>().len(), files.len());
    let notes: Vec<(&str, &str)> = files
        .iter()
        .filter_map(|(path, bytes)| Some((path.strip_suffix(".md")?, str::from_utf8(bytes).unwrap())))
        .collect();
    let note_with = |parts: &[&str]| {
        let found = notes.iter().find(|(_, note)| parts.iter().all(|part| note.contains(part)));
        *found.unwrap_or_else(|| panic!("no note has {parts:?}: {notes:#?}"))
    };
    let (_, index) = note_with(&["Both ", "Beside Index"]);
    assert!(index.strip_prefix("---\n").unwrap().split_once("\n---").unwrap().0.contains("sea"), "{index}");
    let links = index.split_once("Both ").unwrap().1.split("[[").skip(1);
    let targets: Vec<_> = links.filter_map(|link| link.split(['|', ']']).next()).collect();
    for (at, content) in ["The younger", "The odd one"].into_iter().enumerate() {
        let (path, _) = note_with(&[content]);
        assert!(format!("/{path}").ends_with(&format!("/{}", targets[at])), "{path} is not linked from {index}");
    }
    note_with(&["The elder"]);
    note_with(&["https://example.com/guide", "Marked words"]);
    note_with(&[TITLE, "a second ledger", "First rule", "A slow book"]);
    let (attachment, _) = files.iter().find(|(_, bytes)| **bytes == picture).unwrap();
    note_with(&["![", attachment.rsplit('/').next().unwrap()]);
    assert!(notes.iter().all(|(_, note)| !note.contains("Thrown away")));
}
