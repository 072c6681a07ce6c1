//! The operations through the library, with no guest. `run.mjs` starts this, and explains its input and output.

use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabwarden::command::{Action, Event, Id, Property, Target};
use tabwarden::{Command, Host, Policy, Reply, Session};
use tokio::sync::mpsc::Receiver;

#[derive(Deserialize)]
struct Input {
    url: String,
    rows: u32,
    rounds: u32,
    names: Vec<String>,
}

struct Page {
    session: Session,
    events: Receiver<Event>,
    tab: Id,
}

#[tokio::main]
async fn main() -> Result<()> {
    let Input { url, rows, rounds, names } = serde_json::from_str(&std::env::args().nth(1).context("no input")?)?;
    let policy = Policy { allow: vec!["127.0.0.1".parse()?], out: Some(".".into()), ..Policy::default() };
    let session = Host::builder().build()?.session(policy).build()?;
    let Reply::Tabs(tabs) = session.execute(Command::Tabs).await? else { bail!("no tabs") };
    let mut page = Page { events: session.events(), session, tab: tabs[0].id };
    let mut results = Map::new();
    for name in names {
        page.send(Command::Navigate { target: page.at(""), url: url.clone(), options: Default::default() }).await?;
        let (mut times, mut value) = (Vec::new(), Value::Null);
        for round in 0..=rounds {
            let started = Instant::now();
            value = page.operate(&name, round * (rows - 1) / rounds).await?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        results.insert(name, json!({ "times": times, "value": value }));
    }
    println!("{}", Value::Object(results));
    Ok(())
}

impl Page {
    async fn operate(&mut self, name: &str, row: u32) -> Result<Value> {
        let (page, click) = (self.at(""), Action::Click { options: Default::default() });
        let query = |target, limit| Command::Query { target, property: Property::InnerText, limit };
        match name {
            "role" => {
                self.act(&format!("role=button[name=\"Void {row}\"]"), click).await?;
                self.get("output", Property::InnerText).await
            }
            "text" => self.get(&format!("text=Memo {row}."), Property::InnerText).await,
            "loop" => {
                let count = self.send(query(self.at("td a"), Some(0))).await?.as_u64().context("no count")?;
                let mut texts = Vec::new();
                for nth in count - 20..count {
                    texts.push(self.get(&format!("td a >> nth={nth}"), Property::InnerText).await?);
                }
                Ok(texts.into())
            }
            "fill" | "keys" => {
                let fill = Action::Fill { text: format!("Paid {row}"), append: false, force: false };
                let keys = Action::Type { text: "Paid late.".into(), delay: 0.0 };
                self.act("label=\"Note\"i", if name == "fill" { fill } else { keys }).await?;
                self.get("textarea", Property::Value).await
            }
            "snapshot" => self.send(Command::Snapshot { target: page, options: Default::default() }).await,
            "markdown" => self.send(Command::Markdown { target: page, range: Default::default() }).await,
            "screenshot" => self.send(Command::Screenshot { target: page, options: Default::default() }).await,
            "results" => self.send(query(self.at("td"), None)).await,
            "download" => {
                self.act("#export", click).await?;
                loop {
                    if let Event::Download { download, .. } = self.events.recv().await.context("no download")? {
                        return self.send(Command::SaveDownload { download, path: None }).await;
                    }
                }
            }
            _ => bail!("no operation is called {name}"),
        }
    }

    fn at(&self, selector: &str) -> Target {
        Target::new(self.tab, selector)
    }

    async fn act(&self, selector: &str, action: Action) -> Result<Value> {
        self.send(Command::Act { target: self.at(selector), action }).await
    }

    async fn get(&self, selector: &str, property: Property) -> Result<Value> {
        self.send(Command::Get { target: self.at(selector), property }).await
    }

    /// Gives as much of the reply as is checked.
    async fn send(&self, command: Command) -> Result<Value> {
        Ok(match self.session.execute(command).await? {
            Reply::Text(text) => text.into(),
            Reply::Excerpt(excerpt) => excerpt.text.into(),
            Reply::Bytes(image) => str::from_utf8(&image.0[1..4])?.into(),
            Reply::Matches(matches) if matches.values.is_empty() => matches.count.into(),
            Reply::Matches(matches) => Vec::from_iter(matches.values.into_iter().flatten()).join("\n").into(),
            _ => Value::Null,
        })
    }
}
