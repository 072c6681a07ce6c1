//! What the sessions of a run or a server start from.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::{GrantFlags, LimitFlags};
use crate::cli::served_folder::serve;
use crate::{Host, Limits, Policy, SessionBuilder, Site, Url};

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
}

/// Describes any number of sessions alike.
pub struct Sessions {
    host: Host,
    policy: Policy,
    pub limits: Limits,
    state: Option<PathBuf>,
    base_url: Option<Url>,
    protected: Vec<PathBuf>,
}

impl SessionFlags {
    /// Neither scripts nor the served folder can reach `own_files`, nor `trace`, which its session protects itself.
    pub async fn open(&self, host: &Host, mut own_files: Vec<PathBuf>, trace: Option<&Path>) -> Result<Sessions> {
        let mut policy = self.grants.to_policy()?;
        own_files.extend(self.grants.policy.iter().chain(&self.state).cloned());
        let base_url = match &self.serve {
            Some(folder) => {
                Some(serve(folder, own_files.iter().cloned().chain(trace.map(Path::to_owned)).collect()).await?)
            }
            None => None,
        };
        policy.allow.extend(base_url.as_ref().and_then(Site::of));
        let (host, limits, state) = (host.clone(), self.limits.to_limits(), self.state.clone());
        Ok(Sessions { host, policy, limits, state, base_url, protected: own_files })
    }
}

impl Sessions {
    pub fn describe(&self) -> SessionBuilder {
        let mut builder = self.host.session(self.policy.clone()).limits(self.limits);
        if let Some(url) = &self.base_url {
            builder = builder.base_url(url.clone());
        }
        if let Some(path) = &self.state {
            builder = builder.state(path);
        }
        self.protected.iter().fold(builder, SessionBuilder::protect)
    }

    /// The site of `--serve`.
    pub fn served(&self) -> Option<Site> {
        self.base_url.as_ref().and_then(Site::of)
    }
}
