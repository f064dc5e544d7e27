//! `teak mcp`.

use anyhow::Result;
use clap::Args;
use teak_edge_mcp::{Bridge, Server, Toolset};

use super::Usage;
use crate::{client::Client, sign_in::prompt};

#[derive(Args)]
pub struct Mcp {
    /// Offer only some of `cards`, `reading` and `library`, with commas between them
    #[arg(long, value_name = "NAMES")]
    toolsets: Option<String>,
}

impl Mcp {
    pub async fn run(self, client: &Client) -> Result<()> {
        let toolsets = Toolset::named(&self.toolsets.unwrap_or_default())
            .map_err(|_| Usage("the toolsets are cards, reading and library"))?;
        let server = Server::TEAK;
        let core = if client.has_key { client.core.clone() } else { prompt::core(client.saved.clone(), server.title) };
        Ok(Bridge { server, toolsets, core, quiet_core: client.core.clone() }.serve().await?)
    }
}
