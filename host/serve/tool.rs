//! What a tool is: a type that holds its parameters, whose comments are what the model reads.

use std::sync::{Arc, OnceLock};

use futures_util::future::BoxFuture;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::agent::Agent;
use super::report::Report;
use crate::command::{Effect, Error, Result};

pub(super) type Arguments = Map<String, Value>;

/// One operation, with its parameters filled in.
pub(super) trait Operation: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    /// The effect of the commands that it sends. It is told to clients; the session decides for itself.
    const EFFECT: Effect;

    fn run(self, agent: &Agent) -> impl Future<Output = Result<Report>> + Send;
}

/// An operation that is called by name, with JSON.
pub(super) struct Tool {
    pub name: &'static str,
    pub effect: Effect,
    pub description: String,
    pub schema: Arc<Map<String, Value>>,
    validator: OnceLock<(boon::Schemas, boon::SchemaIndex)>,
    start: fn(&Agent, Value) -> BoxFuture<'_, Result<Report>>,
}

impl Tool {
    pub fn of<T: Operation>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| {
            settings.meta_schema = None;
            settings.inline_subschemas = true;
        });
        let mut schema = settings.with_transform(RecursiveTransform(trim)).into_generator().into_root_schema_for::<T>();
        let mut schema = std::mem::take(schema.ensure_object());
        let description = schema.shift_remove("description");
        schema.entry("properties").or_insert(json!({}));
        schema.insert("additionalProperties".into(), false.into());
        Self {
            name: T::NAME,
            effect: T::EFFECT,
            description: description.as_ref().and_then(Value::as_str).unwrap_or_default().into(),
            schema: schema.into(),
            validator: OnceLock::new(),
            start: |agent, arguments| {
                Box::pin(async move {
                    let operation = T::deserialize(arguments).map_err(|error| bad_arguments(T::NAME).note(error))?;
                    operation.run(agent).await
                })
            },
        }
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Runs the operation, and adds what has happened in the browser since the last report.
    pub async fn call(&self, agent: &Agent, arguments: Arguments) -> Report {
        if self.effect.is_external() {
            agent.bookmark.forget();
        }
        agent.journal.around(agent, self.effect, self.run(agent, arguments)).await
    }

    async fn run(&self, agent: &Agent, mut arguments: Arguments) -> Report {
        // Some models fill in every parameter, with null for those that they do not mean.
        arguments.retain(|_, value| !value.is_null());
        let arguments = Value::Object(arguments);
        let result = async {
            self.check(&arguments)?;
            (self.start)(agent, arguments).await
        };
        result.await.unwrap_or_else(Report::from)
    }

    fn check(&self, arguments: &Value) -> Result<()> {
        let (schemas, index) = self.validator.get_or_init(|| {
            let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
            compiler.add_resource("urn:tool", json!(self.schema)).expect("the name is a valid URI");
            let index = compiler.compile("urn:tool", &mut schemas).expect("a derived schema is valid");
            (schemas, index)
        });
        let Err(faults) = schemas.validate(arguments, *index) else { return Ok(()) };
        let error = faults.causes.iter().fold(bad_arguments(self.name), |error, fault| {
            match fault.instance_location.to_string().strip_prefix('/') {
                Some(parameter) => error.note(format_args!("{parameter}: {}", fault.kind)),
                None => error.note(&fault.kind),
            }
        });
        let names: Vec<_> = self.schema["properties"].as_object().into_iter().flat_map(Map::keys).collect();
        Err(error.note(format_args!("it takes {}", json!(names))))
    }
}

fn bad_arguments(name: &str) -> Error {
    Error::invalid(format!("bad parameters for {name}"))
}

/// Drops what costs tokens and tells a model nothing, and the null alternatives that some model APIs refuse.
fn trim(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, value| match key.as_str() {
        "title" | "format" => false,
        "default" => ![Value::Null, false.into(), 0.into()].contains(value),
        _ => true,
    });
    if let Some(Value::Array(cases)) = schema.get_mut("enum") {
        cases.retain(|case| !case.is_null());
    }
    if let Some(kind) = schema.get_mut("type").filter(|kind| kind[1] == "null") {
        *kind = kind[0].take();
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
