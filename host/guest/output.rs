//! Sends what a guest writes to WASI's stdout and stderr to the log, a line at a time.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::io::AsyncWrite;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamError, StreamResult};

use crate::command::Result;
use crate::session::Session;

/// A longer line is logged in parts.
const MAX_LINE_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub(super) struct Output {
    session: Session,
    level: &'static str,
    unfinished: Arc<Mutex<Vec<u8>>>,
}

impl Output {
    pub fn new(session: &Session, level: &'static str) -> Self {
        Self { session: session.clone(), level, unfinished: Arc::default() }
    }

    /// Logs a last line that had no line break.
    pub fn finish(&self) -> Result<()> {
        let line = std::mem::take(&mut *self.unfinished.lock());
        if line.is_empty() { Ok(()) } else { self.log(&line) }
    }

    fn log(&self, line: &[u8]) -> Result<()> {
        self.session.log(self.level, &String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line)))
    }
}

impl OutputStream for Output {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        let mut line = self.unfinished.lock();
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            line.extend(part);
            if line.ends_with(b"\n") || line.len() >= MAX_LINE_BYTES {
                self.log(&std::mem::take(&mut *line)).map_err(|error| StreamError::Trap(error.into()))?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(MAX_LINE_BYTES)
    }
}

#[async_trait::async_trait]
impl Pollable for Output {
    async fn ready(&mut self) {}
}

impl IsTerminal for Output {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Output {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 asks for this, and it is not linked.
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}
