//! The command line: one file for each subcommand, and the flags that they share.

mod batch;
mod completions;
mod doctor;
mod exit;
mod extract;
mod flags;
mod inspect;
mod login;
#[cfg(feature = "serve")]
mod mcp;
mod new;
#[cfg(feature = "queue")]
mod queue;
mod report;
mod run;
#[cfg(feature = "serve")]
mod serve;
mod served_folder;
#[cfg(feature = "queue")]
mod submit;
mod terminal;
mod test;
mod wit;
#[cfg(feature = "queue")]
mod worker;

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
    Test(Box<test::Test>),
    New(Box<new::New>),
    Inspect(Box<inspect::Inspect>),
    Wit(Box<wit::Wit>),
    Report(Box<report::Report>),
    Extract(Box<extract::Extract>),
    #[cfg(feature = "serve")]
    Mcp(Box<mcp::Mcp>),
    #[cfg(feature = "serve")]
    Serve(Box<serve::Serve>),
    #[cfg(feature = "queue")]
    Submit(Box<submit::Submit>),
    #[cfg(feature = "queue")]
    Worker(Box<worker::Worker>),
    Doctor(Box<doctor::Doctor>),
    Completions(completions::Completions),
}

/// Runs the program, and gives its exit status. It is public for `main.rs` alone.
pub fn main() -> u8 {
    let result = match Cli::parse().action {
        Action::Run(run) => block_on(run.execute()),
        Action::Login(login) => block_on(login.execute()),
        Action::Test(test) => block_on(test.execute()),
        Action::New(new) => block_on(new.execute()),
        Action::Inspect(inspect) => block_on(inspect.execute()),
        Action::Wit(wit) => block_on(wit.execute()),
        Action::Report(report) => block_on(report.execute()),
        Action::Extract(extract) => block_on(extract.execute()),
        #[cfg(feature = "serve")]
        Action::Mcp(mcp) => block_on(mcp.execute()),
        #[cfg(feature = "serve")]
        Action::Serve(serve) => block_on_until(second_signal(), serve.execute()),
        #[cfg(feature = "queue")]
        Action::Submit(submit) => block_on(submit.execute()),
        #[cfg(feature = "queue")]
        Action::Worker(worker) => block_on_until(second_signal(), worker.execute()),
        Action::Doctor(doctor) => block_on(doctor.execute()),
        Action::Completions(completions) => completions.execute(),
    };
    result.map_or_else(|error| exit::report(&error), |()| 0)
}

/// Drives `work` until it ends or a signal comes. Either way it is dropped, and so cleans up.
fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    block_on_until(exit::signal(), work)
}

/// For servers, which hear the first signal themselves and finish what they have begun.
#[cfg(any(feature = "serve", feature = "queue"))]
async fn second_signal() -> std::io::Result<exit::Stopped> {
    exit::signal().await?;
    exit::signal().await
}

fn block_on_until(
    stop: impl Future<Output = std::io::Result<exit::Stopped>>,
    work: impl Future<Output = Result<()>>,
) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(async {
        tokio::select! {
            // The handlers must be in place before `work` starts a browser.
            biased;
            stop = stop => Err(stop?.into()),
            result = work => result,
        }
    });
    // A slow name lookup must not hold up the exit.
    runtime.shutdown_background();
    result
}
