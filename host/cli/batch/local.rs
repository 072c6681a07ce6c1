//! `tabwarden run --each`: the rows of a batch, in one browser on this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use tokio::task::JoinSet;

use super::approvals::Approvals;
use super::attempt::Opening;
use super::pace::Pace;
use super::repeats::{Attempt, Repeats};
use super::results::Results;
use super::rows::{Row, Rows};
use super::verdict::Verdict;
use super::{RowFlags, fingerprint, progress};
use crate::cli::terminal::Prompt;
use crate::{Host, Script, SessionBuilder};

#[derive(Args)]
#[command(next_help_heading = "Rows")]
pub struct LocalFlags {
    /// Rows to run at once
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = super::jobs(), requires = "each")]
    jobs: u16,
    /// The most runs to start, as 2 (a second), 30/m or 500/h
    #[arg(long, value_name = "RATE", value_parser = Pace::parse_gap, requires = "each")]
    rate: Option<Duration>,
    /// Resume although the script has changed
    #[arg(long, requires = "results")]
    accept_script_change: bool,
}

/// A prepared script, and how its runs are set up.
pub struct Batch {
    pub host: Host,
    pub script: Script,
    /// Describes a new session each time.
    pub session: Box<dyn Fn() -> SessionBuilder + Send + Sync>,
    /// The folder that gets a trace of each attempt.
    pub traces: Option<PathBuf>,
}

struct Runner {
    batch: Batch,
    results: Results,
    repeats: Repeats,
    pace: Pace,
    approvals: Option<Approvals>,
}

/// The rows under way. Dropping it cuts them off.
struct Running {
    runner: Arc<Runner>,
    tasks: JoinSet<Result<(u64, Verdict)>>,
}

impl Batch {
    pub async fn run(self, rows: Rows, flags: &RowFlags, local: &LocalFlags) -> Result<()> {
        self.traces.as_deref().map(make_trace_folder).transpose()?;
        let batch = fingerprint(&self.script, &rows).await?;
        let results = Results::open(flags.results.as_deref(), &batch, local.accept_script_change)?;
        ensure!(results.submitted.is_none(), "these rows went to workers; `tabwarden submit` collects their results");
        results.show_progress();
        let approvals = Prompt::if_attended().map(Approvals::new);
        let runner = Runner { batch: self, results, repeats: flags.repeats, pace: Pace::new(local.rate), approvals };

        let mut running = Running { runner: Arc::new(runner), tasks: JoinSet::new() };
        let mut outcome = running.start_all(rows, local.jobs.into()).await;
        // Whatever stopped the batch, the rows under way get to finish.
        while !running.tasks.is_empty() {
            outcome = outcome.and(running.finish_one().await);
        }
        outcome?;
        running.runner.results.conclude()
    }
}

impl Running {
    async fn start_all(&mut self, rows: Rows, jobs: usize) -> Result<()> {
        for row in rows {
            let (row, runner) = (row?, self.runner.clone());
            if runner.results.has_result(row.number) {
                continue;
            }
            let acted = runner.results.has_acted(row.number);
            // Its context opens while it waits for its turn.
            let mut ahead = runner.repeats.may_run(acted).then(|| runner.open(row.number));
            if self.tasks.len() >= jobs {
                self.finish_one().await?;
            }
            self.tasks.spawn(async move {
                let attempt = || runner.attempt(&row, ahead.take().unwrap_or_else(|| runner.open(row.number)));
                Ok((row.number, runner.repeats.settle(acted, attempt).await?))
            });
        }
        Ok(())
    }

    async fn finish_one(&mut self) -> Result<()> {
        let Some(finished) = self.tasks.join_next().await else { return Ok(()) };
        let (row, verdict) = finished??;
        // Nothing else knows how the row ended, and it may have acted.
        let rescue = |_: &_| progress::print(&format!("not recorded: {}", verdict.line(row).trim_end()));
        self.runner.results.record(row, &verdict).inspect_err(rescue)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.runner.results.close();
    }
}

impl Runner {
    fn open(&self, row: u64) -> Opening {
        let mut builder = (self.batch.session)();
        if let Some(approvals) = &self.approvals {
            builder = builder.approver(approvals.clone());
        }
        if let Some(folder) = &self.batch.traces {
            builder = builder.trace(free_trace_path(folder, row));
        }
        Opening::start(builder)
    }

    async fn attempt(self: &Arc<Self>, row: &Row, opening: Opening) -> Result<Attempt> {
        let stage = opening.ready().await?;
        self.pace.wait().await;
        let (runner, number) = (self.clone(), row.number);
        stage.run(&self.batch.host, &self.batch.script, row, move || runner.results.mark(number)).await
    }
}

fn make_trace_folder(folder: &Path) -> Result<()> {
    let is_file = folder.is_file() || folder.extension().is_some_and(|ending| ending == "jsonl");
    ensure!(!is_file, "with --each, --trace names a folder, which gets a trace of each row");
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// The trace of an earlier attempt is the only record of what that did, so it stays.
fn free_trace_path(folder: &Path, row: u64) -> PathBuf {
    let mut path = folder.join(format!("row-{row}.jsonl"));
    let mut attempt = 1;
    while path.exists() {
        attempt += 1;
        path = folder.join(format!("row-{row}.{attempt}.jsonl"));
    }
    path
}
