//! Tools that read a page.

use std::num::NonZeroU32;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::target::{Element, filled, name_of};
use crate::command::{
    Command, Effect, Error, Excerpt, Property, Range, Reply, Result, SnapshotOptions, State, Table, Target,
};
use crate::serve::agent::{Agent, payload};
use crate::serve::parts::{OUTLINE_LIMIT, TEXT_LIMIT, fitting, head, whole_lines, with_part, with_rest};
use crate::serve::report::Report;
use crate::serve::tool::Operation;

const SAMPLES: u32 = 5;
/// A wait for no time at all still has to look once.
const SHORTEST_WAIT: Duration = Duration::from_millis(250);

/// Outline the page or one element: its visible text, structure and field values, with a ref on each interactive
/// element. The best way to see a page.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Snapshot {
    #[serde(flatten)]
    element: Element,
    /// Only the elements with refs
    #[serde(default)]
    interactive: bool,
    /// Only the lines that went (-) or came (+) since the last snapshot of the same scope
    #[serde(default)]
    changes: bool,
    /// The nextOffset of the last part
    #[serde(default)]
    offset: u32,
}

impl Operation for Snapshot {
    const NAME: &str = "browser_snapshot";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let Self { element, interactive, changes, offset } = self;
        let target = element.or_page(agent).await?;
        let report = Report::new(format!("Outlined {}.", name_of(&target)));
        let options =
            SnapshotOptions { interactive, changes, offset, limit: Some(OUTLINE_LIMIT), ..SnapshotOptions::default() };
        let (report, snapshot) = agent.outline(report, target, options).await?;
        Ok(with_part(report, "snapshot", whole_lines(snapshot)))
    }
}

/// Get the ref of the element that a selector matches.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Find {
    selector: String,
    /// Which match, from 1
    nth: Option<NonZeroU32>,
}

impl Operation for Find {
    const NAME: &str = "browser_find";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = Element::matching(self.selector, self.nth).required(agent).await?;
        let report = Report::new(format!("Found {}.", name_of(&target)));
        Ok(report.with("ref", payload!(Text, agent.execute(Command::Find { target }).await?)))
    }
}

/// Read the visible text of the page or one element.
#[derive(Deserialize, JsonSchema)]
pub(super) struct GetText {
    #[serde(flatten)]
    element: Element,
    /// The nextOffset of the last part
    #[serde(default)]
    offset: u32,
}

impl Operation for GetText {
    const NAME: &str = "browser_get_text";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        Format::Text.read(agent, self.element.or_page(agent).await?, self.offset).await
    }
}

/// Count a selector's matches now, with the text of the first 5.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Query {
    selector: String,
}

impl Operation for Query {
    const NAME: &str = "browser_query";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = Element::matching(self.selector, None).required(agent).await?;
        let query = Command::Query { target, property: Property::InnerText, limit: Some(SAMPLES) };
        let matches = payload!(Matches, agent.execute(query).await?);
        let cut = |text: Option<String>| head(text.unwrap_or_default(), TEXT_LIMIT / SAMPLES);
        let samples: Vec<_> = matches.values.into_iter().map(cut).collect();
        let mut report = Report::new(format!("Matches: {}.", matches.count)).with("count", matches.count);
        if samples.iter().any(|sample| sample.next_offset.is_some()) {
            report = report.with("truncated", true).advise("A sample was cut: browser_get_text reads all of it.");
        }
        Ok(report.quoting("samples", Vec::from_iter(samples.into_iter().map(|sample| sample.text))))
    }
}

/// Read the page or one element as Markdown, text, links with their URLs, tables as rows, or form fields with their
/// values and errors.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Extract {
    /// Default markdown
    format: Option<Format>,
    /// In place of format: a JSON Schema for the user's model to fill in. Needs the user's --allow-model
    schema: Option<Map<String, Value>>,
    /// With schema: what to look for
    prompt: Option<String>,
    #[serde(flatten)]
    element: Element,
    /// The nextOffset of the last part
    #[serde(default)]
    offset: u32,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Markdown,
    Text,
    Links,
    Tables,
    Form,
}

