//! The proxy, on a made-up internet whose every address leads to a loopback server of the test's own.

mod addresses;
mod handshake;
mod internet;
mod proxying;
mod requests;
mod sessions;
mod upstreams;

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use url::{Host, Url};

use super::{Network, Reach, Rules, SocksProxy, Upstream};
use crate::command::{Code, Error, Result};
use internet::Internet;

/// Denies `denied.test`, and gives every other host the same reach.
struct Grants {
    reach: Reach,
    blocked: Mutex<Vec<String>>,
}

impl Rules for Grants {
    fn connect(&self, host: &Host, _port: u16) -> Result<Reach> {
        if host.to_string() == "denied.test" { Err(Error::new(Code::Denied, "by the rules")) } else { Ok(self.reach) }
    }

    fn blocked(&self, host: &Host, port: u16, _why: &Error) {
        self.blocked.lock().push(format!("{host}:{port}"));
    }
}

struct Bench {
    internet: Arc<Internet>,
    network: Network,
    grants: Arc<Grants>,
    proxy: SocksProxy,
}

impl Bench {
    async fn new(reach: Reach) -> Self {
        Self::behind(None, reach).await
    }

    async fn behind(upstream: Option<Upstream>, reach: Reach) -> Self {
        let internet = Arc::new(Internet::default());
        let network = Network::over(internet.clone(), upstream);
        let grants = Arc::new(Grants { reach, blocked: Mutex::default() });
        let proxy = network.proxy(grants.clone()).await.unwrap();
        Self { internet, network, grants, proxy }
    }

    /// Connects as Chromium does, with the host as text.
    async fn connect(&self, host: &str, port: u16) -> Option<TcpStream> {
        let mut stream = TcpStream::connect(self.proxy.address()).await.unwrap();
        stream.write_all(&socks_request(host, port)).await.unwrap();
        let mut answers = [0; 12];
        stream.read_exact(&mut answers).await.unwrap();
        (answers[3] == 0).then_some(stream)
    }

    /// Checks that a connection fails, and gives the cause.
    async fn refusal(&self, host: &str, port: u16) -> Error {
        assert!(self.connect(host, port).await.is_none(), "{host}:{port} was reached");
        self.failure(host, port).expect("a cause should be on record")
    }

    fn failure(&self, host: &str, port: u16) -> Option<Error> {
        self.proxy.failure(&Url::parse(&format!("http://{host}:{port}/")).unwrap())
    }
}

fn socks_request(host: &str, port: u16) -> Vec<u8> {
    [&[5, 1, 0, 5, 1, 0, 3, u8::try_from(host.len()).unwrap()], host.as_bytes(), &port.to_be_bytes()].concat()
}

async fn assert_echoes(stream: &mut TcpStream) {
    stream.write_all(b"hello").await.unwrap();
    let mut echo = [0; 5];
    stream.read_exact(&mut echo).await.unwrap();
    assert_eq!(&echo, b"hello");
}

#[track_caller]
fn assert_error(error: &Error, code: Code, text: &str) {
    assert!(error.code == code && error.message.contains(text), "expected {code} with {text:?}, got {error:?}");
}
