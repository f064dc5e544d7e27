//! The pages. They are plain forms that work without script: a POST, and then a 303.

mod assets;
mod clients;
mod connect;
mod consent;
mod device;
mod locales;
mod page;
mod settings;
mod sign_in;
mod single_sign_on;
mod visit;

use axum::{
    Router, middleware,
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
pub use consent::authorization_refused;
use serde::Deserialize;
use teak_proto::{Core, Refusal, words::LOCALES};

/// A refusal is shown as a page of its own, except that a 401 leads to the sign-in page and back.
type Shown = Result<Response, Refusal>;

/// Which of a form's two buttons was pressed.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Decision {
    Approve,
    Deny,
}

pub fn router(core: Core) -> Router {
    let pages = Router::new()
        .route("/", get(async || see_other("/en/mcp")))
        .merge(sign_in::routes())
        .merge(single_sign_on::routes())
        .merge(device::routes())
        .merge(settings::routes());
    // A route for each locale: a parameter in first place would also claim paths such as `/api/mcp`.
    let translated = |pages: Router<Core>, tag: &str| pages.merge(consent::routes(tag)).merge(connect::routes(tag));
    LOCALES
        .into_iter()
        .fold(pages, translated)
        .route_layer(middleware::from_fn_with_state(core.clone(), visit::receive))
        .merge(assets::routes())
        .with_state(core)
}

fn see_other(url: &str) -> Response {
    Redirect::to(url).into_response()
}

/// `path?name=value`, or just the path when there is no value.
fn with_query(path: &str, name: &str, value: &str) -> String {
    match value {
        "" => path.into(),
        _ => format!("{path}?{name}={}", form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>()),
    }
}
