//! Runs one script over many rows, so that none is lost and none is silently acted on twice.

mod approvals;
mod attempt;
mod journal;
mod local;
mod pace;
mod progress;
mod repeats;
mod results;
mod rows;
mod verdict;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::RangedI64ValueParser;
use serde_json::Value;
use sha2::{Digest, Sha256};

#[cfg(feature = "queue")]
pub use self::{
    attempt::Opening,
    journal::{Entry, Fingerprint},
    pace::Pace,
    progress::print,
    repeats::{Attempt, Repeats},
    results::Results,
    rows::{Row, Rows},
    verdict::{Verdict, at_any_depth},
};
pub use local::{Batch, LocalFlags};

use crate::Script;

/// What `run --each` and `submit` have in common.
#[derive(Args)]
#[command(next_help_heading = "Rows")]
pub struct RowFlags {
    /// Run the script once for each row of a .csv, .jsonl or .json file, with the row as its input
    #[arg(long, value_name = "FILE")]
    pub each: Option<PathBuf>,
    /// Append each row's result here, not to stdout; the same command then resumes
    #[arg(long, value_name = "FILE", requires = "each")]
    pub results: Option<PathBuf>,
    #[command(flatten)]
    pub repeats: repeats::Repeats,
    #[command(flatten)]
    layout: rows::Layout,
}

impl RowFlags {
    /// Checks the whole row file. Each row also gets the fields of `shared`.
    pub fn read(&self, shared: Option<&Value>) -> Result<rows::Rows> {
        let path = self.each.as_ref().context("--each FILE is required")?;
        let rows = rows::Rows::read(path, &self.layout, shared)?;
        if let Some(line) = rows.guessed_header {
            progress::print(&format!("{}: the header is taken to be line {line}", path.display()));
        }
        Ok(rows)
    }

    /// The files that no script may reach.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let journal = self.results.as_deref().map(journal::path_beside);
        self.each.iter().chain(&self.results).cloned().chain(journal).collect()
    }
}

/// Covers a prepared script, all that it imports, and the rows.
pub async fn fingerprint(script: &Script, rows: &rows::Rows) -> Result<journal::Fingerprint> {
    let mut digest = Sha256::new_with_prefix(script.hash());
    for path in script.imports().await {
        digest.update(Sha256::digest(std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?));
    }
    Ok(journal::Fingerprint {
        script: format!("{:x}", digest.finalize()),
        rows: rows.digest.clone(),
        count: rows.count,
    })
}

/// Reads `--jobs`. Each job is a renderer process, so more than this is a slip of the finger.
pub fn jobs() -> RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=512)
}
