//! What a host's spelling and an address's range say, with no lookup.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

/// Where a connection is meant to go.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Endpoint {
    pub host: Host,
    pub port: u16,
}

impl Endpoint {
    pub fn of(url: &Url) -> Option<Self> {
        Some(Self { host: parse_host(url.host_str()?)?, port: url.port_or_known_default()? })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}

/// Brings every spelling of a host to one, so that none slips past a rule. IPv6 needs no brackets.
pub(super) fn parse_host(text: &str) -> Option<Host> {
    if let Ok(ip) = text.parse() {
        return Some(host_of(ip));
    }
    match Host::parse(text).ok()? {
        Host::Domain(name) if name.ends_with('.') => parse_host(name.trim_end_matches('.')),
        Host::Ipv6(ip) => Some(host_of(ip.into())),
        host => Some(host),
    }
}

pub(super) fn host_of(ip: IpAddr) -> Host {
    match ip.to_canonical() {
        IpAddr::V4(ip) => Host::Ipv4(ip),
        IpAddr::V6(ip) => Host::Ipv6(ip),
    }
}

pub(super) fn literal(host: &Host) -> Option<IpAddr> {
    match host {
        Host::Domain(_) => None,
        Host::Ipv4(ip) => Some((*ip).into()),
        Host::Ipv6(ip) => Some((*ip).into()),
    }
}

/// Whether `name` is `domain` or one of its subdomains.
pub(super) fn is_within(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Whether a connection to `ip` stays on this machine.
pub(super) fn is_loopback(ip: IpAddr) -> bool {
    let ip = ip.to_canonical();
    ip.is_loopback() || ip.is_unspecified()
}

/// Who can be behind an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Public,
    /// This machine, a local network, or a range that the internet does not route.
    Private,
    /// Link-local, multicast, or a cloud's metadata service, which hands out credentials.
    Forbidden,
}

impl Scope {
    pub fn of(ip: IpAddr) -> Self {
        match ip {
            IpAddr::V4(ip) => Self::of_v4(ip),
            IpAddr::V6(ip) => Self::of_v6(ip),
        }
    }

    /// The best guess for a name that only an upstream proxy can resolve.
    pub fn of_name(name: &str) -> Self {
        const METADATA: [&str; 4] = ["metadata", "metadata.goog", "metadata.google.internal", "instance-data"];
        const LOCAL: [&str; 8] = ["corp", "home", "home.arpa", "internal", "intranet", "lan", "local", "localdomain"];
        if METADATA.contains(&name) {
            Self::Forbidden
        } else if !name.contains('.') || LOCAL.iter().any(|domain| is_within(name, domain)) {
            Self::Private
        } else {
            Self::Public
        }
    }

    fn of_v4(ip: Ipv4Addr) -> Self {
        match ip.octets() {
            [169, 254, ..] | [224..=239, ..] | [255, 255, 255, 255] => Self::Forbidden,
            // The metadata services of Alibaba, Azure and Oracle.
            [100, 100, 100, 200] | [168, 63, 129, 16] | [192, 0, 0, 192] => Self::Forbidden,
            [0 | 10 | 127, ..] | [172, 16..=31, ..] | [192, 168, ..] => Self::Private,
            // Carrier-grade NAT, benchmarking, and the reserved block.
            [100, 64..=127, ..] | [198, 18 | 19, ..] | [240..=255, ..] => Self::Private,
            // Protocol assignments, 6to4 relays, and documentation.
            [192, 0, 0 | 2, _] | [192, 88, 99, _] | [198, 51, 100, _] | [203, 0, 113, _] => Self::Private,
            _ => Self::Public,
        }
    }

    fn of_v6(ip: Ipv6Addr) -> Self {
        let carried = |high: u16, low: u16| Self::of_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
        match ip.segments() {
            // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address that they carry.
            [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                carried(high, low)
            }
            [0xfe80..=0xfebf | 0xff00..=0xffff, ..] => Self::Forbidden,
            // The metadata services of Amazon and Google.
            [0xfd00, 0xec2, ..] | [0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254] => Self::Forbidden,
            // So do the compatible, translated, local NAT64 and Teredo forms, but never across the internet.
            [0, 0, 0, 0, 0 | 0xffff, 0, high, low] | [0x64, 0xff9b, 1, .., high, low] => {
                carried(high, low).max(Self::Private)
            }
            [0x2001, 0, .., high, low] => carried(!high, !low).max(Self::Private),
            // Protocol assignments and documentation.
            [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => Self::Private,
            [0x2000..=0x3fff, ..] => Self::Public,
            _ => Self::Private,
        }
    }
}
