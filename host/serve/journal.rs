//! What has happened in a client's browser since it was last told: new URLs, popups, dialogs, downloads, blocked sites.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::agent::Agent;
use super::parts::head;
use super::report::Report;
use crate::command::{Code, Command, Dialog, Effect, Event, Id, Reply};

/// A page can make any number of dialogs, popups and blocked requests. This many of each are told.
const MOST_OF_A_KIND: usize = 16;
const DIALOG_TEXT_LIMIT: u32 = 2_000;
/// How long the action that began a download waits for it. A longer one is told of when it has ended.
const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(1);

pub(super) struct Journal {
    desk: Arc<Mutex<Desk>>,
    _reader: AbortOnDropHandle<()>,
}

struct Desk {
    events: mpsc::Receiver<Event>,
    news: News,
    /// How many external calls are under way.
    actions: usize,
    /// How many scripts are, which keep or leave their downloads as they see fit.
    scripts: usize,
}

#[derive(Default, PartialEq)]
struct News {
    navigated: Vec<Id>,
    opened: Vec<Id>,
    closed: Vec<Id>,
    crashed: Vec<Id>,
    has_open_dialog: bool,
    dismissed: Vec<Value>,
    downloads: Vec<Download>,
    file_chooser: Option<Value>,
    blocked: Vec<Value>,
}

#[derive(PartialEq)]
struct Download {
    id: Id,
    name: String,
    is_told: bool,
}

impl Journal {
    pub fn new(events: mpsc::Receiver<Event>) -> Self {
        let desk = Arc::new(Mutex::new(Desk { events, news: News::default(), actions: 0, scripts: 0 }));
        let shared = desk.clone();
        let reader = tokio::spawn(poll_fn(move |context| {
            let mut desk = shared.lock();
            while let Some(event) = std::task::ready!(desk.events.poll_recv(context)) {
                desk.note(event);
            }
            Poll::Ready(())
        }));
        Self { desk, _reader: AbortOnDropHandle::new(reader) }
    }

    pub fn forget(&self) {
        self.desk.lock().catch_up().news = News::default();
    }

    pub async fn leaving_downloads<T>(&self, script: impl Future<Output = T>) -> T {
        let _running = self.count(|desk| &mut desk.scripts);
        script.await
    }

    /// Adds the news to the report of `call`. A read leaves them to an action that is under way, which may be their cause.
    pub async fn around(&self, agent: &Agent, effect: Effect, call: impl Future<Output = Report>) -> Report {
        let _acting = effect.is_external().then(|| self.count(|desk| &mut desk.actions));
        let report = call.await;
        let mut news = {
            let mut desk = self.desk.lock();
            if !effect.is_external() && desk.actions > 0 {
                return report;
            }
            std::mem::take(&mut desk.catch_up().news)
        };
        if effect == Effect::Arrange {
            news.closed.clear();
        }
        let is_stopped = report.verdict.as_ref().is_err_and(|error| error.code == Code::Rejected);
        let downloads = std::mem::take(&mut news.downloads).into_iter().map(|download| self.keep(agent, download));
        let report = report.quoting_any("downloads", join_all(downloads).await.into_iter().flatten().collect());
        // Asking for the tabs would start a browser that was closed.
        if news == News::default() && !is_stopped { report } else { news.tell(agent, report).await }
    }

    /// Saves a download if it has ended, and gives what there is to tell of it.
    async fn keep(&self, agent: &Agent, download: Download) -> Option<Value> {
        let save = Command::SaveDownload { download: download.id, path: None };
        match agent.session.execute(save.within(if download.is_told { GLANCE } else { DOWNLOAD_PATIENCE })).await {
            Ok(Reply::Text(path)) => Some(json!({ "name": download.name, "path": path })),
            Err(error) if error.code == Code::Timeout => {
                let told = (!download.is_told).then(|| json!({ "name": download.name, "inProgress": true }));
                self.desk.lock().news.downloads.push(Download { is_told: true, ..download });
                told
            }
            other => Some(json!({ "name": download.name, "error": other.err()?.message })),
        }
    }

