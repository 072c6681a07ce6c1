//! `tabwarden worker`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::batch::{self, Pace};
use super::flags::{BrowserFlags, GrantFlags, LimitFlags, time};
use super::queue::{NatsFlags, Workshop, refuse_questions};
use super::{exit, terminal};
use crate::Policy;

const SHORTEST_LEASE: Duration = Duration::from_secs(3);

const EXAMPLES: &str = "\
Examples:
  tabwarden worker --nats nats://queue.example.com --allow shop.example.com
  tabwarden worker --nats tls://queue.example.com --nats-creds worker.creds --policy policy.toml --out spool

The grants and limits are the most that any job gets. With --out, jobs may write files, which wait there until they
have been sent. The first Ctrl-C or SIGTERM lets the rows under way finish.";

/// Run the rows that `submit` queues on NATS JetStream
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Worker {
    /// Rows to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = batch::jobs())]
    jobs: Option<u16>,
    /// The most runs for this worker to start, as 2 (a second), 30/m or 500/h
    #[arg(long, value_name = "RATE", value_parser = Pace::parse_gap)]
    rate: Option<Duration>,
    /// How long a silent worker keeps its rows; the last worker to start sets it for the queue
    #[arg(long, value_name = "TIME", value_parser = lease, default_value = "20s")]
    lease: Duration,
    /// Start each row with its granted sites' cookies and storage from a storageState file
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    nats: NatsFlags,
    #[command(flatten)]
    grants: GrantFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl Worker {
    pub async fn execute(self) -> Result<()> {
        let stop = CancellationToken::new();
        let _listening = AbortOnDropHandle::new(tokio::spawn(stop_at_signal(stop.clone())));
        let ceiling = self.grants.to_policy()?;
        refuse_questions(&ceiling)?;
        let host = self.browser.host()?;
        self.nats.servers()?.iter().for_each(|server| host.reserve_port(server.port()));
        let shop = Workshop {
            host: host.clone(),
            ceiling,
            limits: self.limits.to_limits(),
            state: self.state,
            own_files: self.nats.own_files().chain(self.grants.policy).collect(),
            pace: Pace::new(self.rate),
        };
        let (queue, ()) = tokio::try_join!(self.nats.connect(), shop.check())?;
        refuse_readable_spool(&shop.ceiling)?;
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u16);
        shop.serve(queue, self.jobs.unwrap_or(cores), self.lease, stop).await
    }
}

async fn stop_at_signal(stop: CancellationToken) {
    if exit::signal().await.is_ok() {
        terminal::print("finishing the rows under way; a second signal cuts them off");
        stop.cancel();
    }
}

fn lease(text: &str) -> Result<Duration> {
    let lease = time(text)?;
    ensure!(lease >= SHORTEST_LEASE, "it must be at least {SHORTEST_LEASE:?}");
    Ok(lease)
}

fn refuse_readable_spool(ceiling: &Policy) -> Result<()> {
    let Some(out) = &ceiling.out else { return Ok(()) };
    for dir in &ceiling.dir {
        let is_inside = out.canonicalize()?.starts_with(dir.canonicalize()?);
        ensure!(!is_inside, "--out is inside --dir {}, where jobs could read each other's files", dir.display());
    }
    Ok(())
}
