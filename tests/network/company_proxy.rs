//! An upstream proxy on loopback. It gives tests public names: any name under `.invalid` leads to one loopback address.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

pub const PASSWORD: &str = "hunter2";
const LOGIN_HEADER: &str = "Proxy-Authorization: Basic YW5uOmh1bnRlcjI=";

pub struct CompanyProxy {
    pub address: SocketAddr,
    heard: Arc<Mutex<Vec<String>>>,
}

impl CompanyProxy {
    /// Tunnels to any port of `ip`.
    pub fn leading_to(ip: &'static str) -> Self {
        Self::start(ip, true)
    }

    /// Refuses tunnels, and passes on plain requests to `ip`.
    pub fn without_tunnels(ip: &'static str) -> Self {
        Self::start(ip, false)
    }

    fn start(ip: &'static str, tunnels: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { address: listener.local_addr().unwrap(), heard: Arc::default() };
        let heard = proxy.heard.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let heard = heard.clone();
                thread::spawn(move || serve(&client, ip, tunnels, &heard));
            }
        });
        proxy
    }

    /// Its URL, with the login.
    pub fn url(&self) -> String {
        format!("http://ann:{PASSWORD}@{}", self.address)
    }

    /// The method and target of every request so far.
    pub fn heard(&self) -> Vec<String> {
        self.heard.lock().clone()
    }
}

fn serve(mut client: &TcpStream, ip: &str, tunnels: bool, heard: &Mutex<Vec<String>>) -> io::Result<()> {
    let mut reader = BufReader::new(client);
    let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some((request, _)) = head.first().and_then(|line| line.rsplit_once(' ')) else { return Ok(()) };
    heard.lock().push(request.into());
    if !head.iter().any(|line| line == LOGIN_HEADER) {
        return client.write_all(b"HTTP/1.1 407 Login Required\r\n\r\n");
    }
    let is_tunnel = request.starts_with("CONNECT");
    let port = request.split_once(".invalid:").and_then(|(_, rest)| rest.split('/').next()?.parse::<u16>().ok());
    let Some(port) = port.filter(|_| tunnels || !is_tunnel) else {
        return client.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n");
    };
    let server = TcpStream::connect((ip, port))?;
    if is_tunnel {
        client.write_all(b"HTTP/1.1 200 Connected\r\n\r\n")?;
    } else {
        write!(&server, "{}\r\nConnection: close\r\n\r\n", head.join("\r\n"))?;
    }
    thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut reader, &mut &server).and(server.shutdown(Shutdown::Write)));
        io::copy(&mut &server, &mut client).and(client.shutdown(Shutdown::Write))
    })
}
