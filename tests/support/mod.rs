//! What the tests share: loopback sites, the real executable, and the browsers.

mod browsers;
mod node;
mod run;
mod site;

pub use browsers::{browsers, full_chromium, headless_shell};
pub use node::NodeServer;
pub use run::{Finished, Run, Running, cache_dir};
pub use site::Site;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// How long a test waits before it calls something a hang. Generous, since the machine may be loaded.
pub const HANG: Duration = Duration::from_secs(180);

/// The absolute form of a path given from the repository's root.
pub fn repo(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Blocks until `check` gives a value, and fails the test with `what` if it never does.
#[track_caller]
pub fn eventually<T>(what: &str, check: impl FnMut() -> Option<T>) -> T {
    let Some(value) = poll(check) else { panic!("gave up waiting for {what}") };
    value
}

fn poll<T>(mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + HANG;
    while Instant::now() < deadline {
        if let Some(value) = check() {
            return Some(value);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    None
}

/// Writes an executable script.
pub fn install_program(path: &Path, text: &str) {
    let source = path.with_added_extension("source");
    std::fs::write(&source, text).unwrap();
    // Were it written from here, another test's fork could hold it open, and running it would fail as busy.
    assert!(Command::new("install").arg(source).arg(path).status().unwrap().success());
}
