//! Searches a site, and gives the links that it finds.
//!
//! ```sh
//! tabwarden run "$(./build.sh)" --serve site --input '{"url": "/", "query": "tea"}'
//! ```

use serde_json::{Value, json};
use tabwarden::browser::events::{self, Ready};
use tabwarden::browser::types::{self, Error, Link};
use tabwarden::browser::{input, log, navigate, read};

wit_bindgen::generate!({ path: "../../wit", world: "script" });

struct Search;

export!(Search);

impl Guest for Search {
    fn run(input: String) -> Result<String, String> {
        let input: Value = serde_json::from_str(&input).map_err(|error| error.to_string())?;
        let (Some(url), Some(query)) = (input["url"].as_str(), input["query"].as_str()) else {
            return Err(r#"the input must be {"url": …, "query": …}"#.into());
        };
        // An error that quotes the host's keeps its code, so a denial still gives exit status 3.
        let links = search(url, query).map_err(|error| error.message)?;
        Ok(Value::from_iter(links.iter().map(|link| json!({ "name": link.text, "url": link.href }))).to_string())
    }
}

fn search(url: &str, query: &str) -> Result<Vec<Link>, Error> {
    let tab = read::tabs().wait()?[0].id;
    navigate::open(tab, url, &[]).wait()?;
    log::write("info", &format!("searching for {query}"));
    input::fill(tab, "role=searchbox", query, &[]).wait()?;
    input::click(tab, r#"role=button[name="Search"]"#, &[]).wait()?;

    // The search ends in one of two ways, so wait for both. The loser is cancelled when it is dropped.
    let patience = [("timeout".to_owned(), types::Value::Number(20_000.0))];
    let found = read::wait_for(tab, "#results", "visible", &patience);
    let nothing = read::wait_for(tab, "text=Nothing found", "visible", &patience);
    if next_to_end() == nothing.id() {
        return nothing.wait().map(|()| Vec::new());
    }
    found.wait()?;
    read::links(tab, "#results", &[]).wait()
}

fn next_to_end() -> u32 {
    loop {
        if let Ready::Ended(id) = events::next(None) {
            return id;
        }
    }
}
