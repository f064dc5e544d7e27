//! Where an app may be sent its code.

use url::{Host, Url};

use crate::sign_in::SignInConfig;

const MAX_BYTES: usize = 512;

/// Cursor and VS Code register these beside their loopback addresses.
const EDITORS: [&str; 4] = [
    "cursor://anysphere.cursor-mcp/oauth/callback",
    "https://www.cursor.com/agents/mcp/oauth/callback",
    "https://vscode.dev/redirect",
    "https://insiders.vscode.dev/redirect",
];

/// `None` for any spelling that a browser and a person might read differently.
fn plain(uri: &str) -> Option<Url> {
    let is_plain = uri.len() <= MAX_BYTES && uri.bytes().all(|byte| byte.is_ascii_graphic() && !b"\\#".contains(&byte));
    Url::parse(uri)
        .ok()
        .filter(|url| is_plain && uri.contains("://") && url.username().is_empty() && url.password().is_none())
}

pub fn is_loopback(url: &Url) -> bool {
    let is_own = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address == std::net::Ipv4Addr::LOCALHOST,
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    is_own && matches!(url.scheme(), "http" | "https")
}

pub fn is_allowed(config: &SignInConfig, uri: &str) -> bool {
    let is_listed = |url: &Url| {
        url.scheme() == "https"
            && url.port().is_none()
            && config.redirect_hosts.iter().any(|host| Some(host.as_str()) == url.host_str())
    };
    EDITORS.contains(&uri) || plain(uri).is_some_and(|url| is_loopback(&url) || is_listed(&url))
}

/// Exactly, but for a loopback port, which a program picks when it runs.
pub fn matches(registered: &str, asked: &str) -> bool {
    let portless = |uri| plain(uri).filter(is_loopback).and_then(|mut url| url.set_port(None).ok().map(|()| url));
    registered == asked || portless(asked).is_some_and(|asked| Some(asked) == portless(registered))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alikes_are_refused() {
        let config = SignInConfig { redirect_hosts: vec!["claude.ai".into()], ..Default::default() };
        let refused = "http://claude.ai/a https://claude.ai.example/a https://a.claude.ai/a https://claude.ai@example.com \
            https://example.com\\@claude.ai https://a@claude.ai https://claude.ai:8443/a https://claude.ai/a#b https://claudé.ai \
            http://localhost.example/a javascript://localhost/a https:claude.ai https://vscode.dev/redirect/a cursor://other/a";
        for uri in refused.split(' ') {
            assert!(!is_allowed(&config, uri), "{uri}");
        }
        for uri in ["https://claude.ai/a?b=c", "http://localhost:8787/a", "http://[::1]/", EDITORS[0]] {
            assert!(is_allowed(&config, uri), "{uri}");
        }
    }

    #[test]
    fn only_a_loopback_port_may_differ() {
        assert!(matches("http://127.0.0.1/a", "http://127.0.0.1:5000/a"));
        for asked in ["http://127.0.0.1/a/b", "http://localhost/a", "https://127.0.0.1/a", "http://127.0.0.1/a?b"] {
            assert!(!matches("http://127.0.0.1/a", asked), "{asked}");
        }
        assert!(!matches("https://claude.ai/a", "https://claude.ai:443/a"));
    }
}
