//! Recording a run, and running from a recording.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::SessionBuilder;

#[derive(Args)]
#[command(next_help_heading = "Traces")]
pub struct TraceFlags {
    /// Write every command, decision and result as JSON Lines; for rows or tests, to a folder with a file for each
    #[arg(long, value_name = "PATH")]
    pub trace: Option<PathBuf>,
    /// Add a screenshot to the trace after each action and failure, for `tabwarden report`
    #[arg(long, requires = "trace")]
    pub trace_screenshots: bool,
    /// Take every answer from what --trace wrote: no browser, no network, no files written
    #[arg(long, value_name = "PATH", conflicts_with = "trace")]
    pub replay: Option<PathBuf>,
}

impl TraceFlags {
    /// Has a session record or replay the `file` that the flag's path stands for.
    pub fn apply_at(&self, builder: SessionBuilder, file: impl Fn(&Path) -> PathBuf) -> SessionBuilder {
        match (&self.trace, &self.replay) {
            (Some(path), _) => builder.trace(file(path)).trace_screenshots(self.trace_screenshots),
            (_, Some(path)) => builder.replay(file(path)),
            _ => builder,
        }
    }
}
