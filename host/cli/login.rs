//! `tabwarden login`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use tokio::sync::mpsc::Receiver;

use super::flags::{LaunchFlags, web_url};
use super::terminal;
use crate::command::{Event, LoadState, NavigateOptions, Target, Topic};
use crate::unix::stdin;
use crate::{Command, Host, Policy, Reply, Session, Url};

const EXAMPLES: &str = "\
Example:
  tabwarden login https://example.com --save-state login.json
  tabwarden run flow.ts --allow example.com --state login.json";

/// Log in yourself, in a window, and save the login for scripts
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Login {
    /// The page to start on; https:// unless it says otherwise
    #[arg(value_parser = web_url)]
    url: Url,
    /// Where to save the cookies and storage; other sites in the file are kept
    #[arg(long, value_name = "FILE")]
    save_state: PathBuf,
    #[command(flatten)]
    browser: LaunchFlags,
}

impl Login {
    pub async fn execute(self) -> Result<()> {
        let host = self.browser.host(Host::builder().headed(true))?;
        // No script runs, and a person may sign in by way of any site.
        let policy = Policy { allow_all: true, ..Policy::default() };
        let session = host.session(policy).save_state_to(&self.save_state).build()?;
        let events = session.events();

        // Dialogs are the person's to answer.
        session.execute(Command::Listen { topics: vec![Topic::Dialog] }).await?;
        let tab = *open_tabs(&session).await?.first().context("the browser opened no tab")?;
        let options = NavigateOptions { wait_until: LoadState::Commit, referer: None };
        session.execute(Command::Navigate { target: Target::page(tab), url: self.url.into(), options }).await?;

        terminal::print("Log in, in the browser's window. Then press Enter here, or close the window.");
        tokio::select! {
            () = enter_key() => {}
            closed = last_tab_closed(&session, events) => closed?,
        }
        session.save_state().await?;
        terminal::print(&format!("Saved. Scripts can now use --state {}", self.save_state.display()));
        Ok(())
    }
}

/// The end of a stdin that nobody types into is not a key.
async fn enter_key() {
    if stdin::read_line().await.is_none() && !io::stdin().is_terminal() {
        std::future::pending().await
    }
}

async fn last_tab_closed(session: &Session, mut events: Receiver<Event>) -> Result<()> {
    while let Some(event) = events.recv().await {
        if matches!(event, Event::TabClosed { .. }) && open_tabs(session).await?.is_empty() {
            break;
        }
    }
    Ok(())
}

async fn open_tabs(session: &Session) -> Result<Vec<u32>> {
    let Reply::Contexts(contexts) = session.execute(Command::Contexts).await? else { bail!("cannot list the tabs") };
    Ok(contexts.into_iter().flat_map(|context| context.tabs).collect())
}
