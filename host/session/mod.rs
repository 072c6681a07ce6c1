//! The gate that every command passes: classify, decide, drive, trace.

mod builder;
mod cookies;
mod describe;
mod dispatch;
mod extract;
mod files;
mod filmstrip;
mod gate;
mod launcher;
mod paths;
mod redact;
mod replay;
mod request;
mod set_cookie;
mod state;
mod ticket;
mod trace;
mod trace_reader;
mod urls;
mod warden;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::mpsc;

pub use builder::SessionBuilder;
use files::Files;
use gate::SessionGate;
pub(crate) use launcher::Launcher;
use replay::Recording;
pub(crate) use replay::{Dial, Readings, Replay, Seed, Turn, Wake};
use state::Logins;
use ticket::Ticket;
use trace::Line;
pub(crate) use trace_reader::read_trace;
use warden::Warden;

use crate::browser::{Browser, Caps, Driver, Ids};
use crate::command::{
    Clock, Code, Command, ContextInfo, ContextOptions, Effect, Error, Event, Reply, Result, State, Target, Timed,
};
use crate::limits::Limits;
use crate::policy::Policy;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MODEL_TIMEOUT: Duration = Duration::from_secs(300);

type LogSink = Box<dyn Fn(&str, &str) + Send + Sync>;

/// Contexts and tabs under one policy. Clones share them, and dropping the last closes them.
///
/// ```no_run
/// use tabwarden::command::{Property, Target};
/// use tabwarden::{Command, Reply, Session};
///
/// async fn print_headings(session: &Session) -> tabwarden::Result<()> {
///     let Reply::Tabs(tabs) = session.execute(Command::Tabs).await? else { return Ok(()) };
///     for tab in tabs {
///         let read = Command::Get { target: Target::new(tab.id, "h1"), property: Property::InnerText };
///         println!("{:?}", session.execute(read).await?);
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    launcher: Arc<Launcher>,
    warden: Arc<Warden>,
    gate: Arc<SessionGate>,
    ids: Arc<Ids>,
    /// The lock is fair, so commands that wait for the first tab keep their order.
    open: tokio::sync::Mutex<Option<Arc<Open>>>,
    limits: Limits,
    files: Files,
    logins: Logins,
    base_url: Option<String>,
    first_context: ContextOptions,
    log_sink: Option<LogSink>,
    logged: AtomicUsize,
    model_calls: AtomicUsize,
    /// What guests are answered from, in a session that replays.
    recording: Option<Arc<Recording>>,
}

/// A session's hold on one browser process.
struct Open {
    browser: Arc<Browser>,
    driver: Driver,
}

impl Session {
    /// Carries out one command if the policy allows it, within 30 s unless [`Command::within`] says otherwise.
    ///
    /// Commands start in the order of their first poll. Dropping the future cancels one that has not acted yet.
    pub async fn execute(&self, command: impl Into<Timed>) -> Result<Reply> {
        self.execute_as(None, command.into()).await
    }

    /// As [`Self::execute`], with the number of a guest's `operation` for the trace.
    pub(crate) async fn execute_as(&self, operation: Option<u32>, Timed { command, timeout }: Timed) -> Result<Reply> {
        self.refuse_in_replay()?;
        let ticket = Ticket::new(&self.0.warden, &command, operation);
        let usual = if command.effect() == Effect::Model { MODEL_TIMEOUT } else { DEFAULT_TIMEOUT };
        let result = self.dispatch(&ticket, timeout.unwrap_or(usual)).await;
        let number = ticket.number;
        let result = ticket.close(result.map_err(|error| self.0.warden.explain_timeout(error)));
        self.take_picture(number, &command, result.is_err()).await;
        result
    }

    /// Opens the first context and tab now, so that the first command need not wait for them.
    pub(crate) async fn warm(&self) -> Result<()> {
        if self.0.recording.is_some() { Ok(()) } else { self.open().await.map(drop) }
    }

    /// As [`Self::warm`], and has the tab's process compile the page code. That is more work in all, but less later.
    pub(crate) async fn rehearse(&self) -> Result<()> {
        let open = self.open().await?;
        for tab in open.contexts().await?.iter().filter_map(|context| context.active_tab) {
            let target = Target::new(tab, "role=document");
            open.own(Command::Is { target, state: State::Visible }).await?;
        }
        Ok(())
    }

    /// Subscribes to events from now on. A subscriber that falls 16,384 behind misses those that follow.
    pub fn events(&self) -> mpsc::Receiver<Event> {
        self.0.warden.subscribe()
    }

    /// The session's caps.
    pub(crate) fn limits(&self) -> &Limits {
        &self.0.limits
    }

