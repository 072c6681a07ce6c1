//! A trace, boiled down to what a report shows.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::wording::{self, pretty, text};
use crate::Result;
use crate::command::Bytes;
use crate::session::read_trace;

#[derive(Default)]
pub struct Story {
    /// The trace's first line.
    pub header: Value,
    /// In the order that they began.
    pub entries: Vec<Entry>,
    pub pictures: BTreeMap<u64, Bytes>,
    /// How often each site was blocked, and why it first was.
    pub blocked: BTreeMap<String, (usize, String)>,
    /// The `end` line, which a run that was killed lacks.
    pub end: Option<Value>,
    pub milliseconds: f64,
}

pub struct Entry {
    pub at: f64,
    pub kind: Kind,
}

pub enum Kind {
    Step(Box<Step>),
    /// A line of the log, or an event. `label` says which.
    Remark {
        label: &'static str,
        text: String,
    },
}

pub struct Step {
    pub number: u64,
    pub milliseconds: f64,
    pub effect: String,
    pub verb: String,
    pub object: String,
    /// A short reply, to show beside the command.
    pub gist: String,
    pub state: State,
    pub error: Option<String>,
    /// Labels and values.
    pub details: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Allowed,
    Denied,
    Failed,
    /// It was about to act when the trace ended.
    Unknown,
}

impl Story {
    pub fn read(path: &Path) -> Result<Self> {
        let mut story = Self::default();
        let mut unfinished = BTreeMap::new();
        for line in read_trace(path)? {
            let line = line?;
            let (at, number) = (line["at"].as_f64().unwrap_or_default(), line["number"].as_u64().unwrap_or_default());
            story.milliseconds = story.milliseconds.max(at);
            match text(&line["type"]) {
                "trace" => story.header = line,
                "intent" => _ = unfinished.insert(number, step(at, number, &line)),
                "command" => {
                    unfinished.remove(&number);
                    story.entries.push(step(at, number, &line));
                }
                "screenshot" => story.pictures.extend(Bytes::deserialize(&line["image"]).map(|image| (number, image))),
                "log" => story.remark(at, "log", wording::cut(text(&line["text"]), wording::LONG)),
                "event" => story.event(at, &line),
                "end" => story.end = Some(line),
                _ => {}
            }
        }
        story.entries.extend(unfinished.into_values());
        story.entries.sort_by(|a, b| a.at.total_cmp(&b.at));
        Ok(story)
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.entries.iter().filter_map(Entry::step)
    }

    fn event(&mut self, at: f64, line: &Value) {
        if line["event"] == "blocked" {
            let site = text(&line["site"]);
            let (times, _) = self.blocked.entry(site.into()).or_insert((0, text(&line["reason"]).into()));
            *times += 1;
            if *times == 1 {
                self.remark(at, "blocked", site.into());
            }
        } else if let Some(words) = wording::event(line) {
            self.remark(at, "page", words);
        }
    }

    fn remark(&mut self, at: f64, label: &'static str, text: String) {
        self.entries.push(Entry { at, kind: Kind::Remark { label, text } });
    }
}

impl Entry {
    pub fn step(&self) -> Option<&Step> {
        match &self.kind {
            Kind::Step(step) => Some(step),
            Kind::Remark { .. } => None,
        }
    }
}

fn step(ended: f64, number: u64, line: &Value) -> Entry {
    let state = match line.get("error") {
        _ if line["type"] == "intent" => State::Unknown,
        Some(error) if error["code"] == "denied" => State::Denied,
        Some(_) => State::Failed,
        None => State::Allowed,
    };
    let details = [
        ("rule", &line["rule"]),
        ("site", &line["site"]),
        ("outcome", &line["error"]["outcome"]),
        ("asked", &line["command"]),
        ("reply", &line["reply"]),
    ];
    let details = details.into_iter().filter(|(_, value)| !value.is_null());
    let (verb, object) = wording::command(&line["command"]);
    let milliseconds = line["ms"].as_f64().unwrap_or_default();
    let step = Step {
        number,
        milliseconds,
        effect: text(&line["effect"]).into(),
        verb,
        object,
        gist: wording::gist(&line["reply"]),
        state,
        error: line.get("error").map(|error| pretty(&error["message"])),
        details: details.map(|(label, value)| (label, pretty(value))).collect(),
    };
    Entry { at: ended - milliseconds, kind: Kind::Step(Box::new(step)) }
}
