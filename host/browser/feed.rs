//! Follows a tab's frames through navigations and changes of process, from the events of its links.

use super::connection::{Link, Listener, Notice};
use super::driver::Shared;
use super::frames::{BLANK, Frame, blank_site, site_of};
use super::state::{Role, State, Tab};
use super::world::{self, World};
use crate::command::{Event, Id, LoadState};
use chromiumoxide::cdp::browser_protocol::page::NavigateParams;
use serde::Deserialize;
use std::sync::{Arc, Weak};
use std::time::Instant;

/// Hears one link of one tab.
pub(super) struct Feed {
    pub driver: Weak<Shared>,
    pub tab: Id,
    pub link: Link,
}

impl Listener for Feed {
    fn hear(&self, notice: &Notice) {
        let Some(driver) = self.driver.upgrade() else { return };
        let mut state = driver.state.lock();
        if state.tabs.contains_key(&self.tab) {
            Heard { driver: &driver, state: &mut state, tab: self.tab, link: &self.link }.dispatch(notice);
        }
        drop(state);
        driver.wake();
    }
}

/// What the handler of a tab's event has at hand. A handler gives `None` if the event was not for it.
pub(super) struct Heard<'a> {
    pub driver: &'a Arc<Shared>,
    pub state: &'a mut State,
    pub tab: Id,
    pub link: &'a Link,
}

/// The fields of the `Page` events that name a frame.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameEvent {
    frame_id: String,
    parent_frame_id: String,
    loader_id: String,
    url: String,
    name: String,
    reason: String,
    disposition: String,
    navigation_type: String,
}

