//! What a trace holds of one run of a guest.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::command::{Error, Event, Result};
use crate::session::read_trace;

/// What a guest's randomness grows from.
pub(crate) type Seed = [u8; 32];

/// One of the clocks that a guest can read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dial {
    /// The session's, which timers go by.
    Run,
    Wall,
    Monotonic,
}

/// Each clock's readings in microseconds, with how many times in a row each was read.
pub(crate) type Readings = BTreeMap<Dial, VecDeque<(u64, u64)>>;

/// What ends a guest's wait.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wake {
    Ended(u32),
    Event(Box<Event>),
    Timer,
}

/// A stretch of a guest's work, up to the end of a wait or of the run.
#[derive(Serialize, Deserialize)]
pub(crate) struct Turn {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clocks: Readings,
    /// How many operations the guest had started.
    pub operations: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub woken: Option<Wake>,
}

/// The first run in a trace.
pub(crate) struct Recording {
    pub(super) seed: Seed,
    /// The time since 1970.
    pub(super) started: Duration,
    /// The `command` line of each of the guest's operations.
    pub(super) steps: BTreeMap<u32, Value>,
    pub(super) turns: Vec<Turn>,
    pub(super) failure: Option<Error>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self> {
        let bad = |why: &dyn std::fmt::Display| Error::invalid(format!("cannot replay {}: {why}", path.display()));
        let damaged = |error| bad(&format!("a line of it is damaged: {error}"));
        let (mut seed, mut steps, mut turns, mut failure) = (None, BTreeMap::new(), Vec::new(), None);
        let mut started = Duration::ZERO;
        for line in read_trace(path)? {
            let line = line?;
            match line["type"].as_str() {
                Some("trace") => started = Duration::from_millis(line["started"].as_u64().unwrap_or_default()),
                Some("start") => seed = Some(Seed::deserialize(&line["seed"]).map_err(damaged)?),
                Some("turn") => turns.push(Turn::deserialize(&line).map_err(damaged)?),
                Some("command") => {
                    let operation = Option::<u32>::deserialize(&line["operation"]).map_err(damaged)?;
                    steps.extend(operation.map(|operation| (operation, line)));
                }
                Some("end") => {
                    failure = Option::deserialize(&line["error"]).map_err(damaged)?;
                    break;
                }
                _ => {}
            }
        }
        Ok(Self { seed: seed.ok_or_else(|| bad(&"no script ran in it"))?, started, steps, turns, failure })
    }
}
