use serde::Deserialize;
use tabwarden_sdk::{Find, Page, Result, ensure_eq, script};

script!(search, tests: [finds_tea]);

#[derive(Deserialize)]
struct Input {
    query: String,
}

/// Gives the names of the products that match the query.
fn search(page: &Page, input: Input) -> Result<Vec<String>> {
    page.goto("/")?;
    page.get_by_label("Product").fill(&input.query)?;
    page.get_by_role("button", "Search").click()?;
    page.get_by_role("status", "").wait_for("visible")?;
    Ok(page.get_by_role("listitem", "").all_inner_texts()?)
}

fn finds_tea(page: &Page) -> Result<()> {
    let found = search(page, Input { query: "tea".into() })?;
    ensure_eq!(found, ["Green tea", "Black tea"]);
    Ok(())
}
