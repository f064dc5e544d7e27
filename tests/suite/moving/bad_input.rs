//! Odd rows, odd dates, and files that are no import at all.

use fastrand::Rng;
use jiff::Timestamp;
use serde_json::{Value, json};
use teak_tests::{Stack, query, strings};

use super::{MILLISECONDS, SECONDS, anchor, bookmarks, card_with, counts, in_folder, library, links, remarks};
use crate::{
    account::items,
    oauth::text,
    pins::{assert_holds, edit},
    samples::{RED, docx, pdf, png, zipped},
};

const DAY: i64 = 86_400_000;

#[test]
fn a_bad_row_fails_alone_and_the_report_names_its_line_and_cause() {
    let stack = Stack::start();
    let user = stack.user();
    let urls = ["https://example.com/first", "javascript:void(0)", "place:sort=8", "https://example.com/last"];

    let import = user.import(&[], bookmarks(urls.map(|url| anchor(url, url)))).ok();

    assert_eq!(counts(&import), [2, 0, 2]);
    assert_eq!(strings(&import["errors"], "label"), urls[1..3]);
    assert_holds(&import["errors"][1], json!({ "index": 2, "row": 5 }));
    assert!(strings(&import["errors"], "error").iter().all(|cause| cause.contains(' ')), "{import}");
    assert_eq!(strings(&json!(library(&user)), "url"), [urls[0], urls[3]]);

    let table = "title,url\n\"Two\nlines\",https://example.com/a\n\nNo address,\nShort\nLast,https://example.com/b\n";
    let import = user.import(&[], table).ok();
    assert_eq!(counts(&import), [2, 0, 2]);
    assert_holds(&import["errors"][0], json!({ "index": 1, "row": 5, "label": "No address" }));

    let pin =
        |href: Value| json!({ "href": href, "description": "A\0pin", "extended": "", "toread": "no", "tags": "" });
    let pins = json!([pin(json!("https://example.com/c")), pin(json!(7)), null, pin(json!("https://example.com/d"))]);
    assert_eq!(counts(&user.import(&[], pins.to_string()).ok()), [2, 0, 2]);
}

#[test]
fn a_table_in_a_legacy_code_page_is_not_guessed_at_and_says_how_to_save_it() {
    let stack = Stack::start();
    let user = stack.user();
    let windows_1252 = b"title;url\r\nCaf\xe9;https://example.com/cafe\r\nTea;https://example.com/tea\r\n";

    let import = user.import(&[], windows_1252).ok();

    assert_eq!((counts(&import), &import["errors"][0]["row"]), ([1, 0, 1], &json!(2)));
    assert!(text(&import["errors"][0], "error").contains("\"CSV UTF-8\""), "{import}");
    let saved_again = "\u{feff}title;url\r\nCafé;https://example.com/cafe\r\nTea;https://example.com/tea\r\n";
    assert_eq!(counts(&user.import(&[], saved_again).ok()), [1, 1, 0]);
    assert_eq!(strings(&json!(library(&user)), "content"), ["Café", "Tea"]);
}

#[test]
fn bookmarks_are_read_in_the_charset_that_they_declare() {
    let stack = Stack::start();
    let user = stack.user();
    let windows_1251 = b"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n\
        <META HTTP-EQUIV=\"Content-Type\" CONTENT=\"text/html; charset=windows-1251\">\n\
        <DL><DT><A HREF=\"https://example.com/a\">\xd7\xe0\xe9</A></DL>";

    user.import(&[], windows_1251).ok();
    user.import(&[], "url,title,note\nhttps://example.com/b,Café,<meta charset=windows-1251>\n").ok();

    assert_eq!(strings(&json!(library(&user)), "content"), ["Чай", "Café"]);
}

