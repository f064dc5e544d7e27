//! A refusal, as the reading interface words it.

use http::StatusCode;
use teak_proto::{Reason, Refusal};

use super::Tool;

/// Clients look for these words.
const SIGN_IN: &str = "authentication required";

pub fn reworded(tool: &Tool, refusal: Refusal) -> Refusal {
    let what_happened = match refusal.reason {
        Reason::InvalidInput if tool.is_v2() => return Reason::InvalidPayload.because(refusal.message),
        Reason::InvalidInput => return Reason::BadArgument.because(refusal.message),
        Reason::Unauthorized | Reason::InvalidApiKey if !refusal.message.starts_with(SIGN_IN) => {
            return Reason::Unauthorized.because(format!("{SIGN_IN}: {}", refusal.message));
        }
        Reason::ServiceUnavailable if refusal.status == StatusCode::GATEWAY_TIMEOUT => "timed out waiting for Teak",
        Reason::ServiceUnavailable => "cannot reach Teak; check that it is running, and try again",
        Reason::InternalError => "failed because of a fault on the server",
        _ => return refusal,
    };
    Refusal { message: format!("{} {what_happened}", tool.name), ..refusal }
}
