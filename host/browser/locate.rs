//! Follows a selector through frames to the document that its last part applies to.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::dom::GetFrameOwnerParams;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::frames::Frame;
use super::job::{Job, Setback, Try};
use super::selector::{Selector, Start};
use super::state::Tab;
use super::world::{Document, ElementId};
use crate::command::{Code, Error, Id, LoadState, Result, Target};

/// Half a document gives wrong counts, and its scripts have yet to set up their handlers.
const PATIENCE_WITH_PARSING: Duration = Duration::from_secs(2);
/// Handlers are also set up at `load`, but a slow image is not worth waiting for.
const PATIENCE_WITH_LOADING: Duration = Duration::from_millis(150);

/// A parsed target.
pub(super) struct Locator {
    pub tab: Id,
    selector: Selector,
}

impl Locator {
    pub fn new(target: &Target) -> Result<Self> {
        Ok(Self { tab: target.tab, selector: Selector::parse(&target.selector)? })
    }

    /// Whether it means a whole document, and no element.
    pub fn is_document(&self) -> bool {
        let is_ref = matches!(self.selector.start, Start::Ref(_)) && self.selector.hops.len() == 1;
        !is_ref && self.selector.hops.last().is_some_and(|steps| *steps == json!([]))
    }
}

/// A document, and what to look for in it, as the page code takes it.
#[derive(Clone)]
pub(super) struct Place {
    pub document: Document,
    pub spec: Value,
}

impl Tab {
    pub fn document(&self, frame: &Frame) -> Option<Document> {
        Some(Document { tab: self.id, frame: frame.id, site: frame.site.clone(), world: frame.our_world.clone()? })
    }
}

pub(super) fn spec(steps: &Value, root: Option<ElementId>) -> Value {
    json!({ "steps": steps, "root": root, "approved": null })
}