    /// Counts one more until the result is dropped. Events are noted under the count that they came under.
    fn count(&self, counter: fn(&mut Desk) -> &mut usize) -> impl Drop + Send {
        struct Counted<'a>(&'a Journal, fn(&mut Desk) -> &mut usize);
        impl Drop for Counted<'_> {
            fn drop(&mut self) {
                *self.1(self.0.desk.lock().catch_up()) -= 1;
            }
        }
        *counter(self.desk.lock().catch_up()) += 1;
        Counted(self, counter)
    }
}

impl Desk {
    fn catch_up(&mut self) -> &mut Self {
        while let Ok(event) = self.events.try_recv() {
            self.note(event);
        }
        self
    }

    fn note(&mut self, event: Event) {
        let news = &mut self.news;
        match event {
            Event::Navigated { tab, main: true, .. } => add(&mut news.navigated, tab),
            Event::TabOpened { tab, .. } => add(&mut news.opened, tab),
            Event::TabClosed { tab } => add(&mut news.closed, tab),
            Event::TabCrashed { tab } => add(&mut news.crashed, tab),
            Event::Dialog { open: true, .. } => news.has_open_dialog = true,
            Event::Dialog { tab, dialog, open: false } => add(&mut news.dismissed, describe_dialog(tab, dialog)),
            Event::Download { download, suggested_name, .. } if self.scripts == 0 => {
                news.downloads.push(Download { id: download, name: suggested_name, is_told: false });
            }
            Event::FileChooser { selector, multiple, .. } if self.scripts == 0 => {
                news.file_chooser = Some(json!({ "ref": selector.trim_start_matches("ref="), "multiple": multiple }));
            }
            Event::Blocked { site, reason } => {
                add(&mut news.blocked, json!({ "site": site, "reason": reason.lines().last().map(str::trim) }));
            }
            _ => {}
        }
    }
}

/// Keeps the latest few, each once.
fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.drain(..list.len().saturating_sub(MOST_OF_A_KIND - 1));
        list.push(item);
    }
}

impl News {
    async fn tell(self, agent: &Agent, mut report: Report) -> Report {
        let active = agent.tab().await.ok();
        let has_moved = |tab: &Id| self.navigated.contains(tab) || !self.closed.is_empty();
        if let Some(tab) = active.filter(has_moved).filter(|_| !report.fields.contains_key("title")) {
            report = agent.describe(report, tab).await;
        }
        if !self.closed.is_empty() {
            report = report.with("closedTabs", &self.closed).with("activeTabId", active);
        }
        if !self.crashed.is_empty() {
            report = report.with("crashedTabs", self.crashed).advise("Navigating revives a crashed tab.");
        }
        let mut opened = Vec::new();
        let mut dialog = None;
        for tab in agent.tabs().await.unwrap_or_default() {
            let is_active = Some(tab.id) == active;
            if let Some(open) = tab.dialog.filter(|_| is_active || dialog.is_none()) {
                dialog = Some(describe_dialog(tab.id, open));
            }
            if !is_active && self.opened.contains(&tab.id) && (tab.opener.is_some() || tab.url != "about:blank") {
                opened.push(json!({ "tabId": tab.id, "url": tab.url }));
            }
        }
        if !opened.is_empty() {
            report = report.quoting("newTabs", opened).advise("A tab opened: browser_select_tab switches to it.");
        }
        if let Some(dialog) = dialog {
            report = report.quoting("dialog", dialog).advise("A dialog is open: answer it with browser_dialog.");
        }
        if let Some(chooser) = self.file_chooser {
            report = report.with("fileChooser", chooser).advise("The page asks for files: browser_upload to that ref.");
        }
        report.quoting_any("dismissedDialogs", self.dismissed).quoting_any("blocked", self.blocked)
    }
}

fn describe_dialog(tab: Id, dialog: Dialog) -> Value {
    let message = head(dialog.message, DIALOG_TEXT_LIMIT);
    let ellipsis = if message.next_offset.is_some() { "…" } else { "" };
    json!({ "tabId": tab, "type": dialog.kind, "message": message.text + ellipsis })
}
