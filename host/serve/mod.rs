//! Offers the browser to models and programs: MCP on standard input and output, and commands, scripts and MCP over HTTP.

mod agent;
mod bookmark;
mod http;
mod journal;
mod mcp;
mod parts;
mod report;
mod roster;
mod tool;
mod tools;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

pub use http::HttpOptions;
use tokio::net::TcpListener;

use crate::command::{Code, Error, Result};
use crate::{Host, SessionBuilder};

type Describe = dyn Fn() -> SessionBuilder + Send + Sync;

/// Gives each of its clients a session of its own on one [`Host`].
pub struct Server {
    host: Host,
    describe: Box<Describe>,
    traces: Option<Traces>,
}

/// A folder with a trace for each session.
struct Traces {
    folder: PathBuf,
    /// Starts each name, so that a server that is started again writes over nothing.
    started_ms: u128,
    count: AtomicU64,
}

impl Server {
    /// A server whose sessions are as `describe` says. It sets their log and approver itself.
    ///
    /// Fails if no such session can be built, so that the first client is not the one to find out.
    pub fn new(host: Host, describe: impl Fn() -> SessionBuilder + Send + Sync + 'static) -> Result<Self> {
        describe().build()?;
        Ok(Self { host, describe: Box::new(describe), traces: None })
    }

    /// Has each session write its trace to a new file in `folder`.
    pub fn trace_to(&mut self, folder: PathBuf) -> Result<()> {
        let writable = std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        writable.map_err(|error| Error::invalid(format!("cannot write traces to {}: {error}", folder.display())))?;
        let started_ms = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        self.traces = Some(Traces { folder, started_ms, count: AtomicU64::new(1) });
        Ok(())
    }

    fn session(&self) -> SessionBuilder {
        let builder = (self.describe)();
        let Some(Traces { folder, started_ms, count }) = &self.traces else { return builder };
        builder.trace(folder.join(format!("{started_ms}-{}.jsonl", count.fetch_add(1, Ordering::Relaxed))))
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
    Ok(format!("{:032x}", u128::from_be_bytes(random()?)))
}

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Error::new(Code::File, format!("cannot get random bytes: {error}")))?;
    Ok(bytes)
}
