//! Sets up each new tab and out-of-process frame while it is paused, before its first request.

use super::connection::{Link, Listener, Notice};
use super::driver::Shared;
use super::feed::{Feed, Heard};
use super::frames::{BLANK, Frame, blank_site};
use super::state::{Role, State, Tab};
use super::{contexts, routes, world};
use crate::command::{Id, Size};
use chromiumoxide::cdp::browser_protocol::target::{FilterEntry, SetAutoAttachParams, TargetFilter};
use chromiumoxide::cdp::browser_protocol::{network, page};
use chromiumoxide::cdp::js_protocol::runtime;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

const DEFAULT_VIEWPORT: Size = Size { width: 1280, height: 720 };

/// The unseen window has nothing to do with the viewport, and pages that lay out by its size would go wrong.
/// The protocol can emulate the screen's size, but not the window's.
const WINDOW_FITS_SCREEN: &str = "((screen) => Object.defineProperties(window, {
    outerWidth: { get: () => screen.width }, outerHeight: { get: () => screen.height } }))(screen)";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Attached {
    #[serde(default)]
    session_id: String,
    pub target_info: TargetInfo,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TargetInfo {
    pub target_id: String,
    pub browser_context_id: String,
    r#type: String,
    opener_id: String,
    parent_frame_id: String,
    pub title: String,
    pub url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Detached {
    session_id: String,
}

/// Attaches to each new target of these kinds, paused.
pub(super) fn auto_attach(kinds: &[&str]) -> SetAutoAttachParams {
    let filter = TargetFilter::new(
        kinds.iter().map(|&kind| FilterEntry { r#type: Some(kind.into()), exclude: None }).collect::<Vec<_>>(),
    );
    SetAutoAttachParams { flatten: Some(true), filter: Some(filter), ..SetAutoAttachParams::new(true, true) }
}

impl Shared {
    pub fn adopt_tab(self: &Arc<Self>, Attached { session_id, target_info: info }: Attached) {
        let mut state = self.state.lock();
        let state = &mut *state;
        let opener = state.tab_of_target(&info.opener_id).map(|opener| (opener.id, opener.main().site.clone()));
        let is_full = state.tabs.len() >= self.caps.tabs;
        let context = state.contexts.iter_mut().find(|(_, context)| context.key == info.browser_context_id);
        let Some((&context_id, context)) = context else { return };
        let is_own = context.opening > 0 && opener.is_none() && (info.url.is_empty() || info.url == BLANK);
        context.opening -= usize::from(is_own);

        let link = self.browser.connection.link(Some(&session_id));
        let (opener, site) = opener.map_or((None, blank_site()), |(id, site)| (Some(id), site));
        let id = self.ids.tab();
        let tab = Tab {
            id,
            context: context_id,
            opener,
            role: if is_own { Role::Opening } else { Role::Popup },
            backlog: Vec::new(),
            links: vec![link.clone()],
            frames: vec![Frame::new(self.ids.other(), info.target_id, None, link.clone(), site)],
            viewport: context.options.viewport.unwrap_or(DEFAULT_VIEWPORT),
            init_scripts: Vec::new(),
            is_bare: is_own,
            crashed: false,
            dialog: None,
            hands: Arc::default(),
            watch: Default::default(),
            traffic: Default::default(),
            last_hop: None,
            routes: HashMap::new(),
            early: HashMap::new(),
            last_snapshot: Default::default(),
            camera: Arc::default(),
        };
        state.tabs.insert(id, tab);
        // Even a popup that is one too many is set up and resumed, as its opener is stalled until then.
        self.set_up(state, id, &link);
        if is_full && !is_own {
            self.drop_tab(state, id);
        } else if !is_own {
            self.list_if_it_stays_blank(id, &link);
        }
        self.wake();
    }

    fn set_up(self: &Arc<Self>, state: &State, id: Id, link: &Link) {
        let tab = &state.tabs[&id];
        let context = &state.contexts[&tab.context];
        let is_main = tab.link() == link;
        link.listen(Arc::new(Feed { driver: Arc::downgrade(self), tab: id, link: link.clone() }));
        drop(routes::enable_interception(link, is_main, !context.intercepts.is_empty()));
        link.send(auto_attach(&["iframe", "worker", "worklet"]));
        link.send(page::EnableParams::default());
        link.send(page::SetLifecycleEventsEnabledParams::new(true));
        link.send(page::SetInterceptFileChooserDialogParams::new(true));
        link.send(network::EnableParams::default());
        link.send(runtime::EnableParams::default());
        link.send(runtime::AddBindingParams {
            name: world::BINDING.into(),
            execution_context_name: Some(world::NAME.into()),
        });
        self.own_scripts(!tab.is_bare).for_each(|script| link.send(script));

        for script in context.init_scripts.iter().chain(&tab.init_scripts) {
            link.send(page::AddScriptToEvaluateOnNewDocumentParams::new(&**script));
        }
        if is_main {
            link.send(contexts::device_metrics(&context.options, tab.viewport));
        }
        contexts::emulate(link, &context.options);
        link.send(runtime::RunIfWaitingForDebuggerParams::default());
    }

    /// What runs at the start of each later document, and with `at_once` in the present ones.
    fn own_scripts(&self, at_once: bool) -> impl Iterator<Item = page::AddScriptToEvaluateOnNewDocumentParams> {
        let script = |source: String, world: Option<&str>| page::AddScriptToEvaluateOnNewDocumentParams {
            source,
            world_name: world.map(str::to_owned),
            include_command_line_api: None,
            run_immediately: Some(at_once),
        };
        let page_code = script(world::installer(self.browser.headed, self.gate.has_clipboard()), Some(world::NAME));
        // Commands start once the page code's world exists, so that comes last.
        (!self.browser.headed).then(|| script(WINDOW_FITS_SCREEN.into(), None)).into_iter().chain([page_code])
    }

    /// Sets up a tab's first blank document. Most tabs leave that untouched, and are spared the cost.
    pub fn furnish(&self, tab: &mut Tab) {
        if !std::mem::take(&mut tab.is_bare) {
            return;
        }
        for script in self.own_scripts(true) {
            let (link, added) = (tab.link().clone(), tab.link().call(script));
            let remove = page::RemoveScriptToEvaluateOnNewDocumentParams::new;
            tokio::spawn(async move { added.await.map(|added| link.send(remove(added.identifier))) });
        }
    }

    /// A popup that its opener writes into never navigates.
    fn list_if_it_stays_blank(self: &Arc<Self>, id: Id, link: &Link) {
        let (driver, link) = (Arc::downgrade(self), link.clone());
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_millis(50)).await;
            link.call(runtime::EvaluateParams::new("0")).await.ok()?;
            let driver = driver.upgrade()?;
            let mut state = driver.state.lock();
            let tab = state.tabs.get(&id)?;
            if !tab.main().is_navigating() && tab.traffic.is_empty() {
                driver.list_popup(&mut state, id);
                driver.wake();
            }
            Some(())
        });
    }

    pub fn on_tab_detached(&self, notice: &Notice) -> Option<()> {
        let link = self.browser.connection.link(Some(&notice.read::<Detached>()?.session_id));
        let mut state = self.state.lock();
        let id = state.tabs.values().find(|tab| *tab.link() == link)?.id;
        self.forget_tab(&mut state, id);
        Some(())
    }
}

struct Deaf;

impl Listener for Deaf {
    fn hear(&self, _: &Notice) {}
}

impl Heard<'_> {
    pub fn on_frame_target_attached(&mut self, Attached { session_id, target_info: info }: Attached) -> Option<()> {
        let link = self.driver.browser.connection.link(Some(&session_id));
        if info.r#type != "iframe" {
            // A worker needs no set-up, as the proxy confines it, but is paused whether or not it is attached to.
            link.listen(Arc::new(Deaf));
            link.send(runtime::RunIfWaitingForDebuggerParams::default());
            link.close();
            return Some(());
        }
        self.attach_frame(info.target_id, &info.parent_frame_id, &link);
        self.tab().links.push(link.clone());
        self.driver.set_up(self.state, self.tab, &link);
        Some(())
    }

    pub fn on_frame_target_detached(&mut self, detached: &Detached) -> Option<()> {
        let link = self.driver.browser.connection.link(Some(&detached.session_id));
        link.close();
        self.tab().links.retain(|other| *other != link);
        self.forget_worlds(|world| world.link == link)
    }
}
