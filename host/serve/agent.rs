//! One client's session, and the little that a front end must remember about it between calls.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::timeout;

use super::Server;
use super::bookmark::Bookmark;
use super::journal::Journal;
use super::mcp::Switchboard;
use super::parts::head;
use super::report::Report;
use crate::command::{
    Code, Command, ContextInfo, Error, Excerpt, Id, LoadState, Property, Reply, Result, SnapshotOptions, TabInfo,
    Target, Topic,
};
use crate::{Host, Script, Session};

/// How long an action or a read waits for its element.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a result waits for a new page's HTML, before it says that the page is still loading.
const PATIENCE_WITH_PARSING: Duration = Duration::from_secs(3);
/// The most of a script's log that comes back with its result, in UTF-16 units.
const LOG_LIMIT: u32 = 8_000;
const SCRIPT_FORM: &str = "write it as: export default async ({ page, input }) => { ... }";

/// Takes the payload out of a reply of the kind that its command names.
macro_rules! payload {
    ($kind:ident, $reply:expr) => {
        match $reply {
            $crate::command::Reply::$kind(payload) => payload,
            _ => return Err($crate::session::wrong_reply()),
        }
    };
}
pub(super) use payload;

/// Who else is there.
#[derive(Clone, Copy, Default)]
pub(super) struct Company {
    /// Whether the client can put questions to its user.
    pub has_user: bool,
    /// Whether the client is the browser's only one.
    pub is_alone: bool,
}

pub(super) struct Agent {
    pub session: Session,
    pub journal: Journal,
    pub switchboard: Switchboard,
    pub bookmark: Bookmark,
    /// The ref of each index in the last `get_browser_state`.
    pub indexed: Mutex<Vec<String>>,
    host: Host,
    company: Company,
    log: Arc<Mutex<String>>,
    /// Held while a script runs, since it sets the session's topics and routes for itself.
    scripting: Arc<tokio::sync::Mutex<()>>,
    /// The active context when dialogs were last set to interrupt. A new browser has forgotten that, and has new contexts.
    interrupting_in: Mutex<Option<Id>>,
}

impl Agent {
    pub fn new(server: &Server, company: Company) -> Result<Self> {
        let (log, switchboard) = (Arc::<Mutex<String>>::default(), Switchboard::default());
        let sink = log.clone();
        let mut builder = server.session().log(move |_, text| sink.lock().extend([text, "\n"]));
        if company.has_user {
            builder = builder.approver(switchboard.clone());
        }
        let session = builder.build()?;
        Ok(Self {
            journal: Journal::new(session.events()),
            session,
            switchboard,
            bookmark: Bookmark::default(),
            indexed: Mutex::default(),
            host: server.host.clone(),
            company,
            log,
            scripting: Arc::default(),
            interrupting_in: Mutex::default(),
        })
    }

    /// Carries out a command that waits for an element.
    pub async fn execute(&self, command: Command) -> Result<Reply> {
        self.session.execute(command.within(PATIENCE)).await
    }

    pub async fn tabs(&self) -> Result<Vec<TabInfo>> {
        Ok(payload!(Tabs, self.session.execute(Command::Tabs).await?))
    }

    /// The active context, if there is one. From here on, an action that opens a dialog there returns at once.
    pub async fn context(&self) -> Result<Option<ContextInfo>> {
        let active = contexts(&self.session).await?.into_iter().find(|context| context.active);
        let id = active.as_ref().map(|context| context.id);
        if *self.interrupting_in.lock() != id && self.scripting.try_lock().is_ok() {
            interrupt_on_dialogs(&self.session).await?;
            *self.interrupting_in.lock() = id;
        }
        Ok(active)
    }

    /// The active tab.
    pub async fn tab(&self) -> Result<Id> {
        let none = || Error::new(Code::Closed, "no tab is open").note("navigating opens one");
        self.context().await?.and_then(|context| context.active_tab).ok_or_else(none)
    }

    /// The active tab, or a new one if the last was closed.
    pub async fn tab_or_new(&self) -> Result<Id> {
        match self.context().await?.and_then(|context| context.active_tab) {
            Some(tab) => Ok(tab),
            None => self.new_tab().await,
        }
    }

    pub async fn new_tab(&self) -> Result<Id> {
        let context = match self.context().await? {
            Some(context) => context.id,
            None => self.new_context().await?,
        };
        Ok(payload!(Id, self.session.execute(Command::NewTab { context }).await?))
    }

    pub async fn new_context(&self) -> Result<Id> {
        Ok(payload!(Id, self.session.execute(Command::NewContext { options: Box::default() }).await?))
    }

