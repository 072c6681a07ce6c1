//! All that is particular to Unix. A port to another system replaces this module, and nothing else.

mod files;
mod process;
#[cfg(feature = "cli")]
pub mod signals;
#[cfg(feature = "cli")]
pub mod stdin;

use std::time::Duration;

pub use files::{create_private_file, ensure_private_folder, file_identity, private_temporary_folder};
pub use process::{Pipes, kill_group, path_without_openers, spawn_piped};
use rustix::time::{ClockId, clock_gettime};

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// How long the calling thread has spent computing.
pub fn thread_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
