//! What a server calls itself, and what it can offer.

use teak_proto::{Core, Refusal};

use crate::tools::Toolset;

#[derive(Clone, Copy)]
pub struct Server {
    pub name: &'static str,
    pub title: &'static str,
    /// Those that a client can choose among.
    pub toolsets: &'static [Toolset],
    /// Whether it offers the V2 tools. `None` leaves that to core.
    pub v2: Option<bool>,
}

impl Server {
    pub const TEAK: Self = Self { name: "teak", title: "Teak", toolsets: Toolset::ALL, v2: None };

    /// For clients that are set up for TextStack.
    pub const TEXTSTACK: Self = Self { name: "textstack", toolsets: &[Toolset::Reading], ..Self::TEAK };

    pub(crate) async fn has_v2(self, core: &Core) -> Result<bool, Refusal> {
        match self.v2 {
            Some(is_on) => Ok(is_on),
            None => Ok(core.server_info().await?.has_v2_api),
        }
    }
}
