//! A company's HTTP proxy, which connections go through once the policy has allowed them.

use std::net::IpAddr;
use std::sync::Arc;
use std::{env, fmt, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use url::{Host, Url};

use super::address::{Endpoint, is_within, literal, parse_host};
use super::forward::read_head;
use super::route::{Link, unreachable};
use super::wire::{Wire, addresses, dial};
use crate::command::{Error, Result};

/// An HTTP proxy, and the hosts that skip it. Its login is never shown.
#[derive(Clone)]
pub(crate) struct Upstream {
    endpoint: Endpoint,
    /// A whole header line, or nothing.
    login_header: String,
    exceptions: Vec<Exception>,
}

impl Upstream {
    /// The proxy that `--proxy` names, else `HTTPS_PROXY`. An empty one means none.
    pub(crate) fn new(flag: Option<&str>) -> Result<Option<Self>> {
        let variable = |name: &str| {
            let spellings = [name.to_owned(), name.to_lowercase()];
            spellings.iter().filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty()).unwrap_or_default()
        };
        let (source, url) = match flag {
            Some(url) => ("--proxy", url.to_owned()),
            None => ("HTTPS_PROXY", variable("HTTPS_PROXY")),
        };
        if url.trim().is_empty() {
            return Ok(None);
        }
        Self::parse(url.trim(), &variable("NO_PROXY")).map(Some).map_err(|problem| {
            Error::invalid(format!("{source} {problem}"))
                .note("write it as http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with the login percent-encoded")
                .note("to use no proxy: --proxy ''")
        })
    }

    /// The error quotes nothing, since any part of a mistyped URL may be the password.
    pub(super) fn parse(url: &str, no_proxy: &str) -> Result<Self, &'static str> {
        const MALFORMED: &str = "is not a proxy's URL";
        let url = if url.contains("://") { Url::parse(url) } else { Url::parse(&format!("http://{url}")) };
        let url = url.map_err(|_| MALFORMED)?;
        if url.scheme() != "http" {
            return Err("must be an http:// proxy");
        }
        if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
            return Err(MALFORMED);
        }
        let login_header = match (url.username(), url.password().unwrap_or_default()) {
            ("", "") => String::new(),
            (user, password) => {
                let login: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
                format!("Proxy-Authorization: Basic {}\r\n", BASE64_STANDARD.encode(login))
            }
        };
        let exceptions = no_proxy.split([',', ';', ' ']).filter_map(Exception::parse).collect();
        Ok(Self { endpoint: Endpoint::of(&url).ok_or(MALFORMED)?, login_header, exceptions })
    }

    /// Whether `NO_PROXY` lists the host.
    pub(super) fn skips(&self, host: &Host, port: u16) -> bool {
        self.exceptions.iter().any(|exception| exception.covers(host, port))
    }

    pub(super) fn login_header(&self) -> &str {
        &self.login_header
    }

    pub(super) async fn open(self: &Arc<Self>, wire: &dyn Wire, to: &Endpoint) -> Result<Link> {
        let failed = |problem: String| unreachable(to, format_args!("the proxy {} {problem}", self.endpoint));
        let broken = |error: io::Error| failed(format!("failed: {error}"));
        let found = addresses(wire, &self.endpoint.host).await;
        let mut stream = dial(wire, &found, self.endpoint.port).await.map_err(broken)?;
        match self.ask_for_tunnel(&mut stream, to).await.map_err(broken)? {
            200..=299 => Ok(Link::Tunnel(stream)),
            407 if self.login_header.is_empty() => {
                Err(failed("wants a login".into()).note("to give it: --proxy http://USER:PASSWORD@HOST:PORT"))
            }
            407 => Err(failed("refused the login".into())),
            status => {
                let refusal = failed(format!("refused a tunnel, with status {status}"));
                // A gateway error means that the proxy was willing, and the site was not there.
                if to.port == 443 || matches!(status, 502..=504) {
                    return Err(refusal);
                }
                let stream = dial(wire, &found, self.endpoint.port).await.map_err(broken)?;
                Ok(Link::Forward { stream, upstream: self.clone(), refusal })
            }
        }
    }

    /// Gives the status of the proxy's answer.
    async fn ask_for_tunnel(&self, stream: &mut TcpStream, to: &Endpoint) -> io::Result<u16> {
        let request = format!("CONNECT {to} HTTP/1.1\r\nHost: {to}\r\n{}\r\n", self.login_header);
        stream.write_all(request.as_bytes()).await?;
        let head = read_head(stream).await?;
        let head = String::from_utf8_lossy(&head);
        let status = head.strip_prefix("HTTP/").and_then(|rest| rest.split_whitespace().nth(1)?.parse().ok());
        status.ok_or_else(|| io::Error::other("it does not speak HTTP"))
    }
}

impl fmt::Debug for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Upstream({})", self.endpoint)
    }
}

/// One entry of `NO_PROXY`.
#[derive(Clone)]
enum Exception {
    All,
    /// An address, or a name with its subdomains; on one port or all.
    Host(Host, Option<u16>),
    /// An address and the length of its prefix.
    Range(IpAddr, u32),
}

impl Exception {
    /// Other programs share the variable, so an entry that means nothing here is passed over.
    fn parse(entry: &str) -> Option<Self> {
        let entry = entry.trim();
        if entry == "*" {
            return Some(Self::All);
        }
        if let Some((ip, prefix)) = entry.split_once('/') {
            return Some(Self::Range(ip.parse().ok()?, prefix.parse().ok()?));
        }
        let entry = entry.trim_start_matches(['*', '.']);
        if let Some(host) = parse_host(entry) {
            return Some(Self::Host(host, None));
        }
        let (host, port) = entry.rsplit_once(':')?;
        Some(Self::Host(parse_host(host)?, Some(port.parse().ok()?)))
    }

    fn covers(&self, host: &Host, port: u16) -> bool {
        match (self, host) {
            (Self::All, _) => true,
            (Self::Host(_, Some(listed)), _) if *listed != port => false,
            (Self::Host(Host::Domain(domain), _), Host::Domain(name)) => is_within(name, domain),
            (Self::Host(listed, _), _) => listed == host,
            (Self::Range(base, prefix), _) => match (base, literal(host)) {
                (IpAddr::V4(base), Some(IpAddr::V4(ip))) => (base.to_bits() ^ ip.to_bits()).leading_zeros() >= *prefix,
                (IpAddr::V6(base), Some(IpAddr::V6(ip))) => (base.to_bits() ^ ip.to_bits()).leading_zeros() >= *prefix,
                _ => false,
            },
        }
    }
}
