//! The proxy that holds a context's traffic to the policy.
//!
//! Each browser context gets a SOCKS5 proxy of its own. For every connection the proxy asks the
//! [`Rules`] about the name, then resolves it, judges the addresses, and connects to one that passed.

mod acks;
mod address;
mod forward;
mod proxy;
mod request;
mod route;
mod socks;
#[cfg(test)]
mod tests;
mod upstream;
mod wire;

use std::collections::HashSet;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;

use parking_lot::Mutex;
use url::Host;

use crate::command::{Error, Result};
pub(crate) use proxy::SocksProxy;
pub(crate) use request::send;
pub(crate) use upstream::Upstream;
pub(crate) use wire::Wire;

/// What a proxy asks of whoever owns the policy.
///
/// A host has one spelling here: lower case ASCII with no final dot, or an address, IPv4 where it is mapped.
pub(crate) trait Rules: Send + Sync {
    /// Decides on a connection, before the name is looked up.
    fn connect(&self, host: &Host, port: u16) -> Result<Reach>;

    /// Reports each denied connection, whether `connect` refused it or its address did not pass.
    fn blocked(&self, host: &Host, port: u16, why: &Error);
}

/// Where a name or a literal address may lead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Public,
    /// Private and loopback addresses too.
    Private,
}

/// The way out, shared by every proxy of a host.
#[derive(Clone)]
pub(crate) struct Network {
    upstream: Option<Arc<Upstream>>,
    wire: Arc<dyn Wire>,
    own: Arc<Mutex<OwnPorts>>,
}

impl Network {
    pub(crate) fn new(upstream: Option<Upstream>) -> Self {
        Self::over(Arc::new(wire::System::new()), upstream)
    }

    /// A network whose names and connections come from `wire`.
    pub(crate) fn over(wire: Arc<dyn Wire>, upstream: Option<Upstream>) -> Self {
        Self { upstream: upstream.map(Arc::new), wire, own: Arc::default() }
    }

    /// Starts a proxy that lets through what `rules` allow.
    pub(crate) async fn proxy(&self, rules: Arc<dyn Rules>) -> Result<SocksProxy> {
        SocksProxy::start(self.clone(), rules).await
    }

    /// Keeps pages away from one of tabwarden's own servers, on every address of this machine.
    pub(crate) fn reserve_port(&self, port: u16) {
        self.own.lock().servers.insert(port);
    }
}

/// The ports that no grant opens.
#[derive(Default)]
struct OwnPorts {
    /// These listen on 127.0.0.1 alone.
    proxies: HashSet<u16>,
    servers: HashSet<u16>,
}

impl OwnPorts {
    fn contains(&self, address: SocketAddr) -> bool {
        let (ip, port) = (address.ip().to_canonical(), address.port());
        // Only an address of this machine can be bound.
        let is_local = || ip.is_loopback() || UdpSocket::bind((ip, 0)).is_ok();
        (self.proxies.contains(&port) && (ip == Ipv4Addr::LOCALHOST || ip.is_unspecified()))
            || (self.servers.contains(&port) && is_local())
    }
}
