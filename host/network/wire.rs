//! Name lookups and TCP connections.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use url::Host;

use super::address::{is_within, literal};

/// How long an address has to answer before the next is tried alongside it (RFC 8305).
const HEAD_START: Duration = Duration::from_millis(250);
/// A lookup holds a thread and cannot be cancelled, so slow names must not take the whole pool.
const MAX_LOOKUPS: usize = 64;
const MAX_ADDRESSES: usize = 16;

/// The outside world, which tests replace.
#[async_trait]
pub(crate) trait Wire: Send + Sync {
    async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>>;

    async fn connect(&self, address: SocketAddr) -> io::Result<TcpStream>;
}

/// The operating system's resolver and sockets.
pub(super) struct System {
    lookups: Arc<Semaphore>,
}

impl System {
    pub fn new() -> Self {
        Self { lookups: Arc::new(Semaphore::new(MAX_LOOKUPS)) }
    }
}

#[async_trait]
impl Wire for System {
    async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        let turn = self.lookups.clone().acquire_owned().await.map_err(io::Error::other)?;
        let name = name.to_owned();
        let lookup = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect())
        });
        lookup.await?
    }

    async fn connect(&self, address: SocketAddr) -> io::Result<TcpStream> {
        TcpStream::connect(address).await
    }
}

/// The addresses of `host`: none if it has none. `localhost` and `invalid` names need no lookup (RFC 6761).
pub(super) async fn addresses(wire: &dyn Wire, host: &Host) -> Vec<IpAddr> {
    match host {
        Host::Domain(name) if is_within(name, "localhost") => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        Host::Domain(name) if is_within(name, "invalid") => Vec::new(),
        Host::Domain(name) => wire.resolve(name).await.unwrap_or_default(),
        _ => literal(host).into_iter().collect(),
    }
}

/// Connects to whichever address answers first.
pub(super) async fn dial(wire: &dyn Wire, addresses: &[IpAddr], port: u16) -> io::Result<TcpStream> {
    let mut waiting = alternate_families(addresses).into_iter().take(MAX_ADDRESSES);
    let mut attempts = FuturesUnordered::new();
    let mut failure: Option<io::Error> = None;
    loop {
        attempts.extend(waiting.next().map(|ip| wire.connect(SocketAddr::new(ip, port))));
        tokio::select! {
            attempt = attempts.next() => match attempt {
                Some(Ok(stream)) => return stream.set_nodelay(true).map(|()| stream),
                // A refusal says more than an address family that this machine has no route for.
                Some(Err(error)) if failure.is_none() || error.kind() == io::ErrorKind::ConnectionRefused => {
                    failure = Some(error);
                }
                Some(Err(_)) => {}
                None => return Err(failure.unwrap_or_else(|| io::Error::other("no such name"))),
            },
            () = tokio::time::sleep(HEAD_START), if waiting.len() > 0 => {}
        }
    }
}

/// Interleaves IPv4 and IPv6, so that a broken family costs one head start and no more.
fn alternate_families(addresses: &[IpAddr]) -> Vec<IpAddr> {
    let mut seen = [0, 0];
    let mut ranked = Vec::new();
    for &ip in addresses {
        let rank = &mut seen[usize::from(ip.is_ipv6())];
        *rank += 1;
        ranked.push((*rank, ip));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, ip)| ip).collect()
}
