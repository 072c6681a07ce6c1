//! `tabwarden serve`

use std::env::{self, VarError};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use futures_util::FutureExt;
use tokio::net::TcpListener;

use super::flags::{BrowserFlags, SessionFlags, bytes, time};
use super::{exit, terminal};
use crate::serve::{HttpOptions, Server, random_token};

const EXAMPLES: &str = "\
Examples:
  tabwarden serve --allow example.com
  TABWARDEN_TOKEN=$(cat token) tabwarden serve --policy policy.toml --listen 0.0.0.0:10049 --allow-host browser.internal

Endpoints: POST /playwright/command, POST /run, /mcp and GET /health. Each needs the token, which is TABWARDEN_TOKEN,
or else is made and printed. The first signal lets running requests finish; a second stops at once.";

/// Serve browser commands, scripts and MCP over HTTP
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:10049")]
    listen: String,
    /// A name by which clients call this server, besides localhost and IP addresses
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    allow_host: Vec<String>,
    /// Tasks, MCP clients and running scripts at once
    #[arg(long, value_name = "N", default_value = "64")]
    max_tasks: NonZeroU16,
    /// How long a task or MCP client keeps its tabs with no call
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = time)]
    idle_timeout: Duration,
    /// The body of one request
    #[arg(long, value_name = "SIZE", default_value = "4MiB", value_parser = bytes)]
    max_body: usize,
    /// Write every command, decision and result as JSON Lines, to a file for each task, MCP client and script
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    sessions: SessionFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl Serve {
    pub async fn execute(self) -> Result<()> {
        let mut signal = pin!(exit::signal());
        // It hears of signals from its first poll on.
        if let Some(early) = signal.as_mut().now_or_never() {
            return Err(early?.into());
        }
        let (token, is_new) = match env::var("TABWARDEN_TOKEN") {
            Ok(token) if token.trim().is_empty() => bail!("TABWARDEN_TOKEN is empty: unset it to have one made"),
            Err(VarError::NotPresent) => (random_token()?, true),
            given => (given.ok().context("TABWARDEN_TOKEN is not UTF-8 text")?, false),
        };
        let host = self.browser.host()?;
        let sessions = self.sessions.open(&host, Vec::from_iter(self.trace.clone()), None).await?;
        let mut server = Server::new(host.clone(), move || sessions.describe())?;
        if let Some(folder) = self.trace {
            server.trace_to(folder)?;
        }
        let listening = TcpListener::bind(&self.listen).await;
        let listener = listening.with_context(|| format!("cannot listen on {} (--listen)", self.listen))?;
        host.warm()?;
        if is_new {
            terminal::print(&format!("token: {token}"));
        }
        terminal::print(&format!("listening on http://{}", listener.local_addr()?));

        let Self { allow_host: hosts, max_tasks, idle_timeout, max_body, .. } = self;
        let options = HttpOptions { token, hosts, max_tasks, idle_timeout, max_body };
        let stop = async {
            signal.await.ok();
            terminal::print("stopping once running requests have finished");
        };
        Ok(server.http(listener, options, stop).await?)
    }
}

fn host_name(text: &str) -> Result<String> {
    let name = url::Host::parse(text.trim()).ok().context("it must be a name alone, with no scheme or port")?;
    ensure!(!text.contains('*'), "it must be a whole name, with no wildcard");
    Ok(name.to_string())
}
