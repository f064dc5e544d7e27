//! Fetching links from sites that are busy, broken, endless or not allowed.

use std::{
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::json;
use teak_tests::{Answer, Ran, Signal, Site, Stack, User, eventually, free_address, teak};
use tempfile::TempDir;

use crate::{
    pages::{STAGES, TIDES, coast, gzipped, link, padded_page, picture, read_link, reader_of, story},
    pins::assert_holds,
    samples::{RED, assert_completed, failure, png, stored},
};

fn tides() -> Answer {
    Answer::html(story("Tides", TIDES))
}

pub fn busy(status: u16, retry_after: &str) -> Answer {
    Answer::status(status).header("retry-after", retry_after)
}

fn redirect(status: u16, target: &str) -> Answer {
    Answer::status(status).header("location", target)
}

/// Sends `piece` again and again until the visitor hangs up, and then gives the signal.
pub fn endless(content_type: &str, piece: &'static [u8], pause: Duration, hung_up: Signal) -> Answer {
    Answer::streamed(200, content_type, move |out| {
        while out.write_all(piece).is_ok() {
            thread::sleep(pause);
        }
        hung_up.give();
        Ok(())
    })
}

fn reader_of_both(sites: [&Site; 2]) -> (Stack, User) {
    // Each core keeps its own count of a site's connections and pauses.
    let stack =
        Stack::builder().with_one_core().with_reading().env("TEAK_FETCH", &sites.map(Site::address).join(",")).start();
    let user = stack.user();
    (stack, user)
}

/// Waits for one link's article, while other work is still pending.
#[track_caller]
fn wait_for_article(user: &User, id: &str) {
    eventually("an article", || user.card(id)["article"].is_object().then_some(()));
}

/// The reason that a link could not be read. Its card stays.
#[track_caller]
fn unread(user: &User, id: &str) -> String {
    let card = user.card(id);
    assert_holds(&card, json!({ "type": "link", "metadataStatus": "failed", "linkCategory": "other" }));
    assert_holds(&card, json!({ "article": null, "archive": null }));
    assert_completed(&card, &["categorize"]);
    let [reason, ..] = ["metadata", "article", "archive"].map(|stage| failure(&card, stage));
    reason
}

#[test]
fn a_passing_fault_is_tried_again_four_times_in_all() {
    let site = Site::serve(|visit| match (&visit.path[1..], visit.number) {
        ("reset", 1) => Answer::hang_up(),
        ("cut", 1) => Answer::streamed(200, "text/html", |out| out.write_all(b"<p>Th")).header("content-length", "900"),
        ("dated", 1) => busy(503, "Sat, 01 Jan 2000 00:00:00 GMT"),
        ("slow-to-mend", 1..=3) | ("down", _) => busy(503, "0"),
        (status, 1) => status.parse().map_or_else(|_| Answer::status(404), |status| busy(status, "0")),
        _ => tides(),
    });
    let (_stack, user) = reader_of(&site);
    let once = ["/408", "/425", "/429", "/500", "/502", "/503", "/504", "/reset", "/cut", "/dated"];
    let rows = once.into_iter().map(|path| (path, 2)).chain([("/slow-to-mend", 4)]);

    let rows: Vec<_> = rows.map(|(path, visits)| (link(&user, &site, path), path, visits)).collect();
    let down = read_link(&user, &site, "/down");

    for (id, path, visits) in rows {
        let card = user.card(&id);
        assert_completed(&card, &STAGES);
        assert!(card["processingStatus"]["metadata"]["error"].is_null(), "{card}");
        assert_eq!((user.text(&id, "article").as_str(), site.visits(path)), (TIDES, visits), "{path}");
    }
    assert!(unread(&user, &down).contains("503"));
    assert_eq!(site.visits("/down"), 4);
    assert!(site.history().iter().all(|visit| visit.header("user-agent").contains("Teak")));
}

#[test]
fn a_retry_comes_no_sooner_than_the_site_asks() {
    let first = OnceLock::new();
    let site = Site::serve(move |visit| match first.get_or_init(Instant::now).elapsed() {
        _ if visit.path != "/tides" => Answer::status(404),
        _ if visit.number == 1 => busy(429, "2"),
        // Teak keeps time in whole milliseconds.
        waited if waited < Duration::from_millis(1995) => Answer::status(403),
        _ => tides(),
    });
    let (_stack, user) = reader_of(&site);

    assert_completed(&user.card(&read_link(&user, &site, "/tides")), &STAGES);
}

#[test]
fn while_a_site_asks_for_a_pause_its_links_wait_and_say_why() {
    let (site, other) = (Site::serve(|_| busy(429, "1800")), coast());
    let (_stack, user) = reader_of_both([&site, &other]);

    let id = link(&user, &site, "/first");
    let stage = eventually("a reason", || {
        Some(user.card(&id)["processingStatus"]["metadata"].take()).filter(|stage| stage["error"].is_string())
    });
    link(&user, &site, "/second");
    wait_for_article(&user, &link(&user, &other, "/tides"));

    assert!(stage["status"] == "in_progress" && stage["error"].as_str().unwrap().contains("429"), "{stage}");
    assert_eq!(user.card(&id)["metadataStatus"], "pending");
    assert_eq!(site.history().len(), 1);
}

#[test]
fn a_lasting_fault_fails_at_once_with_a_reason() {
    let site = Site::serve(|visit| match &visit.path[1..] {
        "next-week" => busy(503, "604800"),
        "next-century" => busy(503, "Fri, 01 Jan 2100 00:00:00 GMT"),
        "ftp" => redirect(302, &format!("ftp://{}/tides", visit.header("host"))),
        "archive" => Answer::new(200, "application/zip", "PK"),
        "huge" => Answer::html(padded_page().repeat(21)),
        "unmeasured" => Answer::streamed(200, "text/html", |out| out.write_all(padded_page().repeat(21).as_bytes())),
        "bomb" => Answer::new(200, "text/html", gzipped(&padded_page(), 1000)).header("content-encoding", "gzip"),
        status => Answer::new(status.parse().unwrap_or(404), "text/html", story("Sorry", TIDES)),
    });
    let (_stack, user) = reader_of(&site);
    let statuses = ["/401", "/403", "/404", "/410", "/501"];
    let others = ["/next-week", "/next-century", "/ftp", "/archive", "/huge", "/unmeasured", "/bomb"];

    for path in statuses.into_iter().chain(others) {
        let reason = unread(&user, &read_link(&user, &site, path));
        assert!(others.contains(&path) || reason.contains(&path[1..]), "{path}: {reason}");
        assert_eq!(site.visits(path), 1, "{path}: {reason}");
    }
    assert!(user.find("causeway").is_empty());
}

#[test]
fn ten_redirects_are_followed_and_no_more() {
    let site = Site::serve(|visit| match visit.path.as_str() {
        "/0" => {
            let html = story("Tides", TIDES).replace("/cover.png", "cover.png");
            Answer::new(200, "text/html", gzipped(&html, 1)).header("content-encoding", "gzip")
        }
        "/cover.png" => picture(RED),
        "/old/start" => redirect(301, "../9"),
        "/loop" => redirect(302, "/loop"),
        path => match path[1..].parse::<usize>() {
            Ok(left) => redirect([301, 302, 303, 307, 308][left % 5], &format!("/{}", left - 1)),
            Err(_) => Answer::status(404),
        },
    });
    let (_stack, user) = reader_of(&site);

    let card = user.card(&read_link(&user, &site, "/old/start"));
    assert_holds(&card, json!({ "url": site.url("/old/start"), "metadataTitle": "Tides" }));
    assert!(stored(&card, "linkPreviewImageUrl") == png(&[RED]));

    for path in ["/11", "/loop"] {
        let reason = unread(&user, &read_link(&user, &site, path));
        assert!(reason.contains("redirect"), "{reason}");
    }
    assert!(site.visits("/0") == 1 && site.visits("/loop") <= 11);
}

#[test]
fn a_site_that_is_not_listed_gets_no_visit_by_a_link_a_redirect_or_a_picture() {
    let unlisted = coast();
    let (target, image) = (unlisted.url("/tides"), unlisted.url("/cover.png"));
    let site = Site::serve(move |visit| match visit.path.as_str() {
        "/page" => Answer::html(story("Tides", &format!(r#"{TIDES} <img src="{image}" alt="Map">"#))),
        "/cover.png" => redirect(302, &image),
        _ => redirect(302, &target),
    });
    let (_stack, user) = reader_of(&site);

    for id in [read_link(&user, &unlisted, "/tides"), read_link(&user, &site, "/moved")] {
        assert!(unread(&user, &id).contains("TEAK_FETCH"));
    }
    let card = user.card(&read_link(&user, &site, "/page"));

    assert_holds(&card, json!({ "metadataStatus": "completed", "linkPreviewImageUrl": null, "linkFaviconUrl": null }));
    assert!(unlisted.history().is_empty());
}

#[test]
fn with_fetching_off_a_link_says_why_it_was_not_read() {
    let site = coast();
    let stack = Stack::builder().with_reading().env("TEAK_FETCH", "off").start();
    let user = stack.user();

    assert!(unread(&user, &read_link(&user, &site, "/tides")).contains("TEAK_FETCH"));
    assert!(site.history().is_empty());
}

#[test]
fn a_bad_setting_stops_the_start_and_is_named() {
    let (home, site) = (TempDir::new().unwrap(), coast());
    for (name, value, named) in [
        ("TEAK_FETCH", "sometimes".to_owned(), "TEAK_FETCH"),
        ("TEAK_FETCH", site.url("/"), "TEAK_FETCH"),
        ("TEAK_FETCH", format!("{},127.0.0.1:port", site.address()), "TEAK_FETCH"),
        ("TEAK_LLM_URL", site.url("/v1"), "TEAK_LLM_MODEL"),
    ] {
        let failed = Ran::of(teak(home.path()).arg("up").env("TEAK_LISTEN", free_address()).env(name, value));
        assert!(failed.code != 0 && failed.stderr.contains(named), "{failed:?}");
    }
}

#[test]
fn a_slow_site_gets_four_connections_and_holds_up_no_other() {
    let release = Signal::default();
    let released = release.clone();
    let slow = Site::serve(move |_| {
        released.wait();
        tides()
    });
    let other = coast();
    let (_stack, user) = reader_of_both([&slow, &other]);

    let ids: Vec<_> = (0..12).map(|n| link(&user, &slow, &format!("/{n}"))).collect();
    eventually("four connections", || (slow.history().len() >= 4).then_some(()));
    wait_for_article(&user, &link(&user, &other, "/tides"));
    assert_eq!(slow.history().len(), 4);

    release.give();
    user.settle();
    ids.iter().for_each(|id| assert_completed(&user.card(id), &STAGES));
}

#[test]
fn a_site_that_drips_or_stays_silent_is_given_up_on() {
    let hung_up = Signal::default();
    let (signal, test_over) = (hung_up.clone(), Signal::default());
    let over = test_over.clone();
    let site = Site::serve(move |visit| match visit.path.as_str() {
        "/drip" => endless("text/html", b"<p>Drip</p>", Duration::from_millis(200), signal.clone()),
        _ => {
            over.wait();
            Answer::hang_up()
        }
    });
    let (_stack, user) = reader_of(&site);

    let links = ["/drip", "/silent"].map(|path| (link(&user, &site, path), path));
    user.settle();
    test_over.give();

    hung_up.wait();
    for (id, path) in links {
        let reason = unread(&user, &id);
        assert!(reason.contains("30 seconds") && site.visits(path) == 1, "{path}: {reason}");
    }
}

#[test]
fn an_endless_stream_delays_neither_a_save_nor_the_next_page() {
    let (both_saved, hung_up) = (Signal::default(), Signal::default());
    let (saved, signal) = (both_saved.clone(), hung_up.clone());
    let site = Site::serve(move |visit| {
        saved.wait();
        match visit.path.as_str() {
            "/radio" => endless("audio/mpeg", &[0xFF; 4096], Duration::from_millis(1), signal.clone()),
            _ => tides(),
        }
    });
    let (_stack, user) = reader_of(&site);

    let [radio, page] = ["/radio", "/tides"].map(|path| link(&user, &site, path));
    both_saved.give();
    user.settle();

    hung_up.wait();
    unread(&user, &radio);
    assert_holds(&user.card(&page), json!({ "type": "link", "metadataTitle": "Tides", "metadataStatus": "completed" }));
}

#[test]
fn a_fetch_that_a_kill_cuts_short_is_made_again() {
    let killed = Signal::default();
    let signal = killed.clone();
    let site = Site::serve(move |visit| {
        if visit.path == "/tides" && visit.number == 1 {
            signal.wait();
        }
        tides()
    });
    let (mut stack, user) = reader_of(&site);
    let id = link(&user, &site, "/tides");
    eventually("the fetch", || (site.visits("/tides") == 1).then_some(()));

    stack.restart(&[]);
    killed.give();
    let user = stack.with_key(user.key.as_deref().unwrap());
    user.settle();

    assert_completed(&user.card(&id), &STAGES);
    assert_eq!((user.text(&id, "article").as_str(), site.visits("/tides")), (TIDES, 2));
}
