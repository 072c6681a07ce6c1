//! Tools that open pages.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Command, Effect, HistoryStep, Id, LoadState, NavigateOptions, Result, Target};
use crate::serve::agent::{Agent, payload};
use crate::serve::report::Report;
use crate::serve::tool::Operation;

/// Open a URL in the active tab.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(in crate::serve) struct Navigate {
    url: String,
    #[serde(default)]
    #[schemars(with = "Option<String>", extend("enum" = ["load", "domcontentloaded", "networkidle"]))]
    wait_until: LoadState,
}

impl Navigate {
    pub(super) fn to(url: &str) -> Self {
        Self { url: url.into(), wait_until: LoadState::Load }
    }

    pub(super) async fn in_tab(self, agent: &Agent, tab: Id) -> Result<Report> {
        let options = NavigateOptions { wait_until: self.wait_until, referer: None };
        arrive(agent, tab, Command::Navigate { target: Target::page(tab), url: self.url, options }).await
    }
}

impl Operation for Navigate {
    const NAME: &str = "browser_navigate";
    const EFFECT: Effect = Effect::Navigate;

    async fn run(self, agent: &Agent) -> Result<Report> {
        self.in_tab(agent, agent.tab_or_new().await?).await
    }
}

/// Go back or forward in the active tab, or reload it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct History {
    #[schemars(with = "String", extend("enum" = ["back", "forward", "reload"]))]
    action: HistoryStep,
}

impl Operation for History {
    const NAME: &str = "browser_history";
    const EFFECT: Effect = Effect::Navigate;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let tab = agent.tab().await?;
        arrive(agent, tab, Command::History { tab, step: self.action, wait_until: LoadState::Load }).await
    }
}

async fn arrive(agent: &Agent, tab: Id, command: Command) -> Result<Report> {
    let navigated = payload!(Navigated, agent.session.execute(command).await?);
    let status = navigated.response.map(|response| response.status);
    let summary = match status {
        Some(status @ 400..) => format!("Navigated, and the server answered with the error status {status}."),
        _ => "Navigated.".into(),
    };
    Ok(agent.describe(Report::new(summary).quoting("url", navigated.url).with("status", status), tab).await)
}
