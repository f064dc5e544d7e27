//! Why a call was refused, in the one form that gRPC, REST, MCP and the CLI all report.

use std::{collections::HashMap, error::Error, fmt};

use http::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

macro_rules! reasons {
    ($($name:ident = $code:literal, $http:literal, $grpc:ident;)+) => {
        /// The stable `code` of a refusal, which is the reason of its `google.rpc.ErrorInfo`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
        pub enum Reason {
            $(#[serde(rename = $code)] $name,)+
        }

        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn code(self) -> &'static str {
                match self { $(Self::$name => $code,)+ }
            }

            pub fn http_status(self) -> u16 {
                match self { $(Self::$name => $http,)+ }
            }

            fn grpc_code(self) -> Code {
                match self { $(Self::$name => Code::$grpc,)+ }
            }
        }
    };
}

reasons! {
    BadRequest = "BAD_REQUEST", 400, InvalidArgument;
    InvalidInput = "INVALID_INPUT", 400, InvalidArgument;
    ContentTooLarge = "CONTENT_TOO_LARGE", 400, InvalidArgument;
    TypeMismatch = "TYPE_MISMATCH", 400, InvalidArgument;
    InvalidUtf8 = "INVALID_UTF8", 400, InvalidArgument;
    FileTooLarge = "FILE_TOO_LARGE", 400, InvalidArgument;
    UnsupportedType = "UNSUPPORTED_TYPE", 400, InvalidArgument;
    InvalidStorageKey = "INVALID_STORAGE_KEY", 400, InvalidArgument;
    CardLimitReached = "CARD_LIMIT_REACHED", 400, FailedPrecondition;
    PinLimitReached = "PIN_LIMIT_REACHED", 400, FailedPrecondition;
    Unauthorized = "UNAUTHORIZED", 401, Unauthenticated;
    InvalidApiKey = "INVALID_API_KEY", 401, Unauthenticated;
    Forbidden = "FORBIDDEN", 403, PermissionDenied;
    InsufficientScope = "insufficient_scope", 403, PermissionDenied;
    NotFound = "NOT_FOUND", 404, NotFound;
    NoContent = "NO_CONTENT", 404, NotFound;
    MethodNotAllowed = "METHOD_NOT_ALLOWED", 405, Unimplemented;
    Conflict = "CONFLICT", 409, Aborted;
    LimitReached = "LIMIT_REACHED", 409, FailedPrecondition;
    NotInTrash = "NOT_IN_TRASH", 409, FailedPrecondition;
    TagExists = "TAG_EXISTS", 409, AlreadyExists;
    TagOperationRunning = "TAG_OPERATION_RUNNING", 409, FailedPrecondition;
    SmartFolder = "SMART_FOLDER", 409, FailedPrecondition;
    FolderLimit = "FOLDER_LIMIT", 409, FailedPrecondition;
    RuleLimit = "RULE_LIMIT", 409, FailedPrecondition;
    InProgress = "IN_PROGRESS", 409, Aborted;
    NoArticle = "NO_ARTICLE", 409, FailedPrecondition;
    HighlightLimit = "HIGHLIGHT_LIMIT", 409, FailedPrecondition;
    PageSnapshotTooLarge = "PAGE_SNAPSHOT_TOO_LARGE", 413, InvalidArgument;
    QuoteNotFound = "QUOTE_NOT_FOUND", 422, FailedPrecondition;
    RateLimited = "RATE_LIMITED", 429, ResourceExhausted;
    InternalError = "INTERNAL_ERROR", 500, Internal;
    ServiceUnavailable = "SERVICE_UNAVAILABLE", 503, Unavailable;
    // The errors of the reading interface, by their own names.
    BadArgument = "bad_request", 400, InvalidArgument;
    Missing = "not_found", 404, NotFound;
    ChapterNotReached = "chapter_not_reached", 409, FailedPrecondition;
    ReviewExists = "review_exists", 409, FailedPrecondition;
    ReviewInvalid = "review_invalid", 400, InvalidArgument;
    BookNotFound = "book_not_found", 404, NotFound;
    InvalidPayload = "invalid_payload", 400, InvalidArgument;
    OperationConflict = "operation_conflict", 409, Aborted;
    ShareMismatch = "share_mismatch", 400, InvalidArgument;
    // The errors of OAuth and its device flow, by their own names.
    InvalidRequest = "invalid_request", 400, InvalidArgument;
    InvalidClient = "invalid_client", 400, InvalidArgument;
    InvalidGrant = "invalid_grant", 400, InvalidArgument;
    InvalidTarget = "invalid_target", 400, InvalidArgument;
    InvalidRedirectUri = "invalid_redirect_uri", 400, InvalidArgument;
    InvalidClientMetadata = "invalid_client_metadata", 400, InvalidArgument;
    UnsupportedGrantType = "unsupported_grant_type", 400, InvalidArgument;
    AuthorizationPending = "authorization_pending", 400, FailedPrecondition;
    SlowDown = "slow_down", 400, FailedPrecondition;
    AccessDenied = "access_denied", 400, FailedPrecondition;
    ExpiredToken = "expired_token", 400, FailedPrecondition;
    InvalidUserCode = "invalid_user_code", 400, InvalidArgument;
    ExpiredUserCode = "expired_user_code", 400, InvalidArgument;
    UserCodeAlreadyUsed = "user_code_already_used", 400, InvalidArgument;
}

