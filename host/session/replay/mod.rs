//! Answers a guest from a trace, in place of a browser, a clock and a network.

mod compare;
mod recording;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use recording::{Dial, Readings, Recording, Seed, Turn, Wake};

use super::Session;
use super::paths::normalized;
use super::redact::{REDACTED, Secrets, typed_text, without_secrets};
use super::ticket::Ticket;
use crate::command::{Bytes, Code, Command, Error, Reply, Result};

/// How far a clock moves each time that it is read more often than it was, so that a loop on it ends.
const SPARE_READING: Duration = Duration::from_millis(1);
/// How many timers may fire that did not in the recording. An interval would fire for ever.
const MAX_SPARE_TIMERS: usize = 1000;
const MAX_SHOWN_BYTES: usize = 1000;

/// One run's place in a [`Recording`].
pub(crate) struct Replay {
    session: Session,
    recording: Arc<Recording>,
    turn: usize,
    /// What is left of this turn's readings, and the last that each clock gave.
    readings: Readings,
    last_read: HashMap<Dial, Duration>,
    /// The time taken by waits that are not in the recording.
    skew: Duration,
    spare_timers: usize,
    /// The files that the run would have written, so that it can read them back.
    written: HashMap<PathBuf, Vec<u8>>,
    secrets: Secrets,
}

impl Replay {
    /// Starts at the beginning, if the session replays.
    pub fn of(session: &Session) -> Option<Self> {
        let recording = session.0.recording.clone()?;
        let mut last_read = HashMap::new();
        for (dial, readings) in recording.turns.iter().rev().flat_map(|turn| &turn.clocks) {
            last_read.extend(readings.front().map(|(first, _)| (*dial, Duration::from_micros(*first))));
        }
        last_read.entry(Dial::Wall).or_insert(recording.started);
        Some(Self {
            session: session.clone(),
            readings: recording.turns.first().map(|turn| turn.clocks.clone()).unwrap_or_default(),
            recording,
            turn: 0,
            last_read,
            skew: Duration::ZERO,
            spare_timers: 0,
            written: HashMap::new(),
            secrets: Secrets::default(),
        })
    }

    pub fn seed(&self) -> Seed {
        self.recording.seed
    }

    pub fn read_clock(&mut self, dial: Dial) -> Duration {
        let readings = self.readings.entry(dial).or_default();
        let last = self.last_read.entry(dial).or_default();
        *last = match readings.front_mut() {
            Some((micros, times)) => {
                *times = times.saturating_sub(1);
                Duration::from_micros(*micros).max(*last)
            }
            None => *last + SPARE_READING,
        };
        readings.pop_front_if(|(_, times)| *times == 0);
        last.saturating_add(self.skew)
    }

    /// The result that `operation` had. The outer error says that it was another command, and ends the run.
    pub fn answer(&mut self, operation: u32, command: &Command) -> Result<Result<Reply>> {
        let recording = self.recording.clone();
        let Some(step) = recording.steps.get(&operation) else {
            let was_started = recording.turns.last().is_some_and(|turn| operation <= turn.operations);
            let absent = difference(operation, &self.shown(command, &Value::Null), "nothing");
            // One that was dropped at once never reached the trace, and nobody looks at its result.
            return if was_started { Ok(Err(absent)) } else { Err(absent) };
        };
        if !compare::agrees(&json!(without_secrets(command, false)), &step["command"]) {
            return Err(difference(operation, &self.shown(command, &step["command"]), &shortened(&step["command"])));
        }
        if let Some(text) = typed_text(command).filter(|_| types_secret(&step["command"])) {
            self.secrets.learn_password(text);
        }
        let damaged = |error| Error::invalid(format!("the trace's answer to step {operation} is damaged: {error}"));
        if let Some(error) = step.get("error") {
            return Error::deserialize(error).map(Err).map_err(damaged);
        }
        let reply = Reply::deserialize(&step["reply"]).map_err(damaged)?;
        match command {
            Command::ReadFile { path } => {
                return self.read_file(command, path).map(|file| Ok(Reply::Bytes(Bytes(file))));
            }
            Command::WriteFile { path, content, append } => self.write_file(path, &content.0, *append)?,
            _ => {}
        }
        Ok(Ok(reply))
    }

