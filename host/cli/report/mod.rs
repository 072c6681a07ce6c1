//! `tabwarden report`

mod html;
mod page;
mod story;
mod wording;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use story::Story;

use crate::unix::{create_private_file, file_identity};

const EXAMPLES: &str = "\
Examples:
  tabwarden run flow.ts --allow example.com --trace run.jsonl --trace-screenshots
  tabwarden report run.jsonl -o run.html";

/// Turn a trace into one HTML page
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Report {
    /// A file that --trace wrote
    trace: PathBuf,
    /// Where to write the page
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Report {
    pub async fn execute(self) -> Result<()> {
        let story = Story::read(&self.trace)?;
        ensure!(file_identity(&self.output) != file_identity(&self.trace), "cannot write the report over its trace");
        let name = self.trace.file_name().unwrap_or_default().to_string_lossy();
        let page = page::render(&name, &story);
        // The page shows what the trace holds, so it is as private.
        let written = create_private_file(&self.output).and_then(|mut file| file.write_all(page.as_bytes()));
        written.with_context(|| format!("cannot write the report {}", self.output.display()))
    }
}
