//! Guests in each language, built from source; the commands that help to write them; and embedding.

mod commands;
mod embedding;
mod examples;
mod projects;

use std::path::PathBuf;
use std::process::Command;

use parking_lot::Mutex;

use crate::support::{cache_dir, repo};

/// Runs `command` to its end, checks that it succeeded, and gives its stdout.
#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    stdout.into_owned()
}

/// Builds and compiles an example, and gives its component.
#[track_caller]
pub fn build(language: &str, name: Option<&str>) -> PathBuf {
    // Several tests use each example, and two runs of make would write the same files.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let printed = succeed(Command::new(repo("guest-examples").join(language).join("build.sh")).args(name));
    let component = PathBuf::from(printed.trim());
    // On a loaded machine, compiling Python could outlast what a `Run` calls a hang.
    let mut inspect = Command::new(env!("CARGO_BIN_EXE_tabwarden"));
    succeed(inspect.arg("inspect").arg(&component).env("TABWARDEN_CACHE", cache_dir()));
    component
}

/// A command that runs with the tools of these languages.
fn with_toolchains(languages: &[&str], program: &str) -> Command {
    let mut command = Command::new(repo("scripts/guest-toolchains.sh"));
    command.args(languages).args(["--", program]);
    command
}
