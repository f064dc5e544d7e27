//! What to paste into each assistant.

use serde_json::json;

use super::page::Page;

pub struct Client {
    pub name: String,
    /// The message that says where the snippets go.
    pub help: &'static str,
    pub snippets: Vec<String>,
}

pub fn all(page: &Page, origin: &str) -> Vec<Client> {
    let url = format!("{origin}/mcp");
    let cursor = json!({ "mcpServers": { "teak": { "url": url } } });
    let vs_code = json!({ "servers": { "teak": { "type": "http", "url": url } } });
    let stdio = json!({ "command": "teak", "args": ["mcp"], "env": { "TEAK_API_URL": origin } });
    let desktop = json!({ "mcpServers": { "teak": stdio } });
    let plugin = vec!["/plugin marketplace add ./teak".to_owned(), "/plugin install teak@teak".to_owned(), url.clone()];
    let client =
        |name: &str, help: &'static str, snippet: String| Client { name: name.into(), help, snippets: vec![snippet] };
    vec![
        client("claude.ai", "setup-claude", url.clone()),
        client("Claude Code", "setup-claude-code", format!("claude mcp add --transport http teak {url}")),
        Client { name: page.t("setup-plugin-name"), help: "setup-plugin", snippets: plugin },
        client("Claude Desktop", "setup-desktop", format!("{desktop:#}")),
        client("ChatGPT", "setup-chatgpt", url.clone()),
        client("Codex", "setup-codex", format!("codex mcp add teak --url {url}")),
        client("Cursor", "setup-cursor", format!("{cursor:#}")),
        client("VS Code", "setup-vs-code", format!("{vs_code:#}")),
    ]
}
