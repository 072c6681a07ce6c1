//! What a worker does with each row.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::files::{self, row_error};
use super::lease::{Intake, Lease};
use super::messages::{Id, Job, Record, Report};
use super::store::Queue;
use crate::cli::batch::{Attempt, Opening, Pace, Repeats, Row, Verdict, print};
use crate::command::Code;
use crate::{Error, Host, Limits, Policy, Script, SessionBuilder};

/// A row that keeps coming back is taking its workers down with it.
const MAX_DELIVERIES: i64 = 10;
const BATCHES_KEPT: usize = 8;

/// What a worker has, and the most that it gives any job.
pub struct Workshop {
    pub host: Host,
    pub ceiling: Policy,
    pub limits: Limits,
    pub state: Option<PathBuf>,
    pub own_files: Vec<PathBuf>,
    pub pace: Pace,
}

struct Worker {
    shop: Workshop,
    queue: Queue,
    intake: Intake,
    orders: Mutex<VecDeque<Arc<Order>>>,
    /// A context for the next row, on the guess that it is of the same batch as the last.
    spare: Mutex<Option<Bench>>,
}

/// A batch, within the worker's ceiling.
struct Order {
    batch: Id,
    script: Script,
    policy: Policy,
    limits: Limits,
    repeats: Repeats,
}

/// A context for one attempt, and the folder for what that writes.
struct Bench {
    batch: Id,
    opening: Opening,
    folder: Option<TempDir>,
}

/// The right to change a row's record, for as long as nobody else has.
#[derive(Clone)]
struct Claim {
    queue: Queue,
    batch: Id,
    row: u64,
    hold: Id,
    revision: Arc<AtomicU64>,
}

#[derive(Debug, thiserror::Error)]
#[error("it was cancelled, or another worker has it")]
struct Overtaken;

impl Workshop {
    /// Fails now, and not on each row, if the browser or a flag is of no use.
    pub async fn check(&self) -> Result<()> {
        Ok(self.session(self.ceiling.clone(), self.limits).build()?.warm().await?)
    }

    /// Runs `jobs` rows at a time. Once `stop` is cancelled, it finishes those under way and takes no more.
    pub async fn serve(self, queue: Queue, jobs: u16, lease: Duration, stop: CancellationToken) -> Result<()> {
        let intake = Intake::open(&queue, lease).await?;
        print(&format!("waiting for rows of the queue {}, {jobs} at a time", queue.name));
        let worker = Arc::new(Worker { shop: self, queue, intake, orders: Mutex::default(), spare: Mutex::default() });
        let slots: JoinSet<_> = (0..jobs).map(|_| worker.clone().take_rows(stop.clone())).collect();
        slots.join_all().await.into_iter().collect()
    }

    fn session(&self, policy: Policy, limits: Limits) -> SessionBuilder {
        let builder = self.own_files.iter().fold(self.host.session(policy).limits(limits), SessionBuilder::protect);
        self.state.iter().fold(builder, SessionBuilder::state)
    }
}

impl Worker {
    async fn take_rows(self: Arc<Self>, stop: CancellationToken) -> Result<()> {
        // What fails here is the worker's fault, and would fail its other rows too.
        let _stop_the_others = stop.clone().drop_guard();
        while let Some(taken) = stop.run_until_cancelled(self.intake.take()).await {
            let Some(lease) = taken? else { continue };
            match serde_json::from_slice(&lease.message.payload) {
                Ok(job) => self.work(job, lease).await?,
                Err(error) => {
                    print(&format!("a message that is no row is dropped from the queue: {error}"));
                    lease.finish().await;
                }
            }
        }
        Ok(())
    }

