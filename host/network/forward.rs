//! Plain HTTP through an upstream proxy that tunnels to port 443 alone, as many do.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, copy, copy_buf};
use tokio::net::TcpStream;

use super::address::Endpoint;

const MAX_HEAD: usize = 256 << 10;

/// Readdresses each of the client's requests to `to`, so that none can name another site to the upstream.
///
/// Fails with [`io::ErrorKind::Unsupported`] on whatever needs a real tunnel: TLS and WebSockets.
pub(super) async fn forward(
    client: &mut TcpStream,
    upstream: &mut TcpStream,
    to: &Endpoint,
    login_header: &str,
) -> io::Result<()> {
    let (from_client, mut to_client) = client.split();
    let (mut from_upstream, to_upstream) = upstream.split();
    tokio::select! {
        sent = send_requests(from_client, to_upstream, to, login_header) => sent,
        answered = copy(&mut from_upstream, &mut to_client) => answered.map(drop),
    }
}

async fn send_requests(
    client: impl AsyncRead + Unpin,
    mut upstream: impl AsyncWrite + Unpin,
    to: &Endpoint,
    login_header: &str,
) -> io::Result<()> {
    let mut client = BufReader::new(client);
    while let Some(first) = client.fill_buf().await?.first() {
        if !first.is_ascii_alphabetic() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let head = read_head(&mut client).await?;
        let (head, body_length) = readdress(&head, to, login_header).ok_or(io::ErrorKind::Unsupported)?;
        upstream.write_all(&head).await?;
        copy_buf(&mut (&mut client).take(body_length), &mut upstream).await?;
    }
    Ok(())
}

/// Reads an HTTP head with its closing blank line, and not a byte more.
pub(super) async fn read_head(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if head.len() == MAX_HEAD {
            return Err(io::Error::other("its headers are too long"));
        }
        head.push(stream.read_u8().await?);
    }
    Ok(head)
}

/// Gives the head as a proxy wants it, with a whole URL and the login, and the length of the body that follows.
pub(super) fn readdress(head: &[u8], to: &Endpoint, login_header: &str) -> Option<(Vec<u8>, u64)> {
    let (request_line, fields) = head.split_at(memchr::memchr(b'\n', head)? + 1);
    let (method, target) = str::from_utf8(request_line).ok()?.split_once(' ')?;
    if !target.starts_with('/') || method.eq_ignore_ascii_case("CONNECT") {
        return None;
    }
    let mut body_length = None;
    for (name, value) in String::from_utf8_lossy(fields).lines().filter_map(|line| line.split_once(':')) {
        match name.to_ascii_lowercase().as_str() {
            "content-length" if body_length.is_none() => body_length = Some(value.trim().parse().ok()?),
            "content-length" | "transfer-encoding" | "upgrade" => return None,
            _ => {}
        }
    }
    let authority = if to.port == 80 { to.host.to_string() } else { to.to_string() };
    let start = format!("{method} http://{authority}{target}{login_header}");
    Some(([start.as_bytes(), fields].concat(), body_length.unwrap_or(0)))
}
