//! The two ways that a call fails: refused for a reason the caller can act on, or broken on our side.

use diesel::result::{DatabaseErrorKind, Error as DieselError};
use teak_proto::{Reason, Refusal};
use tonic::Status;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Refused(Refusal),
    /// Something that Teak relies on is away, and may be back soon.
    Unavailable(anyhow::Error),
    Internal(anyhow::Error),
}

pub fn invalid(message: impl Into<String>) -> Error {
    Refusal::invalid(message).into()
}

pub fn refuse(reason: Reason, message: impl Into<String>) -> Error {
    reason.because(message).into()
}

/// Said alike of what does not exist and of what is another account's.
pub fn not_found(what: &str) -> Error {
    refuse(Reason::NotFound, format!("no such {what}"))
}

impl Error {
    /// A refusal in other words. A fault stays as it is.
    pub fn reworded(self, message: &str) -> Self {
        if let Self::Refused(refusal) = self { refuse(refusal.reason, message) } else { self }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<anyhow::Error> for Error {
    fn from(cause: anyhow::Error) -> Self {
        Self::Internal(cause)
    }
}

impl From<DieselError> for Error {
    fn from(cause: DieselError) -> Self {
        use DatabaseErrorKind::{ClosedConnection, UnableToSendCommand};
        match cause {
            DieselError::DatabaseError(ClosedConnection | UnableToSendCommand, _) => Self::Unavailable(cause.into()),
            _ => Self::Internal(cause.into()),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::Internal(cause.into())
    }
}

impl From<object_store::Error> for Error {
    fn from(cause: object_store::Error) -> Self {
        Self::Unavailable(cause.into())
    }
}

impl From<Error> for anyhow::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => anyhow::Error::msg(refusal.message),
            Error::Unavailable(cause) | Error::Internal(cause) => cause,
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Refused(refusal) => f.write_str(&refusal.message),
            Self::Unavailable(cause) | Self::Internal(cause) => write!(f, "{cause:#}"),
        }
    }
}

/// Causes on our side go to the log, and never to the caller.
impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => refusal,
            Error::Unavailable(_) => {
                tracing::warn!(%error, "storage is unavailable");
                Reason::ServiceUnavailable.because("Teak cannot reach its storage; try again shortly")
            }
            Error::Internal(_) => {
                tracing::error!(%error, "a call failed");
                Reason::InternalError.because("something went wrong on the server; its log has the cause")
            }
        }
        .into()
    }
}
