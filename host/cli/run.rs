//! `tabwarden run`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::batch::{Batch, LocalFlags, RowFlags};
use super::flags::{BrowserFlags, SessionFlags, Sessions, TraceFlags, read_text};
use super::terminal::{self, Prompt};
use crate::unix::file_identity;
use crate::{Host, Policy, Script, Site};

const EXAMPLES: &str = "\
Examples:
  tabwarden run flow.ts --allow example.com --input '{\"query\": \"tea\"}'
  tabwarden run guest.wasm --allow-read '*.example.com' --out results
  tabwarden run flow.ts --serve fixtures --trace run.jsonl
  tabwarden run flow.ts --replay run.jsonl
  tabwarden run flow.ts --save-policy policy.toml    # answer its questions once
  tabwarden run flow.ts --policy policy.toml
  tabwarden run flow.ts --allow example.com --each rows.csv --jobs 4 --results results.jsonl

What no grant covers is asked at a terminal, and denied elsewhere.";

/// Run a script, and print its result as one line of JSON
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("replay", |replay| replay.conflicts_with_all(["each", "save_state", "save_policy"])))]
pub struct Run {
    /// A .js, .mjs or .ts file, or a .wasm component
    script: PathBuf,
    /// The script's input, as JSON or as @FILE; with --each, fields to add to every row [default: {}]
    #[arg(long, value_name = "JSON|@FILE", allow_negative_numbers = true)]
    input: Option<String>,
    /// Save the granted sites' cookies and storage if the script succeeds, keeping the rest of the file
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    save_state: Option<PathBuf>,
    /// Write the smallest policy that repeats this run
    #[arg(long, value_name = "FILE", conflicts_with = "each")]
    save_policy: Option<PathBuf>,
    #[command(flatten)]
    sessions: SessionFlags,
    #[command(flatten)]
    traces: TraceFlags,
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    local: LocalFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl Run {
    pub async fn execute(self) -> Result<()> {
        // The browser takes longest to start, so it goes first; a fault of the user's is still reported first.
        let host = self.browser.host()?;
        let launched = if self.traces.replay.is_some() { Ok(()) } else { host.warm() };
        let input = self.input.as_deref().map(parse_input).transpose()?;
        let sessions = self.open_sessions(&host).await?;
        let script = Script::open(&self.script)?;
        if self.rows.each.is_none() {
            return self.run_once(&host, launched, &sessions, script, input).await;
        }
        let rows = self.rows.read(input.as_ref())?;
        host.prepare(&script, &sessions.limits).await?;
        launched?;
        let screenshots = self.traces.trace_screenshots;
        let session = move || sessions.describe().trace_screenshots(screenshots);
        let batch = Batch { host: host.clone(), script, session: Box::new(session), traces: self.traces.trace };
        batch.run(rows, &self.rows, &self.local).await
    }

    async fn run_once(
        &self,
        host: &Host,
        launched: crate::Result<()>,
        sessions: &Sessions,
        script: Script,
        input: Option<Value>,
    ) -> Result<()> {
        self.save_policy.as_deref().map(check_policy_destination).transpose()?;
        let is_script = |path: &PathBuf| file_identity(path) == file_identity(&self.script);
        ensure!(!self.traces.trace.as_ref().is_some_and(is_script), "cannot write the trace over the script");
        let mut builder =
            self.traces.apply_at(sessions.describe(), Path::to_path_buf).log(|_, text| terminal::print(text));
        if let Some(prompt) = Prompt::if_attended() {
            builder = builder.approver(prompt);
        }
        if let Some(path) = &self.save_state {
            builder = builder.save_state_to(path);
        }
        let session = builder.build()?;
        if launched.is_err() {
            host.prepare(&script, session.limits()).await?;
        }
        launched?;

        let result = host.run(&script, &session, &input.unwrap_or_else(|| json!({}))).await;
        if let Ok(value) = &result {
            // The script's actions have happened, so its result is printed even if what follows fails.
            io::stdout().write_all(format!("{value}\n").as_bytes()).context("cannot print the result")?;
        }
        if let Some(path) = &self.save_policy {
            save_policy(path, session.used_policy(), sessions.served())?;
        }
        result?;
        if self.save_state.is_some() {
            session.save_state().await?;
        }
        Ok(())
    }

    async fn open_sessions(&self, host: &Host) -> Result<Sessions> {
        let mut own_files = self.rows.own_files();
        own_files.extend(self.save_policy.iter().chain(&self.save_state).cloned());
        // With rows it is a folder, which holds the traces of other sessions too.
        let mut trace = self.traces.trace.as_deref();
        own_files.extend(trace.take_if(|_| self.rows.each.is_some()).map(Path::to_owned));
        self.sessions.open(host, own_files, trace).await
    }
}

/// Reads `--input`.
pub fn parse_input(argument: &str) -> Result<Value> {
    match argument.strip_prefix('@') {
        Some(path) => {
            serde_json::from_str(&read_text(Path::new(path))?).with_context(|| format!("--input {path} is not JSON"))
        }
        None => serde_json::from_str(argument).context("--input is not JSON (text needs its double quotes)"),
    }
}

/// Fails before the run, and not after it, if saving would fail or destroy something else.
fn check_policy_destination(path: &Path) -> Result<()> {
    let cannot = || format!("cannot save the policy to {}", path.display());
    if path.is_file() {
        Policy::from_toml(&read_text(path)?).context("it holds something else").with_context(cannot)?;
    }
    let has_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
    ensure!(has_folder && !path.is_dir(), "{}: that is no file in a folder that exists", cannot());
    Ok(())
}

/// The served site is left out, since its port is new on each run and `--serve` grants it.
fn save_policy(path: &Path, mut policy: Policy, served: Option<Site>) -> Result<()> {
    for sites in [&mut policy.allow, &mut policy.allow_read, &mut policy.allow_load] {
        sites.retain(|site| Some(site) != served.as_ref());
    }
    fs::write(path, policy.to_toml()?).with_context(|| format!("cannot save the policy to {}", path.display()))
}
