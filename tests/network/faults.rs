//! Browsers, pages and servers that misbehave. Each fault gives a typed error with a true outcome, and the
//! session works again afterwards.

use std::path::PathBuf;
use std::time::Duration;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use rustix::process::{Signal, kill_process};
use tabwarden::command::{Action, Code, Id, Outcome, Property, State, Target, Timed};
use tabwarden::{Command, Error, Host, Limits, Policy, Reply, Result, Session};
use tempfile::TempDir;

use super::wrapper;
use crate::support::{HANG, Site, browsers};

/// The deadline of a command that is meant to miss it.
const SHORT: Duration = Duration::from_secs(1);
const MAX_TABS: usize = 4;

const PAGE: &str = "<h1>Working</h1>
    <button id=crash onclick='for (const all = []; ; ) all.push(new Array(1e6).fill(0.5))'>Crash</button>
    <button id=spin onclick='navigator.sendBeacon(`/clicked`); for (;;);'>Spin</button>
    <button id=nag onclick='setTimeout(() => { for (;;) alert(`Again`) })'>Nag</button>
    <button id=popups onclick='for (let n = 0; n < 12; n++) window.open(`/`)'>Popups</button>
    <a id=silent href=/silent>Silent</a>";

struct Rig {
    site: Site,
    session: Session,
    program: PathBuf,
    _folder: TempDir,
}

impl Rig {
    /// One for each browser, with a heap small enough for a page to exhaust quickly.
    fn each() -> impl Iterator<Item = Self> {
        browsers().into_iter().map(|browser| {
            let router = Router::new().route("/", get(Html(PAGE))).route("/silent", get(std::future::pending::<()>));
            let (site, folder) = (Site::router(router), TempDir::new().unwrap());
            let program = wrapper::with_flag(&browser, "--js-flags=--max-old-space-size=64", folder.path());
            let host = Host::builder().browser(&program).proxy("").build().unwrap();
            let policy =
                Policy { allow: vec![site.host().parse().unwrap()], strict_network: true, ..Policy::default() };
            let limits = Limits { max_tabs: MAX_TABS, ..Limits::default() };
            Self { site, session: host.session(policy).limits(limits).build().unwrap(), program, _folder: folder }
        })
    }

    async fn execute(&self, command: impl Into<Timed>) -> Result<Reply> {
        tokio::time::timeout(HANG, self.session.execute(command)).await.expect("the command should end")
    }

    async fn tabs(&self) -> Vec<Id> {
        let Reply::Tabs(tabs) = self.execute(Command::Tabs).await.unwrap() else { panic!("expected tabs") };
        tabs.iter().map(|tab| tab.id).collect()
    }

    fn navigate(&self, tab: Id, path: &str) -> Command {
        Command::Navigate { target: Target::page(tab), url: self.site.url(path), options: Default::default() }
    }

    /// Shows that the first tab loads the page, takes input and can be read, and gives its id.
    async fn assert_working(&self) -> Id {
        let tab = self.tabs().await[0];
        self.execute(self.navigate(tab, "/")).await.unwrap();
        self.execute(click(tab, "h1")).await.unwrap();
        assert_eq!(self.execute(read(tab)).await.unwrap(), Reply::Text(Some("Working".into())));
        tab
    }

    async fn wait_for_request(&self, path: &str) {
        until(path, async || self.site.paths().iter().any(|seen| seen == path)).await;
    }

    /// Gives the error of a command that makes the server see `path` and then hangs. A deadline that passed before
    /// the command could act shows nothing, so it is doubled until the command gets that far.
    async fn miss_deadline(&self, command: Command, path: &str) -> Error {
        let seen = || self.site.paths().iter().filter(|seen| *seen == path).count();
        let (before, mut deadline) = (seen(), SHORT);
        loop {
            let error = self.execute(command.clone().within(deadline)).await.unwrap_err();
            if error.outcome != Outcome::NotStarted || error.code != Code::Timeout || seen() > before {
                return error;
            }
            deadline *= 2;
        }
    }
}

