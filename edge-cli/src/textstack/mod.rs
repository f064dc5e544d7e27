//! `textstack-mcp`: the reading tools, under TextStack's server name and settings.

mod settings;

use std::{io, net::SocketAddr, time::Duration};

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use http::{HeaderMap, header::HOST};
pub use settings::Settings;
use teak_edge_mcp::{Bridge, Edge, Server};
use teak_proto::Core;
use tokio::{net::TcpListener, runtime::Runtime};

use crate::{
    client, on_this_thread, output,
    sign_in::{Credential, TokenCache, prompt},
};

pub fn run(settings: Settings) -> Result<()> {
    let server = Server { v2: Some(settings.v2), ..Server::TEXTSTACK };
    let anonymous = connect(&settings)?;
    if settings.serves_http() {
        Runtime::new()?.block_on(serve_http(server, anonymous, settings))
    } else {
        on_this_thread(serve_stdio(server, anonymous, settings))
    }
}

fn connect(settings: &Settings) -> Result<Core> {
    let mut http = reqwest::Client::builder().timeout(Duration::from_secs(settings.timeout_seconds.into()));
    if let Some(host) = &settings.site_host {
        // HTTP/2 would name the URL's host beside it.
        http = http.http1_only().default_headers(HeaderMap::from_iter([(HOST, host.clone())]));
    }
    // Over HTTP the caller may be a stranger, so where Teak runs goes only to the log.
    let advise = |why: String| {
        output::complain(&format!("{why}. Start it with `teak up`, or set TEXTSTACK_API_URL"));
        "Teak cannot be reached".to_owned()
    };
    client::anonymous_core(&settings.api_url, http, advise)
}

async fn serve_stdio(server: Server, anonymous: Core, settings: Settings) -> Result<()> {
    let (core, quiet_core) = match settings.token() {
        Some(token) => (anonymous.clone().with_bearer(token), anonymous.with_bearer(token)),
        None => {
            // Never the key that `teak up` saved, which is an admin's.
            let credential = Credential::new(anonymous, None, TokenCache::at(&settings.token_cache()?)?);
            (prompt::core(credential.clone(), "TextStack"), credential.core())
        }
    };
    let bridge = Bridge { server, toolsets: server.toolsets.to_vec(), core, quiet_core };
    Ok(bridge.serve().await?)
}

/// Each request brings its own bearer, so the token and the cache play no part.
async fn serve_http(server: Server, core: Core, settings: Settings) -> Result<()> {
    let Settings { listen, public_url, allowed_origins, .. } = settings;
    let socket =
        TcpListener::bind(&listen).await.with_context(|| format!("cannot listen on {listen} (TEAK_LISTEN)"))?;
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).with_ansi(false).init();
    output::hint(&format!("Serving MCP at http://{}/mcp", socket.local_addr()?));
    let socket = socket.tap_io(|stream| drop(stream.set_nodelay(true)));
    let routes = Edge { server, core, public_url, allowed_origins }.router();
    Ok(axum::serve(socket, routes.into_make_service_with_connect_info::<SocketAddr>()).await?)
}
