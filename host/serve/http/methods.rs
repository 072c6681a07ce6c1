//! The HTTP commands that are not `browser_*` tools.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::command::{
    Action, Code, Command, Effect, Error, Excerpt, Link, PointerOptions, Property, Range, Reply, Result,
    SnapshotOptions, Target,
};
use crate::serve::agent::{Agent, payload};
use crate::serve::parts::head;
use crate::serve::report::Report;
use crate::serve::tool::{Operation, Tool};
use crate::serve::tools::{Navigate, list_tabs};

/// Clients take a text of exactly this many UTF-16 units to have been cut.
const TEXT_LIMIT: u32 = 20_000;
const LINK_TEXT_LIMIT: u32 = 80;

pub(super) static METHODS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    vec![
        Tool::of::<Navigate>().named("go_to_url"),
        Tool::of::<Navigate>().named("navigate"),
        Tool::of::<ExtractStructuredData>(),
        Tool::of::<GetBrowserState>(),
        Tool::of::<ClickElementByIndex>(),
        Tool::of::<InputText>(),
        Tool::of::<GetFormState>(),
        Tool::of::<ListFrames>(),
    ]
});

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ExtractStructuredData {
    query: Option<String>,
    #[serde(default)]
    extract_links: bool,
    #[serde(default)]
    offset: u32,
}

impl Operation for ExtractStructuredData {
    const NAME: &str = "extract_structured_data";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = Target::page(agent.tab().await?);
        let get = Command::Get { target: target.clone(), property: Property::InnerText };
        let cut = |whole: &Reply| {
            let whole = payload!(Text, whole).clone().unwrap_or_default();
            let part = Excerpt::of(whole, Range { offset: self.offset, limit: Some(TEXT_LIMIT) });
            Ok(Report::new("Read the page.")
                .with("query", self.query)
                .quoting("text", part.text)
                .with("truncated", part.next_offset.is_some())
                .with("length", part.length)
                .with("nextOffset", part.next_offset))
        };
        let report = agent.read_part(get, self.offset, cut).await?;
        if !self.extract_links {
            return Ok(report);
        }
        let links = payload!(Links, agent.execute(Command::Links { target }).await?);
        let shorten = |link: Link| Link { text: head(link.text, LINK_TEXT_LIMIT).text, ..link };
        Ok(report.quoting("links", Vec::from_iter(links.into_iter().map(shorten))))
    }
}

#[derive(Deserialize, JsonSchema)]
struct GetBrowserState {}

impl Operation for GetBrowserState {
    const NAME: &str = "get_browser_state";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        // A snapshot escapes whatever in a page's own text looks like this.
        static REF: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[(ref=e[0-9]+)\]").expect("the pattern is valid"));
        let (report, page) = (Report::new("Outlined the page."), Target::page(agent.tab().await?));
        let (report, snapshot) = agent.outline(report, page, SnapshotOptions::default()).await?;
        let mut refs = Vec::new();
        let text = REF.replace_all(&snapshot.text, |found: &Captures| {
            refs.push(found[1].to_owned());
            format!("[{}]", refs.len() - 1)
        });
        *agent.indexed.lock() = refs;
        Ok(report.quoting("tabs", list_tabs(agent).await?).quoting("text", text))
    }
}

#[derive(Deserialize, JsonSchema)]
struct ClickElementByIndex {
    index: usize,
}

impl Operation for ClickElementByIndex {
    const NAME: &str = "click_element_by_index";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        act(agent, self.index, Action::Click { options: PointerOptions::default() }).await
    }
}

#[derive(Deserialize, JsonSchema)]
struct InputText {
    index: usize,
    text: String,
}

impl Operation for InputText {
    const NAME: &str = "input_text";
    const EFFECT: Effect = Effect::Input;

    async fn run(self, agent: &Agent) -> Result<Report> {
        act(agent, self.index, Action::Fill { text: self.text, append: false, force: false }).await
    }
}

async fn act(agent: &Agent, index: usize, action: Action) -> Result<Report> {
    let selector = agent.indexed.lock().get(index).cloned();
    let selector =
        selector.ok_or_else(|| Error::new(Code::Stale, format!("the last get_browser_state gave no index {index}")))?;
    let acted = agent.execute(Command::Act { target: Target::new(agent.tab().await?, selector), action }).await;
    acted.map_err(|error| match error.code {
        Code::Stale => error.note(format_args!("index {index} is from an outdated state: call get_browser_state")),
        _ => error,
    })?;
    Ok(Report::new("Acted.").with("index", index))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct GetFormState {
    selector: Option<String>,
    #[serde(default)]
    include_hidden: bool,
}

impl Operation for GetFormState {
    const NAME: &str = "get_form_state";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = Target::new(agent.tab().await?, self.selector.unwrap_or_default());
        let form = payload!(Form, agent.execute(Command::Form { target, include_hidden: self.include_hidden }).await?);
        let report = Report::new("Read the form.").with("count", form.fields.len());
        Ok(report.quoting("fields", form.fields).quoting("errors", form.errors))
    }
}

#[derive(Deserialize, JsonSchema)]
struct ListFrames {}

impl Operation for ListFrames {
    const NAME: &str = "list_frames";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let frames = payload!(Frames, agent.execute(Command::Frames { tab: agent.tab().await? }).await?);
        let parent_of = |index: &usize| frames.iter().position(|frame| Some(frame.id) == frames[*index].parent);
        let listed = frames.iter().enumerate().map(|(index, frame)| {
            json!({
                "index": index,
                "url": frame.url,
                "name": frame.name,
                "isMain": frame.parent.is_none(),
                "parentIndex": parent_of(&index),
                "depth": std::iter::successors(parent_of(&index), parent_of).count(),
            })
        });
        Ok(Report::new("Listed the frames.").quoting("frames", Vec::from_iter(listed)))
    }
}
