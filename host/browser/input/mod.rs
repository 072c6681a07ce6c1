//! Real input, one whole action at a time in each tab.

mod fields;
mod keyboard;
mod keys;
mod mouse;
mod pointer;
mod turn;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(super) use mouse::MARK;
pub(super) use turn::{Hands, Watch};

use super::Verdict;
use super::job::{Job, Setback, Try};
use super::locate::{Locator, Place};
use super::world::{Document, ElementId};
use crate::command::{Action, Excerpt, Reply, Result, SnapshotOptions, Target};
use turn::Turn;

/// An element as the user was shown it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Subject {
    id: ElementId,
    words: String,
    secret: bool,
}

/// One action on one element, across its tries.
struct Aim {
    locator: Locator,
    approved: Mutex<Option<(Document, Subject)>>,
    /// Whether a try has missed, which is evidence that the page is moving.
    has_missed: Mutex<bool>,
    /// For a batch, the snapshot that was taken in the same turn as the action.
    snapshot: Option<Mutex<Option<Excerpt>>>,
}

impl Aim {
    fn new(target: &Target) -> Result<Self> {
        Ok(Self {
            locator: Locator::new(target)?,
            approved: Mutex::default(),
            has_missed: Mutex::default(),
            snapshot: None,
        })
    }
}

impl Job<'_> {
    pub async fn act(&self, target: &Target, action: &Action) -> Result<Reply> {
        self.carry_out(&Aim::new(target)?, action).await
    }

    pub async fn batch(&self, target: &Target, action: &Action) -> Result<Excerpt> {
        let aim = Aim { snapshot: Some(Mutex::default()), ..Aim::new(target)? };
        tokio::select! {
            biased;
            acted = self.carry_out(&aim, action) => drop(acted?),
            Ok(()) = self.dialog_after_input(target.tab) => {}
        }
        Ok(aim.snapshot.and_then(Mutex::into_inner).expect("every action takes a turn"))
    }

    async fn carry_out(&self, aim: &Aim, action: &Action) -> Result<Reply> {
        match action {
            Action::Click { options } => self.click(aim, options, None).await?,
            Action::Check { checked, options } => self.click(aim, options, Some(*checked)).await?,
            Action::Hover { options } => self.hover(aim, options).await?,
            Action::Drag { to, options } => self.drag(aim, to, options).await?,
            Action::Fill { text, append, force } => self.fill(aim, text, *append, *force).await?,
            Action::Type { text, delay } => self.type_text(aim.locator.tab, Some(aim), text, *delay).await?,
            Action::Press { key, delay } => self.press(aim.locator.tab, Some(aim), key, *delay).await?,
            Action::Upload { files } => self.upload(aim, files).await?,
            Action::Select { .. } => return self.perform(aim, &json!(action)).await.map(Reply::Texts),
            Action::Focus
            | Action::Blur
            | Action::SelectText
            | Action::ScrollIntoView
            | Action::Scroll { .. }
            | Action::Dispatch { .. } => self.perform(aim, &json!(action)).await?,
        }
        Ok(Reply::Done)
    }

    /// Finds the element's document, and clears the action for it. The place then matches only what the user approved.
    async fn approach(&self, aim: &Aim) -> Try<Place> {
        let mut place = self.locate(&aim.locator).await?;
        let document = &place.document;
        self.refuse_error_page(document)?;
        let verdict = self.permit.check(&document.site)?;
        self.let_handlers_attach(document).await;
        if verdict == Verdict::Ask {
            let subject: Subject = document.call("subjectOf", json!([place.spec])).await?;
            let shown = Some((document.clone(), subject.clone()));
            if *aim.approved.lock() != shown {
                if subject.secret {
                    self.permit.conceal();
                }
                self.permit.ask(&document.site, Some(&subject.words)).await?;
                *aim.approved.lock() = shown;
                return Err(Setback::Again);
            }
            place.spec["approved"] = json!(subject);
        }
        Ok(place)
    }

    /// Approaches the element, and waits for its tab's turn.
    async fn begin(&self, aim: &Aim) -> Try<(Place, Turn<'_>)> {
        let place = self.approach(aim).await?;
        let turn = self.take_turn(aim.locator.tab).await?;
        if let Some(snapshot) = &aim.snapshot {
            let taken = self.snapshot(&Target::page(aim.locator.tab), &SnapshotOptions::default()).await?;
            *snapshot.lock() = Some(taken);
        }
        Ok((place, turn))
    }
}
