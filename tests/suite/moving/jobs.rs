//! An import as a job: its dry run, its report, its limits, and what goes on around it.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use teak_proto::{Reason, pb};
use teak_tests::{Answer, Reply, Signal, Site, Stack, User, block_on, eventually};

use super::{SECONDS, anchor, bookmarks, card_with, counts, ended, in_folder, library, links, remarks, start, stored};
use crate::{
    account::{all_cards, items},
    highlights::highlights,
    oauth::text,
    pages::{TIDES, link, reader_of, story},
    pins::{UNKNOWN, assert_holds},
    samples::zipped,
};

fn send_without_waiting(user: &User, file: &str) -> Reply {
    Reply::to(user.import_request(&[], file).header("prefer", "respond-async"))
}

#[test]
fn a_dry_run_reports_what_the_import_then_does_and_changes_nothing() {
    let stack = Stack::start();
    let user = stack.user();
    user.save(json!({ "url": "https://example.com/saved" }));
    let urls = ["https://example.com/new", "https://example.com/saved", "https://example.com/new/", "place:sort=8"];
    let marks = bookmarks(urls.map(|url| in_folder("Work", &anchor(url, "A link")))).into_bytes();
    let notes = zipped(&[("a.md", "To [[b]]"), ("work/b.md", "To [[a]]")]);
    let state = || (library(&user), user.get("/v1/folders").ok());

    for (file, expected) in [(&marks, [1, 2, 1]), (&notes, [2, 0, 0]), (&notes, [0, 2, 0])] {
        let before = state();

        let dry = user.import(&[("dryRun", "true")], file).ok();

        assert_eq!((counts(&dry), &dry["dryRun"]), (expected, &json!(true)));
        assert_eq!(state(), before);
        let real = user.import(&[], file).ok();
        assert_eq!((counts(&real), &real["errors"]), (expected, &dry["errors"]));
        assert_eq!(remarks(&user, &real).len(), remarks(&user, &dry).len());
    }
}

#[test]
fn a_caller_who_does_not_wait_follows_the_import_and_pages_through_every_remark() {
    let stack = Stack::start();
    let user = stack.user();
    let entry = |n: usize| anchor(if n < 3 { "https://example.com/" } else { "place:sort=8" }, &format!("Entry {n}"));

    let accepted = send_without_waiting(&user, &bookmarks((0..1100).map(entry)));

    let id = text(&accepted.body, "id");
    let path = format!("/v1/imports/{id}");
    assert_eq!((accepted.status, accepted.header("location")), (202, path.as_str()));
    assert_eq!(accepted.header("preference-applied"), "respond-async");
    let import = ended(&user, id);
    assert_eq!((counts(&import), items(&import["errors"]).len()), ([1, 2, 1097], 1000));
    assert!(import["completedAt"].as_i64().unwrap() >= import["createdAt"].as_i64().unwrap());
    let first = user.get(&format!("{path}/remarks")).ok();
    let last = user.get(&format!("{path}/remarks?fromIndex={}", first["nextIndex"])).ok();
    assert_eq!(last["nextIndex"], Value::Null);
    let all = [items(&first["items"]), items(&last["items"])].concat();
    assert_eq!((items(&first["items"]).len(), all.len()), (1000, 1099));
    for (n, remark) in (1_usize..).zip(&all) {
        let outcome = if n < 3 { "skipped" } else { "failed" };
        assert_holds(remark, json!({ "index": n, "row": n + 3, "label": format!("Entry {n}"), "outcome": outcome }));
        assert!(!text(remark, "reason").is_empty());
    }

    let refused = ended(&user, text(&send_without_waiting(&user, "name,age\nOak,300\n").status(202), "id"));
    assert_holds(&refused, json!({ "status": "failed", "created": 0 }));
    assert!(refused["error"].is_string(), "{refused}");
    user.get(&format!("/v1/imports/{UNKNOWN}")).refused(404, "NOT_FOUND");
}

#[test]
fn an_account_has_one_import_and_one_export_at_a_time() {
    let stack = Stack::start();
    let (user, other) = (stack.user(), stack.user());
    let (long, short, theirs) = (stored(&user, &links(1500)), stored(&user, &links(1)), stored(&other, &links(1)));

    let running = start(&user, &long).unwrap();

    assert_eq!(start(&user, &short), Err(Reason::Conflict));
    assert_eq!(counts(&ended(&other, &start(&other, &theirs).unwrap())), [1, 0, 0]);
    assert_eq!(counts(&ended(&user, &running)), [1500, 0, 0]);
    assert_eq!(counts(&ended(&user, &start(&user, &short).unwrap())), [0, 1, 0]);

    let first = user.post("/v1/exports", json!({})).status(202);
    let second = user.post("/v1/exports", json!({}));
    assert_eq!(second.body["job"]["id"], first["job"]["id"]);
    second.refused(409, "CONFLICT");
    assert_eq!(user.wait_for_export()["cardCount"], 1500);
}

