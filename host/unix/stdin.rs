//! What a person types.

use std::io;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{QueueSelector, tcflush};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Waits for a line, or the end of input. Dropping the future leaves nothing waiting to take the next line.
pub async fn read_line() -> Option<String> {
    let stdin = io::stdin();
    while poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&Timespec::default())).unwrap_or(0) == 0 {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    let mut line = [0; 256];
    let length = rustix::io::read(&stdin, &mut line).ok().filter(|&length| length > 0)?;
    Some(String::from_utf8_lossy(&line[..length]).into_owned())
}

/// Throws away what has been typed and not yet read.
pub fn discard_typed() -> io::Result<()> {
    Ok(tcflush(io::stdin(), QueueSelector::IFlush)?)
}
