//! Runs the built `teak` command and talks to it as its users do. The suite and the benchmarks share it.

mod backing;
mod browser;
mod process;
mod reply;
mod secrets;
mod service;
mod site;
mod stack;
mod user;

use std::{
    env,
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

pub use backing::Backing;
pub use browser::Browser;
pub use process::{Process, Ran, free_address, memory_of, teak};
pub use reply::{Reply, ToolReply, strings};
pub use secrets::{assert_no_secrets_in, remember_secret};
pub use service::{Service, certificate};
pub use site::{Answer, Signal, Site, Visit};
pub use stack::{BOOTSTRAP_KEY, MODEL, Stack, StackBuilder};
pub use user::{User, query};

/// Polls until `probe` gives a value. The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(400), "gave up waiting for {what}");
        // Ever more seldom, since probes take the processor from the work that they wait for.
        thread::sleep((started.elapsed() / 6).clamp(Duration::from_millis(10), Duration::from_millis(500)));
    }
}

/// An HTTP client for loopback: no proxy, no redirects, no roots to load.
pub fn http() -> reqwest::blocking::Client {
    reqwest::blocking::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .tls_certs_only([])
        .timeout(Duration::from_secs(400))
        .build()
        .expect("the client's settings are valid")
}

/// The bytes at a signed URL.
#[track_caller]
pub fn download(url: &str) -> Vec<u8> {
    let response = http().get(url).send().expect("the server answers");
    assert_eq!(response.status(), 200, "{url}");
    response.bytes().expect("the body arrives").into()
}

/// The folder of real pages and files: `TEAK_TEST_CORPUS`, or else `shared/corpus` beside the checkout.
#[track_caller]
pub fn corpus() -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    let folder = env::var_os("TEAK_TEST_CORPUS").map_or_else(beside, PathBuf::from);
    if !folder.is_dir() {
        skip("the corpus; set TEAK_TEST_CORPUS");
    }
    folder.is_dir().then_some(folder)
}

/// Says that this test lacks something, which CI does not allow.
#[track_caller]
pub fn skip(needs: &str) {
    assert!(!env::var("CI").is_ok_and(|ci| ci == "true"), "this test needs {needs}");
    // Not `eprintln!`, which is hidden when a test passes.
    let _ = writeln!(io::stderr(), "skipped {}: it needs {needs}", thread::current().name().unwrap_or("a test"));
}

/// Runs a gRPC call, or any other future, from a plain test.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    runtime().block_on(future)
}

fn runtime() -> &'static tokio::runtime::Runtime {
    static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> =
        std::sync::LazyLock::new(|| tokio::runtime::Runtime::new().expect("a runtime starts"));
    &RUNTIME
}
