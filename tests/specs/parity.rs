//! The same spec files under tabwarden and under Playwright Test.
//!
//! A test's title says how it should end: `fails:`, `skipped:`, or else that it passes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use tempfile::TempDir;

use crate::support::{Run, Site, headless_shell, repo};

/// Each test's name, with the lines in which it logged the order of events, after checking how it ended.
fn read_results(junit: &Path) -> BTreeSet<(String, Vec<String>)> {
    let xml = fs::read_to_string(junit).unwrap();
    let case = Regex::new(r#"(?s)<testcase name="([^"]*)"(.*?)</testcase>"#).unwrap();
    let events = Regex::new(r"events: [^\n<]*").unwrap();
    let results = case.captures_iter(&xml).map(|found| {
        let [name, body] = found.extract().1;
        let has_failed = body.contains("<failure") || body.contains("<error");
        assert_eq!(has_failed, name.contains("fails:"), "{name}: {body}");
        assert_eq!(body.contains("<skipped"), name.contains("skipped:"), "{name}: {body}");
        let log = body.split_once("</system-out>").and_then(|(before, _)| before.split_once("<system-out>"));
        let log = log.map_or("", |(_, log)| log);
        (name.to_owned(), events.find_iter(log).map(|line| line.as_str().to_owned()).collect())
    });
    results.collect()
}

#[test]
fn specs_end_as_they_do_under_playwright_test() {
    let ours = Run::new(["test", "--junit", "results.xml", "--out", "out"]).arg(repo("tests/specs/suite")).finish();
    let ours = read_results(&ours.assert_status(1).folder().join("results.xml"));

    let (site, output) = (Site::folder(repo("tests/specs/suite/fixtures")), TempDir::new().unwrap());
    let playwright = Command::new(repo("node_modules/.bin/playwright"))
        .args(["test", "--config"])
        .arg(repo("tests/specs/suite/playwright.config.js"))
        .env("BASE_URL", site.url(""))
        .env("OUTPUT", output.path())
        .env("TABWARDEN_BROWSER", headless_shell())
        .output()
        .expect("`npm ci` should have installed Playwright Test");
    let results = output.path().join("results.xml");
    assert!(results.exists(), "{playwright:?}");
    assert!(ours.len() > 30, "{ours:?}");
    assert_eq!(ours, read_results(&results));
}
