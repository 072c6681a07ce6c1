//! Taking rows from the work queue, and holding on to them.

use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::{AckKind, Message};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};
use tokio_util::task::AbortOnDropHandle;

use super::connect::flat;
use super::messages::Id;
use super::store::{Queue, persist};

/// Workers share one lease time, which the last to start sets. So each renews often enough for the shortest.
const RENEWAL: Duration = Duration::from_secs(1);
const PULL_TIME: Duration = Duration::from_secs(2);
const MAX_IDLE_JOBS: i64 = 1 << 16;
/// How many times, a second apart, a worker is called before it is taken for dead.
const CALLS: usize = 4;

/// The consumer that all of a queue's workers share.
pub(super) struct Intake {
    queue: Queue,
    consumer: PullConsumer,
}

/// A worker's hold on a row. If it is dropped, the row goes to another worker once the lease time has passed.
pub(super) struct Lease {
    pub id: Id,
    pub message: Message,
    _keeper: AbortOnDropHandle<()>,
}

impl Intake {
    pub async fn open(queue: &Queue, lease: Duration) -> Result<Self> {
        let config = pull::Config {
            durable_name: Some("workers".into()),
            ack_wait: lease,
            max_ack_pending: -1,
            max_waiting: MAX_IDLE_JOBS,
            ..Default::default()
        };
        let consumer = queue.jobs.create_consumer(config).await.map_err(flat).context("cannot join the queue")?;
        Ok(Self { queue: queue.clone(), consumer })
    }

    /// The next row, if one comes within a short while.
    pub async fn take(&self) -> Result<Option<Lease>> {
        let pull = || async {
            let pulling = self.consumer.batch().max_messages(1).expires(PULL_TIME).messages();
            pulling.await.map_err(flat)?.try_next().await.map_err(flat)
        };
        let Some(message) = persist(pull).await else { return Ok(None) };
        let (id, client, held) = (Id::random()?, self.queue.client.clone(), message.clone());
        let mut calls = client.subscribe(self.subject(id)).await?;
        let keeper = tokio::spawn(async move {
            let mut renewals = tokio::time::interval_at(tokio::time::Instant::now() + RENEWAL, RENEWAL);
            // What fails to be sent only lets the lease run out, and the row's record allows for that.
            loop {
                tokio::select! {
                    _ = renewals.tick() => drop(held.ack_with(AckKind::Progress).await),
                    Some(call) = calls.next() => if let Some(caller) = call.reply {
                        _ = client.publish(caller, Bytes::new()).await;
                    },
                }
            }
        });
        Ok(Some(Lease { id, message, _keeper: AbortOnDropHandle::new(keeper) }))
    }

    /// Whether a worker still has the hold `id`. Leases also run out while the server is away, under live workers.
    pub async fn is_held(&self, id: Id) -> bool {
        for _ in 0..CALLS {
            let call = self.queue.client.request(self.subject(id), Bytes::new());
            let pause = tokio::time::sleep(RENEWAL);
            if tokio::time::timeout(RENEWAL, call).await.is_ok_and(|answer| answer.is_ok()) {
                return true;
            }
            pause.await;
        }
        false
    }

    fn subject(&self, id: Id) -> String {
        format!("{}.holds.{id}", self.queue.name)
    }
}

impl Lease {
    pub fn deliveries(&self) -> i64 {
        self.message.info().map_or(1, |info| info.delivered)
    }

    /// Takes the row out of the queue. If the server misses that, the next worker finds that it has ended.
    pub async fn finish(self) {
        let _ = self.message.ack().await;
    }
}
