//! `tabwarden mcp` and `tabwarden serve`, as their clients see them.

#![cfg(feature = "serve")]

mod approvals;
mod client;
mod commands;
mod effects;
mod server;
mod sessionless;
mod tools;

use std::process::Command;

use serde_json::Value;

use crate::support::{Site, cache_dir, headless_shell, repo};

/// The pages in `pages/`, on a site of their own.
fn site() -> Site {
    Site::folder(repo("tests/serve/pages"))
}

/// What the pages' forms and buttons sent to `site`.
fn sent(site: &Site) -> Vec<String> {
    site.paths().into_iter().filter_map(|path| Some(path.strip_prefix("/done.html?")?.to_owned())).collect()
}

#[track_caller]
fn assert_has(value: &Value, part: &str) {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    assert!(text.contains(part), "expected {part:?} in {text}");
}

/// The ref, or index, that follows `label` in a snapshot.
#[track_caller]
fn mark_after(snapshot: &Value, label: &str) -> String {
    let pattern = regex::Regex::new(&format!(r"{}.*?\[(?:ref=)?(e?\d+)\]", regex::escape(label))).unwrap();
    let found = pattern.captures(snapshot.as_str().unwrap());
    found.unwrap_or_else(|| panic!("nothing marks {label} in {snapshot}"))[1].to_owned()
}

#[test]
fn the_official_typescript_client_works_on_stdio_and_over_http() {
    let site = site();
    let server = client::Http::start(&["--ask", &site.host()]);
    let output = Command::new("node")
        .arg(repo("tests/serve/official-client.mjs"))
        .args([env!("CARGO_BIN_EXE_tabwarden"), &site.url(""), &server.url("/mcp"), client::TOKEN])
        .env("TABWARDEN_CACHE", cache_dir())
        .env("TABWARDEN_BROWSER", headless_shell())
        .output()
        .expect("node should be installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(sent(&site), ["name=stdio&size=s", "name=http&size=s"]);
}
