//! JSON Schemas from scripts. Validation runs in the host, so its cost is bounded before it starts.

use boon::{CompileError, Compiler, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::brief;
use crate::command::{Code, Error, Result};

const MAX_BYTES: usize = 64 << 10;
/// These two count each `$ref` as a copy of what it names, since that is what it costs.
const MAX_DEPTH: usize = 48;
const MAX_VALUES: usize = 10_000;
const PROBLEMS_SHOWN: usize = 8;
const LOCATION: &str = "https://tabwarden.invalid/schema";

pub(crate) struct Schema<'a> {
    pub json: &'a Value,
    compiled: Schemas,
    root: SchemaIndex,
}

impl<'a> Schema<'a> {
    pub fn new(json: &'a Value) -> Result<Self> {
        if !json.is_object() {
            return Err(Error::invalid(r#"the schema must be a JSON Schema object, such as {"type": "object", …}"#));
        }
        if json.to_string().len() > MAX_BYTES {
            return Err(over_limit(MAX_BYTES, "bytes"));
        }
        let is_draft_4 = json["$schema"].as_str().is_some_and(|draft| draft.contains("draft-04"));
        Survey { root: json, id_keyword: if is_draft_4 { "id" } else { "$id" }, values: 0 }.visit(json, 0)?;
        // An example of the wanted value is a valid schema too, which any answer would pass.
        if !["type", "$ref", "properties", "enum", "anyOf", "oneOf", "allOf"].iter().any(|key| json.get(key).is_some())
        {
            return Err(Error::invalid("the schema has no `type`, so it would accept anything"));
        }

        let (mut compiler, mut compiled) = (Compiler::new(), Schemas::new());
        // The default loader reads files.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        compiler.enable_format_assertions();
        let invalid = |error: CompileError| {
            let why = brief(&format!("{error:#}").replace(LOCATION, ""));
            Error::invalid("the schema is not a valid JSON Schema").note(why)
        };
        compiler.add_resource(LOCATION, json.clone()).map_err(invalid)?;
        let root = compiler.compile(LOCATION, &mut compiled).map_err(invalid)?;
        Ok(Self { json, compiled, root })
    }

    /// Reads a model's answer as a value that the schema accepts, or says why it is none.
    pub fn accept(&self, answer: &str) -> Result<Value, String> {
        let answer = answer.trim();
        let fenced = answer.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
        let json = fenced.map_or(answer, |inside| inside.strip_prefix("json").unwrap_or(inside));
        let value = serde_json::from_str(json).map_err(|error| format!("it is not JSON: {error}"))?;
        if let Err(error) = self.compiled.validate(&value, self.root) {
            let mut problems = Vec::new();
            list_problems(&error, &mut problems);
            return Err(problems.join("; "));
        }
        Ok(value)
    }

    /// Whether the API's strict mode can take it: every object is closed, and requires all of its properties.
    pub fn is_closed(&self) -> bool {
        is_closed(self.json)
    }
}

fn is_closed(json: &Value) -> bool {
    match json {
        Value::Object(fields) => {
            let count = |list: &Value| list.as_array().map_or(0, Vec::len);
            let properties = json["properties"].as_object().map_or(0, |properties| properties.len());
            let closed = json["additionalProperties"] == false && count(&json["required"]) == properties;
            (json["type"] != "object" || closed) && fields.values().all(is_closed)
        }
        Value::Array(items) => items.iter().all(is_closed),
        _ => true,
    }
}

fn list_problems(error: &ValidationError<'_, '_>, problems: &mut Vec<String>) {
    if error.causes.is_empty() && problems.len() < PROBLEMS_SHOWN {
        problems.push(brief(&format!("at '{}': {}", error.instance_location, error.kind)));
    }
    error.causes.iter().for_each(|cause| list_problems(cause, problems));
}

/// Measures a schema with its references written out.
struct Survey<'a> {
    root: &'a Value,
    id_keyword: &'static str,
    values: usize,
}

impl Survey<'_> {
    fn visit(&mut self, json: &Value, depth: usize) -> Result<()> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(over_limit(MAX_VALUES, "values, with each $ref written out"));
        }
        if depth > MAX_DEPTH {
            return Err(over_limit(MAX_DEPTH, "levels").note("a schema cannot refer to itself"));
        }
        for item in json.as_array().into_iter().flatten() {
            self.visit(item, depth + 1)?;
        }
        for (key, value) in json.as_object().into_iter().flatten() {
            let inner = match value.as_str() {
                Some(reference) if key == "$ref" => {
                    let pointer =
                        reference.strip_prefix('#').map(|pointer| percent_decode_str(pointer).decode_utf8_lossy());
                    pointer.and_then(|pointer| self.root.pointer(&pointer)).ok_or_else(|| {
                        Error::invalid(format!("the schema's $ref {:?} names no part of the schema", brief(reference)))
                            .note("only pointers such as #/$defs/item are followed")
                    })?
                }
                // Each of these changes what a reference leads to.
                Some(_) if key == "$dynamicRef" || key == "$recursiveRef" || (key == self.id_keyword && depth > 0) => {
                    return Err(Error::invalid(format!("the schema has `{key}` inside it, which is not offered")));
                }
                _ => value,
            };
            self.visit(inner, depth + 1)?;
        }
        Ok(())
    }
}

fn over_limit(limit: usize, unit: &str) -> Error {
    Error::new(Code::Limit, format!("the schema is over its limit of {limit} {unit}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn refusal(schema: &Value) -> String {
        Schema::new(schema).err().expect("a refusal").message
    }

    #[test]
    fn a_schema_that_reaches_outside_or_costs_too_much_is_refused() {
        let doubling = (0..20).map(|n| {
            let next = json!({ "$ref": format!("#/$defs/{}", n + 1) });
            (n.to_string(), if n < 14 { json!({ "anyOf": [next, next] }) } else { json!({}) })
        });
        for (schema, why) in [
            (json!({ "$ref": "file:///schema.json" }), "names no part"),
            (json!({ "$ref": "other.json#/a" }), "names no part"),
            (json!({ "type": "object", "$schema": "file:///draft.json" }), "not a valid JSON Schema"),
            (json!({ "type": "array", "items": { "$ref": "#" } }), "refer to itself"),
            (json!({ "type": "array", "items": { "$id": "inner" } }), "not offered"),
            (json!({ "$ref": "#/$defs/0", "$defs": serde_json::Map::from_iter(doubling) }), "10000 values"),
            (json!({ "type": "string", "title": "x".repeat(MAX_BYTES) }), "bytes"),
            (json!({ "type": "text" }), "not a valid JSON Schema"),
            (json!({ "name": "string" }), "accept anything"),
            (json!([]), "must be a JSON Schema object"),
        ] {
            assert!(refusal(&schema).contains(why), "{}", refusal(&schema));
        }
    }

    #[test]
    fn an_answer_is_taken_only_if_it_is_valid() {
        let json =
            json!({ "type": "array", "items": { "$ref": "#/$defs/day" }, "$defs": { "day": { "format": "date" } } });
        let schema = Schema::new(&json).unwrap();
        assert_eq!(schema.accept("```json\n[\"2024-02-29\"]\n```"), Ok(json!(["2024-02-29"])));
        assert!(schema.accept("[\"2023-02-29\"]").unwrap_err().contains("at '/0'"));
        assert!(schema.accept("Here it is: []").unwrap_err().contains("not JSON"));
    }
}
