//! Starting the browser, and what is left of it when its host is killed.

use std::path::Path;
use std::process::Command;

use rustix::process::Signal;

use crate::support::{Run, browsers, eventually};

fn browser_folders(temporary: &Path) -> usize {
    let names = std::fs::read_dir(temporary).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with("tabwarden-browser-")).count()
}

#[test]
fn the_next_run_sweeps_away_the_folder_of_a_killed_one() {
    let temporary = tempfile::tempdir().unwrap();
    let start = || {
        let run = Run::body("console.log('started'); await page.waitForTimeout(600_000);");
        let mut running = run.env("TMPDIR", temporary.path()).spawn();
        running.wait_for_stderr("started");
        running
    };
    let (killed, living) = (start(), start());
    killed.signal(Signal::KILL);
    killed.finish();
    assert_eq!(browser_folders(temporary.path()), 2);

    let next = start();
    eventually("the sweep", || (browser_folders(temporary.path()) == 2).then_some(()));
    for running in [living, next] {
        running.signal(Signal::TERM);
        running.finish();
    }
    assert_eq!(browser_folders(temporary.path()), 0);
}

#[test]
fn a_program_that_is_no_browser_is_named() {
    let run = Run::body("return 1;").browser("/usr/bin/false").finish();
    run.assert_status(5).assert_stderr("the browser /usr/bin/false has exited");
}

#[test]
fn no_browser_outlives_its_host() {
    for (browser, signal) in browsers().into_iter().flat_map(|path| [(path.clone(), Signal::INT), (path, Signal::KILL)])
    {
        let temporary = tempfile::tempdir().unwrap();
        // The browser's processes have its profile, which is in that folder, on their command lines.
        let is_running = || Command::new("pgrep").arg("-f").arg(temporary.path()).output().unwrap().status.success();
        let run = Run::body("console.log('started'); await page.waitForTimeout(600_000);").browser(browser);
        let mut running = run.env("TMPDIR", temporary.path()).spawn();
        running.wait_for_stderr("started");
        assert!(is_running());
        running.signal(signal);
        running.finish();
        eventually("the browser's end", || (!is_running()).then_some(()));
    }
}
