//! A tab's turn to take input, and what follows the input: the guard's verdict, and any navigation that it began.

use std::time::Duration;

use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::sync::OwnedMutexGuard;

use super::keys::Key;
use crate::browser::connection::{Fault, Link, Notice};
use crate::browser::frames::Frame;
use crate::browser::job::{Job, Setback, Try, crashed};
use crate::browser::navigate::proxy_failure;
use crate::browser::state::{Role, State, Tab};
use crate::browser::world::Document;
use crate::command::{Button, Code, Error, Id, Outcome, Point, Result, Topic};

/// How long a verdict may trail the input, when it comes from another process.
const PATIENCE_WITH_VERDICT: Duration = Duration::from_secs(2);
/// How long an action waits to be able to report the popup, file chooser or download that it caused.
const PATIENCE_WITH_EFFECTS: Duration = Duration::from_secs(1);

/// Where the pointer is and what is held down.
#[derive(Default)]
pub(in crate::browser) struct Hands {
    /// In the tab's viewport.
    pub(super) at: Point,
    pub(super) buttons: Vec<Button>,
    pub(super) keys: Vec<Key>,
    /// The native drag under way.
    pub(super) drag: Option<Value>,
}

/// What the guard in the page saw. `page/act/guard.ts` explains the cases.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Landing {
    Landed,
    Missed(String),
    Lost(String),
    Broken(String),
}

/// What has been heard since the current turn began.
#[derive(Default)]
pub(in crate::browser) struct Watch {
    pub(super) landing: Option<Landing>,
    pub(super) drag: Option<Value>,
    /// File choosers that are not reported yet.
    pub choosers: usize,
    pub expects_download: bool,
    pub has_download: bool,
}

impl Watch {
    pub fn hear(&mut self, notice: &Notice) -> Option<()> {
        #[derive(Deserialize)]
        struct Fields {
            payload: Option<String>,
            data: Option<Value>,
        }
        match notice.read()? {
            Fields { payload: Some(payload), .. } if payload == "download" => self.expects_download = true,
            Fields { payload: Some(payload), .. } => {
                let landing = serde_json::from_str(&payload).ok()?;
                // What misses after something has landed cannot be taken back.
                self.landing = Some(match (self.landing.take(), landing) {
                    (None, landing) | (Some(Landing::Landed), landing @ (Landing::Landed | Landing::Lost(_))) => {
                        landing
                    }
                    (Some(Landing::Landed), Landing::Missed(why) | Landing::Broken(why)) => Landing::Broken(why),
                    (Some(Landing::Missed(why)), Landing::Landed) => Landing::Broken(why),
                    (Some(earlier), _) => earlier,
                });
            }
            Fields { data, .. } => self.drag = data,
        }
        Some(())
    }
}

/// The right to send input to a tab. If it ends early, what the action pressed is let go.
pub(super) struct Turn<'a> {
    pub job: &'a Job<'a>,
    pub tab: Id,
    pub hands: OwnedMutexGuard<Hands>,
    _screen: Option<OwnedMutexGuard<()>>,
    /// Where input goes, and the pointer's place in that target's viewport.
    pub link: Link,
    pub local: Point,
    /// The document whose guard is armed.
    armed: Option<Document>,
    /// How many buttons and keys are to stay down after the turn.
    pub kept: (usize, usize),
    newest_tab: Id,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.let_go_of_buttons();
        drop(self.let_go_of_keys());
        self.armed.take().inspect(|document| drop(document.call::<()>("disarm", json!([]))));
    }
}

impl Job<'_> {
    pub(super) async fn take_turn(&self, tab: Id) -> Result<Turn<'_>> {
        let queue = self.driver.state.lock().tab(tab)?.hands.clone();
        let hands = queue.lock_owned().await;
        let browser = &self.driver.browser;
        let _screen = if browser.headed { Some(browser.screen.clone().lock_owned().await) } else { None };
        let mut state = self.driver.state.lock();
        let newest_tab = state.tabs.keys().next_back().copied().unwrap_or_default();
        let open = state.tab(tab)?;
        open.watch = Watch { choosers: open.watch.choosers, ..Watch::default() };
        open.frames.iter_mut().for_each(|frame| (frame.requested, frame.refusal) = (false, None));
        let (link, local, kept) = (open.link().clone(), hands.at, (hands.buttons.len(), hands.keys.len()));
        Ok(Turn { job: self, tab, hands, _screen, link, local, armed: None, kept, newest_tab })
    }

    /// Returns when input has opened a dialog that the caller is to be let go for.
    pub(super) async fn dialog_after_input(&self, tab: Id) -> Result<()> {
        let is_open = |state: &mut State| {
            Result::<_>::Ok(state.listens(Topic::DialogInterrupts) && state.tab(tab)?.dialog.is_some())
        };
        self.driver.until(|state| Ok((is_open(state)? && self.outcome() != Outcome::NotStarted).then_some(()))).await
    }

    /// Where dialogs interrupt, the action that opened one has returned, so its answer waits for what follows.
    pub(in crate::browser) async fn after_dialog(&self, tab: Id) -> Result<()> {
        let document = {
            let mut state = self.driver.state.lock();
            let interrupts = state.listens(Topic::DialogInterrupts);
            state.tabs.get_mut(&tab).filter(|_| interrupts).and_then(|tab| tab.document(tab.main()))
        };
        let Some(document) = document else { return Ok(()) };
        tokio::select! {
            _ = self.dialog_after_input(tab) => Ok(()),
            followed = async {
                document.call::<()>("settle", json!([])).await.ok();
                self.follow_navigation(&document).await
            } => followed,
        }
    }

    /// Waits for the navigation, if any, that input to `document` began there or in a frame around it.
    async fn follow_navigation(&self, document: &Document) -> Result<()> {
        let any = |tab: &Tab, test: fn(&Frame) -> bool| {
            test(tab.main())
                || std::iter::successors(tab.frame(document.frame), |frame| tab.frame(frame.parent?)).any(test)
        };
        let is_requested =
            self.driver.state.lock().tabs.get(&document.tab).is_some_and(|tab| any(tab, |frame| frame.requested));
        if is_requested {
            // A form starts its navigation a task later, and says nothing if it is cancelled instead.
            document.call::<()>("settle", json!([])).await.ok();
        }
        self.waiting("the page that it opened has not answered");
        let followed = self.driver.until(|state| {
            let Some(tab) = state.tabs.get_mut(&document.tab) else { return Ok(Some(None)) };
            if tab.crashed {
                return Err(crashed());
            } else if any(tab, |frame| frame.is_navigating()) {
                return Ok(None);
            }
            let main = &mut tab.frames[0];
            let (refusal, failed) = (main.refusal.take(), main.loaders.last().filter(|_| main.failed).cloned());
            let blocked = || proxy_failure(state, document.tab, &failed?).filter(|error| error.code == Code::Denied);
            Ok(Some(refusal.or_else(blocked)))
        });
        followed.await?.map_or(Ok(()), |refusal| Err(refusal.note("the input was delivered, and led there")))
    }
}

