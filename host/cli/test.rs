//! `tabwarden test`

mod config;
mod find;
mod gather;
mod junit;
mod plan;
mod report;
mod runner;
mod screenshots;
mod turn;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;
use regex::{Regex, RegexBuilder};
use url::Url;

use super::batch::jobs;
use super::flags::{BrowserFlags, GrantFlags, LimitFlags, TraceFlags, time};
use super::terminal;
use crate::command::Code;
use crate::{Error, Host};
use plan::{Filter, Plan};
use report::Tally;
use runner::Runner;

const EXAMPLES: &str = "\
Examples:
  tabwarden test
  tabwarden test checkout.spec.ts --grep 'gift card'
  tabwarden test --trace traces && tabwarden test --replay traces
  tabwarden test --base-url http://localhost:3000 --allow localhost:3000 --junit results.xml

A project's fixtures/ folder is served, granted, and made the base for relative URLs.
Its playwright.config file is read in the sandbox, and grants nothing; flags win over it.
Nobody is asked: what no grant covers is denied.";

/// Run the tests in spec files and components, each in a fresh context
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// Files, or folders to search for *.test.*, *.spec.* and *.wasm [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose file, name or tags match a regular expression, in any letter case
    #[arg(long, short, value_name = "PATTERN", value_parser = pattern)]
    grep: Option<Regex>,
    /// Leave out the tests that match
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    grep_invert: Option<Regex>,
    /// Run only this project of the config file, and those that it depends on
    #[arg(long, value_name = "NAME", conflicts_with = "no_config")]
    project: Vec<String>,
    /// Leave the playwright.config file unread
    #[arg(long)]
    no_config: bool,
    /// Print the tests' names, and run none
    #[arg(long, conflicts_with_all = ["junit", "trace", "replay"])]
    list: bool,
    /// Tests to run at once [default: the number of processors]
    #[arg(long, short = 'j', visible_alias = "jobs", value_name = "N", value_parser = jobs())]
    workers: Option<u16>,
    /// Time for one test, which a spec may change within --timeout [default: --timeout if given, else 30s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    test_timeout: Option<Duration>,
    /// How many more times to try a test that fails, unless its spec says [default: 0]
    #[arg(long, value_name = "N")]
    retries: Option<u8>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Serve this folder in place of the project's fixtures/
    #[arg(long, value_name = "DIR")]
    serve: Option<PathBuf>,
    /// Serve nothing, and resolve relative URLs against this one. It grants nothing
    #[arg(long, value_name = "URL", conflicts_with = "serve")]
    base_url: Option<Url>,
    /// Start each test with the granted sites' cookies and storage from a storageState file
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    traces: TraceFlags,
    #[command(flatten)]
    grants: GrantFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl Test {
    pub async fn execute(self) -> Result<()> {
        let host = self.browser.host()?;
        let all_passed = self.run(&host).await?;
        drop(host);
        if !all_passed {
            // The tally has said it all, and stays the last line.
            std::process::exit(1);
        }
        Ok(())
    }

    async fn run(&self, host: &Host) -> Result<bool> {
        let started = Instant::now();
        if !self.list && self.traces.replay.is_none() {
            // A browser that cannot start is reported by the first test that needs one.
            host.warm().ok();
        }
        let mut runner = self.runner(host)?;
        let mut junit = self.junit.as_deref().map(junit::create).transpose()?;
        let specs = self.specs(&mut runner).await?;
        let filter = Filter { wanted: self.grep.as_ref(), unwanted: self.grep_invert.as_ref() };
        let Plan { tests, broken } = Plan::new(&runner, specs, &filter).await?;
        broken.iter().for_each(report::print_failure);
        if tests.is_empty() && broken.is_empty() {
            return Err(Error::new(Code::Script, "no test was found").note(filter.advice()).into());
        }
        if self.list {
            tests.iter().try_for_each(|test| print(&test.title()))?;
            return Ok(broken.is_empty());
        }

        let finished = runner.run(&tests).await?;
        finished.iter().for_each(report::print_failure);
        let results = Vec::from_iter(broken.into_iter().chain(finished));
        let write = |file: &mut File| file.write_all(junit::document(&results, started.elapsed()).as_bytes());
        junit.as_mut().map(write).transpose().context("cannot write the JUnit file")?;
        let tally = Tally::of(&results);
        terminal::print("");
        print(&tally.to_string())?;
        Ok(tally.failed == 0)
    }

    fn runner(&self, host: &Host) -> Result<Runner<'_>> {
        if let Some(folder) = &self.traces.trace {
            fs::create_dir_all(folder).with_context(|| format!("cannot keep traces in {}", folder.display()))?;
        }
        Ok(Runner {
            host: host.clone(),
            policy: self.grants.to_policy()?,
            limits: self.limits.to_limits(),
            workers: self.workers.unwrap_or_else(processors),
            state: self.state.clone(),
            traces: &self.traces,
            protected: self.own_files(),
            screenshots: Default::default(),
        })
    }

    /// The files that no test may reach.
    fn own_files(&self) -> Vec<PathBuf> {
        let own = [&self.grants.policy, &self.state, &self.traces.trace, &self.traces.replay, &self.junit];
        own.into_iter().flatten().cloned().collect()
    }
}

fn processors() -> u16 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as u16)
}

fn pattern(text: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(text).case_insensitive(true).build()
}

fn print(line: &str) -> Result<()> {
    writeln!(io::stdout(), "{}", crate::policy::printable(line)).context("cannot print the result")
}
