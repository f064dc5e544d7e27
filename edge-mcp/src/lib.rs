//! Teak over MCP. It translates, and leaves every rule to core.

mod arguments;
mod http_transport;
mod message;
mod methods;
mod revision;
mod schema;
mod tools;

pub use http_transport::router;
