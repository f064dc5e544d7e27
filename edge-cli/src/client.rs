//! How client commands reach Teak: gRPC-Web, which passes through any HTTP proxy.

use std::{ffi::OsString, path::Path, sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use clap::Args;
use http::{Request, Response, StatusCode, header::CONTENT_TYPE};
use http_body_util::BodyExt;
use serde::Serialize;
use teak_proto::{Core, Reason, Refusal};
use tonic::{Status, body::Body};
use tonic_web::{GrpcWebCall, GrpcWebClientLayer};
use tower::{BoxError, Layer, ServiceExt};
use url::Url;

use crate::{
    output,
    sign_in::{self, Credential, TokenCache},
};

pub const DEFAULT_URL: &str = "http://127.0.0.1:3001";

#[derive(Args)]
#[command(next_help_heading = "Client options")]
pub struct ClientOptions {
    /// Where Teak runs. Only the origin is used
    #[arg(long, env = "TEAK_API_URL", value_name = "URL", default_value = DEFAULT_URL, value_parser = origin, global = true)]
    api_url: String,
    /// A key to use instead of the saved sign-in
    #[arg(long, env = "TEAK_API_KEY", value_name = "KEY", hide_env_values = true, global = true)]
    api_key: Option<String>,
    /// The file for a device sign-in's tokens, instead of one for each server in the configuration folder
    #[arg(long, env = "TEAK_TOKEN_CACHE", value_name = "FILE", global = true)]
    token_cache: Option<OsString>,
    /// Print JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
}

pub fn origin(url: &str) -> Result<String, &'static str> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.map(|url| url.origin().ascii_serialization()).ok_or("it must start with http:// or https://")
}

pub struct Client {
    pub core: Core,
    pub origin: String,
    pub json: bool,
    /// A key was given, and `core` calls with it instead of `saved`.
    pub has_key: bool,
    pub saved: Arc<Credential>,
}

impl ClientOptions {
    pub fn connect(self) -> Result<Client> {
        let origin = self.api_url;
        let advise = |why: String| format!("{why}. Start it with `teak up`, or set TEAK_API_URL");
        let core = anonymous_core(&origin, reqwest::Client::builder(), advise)?;
        let cache = match self.token_cache.filter(|file| !file.is_empty()) {
            Some(file) => TokenCache::at(Path::new(&file))?,
            None => TokenCache::of(&origin)?,
        };
        let saved = Credential::new(core.clone(), Some(origin.clone()), cache);
        let key = self.api_key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        let core = match key {
            Some(key) => core.with_bearer(key),
            None => saved.clone().core(),
        };
        Ok(Client { core, origin, json: self.json, has_key: key.is_some(), saved })
    }
}

/// Turns the cause into what a caller is told when Teak is out of reach.
type Advice = fn(String) -> String;

pub fn anonymous_core(origin: &str, mut http: reqwest::ClientBuilder, advise: Advice) -> Result<Core> {
    if origin.starts_with("http:") {
        // Loading the system's roots takes longer than the call.
        http = http.tls_certs_only([]);
    }
    if sign_in::is_local(origin) {
        http = http.no_proxy();
    }
    let http = http.connect_timeout(Duration::from_secs(10)).redirect(reqwest::redirect::Policy::none()).build()?;
    let origin = origin.to_owned();
    let send = tower::service_fn(move |request| send(http.clone(), origin.clone(), advise, request));
    Ok(Core::new(GrpcWebClientLayer::new().layer(send).map_response(|response| response.map(Body::new))))
}

async fn send(
    http: reqwest::Client,
    origin: String,
    advise: Advice,
    request: Request<GrpcWebCall<Body>>,
) -> Result<Response<reqwest::Body>, BoxError> {
    let (head, body) = request.into_parts();
    let request = http.post(format!("{origin}{}", head.uri.path())).headers(head.headers);
    let sent = request.body(body.collect().await?.to_bytes()).send().await;
    let unreachable = |why: String| Status::from(Reason::ServiceUnavailable.because(advise(why)));
    let response = sent.map_err(|fault| {
        if fault.is_timeout() && !fault.is_connect() {
            return Status::from(too_slow());
        }
        unreachable(format!("cannot reach Teak at {origin}: {}", anyhow!(fault).root_cause()))
    })?;
    if !response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc")) {
        return Err(unreachable(format!("{origin} answered {}, and not as Teak does", response.status())).into());
    }
    Ok(Response::<reqwest::Body>::from(response).map(crate::framing::in_whole_messages))
}

pub fn too_slow() -> Refusal {
    Reason::ServiceUnavailable.because("Teak did not answer in time").with_status(StatusCode::GATEWAY_TIMEOUT)
}

impl Client {
    /// Prints `data` as JSON if that was asked for, and otherwise the text that `readable` makes of it.
    pub fn show<T: Serialize>(&self, data: &T, readable: impl FnOnce(&T) -> String) -> Result<()> {
        if self.json { output::json(data) } else { output::text(&readable(data)) }
    }

    /// Turns a failed call into its refusal, in words that fit a terminal.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast::<Status>().map(Refusal::from) {
            Ok(refusal) if refusal.status == 401 && !self.has_key => {
                let advice = format!("not signed in to {}; run `teak login`, or set TEAK_API_KEY", self.origin);
                refusal.reason.because(advice).into()
            }
            Ok(refusal) => refusal.into(),
            Err(other) => other,
        }
    }
}
