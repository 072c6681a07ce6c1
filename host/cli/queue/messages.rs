//! What submitters and workers store on the server, all as JSON.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cli::batch::{Fingerprint, Repeats, Verdict, at_any_depth};
use crate::{Limits, Policy};

/// Of a manifest, and of every message of its batch.
const VERSION: u32 = 1;
/// Narrowing a policy takes time for each pair of sites.
const MAX_MANIFEST_BYTES: usize = 16 << 10;

/// What a job that names no limit asks for.
pub const NO_LIMITS: Limits = Limits {
    timeout: Duration::MAX,
    cpu: Duration::MAX,
    memory: usize::MAX,
    max_tabs: usize::MAX,
    script_bytes: usize::MAX,
    result_bytes: usize::MAX,
    log_bytes: usize::MAX,
    file_bytes: u64::MAX,
};

/// Names a batch, or one worker's hold on a row. It is safe in a subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Id(u64);

/// All that the rows of a batch have in common, but for the script, which is in the object store.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    pub batch: Fingerprint,
    pub policy: Policy,
    #[serde(with = "StoredLimits")]
    limits: Limits,
    pub repeats: Repeats,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limits")]
struct StoredLimits {
    timeout: Duration,
    cpu: Duration,
    memory: usize,
    max_tabs: usize,
    script_bytes: usize,
    result_bytes: usize,
    log_bytes: usize,
    file_bytes: u64,
}

/// A row in the work queue.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub batch: Id,
    pub row: u64,
    #[serde(deserialize_with = "at_any_depth")]
    pub input: Value,
}

/// What is on record of a row.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record {
    /// The worker with this hold is about to send the row's first input, eval or request.
    Acting(Id),
    Ended(Report),
    /// It has ended, with a report too large for a message, which is in the object of this name.
    EndedInObject(String),
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub verdict: Verdict,
    pub files: Vec<WrittenFile>,
}

#[derive(Serialize, Deserialize)]
pub struct WrittenFile {
    /// Inside the output folder.
    pub path: PathBuf,
    pub object: String,
}

impl Manifest {
    pub fn new(batch: Fingerprint, policy: Policy, limits: Limits, repeats: Repeats) -> Result<Self> {
        let manifest = Self { version: VERSION, batch, policy, limits, repeats };
        Self::parse(&serde_json::to_vec(&manifest)?)
    }

    pub(super) fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        ensure!(json.len() <= MAX_MANIFEST_BYTES, "a batch's grants are over the limit of {MAX_MANIFEST_BYTES} bytes");
        let Versioned { version } = serde_json::from_slice(json).context("the batch's manifest cannot be read")?;
        ensure!(version == VERSION, "this tabwarden reads batches of version {VERSION}, not {version}");
        serde_json::from_slice(json).context("the batch's manifest cannot be read")
    }

    /// The batch's limits, where they are within `ceiling`.
    pub fn limits_within(&self, ceiling: Limits) -> Limits {
        let own = self.limits;
        Limits {
            timeout: own.timeout.min(ceiling.timeout),
            cpu: own.cpu.min(ceiling.cpu),
            memory: own.memory.min(ceiling.memory),
            max_tabs: own.max_tabs.clamp(1, ceiling.max_tabs),
            script_bytes: own.script_bytes.min(ceiling.script_bytes),
            result_bytes: own.result_bytes.min(ceiling.result_bytes),
            log_bytes: own.log_bytes.min(ceiling.log_bytes),
            file_bytes: own.file_bytes.min(ceiling.file_bytes),
        }
    }
}

impl From<Verdict> for Report {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, files: Vec::new() }
    }
}

impl Id {
    pub fn random() -> Result<Self> {
        Ok(Self(getrandom::u64().map_err(super::connect::flat)?))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl FromStr for Id {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        u64::from_str_radix(text, 16).map(Self).ok().context("an id is 16 hexadecimal digits")
    }
}

impl TryFrom<String> for Id {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}
