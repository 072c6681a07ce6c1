//! The policy, as flags and as a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::read_text;
use crate::{Policy, Site};

#[derive(Args)]
#[command(next_help_heading = "Grants")]
pub struct GrantFlags {
    /// Open, read and send input to a site: example.com, example.com:8443, https://example.com, *.example.com or an IP
    #[arg(long, value_name = "SITE", value_delimiter = ',')]
    allow: Vec<Site>,
    /// Open and read a site; input is denied without asking
    #[arg(long, value_name = "SITE", value_delimiter = ',')]
    allow_read: Vec<Site>,
    /// Read a site, and ask before each navigation and input
    #[arg(long, value_name = "SITE", value_delimiter = ',')]
    ask: Vec<Site>,
    /// Let nothing reach a site, not even for an image
    #[arg(long, value_name = "SITE", value_delimiter = ',')]
    deny: Vec<Site>,
    /// Let pages load from a site where the network is strict; '*' is every public host
    #[arg(long, value_name = "SITE", value_delimiter = ',')]
    allow_load: Vec<Site>,
    /// Let a name resolve to a private or loopback address
    #[arg(long, value_name = "SITE", value_delimiter = ',')]
    allow_private: Vec<Site>,
    /// Run the script's own code in pages of --allow sites; makes the network strict
    #[arg(long)]
    allow_eval: bool,
    /// Read and set the cookies, storage and credential headers of --allow sites
    #[arg(long)]
    allow_cookies: bool,
    /// Copy, cut and paste
    #[arg(long)]
    allow_clipboard: bool,
    /// Call the configured model
    #[arg(long)]
    allow_model: bool,
    /// All of the above for every site, for your own scripts; grants no files
    #[arg(long, short = 'A')]
    allow_all: bool,
    /// Let pages load from granted sites alone
    #[arg(long)]
    strict_network: bool,
    /// A folder to read and upload from
    #[arg(long, value_name = "PATH")]
    dir: Vec<PathBuf>,
    /// A folder to write and download to
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The same grants in TOML; flags add to them
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
}

impl GrantFlags {
    pub fn to_policy(&self) -> Result<Policy> {
        let mut policy = self.policy.as_deref().map(read_policy).transpose()?.unwrap_or_default();
        policy.extend(Policy {
            allow: self.allow.clone(),
            allow_read: self.allow_read.clone(),
            ask: self.ask.clone(),
            deny: self.deny.clone(),
            allow_load: self.allow_load.clone(),
            allow_private: self.allow_private.clone(),
            allow_eval: self.allow_eval,
            allow_cookies: self.allow_cookies,
            allow_clipboard: self.allow_clipboard,
            allow_model: self.allow_model,
            allow_all: self.allow_all,
            strict_network: self.strict_network,
            dir: self.dir.clone(),
            out: self.out.clone(),
        });
        Ok(policy)
    }
}

/// A policy file's folders are relative to the file, so that it grants the same from anywhere.
fn read_policy(path: &Path) -> Result<Policy> {
    let mut policy = Policy::from_toml(&read_text(path)?).with_context(|| format!("bad policy {}", path.display()))?;
    for folder in policy.dir.iter_mut().chain(&mut policy.out).filter(|folder| !folder.as_os_str().is_empty()) {
        *folder = path.parent().unwrap_or(path).join(&*folder);
    }
    Ok(policy)
}
