//! One command's passage: its decision, and its lines in the trace.

use std::time::Instant;

use async_trait::async_trait;
use parking_lot::Mutex;
use url::Url;

use super::describe::describe;
use super::redact::{typed_text, without_secrets};
use super::trace::{Line, Step};
use super::warden::{Warden, enforce};
use crate::browser::{Permit, Verdict};
use crate::command::{Code, Command, Effect, Error, Outcome, Reply, Result};
use crate::policy::{Decision, Endpoint, Grant, Need, Ruling, Site};

pub(super) struct Ticket<'a> {
    warden: &'a Warden,
    pub command: &'a Command,
    pub number: u64,
    operation: Option<u32>,
    started: Instant,
    progress: Mutex<Progress>,
}

#[derive(Default, Clone)]
struct Progress {
    ruling: Option<Ruling>,
    site: Option<Site>,
    /// Whether the command's text is, or its reply shows, a password. None until the field is known.
    password: Option<bool>,
    /// The site that the trace last said the command was about to act on.
    announced: Option<Option<Site>>,
    closed: bool,
}

impl<'a> Ticket<'a> {
    pub fn new(warden: &'a Warden, command: &'a Command, operation: Option<u32>) -> Self {
        let number = warden.trace.as_ref().map_or(0, |trace| trace.next_number());
        Self { warden, command, number, operation, started: Instant::now(), progress: Mutex::default() }
    }

    /// Records `ruling` as the command's decision, and gives the denial if it is one.
    pub fn apply(&self, ruling: Ruling, site: Option<&Url>) -> Result<()> {
        self.apply_to(ruling, site, None)
    }

    fn apply_to(&self, ruling: Ruling, site: Option<&Url>, subject: Option<&str>) -> Result<()> {
        let applied = enforce(&ruling, || self.describe(site, subject));
        let mut progress = self.progress.lock();
        (progress.ruling, progress.site) = (Some(ruling), site.and_then(Site::of));
        applied
    }

    pub fn require(&self, grant: Grant) -> Result<()> {
        self.apply(self.warden.use_grant(grant), None)
    }

    /// Decides on `url`, asking if need be.
    pub async fn approve(&self, url: &Url) -> Result<()> {
        match self.check(url)? {
            Verdict::Allow => Ok(()),
            Verdict::Ask => self.ask(url, None).await,
        }
    }

    pub async fn approve_arranging(&self) -> Result<()> {
        let ruling = self.resolve(|| self.warden.decide_arranging(), None, None).await;
        self.apply(ruling, None)
    }

    /// Asks the user if `decide` leaves the matter open, and still does once earlier questions are answered.
    async fn resolve(&self, decide: impl Fn() -> Ruling, site: Option<&Url>, subject: Option<&str>) -> Ruling {
        let ruling = decide();
        if ruling.decision != Decision::Ask {
            return ruling;
        }
        let turn = self.warden.turn_to_ask().await;
        let ruling = decide();
        if ruling.decision != Decision::Ask {
            return ruling;
        }
        turn.ask(ruling, &self.describe(site, subject), self.command.effect(), site.and_then(Endpoint::of)).await
    }

    /// Puts the command on record before it acts.
    pub fn announce(&self) -> Result<()> {
        if matches!(self.command.effect(), Effect::Input | Effect::Eval) {
            self.warden.before_action()?;
        }
        let mut progress = self.progress.lock();
        let is_news = progress.announced.as_ref() != Some(&progress.site);
        if is_news && self.warden.trace.is_some() {
            self.warden.record(&Line::Intent(&self.step(&progress)))?;
        }
        progress.announced = Some(progress.site.clone());
        Ok(())
    }

    /// Puts the result on record, and passes it on.
    pub fn close(self, result: Result<Reply>) -> Result<Reply> {
        self.progress.lock().closed = true;
        let recorded = self.record(result.as_ref());
        result.and_then(|reply| recorded.map(|()| reply).map_err(|error| error.with_outcome(Outcome::Completed)))
    }

