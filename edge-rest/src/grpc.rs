//! Passes gRPC and gRPC-Web on to core, so that one public address serves every client.

use axum::{
    Router,
    extract::{Request, State},
    response::Response,
    routing::post,
};
use http::{
    Version,
    header::{COOKIE, HOST},
};
use teak_proto::{Core, Reason, edge};
use tonic::{Status, body::Body};
use tower::ServiceExt;

pub fn router(core: Core) -> Router {
    Router::new()
        .route("/teak.v1.{service}/{method}", post(forward))
        .route("/grpc.{service}/{method}", post(forward))
        .with_state(core)
}

async fn forward(State(core): State<Core>, request: Request) -> Response<Body> {
    let (mut head, body) = request.into_parts();
    let core = core.for_request(&head);
    head.version = Version::HTTP_2;
    // A web sign-in works only in the web app.
    for name in [HOST, COOKIE, edge::SESSION] {
        head.headers.remove(name);
    }
    head.extensions.clear();
    let unreachable = |_| Status::from(Reason::ServiceUnavailable.because("Teak's core cannot be reached")).into_http();
    core.oneshot(Request::from_parts(head, Body::new(body))).await.unwrap_or_else(unreachable)
}