#[derive(Deserialize)]
struct Committed {
    frame: CommittedFrame,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CommittedFrame {
    id: String,
    loader_id: String,
    name: String,
    url: String,
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Deserialize)]
struct WorldCreated {
    context: WorldInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WorldInfo {
    id: i64,
    unique_id: String,
    name: String,
    origin: String,
    aux_data: WorldPlace,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WorldPlace {
    frame_id: String,
    is_default: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WorldDestroyed {
    execution_context_unique_id: String,
}

impl Heard<'_> {
    pub fn tab(&mut self) -> &mut Tab {
        self.state.tabs.get_mut(&self.tab).expect("the feed saw the tab under the same lock")
    }

    /// Reports an event, or for a popup keeps it until the session knows of the tab.
    pub fn emit(&mut self, event: Event) {
        match self.tab().role {
            Role::Listed => self.driver.gate.emit(event),
            Role::Popup
                if matches!(event, Event::Request { .. } | Event::Response { .. } | Event::RequestEnded { .. }) =>
            {
                self.tab().backlog.push(event)
            }
            _ => {}
        }
    }

    fn dispatch(&mut self, notice: &Notice) -> Option<()> {
        let link = self.link;
        match notice.method {
            "Page.frameAttached" => {
                let event: FrameEvent = notice.read()?;
                self.attach_frame(event.frame_id, &event.parent_frame_id, link)
            }
            "Page.frameDetached" => self.on_frame_detached(&notice.read()?),
            "Page.frameRequestedNavigation" => {
                let event: FrameEvent = notice.read()?;
                self.tab().frame_by_key(&event.frame_id)?.requested |= event.disposition == "currentTab";
                Some(())
            }
            "Page.frameStartedNavigating" => self.on_navigation_started(notice.read()?),
            "Page.frameNavigated" => self.on_committed(notice.read::<Committed>()?.frame),
            "Page.navigatedWithinDocument" => self.on_moved_within(notice.read()?),
            "Page.frameStoppedLoading" => self.on_stopped(&notice.read()?),
            "Page.lifecycleEvent" => self.on_lifecycle(&notice.read()?),
            "Page.javascriptDialogOpening" => self.on_dialog_opened(notice.read()?),
            "Page.javascriptDialogClosed" => self.tab().dialog.take().map(drop),
            "Page.fileChooserOpened" => self.on_file_chooser(notice.read()?),
            "Runtime.executionContextCreated" => self.on_world_created(notice.read::<WorldCreated>()?.context),
            "Runtime.executionContextDestroyed" => {
                let gone = notice.read::<WorldDestroyed>()?.execution_context_unique_id;
                self.forget_worlds(|world| world.unique_id == gone)
            }
            "Runtime.executionContextsCleared" => self.forget_worlds(|world| world.link == *link),
            "Runtime.consoleAPICalled" => self.on_console(notice),
            "Runtime.exceptionThrown" => self.on_page_error(notice),
            "Runtime.bindingCalled" | "Input.dragIntercepted" => self.tab().watch.hear(notice),
            "Target.attachedToTarget" => self.on_frame_target_attached(notice.read()?),
            "Target.detachedFromTarget" => self.on_frame_target_detached(&notice.read()?),
            "Inspector.targetCrashed" => self.on_crashed(),
            "Fetch.requestPaused" => self.on_request_paused(notice.read()?),
            method if method.starts_with("Network.") => self.on_traffic(notice),
            _ => None,
        }
    }

    pub fn attach_frame(&mut self, key: String, parent_key: &str, link: &Link) -> Option<()> {
        let id = self.driver.ids.other();
        let tab = self.tab();
        // A frame that changes process is attached again, and stays the same frame.
        if tab.frame_by_key(&key).is_none() {
            let parent = tab.frame_by_key(parent_key)?;
            let frame = Frame::new(id, key, Some(parent.id), link.clone(), parent.site.clone());
            tab.frames.push(frame);
        }
        Some(())
    }

    fn on_frame_detached(&mut self, event: &FrameEvent) -> Option<()> {
        let tab = self.tab();
        let id = tab.frame_by_key(&event.frame_id).filter(|frame| frame.parent.is_some() && event.reason != "swap")?.id;
        remove_children(tab, id);
        tab.frames.retain(|frame| frame.id != id);
        Some(())
    }

    fn on_navigation_started(&mut self, event: FrameEvent) -> Option<()> {
        let frame = self.tab().frame_by_key(&event.frame_id)?;
        frame.requested = false;
        frame.refusal = None;
        frame.pending =
            Some(if event.navigation_type.ends_with("ameDocument") { String::new() } else { event.loader_id });
        Some(())
    }

    fn on_committed(&mut self, committed: CommittedFrame) -> Option<()> {
        let link = self.link.clone();
        let tab = self.tab();
        let frame = tab.frame_by_key(&committed.id)?;
        let (was_blank, maker) = (frame.url == BLANK, frame.site.clone());
        frame.failed = committed.unreachable_url.is_some();
        if frame.failed {
            frame.site = blank_site();
        } else if let Some(site) = site_of(&committed.url) {
            frame.site = site;
        }
        frame.url = committed.url + &committed.url_fragment;
        frame.name = committed.name;
        // A frame's first page takes over the window of its blank one, worlds and all, if their origin is the same.
        let may_reuse = was_blank && frame.site == maker;
        frame.forget_worlds(|world| !may_reuse || world.link != link);
        frame.link = link;
        // The new document may be slow to commit, and a later navigation may have started meanwhile.
        frame.pending.take_if(|pending| *pending == committed.loader_id || pending.is_empty());
        frame.requested = false;
        frame.loaders.drain(..frame.loaders.len().saturating_sub(8));
        frame.loaders.push(committed.loader_id);
        (frame.load, frame.since) = (LoadState::Commit, Instant::now());
        let (id, site, is_main) = (frame.id, frame.site.clone(), frame.parent.is_none());
        remove_children(tab, id);
        tab.crashed &= !is_main;
        let context = tab.context;
        if site.has_host() {
            self.state.context(context).ok()?.origins.insert(site.origin().ascii_serialization());
        }
        if is_main && self.tab().role != Role::Scratch {
            // A service worker can answer a navigation that the gate never saw.
            if let Err(refusal) = self.driver.gate.read(&site) {
                self.driver
                    .gate
                    .emit(Event::Blocked { site: site.authority().into(), reason: refusal.message.clone() });
                self.link.send(NavigateParams::new(BLANK));
                let main = self.tab().frame_mut(id)?;
                (main.url, main.refusal) = (BLANK.into(), Some(refusal));
                main.moves += 1;
                return Some(());
            }
            self.driver.list_popup(self.state, self.tab);
        }
        self.report_move(id)
    }

    fn on_moved_within(&mut self, event: FrameEvent) -> Option<()> {
        let frame = self.tab().frame_by_key(&event.frame_id)?;
        frame.url = event.url;
        frame.requested = false;
        frame.pending.take_if(|pending| pending.is_empty());
        let id = frame.id;
        self.report_move(id)
    }

    fn report_move(&mut self, id: Id) -> Option<()> {
        let (driver, tab) = (self.driver, self.tab);
        let frame = self.tab().frame_mut(id)?;
        frame.moves += 1;
        let event = Event::Navigated { tab, frame: id, main: frame.parent.is_none(), url: driver.shown_url(frame) };
        self.emit(event);
        Some(())
    }

    fn on_stopped(&mut self, event: &FrameEvent) -> Option<()> {
        let Tab { frames, traffic, .. } = self.tab();
        let frame = frames.iter_mut().find(|frame| frame.key == event.frame_id)?;
        // It may be the old document that has stopped, while the request for the next is still out.
        frame.pending.take_if(|pending| !traffic.is_under_way(pending));
        // A document whose loading was cut short will get no further.
        let id = frame.id;
        self.reach(id, LoadState::Load)
    }

    fn on_lifecycle(&mut self, event: &FrameEvent) -> Option<()> {
        let frame = self.tab().frame_by_key(&event.frame_id)?;
        let id = frame.id;
        if frame.loaders.last().is_some_and(|current| *current != event.loader_id) {
            return None;
        }
        match event.name.as_str() {
            // `document.open()` starts the same document over.
            "init" if frame.our_world.is_some() => {
                (frame.load, frame.since) = (LoadState::Commit, Instant::now());
                Some(())
            }
            "DOMContentLoaded" => self.reach(id, LoadState::DomContentLoaded),
            "load" => self.reach(id, LoadState::Load),
            "networkIdle" if frame.load == LoadState::Load => self.reach(id, LoadState::NetworkIdle),
            _ => None,
        }
    }

    fn reach(&mut self, id: Id, state: LoadState) -> Option<()> {
        let frame = self.tab().frame_mut(id).filter(|frame| frame.load < state)?;
        (frame.load, frame.since) = (state, Instant::now());
        if frame.parent.is_none() {
            self.emit(Event::Loaded { tab: self.tab, state });
        }
        Some(())
    }

    fn on_world_created(&mut self, info: WorldInfo) -> Option<()> {
        let world = Some(World::new(self.link.clone(), info.id, info.unique_id));
        let has_opener = self.tab().opener.is_some();
        let frame = self.tab().frame_by_key(&info.aux_data.frame_id)?;
        if info.name == world::NAME {
            frame.our_world = world;
            self.tab().is_bare = false;
        } else if info.aux_data.is_default {
            frame.page_world = world;
            match site_of(&info.origin) {
                Some(maker) if site_of(&frame.url).is_none() && !frame.failed => frame.site = maker,
                None if frame.url == BLANK && frame.parent.is_none() && !has_opener => frame.site = blank_site(),
                _ => {}
            }
        }
        Some(())
    }

    pub fn forget_worlds(&mut self, is_gone: impl Fn(&World) -> bool) -> Option<()> {
        self.tab().frames.iter_mut().for_each(|frame| frame.forget_worlds(&is_gone));
        Some(())
    }

    fn on_crashed(&mut self) -> Option<()> {
        let link = self.link;
        link.fail_calls();
        self.forget_worlds(|world| world.link == *link);
        if self.tab().link() == link {
            self.tab().crashed = true;
            self.tab().dialog = None;
            self.emit(Event::TabCrashed { tab: self.tab });
        }
        Some(())
    }
}

fn remove_children(tab: &mut Tab, parent: Id) {
    let mut removed = vec![parent];
    // A frame always comes after its parent.
    tab.frames.retain(|frame| {
        let is_inside = frame.parent.is_some_and(|parent| removed.contains(&parent));
        removed.extend(is_inside.then_some(frame.id));
        !is_inside
    });
}
