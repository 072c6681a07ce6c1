//! A frame: its document, the site that it speaks for, and how far its navigation has got.

use std::sync::Arc;
use std::time::Instant;

use url::Url;

use super::connection::Link;
use super::driver::Shared;
use super::world::{ElementId, World};
use crate::command::{Error, FrameInfo, Id, LoadState, Result};

pub(super) const BLANK: &str = "about:blank";

pub(super) struct Frame {
    pub id: Id,
    /// The browser's id for it.
    pub key: String,
    pub parent: Option<Id>,
    /// The element that holds it in its parent's document, once that has been asked.
    pub owner: Option<ElementId>,
    pub link: Link,
    pub name: String,
    pub url: String,
    /// The origin that the document speaks for. One with none of its own keeps its maker's.
    pub site: Url,
    /// Whether it shows the browser's error page.
    pub failed: bool,
    pub page_world: Option<Arc<World>>,
    pub our_world: Option<Arc<World>>,
    /// The navigations that made its last few documents, the current one last.
    pub loaders: Vec<String>,
    pub load: LoadState,
    /// When it reached `load`.
    pub since: Instant,
    /// Counts changes of URL, with or without a new document.
    pub moves: u64,
    /// Whether the page has asked for a navigation that has not started.
    pub requested: bool,
    /// The navigation under way.
    pub pending: Option<String>,
    /// Why the policy stopped the last navigation.
    pub refusal: Option<Error>,
}

impl Frame {
    pub fn new(id: Id, key: String, parent: Option<Id>, link: Link, site: Url) -> Self {
        Self {
            id,
            key,
            parent,
            owner: None,
            link,
            name: String::new(),
            url: BLANK.into(),
            site,
            failed: false,
            page_world: None,
            our_world: None,
            loaders: Vec::new(),
            load: LoadState::Load,
            since: Instant::now(),
            moves: 0,
            requested: false,
            pending: None,
            refusal: None,
        }
    }

    pub fn is_navigating(&self) -> bool {
        self.pending.is_some()
    }

    pub fn forget_worlds(&mut self, is_gone: impl Fn(&World) -> bool) {
        self.page_world.take_if(|world| is_gone(world));
        self.our_world.take_if(|world| is_gone(world));
    }
}

pub(super) fn blank_site() -> Url {
    Url::parse(BLANK).expect("about:blank is a URL")
}

/// The origin of a URL, if it has one of its own.
pub(super) fn site_of(url: &str) -> Option<Url> {
    Url::parse(&Url::parse(url).ok()?.origin().ascii_serialization()).ok()
}

impl Shared {
    /// A frame's URL, or only its origin if its site may not be read.
    pub fn shown_url(&self, frame: &Frame) -> String {
        if self.gate.read(&frame.site).is_ok() { frame.url.clone() } else { frame.site.to_string() }
    }

    pub fn list_frames(&self, tab: Id) -> Result<Vec<FrameInfo>> {
        let mut state = self.state.lock();
        let tab = state.tab(tab)?;
        let (mut listed, mut next) = (Vec::new(), vec![tab.main()]);
        while let Some(frame) = next.pop() {
            let is_readable = self.gate.read(&frame.site).is_ok();
            let name = if is_readable { frame.name.clone() } else { String::new() };
            listed.push(FrameInfo { id: frame.id, parent: frame.parent, url: self.shown_url(frame), name });
            if is_readable {
                next.extend(tab.children(frame.id).rev());
            }
        }
        Ok(listed)
    }
}
