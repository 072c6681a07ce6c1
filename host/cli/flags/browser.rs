//! What a host is made of: which browser to run and how, and the model.

use std::ops::Deref;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::model::ModelFlags;
use crate::{Host, HostBuilder};

#[derive(Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserFlags {
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    #[command(flatten)]
    launch: LaunchFlags,
    #[command(flatten)]
    model: ModelFlags,
}

impl BrowserFlags {
    pub fn host(&self) -> Result<OwnedHost> {
        self.launch.host(Host::builder().headed(self.headed).model(self.model.to_model()))
    }
}

/// The part that also bears on subcommands that call no model.
#[derive(Args)]
#[command(next_help_heading = "Browser")]
pub struct LaunchFlags {
    /// The Chromium, Chrome or Edge to run [default: $TABWARDEN_BROWSER, else found]
    #[arg(long, value_name = "PATH")]
    browser: Option<PathBuf>,
    /// Turn off the browser's own sandbox
    #[arg(long)]
    pub no_sandbox: bool,
    /// An HTTP proxy to go through, as http://user:password@host:port [default: $HTTPS_PROXY]
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
}

impl LaunchFlags {
    pub fn host(&self, mut builder: HostBuilder) -> Result<OwnedHost> {
        if let Some(path) = &self.browser {
            builder = builder.browser(path);
        }
        if let Some(url) = &self.proxy {
            builder = builder.proxy(url);
        }
        Ok(OwnedHost(builder.no_sandbox(self.no_sandbox).build()?))
    }
}

/// A host whose browser ends when this is dropped, whatever tasks still hold a clone.
pub struct OwnedHost(Host);

impl Deref for OwnedHost {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.0
    }
}

impl Drop for OwnedHost {
    fn drop(&mut self) {
        self.0.close();
    }
}
