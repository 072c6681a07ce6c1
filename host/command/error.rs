//! Why a command or a run failed, and whether anything happened first.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The library's result.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with its evidence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The kind of failure.
    pub code: Code,
    /// One line that says what failed, then indented lines of evidence.
    pub message: String,
    /// Whether the operation took effect.
    pub outcome: Outcome,
}

impl Error {
    /// A failure before anything happened.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), outcome: Outcome::NotStarted }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    /// Adds a line of evidence.
    #[must_use]
    pub fn note(mut self, evidence: impl fmt::Display) -> Self {
        self.message = format!("{}\n  {evidence}", self.message);
        self
    }

    /// Says how far the operation got.
    #[must_use]
    pub fn with_outcome(mut self, outcome: Outcome) -> Self {
        self.outcome = outcome;
        self
    }
}

/// The kind of a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// The policy or the user refused.
    Denied,
    /// The deadline passed.
    Timeout,
    /// A selector matched several elements.
    Ambiguous,
    /// A ref is unknown, or its element is gone.
    Stale,
    /// An argument, option or input file is malformed, or does not suit its element.
    Invalid,
    /// The page did not take the input as it was meant.
    Rejected,
    /// A navigation, request or download failed.
    Network,
    /// Code that was evaluated in the page threw.
    Eval,
    /// The tab, frame, context or document is gone.
    Closed,
    /// A file could not be read or written.
    File,
    /// Nothing was extracted: the page is empty, or the model failed or gave no valid answer.
    Model,
    /// A limit was reached.
    Limit,
    /// The browser is missing, crashed, or broke the protocol.
    Browser,
    /// The script threw, trapped or returned an error.
    Script,
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// How far a failed operation got.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Nothing happened. Only this is safe to repeat.
    #[default]
    NotStarted,
    /// It took effect, and something after it failed.
    Completed,
    /// It may have taken effect, in whole or in part.
    Unknown,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
