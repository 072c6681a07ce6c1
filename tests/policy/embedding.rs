//! The library's `Host` and `Session`.

use std::sync::Arc;

use parking_lot::Mutex;
use tabwarden::command::{Action, Code, Effect, Error, Id, NavigateOptions, Outcome, PointerOptions, Target};
use tabwarden::{Answer, Approver, Command, Host, Policy, Question, Reply, Session, async_trait};

use super::{cookie_sent, shop};
use crate::support::{Site, headless_shell};

fn host() -> Host {
    Host::builder().browser(headless_shell()).proxy("").build().unwrap()
}

fn allowing(site: &Site) -> Policy {
    Policy { allow: vec![site.host().parse().unwrap()], ..Policy::default() }
}

async fn first_tab(session: &Session) -> Id {
    let Ok(Reply::Contexts(contexts)) = session.execute(Command::Contexts).await else { panic!("no contexts") };
    contexts[0].tabs[0]
}

async fn open(session: &Session, url: String) -> Result<Reply, Error> {
    let target = Target::page(first_tab(session).await);
    session.execute(Command::Navigate { target, url, options: NavigateOptions::default() }).await
}

async fn pay(session: &Session) -> Result<Reply, Error> {
    let target = Target::new(first_tab(session).await, "button");
    session.execute(Command::Act { target, action: Action::Click { options: PointerOptions::default() } }).await
}

/// Approves navigation alone, and remembers what it was asked.
#[derive(Clone, Default)]
struct LookOnly(Arc<Mutex<Vec<String>>>);

#[async_trait]
impl Approver for LookOnly {
    async fn approve(&self, question: &Question) -> Answer {
        self.0.lock().push(question.action.clone());
        if question.effect == Effect::Navigate { Answer::Once } else { Answer::No }
    }
}

#[tokio::test]
async fn sessions_on_one_host_share_neither_policy_nor_cookies() {
    let (host, site, approver) = (host(), shop("127.0.0.1"), LookOnly::default());
    let trusted = host.session(allowing(&site)).build().unwrap();
    let watched = host.session(Policy::default()).approver(approver.clone()).build().unwrap();
    let confined = host.session(Policy::default()).build().unwrap();

    open(&trusted, site.url("/login?mine")).await.unwrap();
    open(&watched, site.url("/")).await.unwrap();
    assert_eq!(pay(&watched).await.unwrap_err().code, Code::Denied);
    assert_eq!(open(&confined, site.url("/paid")).await.unwrap_err().code, Code::Denied);

    assert_eq!(site.paths(), ["/login?mine", "/"]);
    assert_eq!(cookie_sent(&site, "/"), None);
    let click = format!(r#"click button "Pay $40" on {}"#, site.host());
    assert_eq!(*approver.0.lock(), [format!("open {}", site.url("/")), click]);
}

#[tokio::test]
async fn the_hook_comes_once_before_the_first_action_and_can_stop_it() {
    let (host, site, calls) = (host(), shop("127.0.0.1"), Arc::new(Mutex::new(0)));
    let counted = calls.clone();
    let hook = move || {
        *counted.lock() += 1;
        if *counted.lock() == 1 { Err(Error::new(Code::File, "the disk is full")) } else { Ok(()) }
    };
    let session = host.session(allowing(&site)).before_first_action(hook).build().unwrap();
    open(&session, site.url("/")).await.unwrap();
    assert_eq!(*calls.lock(), 0);
    let stopped = pay(&session).await.unwrap_err();
    assert_eq!((stopped.code, stopped.outcome, site.paths().len()), (Code::File, Outcome::NotStarted, 1));
    for _ in 0..2 {
        pay(&session).await.unwrap();
        open(&session, site.url("/")).await.unwrap();
    }
    assert_eq!(*calls.lock(), 2);
}

#[tokio::test]
async fn a_session_starts_afresh_after_close_and_after_its_browser_died() {
    let (host, site) = (host(), shop("127.0.0.1"));
    let session = host.session(allowing(&site)).build().unwrap();
    open(&session, site.url("/login?gone")).await.unwrap();
    let first = first_tab(&session).await;

    session.execute(Command::Close).await.unwrap();
    let second = first_tab(&session).await;
    open(&session, site.url("/")).await.unwrap();
    assert_eq!(cookie_sent(&site, "/"), None);

    host.close();
    assert_eq!(session.execute(Command::Tabs).await.unwrap_err().code, Code::Browser);
    open(&session, site.url("/paid")).await.unwrap();
    assert!(first < second && second < first_tab(&session).await);
}
