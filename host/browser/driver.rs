//! One session's part of the browser, and the way from each command to the code that carries it out.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::Notify;

use super::connection::{Fault, Notice};
use super::job::Job;
use super::state::{Ids, State};
use super::{Browser, Gate, Permit};
use crate::command::{Clock, Code, Command, ContextOptions, Error, Id, Property, Reply, Result};

/// Caps on what one session may make the browser hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Caps {
    pub tabs: usize,
    pub file_bytes: u64,
}

/// One session's contexts and tabs. It starts with none; dropping it disposes of them all.
pub(crate) struct Driver(Arc<Shared>);

/// What commands and event handlers share.
pub(super) struct Shared {
    pub browser: Arc<Browser>,
    pub gate: Arc<dyn Gate>,
    pub clock: Clock,
    pub caps: Caps,
    pub ids: Arc<Ids>,
    pub state: Mutex<State>,
    changed: Notify,
}

impl Driver {
    /// Ids and refs are drawn from `ids`, so that a session's next driver repeats none.
    pub fn new(browser: Arc<Browser>, gate: Arc<dyn Gate>, clock: Clock, caps: Caps, ids: Arc<Ids>) -> Self {
        Self(Arc::new(Shared { browser, gate, clock, caps, ids, state: Mutex::default(), changed: Notify::new() }))
    }

    /// Carries out any command but those that the session does itself, such as `Request`, within `timeout`, of which zero
    /// means none. URLs must be absolute, and uploads must be content. Dropping the future cancels it.
    pub async fn execute(&self, command: &Command, permit: &dyn Permit, timeout: Duration) -> Result<Reply> {
        let job = Job::new(&self.0, permit, timeout);
        job.supervise(command, Box::pin(carry_out(&job, command))).await
    }

    /// Waits for a download to end. Gives its file, in a private folder, and the name that the site suggested.
    pub async fn download(&self, download: Id) -> Result<(PathBuf, String)> {
        self.0.finished_download(download).await
    }

    /// The address of a context's proxy and the options that it was opened with.
    pub fn context(&self, context: Id) -> Result<(SocketAddr, ContextOptions)> {
        let mut state = self.0.state.lock();
        let context = state.context(context)?;
        Ok((context.proxy.address(), ContextOptions::clone(&context.options)))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.0.close_contexts();
    }
}

