//! A session's policy as it stands, the asking of its user, and the reporting of what happens.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use tokio::sync::mpsc::{self, error::TrySendError};
use url::Url;

use super::trace::{Line, Trace};
use crate::command::{Clock, Code, Effect, Error, Event, Result};
use crate::policy::{
    Answer, Approver, Decision, Endpoint, Grant, Need, Policy, Question, Ruling, Site, Usage, printable,
};

const EVENT_BACKLOG: usize = 16_384;
const BLOCKED_SITES_SHOWN: usize = 8;

pub(super) type ActionHook = Box<dyn FnMut() -> Result<()> + Send>;

pub(super) struct Warden {
    policy: RwLock<Policy>,
    /// What the user chose to allow always, which no `ask` rule asks about again. None stands for tabs.
    approved: Mutex<Vec<Option<Site>>>,
    approver: Option<Arc<dyn Approver>>,
    asking: tokio::sync::Mutex<()>,
    action_hook: Mutex<Option<ActionHook>>,
    subscribers: Mutex<Vec<mpsc::Sender<Event>>>,
    /// The sites that were blocked most lately, each with its remedy.
    blocked: Mutex<VecDeque<(Site, String)>>,
    pub usage: Mutex<Usage>,
    pub trace: Option<Trace>,
    pub clock: Clock,
}

impl Warden {
    pub fn new(
        policy: Policy,
        approver: Option<Arc<dyn Approver>>,
        trace: Option<Trace>,
        action_hook: Option<ActionHook>,
    ) -> Self {
        Self {
            policy: RwLock::new(policy),
            approved: Mutex::default(),
            approver,
            asking: tokio::sync::Mutex::default(),
            action_hook: Mutex::new(action_hook),
            subscribers: Mutex::default(),
            blocked: Mutex::default(),
            usage: Mutex::default(),
            trace,
            clock: Clock::default(),
        }
    }

    pub fn policy(&self) -> RwLockReadGuard<'_, Policy> {
        self.policy.read()
    }

    /// Applies the rules. It leaves a question open only if there is someone to ask.
    pub fn decide(&self, need: Need, url: &Url) -> Ruling {
        let endpoint = Endpoint::of(url);
        let ruling = match &endpoint {
            Some(endpoint) => self.policy().decide(need, endpoint),
            None if is_blank(url) => self.policy().decide_blank(need),
            None => Ruling::deny(format!("no grant covers {}: URLs", url.scheme()), None),
        };
        self.settle(ruling, endpoint.map(|endpoint| endpoint.site()).as_ref())
    }

    pub fn decide_arranging(&self) -> Ruling {
        let ruling = self.policy().decide_arranging();
        self.settle(ruling, None)
    }

    fn settle(&self, ruling: Ruling, site: Option<&Site>) -> Ruling {
        match ruling.decision {
            Decision::Ask if self.approver.is_none() => {
                Ruling::deny(format!("{}, and nobody can be asked", ruling.rule), ruling.remedy)
            }
            Decision::Ask if self.is_approved(site) => Ruling::allow("the user answered always"),
            _ => ruling,
        }
    }

    fn is_approved(&self, site: Option<&Site>) -> bool {
        self.approved.lock().iter().any(|approved| approved.as_ref() == site)
    }

    /// Decides on a grant that is one switch, and notes its use.
    pub fn use_grant(&self, grant: Grant) -> Ruling {
        let ruling = self.policy().decide_grant(grant);
        if ruling.allows() {
            self.usage.lock().note_grant(grant);
        }
        ruling
    }

    /// Notes that something allowed was done.
    pub fn note(&self, need: Need, url: &Url) {
        if let Some(endpoint) = Endpoint::of(url) {
            self.usage.lock().note(need, &endpoint);
        }
    }

    pub fn used_policy(&self, dir: Vec<PathBuf>, out: Option<PathBuf>) -> Policy {
        let policy = self.policy().clone();
        self.usage.lock().policy(&policy, dir, out)
    }

    /// Waits until no other question is open. The session's clocks stand still until the result is dropped.
    pub async fn turn_to_ask(&self) -> Turn<'_> {
        let pause = Box::new(self.clock.pause());
        Turn { warden: self, _pause: pause, _lock: self.asking.lock().await }
    }

    /// Tells the embedder, once, that the session is about to do what cannot be taken back.
    pub fn before_action(&self) -> Result<()> {
        let mut slot = self.action_hook.lock();
        if let Some(hook) = slot.as_mut() {
            hook()?;
        }
        *slot = None;
        Ok(())
    }

    pub fn record(&self, line: &Line<'_>) -> Result<()> {
        self.trace.as_ref().map_or(Ok(()), |trace| trace.write(line))
    }

    pub fn subscribe(&self) -> mpsc::Receiver<Event> {
        let (sender, receiver) = mpsc::channel(EVENT_BACKLOG);
        self.subscribers.lock().push(sender);
        receiver
    }

    pub fn emit(&self, event: Event) {
        // A trace that has failed stays failed, so the next command reports it.
        let _ = self.record(&Line::Event(&event));
        self.subscribers
            .lock()
            .retain(|sender| !matches!(sender.try_send(event.clone()), Err(TrySendError::Closed(_))));
    }

    /// Reports that the policy stopped a page from reaching `site`.
    pub fn report_blocked(&self, site: Site, why: &Error) {
        let last_line = why.message.lines().last().unwrap_or_default().trim().to_owned();
        let mut blocked = self.blocked.lock();
        blocked.retain(|(earlier, _)| *earlier != site);
        blocked.push_front((site.clone(), last_line));
        blocked.truncate(BLOCKED_SITES_SHOWN);
        drop(blocked);
        self.emit(Event::Blocked { site: site.to_string(), reason: why.message.clone() });
    }

    /// A page often waits for what it was not allowed to load, even if that was before the command began.
    pub fn explain_timeout(&self, error: Error) -> Error {
        if error.code != Code::Timeout {
            return error;
        }
        self.blocked.lock().iter().rev().fold(error, |error, (site, why)| error.note(format!("blocked {site} ({why})")))
    }
}

