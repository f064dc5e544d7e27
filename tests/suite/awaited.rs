//! What Teak waits for only so long. These take their real time, so they all wait at once. A busy machine may end
//! them late, and only the harness's deadline bounds that.
//!
//! Tests start in alphabetical order, so this module has an early name: its five minutes pass while others run.

use std::{
    fs,
    io::{self, Read, Write},
    net::TcpStream,
    thread,
    time::{Duration, Instant},
};

use teak_tests::{Answer, BOOTSTRAP_KEY, Signal, Site, Stack, eventually, memory_of};

use crate::{
    fetching::endless,
    limits::{
        parsers::{HEIC, reader_with},
        reading::illustrated,
    },
    oauth::text,
    pages::{link, read_link, reader_of},
    papers::{ABSTRACT, beside, save_pdf},
    samples::{failure, read},
    uploads::reserve,
};

const DRIP: Duration = Duration::from_secs(1);

fn connect(url: &str) -> TcpStream {
    let connection = TcpStream::connect(url.trim_start_matches("http://")).unwrap();
    connection.set_read_timeout(Some(Duration::from_secs(400))).unwrap();
    connection
}

fn silent_connections() {
    let stack = Stack::start();
    let [silent, mut halting] = [(); 2].map(|()| connect(&stack.rest_url));
    halting.write_all(b"GET /healthz HTTP/1.1\r\nhost: tea").unwrap();
    for mut connection in [silent, halting] {
        io::copy(&mut connection, &mut io::sink()).unwrap();
    }
}

fn a_paused_upload() {
    let stack = Stack::start();
    let place = reserve(&stack.user(), "a.txt", "text/plain", 10).ok();
    let (mut connection, mut status) = (connect(&stack.rest_url), [0; 12]);
    let path = text(&place, "uploadUrl").strip_prefix(&stack.rest_url).unwrap();
    let head = format!("PUT {path} HTTP/1.1\r\nhost: teak\r\ncontent-type: text/plain\r\ncontent-length: 10\r\n");
    write!(connection, "{head}\r\nHalf").unwrap();
    connection.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 400");
}

fn a_dripping_pdf() {
    let site = Site::serve(|_| endless("application/pdf", b"%PDF-1.4\n", DRIP, Signal::default()));
    let (_stack, user) = reader_of(&site);
    let reason = failure(&user.card(&read_link(&user, &site, "/paper")), "metadata");
    assert!(reason.contains("120 seconds"), "{reason}");
}

fn a_dripping_paper() {
    let arxiv = Site::serve(|_| endless("application/pdf", b"%PDF-1.4\n", DRIP, Signal::default()));
    let stack = beside(&arxiv).start();
    let user = stack.user();
    let message = save_pdf(&user, &link(&user, &arxiv, ABSTRACT)).refused(503, "SERVICE_UNAVAILABLE");
    assert!(message.contains("120 seconds"), "{message}");
}

fn a_program_that_hangs() {
    let (stack, folder) = reader_with(&[("ffmpeg", "echo $$ >\"$FOLDER/id\"\nexec sleep 999")]);
    let user = stack.user();
    let reason = failure(&user.card(&read(&user, "a.heic", HEIC)), "renderables");
    assert!(reason.contains("more than 300 seconds"), "{reason}");
    let id = fs::read_to_string(folder.path().join("id")).unwrap().trim().parse().unwrap();
    eventually("the program to end", || memory_of(id, "VmRSS").is_none().then_some(()));
}

fn a_request_that_holds_up_a_stop() {
    let mut stack = Stack::start();
    let (mut connection, mut status) = (connect(&stack.rest_url), [0; 12]);
    let head =
        format!("host: teak\r\nauthorization: Bearer {BOOTSTRAP_KEY}\r\ncontent-length: 9\r\nexpect: 100-continue");
    write!(connection, "POST /v1/cards HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
    connection.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 100");
    assert!(stack.stop().iter().all(|status| status.success()));
    assert!(stack.log().contains("stopped with work under way"));
}

fn dripping_pictures() {
    let site = Site::serve(|visit| match visit.path.as_str() {
        "/page" => illustrated("", &(0..20).map(|n| format!("/slow/{n}")).collect::<Vec<_>>()),
        path if path.starts_with("/slow/") => endless("image/png", b" ", DRIP, Signal::default()),
        _ => Answer::status(404),
    });
    let (_stack, user) = reader_of(&site);
    let article = user.text(&read_link(&user, &site, "/page"), "article");
    assert_eq!((article.matches(&site.url("/slow/")).count(), site.visits("/slow/19")), (20, 0), "{article}");
}

fn a_dripping_model() {
    let hung_up = Signal::default();
    let signal = hung_up.clone();
    let model = Site::serve(move |_| endless("application/json", b" ", DRIP, signal.clone()));
    let builder = Stack::builder().with_reading().env("TEAK_LLM_URL", &model.url("/v1"));
    let stack = builder.env("TEAK_LLM_MODEL", "small-one").start();
    let user = stack.user();
    let id = user.note("The ferry leaves at dawn.");
    hung_up.wait();
    assert_eq!(user.card(&id)["aiSummary"], "The ferry leaves at dawn.");
}

#[test]
fn each_long_wait_ends_and_no_sooner_than_it_is_said_to() {
    let waits: [(fn(), u64); 8] = [
        (silent_connections, 120),
        (a_paused_upload, 60),
        (a_dripping_pdf, 120),
        (a_dripping_paper, 120),
        (a_program_that_hangs, 300),
        (a_request_that_holds_up_a_stop, 10),
        (dripping_pictures, 60),
        (a_dripping_model, 300),
    ];
    thread::scope(|scope| {
        for (wait, seconds) in waits {
            scope.spawn(move || {
                let started = Instant::now();
                wait();
                assert!(started.elapsed().as_secs() >= seconds, "a wait of {seconds} seconds ended early");
            });
        }
    });
}
