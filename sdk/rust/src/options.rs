//! The options that go with an operation.

use crate::wit::types::Value;

pub(crate) type Options = Vec<(String, Value)>;

/// Gives `options` with `name` set to `value`.
pub(crate) fn with(options: &Options, name: &str, value: Value) -> Options {
    options.iter().filter(|(other, _)| other != name).cloned().chain([(name.to_owned(), value)]).collect()
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        Self::Json(json.to_string())
    }
}