    /// Passes a line of the script's log to the sink and the trace.
    pub(crate) fn log(&self, level: &str, text: &str) -> Result<()> {
        let (size, limit) = (level.len() + text.len() + 1, self.0.limits.log_bytes);
        if self.0.logged.fetch_add(size, Ordering::Relaxed) + size > limit {
            return Err(Error::new(Code::Limit, format!("the log is over its limit of {limit} bytes (--max-log)")));
        }
        if let Some(sink) = &self.0.log_sink {
            sink(level, text);
        }
        self.0.warden.record(&Line::Log { level, text })
    }

    /// Counts what is logged and written from zero again, for the next test of an instance.
    pub(crate) fn renew_limits(&self) {
        self.0.logged.store(0, Ordering::Relaxed);
        self.0.files.renew_limit();
    }

    /// The smallest policy that allows all that the session has done, the user's approvals included.
    pub(crate) fn used_policy(&self) -> Policy {
        let (dir, out) = self.0.files.used_folders();
        self.0.warden.used_policy(dir, out)
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.0.warden.clock
    }

    /// Denies a module, given by its real path, that is one of the run's own files.
    pub(crate) fn check_import(&self, path: &Path) -> Result<()> {
        self.0.files.refuse_protected("import", path)
    }

    /// Keeps `content` as a download is kept: under a free name like `name`, in the output folder or a private one.
    pub(crate) fn keep_file(&self, name: &str, content: &[u8]) -> Result<std::path::PathBuf> {
        self.refuse_in_replay()?;
        self.0.files.keep(name, content)
    }

    pub(crate) fn is_traced(&self) -> bool {
        self.0.warden.trace.is_some()
    }

    /// Begins a run's part of the trace. A trace that has failed stays failed, so the next command reports it.
    pub(crate) fn record_start(&self, seed: &Seed) {
        let _ = self.0.warden.record(&Line::Start { seed });
    }

    pub(crate) fn record_turn(&self, turn: &Turn) {
        let _ = self.0.warden.record(&Line::Turn(turn));
    }

    /// Ends a run's part of the trace.
    pub(crate) fn record_end(&self, result: &Result<serde_json::Value>) -> Result<()> {
        self.0.warden.record(&Line::End { value: result.as_ref().ok(), error: result.as_ref().err() })
    }

    /// A replay's guest is answered before it gets here, so whatever does get here would be real.
    fn refuse_in_replay(&self) -> Result<()> {
        match self.0.recording {
            Some(_) => Err(Error::invalid("a session that replays has no browser, and writes no files")),
            None => Ok(()),
        }
    }

    /// The driver, with a first context and tab if there were none.
    async fn open(&self) -> Result<Arc<Open>> {
        self.refuse_in_replay()?;
        let shared = &*self.0;
        let mut slot = shared.open.lock().await;
        if slot.take_if(|open| !open.browser.is_alive()).is_some() {
            let error = Error::new(Code::Browser, "the browser has exited, and its tabs are gone");
            return Err(error.note("the next command starts another"));
        }
        if let Some(open) = &*slot {
            return Ok(open.clone());
        }
        let browser = shared.launcher.browser()?;
        let caps = Caps { tabs: shared.limits.max_tabs, file_bytes: shared.limits.file_bytes };
        let driver = Driver::new(browser.clone(), shared.gate.clone(), self.clock().clone(), caps, shared.ids.clone());
        let open = Open { browser, driver };
        let options = Box::new(self.with_defaults(shared.first_context.clone()));
        let Reply::Id(context) = open.own(Command::NewContext { options }).await? else { return Err(wrong_reply()) };
        open.own(Command::NewTab { context }).await?;
        Ok(slot.insert(Arc::new(open)).clone())
    }

    /// Lets go of `open`, so that the next command starts afresh.
    async fn release(&self, open: &Arc<Open>) {
        self.0.open.lock().await.take_if(|current| Arc::ptr_eq(current, open));
    }

    /// Every context starts from the session's base URL and saved logins, unless it brings its own.
    fn with_defaults(&self, options: ContextOptions) -> ContextOptions {
        ContextOptions {
            base_url: options.base_url.or_else(|| self.0.base_url.clone()),
            storage_state: options.storage_state.or_else(|| self.0.logins.loaded.clone()),
            ..options
        }
    }
}

impl Open {
    /// Carries out a command of the session's own, which no script asked for.
    async fn own(&self, command: Command) -> Result<Reply> {
        self.driver.execute(&command, &ticket::NoInput, DEFAULT_TIMEOUT).await
    }

    async fn contexts(&self) -> Result<Vec<ContextInfo>> {
        let Reply::Contexts(contexts) = self.own(Command::Contexts).await? else { return Err(wrong_reply()) };
        Ok(contexts)
    }
}

pub(crate) fn wrong_reply() -> Error {
    Error::new(Code::Browser, "the driver gave a reply of the wrong kind")
}
