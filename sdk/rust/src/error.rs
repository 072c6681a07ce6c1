//! Failures.

use std::fmt;

use crate::wit::types::{self, Outcome};

/// What scripts and tests return. `?` turns any error into the default one.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Why an operation failed. If it ends the script, the run has its code, and so its exit status.
#[derive(Debug, Clone)]
pub struct Error {
    /// `denied`, `timeout`, `ambiguous` and so on.
    pub code: String,
    /// One line that says what failed, then indented lines of evidence.
    pub message: String,
    /// Whether the operation took effect. Only `NotStarted` is safe to repeat.
    pub outcome: Outcome,
}

impl From<types::Error> for Error {
    fn from(types::Error { code, message, outcome }: types::Error) -> Self {
        Self { code, message, outcome }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
