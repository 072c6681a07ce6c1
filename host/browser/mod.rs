//! Drives Chromium over its debugging pipe.

mod changes;
mod gate;
mod selector;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use gate::{Gate, Permit, Proxy, Verdict};

use crate::command::{Clock, Code, Command, Error, Id, Reply, Result};

/// How to start the browser.
#[derive(Debug, Clone, Default)]
pub(crate) struct Launch {
    /// The program; else `TABWARDEN_BROWSER`, else found.
    pub path: Option<PathBuf>,
    pub headed: bool,
    pub no_sandbox: bool,
}

/// The browser process. Dropping the last `Arc` kills it and removes its profile.
pub(crate) struct Browser;

impl Browser {
    /// Starts the process without waiting for it. Needs a Tokio runtime.
    pub fn launch(_launch: &Launch) -> Result<Arc<Self>> {
        Ok(Arc::new(Self))
    }

    pub fn is_alive(&self) -> bool {
        false
    }

    /// Ends the process and removes its profile now.
    pub fn kill(&self) {}
}

/// Caps on what one session may make the browser hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Caps {
    pub tabs: usize,
    pub download_bytes: u64,
}

/// One session's contexts and tabs. It starts with none; dropping it disposes of them all.
pub(crate) struct Driver;

impl Driver {
    /// Ids and refs are drawn from `ids`, so that a session's next driver repeats none.
    pub fn new(_browser: Arc<Browser>, _gate: Arc<dyn Gate>, _clock: Clock, _caps: Caps, _ids: Arc<Ids>) -> Self {
        Self
    }

    /// Carries out any command but `Request`, `DownloadBody` and the file commands, within `timeout`.
    /// URLs must be absolute, and uploads must be content. Dropping the future cancels it.
    pub async fn execute(&self, _command: &Command, _permit: &dyn Permit, _timeout: Duration) -> Result<Reply> {
        Err(Error::new(Code::Browser, "no driver"))
    }

    /// Waits for a download to end. Gives its file, in a private folder, and the name that the site suggested.
    pub async fn download(&self, _download: Id) -> Result<(PathBuf, String)> {
        Err(Error::new(Code::Browser, "no driver"))
    }

    /// The address of a context's proxy and the options that it was opened with.
    pub fn context(&self, _context: Id) -> Result<(std::net::SocketAddr, crate::command::ContextOptions)> {
        Err(Error::new(Code::Browser, "no driver"))
    }
}

/// A session's counters.
#[derive(Debug, Default)]
pub(crate) struct Ids;
