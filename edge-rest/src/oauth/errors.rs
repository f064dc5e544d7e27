//! Refusals in the words that OAuth clients know.

use axum::response::{IntoResponse, Response};
use http::{HeaderValue, StatusCode, header::WWW_AUTHENTICATE};
use serde_json::json;
use teak_proto::{Reason, Refusal, edge};

/// Gives a refusal the body of RFC 6749, and keeps its status and headers.
pub async fn in_oauth_terms(mut response: Response) -> Response {
    let Some(refusal) = response.extensions_mut().remove::<Refusal>() else { return response };
    if refusal.status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    let error = json!({ "error": name(refusal.reason), "error_description": refusal.message });
    *response.body_mut() = edge::json_response(refusal.status, &error).into_body();
    response
}

fn name(reason: Reason) -> &'static str {
    match reason {
        Reason::Unauthorized | Reason::InvalidApiKey => "invalid_token",
        Reason::Forbidden => Reason::InsufficientScope.code(),
        // The standard has no name for this. The MCP SDKs use this one.
        Reason::RateLimited => "too_many_requests",
        Reason::InternalError => "server_error",
        Reason::ServiceUnavailable => "temporarily_unavailable",
        // Teak's own codes are in capitals, and the standard's are not.
        _ if reason.code().starts_with(char::is_lowercase) => reason.code(),
        _ => Reason::InvalidRequest.code(),
    }
}

/// Under `/me` a refusal keeps its usual shape, but a missing scope goes by its OAuth name.
pub async fn name_missing_scope(response: Response) -> Response {
    if response.extensions().get::<Refusal>().is_some_and(|refusal| refusal.reason == Reason::Forbidden) {
        return Reason::InsufficientScope.because(Reason::InsufficientScope.code()).into_response();
    }
    response
}
