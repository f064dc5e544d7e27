//! Times. Of two things of a kind, one is aged to shortly before its end and the other to just after.

use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};
use teak_tests::{Answer, Browser, Reply, Site, Stack, User, eventually};

use crate::{
    books::{
        Book,
        samples::{CHAPTERS, Epub, TITLE},
    },
    folders::{folder, folder_path},
    oauth::{App, CALLBACK, parameter, text},
    pages::{TIDES, picture, read_link, reader_of, story},
    people::{email, signed_in},
    pins::tool,
    samples::{RED, png},
    uploads::{reserve, store},
};

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// The first leaves a slow test time to look.
const SHIFTS: [i64; 2] = [-10 * MINUTE, 1000];

fn account_key(user: &User) -> String {
    format!("(SELECT key FROM accounts WHERE email = '{}')", email(user))
}

fn earlier(table: &str, column: &str, by: i64, rows: &str) -> String {
    format!("UPDATE {table} SET {column} = {column} - {by} WHERE {rows};")
}

/// One of each thing in a library that lasts only so long.
struct Perishables {
    user: User,
    unclaimed: Value,
    import_path: String,
    run_id: String,
    undo_path: String,
    restore_path: String,
    export_expires_at: i64,
}

impl Perishables {
    fn new(user: User) -> Self {
        let unclaimed = store(&user, "loose.txt", "text/plain", b"Unclaimed");
        let import_path = format!("/v1/imports/{}", text(&user.import(&[], "https://example.com/\n").ok(), "id"));
        tool(&user, "create_card", json!({ "content": "Plum jam", "idempotencyKey": "once" })).ok();
        let plums = folder_path(&folder(&user, json!({ "name": "Plums", "autoFileQuery": "plum" })));
        user.settle();
        let run_id = text(&user.get(&plums).ok(), "ruleRunId").to_owned();
        let book = Book::harbour(&user);
        user.delete(&book.path("")).status(204);
        user.export("markdown");
        user.export("archive");
        let export_expires_at = user.wait_for_export()["expiresAt"].as_i64().unwrap();
        let (undo_path, restore_path) = (format!("{plums}/rule-runs/{run_id}/undo"), book.path("/restore"));
        Self { user, unclaimed, import_path, run_id, undo_path, restore_path, export_expires_at }
    }

    /// The statements that make each as old as it may get, and `shift` more.
    fn aged(&self, shift: i64) -> String {
        let own = format!("owner = {}", account_key(&self.user));
        let (was, is) = (self.export_expires_at, self.export_expires_at - 7 * DAY - shift);
        [
            earlier("files", "created_at", DAY + shift, &format!("{own} AND name = 'loose.txt'")),
            earlier("imports", "completed_at", 30 * DAY + shift, &own),
            earlier("idempotency", "created_at", DAY + shift, &own),
            earlier("rule_runs", "created_at", DAY + shift, &format!("id = '{}'", self.run_id)),
            earlier("books", "trashed_at", 30 * DAY + shift, &own),
            format!("UPDATE exports SET expires_at = {is}, body = replace(body, '{was}', '{is}') WHERE {own};"),
        ]
        .concat()
    }
}

#[test]
fn what_a_library_keeps_for_a_time_is_there_until_then_and_gone_just_after() {
    const EXPORTS: &str = "files WHERE mime_type = 'application/zip'";
    let mut stack = Stack::start();
    let [kept, gone] = [(); 2].map(|()| Perishables::new(stack.user()));
    eventually("each account's earlier export to be removed", || (stack.rows_in(EXPORTS) == 2).then_some(()));
    let statements = [kept.aged(SHIFTS[0]), gone.aged(SHIFTS[1])].concat();

    stack.stop();
    stack.change_database(&statements);
    // There, the next export has to wait for the last to expire.
    stack.restart(&[("TEAK_LIMITS", "hosted")]);

    let tables = ["books", "imports", "files WHERE name = 'loose.txt'", EXPORTS];
    eventually("housekeeping", || tables.iter().all(|table| stack.rows_in(table) < 2).then_some(()));
    assert_eq!(tables.map(|table| stack.rows_in(table)), [1; 4]);
    let outcomes = |library: &Perishables| {
        let user = library.user.elsewhere();
        let outcome = |reply: Reply| if reply.status < 300 { json!("ok") } else { reply.body["code"].clone() };
        let reused = tool(&user, "create_card", json!({ "content": "Pear tart", "idempotencyKey": "once" }));
        json!({
            "upload": user.post("/v1/cards", library.unclaimed.clone()).status,
            "import": outcome(user.get(&library.import_path)),
            "key is free": !reused.is_error,
            "undo": outcome(Reply::to(user.request(Method::POST, &library.undo_path))),
            "book": outcome(user.post(&library.restore_path, json!({}))),
            "export": user.get("/v1/exports/latest").ok()["job"]["status"],
            "next export": outcome(user.post("/v1/exports", json!({}))),
        })
    };
    let before = json!({
        "upload": 200, "import": "ok", "key is free": false, "undo": "ok", "book": "ok", "export": "ready",
        "next export": "RATE_LIMITED",
    });
    let after = json!({
        "upload": 400, "import": "NOT_FOUND", "key is free": true, "undo": "CONFLICT", "book": "not_found",
        "export": "expired", "next export": "ok",
    });
    assert_eq!([outcomes(&kept), outcomes(&gone)], [before, after]);
}

