//! How a row ended.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::Error;
use crate::command::{Code, Outcome};

/// A row's one result.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Done {
        #[serde(deserialize_with = "at_any_depth")]
        value: Value,
    },
    Failed {
        error: Error,
    },
    /// It was cut off after it had begun to act.
    Unknown {
        error: Error,
    },
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    Failed,
    Unknown,
}

impl Verdict {
    /// For a row whose process ended after it had `acted`.
    pub fn cut_off() -> Self {
        let error = Error::new(Code::Closed, "the row was cut off after it had begun to act, so it is not run again");
        Self::Unknown { error: error.with_outcome(Outcome::Unknown) }
    }

    /// The error's outcome speaks for the whole row, over all of its attempts.
    pub fn of_failure(error: Error, acted: bool) -> Self {
        let error = error.with_outcome(if acted { Outcome::Unknown } else { Outcome::NotStarted });
        match error.code {
            Code::Browser | Code::Limit if acted => Self::Unknown { error },
            _ => Self::Failed { error },
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Done { .. } => Status::Done,
            Self::Failed { .. } => Status::Failed,
            Self::Unknown { .. } => Status::Unknown,
        }
    }

    pub fn error(&self) -> Option<&Error> {
        match self {
            Self::Done { .. } => None,
            Self::Failed { error } | Self::Unknown { error } => Some(error),
        }
    }

    /// The row's line of output.
    pub fn line(&self, row: u64) -> String {
        let (key, detail) = match self {
            Self::Done { value } => ("value", value),
            Self::Failed { error } | Self::Unknown { error } => ("error", &json!(error)),
        };
        format!("{}\n", json!({ "row": row, "status": self.status(), key: detail }))
    }
}

/// Reads a value without counting what holds it toward the limit on nesting, which it has passed once already.
pub fn at_any_depth<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    serde_json::from_str(Box::<RawValue>::deserialize(deserializer)?.get()).map_err(serde::de::Error::custom)
}
