//! The one way in which Teak fetches anything for a user.

mod fault;
mod hosts;
mod policy;
mod resolver;

use std::{io::Write, sync::OnceLock, time::Duration};

use bytes::Bytes;
pub use fault::Fault;
use hosts::{Hosts, Turn};
pub use policy::Policy;
use policy::Route;
use reqwest::{
    Client, ClientBuilder, Response,
    header::{ACCEPT, CONTENT_TYPE, LOCATION},
};
use resolver::PublicOnly;
use tokio::time::{Instant, timeout_at};
use url::Url;

use crate::files::{formats, upload};

const MAX_REDIRECTS: usize = 10;
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; Teak/", env!("CARGO_PKG_VERSION"), ")");

/// How much of a body is taken, once unpacked, and how long the whole answer may take.
#[derive(Clone, Copy)]
pub struct Limit {
    pub bytes: u64,
    pub time: Duration,
}

impl Limit {
    pub const PAGE: Self = Self { bytes: 20 << 20, time: Duration::from_secs(30) };
    pub const PDF: Self = Self { bytes: upload::MAX_BYTES, time: Duration::from_secs(120) };

    async fn in_time<T>(self, started: Instant, work: impl Future<Output = reqwest::Result<T>>) -> Result<T, Fault> {
        let too_slow = |_| Fault::Lasting(format!("the answer took more than {} seconds", self.time.as_secs()));
        Ok(timeout_at(started + self.time, work).await.map_err(too_slow)??)
    }
}

pub struct Fetcher {
    policy: Policy,
    /// One for each route, made at the first need, since reading the system's certificates takes time and memory.
    clients: [OnceLock<Result<Client, String>>; 2],
    hosts: Hosts,
}

/// A proxy would resolve names itself, and each redirect has to be judged.
fn client() -> ClientBuilder {
    let client = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).user_agent(USER_AGENT);
    client.connect_timeout(Duration::from_secs(10)).pool_idle_timeout(Duration::from_secs(10))
}

impl Fetcher {
    pub fn new(policy: Policy) -> Self {
        Self { policy, clients: Default::default(), hosts: Hosts::default() }
    }

    fn client(&self, route: Route) -> Result<&Client, Fault> {
        let made = self.clients[route as usize].get_or_init(|| {
            let client = if route == Route::Public { client().dns_resolver(PublicOnly::SYSTEM) } else { client() };
            client.build().map_err(|fault| format!("this server cannot fetch: {:#}", anyhow::Error::from(fault)))
        });
        made.as_ref().map_err(|reason| Fault::Lasting(reason.clone()))
    }

    /// Follows redirects up to the head of a successful answer. `patience` is how long to wait for a turn at a host.
    pub async fn open(&self, address: &str, accept: &str, patience: Duration) -> Result<Answer, Fault> {
        self.follow(address, accept, patience, MAX_REDIRECTS).await
    }

    /// For a document that speaks for its own address: no redirect, and no plain HTTP but to a listed host.
    pub async fn open_exactly(&self, url: &Url, accept: &str, patience: Duration) -> Result<Answer, Fault> {
        if url.scheme() != "https" && self.policy.route(url) != Ok(Route::Listed) {
            return Err(Fault::Lasting("its address is not https".into()));
        }
        self.follow(url.as_str(), accept, patience, 0).await
    }

    async fn follow(&self, address: &str, accept: &str, patience: Duration, redirects: usize) -> Result<Answer, Fault> {
        let not_an_address = |_| Fault::Lasting("it leads to an address that is not valid".into());
        let (mut url, mut spent) = (Url::parse(address).map_err(not_an_address)?, Duration::ZERO);
        for _ in 0..=redirects {
            let client = self.client(self.policy.route(&url).map_err(Fault::Lasting)?)?;
            let turn = self.hosts.turn(&url, patience).await?;
            let started = Instant::now() - spent;
            let response = Limit::PAGE.in_time(started, client.get(url.clone()).header(ACCEPT, accept).send()).await?;
            let header = |name| response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
            if let Some(target) = header(LOCATION).filter(|_| response.status().is_redirection()) {
                (url, spent) = (url.join(&target).map_err(not_an_address)?, started.elapsed());
                continue;
            }
            let Some(fault) = Fault::in_status(&response) else {
                let content_type = header(CONTENT_TYPE).unwrap_or_default().to_ascii_lowercase();
                let charset = content_type.split(';').find_map(|parameter| parameter.trim().strip_prefix("charset="));
                let (mime_type, charset) =
                    (formats::essence(&content_type), charset.map(|name| name.trim_matches(['"', '\'']).into()));
                return Ok(Answer { url, mime_type, charset, response, started, opening: Vec::new(), _turn: turn });
            };
            if let Fault::Passing(_, Some(wait)) = fault {
                self.hosts.rest(&url, wait);
            }
            return Err(fault);
        }
        Err(Fault::Lasting(format!("it redirects more than {redirects} times")))
    }
}

/// An answer whose body is still to come. Dropping it hangs up.
pub struct Answer {
    /// After any redirects.
    pub url: Url,
    /// In lower case, and empty if none was sent.
    pub mime_type: String,
    pub charset: Option<String>,
    response: Response,
    started: Instant,
    opening: Vec<u8>,
    _turn: Turn,
}

/// Why a body was not taken.
pub enum Unfinished {
    TooLarge(Limit),
    Fault(Fault),
}

impl From<Unfinished> for Fault {
    fn from(unfinished: Unfinished) -> Self {
        match unfinished {
            Unfinished::TooLarge(Limit { bytes: bytes @ ..0x10_0000, .. }) => {
                Self::Lasting(format!("it is larger than {} KiB", bytes >> 10))
            }
            Unfinished::TooLarge(limit) => Self::Lasting(format!("it is larger than {} MiB", limit.bytes >> 20)),
            Unfinished::Fault(fault) => fault,
        }
    }
}

impl Answer {
    /// By its first bytes, since servers call a PDF many things.
    pub async fn is_pdf(&mut self) -> Result<bool, Fault> {
        const MARK: &[u8] = b"%PDF-";
        while self.opening.trim_ascii_start().len() < MARK.len()
            && self.opening.len() < 1024
            && let Some(chunk) = Limit::PAGE.in_time(self.started, self.response.chunk()).await?
        {
            self.opening.extend(chunk);
        }
        Ok(self.opening.trim_ascii_start().starts_with(MARK))
    }

    /// Gives the body's size.
    pub async fn copy_to(mut self, sink: &mut impl Write, limit: Limit) -> Result<u64, Unfinished> {
        let (mut size, mut chunk) = (0, Some(Bytes::from(self.opening)));
        while let Some(bytes) = chunk {
            size += bytes.len() as u64;
            if size.max(self.response.content_length().unwrap_or(0)) > limit.bytes {
                return Err(Unfinished::TooLarge(limit));
            }
            let no_room = |fault| Unfinished::Fault(Fault::Passing(format!("Teak cannot keep it: {fault}"), None));
            sink.write_all(&bytes).map_err(no_room)?;
            chunk = limit.in_time(self.started, self.response.chunk()).await.map_err(Unfinished::Fault)?;
        }
        Ok(size)
    }
}