    /// Adds the URL and title of `tab`, once its HTML has arrived, so that the caller's next look sees all of it.
    pub async fn describe(&self, mut report: Report, tab: Id) -> Report {
        if !self.wait_for_html(tab).await {
            report = report.with("loading", true).advise("The page is still loading.");
        }
        let title = self.session.execute(Command::Get { target: Target::page(tab), property: Property::Title });
        let (tabs, title) = tokio::join!(self.tabs(), timeout(PATIENCE_WITH_PARSING, title));
        // What the report says has happened, and must be told even if the tab has gone since.
        let Some(info) = tabs.unwrap_or_default().into_iter().find(|info| info.id == tab) else { return report };
        // The browser hears of a title later than the page has it, but knows it even behind a dialog.
        let title = if let Ok(Ok(Reply::Text(Some(title)))) = title { title } else { info.title };
        report.quoting("url", info.url).quoting("title", title)
    }

    /// Takes a snapshot, and meanwhile adds its tab's URL and title to `report`.
    pub async fn outline(&self, report: Report, target: Target, options: SnapshotOptions) -> Result<(Report, Excerpt)> {
        let tab = target.tab;
        let (report, snapshot) = tokio::join!(biased; self.describe(report, tab), async {
            self.wait_for_html(tab).await;
            self.execute(Command::Snapshot { target, options }).await
        });
        Ok((report, payload!(Excerpt, snapshot?)))
    }

    /// False if the tab's HTML is still on its way. A failure is left for the next command to meet.
    async fn wait_for_html(&self, tab: Id) -> bool {
        let parsed = Command::WaitForLoad { target: Target::page(tab), state: LoadState::DomContentLoaded };
        timeout(PATIENCE_WITH_PARSING, self.session.execute(parsed)).await.is_ok()
    }

    pub async fn close(&self) -> Result<()> {
        self.session.execute(Command::Close).await?;
        self.journal.forget();
        if self.company.is_alone {
            self.host.close();
        }
        Ok(())
    }

    /// Runs a script on the active tab, and leaves the session as the other tools expect it.
    pub async fn run_between_calls(&self, source: String, input: Option<Value>) -> Result<Report> {
        let turn = self.scripting.clone().lock_owned().await;
        let context = self.context().await?;
        let tab = context.and_then(|context| context.active_tab);
        if self.tabs().await?.iter().any(|info| Some(info.id) == tab && info.dialog.is_some()) {
            return Err(Error::new(Code::Rejected, "a dialog is open, and must be answered first"));
        }
        let mut unfinished = Unfinished(Some((self.session.clone(), turn)));
        // A script's dialogs are dismissed unless it listens for them, as in Playwright.
        self.session.execute(Command::Listen { topics: Vec::new() }).await?;
        let report = self.journal.leaving_downloads(self.run(source, input)).await;
        interrupt_on_dialogs(&self.session).await.ok();
        unfinished.0 = None;
        Ok(report)
    }

    /// Runs a script, for its value and its log.
    pub async fn run(&self, source: String, input: Option<Value>) -> Report {
        self.log.lock().clear();
        let input = input.unwrap_or_else(|| Value::Object(Default::default()));
        // Other tools take a bare function or its body. Here that would do nothing, and seem to have worked.
        let is_bare = !["export", "import", "require"].iter().any(|word| source.contains(word));
        let report = match self.host.run(&Script::javascript(source), &self.session, &input).await {
            Ok(_) if is_bare => Error::invalid("the script exports nothing to run").note(SCRIPT_FORM).into(),
            Err(error) if is_bare => error.note(SCRIPT_FORM).into(),
            Ok(value) => Report::new("The script ran to its end.").quoting("value", value),
            Err(error) => error.into(),
        };
        let log = head(std::mem::take(&mut *self.log.lock()), LOG_LIMIT);
        match log.next_offset {
            _ if log.text.is_empty() => report,
            Some(_) => report.quoting("log", log.text).with("logTruncated", true),
            None => report.quoting("log", log.text),
        }
    }
}

pub(super) async fn contexts(session: &Session) -> Result<Vec<ContextInfo>> {
    Ok(payload!(Contexts, session.execute(Command::Contexts).await?))
}

async fn interrupt_on_dialogs(session: &Session) -> Result<()> {
    session.execute(Command::Listen { topics: vec![Topic::DialogInterrupts] }).await.map(drop)
}

/// Clears up after a script that was cancelled, and so could not do that itself.
struct Unfinished(Option<(Session, tokio::sync::OwnedMutexGuard<()>)>);

impl Drop for Unfinished {
    fn drop(&mut self) {
        let Some((session, turn)) = self.0.take() else { return };
        tokio::spawn(async move {
            let _turn = turn;
            interrupt_on_dialogs(&session).await?;
            for ContextInfo { id: context, .. } in contexts(&session).await? {
                session.execute(Command::Intercept { context, patterns: Vec::new() }).await?;
            }
            Result::<()>::Ok(())
        });
    }
}
