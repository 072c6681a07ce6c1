//! The server's side of a SOCKS5 handshake (RFC 1928): `CONNECT` only, with no login, as Chromium speaks it.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::address::{Endpoint, host_of, parse_host};

const VERSION: u8 = 5;
const NO_LOGIN: u8 = 0;
const NO_ACCEPTABLE_METHOD: u8 = 0xff;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const NAME: u8 = 3;
const IPV6: u8 = 4;

#[derive(Debug, Clone, Copy)]
pub(super) enum Answer {
    Connected = 0,
    NotAllowed = 2,
    Unreachable = 4,
    Unsupported = 7,
}

/// Greets a client and reads where it wants to go. Reads nothing past the request.
pub(super) async fn handshake(client: &mut (impl AsyncRead + AsyncWrite + Unpin)) -> io::Result<Endpoint> {
    let [VERSION] = read_array(client).await? else { return Err(io::ErrorKind::InvalidData.into()) };
    if !read_counted(client).await?.contains(&NO_LOGIN) {
        client.write_all(&[VERSION, NO_ACCEPTABLE_METHOD]).await?;
        return Err(io::ErrorKind::Unsupported.into());
    }
    client.write_all(&[VERSION, NO_LOGIN]).await?;

    let host = match read_array(client).await? {
        [VERSION, CONNECT, 0, IPV4] => Some(host_of(read_array::<4>(client).await?.into())),
        [VERSION, CONNECT, 0, IPV6] => Some(host_of(read_array::<16>(client).await?.into())),
        [VERSION, CONNECT, 0, NAME] => str::from_utf8(&read_counted(client).await?).ok().and_then(parse_host),
        _ => None,
    };
    let Some(host) = host else {
        answer(client, Answer::Unsupported).await?;
        return Err(io::ErrorKind::Unsupported.into());
    };
    Ok(Endpoint { host, port: client.read_u16().await? })
}

pub(super) async fn answer(client: &mut (impl AsyncWrite + Unpin), answer: Answer) -> io::Result<()> {
    client.write_all(&[VERSION, answer as u8, 0, IPV4, 0, 0, 0, 0, 0, 0]).await
}

async fn read_array<const N: usize>(client: &mut (impl AsyncRead + Unpin)) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}

async fn read_counted(client: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}
