//! How the program ends: errors, signals and exit statuses.

use std::io;

use super::terminal;
use crate::command::Code;
use crate::unix::signals;

/// A signal that asked the program to stop, with the exit status for it.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Stopped(u8);

/// Waits for Ctrl-C, `kill`, or the terminal to close.
pub async fn signal() -> io::Result<Stopped> {
    signals::stop_request().await.map(Stopped)
}

/// Prints `error`, and gives the exit status for it.
pub fn report(error: &anyhow::Error) -> u8 {
    terminal::print(&format!("error: {error:#}"));
    if let Some(Stopped(status)) = error.downcast_ref() {
        return *status;
    }
    // What is not the library's error comes from the flags, or from the files that they name.
    match error.downcast_ref::<crate::Error>().map(|error| error.code) {
        None | Some(Code::Invalid) => 2,
        Some(Code::Denied) => 3,
        Some(Code::Limit) => 4,
        Some(Code::Browser) => 5,
        Some(_) => 1,
    }
}
