//! Gives the browser flags that tabwarden itself must never offer.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use crate::support::install_program;

/// Writes into `folder` a program that runs `browser` with one more flag. It keeps the browser's file name.
pub fn with_flag(browser: &Path, flag: &str, folder: &Path) -> PathBuf {
    let program = folder.join(browser.file_name().unwrap());
    let script = format!("#!/bin/sh\necho $$ > \"$0.pid\"\nexec '{}' '{flag}' \"$@\"\n", browser.display());
    install_program(&program, &script);
    program
}

/// The browser that `program` started last.
pub fn process_of(program: &Path) -> Pid {
    let id = fs::read_to_string(format!("{}.pid", program.display())).unwrap();
    Pid::from_raw(id.trim().parse().unwrap()).unwrap()
}