    fn record(&self, result: Result<&Reply, &Error>) -> Result<()> {
        let Some(trace) = &self.warden.trace else { return Ok(()) };
        let mut progress = self.progress.lock().clone();
        if let Some(denial) = result.err().filter(|error| error.code == Code::Denied) {
            // The driver and the folders refuse some commands with no ruling on them.
            let rule = denial.message.lines().nth(1).unwrap_or_default().trim();
            progress.ruling.get_or_insert_with(|| Ruling::deny(rule, None));
        }
        // A file is where a script's passwords and saved logins come from.
        let is_secret = progress.password == Some(true) || matches!(self.command, Command::ReadFile { .. });
        let reply = result.ok().map(|reply| trace.reply_without_secrets(reply, is_secret));
        let ms = self.started.elapsed().as_micros() as f64 / 1000.0;
        trace.write(&Line::Command { step: &self.step(&progress), ms, reply: reply.as_ref(), error: result.err() })
    }

    fn step(&self, progress: &Progress) -> Step {
        let effect = self.command.effect();
        let undecided = || match effect {
            Effect::Read => Ruling::allow("reads need no approval"),
            _ => Ruling { decision: Decision::None, rule: "it ended before any decision".into(), remedy: None },
        };
        Step {
            number: self.number,
            operation: self.operation,
            command: without_secrets(self.command, progress.password != Some(false)),
            effect,
            site: progress.site.clone(),
            ruling: progress.ruling.clone().unwrap_or_else(undecided),
        }
    }

    fn describe(&self, site: Option<&Url>, subject: Option<&str>) -> String {
        describe(self.command, site, subject, self.progress.lock().password == Some(false))
    }

    fn need(&self) -> Need {
        match self.command.effect() {
            Effect::Read | Effect::Arrange | Effect::Files | Effect::Model => Need::Read,
            Effect::Navigate => Need::Open,
            Effect::Input => Need::Input,
            Effect::Eval => Need::Eval,
            Effect::Cookies => Need::Cookies,
        }
    }
}

#[async_trait]
impl Permit for Ticket<'_> {
    fn check(&self, site: &Url) -> Result<Verdict> {
        let ruling = self.warden.decide(self.need(), site);
        if ruling.decision == Decision::Ask {
            return Ok(Verdict::Ask);
        }
        self.apply(ruling, Some(site)).map(|()| Verdict::Allow)
    }

    async fn ask(&self, site: &Url, subject: Option<&str>) -> Result<()> {
        self.progress.lock().password.get_or_insert(false);
        let ruling = self.resolve(|| self.warden.decide(self.need(), site), Some(site), subject).await;
        self.apply_to(ruling, Some(site), subject)
    }

    fn proceed(&self, site: &Url) -> Result<()> {
        self.progress.lock().password.get_or_insert(false);
        self.warden.note(self.need(), site);
        self.announce()
    }

    fn conceal(&self) {
        self.progress.lock().password = Some(true);
        if let (Some(trace), Some(text)) = (&self.warden.trace, typed_text(self.command)) {
            trace.learn_password(text);
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let progress = self.progress.get_mut();
        if !progress.closed {
            let outcome = if progress.announced.is_some() { Outcome::Unknown } else { Outcome::NotStarted };
            let _ = self.record(Err(&Error::new(Code::Closed, "the command was cancelled").with_outcome(outcome)));
        }
    }
}

/// The permit for the session's own commands, none of which acts on a page.
pub(super) struct NoInput;

#[async_trait]
impl Permit for NoInput {
    fn check(&self, _: &Url) -> Result<Verdict> {
        Ok(Verdict::Ask)
    }

    async fn ask(&self, site: &Url, _: Option<&str>) -> Result<()> {
        self.proceed(site)
    }

    fn proceed(&self, _: &Url) -> Result<()> {
        Err(Error::new(Code::Denied, "denied: an action that no command asked for"))
    }

    fn conceal(&self) {}
}
