//! Which revision of the protocol a request speaks.

use base64::{Engine, prelude::BASE64_STANDARD};
use http::StatusCode;
use serde_json::{Value, json};

use crate::message::Fault;

/// Newest first. All but the first are legacy.
pub const ALL: [&str; 5] = [MODERN, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const MODERN: &str = "2026-07-28";
const META_VERSION: &str = "io.modelcontextprotocol/protocolVersion";

#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    /// Opens with `initialize`.
    Legacy,
    /// Names its revision in every request.
    Modern,
}

#[derive(Default)]
pub struct Headers<'a> {
    pub version: Option<&'a str>,
    pub method: Option<&'a str>,
    pub name: Option<&'a str>,
}

impl<'a> Headers<'a> {
    /// For a transport that has none: the headers that would agree with `message`.
    pub fn mirroring(message: &'a Value) -> Self {
        let (method, params) = (message["method"].as_str(), &message["params"]);
        Self { version: params["_meta"][META_VERSION].as_str(), method, name: name(method.unwrap_or(""), params) }
    }

    pub fn say_modern(&self) -> bool {
        self.version == Some(MODERN)
    }
}

/// The revision that `initialize` settles on.
pub fn agreed(asked: &Value) -> &'static str {
    ALL[1..].iter().find(|legacy| asked == **legacy).unwrap_or(&ALL[1])
}

/// Also checks that a modern request's headers agree with its body.
pub fn era(method: &str, params: &Value, headers: &Headers) -> Result<Era, Fault> {
    let meta = &params["_meta"];
    let version = meta[META_VERSION].as_str();
    let bad = |code, message: &str| Fault::new(StatusCode::BAD_REQUEST, code, message);
    let unsupported = |requested| {
        bad(-32022, "Unsupported protocol version").with_data(json!({ "supported": ALL, "requested": requested }))
    };
    if version.is_none() && method != "server/discover" {
        match headers.version.filter(|_| method != "initialize") {
            Some(MODERN) => {}
            Some(unknown) if !ALL.contains(&unknown) => return Err(unsupported(unknown)),
            _ => return Ok(Era::Legacy),
        }
    }
    let (Some(version), true) = (version, meta["io.modelcontextprotocol/clientCapabilities"].is_object()) else {
        return Err(bad(-32602, "`_meta` needs the protocol version and the client's capabilities"));
    };
    let mismatch = |header| bad(-32020, &format!("The {header} header is missing or differs from the body"));
    if headers.version != Some(version) {
        return Err(mismatch("MCP-Protocol-Version"));
    }
    if !ALL.contains(&version) {
        return Err(unsupported(version));
    }
    if headers.method != Some(method) {
        return Err(mismatch("Mcp-Method"));
    }
    if name(method, params).is_some_and(|name| headers.name.and_then(unwrapped).as_deref() != Some(name.as_bytes())) {
        return Err(mismatch("Mcp-Name"));
    }
    Ok(Era::Modern)
}

fn name<'a>(method: &str, params: &'a Value) -> Option<&'a str> {
    match method {
        "tools/call" | "prompts/get" => params["name"].as_str(),
        "resources/read" => params["uri"].as_str(),
        _ => None,
    }
}

fn unwrapped(header: &str) -> Option<Vec<u8>> {
    match header.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => BASE64_STANDARD.decode(encoded).ok(),
        None => Some(header.into()),
    }
}
