//! The audit log: JSON Lines, each written whole, in the order that things happened.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};

use super::paths::same_file;
use super::redact::Secrets;
use super::replay::{Seed, Turn};
use crate::command::{Bytes, Code, Command, Cookie, Effect, Error, Event, Reply, Result, StorageState};
use crate::policy::{Policy, Ruling, Site};
use crate::unix::create_private_file;

pub(super) const VERSION: u32 = 1;
pub(super) const MAX_BYTES: usize = 1 << 30;

/// One line of a trace. Each also gets `at`, the milliseconds since the first.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum Line<'a> {
    /// The first line. `started` is in milliseconds since 1970.
    Trace {
        version: u32,
        tabwarden: &'a str,
        started: u64,
        policy: &'a Policy,
    },
    /// A guest is about to run.
    Start {
        seed: &'a Seed,
    },
    Turn(&'a Turn),
    /// An external command is about to act.
    Intent(&'a Step),
    /// A command ended after `ms` milliseconds.
    Command {
        #[serde(flatten)]
        step: &'a Step,
        ms: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        reply: Option<&'a Reply>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a Error>,
    },
    /// The tab after the command of that `number`, as a JPEG.
    Screenshot {
        number: u64,
        image: &'a Bytes,
    },
    Event(&'a Event),
    Log {
        level: &'a str,
        text: &'a str,
    },
    /// A run ended.
    End {
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<&'a Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a Error>,
    },
}

/// What was asked, and what was decided.
#[derive(Serialize)]
pub(super) struct Step {
    /// Commands are numbered as they start.
    pub number: u64,
    /// The guest's own number for it, if a guest asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<u32>,
    pub command: Command,
    pub effect: Effect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    #[serde(flatten)]
    pub ruling: Ruling,
}

pub(super) struct Trace {
    pub takes_pictures: bool,
    last_picture: Mutex<Bytes>,
    started: Instant,
    commands: AtomicU64,
    secrets: Mutex<Secrets>,
    /// After one failure every write fails, so that nothing happens off the record.
    output: Mutex<Result<Output>>,
}

struct Output {
    file: File,
    written: usize,
}

impl Trace {
    /// Starts the trace at `path`, which must be none of `others`.
    pub fn create(path: &Path, others: &[PathBuf], policy: &Policy, takes_pictures: bool) -> Result<Self> {
        let bad =
            |why: &dyn std::fmt::Display| Error::invalid(format!("cannot write the trace {}: {why}", path.display()));
        if others.iter().any(|other| same_file(other, path)) {
            return Err(bad(&"the run uses that file for something else"));
        }
        let file = create_private_file(path).map_err(|error| bad(&error))?;
        let trace = Self {
            takes_pictures,
            last_picture: Mutex::default(),
            started: Instant::now(),
            commands: AtomicU64::new(1),
            secrets: Mutex::default(),
            output: Mutex::new(Ok(Output { file, written: 0 })),
        };
        let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        trace.write(&Line::Trace { version: VERSION, tabwarden: env!("CARGO_PKG_VERSION"), started, policy })?;
        Ok(trace)
    }

    pub fn next_number(&self) -> u64 {
        self.commands.fetch_add(1, Ordering::Relaxed)
    }

    pub fn write(&self, line: &Line<'_>) -> Result<()> {
        let mut json =
            serde_json::to_value(line).map_err(|error| Error::invalid(format!("cannot trace it: {error}")))?;
        // Striking a chance likeness out of base64 would only spoil the picture.
        if !matches!(line, Line::Screenshot { .. }) {
            self.secrets.lock().scrub_line(&mut json);
        }
        // What cannot be taken back is on record even if the machine goes down.
        let durable = matches!(line, Line::Intent(step) if matches!(step.effect, Effect::Input | Effect::Eval));

        let mut slot = self.output.lock();
        json["at"] = json!(self.started.elapsed().as_micros() as f64 / 1000.0);
        let written = slot.as_mut().map_err(|error| error.clone())?.append(&format!("{json}\n"), durable);
        written.inspect_err(|error| *slot = Err(error.clone()))
    }

    /// Writes `image` unless it is the same as the last. A failure shows at the next command.
    pub fn write_picture(&self, number: u64, image: &Bytes) {
        if std::mem::replace(&mut *self.last_picture.lock(), image.clone()) != *image {
            let _ = self.write(&Line::Screenshot { number, image });
        }
    }

    pub fn learn_password(&self, password: &str) {
        self.secrets.lock().learn_password(password);
    }

    pub fn learn_cookies(&self, cookies: &[Cookie]) {
        self.secrets.lock().learn_cookies(cookies);
    }

    pub fn learn_state(&self, state: &StorageState) {
        self.secrets.lock().learn_state(state);
    }

    pub fn reply_without_secrets(&self, reply: &Reply, is_secret: bool) -> Reply {
        self.secrets.lock().take_from(reply.clone(), is_secret)
    }
}

impl Output {
    fn append(&mut self, line: &str, durable: bool) -> Result<()> {
        self.written += line.len();
        if self.written > MAX_BYTES {
            return Err(Error::new(Code::Limit, format!("the trace is over its limit of {MAX_BYTES} bytes")));
        }
        let failed = |error| Error::new(Code::File, format!("cannot write the trace: {error}"));
        self.file.write_all(line.as_bytes()).map_err(failed)?;
        match durable.then(|| self.file.sync_data()) {
            // A pipe or a terminal has nothing to flush.
            Some(Err(error)) if error.kind() != io::ErrorKind::InvalidInput => Err(failed(error)),
            _ => Ok(()),
        }
    }
}
