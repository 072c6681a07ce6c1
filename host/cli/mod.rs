//! The command line: one file for each subcommand, and the flags that they share.

mod completions;
mod exit;
mod flags;
mod login;
mod run;
mod served_folder;
mod terminal;

use anyhow::Result;
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  tabwarden run flow.ts --allow example.com
  tabwarden login https://example.com --save-state login.json
  tabwarden run flow.ts --allow example.com --state login.json

Exit status: 0 done, 1 the script failed, 2 bad usage or input, 3 denied, 4 over a limit, 5 browser fault.";

/// Runs browser scripts that you do not fully trust, in a WebAssembly sandbox, under your policy.
#[derive(Parser)]
#[command(name = "tabwarden", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    Run(Box<run::Run>),
    Login(login::Login),
    Completions(completions::Completions),
}

/// Runs the program, and gives its exit status.
pub fn main() -> u8 {
    let result = match Cli::parse().action {
        Action::Run(run) => block_on(run.execute()),
        Action::Login(login) => block_on(login.execute()),
        Action::Completions(completions) => completions.execute(),
    };
    result.map_or_else(|error| exit::report(&error), |()| 0)
}

/// Drives `work` until it ends or a signal comes. Either way it is dropped, and so cleans up.
fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(async {
        tokio::select! {
            // The handlers must be in place before `work` starts a browser.
            biased;
            stop = exit::signal() => Err(stop?.into()),
            result = work => result,
        }
    });
    // A slow name lookup must not hold up the exit.
    runtime.shutdown_background();
    result
}
