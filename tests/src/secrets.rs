//! The secrets that tests are issued, kept to show that Teak writes none of them down.

use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard},
};

/// What stands just before a secret: the prefixes of keys and tokens, a JWT's header, and the two kinds of code.
const MARKERS: [&str; 12] = [
    "teakapi_secret_live_",
    "tsc_",
    "tsd_",
    "tsk_",
    "tsl_",
    "tso_",
    "tsr_",
    "tsw_",
    "eyJhbGci",
    "eyJ0eXAi",
    "code=",
    r#""device_code":""#,
];

/// Only the end of a secret is searched for, since Teak may keep a key's beginning to show it by.
const TAIL: usize = 28;

struct Secrets {
    /// Known by their shape, oldest first.
    noticed: Vec<String>,
    told: BTreeSet<String>,
}

fn secrets() -> MutexGuard<'static, Secrets> {
    static SECRETS: Mutex<Secrets> = Mutex::new(Secrets { noticed: Vec::new(), told: BTreeSet::new() });
    SECRETS.lock().expect("nothing panics under the lock")
}

/// Adds a secret that the harness cannot know by its shape or did not see, such as a password. Every later search
/// looks for it, so it must be a text that no test saves.
#[track_caller]
pub fn remember_secret(secret: &str) {
    assert!(secret.len() >= 8, "{secret:?} is short enough to be found by chance");
    secrets().told.insert(secret.into());
    notice(secret.as_bytes());
}

/// Remembers whatever in `bytes` has the shape of a secret.
pub(crate) fn notice(bytes: &[u8]) {
    for marker in MARKERS {
        let mut rest = bytes;
        while let Some(at) = find(rest, marker.as_bytes()) {
            rest = &rest[at + marker.len()..];
            let length = rest.iter().take_while(|&byte| byte.is_ascii_alphanumeric() || b"_-.".contains(byte)).count();
            let word = String::from_utf8_lossy(&rest[..length]);
            let word = word.trim_end_matches('.');
            let tail = &word[word.len().saturating_sub(TAIL)..];
            // A placeholder such as `tsk_AAAA…` is no secret.
            if tail.len() == TAIL && tail.bytes().collect::<BTreeSet<_>>().len() > 4 {
                secrets().noticed.push(tail.into());
            }
        }
    }
}

/// Fails if `bytes` hold any secret that a test has been issued so far. `what` names them in the message.
#[track_caller]
pub fn assert_no_secrets_in(what: &str, bytes: &[u8]) {
    Watch(0).assert_none_in(what, bytes);
}

/// A search that leaves out the secrets noticed before it began, so that its cost does not grow with the suite.
pub(crate) struct Watch(usize);

impl Watch {
    pub(crate) fn begin() -> Self {
        Self(secrets().noticed.len())
    }

    #[track_caller]
    pub(crate) fn assert_none_in(&self, what: &str, bytes: &[u8]) {
        let wanted: BTreeSet<String> = {
            let secrets = secrets();
            secrets.noticed[self.0..].iter().chain(&secrets.told).cloned().collect()
        };
        for secret in wanted {
            // A dump gives binary columns in hexadecimal.
            let hexadecimal: Vec<String> = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
            if let Some(at) = find(bytes, secret.as_bytes()).or_else(|| find(bytes, hexadecimal.concat().as_bytes())) {
                let around = &bytes[at.saturating_sub(160)..bytes.len().min(at + 80)];
                panic!("a secret is in the clear in {what}: {secret} in {}", around.escape_ascii());
            }
        }
    }
}

/// The C library's search, which is fast in an unoptimised build too.
fn find(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    // SAFETY: each pointer comes with the length of its own slice, and both are only read.
    let found = unsafe { libc::memmem(bytes.as_ptr().cast(), bytes.len(), wanted.as_ptr().cast(), wanted.len()) };
    (!found.is_null()).then(|| found.addr() - bytes.as_ptr().addr())
}