impl Turn<'_> {
    /// Notes that the page code has armed the guard of `document`, and sends input there from now on.
    pub fn armed(&mut self, document: &Document) {
        self.link = document.world.link.clone();
        if let Some(other) = self.armed.replace(document.clone()).filter(|other| other != document) {
            drop(other.call::<()>("disarm", json!([])));
        }
    }

    pub fn landing(&self) -> Option<Landing> {
        self.job.driver.state.lock().tabs.get(&self.tab)?.watch.landing.clone()
    }

    /// Waits for the browser to have delivered events. A page that they closed or left has had them.
    pub async fn delivered<T>(&self, acks: Vec<impl Future<Output = Result<T, Fault>>>) -> Result<()> {
        for ack in acks {
            match ack.await {
                Ok(_) | Err(Fault::Gone) => {}
                Err(refused) => return Err(refused.into()),
            }
        }
        Ok(())
    }

    /// Ends the input in `document`, and judges it. With `is_guarded`, input that no guard saw is a fault.
    pub async fn judge(&mut self, document: &Document, is_guarded: bool) -> Try<()> {
        let job = self.job;
        self.armed = None;
        let checked = document.call::<()>("settle", json!([])).await;
        if is_guarded && self.landing().is_none() {
            let heard = job.driver.until(|state| Ok(state.tab(self.tab)?.watch.landing.as_ref().map(drop)));
            job.spare(PATIENCE_WITH_VERDICT, heard).await;
        }
        let is_closed = !job.driver.state.lock().tabs.contains_key(&self.tab);
        match (self.landing(), checked) {
            (Some(Landing::Missed(why)), _) => {
                job.reached(Outcome::NotStarted);
                Err(Setback::not_yet(why))
            }
            (Some(Landing::Lost(why)), _) => Err(Setback::not_yet(why)),
            (Some(Landing::Broken(why)), _) => Err(Error::new(Code::Rejected, why).into()),
            _ if !job.driver.browser.is_alive() => Err(job.driver.browser.death().into()),
            (_, Err(Setback::Failed(error))) => Err(error.into()),
            (None, _) if is_guarded && !is_closed => {
                Err(Error::new(Code::Rejected, "the input was sent, but was not seen to arrive").into())
            }
            _ => Ok(()),
        }
    }

    /// Gives up the turn, and waits for what the input began.
    pub async fn finish(self, document: &Document, follows: bool) -> Try<()> {
        let (job, id, newest_tab) = (self.job, self.tab, self.newest_tab);
        job.reached(Outcome::Completed);
        drop(self);
        if !follows {
            return Ok(());
        }
        job.follow_navigation(document).await?;
        let reported = job.driver.until(|state| {
            let is_loading =
                state.tabs.range(newest_tab + 1..).any(|(_, tab)| tab.role == Role::Popup && tab.opener == Some(id));
            let watch = &state.tab(id)?.watch;
            Ok((!is_loading && watch.choosers == 0 && (watch.has_download || !watch.expects_download)).then_some(()))
        });
        job.spare(PATIENCE_WITH_EFFECTS, reported).await;
        Ok(())
    }
}

/// Past its first event an action cannot be tried again.
pub(super) fn irreversible(setback: Setback) -> Setback {
    match setback {
        Setback::NotYet { reason, .. } => Error::new(Code::Rejected, reason).with_outcome(Outcome::Unknown).into(),
        other => other,
    }
}

pub(super) type Ack = BoxFuture<'static, Result<IgnoredAny, Fault>>;

pub(super) async fn hold(milliseconds: f64) {
    if let Ok(duration) = Duration::try_from_secs_f64(milliseconds / 1000.0)
        && !duration.is_zero()
    {
        tokio::time::sleep(duration).await;
    }
}
