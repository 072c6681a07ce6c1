//! Acknowledges a server's bytes at once.
//!
//! Many servers write a response's head and body apart, and hold the body back until the head is acknowledged. Linux
//! would put that off for 40 ms, on nearly every request.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::tcp::ReadHalf;

pub(super) struct Acknowledging<'a>(pub ReadHalf<'a>);

impl AsyncRead for Acknowledging<'_> {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.0).poll_read(task, buffer))?;
        // The setting does not last, so it is made after each read.
        #[cfg(target_os = "linux")]
        self.0.as_ref().set_quickack(true).ok();
        Poll::Ready(Ok(()))
    }
}
