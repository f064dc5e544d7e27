//! A server's life: its log, its port, and its end.

use std::{
    io::{self, IsTerminal},
    net::SocketAddr,
    time::Duration,
};

use anyhow::{Context, Result};
use axum::{Router, serve::ListenerExt};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use super::settings::{Listener, LogFormat};

/// How long requests and jobs under way get to finish.
const GRACE: Duration = Duration::from_secs(10);

pub struct Server {
    socket: TcpListener,
    pub address: SocketAddr,
    pub stop: CancellationToken,
}

impl Server {
    /// Takes the port first, so that a start that cannot serve changes nothing.
    pub async fn bind(settings: &Listener) -> Result<Self> {
        start_logging(settings);
        let listen = &settings.listen;
        let socket =
            TcpListener::bind(listen).await.with_context(|| format!("cannot listen on {listen} (TEAK_LISTEN)"))?;
        let stop = CancellationToken::new();
        stop_on_signal(stop.clone())?;
        Ok(Self { address: socket.local_addr()?, socket, stop })
    }

    /// Serves until told to stop. `work` runs beside it, and must end once `stop` is cancelled.
    pub async fn serve(self, routes: Router, work: impl Future<Output = ()> + Send + 'static) -> Result<()> {
        tracing::info!(address = %self.address, version = teak_proto::VERSION, "serving");
        let socket = self.socket.tap_io(|stream| drop(stream.set_nodelay(true)));
        let serving = axum::serve(socket, routes.into_make_service_with_connect_info::<SocketAddr>())
            .with_graceful_shutdown(self.stop.clone().cancelled_owned());
        let (serving, work) = (tokio::spawn(serving.into_future()), tokio::spawn(work));
        self.stop.cancelled().await;
        let drained = async {
            serving.await??;
            anyhow::Ok(work.await?)
        };
        match tokio::time::timeout(GRACE, drained).await {
            Ok(outcome) => outcome.inspect(|()| tracing::info!("stopped")),
            Err(_) => {
                tracing::warn!("stopped with work under way; jobs go on at the next start");
                Ok(())
            }
        }
    }
}

fn stop_on_signal(stop: CancellationToken) -> io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        let stop = stop.clone();
        tokio::spawn(async move { terminate.recv().await.inspect(|()| stop.cancel()) });
    }
    tokio::spawn(async move { tokio::signal::ctrl_c().await.inspect(|()| stop.cancel()) });
    Ok(())
}

fn start_logging(settings: &Listener) {
    // Libraries log whole queries and headers at their lower levels.
    let filter = Targets::new().with_default(Level::WARN.min(settings.log)).with_target("teak", settings.log);
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
    let lines = match settings.log_format {
        LogFormat::Text => lines.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
}