/// The right to ask the user.
pub(super) struct Turn<'a> {
    warden: &'a Warden,
    _pause: Box<dyn Send + Sync>,
    _lock: tokio::sync::MutexGuard<'a, ()>,
}

impl Turn<'_> {
    /// Puts the question that `open` left, and widens the policy as far as the answer says.
    pub async fn ask(self, open: Ruling, action: &str, effect: Effect, endpoint: Option<Endpoint>) -> Ruling {
        let Some(approver) = &self.warden.approver else { return open };
        let action = printable(action).replace('\n', "\\n").replace('\t', "\\t");
        let question = Question { action, effect, site: endpoint.as_ref().map(Endpoint::site) };
        let answer = approver.approve(&question).await;

        let mut policy = self.warden.policy.write();
        match answer {
            Answer::No => Ruling::deny("the user answered no", open.remedy),
            Answer::Once => {
                // The page must load and be read, while the next action is asked about: that is an `ask` rule.
                let unlisted = endpoint.filter(|endpoint| !policy.decide(Need::Read, endpoint).allows());
                policy.ask.extend(unlisted.map(|endpoint| endpoint.origin()));
                Ruling::allow("the user answered once")
            }
            Answer::Always => {
                if let Some(endpoint) = endpoint {
                    policy.ask.retain(|asked| ![endpoint.site(), endpoint.origin()].contains(asked));
                    policy.allow.push(endpoint.site());
                }
                self.warden.approved.lock().push(question.site);
                Ruling::allow("the user answered always")
            }
        }
    }
}

pub(super) fn is_blank(url: &Url) -> bool {
    url.scheme() == "about" && url.path() == "blank"
}

/// Gives the denial of `action` unless `ruling` allows it.
pub(super) fn enforce(ruling: &Ruling, action: impl FnOnce() -> String) -> Result<()> {
    if ruling.allows() { Ok(()) } else { Err(denial(ruling, &action())) }
}

pub(super) fn denial(ruling: &Ruling, action: &str) -> Error {
    let label = if ruling.rule.starts_with("--") { "rule: " } else { "" };
    let error = Error::new(Code::Denied, format!("denied: {action}")).note(format!("{label}{}", ruling.rule));
    match &ruling.remedy {
        Some(remedy) => error.note(format!("to allow it: {remedy}")),
        None => error,
    }
}