const DOMAIN: &str = "teak";

/// Messages may quote input, and travel in gRPC headers, which proxies keep small.
const MAX_MESSAGE_CHARS: usize = 500;

/// The body of every error.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    #[serde(rename = "code")]
    pub reason: Reason,
    /// A sentence for people.
    #[serde(rename = "error")]
    pub message: String,
    /// When to try again, in Unix milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_at: Option<i64>,
    /// The size of the rate limit that was met.
    #[serde(skip)]
    pub limit: Option<u32>,
    #[serde(skip)]
    pub status: StatusCode,
}

impl Reason {
    pub fn because(self, message: impl Into<String>) -> Refusal {
        let mut message = message.into();
        if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE_CHARS) {
            message.replace_range(end.., "…");
        }
        let status = StatusCode::from_u16(self.http_status()).expect("the table holds valid statuses");
        Refusal { reason: self, message, retry_at: None, limit: None, status }
    }
}

impl Refusal {
    pub fn invalid(message: impl Into<String>) -> Self {
        Reason::InvalidInput.because(message)
    }

    /// For the few refusals whose HTTP status is not their reason's usual one.
    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub fn body_too_large() -> Self {
        Reason::ContentTooLarge
            .because(format!("the request is larger than {} MiB", crate::MAX_MESSAGE_BYTES >> 20))
            .with_status(StatusCode::PAYLOAD_TOO_LARGE)
    }

    /// A failure of the transport, which carries no reason of ours.
    fn from_transport(status: &Status) -> Self {
        match status.code() {
            Code::OutOfRange => Self::body_too_large(),
            Code::Unimplemented => Reason::NotFound.because("the server does not offer this call"),
            Code::Internal if status.source().is_none() => {
                tracing::error!(error = status.message(), "a call to core failed");
                Reason::InternalError.because("something went wrong on the server")
            }
            _ => {
                tracing::warn!(error = status.message(), "core cannot be reached");
                Reason::ServiceUnavailable.because("Teak's core cannot be reached")
            }
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason.code(), self.message)
    }
}

impl Error for Refusal {}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        let unusual_status = Some(refusal.status.as_u16()).filter(|&status| status != refusal.reason.http_status());
        let metadata: HashMap<String, String> = [
            ("retryAt", refusal.retry_at),
            ("limit", refusal.limit.map(i64::from)),
            ("httpStatus", unusual_status.map(i64::from)),
        ]
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?.to_string())))
        .collect();
        let details = ErrorDetails::with_error_info(refusal.reason.code(), DOMAIN, metadata);
        Status::with_error_details(refusal.reason.grpc_code(), refusal.message, details)
    }
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        let Some(info) = status.get_details_error_info() else { return Self::from_transport(&status) };
        let known = Reason::ALL.iter().find(|reason| reason.code() == info.reason);
        let mut refusal = known.unwrap_or(&Reason::InternalError).because(status.message());
        refusal.retry_at = info.metadata.get("retryAt").and_then(|value| value.parse().ok());
        refusal.limit = info.metadata.get("limit").and_then(|value| value.parse().ok());
        refusal.status = info.metadata.get("httpStatus").and_then(|value| value.parse().ok()).unwrap_or(refusal.status);
        refusal
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_survives_grpc() {
        for reason in Reason::ALL {
            let refusal = Refusal { retry_at: Some(7), limit: Some(3), ..reason.because("naïve 理由") };
            assert_eq!(Refusal::from(Status::from(refusal.clone())), refusal);
        }
        assert_eq!(Refusal::from(Status::from(Refusal::body_too_large())).status, 413);
    }
}
