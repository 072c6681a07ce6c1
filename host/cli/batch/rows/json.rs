//! Rows as JSON Lines, or as one JSON array.

use std::fmt;
use std::io::BufRead;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// Past this, JavaScript rounds whole numbers, and so would act on another id than the file's.
const MAX_EXACT_NUMBER: f64 = ((1_u64 << 53) - 1) as f64;

pub fn read_lines(reader: impl BufRead, mut keep: impl FnMut(Value) -> Result<()>) -> Result<()> {
    let (mut rows, mut arrays) = (0, 0);
    for (number, line) in (1..).zip(reader.lines()) {
        let line = line.with_context(|| format!("line {number}"))?;
        if !line.trim().is_empty() {
            let Exact(input) = serde_json::from_str(&line).map_err(|error| locate(&error, number))?;
            (rows, arrays) = (rows + 1, arrays + u64::from(input.is_array()));
            keep(input).with_context(|| format!("line {number}"))?;
        }
    }
    ensure!((rows, arrays) != (1, 1), "it holds one array, which could be a row or all of them; name it .json");
    Ok(())
}

pub fn read_array(mut reader: impl BufRead, keep: impl FnMut(Value) -> Result<()>) -> Result<()> {
    let is_object = reader.fill_buf()?.trim_ascii_start().starts_with(b"{");
    ensure!(!is_object, "line 1: a .json file must be an array of rows; name one with a row on each line .jsonl");
    let mut json = serde_json::Deserializer::from_reader(reader);
    json.deserialize_seq(EachRow(keep)).and_then(|()| json.end()).map_err(|error| locate(&error, error.line()))
}

fn locate(error: &serde_json::Error, line: usize) -> anyhow::Error {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    anyhow!("line {line}, column {}: {cause}", error.column())
}

struct EachRow<Keep>(Keep);

impl<'de, Keep: FnMut(Value) -> Result<()>> Visitor<'de> for EachRow<Keep> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<(), A::Error> {
        while let Some(Exact(input)) = rows.next_element()? {
            self.0(input).map_err(|error| Error::custom(format!("{error:#}")))?;
        }
        Ok(())
    }
}

/// A value that reaches the script as it was written: no key comes twice, and no number needs rounding.
struct Exact(Value);

struct ExactVisitor;

impl<'de> Deserialize<'de> for Exact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.deserialize_any(ExactVisitor)? {
            value if value.as_f64().is_some_and(|number| number.abs() > MAX_EXACT_NUMBER) => {
                Err(Error::custom("this number is too large to stay exact; put it in quotes"))
            }
            value => Ok(Self(value)),
        }
    }
}

macro_rules! visit_plain {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        })*
    };
}

impl<'de> Visitor<'de> for ExactVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    visit_plain!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Exact(value)| value)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some((name, Exact(value))) = entries.next_entry::<String, _>()? {
            if fields.contains_key(&name) {
                return Err(Error::custom(format!("the key {name:?} comes twice")));
            }
            fields.insert(name, value);
        }
        Ok(fields.into())
    }
}
