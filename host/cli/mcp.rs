//! `tabwarden mcp`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{BrowserFlags, GrantFlags, LimitFlags, OwnedHost};
use super::served_folder::serve;
use crate::Site;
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
}

impl Mcp {
    pub async fn execute(self) -> Result<()> {
        let (server, _host) = self.sessions.server(self.trace).await?;
        Ok(server.mcp_on_stdio().await?)
    }
}

/// What every client's session starts from.
#[derive(Args)]
pub struct SessionFlags {
    /// Serve a folder on loopback, grant it, and make it the base for relative URLs
    #[arg(long, value_name = "DIR")]
    serve: Option<PathBuf>,
    /// Start each context with the granted sites' cookies and storage from a storageState file
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    grants: GrantFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl SessionFlags {
    /// The server, and the host whose browser ends when it is dropped.
    pub async fn server(self, trace: Option<PathBuf>) -> Result<(Server, OwnedHost)> {
        let (mut policy, limits, host) = (self.grants.to_policy()?, self.limits.to_limits(), self.browser.host()?);
        let (policy_file, state) = (self.grants.policy, self.state);
        let own_files = [&policy_file, &state, &trace].into_iter().flatten().cloned().collect();
        let base_url = match &self.serve {
            Some(folder) => Some(serve(folder, own_files).await?),
            None => None,
        };
        policy.allow.extend(base_url.as_ref().and_then(Site::of));

        let server = Server::new(host.clone(), move |host| {
            let mut builder = host.session(policy.clone()).limits(limits);
            if let Some(path) = &policy_file {
                builder = builder.protect(path);
            }
            if let Some(url) = &base_url {
                builder = builder.base_url(url.clone());
            }
            if let Some(path) = &state {
                builder = builder.state(path);
            }
            if let Some(path) = &trace {
                builder = builder.trace(path);
            }
            builder
        })?;
        Ok((server, host))
    }
}
