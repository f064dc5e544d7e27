//! Passes gRPC and gRPC-Web on to core, so that one public address serves every client.

use axum::{
    Router,
    extract::{Request, State},
    response::Response,
    routing::post,
};
use http::{Version, header::HOST};
use teak_proto::{Core, Reason};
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
    head.headers.remove(HOST);
    head.extensions.clear();
    let unreachable = |_| Status::from(Reason::ServiceUnavailable.because("Teak's core cannot be reached")).into_http();
    core.oneshot(Request::from_parts(head, Body::new(body))).await.unwrap_or_else(unreachable)
}
