//! Runs the built `teak` command and talks to it as its users do. The suite and the benchmarks share it.

mod process;
mod reply;
mod stack;
mod user;

use std::time::{Duration, Instant};

pub use process::{Process, Ran, free_address, teak};
pub use reply::{Reply, ToolReply, strings};
pub use stack::{BOOTSTRAP_KEY, Stack, StackBuilder};
pub use user::{User, query};

/// Polls until `probe` gives a value. The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(180);
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// An HTTP client for loopback: no proxy, no redirects, no roots to load.
pub fn http() -> reqwest::blocking::Client {
    reqwest::blocking::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .tls_certs_only([])
        .timeout(Duration::from_secs(180))
        .build()
        .expect("the client's settings are valid")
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