#[test]
fn long_values_are_kept_whole_and_what_passes_a_limit_is_dropped_with_a_remark() {
    let stack = Stack::start();
    let user = stack.user();
    let mut rng = Rng::with_seed(1);
    let path: String = (0..4000).map(|_| rng.alphabetic()).collect();
    let (url, title) = (format!("https://example.com/{path}"), "t".repeat(2000));
    let tags: Vec<_> = (0..60).map(|n| format!("tag{n}")).collect();
    let tagged =
        format!(r#"<DT><A HREF="https://example.com/tagged" TAGS="{},{}">Tagged</A>"#, "x".repeat(65), tags.join(","));
    let deep = in_folder(&"a".repeat(299), &in_folder("Inner", &anchor("https://example.com/deep", "Deep")));

    let import = user.import(&[], bookmarks([anchor(&url, &title), tagged, deep])).ok();

    assert_eq!(counts(&import), [3, 0, 0]);
    let cards = library(&user);
    let long = card_with(&cards, &url);
    assert_holds(long, json!({ "url": url, "content": title }));
    assert_eq!(user.get(&query("/v1/cards/duplicate", &[("url", url.as_str())])).ok()["cardId"], long["id"]);
    let renamed = edit(&user, text(long, "id"), json!({ "metadataTitle": "é".repeat(2000) }));
    assert_eq!(renamed["metadataTitle"], "é".repeat(512));
    assert_eq!(card_with(&cards, "/tagged")["tags"], json!(tags[..50]));
    assert!(remarks(&user, &import).iter().any(|remark| remark["label"] == "Tagged" && remark["outcome"] == "created"));
    assert_eq!(card_with(&cards, "/deep")["folders"], json!(["… / Inner"]));

    let filed = (0..500).map(|n| in_folder(&format!("F{n}"), &anchor(&format!("https://example.com/{n}"), "Filed")));
    let import = user.import(&[], bookmarks(filed)).ok();
    assert_eq!(counts(&import), [500, 0, 0]);
    assert_eq!(items(&user.get("/v1/folders").ok()["items"]).len(), 500);
    assert_holds(&remarks(&user, &import)[0], json!({ "index": 499, "outcome": "created" }));
}

#[test]
fn dates_are_read_in_any_common_spelling_and_a_guess_is_owned_up_to() {
    let stack = Stack::start();
    let began = Timestamp::now().as_millisecond();
    let read = |parameters: &[(&str, &str)], dates: &[&str]| {
        let user = stack.user();
        let rows = dates.iter().enumerate().map(|(n, date)| format!("https://example.com/{n:02},\"{date}\"\n"));
        let import = user.import(parameters, format!("url,created\n{}", rows.collect::<String>())).ok();
        let times: Vec<_> = library(&user).iter().map(|card| card["createdAt"].as_i64().unwrap()).collect();
        assert_eq!(times.len(), dates.len(), "{import}");
        (times, !items(&import["warnings"]).is_empty())
    };
    let (seconds, milliseconds) = (SECONDS.to_string(), MILLISECONDS.to_string());
    let spellings = [
        "2021-03-14T15:09:00Z",
        "2021-03-14T17:09:00.000+02:00",
        "2021-03-14 15:09",
        "2021/03/14 15:09:00",
        "14.03.2021 15:09",
        "14/03/2021 15:09:00",
        "14 Mar 2021 15:09",
        "March 14, 2021 3:09 PM",
        "Sun, 14 Mar 2021 15:09:00 GMT",
        seconds.as_str(),
        milliseconds.as_str(),
    ];

    assert_eq!(read(&[], &spellings), (vec![MILLISECONDS; spellings.len()], false));

    let (fourth_of_march, third_of_april) = (MILLISECONDS - 10 * DAY, MILLISECONDS + 20 * DAY);
    let open = "03/04/2021 15:09";
    assert_eq!(read(&[], &[open]), (vec![fourth_of_march], true));
    assert_eq!(read(&[("dateOrder", "dmy")], &[open]), (vec![third_of_april], false));
    assert_eq!(read(&[], &[open, "14/03/2021 15:09"]), (vec![third_of_april, MILLISECONDS], false));
    assert_eq!(read(&[], &[open, "3/14/21 3:09 PM"]), (vec![fourth_of_march, MILLISECONDS], false));

    let (times, _) = read(&[], &["2999-01-01T00:00:00Z", "1960-01-01T00:00:00Z", "one fine day", ""]);
    let during = began..=Timestamp::now().as_millisecond() + 1000;
    assert!(times.iter().all(|time| during.contains(time)), "{times:?}");
}

#[test]
fn a_file_of_the_wrong_kind_creates_nothing_and_is_told_apart() {
    let stack = Stack::start();
    let user = stack.user();
    let refusal = |source: &str, file: &[u8]| user.import(&[("source", source)], file).refused(400, "INVALID_INPUT");
    let cut_short = r#"[{"href":"https://example.com/a","description":"A","extended":"","tags":""},{"href":"https:"#;
    let archive = zipped(&[("notes/a.md", "A note")]);

    let strangers = [
        png(&[RED]),
        pdf(&["A page"]),
        docx(&["A letter"], &[]),
        b"name,age\nOak,300\n".to_vec(),
        br#"{"name":"a package"}"#.to_vec(),
        b"<html><body><p>A page with <a href='https://example.com/'>a link</a></p></body></html>".to_vec(),
        zipped(&[("setup.exe", "A program")]),
        zipped(&[("[Content_Types].xml", "<Types/>"), ("xl/workbook.xml", "<workbook/>")]),
        cut_short.as_bytes().to_vec(),
        archive[..archive.len() / 2].to_vec(),
    ];
    let told = strangers.map(|file| user.import(&[], file).refused(400, "INVALID_INPUT"));

    // The last two are damaged files of a right kind. The rest are told which formats would do.
    assert!(told[..8].iter().all(|message| message.contains("Pinboard")), "{told:#?}");
    assert!(told[7].contains("\"CSV UTF-8\""), "{}", told[7]);
    assert!(told.iter().all(|message| message.contains(' ') && !message.contains("panicked")), "{told:#?}");
    let marks = bookmarks([in_folder("Never", &anchor("https://example.com/a", "A"))]);
    assert!(refusal("raindrop", marks.as_bytes()).to_lowercase().contains("bookmarks"));
    refusal("bookmarks", links(2).as_bytes());
    refusal("archive", &archive);
    refusal("raindrop", b"title,link\nA,https://example.com/a\n");
    refusal("banana", marks.as_bytes());
    user.import(&[], "").status(400);
    user.import(&[("dateOrder", "ymd")], &marks).refused(400, "INVALID_INPUT");
    assert!(library(&user).is_empty() && items(&user.get("/v1/folders").ok()["items"]).is_empty());
    user.settle();

    let table = "title,url,time_added,tags,status\nA,https://example.com/a,1,,unread\n";
    let outcomes = ["csv", "raindrop"].map(|source| counts(&user.import(&[("source", source)], table).ok()));
    assert_eq!(outcomes, [[1, 0, 0], [0, 1, 0]]);
}
