//! One command in progress: its deadline, its retries, and the evidence for its error.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::json;
use url::Url;

use super::connection::Fault;
use super::driver::Shared;
use super::world::Document;
use super::{Permit, Verdict};
use crate::command::{Action, Code, Command, Effect, Error, Id, Navigated, Outcome, Reply, Result, Topic};

/// Pauses between tries, for changes that no mutation announces: styles, scrolling, shadow roots.
const PAUSES_MS: [u64; 6] = [10, 10, 20, 30, 50, 100];

/// Why one try at a command did not finish it.
pub(super) enum Setback {
    /// Try again once `document`, or anything if there is none, has changed.
    NotYet {
        reason: String,
        absent: bool,
        document: Option<Box<Document>>,
        /// How long the try kept the page busy.
        cost: Duration,
    },
    /// Try again now.
    Again,
    Failed(Error),
}

pub(super) type Try<T> = Result<T, Setback>;

impl Setback {
    pub fn not_yet(reason: impl Into<String>) -> Self {
        Self::NotYet { reason: reason.into(), absent: false, document: None, cost: Duration::ZERO }
    }

    /// Whether the cause is that nothing matches, which for some reads is an answer.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::NotYet { absent: true, .. } | Self::Failed(Error { code: Code::Stale, .. }))
    }
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Fault> for Setback {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Gone => Self::not_yet("the page was navigating"),
            Fault::Refused(_) => Self::Failed(fault.into()),
        }
    }
}

pub(super) fn crashed() -> Error {
    Error::new(Code::Browser, "the tab has crashed").note("navigate or reload to revive it")
}

pub(super) struct Job<'a> {
    pub driver: &'a Arc<Shared>,
    pub permit: &'a dyn Permit,
    timeout: Duration,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    evidence: Option<String>,
    outcome: Outcome,
    approved_site: Option<Url>,
}

impl<'a> Job<'a> {
    pub fn new(driver: &'a Arc<Shared>, permit: &'a dyn Permit, timeout: Duration) -> Self {
        Self { driver, permit, timeout, progress: Mutex::default() }
    }

    /// Says what a timeout should blame from now on.
    pub fn waiting(&self, evidence: impl Into<String>) {
        self.progress.lock().evidence = Some(evidence.into());
    }

    pub fn reached(&self, outcome: Outcome) {
        self.progress.lock().outcome = outcome;
    }

    pub fn outcome(&self) -> Outcome {
        self.progress.lock().outcome
    }

    /// Clears the command for `site`, asking the user once if the policy says to.
    pub async fn clear(&self, site: &Url, subject: Option<&str>) -> Result<()> {
        if self.permit.check(site)? == Verdict::Ask && self.progress.lock().approved_site.as_ref() != Some(site) {
            self.permit.ask(site, subject).await?;
            self.progress.lock().approved_site = Some(site.clone());
        }
        Ok(())
    }

    /// Records that something is about to be sent to `site`.
    pub fn proceed(&self, site: &Url) -> Result<()> {
        self.permit.proceed(site)?;
        self.reached(Outcome::Unknown);
        Ok(())
    }

    /// Waits for something that is worth up to `most`, and never the command's deadline.
    pub async fn spare<T>(&self, most: Duration, wait: impl Future<Output = T>) -> Option<T> {
        let most = if self.timeout.is_zero() { most } else { most.min(self.timeout / 4) };
        tokio::select! {
            biased;
            found = wait => Some(found),
            () = self.driver.clock.sleep(most) => None,
        }
    }

    /// Tries until it works or fails. The deadline is what ends a wait.
    pub async fn retry<T, F: Future<Output = Try<T>>>(&self, mut attempt: impl FnMut() -> F) -> Result<T> {
        let mut pauses = PAUSES_MS.into_iter();
        loop {
            let (reason, document, cost) = match attempt().await {
                Ok(value) => return Ok(value),
                Err(Setback::Failed(error)) => return Err(error),
                Err(Setback::Again) => continue,
                Err(Setback::NotYet { reason, document, cost, .. }) => (reason, document, cost),
            };
            self.waiting(reason);
            let pause = Duration::from_millis(pauses.next().unwrap_or(100));
            let Some(document) = document else {
                tokio::time::sleep(pause / 5).await;
                continue;
            };
            let changed = tokio::time::timeout(pause, document.call::<()>("changed", json!([])));
            // A costly search of a busy page must leave the page time to get there.
            if cost > Duration::from_millis(2) {
                tokio::time::sleep(cost.min(Duration::from_millis(100))).await;
            }
            changed.await.ok();
        }
    }

    /// Runs `work` until its deadline, or until a dialog cuts it short, and completes its error.
    pub async fn supervise(&self, command: &Command, work: impl Future<Output = Result<Reply>>) -> Result<Reply> {
        let (tab, subject) = subject_of(command);
        let result = tokio::select! {
            biased;
            result = work => result.map_err(|error| self.explain(error, subject.as_deref())),
            Some(result) = self.interruption(command, tab) => result,
            Some(crash) = self.crash(command, tab) => Err(self.explain(crash, subject.as_deref())),
            () = self.driver.clock.sleep(self.timeout), if !self.timeout.is_zero() => {
                Err(self.timed_out(command, tab, subject.as_deref()))
            }
        };
        result.map_err(|error| match error.outcome {
            Outcome::NotStarted => error.with_outcome(self.outcome()),
            _ => error,
        })
    }

