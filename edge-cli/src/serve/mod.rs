//! `teak up`, `teak serve` and `teak admin restore`.

mod cores;
mod listener;
mod metrics;
mod restore;
mod settings;
mod unread;
mod welcome;

use std::sync::Arc;

use anyhow::Result;
use axum::{Router, middleware};
use clap::Subcommand;
use listener::Server;
pub use restore::Restore;
use settings::{CoreSettings, EdgeSettings, Listener, McpSettings, RoleName};
use teak_core::{Library, Role};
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
        /// Whether this core answers calls, runs jobs, or both
        #[arg(long, env = "TEAK_ROLE", value_name = "ROLE", default_value = "all")]
        role: RoleName,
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
            Self::Serve(Part::Core { listener, core, role }) => {
                serve_core(Server::bind(&listener).await?, *core, role.into()).await
            }
            Self::Serve(Part::Mcp { listener, edge, mcp }) => {
                let (server, core) = (Server::bind(&listener).await?, cores::connect(&edge).await?);
                let routes = teak_edge_mcp::router(core.clone(), mcp.allowed_origins).merge(edge::probes(core));
                server.serve(routes, async {}).await
            }
            Self::Serve(Part::Rest { listener, edge }) => {
                let (server, core) = (Server::bind(&listener).await?, cores::connect(&edge).await?);
                server.serve(teak_edge_rest::router(core), async {}).await
            }
        }
    }
}

pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    // Work moves from thread to thread, and glibc would keep eight heaps for each core, each at its own peak.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Ok(cores) = std::thread::available_parallelism() {
        // SAFETY: it takes two integers, and no other thread has started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, cores.get() as libc::c_int) };
    }
    tokio::runtime::Runtime::new()
}

/// The dependencies bring two, and then TLS has to be told which to use.
pub fn choose_cryptography() {
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
}

async fn open(server: &mut Server, settings: CoreSettings, role: Role, is_public: bool) -> Result<Arc<Library>> {
    let public_url = settings.public_url.clone().unwrap_or_else(|| server.origin());
    let is_guess = settings.public_url.is_none() && (!is_public || server.address.ip().is_unspecified());
    let library = Library::open(settings.into_config(public_url.clone(), role)?).await?;
    if is_guess {
        tracing::warn!("TEAK_PUBLIC_URL is not set, so links will start with {public_url}");
    }
    if let Some(metrics) = &mut server.metrics {
        metrics.library = Some(library.clone());
    }
    Ok(library)
}

/// The generated clients, with no socket between them and core.
fn in_process(services: Router) -> Core {
    Core::new(services.into_service::<Body>().map_response(|response| response.map(Body::new)))
}

async fn up(mut server: Server, settings: CoreSettings, mcp: McpSettings) -> Result<()> {
    let library = open(&mut server, settings, Role::All, true).await?;
    let core = in_process(library.router()?);
    welcome::greet(&library, &core.public_url().await?, server.local_origin()).await?;
    let routes = teak_edge_mcp::router(core.clone(), mcp.allowed_origins).merge(teak_edge_rest::router(core));
    let work = library.work(server.stop.clone());
    server.serve(routes, work).await
}

async fn serve_core(mut server: Server, settings: CoreSettings, role: Role) -> Result<()> {
    let library = open(&mut server, settings, role, false).await?;
    if !library.has_accounts().await? {
        tracing::warn!("there is no account yet; set TEAK_BOOTSTRAP_KEY to make the owner's");
    }
    let services = library.router()?;
    let probes = edge::probes(in_process(services.clone()));
    let routes = probes.merge(if role == Role::Work { library.health_router() } else { services });
    let work = library.work(server.stop.clone());
    server.serve(routes.layer(middleware::from_fn(edge::log_with_given_id)), work).await
}