impl Job<'_> {
    pub async fn locate(&self, locator: &Locator) -> Try<Place> {
        let (frame, root) = self.last_frame(locator).await?;
        let document = self.document(locator.tab, frame).await?;
        let root = root.map(|id| document.world.element_of(id).ok_or_else(|| stale(id))).transpose()?;
        Ok(Place { document, spec: spec(locator.selector.hops.last().unwrap_or(&json!([])), root) })
    }

    /// The frame that the selector's last part applies to, and the ref that it starts from there.
    pub async fn last_frame(&self, locator: &Locator) -> Try<(Id, Option<Id>)> {
        let (mut frame, mut root) = self.first_frame(locator)?;
        for steps in locator.selector.hops.iter().rev().skip(1).rev() {
            let document = self.document(locator.tab, frame).await?;
            let start = root.take().map(|id| document.world.element_of(id).ok_or_else(|| stale(id))).transpose()?;
            let owner = document.call("identifyFrame", json!([spec(steps, start)])).await?;
            frame =
                self.child_in(&document, owner).await?.ok_or_else(|| Setback::not_yet("the frame has not loaded"))?;
        }
        Ok((frame, root))
    }

    fn first_frame(&self, locator: &Locator) -> Result<(Id, Option<Id>)> {
        let mut state = self.driver.state.lock();
        let tab = state.tab(locator.tab)?;
        match locator.selector.start {
            Start::Main => Ok((tab.main().id, None)),
            Start::Frame(id) => tab.frame(id).map(|_| (id, None)).ok_or_else(frame_gone),
            Start::Ref(id) => {
                let holds_it =
                    |frame: &&Frame| frame.our_world.as_ref().is_some_and(|world| world.element_of(id).is_some());
                tab.frames.iter().find(holds_it).map(|frame| (frame.id, Some(id))).ok_or_else(|| stale(id))
            }
        }
    }

    /// A frame's document, once it is ready. It fails unless the sites of the frame and all around it may be read.
    pub async fn document(&self, tab: Id, frame: Id) -> Try<Document> {
        self.let_load(tab, frame, LoadState::DomContentLoaded, PATIENCE_WITH_PARSING).await;
        let ready = self.driver.until(|state| {
            let tab = state.tab(tab)?;
            self.driver.furnish(tab);
            let Some(frame) = tab.frame(frame) else { return Ok(Some(None)) };
            for frame in std::iter::successors(Some(frame), |frame| tab.frame(frame.parent?)) {
                self.driver.gate.read(&frame.site)?;
            }
            // A new frame's first, empty document is not the one that anybody means.
            let is_placeholder = frame.loaders.is_empty() && frame.is_navigating() && frame.parent.is_some();
            Ok(tab.document(frame).filter(|_| !is_placeholder).map(Some))
        });
        ready.await?.ok_or_else(|| Setback::not_yet("the frame was removed"))
    }

    /// Lets a young document's `load` handlers run before input comes.
    pub async fn let_handlers_attach(&self, document: &Document) {
        self.let_load(document.tab, document.frame, LoadState::Load, PATIENCE_WITH_LOADING).await;
    }

    /// Gives a frame until `patience` after its last step to reach `wanted`.
    async fn let_load(&self, tab: Id, frame: Id, wanted: LoadState, patience: Duration) {
        let behind_since = |tab: &Tab| tab.frame(frame).filter(|frame| frame.load < wanted).map(|frame| frame.since);
        let since = self.driver.state.lock().tabs.get(&tab).and_then(behind_since);
        if let Some(left) = since.and_then(|since| patience.checked_sub(since.elapsed())) {
            self.spare(left, self.driver.until(|state| Ok(behind_since(state.tab(tab)?).is_none().then_some(()))))
                .await;
        }
    }

    /// The frames directly inside a document, each with the element that holds it.
    pub async fn children(&self, document: &Document) -> Result<Vec<(Id, ElementId)>> {
        let children: Vec<_> = {
            let mut state = self.driver.state.lock();
            state
                .tab(document.tab)?
                .children(document.frame)
                .map(|child| (child.id, child.key.clone(), child.owner))
                .collect()
        };
        let owners = children.into_iter().map(|(id, key, owner)| async move {
            if let Some(owner) = owner {
                return Some((id, owner));
            }
            let node = document.world.link.call(GetFrameOwnerParams::new(key)).await.ok()?.backend_node_id;
            let owner = document.world.element(node).await.ok()?;
            self.driver.state.lock().tab(document.tab).ok()?.frame_mut(id)?.owner = Some(owner);
            Some((id, owner))
        });
        Ok(join_all(owners).await.into_iter().flatten().collect())
    }

    pub async fn child_in(&self, document: &Document, owner: ElementId) -> Result<Option<Id>> {
        Ok(self.children(document).await?.into_iter().find(|child| child.1 == owner).map(|child| child.0))
    }

    /// The documents around `document`, innermost first, each with the element that holds the one before.
    pub async fn ancestors(&self, document: &Document) -> Try<Vec<(Document, ElementId)>> {
        let mut ancestors = Vec::new();
        let mut frame = document.frame;
        loop {
            let parent = self.driver.state.lock().tab(document.tab)?.frame(frame).map(|frame| frame.parent);
            let removed = || Setback::not_yet("the frame was removed");
            let Some(parent) = parent.ok_or_else(removed)? else { return Ok(ancestors) };
            let outer = self.document(document.tab, parent).await?;
            let (_, owner) =
                self.children(&outer).await?.into_iter().find(|child| child.0 == frame).ok_or_else(removed)?;
            ancestors.push((outer, owner));
            frame = parent;
        }
    }
}

pub(super) fn frame_gone() -> Error {
    Error::new(Code::Closed, "the frame is gone")
}

fn stale(id: Id) -> Error {
    Error::new(Code::Stale, format!("the ref e{id} is not of this tab, or its page is gone"))
        .note("find the element again")
}
