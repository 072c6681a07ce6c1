//! The sites that rules name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::command::{Error, Result};

/// A set of origins: `example.com` (with its `www.`, on any port), `example.com:8443`, `https://example.com`,
/// `*.example.com` (it and its subdomains), an IP address, or `*`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Site {
    /// None for every host.
    pub(super) host: Option<Host>,
    pub(super) subdomains: bool,
    /// Always known if `secure` is.
    pub(super) port: Option<u16>,
    pub(super) secure: Option<bool>,
}

/// Where a URL or a connection leads, in the one spelling that sites are compared in.
#[derive(Debug, Clone)]
pub(crate) struct Endpoint {
    host: Host,
    port: u16,
    /// The proxy sees no scheme.
    secure: Option<bool>,
}

impl Endpoint {
    pub fn new(host: &Host, port: u16) -> Self {
        Self { host: canonical(host.clone()), port, secure: None }
    }

    /// None for a URL that is not of the web.
    pub fn of(url: &Url) -> Option<Self> {
        let secure = match url.scheme() {
            "https" | "wss" => true,
            "http" | "ws" => false,
            _ => return None,
        };
        Some(Self { secure: Some(secure), ..Self::new(&url.host()?.to_owned(), url.port_or_known_default()?) })
    }

    /// The site of its scheme and port alone.
    pub fn origin(&self) -> Site {
        Site { port: Some(self.port), secure: self.secure, ..self.site() }
    }

    /// The site that a person would grant to reach it.
    pub fn site(&self) -> Site {
        let usual = matches!(self.port, 80 | 443) && !is_literal(&self.host);
        Site { host: Some(self.host.clone()), subdomains: false, port: (!usual).then_some(self.port), secure: None }
    }
}

fn canonical(host: Host) -> Host {
    match host {
        Host::Domain(name) => Host::Domain(name.trim_end_matches('.').to_ascii_lowercase()),
        Host::Ipv6(address) => address.to_ipv4_mapped().map_or(host, Host::Ipv4),
        Host::Ipv4(_) => host,
    }
}

/// Whether no name server has a say in where `host` leads.
fn is_literal(host: &Host) -> bool {
    match host {
        Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
        Host::Ipv4(_) | Host::Ipv6(_) => true,
    }
}

/// What comes before `.parent` in `name`.
fn labels_above<'a>(name: &'a Host, parent: &Host) -> Option<&'a str> {
    match (name, parent) {
        (Host::Domain(name), Host::Domain(parent)) => name.strip_suffix(parent)?.strip_suffix('.'),
        _ => None,
    }
}

impl Site {
    pub(crate) const ANY: Self = Self { host: None, subdomains: false, port: None, secure: None };

    /// The narrowest usual site that covers `url`, if that is a web address.
    pub fn of(url: &Url) -> Option<Self> {
        Endpoint::of(url).map(|endpoint| endpoint.site())
    }

    pub(crate) fn covers(&self, endpoint: &Endpoint) -> bool {
        self.covers_host(&endpoint.host)
            && self.port.is_none_or(|port| port == endpoint.port)
            && self.secure.zip(endpoint.secure).is_none_or(|(wanted, actual)| wanted == actual)
    }

    pub(super) fn covers_host(&self, host: &Host) -> bool {
        self.host.as_ref().is_none_or(|own| {
            own == host || labels_above(host, own).is_some_and(|labels| self.subdomains || labels == "www")
        })
    }

    /// Whether it names an address or `localhost`, and so means what it says even if that is private.
    pub(crate) fn is_literal(&self) -> bool {
        self.host.as_ref().is_some_and(is_literal)
    }

    /// Of two sites that cover an endpoint, the narrower has the greater value.
    pub(crate) fn narrowness(&self) -> impl Ord + use<> {
        let name_length = self.host.as_ref().map(|host| host.to_string().len());
        (name_length, !self.subdomains, self.port.is_some(), self.secure.is_some())
    }