async fn carry_out(job: &Job<'_>, command: &Command) -> Result<Reply> {
    let driver = job.driver;
    let done = |()| Reply::Done;
    match command {
        Command::Contexts => Ok(Reply::Contexts(driver.list_contexts())),
        Command::Tabs => Ok(Reply::Tabs(driver.list_tabs().await)),
        Command::Frames { tab } => driver.list_frames(*tab).map(Reply::Frames),
        Command::Find { target } => job.get(target, &Property::Ref).await.map(Reply::Text),
        Command::Query { target, property, limit } => job.query(target, property, *limit).await.map(Reply::Matches),
        Command::Get { target, property } => job.get(target, property).await.map(Reply::Text),
        Command::Is { target, state } => job.is(target, *state).await.map(Reply::Flag),
        Command::Bounds { target } => job.bounds(target).await.map(Reply::Bounds),
        Command::Snapshot { target, options } => job.snapshot(target, options).await.map(Reply::Excerpt),
        Command::Text { target, range } => job.text(target, *range).await.map(Reply::Excerpt),
        Command::Markdown { target, range } => job.markdown(target, *range).await.map(Reply::Excerpt),
        Command::Links { target } => job.read(target, "links", json!(null)).await.map(Reply::Links),
        Command::Tables { target } => job.read(target, "tables", json!(null)).await.map(Reply::Tables),
        Command::Form { target, include_hidden } => {
            job.read(target, "form", json!(include_hidden)).await.map(Reply::Form)
        }
        Command::Screenshot { target, options } => job.screenshot(target, options).await.map(Reply::Bytes),
        Command::Pdf { tab, options } => job.pdf(*tab, options).await.map(Reply::Bytes),
        Command::WaitFor { target, state } => job.wait_for(target, *state).await.map(done),
        Command::WaitForLoad { target, state } => job.wait_for_url(target, None, *state).await.map(done),
        Command::WaitForUrl { target, pattern, state } => {
            job.wait_for_url(target, Some(pattern), *state).await.map(done)
        }
        Command::Listen { topics } => {
            driver.listen(topics);
            Ok(Reply::Done)
        }
        Command::ResponseBody { request } => driver.response_body(*request).await.map(Reply::Bytes),

        Command::Navigate { target, url, options } => job.navigate(target, url, options).await.map(Reply::Navigated),
        Command::History { tab, step, wait_until } => job.history(*tab, *step, *wait_until).await.map(Reply::Navigated),
        Command::NewContext { options } => job.new_context(options).await.map(Reply::Id),
        Command::SelectContext { context } => driver.select_context(*context).map(done),
        Command::CloseContext { context } => driver.close_context(*context).map(done),
        Command::NewTab { context } => driver.new_tab(*context).await.map(Reply::Id),
        Command::SelectTab { tab } => driver.select_tab(*tab).await.map(done),
        Command::CloseTab { tab } => driver.close_tab(*tab).map(done),
        Command::SetViewport { tab, size } => driver.set_viewport(*tab, *size).await.map(done),
        Command::GrantPermissions { context, permissions, origin } => {
            driver.grant_permissions(*context, permissions, origin.as_deref()).await.map(done)
        }
        Command::Intercept { context, patterns } => driver.intercept(*context, patterns).await.map(done),
        Command::Close => {
            driver.close_contexts();
            Ok(Reply::Done)
        }

        Command::Act { target, action } => job.act(target, action).await,
        Command::Batch { target, action } => job.batch(target, action).await.map(Reply::Excerpt),
        Command::Keyboard { tab, input } => job.keyboard(*tab, input).await.map(done),
        Command::Mouse { tab, input } => job.mouse(*tab, input).await.map(done),
        Command::Dialog { tab, accept, text } => job.answer_dialog(*tab, *accept, text.clone()).await.map(done),
        Command::Route { route, answer } => job.answer_route(*route, answer).await.map(done),

        Command::Eval { target, source, argument, all } => {
            job.eval(target, source, argument, *all).await.map(Reply::Value)
        }
        Command::WaitForFunction { target, source, argument, polling } => {
            job.wait_for_function(target, source, argument, *polling).await.map(Reply::Value)
        }
        Command::AddInitScript { context, tab, source } => {
            driver.add_init_script(*context, *tab, source).await.map(done)
        }
        Command::SetContent { target, html, wait_until } => job.set_content(target, html, *wait_until).await.map(done),

        Command::Cookies { context, urls } => driver.cookies(*context, urls).await.map(Reply::Cookies),
        Command::AddCookies { context, cookies } => driver.add_cookies(*context, cookies).await.map(done),
        Command::ClearCookies { context, filter } => driver.clear_cookies(*context, filter).await.map(done),
        Command::StorageState { context } => job.storage_state(*context).await.map(Reply::Storage),

        Command::Request { .. }
        | Command::DownloadBody { .. }
        | Command::Extract { .. }
        | Command::ReadFile { .. }
        | Command::WriteFile { .. }
        | Command::SaveDownload { .. } => Err(Error::invalid("that command is the session's to carry out")),
    }
}

impl Shared {
    /// Waits until `look` finds what it wants in the state, or fails.
    pub async fn until<T>(&self, mut look: impl FnMut(&mut State) -> Result<Option<T>>) -> Result<T> {
        loop {
            let changed = self.changed.notified();
            if !self.browser.is_alive() {
                return Err(self.browser.death());
            }
            if let Some(found) = look(&mut self.state.lock())? {
                return Ok(found);
            }
            changed.await;
        }
    }

    /// Has every `until` look again.
    pub fn wake(&self) {
        self.changed.notify_waiters();
    }

    pub fn hear_browser(&self, notice: &Notice) {
        match notice.method {
            "Target.detachedFromTarget" => self.on_tab_detached(notice),
            "Browser.downloadWillBegin" => self.on_download_begun(notice),
            "Browser.downloadProgress" => self.on_download_progress(notice),
            _ => return,
        };
        self.wake();
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Gone => Self::new(Code::Closed, "the page was closed or replaced"),
            Fault::Refused(message) => Self::invalid(format!("the browser refused: {message}")),
        }
    }
}