#[test]
fn after_a_kill_the_import_goes_on_and_every_row_is_there_once() {
    const ROWS: u64 = 2400;
    let mut stack = Stack::start();
    let user = stack.user();
    let entry = |n: u64| {
        let content = match n % 3 {
            0 => json!({ "type": "text", "text": format!("Note {n}") }),
            1 => json!({ "type": "link", "url": format!("https://example.com/{n}") }),
            _ => json!({ "type": "link", "url": format!("place:sort={n}") }),
        };
        json!({ "createdAt": SECONDS, "title": null, "tags": ["moved"], "content": content, "note": null })
    };
    let file = json!({ "bookmarks": (0..ROWS).map(entry).collect::<Value>() }).to_string();
    let id = start(&user, &stored(&user, &file)).unwrap();
    let has_begun = |import: &Value| import["created"] != 0 || import["status"] == "failed";
    let midway = eventually("some cards", || Some(user.get(&format!("/v1/imports/{id}")).ok()).filter(has_begun));

    stack.restart(&[]);

    assert_holds(&midway, json!({ "status": "running", "total": ROWS }));
    let user = stack.with_key(user.key.as_deref().unwrap());
    let import = ended(&user, &id);
    assert_eq!(counts(&import), [1600, 0, 800]);
    assert_eq!(remarks(&user, &import).len(), 800);
    let cards = all_cards(&user);
    let distinct: BTreeSet<_> = cards.iter().map(|card| text(card, "content")).collect();
    assert_eq!((cards.len(), distinct.len()), (1600, 1600));
    assert_eq!(user.get("/v1/tags").ok()["items"], json!([{ "name": "moved", "count": 1600 }]));
    assert_eq!(user.find("Note 2397").len(), 1);
    user.settle();
}

#[test]
fn a_hosted_server_caps_the_file_and_the_plan_caps_the_cards() {
    let stack = Stack::builder().env("TEAK_LIMITS", "hosted").start();
    let user = stack.user();

    user.import(&[], links(10_001)).refused(400, "INVALID_INPUT");
    user.import(&[], bookmarks([anchor("https://example.com/", "A"), " ".repeat(20 << 20)]))
        .refused(400, "INVALID_INPUT");
    let huge = pb::CreateImportUploadRequest { file_size: (5 << 30) + 1, ..Default::default() };
    assert!(block_on(user.grpc().imports().create_import_upload(huge)).is_err());

    assert!(user.list(&[]).is_empty());
    let import = user.import(&[], links(205)).ok();
    assert_eq!(counts(&import), [200, 0, 5]);
    assert_eq!(import["errors"][0]["index"], 200);
}

#[test]
fn imported_links_are_fetched_afterwards_and_behind_one_that_is_saved_by_hand() {
    const OLD: usize = 40;
    let gate = Signal::default();
    let opened = gate.clone();
    let site = Site::serve(move |visit| {
        opened.wait();
        if visit.path == "/old/0" { Answer::html(story("As fetched", TIDES)) } else { Answer::status(404) }
    });
    let (_stack, user) = reader_of(&site);
    let rows: String =
        (0..OLD).map(|n| format!("{},As filed,The spring tide\n", site.url(&format!("/old/{n}")))).collect();

    let import = user.import(&[("source", "raindrop")], format!("url,title,highlights\n{rows}")).ok();

    assert_eq!(counts(&import), [OLD as u64, 0, 0]);
    let id = text(card_with(&library(&user), "/old/0"), "id").to_owned();
    assert_holds(&highlights(&user, &id)[0], json!({ "source": "import", "anchored": false }));
    eventually("a first fetch", || site.history().pop());
    link(&user, &site, "/fresh");
    gate.give();
    user.settle();

    let paths: Vec<_> = site.history().into_iter().map(|visit| visit.path).collect();
    let later = paths.iter().skip_while(|path| *path != "/fresh").filter(|path| path.starts_with("/old/"));
    assert!(later.count() >= OLD / 4, "{paths:?}");
    assert!((0..OLD).all(|n| site.visits(&format!("/old/{n}")) == 1), "{paths:?}");
    assert_holds(&user.card(&id), json!({ "content": "As filed", "linkPreviewTitle": "As fetched" }));
    assert_eq!(highlights(&user, &id)[0]["anchored"], true);
    assert_eq!(user.find("causeway"), [id]);
}
