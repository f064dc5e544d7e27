//! `teak up`, `teak serve` and `teak admin restore`.

mod listener;
mod restore;
mod settings;
mod welcome;

use std::{net::SocketAddr, sync::Arc};

use anyhow::{Context, Result};
use axum::middleware;
use clap::Subcommand;
use listener::Server;
pub use restore::Restore;
use settings::{CoreSettings, EdgeSettings, Listener, McpSettings};
use teak_core::Library;
use teak_proto::{Core, edge};
use tonic::body::Body;
use tower::ServiceExt;

#[derive(Subcommand)]
pub enum Command {
    /// Run Teak: MCP, REST and gRPC on one port
    Up {
        #[command(flatten)]
        listener: Listener,
        #[command(flatten)]
        core: Box<CoreSettings>,
        #[command(flatten)]
        mcp: McpSettings,
    },
    /// Run one part of Teak as a process of its own
    #[command(subcommand)]
    Serve(Part),
}

/// The hidden command by which the server has a process of its own parse untrusted bytes.
pub const EXTRACT: &str = "extract";

pub fn extract() -> Result<()> {
    teak_core::extract()
}

#[derive(Subcommand)]
pub enum Part {
    /// Every rule and all storage, over gRPC
    Core {
        #[command(flatten)]
        listener: Listener,
        #[command(flatten)]
        core: Box<CoreSettings>,
    },
    /// The MCP edge
    Mcp {
        #[command(flatten)]
        listener: Listener,
        #[command(flatten)]
        edge: EdgeSettings,
        #[command(flatten)]
        mcp: McpSettings,
    },
    /// The REST edge, which also passes gRPC on to core
    Rest {
        #[command(flatten)]
        listener: Listener,
        #[command(flatten)]
        edge: EdgeSettings,
    },
}

impl Command {
    pub async fn run(self) -> Result<()> {
        match self {
            Self::Up { listener, core, mcp } => up(Server::bind(&listener).await?, *core, mcp).await,
            Self::Serve(Part::Core { listener, core }) => serve_core(Server::bind(&listener).await?, *core).await,
            Self::Serve(Part::Mcp { listener, edge, mcp }) => {
                let (server, core) = (Server::bind(&listener).await?, connect(&edge)?);
                let routes = teak_edge_mcp::router(core.clone(), mcp.allowed_origins).merge(edge::probes(core));
                server.serve(routes, async {}).await
            }
            Self::Serve(Part::Rest { listener, edge }) => {
                Server::bind(&listener).await?.serve(teak_edge_rest::router(connect(&edge)?), async {}).await
            }
        }
    }
}

fn connect(edge: &EdgeSettings) -> Result<Core> {
    Core::connect(&edge.core_url).context("TEAK_CORE_URL")
}

async fn open(settings: CoreSettings, address: SocketAddr, is_public: bool) -> Result<Arc<Library>> {
    let public_url = settings.public_url.clone().unwrap_or_else(|| format!("http://{address}"));
    let is_guess = settings.public_url.is_none() && (!is_public || address.ip().is_unspecified());
    let library = Library::open(settings.into_config(public_url.clone())?).await?;
    if is_guess {
        tracing::warn!("TEAK_PUBLIC_URL is not set, so links will start with {public_url}");
    }
    Ok(library)
}

async fn up(server: Server, settings: CoreSettings, mcp: McpSettings) -> Result<()> {
    let library = open(settings, server.address, true).await?;
    // The edges call core through the generated clients, with no socket between them.
    let core = Core::new(library.router()?.into_service::<Body>().map_response(|response| response.map(Body::new)));
    welcome::greet(&library, &core.public_url().await?, server.address).await?;
    let routes = teak_edge_mcp::router(core.clone(), mcp.allowed_origins).merge(teak_edge_rest::router(core));
    let work = library.work(server.stop.clone());
    server.serve(routes, work).await
}

async fn serve_core(server: Server, settings: CoreSettings) -> Result<()> {
    let library = open(settings, server.address, false).await?;
    if !library.has_accounts().await? {
        tracing::warn!("there is no account yet; set TEAK_BOOTSTRAP_KEY to make the owner's");
    }
    let routes = library.router()?.layer(middleware::from_fn(edge::log_with_given_id));
    let work = library.work(server.stop.clone());
    server.serve(routes, work).await
}
