//! `tabwarden inspect`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::policy::printable;
use crate::{Host, Limits, Script};

/// Say the most that a component can ask for, read from its imports
#[derive(Args)]
#[command(after_help = "Example:\n  tabwarden inspect orders.wasm")]
pub struct Inspect {
    /// A .wasm component. It is not run
    component: PathBuf,
}

const PACKAGE: &str = "tabwarden:browser/";

/// The start of a function's name, what such a function does, and the grant that it needs. The first match counts.
const POWERS: &[(&str, &str, &str)] = &[
    ("read.", "read and capture pages, and watch their traffic", "--allow-read SITE"),
    ("navigate.", "open sites, which can carry what it has read, and arrange its tabs", "--allow-read SITE"),
    ("input.request", "send HTTP requests as the logged-in user", "--allow SITE"),
    ("input.rewrite-route", "change the requests that pages send", "--allow SITE"),
    ("input.", "click and type, and so do whatever the logged-in user can", "--allow SITE"),
    ("upload.", "give files to pages", "--allow SITE, and --dir PATH for yours"),
    ("eval.", "run its own code in pages, and so do whatever a page can", "--allow-eval"),
    ("cookies.", "read or change cookies and storage", "--allow-cookies"),
    ("files.read-file", "read files", "--dir PATH"),
    ("files.", "write files", "--out PATH"),
    ("model.", "send what it has read to your model", "--allow-model"),
];

/// Interfaces that have no effect outside the guest, but for its log.
const HARMLESS: &[&str] = &["events.", "log.", "pending.", "runner-exit.", "util."];

const REMARKS: &str = "\
It has no other way to the network, your files or your environment.
Grants that you give for other reasons still count: with --allow-cookies it sees Cookie and Authorization headers
in traffic, and with --allow-clipboard its keys can copy and paste.";

impl Inspect {
    pub async fn execute(self) -> Result<()> {
        let (script, name) = (Script::open(&self.component)?, self.component.display());
        Host::builder().proxy("").build()?.prepare(&script, &Limits::default()).await?;
        let functions = script.host_functions().await.with_context(|| {
            format!("{name} is not a component: JavaScript may ask for anything, so only your policy bounds it")
        })?;
        let powers = match describe(&functions).as_slice() {
            [] => "can ask for nothing in a browser.".to_owned(),
            powers => format!("can at most ask to:\n{}", powers.join("\n")),
        };
        Ok(writeln!(io::stdout(), "{}", printable(&format!("{name} {powers}\n\n{REMARKS}")))?)
    }
}

/// One entry for each power that `functions` give. One that has no words yet is named, never left out.
fn describe(functions: &[String]) -> Vec<String> {
    let mut left: Vec<_> = functions
        .iter()
        // The host's WASI has clocks, randomness and the log, and nothing else.
        .filter(|function| !function.starts_with("wasi:"))
        .map(|function| function.strip_prefix(PACKAGE).unwrap_or(function))
        .filter(|function| !HARMLESS.iter().any(|start| function.starts_with(start)))
        .collect();
    let mut entries = Vec::new();
    for (start, power, grant) in POWERS {
        if left.extract_if(.., |function| function.starts_with(start)).count() > 0 {
            entries.push(format!("  - {power} (needs {grant})"));
        }
    }
    entries.extend(left.iter().map(|function| format!("  - call {function}")));
    entries
}
