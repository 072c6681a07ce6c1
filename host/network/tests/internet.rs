//! Made-up names and addresses. Nothing here touches a resolver, or a socket that the test did not open.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};

use crate::network::Wire;

/// An address that counts as public.
pub const PUBLIC: &str = "11.0.0.1";

#[derive(Default)]
pub struct Internet {
    names: Mutex<HashMap<String, Vec<IpAddr>>>,
    /// Where each address really leads. One that leads to `None` never answers, and any other refuses.
    routes: Mutex<HashMap<SocketAddr, Option<SocketAddr>>>,
    pub lookups: Mutex<Vec<String>>,
    pub dialled: Mutex<Vec<String>>,
}

impl Internet {
    pub fn name(&self, name: &str, addresses: &[&str]) {
        self.names.lock().insert(name.into(), addresses.iter().map(|ip| ip.parse().unwrap()).collect());
    }

    pub fn swallow(&self, ip: &str, port: u16) {
        self.routes.lock().insert((ip.parse::<IpAddr>().unwrap(), port).into(), None);
    }

    pub async fn serve<F>(&self, ip: &str, port: u16, handle: impl Fn(TcpStream) -> F + Send + 'static)
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        self.routes.lock().insert((ip.parse::<IpAddr>().unwrap(), port).into(), listener.local_addr().ok());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(handle(stream));
            }
        });
    }

    pub async fn echo(&self, ip: &str, port: u16) {
        self.serve(ip, port, echo).await;
    }
}

pub async fn echo(mut stream: TcpStream) -> io::Result<()> {
    let (mut from, mut to) = stream.split();
    tokio::io::copy(&mut from, &mut to).await.map(drop)
}

#[async_trait]
impl Wire for Internet {
    async fn resolve(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        self.lookups.lock().push(name.into());
        self.names.lock().get(name).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    async fn connect(&self, address: SocketAddr) -> io::Result<TcpStream> {
        self.dialled.lock().push(address.to_string());
        let route = self.routes.lock().get(&address).copied();
        match route {
            Some(Some(real)) => TcpStream::connect(real).await,
            Some(None) => std::future::pending().await,
            None => Err(io::ErrorKind::ConnectionRefused.into()),
        }
    }
}
