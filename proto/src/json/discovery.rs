//! What leads a client to signing in.

use serde_json::{Value, json};

/// The document that names the authorization server of `/mcp` (RFC 9728).
pub fn protected_resource(origin: &str) -> Value {
    json!({
        "resource": format!("{origin}/mcp"),
        "authorization_servers": [origin],
        "bearer_methods_supported": ["header"],
        "scopes_supported": ["library"],
        "resource_name": "Teak",
    })
}
