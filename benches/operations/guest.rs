//! The operations in a Rust guest. `run.mjs` builds and starts this, and explains its input and output.

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tabwarden_sdk::wit::events::{self, Event, Ready};
use tabwarden_sdk::wit::{files, read};
use tabwarden_sdk::{Error, Find, Page, Result, exact, script};

script!(time_all);

#[derive(Deserialize)]
struct Input {
    url: String,
    rows: u32,
    rounds: u32,
    names: Vec<String>,
}

fn time_all(page: &Page, Input { url, rows, rounds, names }: Input) -> Result<Map<String, Value>> {
    let mut results = Map::new();
    for name in names {
        page.goto(&url)?;
        let (mut times, mut value) = (Vec::new(), Value::Null);
        for round in 0..=rounds {
            let started = Instant::now();
            value = operate(page, &name, round * (rows - 1) / rounds)?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        results.insert(name, json!({ "times": times, "value": value }));
    }
    Ok(results)
}

fn operate(page: &Page, name: &str, row: u32) -> Result<Value, Error> {
    Ok(match name {
        "role" => {
            page.get_by_role("button", exact(&format!("Void {row}"))).click()?;
            page.locator("output").inner_text()?.into()
        }
        "text" => page.get_by_text(&format!("Memo {row}.")).inner_text()?.into(),
        "loop" => {
            let links = page.locator("td a");
            let count = links.count()? as i32;
            (count - 20..count).map(|nth| links.nth(nth).inner_text()).collect::<Result<_, _>>()?
        }
        "fill" => {
            page.get_by_label("Note").fill(&format!("Paid {row}"))?;
            page.locator("textarea").input_value()?.into()
        }
        "keys" => {
            page.get_by_label("Note").press_sequentially("Paid late.")?;
            page.locator("textarea").input_value()?.into()
        }
        "snapshot" => read::snapshot(page.tab(), "", &[]).wait()?.text.into(),
        "markdown" => page.document().markdown()?.into(),
        "screenshot" => String::from_utf8_lossy(&page.document().screenshot()?[1..4]).into(),
        "results" => page.locator("td").all_inner_texts()?.join("\n").into(),
        "download" => {
            page.locator("#export").click()?;
            loop {
                if let Ready::Event(Event::Download(began)) = events::next(None) {
                    break files::save_download(began.download, None, &[]).wait()?.into();
                }
            }
        }
        _ => Value::Null,
    })
}
