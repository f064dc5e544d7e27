//! The OAuth 2.1 authorization server.

pub mod authorize;
pub mod clients;
pub mod grants;
mod redirects;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::Library;

const SCOPE: &str = "library";

/// What a client asked for, which its code and then its grant carry on.
#[derive(Clone, Serialize, Deserialize)]
struct Terms {
    client_id: String,
    client_name: String,
    is_built_in: bool,
    redirect_uri: String,
    /// The client named the redirect, so it must do so again for its tokens.
    redirect_was_named: bool,
    code_challenge: String,
}

impl Terms {
    fn redirect_host(&self) -> String {
        match Url::parse(&self.redirect_uri) {
            Ok(url) if url.scheme() == "raycast" => url.scheme().into(),
            url => url.ok().and_then(|url| url.host_str().map(Into::into)).unwrap_or_default(),
        }
    }
}

/// Teak has one resource, which clients name in several ways or not at all.
fn are_own_resources(library: &Library, resources: &[String]) -> bool {
    let is_own = |url: Url| {
        url.origin().ascii_serialization() == library.config.public_url
            && url.username().is_empty()
            && url.fragment().is_none()
            && matches!(url.path().trim_end_matches('/'), "/mcp" | "/api")
    };
    resources.iter().all(|resource| resource.is_empty() || Url::parse(resource).is_ok_and(is_own))
}