    /// What ended the guest's next wait, after it had started `operations`.
    pub fn next_wake(&mut self, operations: u32, timeout: Option<Duration>) -> Result<Wake> {
        loop {
            let recorded = self.recording.turns.get(self.turn).and_then(|turn| turn.woken.clone());
            let Some(wake) = recorded.filter(|wake| !matches!(wake, Wake::Ended(id) if *id > operations)) else {
                return self.wait_off_the_record(operations, timeout);
            };
            self.turn += 1;
            self.readings = self.recording.turns.get(self.turn).map(|turn| turn.clocks.clone()).unwrap_or_default();
            if timeout.is_some() || !matches!(wake, Wake::Timer) {
                return Ok(wake);
            }
        }
    }

    /// Fails if the recording went on after `operations`.
    pub fn check_complete(&self, operations: u32, instead: &str) -> Result<()> {
        match self.recording.steps.range(operations.saturating_add(1)..).next() {
            Some((operation, step)) => Err(difference(*operation, instead, &shortened(&step["command"]))),
            None => Ok(()),
        }
    }

    fn wait_off_the_record(&mut self, operations: u32, timeout: Option<Duration>) -> Result<Wake> {
        let is_over = self.turn + 1 >= self.recording.turns.len();
        if let Some(limit) = self.recording.failure.as_ref().filter(|error| is_over && error.code == Code::Limit) {
            return Err(limit.clone());
        }
        if let Some(timeout) = timeout.filter(|_| self.spare_timers < MAX_SPARE_TIMERS) {
            self.spare_timers += 1;
            self.skew = self.skew.saturating_add(timeout);
            return Ok(Wake::Timer);
        }
        self.check_complete(operations, "nothing: it waits")?;
        Err(Error::new(Code::Script, format!("the script waits after step {operations}, where its trace ends")))
    }

    /// A trace holds no file's content, so it comes from the run's own writes, or from a folder that is granted now.
    fn read_file(&self, command: &Command, path: &Path) -> Result<Vec<u8>> {
        if let Some(content) = self.written.get(&normalized(path)) {
            return Ok(content.clone());
        }
        let read = self.session.0.files.read(&Ticket::new(&self.session.0.warden, command, None), path);
        read.map_err(|error| error.note("a trace holds no file's content, so a replay reads the file again"))
    }

    fn write_file(&mut self, path: &Path, content: &[u8], append: bool) -> Result<()> {
        let file = self.written.entry(normalized(path)).or_default();
        if !append {
            file.clear();
        }
        file.extend(content);
        let limit = self.session.limits().file_bytes;
        if self.written.values().map(|file| file.len() as u64).sum::<u64>() > limit {
            return Err(Error::new(Code::Limit, format!("the script's files are over {limit} bytes (--max-files)")));
        }
        Ok(())
    }

    /// With no page to ask, typed text is shown only if it goes where the trace's plain text did.
    fn shown(&mut self, command: &Command, recorded: &Value) -> String {
        let target = json!(command).get("target").cloned();
        let is_plain = target.is_some_and(|target| target == recorded["target"]) && !types_secret(recorded);
        let mut shown = json!(without_secrets(command, !(is_plain && recorded["action"]["text"].is_string())));
        self.secrets.scrub_line(&mut shown);
        shortened(&shown)
    }
}

fn types_secret(recorded: &Value) -> bool {
    recorded["action"]["text"] == REDACTED || recorded["input"]["text"] == REDACTED
}

fn difference(operation: u32, asked: &str, recorded: &str) -> Error {
    Error::new(Code::Script, format!("the script differs from its trace at step {operation}"))
        .note(format!("asked:    {asked}"))
        .note(format!("recorded: {recorded}"))
}

fn shortened(command: &Value) -> String {
    let text = command.to_string();
    let end = text.floor_char_boundary(MAX_SHOWN_BYTES);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}
