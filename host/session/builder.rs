//! Setting up a session.

use std::path::PathBuf;
use std::sync::Arc;

use url::Url;

use super::trace::Trace;
use super::warden::ActionHook;
use super::{Files, Launcher, LogSink, Logins, Recording, Session, SessionGate, Shared, Warden, cookies, state};
use crate::command::{ContextOptions, Error, Result};
use crate::limits::Limits;
use crate::policy::{Approver, Policy};

/// Describes a [`Session`]. It comes from [`Host::session`](crate::Host::session).
#[must_use]
pub struct SessionBuilder {
    launcher: Arc<Launcher>,
    policy: Policy,
    approver: Option<Arc<dyn Approver>>,
    limits: Limits,
    trace: Option<PathBuf>,
    trace_screenshots: bool,
    replay: Option<PathBuf>,
    state: Option<PathBuf>,
    save_state: Option<PathBuf>,
    protected: Vec<PathBuf>,
    diverted_out: Option<PathBuf>,
    base_url: Option<Url>,
    first_context: ContextOptions,
    log_sink: Option<LogSink>,
    action_hook: Option<ActionHook>,
}

impl SessionBuilder {
    pub(crate) fn new(launcher: Arc<Launcher>, policy: Policy) -> Self {
        Self {
            launcher,
            policy,
            approver: None,
            limits: Limits::default(),
            trace: None,
            trace_screenshots: false,
            replay: None,
            state: None,
            save_state: None,
            protected: Vec::new(),
            diverted_out: None,
            base_url: None,
            first_context: ContextOptions::default(),
            log_sink: None,
            action_hook: None,
        }
    }

    /// Who answers what the policy leaves open. With none, all of that is denied.
    pub fn approver(mut self, approver: impl Approver + 'static) -> Self {
        self.approver = Some(Arc::new(approver));
        self
    }

    /// Caps in place of the default ones.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Writes every command, event and log line to `path` as JSON Lines, in place of what it held.
    pub fn trace(mut self, path: impl Into<PathBuf>) -> Self {
        self.trace = Some(path.into());
        self
    }

    /// Whether the trace gets a screenshot after each action and failure.
    pub(crate) fn trace_screenshots(mut self, wanted: bool) -> Self {
        self.trace_screenshots = wanted;
        self
    }

    /// Answers scripts from the trace at `path`. The session starts no browser, sends nothing and writes nothing.
    ///
    /// A script that asks for anything but what was recorded fails at that step.
    pub(crate) fn replay(mut self, path: impl Into<PathBuf>) -> Self {
        self.replay = Some(path.into());
        self
    }

    /// Starts each context with the granted sites' cookies and storage from a Playwright `storageState` file.
    pub fn state(mut self, path: impl Into<PathBuf>) -> Self {
        self.state = Some(path.into());
        self
    }

    /// Where [`Session::save_state`] writes.
    pub(crate) fn save_state_to(mut self, path: impl Into<PathBuf>) -> Self {
        self.save_state = Some(path.into());
        self
    }

    /// Keeps a file or folder from the script even inside a granted folder, as the trace and state files are kept.
    pub fn protect(mut self, path: impl Into<PathBuf>) -> Self {
        self.protected.push(path.into());
        self
    }

    /// Puts the script's files in `folder`. It still names them under the policy's output folder, which is not touched.
    pub(crate) fn divert_out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.diverted_out = Some(folder.into());
        self
    }

    /// What relative URLs are resolved against. It grants nothing.
    pub fn base_url(mut self, url: Url) -> Self {
        self.base_url = Some(url);
        self
    }

    /// The device that the first context emulates. Options that need a grant are left out.
    pub(crate) fn first_device(mut self, options: ContextOptions) -> Self {
        let ContextOptions { permissions, extra_http_headers, base_url, storage_state, .. } = self.first_context;
        self.first_context = ContextOptions { permissions, extra_http_headers, base_url, storage_state, ..options };
        self
    }

    /// Receives the level and text of each line that the script logs. It may hold control characters.
    pub fn log(mut self, sink: impl Fn(&str, &str) + Send + Sync + 'static) -> Self {
        self.log_sink = Some(Box::new(sink));
        self
    }

    /// Called just before the session first sends input, eval or a request, after which a run is no
    /// longer safe to repeat. An error stops that action, and the next one calls `hook` again.
    pub fn before_first_action(mut self, hook: impl FnMut() -> Result<()> + Send + 'static) -> Self {
        self.action_hook = Some(Box::new(hook));
        self
    }

    /// Opens the session's files and folders. Its first tab opens with its first command.
    pub fn build(mut self) -> Result<Session> {
        if self.replay.is_some() {
            if self.trace.is_some() || self.save_state.is_some() {
                return Err(Error::invalid("a replay writes nothing, so it cannot save a trace or a state"));
            }
            self.policy.out = None;
        }
        let recording = self.replay.as_deref().map(Recording::open).transpose()?.map(Arc::new);
        let saved = self.state.as_deref().map(state::load).transpose()?;
        let own_files: Vec<_> = self.protected.iter().chain(&self.state).chain(&self.save_state).cloned().collect();
        let protected = own_files.iter().chain(&self.trace).chain(&self.replay);
        let files = Files::new(&self.policy, self.diverted_out.as_deref(), protected, self.limits.file_bytes)?;
        self.save_state.as_deref().map(state::check_destination).transpose()?;
        let trace = self
            .trace
            .map(|path| Trace::create(&path, &own_files, &self.policy, self.trace_screenshots))
            .transpose()?;
        if let (Some(trace), Some(saved)) = (&trace, &saved) {
            trace.learn_state(saved);
        }
        let warden = Arc::new(Warden::new(self.policy, self.approver, trace, self.action_hook));
        let loaded = saved.map(|saved| cookies::readable_part(&warden, saved));
        Ok(Session(Arc::new(Shared {
            gate: Arc::new(SessionGate::new(warden.clone(), self.launcher.network.clone())),
            launcher: self.launcher,
            warden,
            ids: Arc::default(),
            open: tokio::sync::Mutex::default(),
            limits: self.limits,
            files,
            logins: Logins::new(loaded, self.save_state),
            base_url: self.base_url.map(String::from),
            first_context: self.first_context,
            log_sink: self.log_sink,
            logged: 0.into(),
            model_calls: 0.into(),
            recording,
        })))
    }
}
