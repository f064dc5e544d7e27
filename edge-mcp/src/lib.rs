//! Teak over MCP. It translates, and leaves every rule to core.

mod arguments;
mod http_transport;
mod message;
mod methods;
mod revision;
mod schema;
mod stdio;
mod tools;

pub use http_transport::router;
pub use methods::Server;
pub use stdio::Bridge;
pub use tools::Toolset;