    fn explain(&self, error: Error, subject: Option<&str>) -> Error {
        match (error.code, subject) {
            (Code::Closed, _) if !self.driver.browser.is_alive() => self.driver.browser.death(),
            (Code::Denied | Code::Eval, _) | (_, None) => error,
            (_, Some(subject)) => Error { message: format!("{subject}: {}", error.message), ..error },
        }
    }

    /// A crashed tab answers nothing but a navigation.
    async fn crash(&self, command: &Command, tab: Option<Id>) -> Option<Error> {
        let tab = tab.filter(|_| command.effect() != Effect::Navigate)?;
        self.driver.until(|state| Ok(state.tab(tab)?.crashed.then(crashed))).await.ok()
    }

    /// A page answers nothing while its dialog is open, so a caller that cannot answer it meanwhile is let go.
    async fn interruption(&self, command: &Command, tab: Option<Id>) -> Option<Result<Reply>> {
        let tab = tab.filter(|_| self.driver.state.lock().listens(Topic::DialogInterrupts))?;
        let open = self.driver.until(|state| {
            let tab = state.tab(tab)?;
            Ok(tab.dialog.as_ref().map(|open| (open.dialog.clone(), tab.main().url.clone())))
        });
        let (dialog, url) = open.await.ok()?;
        match (command.effect(), self.outcome()) {
            (Effect::Navigate, Outcome::NotStarted) => None,
            (Effect::Navigate, _) => Some(Ok(Reply::Navigated(Navigated { url, response: None }))),
            (Effect::Input, Outcome::Unknown | Outcome::Completed) => Some(Ok(Reply::Done)),
            _ => {
                let message = format!("a dialog ({}) is open, and must be answered first", dialog.kind);
                Some(Err(Error::new(Code::Rejected, message).note(format_args!("it says {:?}", dialog.message))))
            }
        }
    }

    fn timed_out(&self, command: &Command, tab: Option<Id>, subject: Option<&str>) -> Error {
        let timeout = self.timeout.as_secs_f64();
        let mut error = Error::new(Code::Timeout, format!("{} timed out after {timeout} s", subject.unwrap_or("it")));
        let evidence = self.progress.lock().evidence.take();
        let mut state = self.driver.state.lock();
        let tab = tab.and_then(|tab| state.tabs.get_mut(&tab));
        error = match (&tab, evidence) {
            (Some(tab), _) if tab.dialog.is_some() => error.note("a dialog is open, and nothing has answered it"),
            (_, Some(evidence)) => error.note(evidence),
            (Some(tab), None) if tab.main().is_navigating() => error.note("the server has not answered"),
            (_, None) => error.note("the page did not answer"),
        };
        if let Some(tab) = tab.filter(|tab| !tab.main().is_navigating()) {
            self.driver.free_if_stuck(tab, |tab| !tab.main().is_navigating());
        }
        match (command.effect(), self.outcome()) {
            (Effect::Input, Outcome::NotStarted) => error.note("no input reached the page"),
            (Effect::Input, Outcome::Completed) => error.note("the input itself was delivered"),
            (Effect::Input, Outcome::Unknown) => error.note("some input may have reached the page"),
            _ => error,
        }
    }
}

/// The tab whose page a command needs, and the command in a few words.
fn subject_of(command: &Command) -> (Option<Id>, Option<String>) {
    let (verb, target) = match command {
        Command::Act { target, action } | Command::Batch { target, action } => (verb_of(action), target),
        Command::Find { target }
        | Command::Query { target, .. }
        | Command::Get { target, .. }
        | Command::Is { target, .. }
        | Command::Bounds { target }
        | Command::Snapshot { target, .. }
        | Command::Text { target, .. }
        | Command::Markdown { target, .. }
        | Command::Links { target }
        | Command::Tables { target }
        | Command::Form { target, .. } => ("reading", target),
        Command::Screenshot { target, .. } => ("screenshot of", target),
        Command::WaitFor { target, .. }
        | Command::WaitForLoad { target, .. }
        | Command::WaitForUrl { target, .. }
        | Command::WaitForFunction { target, .. } => ("waiting for", target),
        Command::Eval { target, .. } => ("evaluating in", target),
        Command::SetContent { target, .. } => ("setting the content of", target),
        Command::Navigate { target, url, .. } => return (Some(target.tab), Some(format!("opening {url}"))),
        Command::History { tab, .. } => return (Some(*tab), Some("navigation".into())),
        Command::Keyboard { tab, .. } => return (Some(*tab), Some("keyboard input".into())),
        Command::Mouse { tab, .. } => return (Some(*tab), Some("mouse input".into())),
        Command::Pdf { tab, .. } => return (Some(*tab), Some("printing".into())),
        _ => return (None, None),
    };
    let selector = if target.selector.is_empty() { "the page" } else { &target.selector };
    (Some(target.tab), Some(format!("{verb} {selector:.300}")))
}

fn verb_of(action: &Action) -> &'static str {
    match action {
        Action::Click { .. } => "click on",
        Action::Hover { .. } => "hover over",
        Action::Check { checked: true, .. } => "checking",
        Action::Check { checked: false, .. } => "unchecking",
        Action::Drag { .. } => "dragging",
        Action::Fill { .. } => "filling",
        Action::Type { .. } => "typing into",
        Action::Press { .. } => "key press on",
        Action::Select { .. } => "selecting in",
        Action::Upload { .. } => "upload to",
        Action::Focus => "focusing",
        Action::Blur => "blurring",
        Action::SelectText => "selecting the text of",
        Action::ScrollIntoView => "scrolling to",
        Action::Scroll { .. } => "scrolling",
        Action::Dispatch { .. } => "dispatching to",
    }
}
