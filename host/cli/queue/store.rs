//! A queue's streams and objects. Once it is open, every call waits out a server that is away.

use std::fmt::Display;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use async_nats::Client;
use async_nats::jetstream;
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::object_store::{self, GetErrorKind, ObjectStore};
use async_nats::jetstream::stream::{self, DiscardPolicy, LastRawMessageErrorKind, RetentionPolicy, Stream};
use bytes::Bytes;
use futures_util::future::join_all;
use futures_util::{StreamExt, TryFutureExt, TryStreamExt};
use parking_lot::Mutex;
use tokio::io::AsyncReadExt;

use super::connect::flat;
use super::messages::{Id, Job, Manifest, Record, Report};
use crate::cli::batch::{Rows, Verdict, print};
use crate::command::Code;
use crate::{Error, Script};

const RETRY_DELAY: Duration = Duration::from_millis(500);
/// A cluster that is starting, or has lost its leader, refuses everything for a while.
const ELECTION_TIME: Duration = Duration::from_secs(30);
const STALLED_READ: Duration = Duration::from_secs(30);
const QUIET_TIME: Duration = Duration::from_secs(30);
/// Room in a message for all but its row.
const JOB_OVERHEAD_BYTES: usize = 512;
const MAX_INLINE_REPORT_BYTES: usize = 64 << 10;
/// How many messages, or how many bytes of them, may wait for the server's answer at once.
const WINDOW: (usize, usize) = (256, 4 << 20);

#[derive(Clone)]
pub struct Queue {
    pub(super) name: String,
    pub(super) client: Client,
    pub(super) jobs: Stream,
    pub(super) records: Stream,
    jetstream: jetstream::Context,
    objects: ObjectStore,
}

impl Queue {
    /// Makes whatever part of the queue is missing.
    pub(super) async fn open(client: Client, name: &str, replicas: Option<usize>) -> Result<Self> {
        let jetstream = jetstream::new(client.clone());
        let num_replicas = replicas.unwrap_or(1);
        let patience = if client.server_info().cluster.is_some() { ELECTION_TIME } else { Duration::ZERO };
        let stream = async |kind: &str, retention| {
            let config = stream::Config {
                name: format!("{name}-{kind}"),
                subjects: vec![format!("{name}.{kind}.>")],
                retention,
                // A full stream must refuse what is new, and never forget what is old.
                discard: DiscardPolicy::New,
                num_replicas,
                ..Default::default()
            };
            let stream = try_for(patience, || jetstream.get_or_create_stream(config.clone())).await;
            let stream = stream.context("the server must run with JetStream (-js), and let this login use it")?;
            let has = stream.cached_info().config.num_replicas;
            ensure!(replicas.is_none_or(|wanted| wanted == has), "it was made with --replicas {has}");
            Ok(stream)
        };
        let jobs = stream("jobs", RetentionPolicy::WorkQueue).await?;
        let records = stream("records", RetentionPolicy::Limits).await?;
        let config = object_store::Config { bucket: name.to_owned(), num_replicas, ..Default::default() };
        let objects = || jetstream.get_object_store(name).or_else(|_| jetstream.create_object_store(config.clone()));
        let objects = try_for(patience, objects).await?;
        Ok(Self { name: name.to_owned(), client, jobs, records, jetstream, objects })
    }

    /// Refuses rows that the server would not take.
    pub fn check_size(&self, rows: &Rows) -> Result<()> {
        let ((bytes, row), limit) = (rows.largest, self.client.max_payload().saturating_sub(JOB_OVERHEAD_BYTES));
        ensure!(bytes <= limit, "row {row} is over the {limit} bytes that the NATS server's max_payload leaves it");
        Ok(())
    }

    /// Stores a new batch, with none of its rows.
    pub async fn create(&self, manifest: &Manifest, script: &Script) -> Result<Id> {
        let batch = Id::random()?;
        self.put(&format!("{batch}/script"), script.as_bytes()).await;
        self.publish(self.subject(batch, "manifest"), PublishMessage::build(), serde_json::to_vec(manifest)?).await;
        Ok(batch)
    }

    pub async fn manifest(&self, batch: Id) -> Result<Manifest> {
        let message = self.last(&self.subject(batch, "manifest")).await;
        Manifest::parse(&message.with_context(|| format!("the queue {} has no batch {batch}", self.name))?.payload)
    }

    pub(super) async fn script(&self, batch: Id, limit: usize) -> Result<Script> {
        let bytes = self.get(&format!("{batch}/script"), limit).await.context("the script cannot be fetched")?;
        Ok(Script::from_bytes(bytes)?)
    }

    /// Queues the rows that are not queued yet. One that is queued twice still acts once.
    pub async fn enqueue(&self, batch: Id, rows: Rows) -> Result<()> {
        let counter = self.subject(batch, "queued");
        let queued = self.last(&counter).await.map_or(Ok(0), |message| serde_json::from_slice(&message.payload))?;
        let (count, mut window, mut bytes) = (rows.count, Vec::new(), 0);
        for row in rows.skip(queued) {
            let row = row?;
            let job = serde_json::to_vec(&Job { batch, row: row.number, input: row.input })?;
            bytes += job.len();
            let message = PublishMessage::build().message_id(format!("{batch}.{}", row.number));
            window.push(self.publish(format!("{}.jobs.{batch}", self.name), message, job));
            if window.len() >= WINDOW.0 || bytes >= WINDOW.1 || row.number == count {
                join_all(window.drain(..)).await;
                bytes = 0;
                self.publish(counter.clone(), PublishMessage::build(), row.number.to_string().into()).await;
            }
        }
        Ok(())
    }

