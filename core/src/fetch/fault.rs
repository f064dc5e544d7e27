//! Why another server gave no answer to use, and whether it may later.

use std::{
    error::Error,
    fmt, io, iter,
    time::{Duration, SystemTime},
};

use reqwest::{Response, header::RETRY_AFTER};

use super::resolver::NotPublic;

const MAX_TRIES: i64 = 4;
const ASK_AGAIN: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_hours(1);

/// Each has a reason for people, which never holds the address: that may have a secret in it.
#[derive(Debug)]
pub enum Fault {
    Lasting(String),
    /// With the wait that the server asked for.
    Passing(String, Option<Duration>),
    /// Nothing was tried, since the host has no turn free.
    Busy,
    /// Nothing was tried, since the host has asked to be left alone for this long.
    Resting(Duration),
}

impl Fault {
    /// `None` for a success.
    pub fn in_status(response: &Response) -> Option<Self> {
        let status = response.status();
        let reason = format!("the server answered {} {}", status.as_u16(), status.canonical_reason().unwrap_or(""));
        let reason = reason.trim_end().to_owned();
        Some(match (status.as_u16(), retry_after(response)) {
            (200..300, _) => return None,
            (408 | 425 | 429 | 500 | 502 | 503 | 504 | 529, wait) => match wait {
                Some(wait) if wait > LONGEST_WAIT => {
                    Self::Lasting(format!("{reason}, and asks for a wait of over an hour"))
                }
                wait => Self::Passing(reason, wait),
            },
            _ => Self::Lasting(reason),
        })
    }

    /// How long to wait after this many tries, unless it is time to give up.
    pub fn wait(&self, tries: i64) -> Option<Duration> {
        match self {
            Self::Busy => Some(ASK_AGAIN),
            Self::Resting(wait) => Some(*wait),
            Self::Passing(_, asked) if tries < MAX_TRIES => {
                Some(asked.unwrap_or(Duration::from_secs(1 << (2 * (tries - 1)))))
            }
            _ => None,
        }
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let value = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    value.parse().map(Duration::from_secs).ok().or_else(|| httpdate::parse_http_date(value).map(until).ok())
}

impl From<reqwest::Error> for Fault {
    fn from(fault: reqwest::Error) -> Self {
        let fault = fault.without_url();
        // `source` passes over what an I/O error wraps.
        let causes = || {
            iter::successors(Some(&fault as &(dyn Error + 'static)), |&cause| match cause.downcast_ref::<io::Error>() {
                Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
                None => cause.source(),
            })
        };
        if let Some(refusal) = causes().find_map(|cause| cause.downcast_ref::<NotPublic>()) {
            return Self::Lasting(refusal.to_string());
        }
        let what = if fault.is_connect() { "cannot connect to the server" } else { "the answer did not arrive whole" };
        let reason = format!("{what}: {}", causes().last().map(ToString::to_string).unwrap_or_default());
        // Such as a bad certificate, or a body that is not the gzip that it claims to be.
        let is_wrong =
            |cause: &io::Error| matches!(cause.kind(), io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput);
        if fault.is_builder() || causes().filter_map(|cause| cause.downcast_ref()).any(is_wrong) {
            Self::Lasting(reason)
        } else {
            Self::Passing(reason, None)
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lasting(reason) | Self::Passing(reason, _) => reason,
            Self::Busy => "the server is busy with other links",
            Self::Resting(_) => "the server has asked Teak to wait",
        })
    }
}
