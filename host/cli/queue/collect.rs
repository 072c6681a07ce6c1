//! Bringing a batch's results back.

use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::{AckPolicy, DeliverPolicy, PullConsumer, pull};
use futures_util::StreamExt;

use super::connect::flat;
use super::files::{Delivery, row_error};
use super::messages::{Id, Record, Report};
use super::store::{Queue, persist};
use crate::cli::batch::{Results, Verdict};
use crate::command::{Code, Outcome};

const PULL_MESSAGES: usize = 256;
const PULL_TIME: Duration = Duration::from_secs(2);
/// The server forgets a reader that has been silent this long.
const READER_LIFE: Duration = Duration::from_secs(20);

/// Records each row's result as it comes, until all `count` have one.
pub async fn collect(queue: &Queue, batch: Id, count: u64, results: &Results, out: Option<&Delivery>) -> Result<()> {
    let mut feed = Feed { queue, batch, next_in_stream: 1, reader: None };
    while results.finished() < count {
        let message = feed.next().await;
        let row = message.subject.rsplit('.').next().and_then(|row| row.parse().ok());
        let Some(row) = row.filter(|&row| !results.has_result(row)) else { continue };
        let unreadable = || format!("the record of row {row} cannot be read");
        let Report { mut verdict, files } = match serde_json::from_slice(&message.payload).with_context(unreadable)? {
            Record::Acting(_) => continue,
            Record::Ended(report) => report,
            Record::EndedInObject(name) => {
                serde_json::from_slice(&queue.get(&name, usize::MAX).await.with_context(unreadable)?)
                    .with_context(unreadable)?
            }
        };
        // The files go first, so that a result on record has them.
        if let Some(out) = out
            && let Err(error) = out.receive(queue, row, &files).await
        {
            verdict = without_files(verdict, error)?;
        }
        results.record(row, &verdict)?;
    }
    Ok(())
}

/// A row whose files are refused has failed. If they only could not be written now, they wait on the server.
fn without_files(verdict: Verdict, error: anyhow::Error) -> Result<Verdict> {
    let refusal = row_error(&error, Code::File);
    let was_cut_short = error.downcast_ref::<crate::Error>().is_some_and(|own| own.outcome == Outcome::Unknown);
    match verdict {
        _ if was_cut_short => Err(error),
        Verdict::Done { .. } => Ok(Verdict::Failed { error: refusal.with_outcome(Outcome::Completed) }),
        Verdict::Failed { error } => Ok(Verdict::Failed { error: error.note(refusal) }),
        Verdict::Unknown { error } => Ok(Verdict::Unknown { error: error.note(refusal) }),
    }
}

/// Every record of a batch's rows, in order and with none left out.
struct Feed<'a> {
    queue: &'a Queue,
    batch: Id,
    next_in_stream: u64,
    reader: Option<Reader>,
}

/// A passing consumer. Whenever it may have lost a message, another starts from the last one that came.
struct Reader {
    consumer: PullConsumer,
    pull: Option<pull::Batch>,
    taken: u64,
}

impl Feed<'_> {
    async fn next(&mut self) -> Message {
        loop {
            let mut reader = match self.reader.take() {
                Some(reader) => reader,
                None => Reader { consumer: persist(|| self.consumer()).await, pull: None, taken: 0 },
            };
            if let Some((message, sequence)) = reader.next().await {
                (self.next_in_stream, self.reader) = (sequence + 1, Some(reader));
                return message;
            }
        }
    }

    async fn consumer(&self) -> Result<PullConsumer> {
        let config = pull::Config {
            filter_subject: self.queue.subject(self.batch, "row.*"),
            deliver_policy: DeliverPolicy::ByStartSequence { start_sequence: self.next_in_stream },
            ack_policy: AckPolicy::None,
            inactive_threshold: READER_LIFE,
            memory_storage: true,
            num_replicas: 1,
            ..Default::default()
        };
        self.queue.records.create_consumer(config).await.map_err(flat)
    }
}

impl Reader {
    /// The next message and its place in the stream, or none after a gap or a silence.
    async fn next(&mut self) -> Option<(Message, u64)> {
        let from_last_pull = match &mut self.pull {
            Some(pull) => pull.next().await,
            None => None,
        };
        let message = match from_last_pull {
            Some(message) => message,
            None => {
                let pulling = self.consumer.batch().max_messages(PULL_MESSAGES).expires(PULL_TIME).messages();
                self.pull.insert(pulling.await.ok()?).next().await?
            }
        };
        let message = message.ok()?;
        let (in_consumer, in_stream) =
            message.info().map(|info| (info.consumer_sequence, info.stream_sequence)).ok()?;
        self.taken += 1;
        (in_consumer == self.taken).then_some((message, in_stream))
    }
}
