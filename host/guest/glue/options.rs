//! Reads option lists, and the strings that stand for enums, through the commands' own serde forms.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::command::{Bytes, Error, Result};
use crate::guest::bindings::types;

/// Parsed JSON takes many times the memory of its text, outside the guest's own limit.
const MAX_JSON_BYTES: usize = 16 << 20;
/// The largest magnitude up to which a float holds every whole number.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

/// The options that have not been taken yet.
pub(super) struct Options(Map<String, Value>);

impl Options {
    pub fn new(list: types::Options) -> Result<Self> {
        let entries = list.into_iter().map(|(name, value)| {
            let value = match value {
                types::Value::Flag(flag) => flag.into(),
                types::Value::Number(number) if !number.is_finite() => {
                    return Err(Error::invalid(format!("the option `{name}` must be a finite number")));
                }
                types::Value::Number(number) if number.fract() == 0.0 && number.abs() <= MAX_EXACT => {
                    json!(number as i64)
                }
                types::Value::Number(number) => number.into(),
                types::Value::Text(text) => text.into(),
                types::Value::Texts(texts) => texts.into(),
                types::Value::Json(text) => parse_json(&format!("the option `{name}`"), &text)?,
                types::Value::Bytes(bytes) => json!(Bytes(bytes)),
            };
            Ok((name, value))
        });
        entries.collect::<Result<_>>().map(Self)
    }

    /// Takes one option, or its type's default.
    pub fn take<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T> {
        self.take_or(name, T::default())
    }

    pub fn take_or<T: DeserializeOwned>(&mut self, name: &str, default: T) -> Result<T> {
        let Some(value) = self.0.remove(name) else { return Ok(default) };
        T::deserialize(value).map_err(|error| Error::invalid(format!("bad option `{name}`: {error}")))
    }

    pub fn take_timeout(&mut self) -> Result<Option<Duration>> {
        let milliseconds: Option<f64> = self.take("timeout")?;
        let timeout = milliseconds.map(|milliseconds| Duration::try_from_secs_f64(milliseconds / 1000.0)).transpose();
        timeout.map_err(|_| Error::invalid("bad option `timeout`: it is negative or too large"))
    }

    /// Takes all that are left, as a struct whose every field has a default.
    pub fn take_rest<T: DeserializeOwned>(&mut self) -> Result<T> {
        let rest = Value::Object(std::mem::take(&mut self.0));
        T::deserialize(&rest).map_err(|error| {
            // Serde does not say which field was wrong, so each is tried alone.
            let mut entries = rest.as_object().into_iter().flatten();
            let alone = entries.find_map(|(name, value)| Some((name, T::deserialize(json!({ name: value })).err()?)));
            match alone {
                Some((name, error)) => Error::invalid(format!("bad option `{name}`: {error}")),
                None => Error::invalid(format!("bad options: {error}")),
            }
        })
    }

    /// Refuses any option that was not taken.
    pub fn finish(self) -> Result<()> {
        self.0.keys().next().map_or(Ok(()), |name| Err(Error::invalid(format!("unknown option `{name}`"))))
    }
}

/// Reads a case of an enum by its name. `what` names the argument.
pub(super) fn parse_name<T: DeserializeOwned>(what: &str, name: &str) -> Result<T> {
    T::deserialize(json!(name)).map_err(|error| Error::invalid(format!("bad {what}: {error}")))
}

pub(super) fn parse_json<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    if text.len() > MAX_JSON_BYTES {
        return Err(crate::guest::limit(format!("{what} is over its limit of {MAX_JSON_BYTES} bytes")));
    }
    serde_json::from_str(text).map_err(|error| Error::invalid(format!("{what} is not the JSON expected: {error}")))
}
