//! The owner of the browser and the Wasm engine.

use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::task::AbortOnDropHandle;

use crate::browser::Launch;
use crate::command::{Code, Error, Result};
use crate::guest::{Engine, Entry, Script, TestOutcome, TestRun, cache_folder, private_folder};
use crate::limits::Limits;
use crate::model::Model;
use crate::network::{Network, Upstream};
use crate::policy::Policy;
use crate::session::{Launcher, Session, SessionBuilder};

/// One browser and one Wasm engine, for any number of sessions and runs. Clones share them.
///
/// The browser starts when it is first needed, and again after a crash. It ends when the host and its
/// sessions have all been dropped.
///
/// ```no_run
/// use tabwarden::{Host, Policy, Script};
///
/// # async fn example() -> tabwarden::Result<()> {
/// let host = Host::builder().headed(true).build()?;
/// let script = Script::open("flow.ts")?;
/// for site in ["a.example.com", "b.example.com"] {
///     let session = host.session(Policy { allow: vec![site.parse()?], ..Policy::default() }).build()?;
///     println!("{}", host.run(&script, &session, &site.into()).await?);
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Host {
    launcher: Arc<Launcher>,
    engine: Engine,
}

impl Host {
    /// Starts to describe a host.
    pub fn builder() -> HostBuilder {
        HostBuilder::default()
    }

    /// Starts the browser now, without waiting for it. Needs a Tokio runtime.
    pub fn warm(&self) -> Result<()> {
        self.launcher.browser().map(drop)
    }

    /// Starts to describe a session, which shares nothing with any other but the browser process.
    pub fn session(&self, policy: Policy) -> SessionBuilder {
        // The cache holds machine code that the host will run.
        cache_folder().into_iter().fold(SessionBuilder::new(self.launcher.clone(), policy), SessionBuilder::protect)
    }

    /// Compiles `script` ahead of its first run, and reports what is wrong with it.
    pub async fn prepare(&self, script: &Script, limits: &Limits) -> Result<()> {
        self.engine.prepare(script, limits).await
    }

    /// Runs `script` in a fresh sandbox, with `session` as its only way out. Dropping the future ends the run.
    pub async fn run(&self, script: &Script, session: &Session, input: &Value) -> Result<Value> {
        // The first tab opens while the guest loads. If that fails, the first command says why.
        let warming = session.clone();
        let _warming = AbortOnDropHandle::new(tokio::spawn(async move { warming.warm().await }));
        self.run_recorded(script, session, Entry::Run(input)).await
    }

    /// Loads a spec or config file in a fresh sandbox, and asks what it declares. That opens no tab.
    pub(crate) async fn inquire<T: DeserializeOwned>(
        &self,
        script: &Script,
        session: &Session,
        request: &Value,
    ) -> Result<T> {
        read_report(self.engine.run(script, session, Entry::Inquiry(request)).await?)
    }

    /// Runs tests in one fresh sandbox. A test that fails ends the run, with an error.
    pub(crate) async fn run_tests(&self, script: &Script, session: &Session, run: &TestRun) -> Result<TestOutcome> {
        read_report(self.run_recorded(script, session, Entry::Tests(run)).await?)
    }

    async fn run_recorded(&self, script: &Script, session: &Session, entry: Entry<'_>) -> Result<Value> {
        let result = self.engine.run(script, session, entry).await;
        let recorded = session.record_end(&result);
        result.and_then(|value| recorded.map(|()| value))
    }

    /// Keeps pages away from a server of your own on this machine, whatever their policy grants.
    pub fn reserve_port(&self, port: u16) {
        self.launcher.network.reserve_port(port);
    }

    /// The browser program that this host starts.
    pub(crate) fn browser_path(&self) -> Result<PathBuf> {
        self.launcher.launch.program()
    }

    /// Where compiled scripts are kept. None if that folder cannot be made, or others can write to it.
    pub(crate) fn cache_folder() -> Option<PathBuf> {
        private_folder()
    }

    /// Ends the browser now and removes its profile. A later command starts another.
    pub fn close(&self) {
        self.launcher.close();
    }
}

/// A spec that calls `process.exit` gives something else than its report.
fn read_report<T: DeserializeOwned>(report: Value) -> Result<T> {
    serde_json::from_value(report).map_err(|_| Error::new(Code::Script, "the script exited before its tests ended"))
}

/// How a [`Host`] finds, starts and connects its browser.
#[derive(Default)]
#[must_use]
pub struct HostBuilder {
    launch: Launch,
    proxy: Option<String>,
    model: Option<Model>,
}

impl HostBuilder {
    /// The Chromium, Chrome or Edge to run. Otherwise `TABWARDEN_BROWSER` names it, or it is found.
    pub fn browser(mut self, path: impl Into<PathBuf>) -> Self {
        self.launch.path = Some(path.into());
        self
    }

    /// Whether the browser shows its windows.
    pub fn headed(mut self, headed: bool) -> Self {
        self.launch.headed = headed;
        self
    }

    /// Whether the browser runs without its own sandbox.
    pub fn no_sandbox(mut self, no_sandbox: bool) -> Self {
        self.launch.no_sandbox = no_sandbox;
        self
    }

    /// The URL of an HTTP proxy for pages and the model, in place of `HTTPS_PROXY`. An empty one means none.
    pub fn proxy(mut self, url: impl Into<String>) -> Self {
        self.proxy = Some(url.into());
        self
    }

    /// The model that extracts, in place of [`Model::from_env`].
    pub fn model(mut self, model: Model) -> Self {
        self.model = Some(model);
        self
    }

    /// Makes the host. It starts nothing yet.
    pub fn build(self) -> Result<Host> {
        let network = Network::new(Upstream::new(self.proxy.as_deref())?);
        self.build_on(network)
    }

    pub(crate) fn build_on(self, network: Network) -> Result<Host> {
        let mut model = self.model.unwrap_or_else(Model::from_env);
        model.proxy = model.proxy.or(self.proxy);
        Ok(Host { launcher: Arc::new(Launcher::new(self.launch, network, model)), engine: Engine::new()? })
    }
}
