//! The real clock and network.

use std::error::Error;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use futures_util::FutureExt;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, ClientBuilder, redirect};

use crate::web::PRIVATE;
use crate::world::{LocalBoxFuture, MAX_RESPONSE, Peer, Request, Response, World};

pub(super) struct Network {
    /// Connects directly, since a proxy would resolve names out of sight.
    public: Client,
    trusted: Client,
}

impl Network {
    pub(super) fn new() -> Result<Self, String> {
        let builder = || {
            let agent = concat!("proofworks-sandbox/", env!("CARGO_PKG_VERSION"));
            ClientBuilder::new().user_agent(agent).redirect(redirect::Policy::none())
        };
        Ok(Self {
            public: builder().no_proxy().dns_resolver(Arc::new(PublicOnly)).build().map_err(root_cause)?,
            trusted: builder().build().map_err(root_cause)?,
        })
    }

    pub(super) async fn send(&self, request: &Request, peer: Peer) -> Result<Response, String> {
        let client = if peer == Peer::Public { &self.public } else { &self.trusted };
        let method = request.method.parse().map_err(root_cause)?;
        let mut builder =
            client.request(method, &request.url).timeout(Duration::from_secs(peer.timeout_seconds().into()));
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        if let Some(body) = &request.body {
            builder = builder.body(body.clone());
        }
        let mut reply = builder.send().await.map_err(root_cause)?;
        let mut response = Response::new(reply.status().as_u16(), Vec::new());
        for (name, value) in reply.headers() {
            let value = String::from_utf8_lossy(value.as_bytes());
            let absolute = (name == "location").then(|| reply.url().join(&value).ok()).flatten();
            response.headers.push((name.to_string(), absolute.map_or_else(|| value.into(), String::from)));
        }
        while let Some(chunk) = reply.chunk().await.map_err(root_cause)? {
            response.body.extend_from_slice(&chunk);
            if response.body.len() > MAX_RESPONSE {
                break;
            }
        }
        Ok(response)
    }
}

impl World for Network {
    fn now_ms(&self) -> u64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }

    fn sleep(&self, millis: u32) -> LocalBoxFuture<'_, ()> {
        tokio::time::sleep(Duration::from_millis(millis.into())).boxed_local()
    }

    fn http<'a>(&'a self, request: &'a Request, peer: Peer) -> LocalBoxFuture<'a, Result<Response, String>> {
        self.send(request, peer).boxed_local()
    }
}

fn root_cause(error: impl Error) -> String {
    let mut cause: &dyn Error = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    cause.to_string()
}

/// Refuses a name that leads to this machine or its network, at the moment of connecting.
struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !found.iter().all(|address| is_public(address.ip())) {
                return Err(PRIVATE.into());
            }
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_reserved = matches!(
                v4.octets(),
                [0 | 224..=255, ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            !(is_reserved || v4.is_private() || v4.is_loopback() || v4.is_link_local())
        }
        // Global unicast, without the two tunnels that wrap an IPv4 address.
        IpAddr::V6(v6) => matches!(v6.segments(), [0x2000 | 0x2003..0x4000, ..] | [0x2001, 1..=0xffff, ..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_ranges_are_not_public_in_either_family() {
        let is_public = |text: &str| is_public(text.parse().unwrap());
        for private in [
            "127.0.0.1",
            "10.1.2.3",
            "192.168.0.9",
            "100.64.0.1",
            "0.0.0.0",
            "::1",
            "fd00::1",
            "::ffff:10.0.0.1",
        ] {
            assert!(!is_public(private), "{private}");
        }
        assert!(is_public("203.0.113.7") && is_public("2001:db8::1"));
    }

    #[tokio::test]
    async fn a_name_that_resolves_to_this_machine_is_not_connected_to() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://localhost:{}/", listener.local_addr().unwrap().port());
        let request = Request { method: "GET".into(), url, headers: Vec::new(), body: None };
        assert_eq!(Network::new().unwrap().send(&request, Peer::Public).await, Err(PRIVATE.into()));
    }
}
