//! Ids, hashes and the time.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};
pub use teak_proto::is_id;

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Unix milliseconds.
pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

/// 32 characters of `[0-9a-f]`. The time comes first, so that new rows land together in an index.
pub fn new_id() -> String {
    format!("{:012x}{}", now(), hex::encode(rand::random::<[u8; 10]>()))
}

/// The reading interface has these for ids.
pub fn new_uuid() -> String {
    uuid::Uuid::new_v4().to_string()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

/// Enough of a hash to tell whether some texts changed.
pub fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> i64 {
    let hash = texts.into_iter().fold(Sha256::new(), |hash, text| hash.chain_update(text).chain_update([0])).finalize();
    i64::from_le_bytes(*hash.first_chunk().expect("SHA-256 has 32 bytes"))
}

/// 256 random bits, after a prefix that says what they open.
pub fn new_secret(prefix: &str) -> String {
    format!("{prefix}{}", BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>()))
}
