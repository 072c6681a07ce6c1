//! What a page says to its user: dialogs, file choosers, and the console.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::dom::BackendNodeId;
use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use serde::Deserialize;

use super::connection::Notice;
use super::driver::Shared;
use super::feed::Heard;
use super::frames::site_of;
use super::job::Job;
use super::state::{Role, State, Tab};
use super::world::{Remote, Thrown, without_stack};
use crate::command::{Dialog, Error, Event, Id, Outcome, Result, Topic};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Opened {
    url: String,
    frame_id: String,
    r#type: String,
    message: String,
    default_prompt: String,
}

/// A dialog that is waiting for its answer.
#[derive(Clone)]
pub(super) struct OpenDialog {
    pub dialog: Dialog,
    site: url::Url,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FileChooser {
    frame_id: String,
    mode: String,
    backend_node_id: BackendNodeId,
}

fn holds_dialogs(state: &State) -> bool {
    state.listens(Topic::Dialog) || state.listens(Topic::DialogInterrupts)
}

/// Gives the answer that lets the page go on and commits to nothing.
pub(super) fn wave_away(tab: &mut Tab) {
    if let Some(open) = tab.dialog.take() {
        tab.link().send(HandleJavaScriptDialogParams::new(open.dialog.kind == "beforeunload"));
    }
}

impl Heard<'_> {
    pub fn on_dialog_opened(&mut self, opened: Opened) -> Option<()> {
        let tab = self.tab();
        let of_frame = tab.frame_by_key(&opened.frame_id).map(|frame| frame.site.clone());
        let site = of_frame.or_else(|| site_of(&opened.url)).unwrap_or_else(|| tab.main().site.clone());
        let is_readable = self.driver.gate.read(&site).is_ok();
        self.driver.list_popup(self.state, self.tab);
        let open = is_readable && holds_dialogs(self.state) && self.tab().role == Role::Listed;
        let dialog = Dialog { kind: opened.r#type, message: opened.message, default_value: opened.default_prompt };
        self.tab().dialog = Some(OpenDialog { dialog: dialog.clone(), site });
        if !open {
            wave_away(self.tab());
        }
        is_readable.then(|| self.emit(Event::Dialog { tab: self.tab, dialog, open }))
    }

    pub fn on_file_chooser(&mut self, chooser: FileChooser) -> Option<()> {
        let (driver, tab) = (self.driver, self.tab);
        let frame = self.tab().frame_by_key(&chooser.frame_id)?;
        driver.gate.read(&frame.site).ok()?;
        let (driver, world) = (Arc::downgrade(driver), frame.our_world.clone()?);
        self.tab().watch.choosers += 1;
        tokio::spawn(async move {
            let element = world.element(chooser.backend_node_id).await;
            let driver = driver.upgrade()?;
            if let Ok(element) = element {
                let selector = format!("ref=e{}", world.ref_of(element, &driver.ids));
                driver.gate.emit(Event::FileChooser { tab, selector, multiple: chooser.mode == "selectMultiple" });
            }
            driver.state.lock().tabs.get_mut(&tab)?.watch.choosers -= 1;
            driver.wake();
            Some(())
        });
        Some(())
    }

    /// Passes if the console is wanted, and `world` is a readable page's own.
    fn console_of(&mut self, world: i64) -> Option<()> {
        let (driver, link) = (self.driver, self.link);
        let mut frames = self.tab().frames.iter();
        let frame =
            frames.find(|frame| frame.page_world.as_ref().is_some_and(|own| own.id == world && own.link == *link))?;
        driver.gate.read(&frame.site).ok()
    }

    pub fn on_console(&mut self, notice: &Notice) -> Option<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Called {
            r#type: String,
            args: Vec<Remote>,
            execution_context_id: i64,
        }
        let called: Called = self.state.listens(Topic::Console).then(|| notice.read())??;
        self.console_of(called.execution_context_id)?;
        let text = called.args.iter().map(Remote::text).collect::<Vec<_>>().join(" ");
        self.emit(Event::Console { tab: self.tab, level: called.r#type, text });
        Some(())
    }

    pub fn on_page_error(&mut self, notice: &Notice) -> Option<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Uncaught {
            exception_details: Thrown,
        }
        let thrown = self.state.listens(Topic::Console).then(|| notice.read::<Uncaught>())??.exception_details;
        self.console_of(thrown.execution_context_id?)?;
        let stack = thrown.exception.text();
        let head = without_stack(&stack);
        let (name, message) =
            head.split_once(": ").filter(|_| thrown.exception.class_name.is_some()).unwrap_or(("", head));
        self.emit(Event::PageError { tab: self.tab, name: name.into(), message: message.into(), stack: stack.clone() });
        Some(())
    }
}

impl Shared {
    pub fn listen(&self, topics: &[Topic]) {
        let mut state = self.state.lock();
        state.topics = topics.to_vec();
    }
}

impl Job<'_> {
    pub async fn answer_dialog(&self, tab: Id, accept: bool, text: Option<String>) -> Result<()> {
        let open =
            || self.driver.state.lock().tab(tab)?.dialog.clone().ok_or_else(|| Error::invalid("no dialog is open"));
        let OpenDialog { dialog, site } = open()?;
        if accept {
            self.clear(&site, Some(&format!("{} dialog {:?}", dialog.kind, dialog.message))).await?;
            if open().map(|now| (now.dialog, now.site))? != (dialog.clone(), site.clone()) {
                return Err(Error::invalid("another dialog took its place"));
            }
            self.proceed(&site)?;
        }
        let answered = {
            let mut state = self.driver.state.lock();
            let tab = state.tab(tab)?;
            tab.dialog = None;
            tab.link().call(HandleJavaScriptDialogParams { accept, prompt_text: text.or(Some(dialog.default_value)) })
        };
        answered.await?;
        self.reached(Outcome::Completed);
        self.after_dialog(tab).await
    }
}
