//! Searches a site, where the search ends in one of two ways, and gives the links that it finds.
//!
//! ```sh
//! tabwarden run "$(./build.sh race)" --serve site --input '{"url": "/", "query": "tea"}'
//! ```

use serde::Deserialize;
use serde_json::{Value, json};
use tabwarden_sdk::{Find, Page, Result, log, race, script};

script!(search);

#[derive(Deserialize)]
struct Input {
    url: String,
    query: String,
}

fn search(page: &Page, Input { url, query }: Input) -> Result<Vec<Value>> {
    page.goto(&url)?;
    log(format!("searching for {query}"));
    page.get_by_label("Product").fill(&query)?;
    page.get_by_role("button", "Search").click()?;

    let (results, nothing) = (page.locator("#results"), page.get_by_text("Nothing found"));
    let links = match race([results.start_wait_for("visible"), nothing.start_wait_for("visible")])? {
        (0, ()) => results.links()?,
        _ => Vec::new(),
    };
    Ok(links.iter().map(|link| json!({ "name": link.text, "url": link.href })).collect())
}
