//! The styles, script and icon, which are part of the binary.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::LazyLock,
};

use axum::{Router, response::IntoResponse, routing::get};
use http::{Uri, header::*};
use teak_proto::Core;

const ASSETS: [(&str, &str, &str); 3] = [
    ("teak.css", "text/css; charset=utf-8", include_str!("../../assets/teak.css")),
    ("copy.js", "text/javascript; charset=utf-8", include_str!("../../assets/copy.js")),
    ("icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
];

/// A query that changes with the assets, so that a browser can keep them for good.
static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("v={:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(ASSETS)));

pub fn url(name: &str) -> String {
    format!("/assets/{name}?{}", *VERSION)
}

pub fn routes() -> Router<Core> {
    ASSETS.into_iter().fold(Router::new(), |routes, (name, kind, content)| {
        routes.route(&format!("/assets/{name}"), get(move |uri: Uri| serve(uri, kind, content)))
    })
}

async fn serve(uri: Uri, kind: &'static str, content: &'static str) -> impl IntoResponse {
    // During an upgrade, another replica's page may ask for a version that this one does not have.
    let cache = if uri.query() == Some(VERSION.as_str()) { "public, max-age=31536000, immutable" } else { "no-cache" };
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, cache), (X_CONTENT_TYPE_OPTIONS, "nosniff")], content)
}