async fn until(what: &str, check: impl AsyncFn() -> bool) {
    let waiting = async {
        while !check().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(HANG, waiting).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"));
}

fn click(tab: Id, selector: &str) -> Command {
    Command::Act { target: Target::new(tab, selector), action: Action::Click { options: Default::default() } }
}

fn read(tab: Id) -> Command {
    Command::Get { target: Target::new(tab, "h1"), property: Property::InnerText }
}

#[track_caller]
fn assert_failed(error: &Error, code: Code, may_have_acted: bool) {
    assert_eq!((error.code, error.outcome != Outcome::NotStarted), (code, may_have_acted), "{error}");
}

#[tokio::test]
async fn a_crashed_tab_says_so_and_navigating_revives_it() {
    for rig in Rig::each() {
        let tab = rig.assert_working().await;
        assert_failed(&rig.execute(click(tab, "#crash")).await.unwrap_err(), Code::Browser, true);
        let error = rig.execute(read(tab)).await.unwrap_err();
        assert_failed(&error, Code::Browser, false);
        assert!(error.message.contains("crashed"), "{error}");
        rig.assert_working().await;
    }
}

#[tokio::test]
async fn a_killed_browser_fails_what_was_pending_and_is_replaced() {
    for rig in Rig::each() {
        let tab = rig.assert_working().await;
        let waiting = Command::WaitFor { target: Target::new(tab, "#absent"), state: State::Visible };
        let killing = async {
            rig.wait_for_request("/silent").await;
            kill_process(wrapper::process_of(&rig.program), Signal::KILL).unwrap();
        };
        let (waited, navigated, ()) =
            tokio::join!(rig.execute(waiting), rig.execute(rig.navigate(tab, "/silent")), killing);
        assert_failed(&waited.unwrap_err(), Code::Browser, false);
        assert_failed(&navigated.unwrap_err(), Code::Browser, true);
        assert_ne!(rig.assert_working().await, tab);
    }
}

#[tokio::test]
async fn a_page_stuck_in_a_loop_times_out_and_can_be_left() {
    for rig in Rig::each() {
        let tab = rig.assert_working().await;
        assert_failed(&rig.miss_deadline(click(tab, "#spin"), "/clicked").await, Code::Timeout, true);
        rig.assert_working().await;
    }
}

#[tokio::test]
async fn endless_dialogs_can_be_left() {
    for rig in Rig::each() {
        let tab = rig.assert_working().await;
        // Whether the page answers between two dialogs is up to the browser.
        for command in [click(tab, "#nag").within(3 * SHORT), read(tab).within(SHORT)] {
            if let Err(error) = rig.execute(command).await {
                assert_eq!(error.code, Code::Timeout, "{error}");
            }
        }
        rig.assert_working().await;
    }
}

#[tokio::test]
async fn a_flood_of_popups_stops_at_the_limit_of_tabs() {
    for rig in Rig::each() {
        let tab = rig.assert_working().await;
        rig.execute(click(tab, "#popups")).await.unwrap();
        until("the popups", async || rig.tabs().await.len() >= MAX_TABS).await;
        rig.assert_working().await;
        assert_eq!(rig.tabs().await.len(), MAX_TABS);
    }
}

#[tokio::test]
async fn a_server_that_never_answers_times_out_without_claiming_that_nothing_was_sent() {
    for rig in Rig::each() {
        let tab = rig.assert_working().await;
        let Ok(Reply::Contexts(contexts)) = rig.execute(Command::Contexts).await else { panic!("expected contexts") };
        let request =
            Command::Request { context: contexts[0].id, url: rig.site.url("/silent"), options: Default::default() };
        for command in [rig.navigate(tab, "/silent"), click(tab, "#silent"), request] {
            assert_failed(&rig.miss_deadline(command, "/silent").await, Code::Timeout, true);
            rig.assert_working().await;
        }
    }
}
