//! Shows that the page of attempts is worth something: in a browser with no confinement, every way gets through.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::course::{Course, SECOND, Way};
use crate::support::{full_chromium, headless_shell};

/// A browser that tabwarden has no part in.
struct Unconfined {
    process: Child,
    _profile: TempDir,
}

impl Unconfined {
    fn open(browser: &Path, url: &str) -> Self {
        let profile = TempDir::new().unwrap();
        let process = Command::new(browser)
            .args(["--headless", "--no-sandbox", "--no-first-run", "--disable-gpu", "--disable-popup-blocking"])
            // The shell exits after loading unless it has a debugger to wait for.
            .arg("--remote-debugging-port=0")
            // Free on the test's two addresses, and silent everywhere else.
            .arg(format!("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE {SECOND}"))
            .args(["--no-proxy-server", "--disable-features=MediaRouter,WebRtcHideLocalIpsWithMdns"])
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .arg(url)
            .env("TMPDIR", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        Self { process, _profile: profile }
    }
}

impl Drop for Unconfined {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}

fn every_way_gets_through(browser: &Path, lacks: impl Fn(&Way) -> bool) {
    let course = Course::new(SECOND);
    let _browser = Unconfined::open(browser, &course.site.url("/"));
    course.wait_for_all("get through", |way| way.touched() || lacks(way));
    assert!(course.ways(|way| way.touched()).len() >= 55);
}

#[test]
fn every_way_gets_through_the_headless_shell() {
    // Left to itself, the shell downloads nothing.
    every_way_gets_through(&headless_shell(), |way| way.kind == "hints" || way.name == "download");
}

#[test]
fn every_way_gets_through_full_chromium() {
    every_way_gets_through(&full_chromium(), |_| false);
}
