//! Gives the browser flags that tabwarden itself must never offer.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Pid;

/// Writes into `folder` a program that runs `browser` with one more flag. It keeps the browser's file name.
pub fn with_flag(browser: &Path, flag: &str, folder: &Path) -> PathBuf {
    let (source, program) = (folder.join("wrapper.sh"), folder.join(browser.file_name().unwrap()));
    let script = format!("#!/bin/sh\necho $$ > \"$0.pid\"\nexec '{}' '{flag}' \"$@\"\n", browser.display());
    fs::write(&source, script).unwrap();
    // Were it written from here, another test's fork could hold it open, and running it would fail as busy.
    assert!(Command::new("install").args([&source, &program]).status().unwrap().success());
    program
}

/// The browser that `program` started last.
pub fn process_of(program: &Path) -> Pid {
    let id = fs::read_to_string(format!("{}.pid", program.display())).unwrap();
    Pid::from_raw(id.trim().parse().unwrap()).unwrap()
}
