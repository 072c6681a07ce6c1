//! Offers the browser to models and programs: MCP on standard input and output, and commands, scripts and MCP over HTTP.

mod agent;
mod http;
mod journal;
mod mcp;
mod parts;
mod report;
mod roster;
mod tool;
mod tools;

use std::fmt::Write;

pub use http::HttpOptions;
use tokio::net::TcpListener;

use crate::command::{Code, Error, Result};
use crate::{Host, SessionBuilder};

type Describe = dyn Fn(&Host) -> SessionBuilder + Send + Sync;

/// Gives each of its clients a session of its own on one [`Host`].
pub struct Server {
    host: Host,
    describe: Box<Describe>,
}

impl Server {
    /// A server whose sessions are as `describe` says. It sets their log and approver itself.
    ///
    /// Fails if no such session can be built, so that the first client is not the one to find out.
    pub fn new(host: Host, describe: impl Fn(&Host) -> SessionBuilder + Send + Sync + 'static) -> Result<Self> {
        describe(&host).build()?;
        Ok(Self { host, describe: Box::new(describe) })
    }

    /// Speaks MCP with one client until standard input ends. Its `browser_close` closes the host's browser.
    pub async fn mcp_on_stdio(self) -> Result<()> {
        mcp::serve_stdio(self).await
    }

    /// Answers HTTP requests until `stop` is ready, and then until those that are under way have been answered.
    pub async fn http(self, listener: TcpListener, options: HttpOptions, stop: impl Future<Output = ()>) -> Result<()> {
        http::serve(self, listener, options, stop).await
    }
}

/// 128 random bits in hexadecimal: a name that nobody can guess.
pub fn random_token() -> Result<String> {
    Ok(random::<16>()?.iter().fold(String::new(), |mut token, byte| {
        write!(token, "{byte:02x}").ok();
        token
    }))
}

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Error::new(Code::File, format!("cannot get random bytes: {error}")))?;
    Ok(bytes)
}
