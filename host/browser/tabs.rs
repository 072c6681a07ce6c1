//! Opens, lists, arranges and closes tabs.

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page;
use chromiumoxide::cdp::browser_protocol::target::{CloseTargetParams, CreateTargetParams, GetTargetInfoParams};
use chromiumoxide::cdp::js_protocol::runtime;
use futures_util::future::{join_all, try_join_all};
use serde_json::json;

use super::attach::Attached;
use super::connection::Link;
use super::contexts;
use super::driver::Shared;
use super::frames::BLANK;
use super::state::{Role, State, Tab};
use crate::command::{Code, Error, Event, Id, Result, Size, TabInfo};

/// For each tab or context.
const INIT_SCRIPT_BYTES: usize = 8 << 20;
const STUCK_AFTER: Duration = Duration::from_secs(3);

impl Shared {
    pub async fn new_tab(&self, context: Id) -> Result<Id> {
        let id = self.open_tab(context).await?;
        // Options are checked by applying them again, as a paused target cannot be waited for.
        let emulated = {
            let mut state = self.state.lock();
            let options = state.context(context)?.options.clone();
            contexts::emulate_checked(state.tab(id)?.link(), &options)
        };
        let emulated = emulated.await;
        let mut state = self.state.lock();
        emulated.inspect_err(|_| self.drop_tab(&mut state, id))?;
        self.list(&mut state, id)?;
        state.context(context)?.active_tab = Some(id);
        state.active_context = Some(context);
        Ok(id)
    }

    /// Opens a blank tab that is not listed yet.
    pub async fn open_tab(&self, context: Id) -> Result<Id> {
        let create = {
            let mut state = self.state.lock();
            let opening: usize = state.contexts.values().map(|context| context.opening).sum();
            if state.tabs.len() + opening >= self.caps.tabs {
                return Err(self.too_many("tabs"));
            }
            let context = state.context(context)?;
            context.opening += 1;
            CreateTargetParams {
                browser_context_id: Some(context.key.clone().into()),
                ..CreateTargetParams::new(BLANK)
            }
        };
        let target = self.browser.root.call(create).await?.target_id;
        self.until(|state| {
            let tab = state.tab_of_target(target.as_ref());
            let tab = tab.ok_or_else(|| Error::new(Code::Closed, "the new tab was closed"))?;
            if tab.crashed {
                return Err(Error::new(Code::Browser, "the new tab crashed"));
            }
            Ok(tab.main().page_world.is_some().then_some(tab.id))
        })
        .await
    }

    pub fn too_many(&self, what: &str) -> Error {
        Error::new(Code::Limit, format!("over the limit of {} open {what}", self.caps.tabs))
            .note("to raise it: --max-tabs")
    }

    pub fn list_popup(&self, state: &mut State, id: Id) {
        if state.tabs.get(&id).is_some_and(|tab| tab.role == Role::Popup) {
            self.list(state, id).ok();
        }
    }

    fn list(&self, state: &mut State, id: Id) -> Result<()> {
        let tab = state.tab(id)?;
        tab.role = Role::Listed;
        let (context, opener, backlog) = (tab.context, tab.opener, std::mem::take(&mut tab.backlog));
        state.context(context)?.active_tab.get_or_insert(id);
        self.gate.emit(Event::TabOpened { tab: id, context, opener });
        backlog.into_iter().for_each(|event| self.gate.emit(event));
        Ok(())
    }

    pub async fn select_tab(&self, id: Id) -> Result<()> {
        let shown = {
            let mut state = self.state.lock();
            let tab = state.tab(id)?;
            let (context, shown) = (tab.context, tab.link().call(page::BringToFrontParams::default()));
            state.context(context)?.active_tab = Some(id);
            state.active_context = Some(context);
            shown
        };
        Ok(shown.await.map(drop)?)
    }

    pub fn close_tab(&self, id: Id) -> Result<()> {
        let mut state = self.state.lock();
        state.tab(id)?;
        self.drop_tab(&mut state, id);
        Ok(())
    }

    /// Closes a tab without waiting, as a page that is stuck takes its time to go.
    pub fn drop_tab(&self, state: &mut State, id: Id) {
        if let Some(tab) = state.tabs.get(&id) {
            self.browser.root.send(CloseTargetParams::new(tab.main().key.clone()));
            self.forget_tab(state, id);
        }
    }

