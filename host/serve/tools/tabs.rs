//! Tools that list and arrange tabs and contexts.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Navigate;
use super::target::filled;
use crate::command::{Command, Effect, Id, Outcome, Result, TabInfo};
use crate::serve::agent::{Agent, contexts};
use crate::serve::report::Report;
use crate::serve::tool::Operation;

/// List the active context's tabs.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Tabs {}

impl Operation for Tabs {
    const NAME: &str = "browser_tabs";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let tabs = list_tabs(agent).await?;
        Ok(Report::new(format!("Open tabs: {}.", tabs.len())).quoting("tabs", tabs))
    }
}

/// Open a tab, and select it.
#[derive(Deserialize, JsonSchema)]
pub(in crate::serve) struct NewTab {
    url: Option<String>,
}

impl Operation for NewTab {
    const NAME: &str = "browser_new_tab";
    const EFFECT: Effect = Effect::Arrange;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let before = agent.tab().await.ok();
        let tab = agent.new_tab().await?;
        let Some(url) = filled(&self.url) else { return standing(agent, "Opened a blank tab.").await };
        match Navigate::to(url).in_tab(agent, tab).await {
            Ok(report) => Ok(report.with("tabId", tab)),
            // An error that says that nothing happened must leave no tab behind.
            Err(error) if error.outcome == Outcome::NotStarted => {
                let undo = [Some(Command::CloseTab { tab }), before.map(|tab| Command::SelectTab { tab })];
                for command in undo.into_iter().flatten() {
                    agent.execute(command).await?;
                }
                Err(error)
            }
            Err(error) => Ok(Report::from(error).with("tabId", tab)),
        }
    }
}

/// Make a tab the active one. Its refs work again.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SelectTab {
    tab_id: Id,
}

impl Operation for SelectTab {
    const NAME: &str = "browser_select_tab";
    const EFFECT: Effect = Effect::Arrange;

    async fn run(self, agent: &Agent) -> Result<Report> {
        agent.execute(Command::SelectTab { tab: self.tab_id }).await?;
        standing(agent, "Selected the tab.").await
    }
}

/// Close a tab, by default the active one. Another becomes active.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct CloseTab {
    tab_id: Option<Id>,
}

impl Operation for CloseTab {
    const NAME: &str = "browser_close_tab";
    const EFFECT: Effect = Effect::Arrange;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let tab = match self.tab_id {
            Some(tab) => tab,
            None => agent.tab().await?,
        };
        agent.execute(Command::CloseTab { tab }).await?;
        standing(agent, format!("Closed tab {tab}. This is what is active now.")).await
    }
}

/// List the contexts, each with its active tab.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Contexts {}

impl Operation for Contexts {
    const NAME: &str = "browser_contexts";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let (contexts, tabs) = (contexts(&agent.session).await?, agent.tabs().await?);
        let listed = contexts.iter().map(|context| {
            let tab = tabs.iter().find(|tab| Some(tab.id) == context.active_tab).map(describe_tab);
            json!({ "contextId": context.id, "active": context.active, "tabCount": context.tabs.len(), "activeTab": tab })
        });
        Ok(Report::new(format!("Open contexts: {}.", contexts.len())).quoting("contexts", Vec::from_iter(listed)))
    }
}

/// Open a context with a blank tab, and select it. Contexts share no cookies or storage.
#[derive(Deserialize, JsonSchema)]
pub(in crate::serve) struct NewContext {}

impl Operation for NewContext {
    const NAME: &str = "browser_new_context";
    const EFFECT: Effect = Effect::Arrange;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let context = agent.new_context().await?;
        if let Err(error) = agent.session.execute(Command::NewTab { context }).await {
            agent.execute(Command::CloseContext { context }).await?;
            return Err(error);
        }
        standing(agent, "Opened a context.").await
    }
}

/// Make a context the active one, with its active tab and refs.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SelectContext {
    context_id: Id,
}

impl Operation for SelectContext {
    const NAME: &str = "browser_select_context";
    const EFFECT: Effect = Effect::Arrange;

    async fn run(self, agent: &Agent) -> Result<Report> {
        agent.execute(Command::SelectContext { context: self.context_id }).await?;
        standing(agent, "Selected the context.").await
    }
}

/// Close a context and its tabs. Another becomes active.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct CloseContext {
    context_id: Id,
}

impl Operation for CloseContext {
    const NAME: &str = "browser_close_context";
    const EFFECT: Effect = Effect::Arrange;

    async fn run(self, agent: &Agent) -> Result<Report> {
        agent.execute(Command::CloseContext { context: self.context_id }).await?;
        standing(agent, format!("Closed context {}. This is what is active now.", self.context_id)).await
    }
}

/// Close the browser, with all its tabs and cookies. The next call opens a new one.
#[derive(Deserialize, JsonSchema)]
pub(in crate::serve) struct Close {}

impl Operation for Close {
    const NAME: &str = "browser_close";
    const EFFECT: Effect = Effect::Arrange;

    async fn run(self, agent: &Agent) -> Result<Report> {
        agent.close().await?;
        Ok(Report::new("Closed the browser."))
    }
}

/// The active context's tabs.
pub(in crate::serve) async fn list_tabs(agent: &Agent) -> Result<Vec<Value>> {
    let context = agent.context().await?.map(|context| context.id);
    Ok(agent.tabs().await?.iter().filter(|tab| Some(tab.context) == context).map(describe_tab).collect())
}

fn describe_tab(tab: &TabInfo) -> Value {
    json!({ "tabId": tab.id, "url": tab.url, "title": tab.title, "active": tab.active })
}

/// A report of which context and tab are active.
async fn standing(agent: &Agent, summary: impl Into<String>) -> Result<Report> {
    let context = agent.context().await?;
    let tab = context.as_ref().and_then(|context| context.active_tab);
    let report = Report::new(summary).with("contextId", context.map(|context| context.id)).with("tabId", tab);
    Ok(match tab {
        Some(tab) => agent.describe(report, tab).await,
        None => report.advise("No tab is open: navigating opens one."),
    })
}
