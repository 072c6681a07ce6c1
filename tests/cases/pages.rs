//! Pages on which browser automation tends to go wrong. Each folder in `pages/` is one case; see CONTRIBUTING.md.

use std::path::Path;
use std::{env, fs};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{NodeServer, Run, full_chromium, headless_shell, repo};

#[derive(Deserialize)]
struct Case {
    about: String,
    /// Flags that the flow needs beyond `--allow` for its own site.
    #[serde(default)]
    grants: Vec<String>,
    expect: Value,
}

#[test]
fn every_page_is_right_on_the_headless_shell() {
    check_pages(&headless_shell());
}

#[test]
fn every_page_is_right_on_full_chromium() {
    check_pages(&full_chromium());
}

/// Runs every case, or those whose names contain `$CASE`, and reports all that are wrong.
fn check_pages(browser: &Path) {
    let pages = repo("tests/cases/pages");
    let wanted = env::var("CASE").unwrap_or_default();
    let mut names: Vec<_> = fs::read_dir(&pages)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.contains(&wanted))
        .collect();
    names.sort();
    assert!(!names.is_empty(), "no case's name contains {wanted:?}");

    let server = NodeServer::start(repo("tests/cases/serve.mjs"), &[pages.as_os_str()]);
    let faults: Vec<_> = names.iter().filter_map(|name| check(&pages, name, server.port, browser).err()).collect();
    assert!(faults.is_empty(), "{} of {} cases are wrong:\n\n{}", faults.len(), names.len(), faults.join("\n"));
}

fn check(pages: &Path, name: &str, port: u16, browser: &Path) -> Result<(), String> {
    let folder = pages.join(name);
    let Case { about, grants, expect } = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap())
        .map_err(|error| format!("{name}/case.json: {error}\n"))?;
    let at = |host| format!("http://{host}:{port}/{name}/");
    let run = Run::path(folder.join("flow.mjs"))
        .args(["--allow", "127.0.0.1"])
        .args(grants)
        .input(json!({ "base": at("127.0.0.1"), "other": at("localhost") }))
        .browser(browser)
        .finish();
    if run.status.success() && run.value() == expect {
        return Ok(());
    }
    Err(format!("{name}: {about}\nexpected {expect} from {run}"))
}
