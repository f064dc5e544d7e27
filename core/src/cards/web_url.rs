//! Web addresses: which are valid, and which are the same link.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use crate::{
    error::{Result, invalid},
    ids, text,
};

/// An http(s) address, written out in full.
pub fn parse(text: &str) -> Option<Url> {
    let (scheme, _) = text.split_once("://")?;
    let is_web = scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https");
    (is_web && !text.contains(char::is_control)).then(|| Url::parse(text).ok()).flatten()
}

/// A field that must hold an address. It is trimmed, and otherwise kept as sent.
pub fn field(name: &str, text: &str, max_chars: usize) -> Result<String> {
    let text = text.trim();
    if text.chars().nth(max_chars).is_some() {
        return Err(invalid(format!("{name}: an address may have at most {max_chars} characters")));
    }
    parse(text)
        .map(|_| text.to_owned())
        .ok_or_else(|| invalid(format!("{name}: must be an http:// or https:// address")))
}

/// The first valid address in a text, up to the next white space.
pub fn first_in(text: &str) -> Option<&str> {
    static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i-u:https?)://\S+").unwrap());
    CANDIDATE.find_iter(text).map(|found| found.as_str()).find(|candidate| parse(candidate).is_some())
}

/// The host, without `www.` and final dots.
pub fn site(url: &Url) -> String {
    let host = url.host_str().unwrap_or("").trim_end_matches('.');
    text::cut(host.strip_prefix("www.").unwrap_or(host), 255).to_owned()
}

/// What all spellings of one link have in common.
fn same_link_key(url: &Url) -> String {
    let is_tracking = |parameter: &&str| {
        let name = parameter.split('=').next().unwrap_or("").to_ascii_lowercase();
        name.starts_with("utm_") || name == "fbclid" || name == "gclid"
    };
    let parameters = url.query().unwrap_or("").split('&').filter(|p| !p.is_empty() && !is_tracking(p));
    format!(
        "{}:{}@{}:{}{}?{}#{}",
        url.username(),
        url.password().unwrap_or(""),
        site(url),
        url.port().map(|port| port.to_string()).unwrap_or_default(),
        url.path().strip_suffix('/').unwrap_or(url.path()),
        parameters.collect::<Vec<_>>().join("&"),
        url.fragment().filter(|route| route.starts_with(['/', '!'])).unwrap_or(""),
    )
}

/// Hashed, since an address can be longer than an index entry may be.
pub fn same_link_hash(url: &Url) -> String {
    hex::encode(&ids::sha256(same_link_key(url))[..16])
}
