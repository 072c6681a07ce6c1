//! Tools that send input.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::target::{Element, filled, name_of};
use crate::command::{
    self, Action, Button, Choice, Command, Effect, Error, Id, KeyInput, Point, PointerOptions, Result, Target,
};
use crate::serve::agent::{Agent, payload};
use crate::serve::parts::{OUTLINE_LIMIT, head, whole_lines, with_part};
use crate::serve::report::Report;
use crate::serve::tool::Operation;

/// Click an element.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Click {
    #[serde(flatten)]
    element: Element,
    #[serde(default)]
    #[schemars(with = "Option<String>", extend("enum" = ["left", "right", "middle"]))]
    button: Button,
    #[schemars(range(min = 1, max = 3))]
    click_count: Option<u8>,
}

impl Operation for Click {
    const NAME: &str = "browser_click";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let options = PointerOptions { button: self.button, click_count: self.click_count, ..Default::default() };
        act(agent, self.element.required(agent).await?, Action::Click { options }, "Clicked").await
    }
}

/// Put text in a field.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Type {
    #[serde(flatten)]
    element: Element,
    text: String,
    /// Default true; false appends
    clear: Option<bool>,
}

impl Operation for Type {
    const NAME: &str = "browser_type";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        act(agent, self.element.required(agent).await?, fill(self.text, self.clear), "Typed into").await
    }
}

/// Press a key, in an element or wherever the focus is.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Press {
    #[serde(flatten)]
    element: Element,
    /// A key or chord: Enter, ArrowDown, Control+a
    key: String,
}

impl Operation for Press {
    const NAME: &str = "browser_press";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let (target, key) = (self.element.or_page(agent).await?, self.key);
        if !target.selector.is_empty() {
            return act(agent, target, Action::Press { key, delay: 0.0 }, "Pressed the key in").await;
        }
        agent.execute(Command::Keyboard { tab: target.tab, input: KeyInput::Press { key, delay: 0.0 } }).await?;
        Ok(Report::new("Pressed the key."))
    }
}

/// Move the pointer over an element.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Hover {
    #[serde(flatten)]
    element: Element,
}

impl Operation for Hover {
    const NAME: &str = "browser_hover";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let action = Action::Hover { options: PointerOptions::default() };
        act(agent, self.element.required(agent).await?, action, "Hovered over").await
    }
}

/// Choose options of a `<select>`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Select {
    #[serde(flatten)]
    element: Element,
    /// Labels or values
    values: Vec<String>,
}

impl Operation for Select {
    const NAME: &str = "browser_select";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let choices = self.values.into_iter().map(|value| Choice { value_or_label: Some(value), ..Choice::default() });
        let action = Action::Select { choices: choices.collect(), force: false };
        act(agent, self.element.required(agent).await?, action, "Chose in").await
    }
}

/// Scroll the page, or an element's content, by pixels. With no dx or dy, bring the element into view.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Scroll {
    #[serde(flatten)]
    element: Element,
    /// Positive is right
    dx: Option<f64>,
    /// Positive is down
    dy: Option<f64>,
}

impl Operation for Scroll {
    const NAME: &str = "browser_scroll";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = self.element.or_page(agent).await?;
        let by = Point { x: self.dx.unwrap_or_default(), y: self.dy.unwrap_or_default() };
        if by != Point::default() {
            act(agent, target, Action::Scroll { by }, "Scrolled").await
        } else if target.selector.is_empty() {
            Err(Error::invalid("give dx or dy, or an element to bring into view"))
        } else {
            act(agent, target, Action::ScrollIntoView, "Scrolled to").await
        }
    }
}

/// Give files to a file input.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Upload {
    #[serde(flatten)]
    element: Element,
    /// In a folder that the user granted
    paths: Vec<PathBuf>,
}

impl Operation for Upload {
    const NAME: &str = "browser_upload";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let files = self.paths.into_iter().map(command::Upload::Path).collect();
        act(agent, self.element.required(agent).await?, Action::Upload { files }, "Gave the files to").await
    }
}

/// Answer an open alert, confirm or prompt dialog.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Dialog {
    accept: bool,
    /// The answer to a prompt
    text: Option<String>,
    /// Default: the active tab
    tab_id: Option<Id>,
}

impl Operation for Dialog {
    const NAME: &str = "browser_dialog";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let tab = self.tab_id.unwrap_or(agent.tab().await?);
        agent.execute(Command::Dialog { tab, accept: self.accept, text: self.text }).await?;
        Ok(Report::new(if self.accept { "Accepted the dialog." } else { "Dismissed the dialog." }))
    }
}

/// Take a snapshot, then click, type or press, with no other input between. The snapshot is from before the action.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Batch {
    action: Step,
    #[serde(flatten)]
    element: Element,
    /// For type
    text: Option<String>,
    /// For type; default true
    clear: Option<bool>,
    /// For press
    key: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Step {
    Click,
    Type,
    Press,
}

impl Operation for Batch {
    const NAME: &str = "browser_batch";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let has_text = filled(&self.text).is_some();
        let (target, action) = match (self.action, self.text, self.key.filter(|key| !key.is_empty())) {
            (Step::Click, _, None) if !has_text => {
                (self.element.required(agent).await?, Action::Click { options: PointerOptions::default() })
            }
            (Step::Type, Some(text), None) => (self.element.required(agent).await?, fill(text, self.clear)),
            (Step::Press, _, Some(key)) if !has_text => {
                (self.element.or_page(agent).await?, Action::Press { key, delay: 0.0 })
            }
            _ => return Err(Error::invalid("type needs text, press needs key, and click takes neither")),
        };
        let report = Report::new(format!("Took a snapshot, then acted on {}.", name_of(&target)));
        let snapshot = payload!(Excerpt, agent.execute(Command::Batch { target, action }).await?);
        let part = whole_lines(head(snapshot.text, OUTLINE_LIMIT));
        let is_cut = part.next_offset.is_some();
        let report = with_part(report, "snapshot", part);
        Ok(if is_cut { report.advise("Do that with browser_snapshot: this tool would act again.") } else { report })
    }
}

fn fill(text: String, clear: Option<bool>) -> Action {
    Action::Fill { text, append: clear == Some(false), force: false }
}

async fn act(agent: &Agent, target: Target, action: Action, done: &str) -> Result<Report> {
    let report = Report::new(format!("{done} {}.", name_of(&target)));
    Ok(match agent.execute(Command::Act { target, action }).await? {
        command::Reply::Texts(chosen) => report.quoting("values", chosen),
        _ => report,
    })
}