    /// A JavaScript regular expression for the origins that it covers, as `location.origin` spells them.
    pub(crate) fn origin_pattern(&self) -> String {
        let host = match &self.host {
            None => r"(?:[^:]+|\[.+\])".to_owned(),
            Some(Host::Domain(name)) => {
                let above = if self.subdomains { r"(?:[^:]+\.)?" } else { r"(?:www\.)?" };
                format!(r"{above}{}\.*", name.replace('.', r"\."))
            }
            Some(Host::Ipv4(address)) => {
                let mapped = Host::<String>::Ipv6(address.to_ipv6_mapped());
                format!("(?:{}|{})", regex::escape(&address.to_string()), regex::escape(&mapped.to_string()))
            }
            Some(address) => regex::escape(&address.to_string()),
        };
        let schemes = [("http", false), ("https", true)].into_iter();
        let origins = schemes.filter(|(_, secure)| self.secure.is_none_or(|own| own == *secure)).map(
            |(scheme, secure)| match self.port {
                None => format!(r"{scheme}://{host}(?::\d+)?$"),
                Some(port) if port == default_port(secure) => format!("{scheme}://{host}$"),
                Some(port) => format!("{scheme}://{host}:{port}$"),
            },
        );
        origins.collect::<Vec<_>>().join("|")
    }

    /// A place in this site that a cookie for `domain` is sent to. Cookies know no ports.
    pub(crate) fn receiver_of(&self, domain: &str) -> Option<Endpoint> {
        let owner = canonical(Host::parse(domain.trim_start_matches('.')).ok()?);
        let host = if self.covers_host(&owner) {
            owner
        } else {
            self.host.clone().filter(|own| domain.starts_with('.') && labels_above(own, &owner).is_some())?
        };
        Some(Endpoint { host, port: self.port.unwrap_or(443), secure: self.secure })
    }

    /// Reads `host`, `host:port` or `*.host`.
    fn parse_authority(authority: &str, secure: Option<bool>) -> Result<Self, &'static str> {
        if authority.contains('@') {
            return Err("it has a user name");
        }
        let bracketed = authority.parse::<std::net::Ipv6Addr>().map(|address| format!("[{address}]"));
        let authority = bracketed.as_deref().unwrap_or(authority);
        let (name, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((name, port)) => {
                let port = port.parse::<std::num::NonZeroU16>().map_err(|_| "its port must be from 1 to 65535")?;
                (name, Some(port.get()))
            }
            None => (authority, secure.map(default_port)),
        };
        if name == "*" {
            return Ok(Self { port, secure, ..Self::ANY });
        }
        let parent = name.strip_prefix("*.");
        let host = canonical(Host::parse(parent.unwrap_or(name)).map_err(|_| "it is no host name or IP address")?);
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        match &host {
            Host::Domain(name) if name.contains('*') => Err("`*` can only stand first, as in *.example.com"),
            Host::Domain(name) if !name.split('.').all(is_label) => Err("it is no host name or IP address"),
            // With its last dots gone, `1..` would read as an address.
            Host::Domain(name) if Host::parse(name).as_ref() != Ok(&host) => Err("it is no host name or IP address"),
            Host::Ipv4(_) | Host::Ipv6(_) if parent.is_some() => Err("an address has no subdomains"),
            _ => Ok(Self { host: Some(host), subdomains: parent.is_some(), port, secure }),
        }
    }
}

fn default_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

impl FromStr for Site {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |why: &str| Error::invalid(format!("{text:?} is not a site: {why}"));
        let (secure, rest) = match text.trim().split_once("://") {
            None => (None, text.trim()),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => (Some(true), rest),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => (Some(false), rest),
            Some(_) => return Err(refuse("its scheme must be http or https")),
        };
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let site = Self::parse_authority(authority, secure).map_err(refuse)?;
        match path {
            "" | "/" => Ok(site),
            _ => Err(refuse(&format!("a rule cannot be kept to a path; use {site}"))),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(secure) = self.secure {
            formatter.write_str(if secure { "https://" } else { "http://" })?;
        }
        match &self.host {
            None => formatter.write_str("*")?,
            Some(host) if self.subdomains => write!(formatter, "*.{host}")?,
            Some(host) => write!(formatter, "{host}")?,
        }
        match self.port.filter(|&port| Some(port) != self.secure.map(default_port)) {
            Some(port) => write!(formatter, ":{port}"),
            None => Ok(()),
        }
    }
}

impl TryFrom<String> for Site {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Site> for String {
    fn from(site: Site) -> Self {
        site.to_string()
    }
}

#[cfg(test)]
mod tests;