    pub fn forget_tab(&self, state: &mut State, id: Id) {
        let Some(tab) = state.tabs.remove(&id) else { return };
        tab.links.iter().for_each(Link::close);
        let next = state.listed_tabs().rfind(|other| other.context == tab.context).map(|other| other.id);
        if let Some(context) = state.contexts.get_mut(&tab.context).filter(|context| context.active_tab == Some(id)) {
            context.active_tab = next;
        }
        if tab.role == Role::Listed {
            self.gate.emit(Event::TabClosed { tab: id });
        }
        self.wake();
    }

    pub async fn list_tabs(&self) -> Vec<TabInfo> {
        let lookups: Vec<_> = {
            let state = self.state.lock();
            let look_up = |tab: &Tab| {
                // The browser knows the title even when the page is stuck or has a dialog open.
                let target = GetTargetInfoParams { target_id: Some(tab.main().key.clone().into()) };
                let described = self.browser.root.call_as::<Attached, _>(target);
                let is_readable = self.gate.read(&tab.main().site).is_ok();
                let mut info = TabInfo {
                    id: tab.id,
                    context: tab.context,
                    url: tab.main().url.clone(),
                    title: String::new(),
                    active: state.contexts[&tab.context].active_tab == Some(tab.id),
                    opener: tab.opener,
                    dialog: tab.dialog.as_ref().map(|open| open.dialog.clone()),
                };
                async move {
                    let target = described.await.map(|described| described.target_info).unwrap_or_default();
                    // A page with no title is known by its address.
                    if is_readable && !target.url.trim_end_matches('/').ends_with(&target.title) {
                        info.title = target.title;
                    }
                    info
                }
            };
            state.listed_tabs().map(look_up).collect()
        };
        join_all(lookups).await
    }

    pub async fn set_viewport(&self, id: Id, size: Size) -> Result<()> {
        contexts::check_viewport(size)?;
        let resized = {
            let mut state = self.state.lock();
            let tab = state.tab(id)?;
            tab.viewport = size;
            let (link, context) = (tab.link().clone(), tab.context);
            link.call(contexts::device_metrics(&state.context(context)?.options, size))
        };
        Ok(resized.await.map(drop)?)
    }

    pub async fn add_init_script(&self, context: Id, only_tab: Option<Id>, source: &str) -> Result<()> {
        // As a string, the source cannot reach outside the test of the origin.
        let (origins, source) = (json!(self.gate.eval_origins()), json!(source));
        let origin = "origin === 'null' ? location.origin : origin";
        let script: Arc<str> = format!("if (new RegExp({origins}).test({origin})) new Function({source})()").into();
        let added: Vec<_> = {
            let mut state = self.state.lock();
            let scripts = match only_tab {
                Some(tab) => &mut state.tab(tab)?.init_scripts,
                None => &mut state.context(context)?.init_scripts,
            };
            if scripts.iter().chain([&script]).map(|script| script.len()).sum::<usize>() > INIT_SCRIPT_BYTES {
                return Err(Error::new(
                    Code::Limit,
                    format!("init scripts are over their limit of {INIT_SCRIPT_BYTES} bytes"),
                ));
            }
            scripts.push(script.clone());
            let tabs = state.tabs.values().filter(|tab| only_tab.map_or(tab.context == context, |only| only == tab.id));
            let add = |link: &Link| link.call(page::AddScriptToEvaluateOnNewDocumentParams::new(&*script));
            tabs.flat_map(|tab| &tab.links).map(add).collect()
        };
        try_join_all(added).await?;
        Ok(())
    }

    /// Stops the page's script if the page shows no sign of life for a while, and `is_fair` still holds then.
    pub fn free_if_stuck(self: &Arc<Self>, tab: &Tab, is_fair: fn(&Tab) -> bool) {
        for link in &tab.links {
            let (driver, id, link) = (Arc::downgrade(self), tab.id, link.clone());
            let probe = link.call(runtime::GetIsolateIdParams::default());
            tokio::spawn(async move {
                tokio::time::timeout(STUCK_AFTER, probe).await.err()?;
                let driver = driver.upgrade()?;
                driver.state.lock().tabs.get(&id).filter(|tab| tab.dialog.is_none() && is_fair(tab))?;
                link.send(runtime::TerminateExecutionParams::default());
                Some(())
            });
        }
    }
}
