//! `tabwarden mcp`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{BrowserFlags, SessionFlags};
use crate::serve::Server;

const EXAMPLES: &str = "\
Examples:
  tabwarden mcp --allow example.com --out downloads
  tabwarden mcp --allow-read '*.wikipedia.org' --ask shop.example.com --state login.json

What no grant covers is asked through the client if it supports elicitation, and denied otherwise.";

/// Give a model the browser as MCP tools, on standard input and output
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Mcp {
    /// Write every command, decision and result as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    sessions: SessionFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl Mcp {
    pub async fn execute(self) -> Result<()> {
        let host = self.browser.host()?;
        let sessions = self.sessions.open(&host, Vec::new(), self.trace.as_deref()).await?;
        let describe = move || match &self.trace {
            Some(path) => sessions.describe().trace(path),
            None => sessions.describe(),
        };
        Ok(Server::new(host.clone(), describe)?.mcp_on_stdio().await?)
    }
}
