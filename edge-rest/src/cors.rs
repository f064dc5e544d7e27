//! Any page may call the API. That is safe because a browser shows no answer marked `*` to a call with cookies.

use axum::{
    extract::Request,
    middleware::Next,
    response::{IntoResponse, Response},
};
use http::{HeaderValue, Method, StatusCode, header::*};

/// Marks a response, such as a page, that is not for other origins.
#[derive(Clone)]
pub struct SameOrigin;

pub async fn preflight(request: Request, next: Next) -> Response {
    if request.method() == Method::OPTIONS { StatusCode::NO_CONTENT.into_response() } else { next.run(request).await }
}

pub async fn decorate(mut response: Response) -> Response {
    if response.extensions().get::<SameOrigin>().is_some() {
        return response;
    }
    let headers = response.headers_mut();
    for (name, value) in [
        (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (ACCESS_CONTROL_MAX_AGE, "86400"),
        (ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PATCH, DELETE, OPTIONS, PUT"),
        (ACCESS_CONTROL_ALLOW_HEADERS, "Content-Type, Authorization, Idempotency-Key, X-Request-Id"),
        (
            ACCESS_CONTROL_EXPOSE_HEADERS,
            "X-Request-Id, Idempotency-Key, RateLimit-Limit, RateLimit-Remaining, RateLimit-Reset, Retry-After",
        ),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    if let Entry::Occupied(mut allow) = headers.entry(ALLOW) {
        let routed =
            allow.get().to_str().unwrap_or("").split(',').filter(|&method| !matches!(method, "HEAD" | "OPTIONS"));
        let methods = routed.chain(["OPTIONS"]).collect::<Vec<_>>().join(", ");
        allow.insert(methods.try_into().expect("method names are ASCII"));
    }
    response
}
