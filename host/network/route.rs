//! From an allowed name to an open connection, by way of checked addresses only.

use std::fmt::Display;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::timeout;
use url::Host;

use super::address::{Endpoint, Scope, is_loopback, literal};
use super::wire::{addresses, dial};
use super::{Network, Reach, Upstream};
use crate::command::{Code, Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(60);
/// Behind a company's proxy, lookups of outside names often get no answer at all.
const LOOKUP_TIMEOUT_BEHIND_UPSTREAM: Duration = Duration::from_secs(2);

/// An open way to an endpoint.
pub(super) enum Link {
    /// Bytes pass as they are.
    Tunnel(TcpStream),
    /// The upstream proxy gave `refusal` for a tunnel, but may still pass on plain HTTP requests.
    Forward { stream: TcpStream, upstream: Arc<Upstream>, refusal: Error },
}

impl Network {
    pub(super) async fn open(&self, to: &Endpoint, reach: Reach) -> Result<Link> {
        let opening = async {
            match self.upstream.as_ref().filter(|upstream| !upstream.skips(&to.host, to.port)) {
                Some(upstream) => self.open_through(upstream, to, reach).await,
                None => self.open_direct(to, reach, addresses(&*self.wire, &to.host).await).await,
            }
        };
        timeout(CONNECT_TIMEOUT, opening).await.unwrap_or_else(|_| Err(unreachable(to, "it did not answer")))
    }

    async fn open_direct(&self, to: &Endpoint, reach: Reach, mut found: Vec<IpAddr>) -> Result<Link> {
        // One of our own ports is refused whole, since `localhost` would go on to try IPv6.
        self.refuse_own(to, &found)?;
        let mut denial = None;
        found.retain(|&ip| judge(to, Scope::of(ip), Some(ip), reach).map_err(|error| denial = Some(error)).is_ok());
        match denial {
            Some(denial) if found.is_empty() => Err(denial),
            _ => dial(&*self.wire, &found, to.port).await.map(Link::Tunnel).map_err(|error| unreachable(to, error)),
        }
    }

    /// The upstream is given the name, which its own rules go by, so every address that we can see must pass.
    async fn open_through(&self, upstream: &Arc<Upstream>, to: &Endpoint, reach: Reach) -> Result<Link> {
        let found = timeout(LOOKUP_TIMEOUT_BEHIND_UPSTREAM, addresses(&*self.wire, &to.host)).await.unwrap_or_default();
        // The upstream's loopback is not ours.
        if found.iter().any(|&ip| is_loopback(ip)) {
            return self.open_direct(to, reach, found).await;
        }
        self.refuse_own(to, &found)?;
        found.iter().try_for_each(|&ip| judge(to, Scope::of(ip), Some(ip), reach))?;
        if let (Host::Domain(name), []) = (&to.host, found.as_slice()) {
            judge(to, Scope::of_name(name), None, reach)?;
        }
        upstream.open(&*self.wire, to).await
    }

    fn refuse_own(&self, to: &Endpoint, found: &[IpAddr]) -> Result<()> {
        let own = self.own.lock();
        if found.iter().any(|&ip| own.contains(SocketAddr::new(ip, to.port))) {
            return Err(denied(to).note("that port is tabwarden's own, and no flag allows it"));
        }
        Ok(())
    }
}

/// Decides whether `to` may be reached in `scope`, at `ip` if that is known.
fn judge(to: &Endpoint, scope: Scope, ip: Option<IpAddr>, reach: Reach) -> Result<()> {
    let host = &to.host;
    let is_literal = literal(host).is_some();
    let subject = || match ip {
        Some(_) if is_literal => format!("{host} is"),
        Some(ip) => format!("{host} resolves to {ip},"),
        None => format!("{host} is the name of"),
    };
    match (scope, reach) {
        (Scope::Public, _) | (Scope::Private, Reach::Private) => Ok(()),
        (Scope::Private, Reach::Public) => {
            let flag = if is_literal { format!("--allow {to}") } else { format!("--allow-private {host}") };
            Err(denied(to).note(format!("{} a private address", subject())).note(format!("to allow it: {flag}")))
        }
        (Scope::Forbidden, _) => {
            Err(denied(to)
                .note(format!("{} a link-local, multicast or metadata address; no flag allows it", subject())))
        }
    }
}

fn denied(to: &Endpoint) -> Error {
    Error::new(Code::Denied, format!("denied: connect to {to}"))
}

pub(super) fn unreachable(to: &Endpoint, cause: impl Display) -> Error {
    Error::new(Code::Network, format!("cannot connect to {to}: {cause}"))
}
