//! What the driver knows of a session's contexts and tabs. Events keep it current; commands wait on it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Proxy;
use super::connection::Link;
use super::dialogs::OpenDialog;
use super::downloads::Download;
use super::frames::Frame;
use super::input::{Hands, Watch};
use super::routes::{Paused, Route};
use super::traffic::Traffic;
use crate::command::{Code, ContextOptions, Error, Event, Glob, Id, Result, Size, Topic};

/// A session's counters, which outlive its browser.
#[derive(Debug, Default)]
pub(crate) struct Ids {
    contexts: Counter,
    tabs: Counter,
    refs: Counter,
    others: Counter,
}

#[derive(Debug, Default)]
struct Counter(AtomicU32);

impl Counter {
    fn next(&self) -> Id {
        self.0.fetch_add(1, Ordering::Relaxed) + 1
    }
}

impl Ids {
    pub(super) fn context(&self) -> Id {
        self.contexts.next()
    }

    pub(super) fn tab(&self) -> Id {
        self.tabs.next()
    }

    pub(super) fn element(&self) -> Id {
        self.refs.next()
    }

    pub(super) fn other(&self) -> Id {
        self.others.next()
    }
}

#[derive(Default)]
pub(super) struct State {
    pub contexts: BTreeMap<Id, Context>,
    pub active_context: Option<Id>,
    pub tabs: BTreeMap<Id, Tab>,
    pub topics: Vec<Topic>,
    pub downloads: BTreeMap<Id, Download>,
}

pub(super) struct Context {
    /// The browser's id for it.
    pub key: String,
    pub options: Arc<ContextOptions>,
    pub proxy: Box<dyn Proxy>,
    /// Holds its downloads and uploads.
    pub folder: PathBuf,
    pub active_tab: Option<Id>,
    /// How many tabs the driver itself is opening.
    pub opening: usize,
    pub init_scripts: Vec<Arc<str>>,
    pub intercepts: Vec<Glob>,
    /// Every origin that may have local storage.
    pub origins: BTreeSet<String>,
    /// The size of all its uploads, which stay on disk while it lasts.
    pub uploaded: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Opened by a command that has yet to return.
    Opening,
    /// Opened by a page, and not reported until it shows something.
    Popup,
    Listed,
    /// Shows empty documents, to reach the storage of their origins.
    Scratch,
}

pub(super) struct Tab {
    pub id: Id,
    pub context: Id,
    pub opener: Option<Id>,
    pub role: Role,
    /// The traffic of a popup's first page, which comes before the popup is reported.
    pub backlog: Vec<Event>,
    /// The tab's own link, then one for each frame in another process.
    pub links: Vec<Link>,
    /// The main frame first. Its key is the tab's target id too.
    pub frames: Vec<Frame>,
    pub viewport: Size,
    pub init_scripts: Vec<Arc<str>>,
    /// Whether it still shows its first blank document, which has no page code until a command needs some.
    pub is_bare: bool,
    pub crashed: bool,
    pub dialog: Option<OpenDialog>,
    /// The input queue. Whoever holds it has the tab's turn.
    pub hands: Arc<tokio::sync::Mutex<Hands>>,
    pub watch: Watch,
    pub traffic: Traffic,
    /// The last URL that the navigation gate judged.
    pub last_hop: Option<url::Url>,
    pub routes: HashMap<Id, Route>,
    /// Requests that were paused before the page told of them, by the browser's id for them.
    pub early: HashMap<String, (Link, Paused)>,
    pub last_snapshot: Snapshots,
    /// One capture at a time, so that none sees another's masks come off.
    pub camera: Arc<tokio::sync::Mutex<()>>,
}

/// The tab's latest snapshot, and the one before it, which later parts of a long list of changes still need.
#[derive(Default)]
pub(super) struct Snapshots {
    /// What they are snapshots of.
    pub key: String,
    pub previous: Option<Arc<str>>,
    pub latest: Arc<str>,
}

impl Tab {
    pub fn link(&self) -> &Link {
        &self.links[0]
    }

    pub fn main(&self) -> &Frame {
        &self.frames[0]
    }

    pub fn frame(&self, id: Id) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.id == id)
    }

    pub fn frame_mut(&mut self, id: Id) -> Option<&mut Frame> {
        self.frames.iter_mut().find(|frame| frame.id == id)
    }

    pub fn frame_by_key(&mut self, key: &str) -> Option<&mut Frame> {
        self.frames.iter_mut().find(|frame| frame.key == key)
    }

    pub fn children(&self, parent: Id) -> impl DoubleEndedIterator<Item = &Frame> {
        self.frames.iter().filter(move |frame| frame.parent == Some(parent))
    }
}

impl State {
    pub fn tab(&mut self, id: Id) -> Result<&mut Tab> {
        self.tabs.get_mut(&id).ok_or_else(|| Error::new(Code::Closed, format!("tab {id} is closed, or never existed")))
    }

    pub fn context(&mut self, id: Id) -> Result<&mut Context> {
        let closed = || Error::new(Code::Closed, format!("context {id} is closed, or never existed"));
        self.contexts.get_mut(&id).ok_or_else(closed)
    }

    pub fn tab_of_target(&self, target: &str) -> Option<&Tab> {
        self.tabs.values().find(|tab| tab.main().key == target)
    }

    pub fn listed_tabs(&self) -> impl DoubleEndedIterator<Item = &Tab> {
        self.tabs.values().filter(|tab| tab.role == Role::Listed)
    }

    pub fn listens(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }
}
