//! How much a run may use.

use std::time::Duration;

const MIB: usize = 1 << 20;

/// Caps on one session and the script that runs in it. Passing one is a [`Code::Limit`](crate::command::Code) error.
///
/// ```
/// use std::time::Duration;
///
/// use tabwarden::{Host, Limits, Policy};
///
/// let brief = Limits { timeout: Duration::from_secs(30), max_tabs: 2, ..Limits::default() };
/// let session = Host::builder().proxy("").build()?.session(Policy::default()).limits(brief).build()?;
/// # Ok::<(), tabwarden::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Time for one run, not counting time spent waiting for a person.
    pub timeout: Duration,
    /// Time that the guest may spend computing.
    pub cpu: Duration,
    /// Bytes in all of the guest's memories together.
    pub memory: usize,
    /// Tabs open at once.
    pub max_tabs: usize,
    /// Bytes in a script, with all that it imports.
    pub script_bytes: usize,
    /// Bytes in a run's result, as JSON.
    pub result_bytes: usize,
    /// Bytes that a session may log.
    pub log_bytes: usize,
    /// Bytes that a session may write to files, and in any one file or response that it reads.
    pub file_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(600),
            cpu: Duration::from_secs(60),
            memory: 256 * MIB,
            max_tabs: 32,
            script_bytes: 64 * MIB,
            result_bytes: 16 * MIB,
            log_bytes: 8 * MIB,
            file_bytes: 256 * MIB as u64,
        }
    }
}