#[test]
fn a_links_hour_a_browsers_30_days_and_a_documents_day_end_on_time() {
    const PASSWORD: &str = "eleven terns dive at dawn";
    let site = Site::serve(|visit| {
        let id = format!("http://{}{}", visit.header("host"), visit.path);
        Answer::new(200, "application/json", json!({ "client_id": id, "redirect_uris": [CALLBACK] }).to_string())
    });
    let mut stack = Stack::builder().fetching(&site).start();
    let paths = ["/kept", "/stale"];
    let apps = paths.map(|path| App::known_as(&stack, &site.url(path), CALLBACK));
    let users = [(); 2].map(|()| stack.user());
    for (user, app) in users.iter().zip(&apps) {
        user.send(Method::PUT, "/me/password", json!({ "newPassword": PASSWORD })).status(204);
        app.request(&[]);
    }
    let browsers = users.each_ref().map(|user| signed_in(&stack, user));
    let owners = users.each_ref().map(|user| format!("owner = {}", account_key(user)));

    let aged = |n: usize| {
        let credentials = earlier("credentials", "created_at", HOUR + SHIFTS[n], &owners[n]);
        [credentials, earlier("oauth_clients", "created_at", DAY + SHIFTS[n], &format!("id = '{}'", apps[n].id))]
            .concat()
    };
    stack.tamper(&[0, 1].map(aged).concat());

    let set_password = |browser: &Browser| {
        let request = browser.request(Method::PUT, "/me/password").header("origin", browser.origin.as_str());
        let body = json!({ "newPassword": PASSWORD }).to_string();
        browser.send(request.header("content-type", "application/json").body(body)).status
    };
    assert_eq!(browsers.each_ref().map(set_password), [204, 400]);
    for app in &apps {
        app.request(&[]);
    }
    assert_eq!(paths.map(|path| site.visits(path)), [1, 2]);

    let aged = |n: usize| {
        let rows = format!("credential IN (SELECT id FROM credentials WHERE {})", owners[n]);
        earlier("tokens", "expires_at", 30 * DAY + SHIFTS[n], &rows)
    };
    stack.tamper(&[0, 1].map(aged).concat());

    assert_eq!(browsers.each_ref().map(|browser| browser.person().is_some()), [true, false]);
}

/// A signed URL's expiry is in its token, where no change to the database reaches. Core's own tests show that a token
/// is refused from the millisecond after.
#[test]
fn each_signed_url_expires_when_it_is_said_to() {
    let site = Site::serve(|visit| match visit.path.as_str() {
        "/tides" => Answer::html(story("Tides", &format!(r#"{TIDES} <img src="/map.png" alt="Map">"#))),
        _ => picture(RED),
    });
    let (_stack, user) = reader_of(&site);
    let began = Timestamp::now().as_millisecond();
    let link = read_link(&user, &site, "/tides");
    let file = user.upload("a.png", "image/png", &png(&[RED]));
    let cover = r#"id="art" media-type="image/png" properties="cover-image""#;
    let book = Book::add(&user, "a.epub", &Epub::of(TITLE, &CHAPTERS).item("art.png", cover, png(&[RED])).bytes());
    user.export("archive");
    let field = |object: Value, name: &str| text(&object, name).to_owned();
    let article = user.text(&link, "article");
    let in_article = article.split(['(', ')']).find(|part| part.contains("token=")).unwrap().to_owned();

    let urls = [
        (field(reserve(&user, "a.txt", "text/plain", 5).ok(), "uploadUrl"), 10 * MINUTE, 10 * MINUTE),
        (field(user.card(&file), "fileUrl"), HOUR, 2 * HOUR),
        (field(user.card(&link), "linkPreviewImageUrl"), HOUR, 2 * HOUR),
        (field(user.get(&format!("/v1/cards/{link}/saved-copy")).ok(), "url"), HOUR, 2 * HOUR),
        (field(user.get(&book.path("")).ok(), "coverUrl"), HOUR, 2 * HOUR),
        (in_article, 7 * DAY, 7 * DAY + HOUR),
        (field(user.wait_for_export(), "downloadUrl"), 15 * MINUTE, 15 * MINUTE),
    ];

    // An account's clock may run a little ahead, since it rises with every write.
    let ended = Timestamp::now().as_millisecond() + 1000;
    for (url, least, most) in urls {
        let expires_at: i64 = parameter(&url, "token").split_once('.').unwrap().0.parse().unwrap();
        assert!((began + least..=ended + most).contains(&expires_at), "{url} was signed from {began} to {ended}");
    }
}
