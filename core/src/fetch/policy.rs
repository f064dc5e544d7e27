//! What Teak may fetch for users.

use std::{
    net::{IpAddr, Ipv4Addr},
    str::FromStr,
    sync::LazyLock,
};

use ipnet::IpNet;
use url::{Host, Url};

/// The value of `TEAK_FETCH`.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    allows_public: bool,
    listed: Vec<(Host, u16)>,
}

/// How an address may be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// The operator named this host and port, wherever they lead.
    Listed,
    /// Only at addresses that are public.
    Public,
}

impl FromStr for Policy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut policy = Self::default();
        for entry in text.split(',').map(str::trim).filter(|_| text.trim() != "off") {
            if entry == "public" {
                policy.allows_public = true;
                continue;
            }
            let listed =
                entry.rsplit_once(':').and_then(|(host, port)| Some((Host::parse(host).ok()?, port.parse().ok()?)));
            let fault =
                || format!("TEAK_FETCH must be `off`, or a list of `public` and host:port entries; `{entry}` is none");
            policy.listed.push(listed.ok_or_else(fault)?);
        }
        Ok(policy)
    }
}

impl Policy {
    /// A name is judged again once it is resolved.
    pub fn route(&self, url: &Url) -> Result<Route, String> {
        let (Some(host), Some(port), "http" | "https") = (url.host(), url.port_or_known_default(), url.scheme()) else {
            return Err("it leads to an address that is not http or https".into());
        };
        let host = host.to_owned();
        if self.listed.contains(&(host.clone(), port)) {
            return Ok(Route::Listed);
        }
        match host {
            _ if self.summary().is_none() => Err("fetching is turned off by TEAK_FETCH".into()),
            _ if !self.allows_public => Err(format!("TEAK_FETCH does not list {host}:{port}")),
            Host::Ipv4(address) if !is_public(address.into()) => Err(not_public(&host)),
            Host::Ipv6(address) if !is_public(address.into()) => Err(not_public(&host)),
            _ => Ok(Route::Public),
        }
    }

    /// `None` when fetching is off. It names no host, since any user may ask.
    pub fn summary(&self) -> Option<&'static str> {
        match (self.allows_public, self.listed.is_empty()) {
            (false, true) => None,
            (false, false) => Some("only from the hosts that TEAK_FETCH lists"),
            (true, true) => Some("from public addresses"),
            (true, false) => Some("from public addresses, and the hosts that TEAK_FETCH lists"),
        }
    }
}

pub fn not_public(host: impl std::fmt::Display) -> String {
    format!("{host} is not a public address, and TEAK_FETCH does not list it")
}

pub fn is_public(address: IpAddr) -> bool {
    /// IANA's special-purpose ranges, multicast, and the one address that Azure keeps for its own services.
    static RESERVED: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
        let ranges = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 \
            192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 \
            224.0.0.0/3 ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20";
        ranges.split(' ').map(|range| range.parse().expect("these are ranges")).collect()
    });
    let address = match address.to_canonical() {
        // NAT64 leads to the IPv4 address in the last 32 bits.
        IpAddr::V6(six) if six.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            Ipv4Addr::from_bits(six.to_bits() as u32).into()
        }
        address => address,
    };
    !RESERVED.iter().any(|range| range.contains(&address))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(policy: &str, url: &str) -> Option<Route> {
        policy.parse::<Policy>().unwrap().route(&url.parse().unwrap()).ok()
    }

    #[test]
    fn no_spelling_of_an_inner_address_is_public() {
        let inner = "127.0.0.1 127.1 0x7f000001 2130706433 0177.0.0.1 0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.169.254 \
            100.100.100.200 224.0.0.1 255.255.255.255 [::] [::1] [::ffff:127.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] \
            [64:ff9b:1::1] [fe80::1] [fd00:ec2::254] [ff02::1] [2002:7f00:1::] [2001::1] public.example@10.0.0.1";
        for host in inner.split(' ') {
            assert_eq!(route("public", &format!("http://{host}/")), None, "{host}");
        }
        for host in ["93.184.215.14", "172.32.0.1", "[2606:2800::1]", "[64:ff9b::93.184.215.14]", "example.com"] {
            assert_eq!(route("public", &format!("https://{host}/")), Some(Route::Public), "{host}");
        }
    }

    #[test]
    fn an_entry_allows_exactly_its_host_and_port() {
        let policy = "Wiki.lan:80, [::1]:8080";
        for url in ["http://wiki.lan/a", "https://WIKI.lan:80", "http://[0::1]:8080"] {
            assert_eq!(route(policy, url), Some(Route::Listed), "{url}");
        }
        for url in ["https://wiki.lan", "http://a.wiki.lan", "http://example.com", "ftp://wiki.lan:80", "file:///etc"] {
            assert_eq!(route(policy, url), None, "{url}");
        }
        assert_eq!(route("off", "http://example.com"), None);
        for bad in ["", "on", "wiki.lan", "off,public", "http://wiki.lan:80", "wiki.lan:99999"] {
            assert!(bad.parse::<Policy>().is_err(), "{bad}");
        }
    }
}
