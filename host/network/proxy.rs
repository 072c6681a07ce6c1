//! One context's listener, and the life of each connection to it.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::copy_bidirectional_with_sizes;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::acks::Acknowledging;
use super::address::Endpoint;
use super::forward::forward;
use super::route::Link;
use super::socks::{self, Answer};
use super::{Network, Rules};
use crate::command::{Code, Error, Result};

/// Further connections wait their turn. Chromium's own limits are lower.
pub(super) const MAX_CONNECTIONS: usize = 512;
pub(super) const MAX_FAILURES: usize = 256;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(30);
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const UPLOAD_BUFFER: usize = 16 << 10;
const DOWNLOAD_BUFFER: usize = 64 << 10;

/// A running proxy. Dropping it cuts all its connections.
pub(crate) struct SocksProxy {
    shared: Arc<Shared>,
    _listening: AbortOnDropHandle<()>,
}

impl SocksProxy {
    pub(super) async fn start(network: Network, rules: Arc<dyn Rules>) -> Result<Self> {
        let failed = |error| Error::new(Code::Network, format!("cannot listen on loopback for the browser: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        network.own.lock().proxies.insert(address.port());
        let shared = Arc::new(Shared { network, rules, address, failures: Mutex::default() });
        let listening = tokio::spawn(Listener { socket: listener, shared: shared.clone() }.run());
        Ok(Self { shared, _listening: AbortOnDropHandle::new(listening) })
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.shared.address
    }

    /// Why the last connection to the host and port of `url` failed, if it did.
    pub(crate) fn failure(&self, url: &Url) -> Option<Error> {
        let wanted = Endpoint::of(url)?;
        self.shared.failures.lock().iter().find(|(to, _)| *to == wanted).map(|(_, error)| error.clone())
    }
}

/// Holds the port, which counts as tabwarden's own for exactly that long.
struct Listener {
    socket: TcpListener,
    shared: Arc<Shared>,
}

impl Listener {
    async fn run(self) {
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                accepted = self.socket.accept(), if connections.len() < MAX_CONNECTIONS => match accepted {
                    Ok((client, _)) => drop(connections.spawn(self.shared.clone().serve(client))),
                    // Most likely out of descriptors, which others will give back.
                    Err(_) => sleep(ACCEPT_PAUSE).await,
                },
                Some(_) = connections.join_next() => {}
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.network.own.lock().proxies.remove(&self.shared.address.port());
    }
}

struct Shared {
    network: Network,
    rules: Arc<dyn Rules>,
    address: SocketAddr,
    /// Oldest first.
    failures: Mutex<VecDeque<(Endpoint, Error)>>,
}

impl Shared {
    async fn serve(self: Arc<Self>, mut client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        let to = timeout(HANDSHAKE_TIMEOUT, socks::handshake(&mut client)).await??;
        let link = async { self.network.open(&to, self.rules.connect(&to.host, to.port)?).await }.await;
        // The cause must be on record before the browser hears of the failure.
        self.record(&to, link.as_ref().err());
        let link = match link {
            Ok(link) => link,
            Err(error) if error.code == Code::Denied => {
                self.rules.blocked(&to.host, to.port, &error);
                return socks::answer(&mut client, Answer::NotAllowed).await;
            }
            Err(_) => return socks::answer(&mut client, Answer::Unreachable).await,
        };
        socks::answer(&mut client, Answer::Connected).await?;
        // A broken connection is passed on as a reset, or a response that was cut short could look whole.
        self.relay(&mut client, &to, link).await.or_else(|_| client.set_zero_linger())
    }

    async fn relay(&self, client: &mut TcpStream, to: &Endpoint, link: Link) -> io::Result<()> {
        match link {
            Link::Tunnel(mut server) => {
                let (from_server, to_server) = server.split();
                let mut server = tokio::io::join(Acknowledging(from_server), to_server);
                copy_bidirectional_with_sizes(client, &mut server, UPLOAD_BUFFER, DOWNLOAD_BUFFER).await.map(drop)
            }
            Link::Forward { mut stream, upstream, refusal } => {
                forward(client, &mut stream, to, upstream.login_header()).await.inspect_err(|error| {
                    if error.kind() == io::ErrorKind::Unsupported {
                        self.record(to, Some(&refusal));
                    }
                })
            }
        }
    }

    fn record(&self, to: &Endpoint, failure: Option<&Error>) {
        let mut failures = self.failures.lock();
        failures.retain(|(earlier, _)| earlier != to);
        failures.extend(failure.map(|error| (to.clone(), error.clone())));
        if failures.len() > MAX_FAILURES {
            failures.pop_front();
        }
    }
}