    async fn work(&self, Job { batch, row, input }: Job, lease: Lease) -> Result<()> {
        let say = |what: &dyn std::fmt::Display| print(&format!("batch {batch}, row {row}: {what}"));
        let revision = match self.queue.record(batch, row).await {
            Ok(None) => 0,
            Ok(Some((Record::Acting(hold), revision))) if !self.intake.is_held(hold).await => revision,
            // Its first worker is alive, and will end it.
            Ok(Some((Record::Acting(_), _))) => return Ok(()),
            Ok(Some((Record::Ended(_) | Record::EndedInObject(_), _))) => {
                lease.finish().await;
                return Ok(());
            }
            Err(error) => {
                say(&format!("left to other workers: {error:#}"));
                return Ok(());
            }
        };
        let claim =
            Claim { queue: self.queue.clone(), batch, row, hold: lease.id, revision: Arc::new(revision.into()) };
        let ending = async {
            let report = self.run(&Row { number: row, input }, &claim, lease.deliveries()).await?;
            let summary = report.verdict.error().map_or("done".into(), |error| format!("error: {error}"));
            claim.advance(&self.queue.ending(report, claim.object("report")).await?).await?;
            anyhow::Ok(summary)
        };
        match ending.await {
            Ok(summary) => {
                lease.finish().await;
                say(&summary);
            }
            Err(error) if error.is::<Overtaken>() => say(&error),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    async fn run(&self, row: &Row, claim: &Claim, deliveries: i64) -> Result<Report> {
        let failure = |error| Ok(Verdict::of_failure(error, claim.has_acted()).into());
        if deliveries > MAX_DELIVERIES {
            return failure(Error::new(
                Code::Limit,
                format!("{MAX_DELIVERIES} workers took the row and never ended it"),
            ));
        }
        let order = match self.order(claim.batch).await {
            Ok(order) => order,
            Err(_) if claim.has_acted() => return Ok(Verdict::cut_off().into()),
            Err(error) => return failure(row_error(&error, Code::Invalid)),
        };
        let written = Mutex::new(None);
        let verdict = order.repeats.settle(claim.has_acted(), || self.attempt(&order, row, claim, &written)).await?;
        let Some(folder) = written.into_inner() else { return Ok(verdict.into()) };
        match files::send(&self.queue, folder.path(), &claim.object("file")).await {
            Ok(files) => Ok(Report { verdict, files }),
            Err(error) => failure(row_error(&error, Code::File)),
        }
    }

    async fn attempt(
        &self,
        order: &Order,
        row: &Row,
        claim: &Claim,
        written: &Mutex<Option<TempDir>>,
    ) -> Result<Attempt> {
        let spare = self.spare.lock().take().filter(|spare| spare.batch == order.batch);
        let Bench { opening, folder, .. } = spare.map_or_else(|| self.bench(order), Ok)?;
        *written.lock() = folder;
        let stage = opening.ready().await?;
        {
            let mut spare = self.spare.lock();
            if spare.is_none() {
                *spare = Some(self.bench(order)?);
            }
        }
        self.shop.pace.wait().await;
        let claim = claim.clone();
        stage.run(&self.shop.host, &order.script, row, move || claim.mark()).await
    }

    fn bench(&self, order: &Order) -> Result<Bench> {
        let spool = self.shop.ceiling.out.as_deref().filter(|_| order.policy.out.is_some());
        let folder = spool.map(files::private_folder).transpose()?;
        let builder = self.shop.session(order.policy.clone(), order.limits);
        let builder = folder.iter().map(TempDir::path).fold(builder, SessionBuilder::divert_out);
        Ok(Bench { batch: order.batch, opening: Opening::start(builder), folder })
    }

    async fn order(&self, batch: Id) -> Result<Arc<Order>> {
        if let Some(order) = self.orders.lock().iter().find(|order| order.batch == batch) {
            return Ok(order.clone());
        }
        let manifest = self.queue.manifest(batch).await?;
        let limits = manifest.limits_within(self.shop.limits);
        let script = self.queue.script(batch, limits.script_bytes).await?;
        // Scripts name their files as they would on the submitter's machine.
        let out = self.shop.ceiling.out.as_ref().and(manifest.policy.out.clone());
        let policy = Policy { out, ..self.shop.ceiling.narrowed_to(&manifest.policy) };

        let mut orders = self.orders.lock();
        // Rows that came together share one script, and so compile it once.
        if let Some(order) = orders.iter().find(|order| order.batch == batch) {
            return Ok(order.clone());
        }
        let order = Arc::new(Order { batch, script, policy, limits, repeats: manifest.repeats });
        orders.truncate(BATCHES_KEPT - 1);
        orders.push_front(order.clone());
        Ok(order)
    }
}

impl Claim {
    fn has_acted(&self) -> bool {
        self.revision.load(Ordering::Relaxed) != 0
    }

    async fn advance(&self, record: &Record) -> Result<()> {
        let advanced = self.queue.advance(self.batch, self.row, self.revision.load(Ordering::Relaxed), record).await?;
        self.revision.store(advanced.ok_or(Overtaken)?, Ordering::Relaxed);
        Ok(())
    }

    /// Blocks until the server has it on record that the row acts.
    fn mark(&self) -> Result<()> {
        let (claim, (sender, receiver)) = (self.clone(), mpsc::channel());
        tokio::spawn(async move { sender.send(claim.advance(&Record::Acting(claim.hold)).await) });
        receiver.recv().context("the worker has stopped")?
    }

    /// A name that no other attempt at the row uses.
    fn object(&self, what: &str) -> String {
        format!("{}/{}/{}/{what}", self.batch, self.row, self.hold)
    }
}