    /// Ends each of `rows` that has not begun to act.
    pub async fn cancel(&self, batch: Id, rows: impl Iterator<Item = u64>) -> Result<()> {
        let verdict = Verdict::of_failure(Error::new(Code::Closed, "the batch was cancelled"), false);
        let cancelled = &Record::Ended(verdict.into());
        let cancel = |row| async move { self.advance(batch, row, 0, cancelled).await.map(drop) };
        futures_util::stream::iter(rows).map(cancel).buffer_unordered(WINDOW.0).try_collect().await
    }

    /// A row's record, and its revision.
    pub(super) async fn record(&self, batch: Id, row: u64) -> Result<Option<(Record, u64)>> {
        let Some(message) = self.last(&self.subject(batch, format!("row.{row}"))).await else { return Ok(None) };
        Ok(Some((serde_json::from_slice(&message.payload).context("its record cannot be read")?, message.sequence)))
    }

    /// Replaces a row's record if it is still at `revision`, which is 0 for none. Gives the new revision if it was.
    pub(super) async fn advance(&self, batch: Id, row: u64, revision: u64, record: &Record) -> Result<Option<u64>> {
        let (subject, json) = (self.subject(batch, format!("row.{row}")), serde_json::to_vec(record)?);
        let message = PublishMessage::build().expected_last_subject_sequence(revision);
        if let Some(revision) = self.publish(subject.clone(), message, json.clone()).await {
            return Ok(Some(revision));
        }
        // What was in the way may be this very record, from a try whose answer was lost.
        Ok(self.last(&subject).await.filter(|last| last.payload == json).map(|last| last.sequence))
    }

    /// The record that ends a row with `report`. If that is large, it is stored as `object`.
    pub(super) async fn ending(&self, report: Report, object: String) -> Result<Record> {
        let json = serde_json::to_vec(&report)?;
        if json.len() <= MAX_INLINE_REPORT_BYTES {
            return Ok(Record::Ended(report));
        }
        self.put(&object, &json).await;
        Ok(Record::EndedInObject(object))
    }

    pub(super) async fn put(&self, name: &str, content: &[u8]) {
        persist(|| async move { self.objects.put(name, &mut &*content).await.map_err(flat) }).await;
    }

    pub(super) async fn get(&self, name: &str, limit: usize) -> Result<Vec<u8>> {
        let fetch = || async {
            let mut object = match self.objects.get(name).await {
                Err(error) if error.kind() == GetErrorKind::NotFound => {
                    return Ok(Err(Error::new(Code::File, "it is gone from the object store")));
                }
                object => object.map_err(flat)?,
            };
            let mut content = Vec::new();
            while object.info.size.max(content.len()) <= limit {
                if tokio::time::timeout(STALLED_READ, object.read_buf(&mut content)).await?? == 0 {
                    return Ok(Ok(content));
                }
            }
            Ok(Err(Error::new(Code::Limit, format!("it is over the limit of {limit} bytes"))))
        };
        Ok(persist(fetch).await?)
    }

    pub(super) fn subject(&self, batch: Id, what: impl Display) -> String {
        format!("{}.records.{batch}.{what}", self.name)
    }

    /// Gives the stored message's sequence number, or none if it expected another message before it.
    async fn publish(&self, subject: String, message: PublishMessage, payload: Vec<u8>) -> Option<u64> {
        let message = message.payload(Bytes::from(payload));
        let send = || async {
            match self.jetstream.send_publish(subject.clone(), message.clone()).await.map_err(flat)?.await {
                Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(None),
                stored => Ok(Some(stored.map_err(flat)?.sequence)),
            }
        };
        persist(send).await
    }

    async fn last(&self, subject: &str) -> Option<StreamMessage> {
        let read = || async {
            match self.records.get_last_raw_message_by_subject(subject).await {
                Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(None),
                message => message.map(Some).map_err(flat),
            }
        };
        persist(read).await
    }
}

/// Tries again until `patience` has run out, and then gives the last error.
async fn try_for<T, E: Display, F: Future<Output = Result<T, E>>>(
    patience: Duration,
    attempt: impl Fn() -> F,
) -> Result<T> {
    let start = Instant::now();
    loop {
        match attempt().await {
            Err(_) if start.elapsed() < patience => tokio::time::sleep(RETRY_DELAY).await,
            result => return result.map_err(flat),
        }
    }
}

/// Tries until the server goes along, and says why it has not.
pub(super) async fn persist<T, F: Future<Output = Result<T>>>(attempt: impl Fn() -> F) -> T {
    /// Many calls wait for the same cause at once, and one line about it is enough.
    static LAST_SAID: Mutex<Option<Instant>> = Mutex::new(None);
    loop {
        let error = match attempt().await {
            Ok(value) => return value,
            Err(error) => error,
        };
        {
            let mut last_said = LAST_SAID.lock();
            if last_said.is_none_or(|time| time.elapsed() > QUIET_TIME) {
                *last_said = Some(Instant::now());
                print(&format!("waiting for NATS: {error:#}"));
            }
        }
        tokio::time::sleep(RETRY_DELAY).await;
    }
}
