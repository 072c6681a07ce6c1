//! How the program ends: errors, signals and exit statuses.

use std::io;

use tokio::signal::unix::{self, SignalKind};

use super::terminal;
use crate::command::Code;

/// A signal that asked the program to stop.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Stopped(SignalKind);

/// Waits for Ctrl-C, `kill`, or the terminal to close.
pub async fn signal() -> io::Result<Stopped> {
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let [interrupt, terminate, hangup] = kinds.map(unix::signal);
    let (mut interrupt, mut terminate, mut hangup) = (interrupt?, terminate?, hangup?);
    Ok(Stopped(tokio::select! {
        _ = interrupt.recv() => SignalKind::interrupt(),
        _ = terminate.recv() => SignalKind::terminate(),
        _ = hangup.recv() => SignalKind::hangup(),
    }))
}

/// Prints `error`, and gives the exit status for it.
pub fn report(error: &anyhow::Error) -> u8 {
    terminal::print(&format!("error: {error:#}"));
    if let Some(Stopped(signal)) = error.downcast_ref() {
        return 128 + signal.as_raw_value() as u8;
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