impl Operation for Extract {
    const NAME: &str = "browser_extract";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let (target, prompt) = (self.element.or_page(agent).await?, filled(&self.prompt).map(str::to_owned));
        let Some(schema) = self.schema.filter(|schema| !schema.is_empty()) else {
            if prompt.is_some() {
                return Err(Error::invalid("prompt needs a schema"));
            }
            return self.format.unwrap_or_default().read(agent, target, self.offset).await;
        };
        if self.format.is_some() || self.offset > 0 {
            return Err(Error::invalid("a schema is filled in from the whole text, so it takes no format or offset"));
        }
        let report = Report::new(format!("A model read {}.", name_of(&target)));
        let extract = Command::Extract { target, schema: Some(schema.into()), prompt };
        let extracted = payload!(Extracted, agent.session.execute(extract).await?);
        Ok(report.quoting("value", extracted.value).quoting("url", extracted.url))
    }
}

impl Format {
    async fn read(self, agent: &Agent, target: Target, offset: u32) -> Result<Report> {
        let report = Report::new(format!("Read {}.", name_of(&target)));
        let read = match self {
            Format::Markdown => Command::Markdown { target, range: Range::default() },
            Format::Text => Command::Text { target, range: Range::default() },
            Format::Links => Command::Links { target },
            Format::Tables => Command::Tables { target },
            Format::Form => Command::Form { target, include_hidden: false },
        };
        agent.read_part(read, offset, |whole| self.cut(report, whole, offset)).await
    }

    fn cut(self, report: Report, whole: &Reply, offset: u32) -> Result<Report> {
        let part_of = |whole: &Excerpt| Excerpt::of(whole.text.clone(), Range { offset, limit: Some(TEXT_LIMIT) });
        Ok(match self {
            Format::Markdown => with_part(report, "markdown", whole_lines(part_of(payload!(Excerpt, whole)))),
            Format::Text => with_part(report, "text", part_of(payload!(Excerpt, whole))),
            Format::Links => {
                let (links, rest) = fitting(payload!(Links, whole), offset);
                with_rest(report.quoting("links", links), rest)
            }
            Format::Tables => {
                let (tables, rest) = rows_from(payload!(Tables, whole), offset);
                with_rest(report.quoting("tables", tables), rest)
            }
            Format::Form => {
                let form = payload!(Form, whole);
                let (fields, rest) = fitting(&form.fields, offset);
                with_rest(report.quoting("fields", fields).quoting("errors", &form.errors), rest)
            }
        })
    }
}

/// The rows from `offset` on that fit in one result, each under its table's headers. An empty table counts as a row.
fn rows_from(tables: &[Table], offset: u32) -> (Vec<Table>, Option<u32>) {
    let rows = tables
        .iter()
        .enumerate()
        .flat_map(|(index, table)| (0..table.rows.len().max(1)).map(move |row| (index, table.rows.get(row))));
    let (rows, rest) = fitting(rows, offset);
    let parts = rows.chunk_by(|one, next| one.0 == next.0).map(|rows| {
        let Table { caption, headers, .. } = &tables[rows[0].0];
        let rows = rows.iter().filter_map(|(_, row)| row.cloned()).collect();
        Table { caption: caption.clone(), headers: headers.clone(), rows }
    });
    (parts.collect(), rest)
}

/// Wait until an element is in a state. Actions wait by themselves, for up to 10 s.
#[derive(Deserialize, JsonSchema)]
pub(super) struct WaitFor {
    #[serde(flatten)]
    element: Element,
    #[serde(default)]
    #[schemars(with = "Option<String>", extend("enum" = ["visible", "hidden", "attached", "detached"]))]
    state: State,
    /// Seconds; default 30
    #[schemars(range(min = 0, max = 600))]
    timeout: Option<f64>,
}

impl Operation for WaitFor {
    const NAME: &str = "browser_wait_for";
    const EFFECT: Effect = Effect::Read;

    async fn run(self, agent: &Agent) -> Result<Report> {
        let target = self.element.required(agent).await?;
        let report = Report::new(format!("The wait for {} is over.", name_of(&target))).with("state", self.state);
        let wait = Command::WaitFor { target, state: self.state };
        let timeout = self.timeout.map(|seconds| Duration::from_secs_f64(seconds).max(SHORTEST_WAIT));
        agent.session.execute(wait.within(timeout.unwrap_or(Duration::from_secs(30)))).await?;
        Ok(report)
    }
}
