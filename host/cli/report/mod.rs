//! `tabwarden report`

mod html;
mod page;
mod story;
mod wording;

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use story::Story;
use tempfile::NamedTempFile;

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
        let is_trace = self.output.canonicalize().ok() == self.trace.canonicalize().ok() && self.output.exists();
        ensure!(!is_trace, "cannot write the report over its trace");
        let name = self.trace.file_name().unwrap_or_default().to_string_lossy();
        self.save(&page::render(&name, &story))
            .with_context(|| format!("cannot write the report {}", self.output.display()))
    }

    /// The page shows what the trace holds, so it is as private: a temporary file has mode 0600.
    fn save(&self, page: &str) -> Result<()> {
        if self.output.metadata().is_ok_and(|existing| !existing.is_file()) || self.output.is_symlink() {
            return Ok(fs::write(&self.output, page)?);
        }
        let file = NamedTempFile::new_in(path::absolute(&self.output)?.parent().context("it is no file")?)?;
        fs::write(&file, page)?;
        file.persist(&self.output)?;
        Ok(())
    }
}
