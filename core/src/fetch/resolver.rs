//! Looks names up for the client, which therefore dials only addresses that were judged.

use std::{fmt, io, net::SocketAddr};

use futures_util::{FutureExt, future::BoxFuture};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use super::policy;

pub struct PublicOnly(pub fn(String) -> BoxFuture<'static, io::Result<Vec<SocketAddr>>>);

impl PublicOnly {
    pub const SYSTEM: Self = Self(|name| async { Ok(tokio::net::lookup_host((name, 0)).await?.collect()) }.boxed());
}

#[derive(Debug)]
pub struct NotPublic(String);

impl fmt::Display for NotPublic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&policy::not_public(&self.0))
    }
}

impl std::error::Error for NotPublic {}

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        let (name, lookup) = (name.as_str().to_owned(), self.0);
        Box::pin(async move {
            let addresses = lookup(name.clone()).await?;
            if !addresses.iter().all(|address| policy::is_public(address.ip())) {
                return Err(NotPublic(name).into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;
    use crate::fetch::{self, Fault};

    #[tokio::test]
    async fn one_inner_address_among_a_names_addresses_refuses_it() {
        let mixed =
            PublicOnly(|_| async { Ok(["93.184.215.14:0", "10.0.0.1:0"].map(|a| a.parse().unwrap()).into()) }.boxed());
        let public = PublicOnly(|_| async { Ok(vec!["93.184.215.14:0".parse().unwrap()]) }.boxed());
        assert!(mixed.resolve("a.test".parse().unwrap()).await.is_err());
        assert_eq!(public.resolve("a.test".parse().unwrap()).await.unwrap().count(), 1);
    }

    #[tokio::test]
    async fn a_name_that_leads_to_this_machine_is_never_dialled() {
        let own = TcpListener::bind("127.0.0.1:0").unwrap();
        own.set_nonblocking(true).unwrap();
        let inward = PublicOnly(|_| async { Ok(vec!["127.0.0.1:0".parse().unwrap()]) }.boxed());
        let client = fetch::client().tls_certs_only([]).dns_resolver(inward).build().unwrap();

        let sent = client.get(format!("http://inward.test:{}", own.local_addr().unwrap().port())).send().await;

        assert!(matches!(sent.unwrap_err().into(), Fault::Lasting(reason) if reason.contains("not a public address")));
        assert!(own.accept().is_err());
    }
}
