//! `--junit`: the results as the XML that CI systems read.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::report::{Finished, Status, Tally};
use crate::policy::printable;

/// Opens the file before any test runs, so that no earlier run's results are left in it.
pub fn create(path: &Path) -> Result<File> {
    let cannot = || format!("cannot write the JUnit file {}", path.display());
    // A spec's path lands here when the flag's own value is forgotten.
    let held = if path.is_file() { fs::read(path).with_context(cannot)? } else { Vec::new() };
    ensure!(held.trim_ascii().first().is_none_or(|&first| first == b'<'), "{}: it holds something else", cannot());
    path.parent().map(fs::create_dir_all).transpose().with_context(cannot)?;
    File::create(path).with_context(cannot)
}

/// One `testsuite` for each file.
pub fn document(results: &[Finished], time: Duration) -> String {
    let suites: String = results.chunk_by(|previous, test| previous.file == test.file).map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{suites}</testsuites>\n",
        totals(results, time)
    )
}

fn suite(tests: &[Finished]) -> String {
    let totals = totals(tests, tests.iter().map(|test| test.time).sum());
    let cases: String = tests.iter().map(case).collect();
    format!("  <testsuite name=\"{}\" {totals}>\n{cases}  </testsuite>\n", escape(&tests[0].file))
}

fn totals(tests: &[Finished], time: Duration) -> String {
    let (count, Tally { failed, skipped, .. }, seconds) = (tests.len(), Tally::of(tests), time.as_secs_f64());
    format!(r#"tests="{count}" failures="{failed}" errors="0" skipped="{skipped}" time="{seconds:.3}""#)
}

fn case(test: &Finished) -> String {
    let verdict = match &test.status {
        Status::Passed => String::new(),
        Status::Skipped => "<skipped/>".into(),
        Status::Failed(details) => {
            let headline = details.lines().next().unwrap_or_default();
            format!(r#"<failure message="{}">{}</failure>"#, escape(headline), escape(details))
        }
    };
    let log =
        if test.log.is_empty() { String::new() } else { format!("<system-out>{}</system-out>", escape(&test.log)) };
    let (name, file, seconds) = (escape(&test.name), escape(&test.file), test.time.as_secs_f64());
    format!("    <testcase name=\"{name}\" classname=\"{file}\" time=\"{seconds:.3}\">{verdict}{log}</testcase>\n")
}

/// XML has no way to write most control characters, or the last two of the first plane.
fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
