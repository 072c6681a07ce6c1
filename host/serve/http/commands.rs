//! `POST /playwright/command` and `POST /run`, and the envelope that both answer with.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::methods::METHODS;
use crate::command::{Code, Command, Error, Outcome, Result};
use crate::serve::agent::Company;
use crate::serve::random;
use crate::serve::report::Report;
use crate::serve::roster::{Key, Lease, Roster};
use crate::serve::tool::Arguments;
use crate::serve::tools::TOOLS;

const LONGEST_ID: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    #[serde(default)]
    id: Value,
    method: String,
    params: Option<Arguments>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    script: String,
    input: Option<Value>,
}

/// Carries out a command, for its envelope.
pub(super) async fn command(roster: &Roster, body: &[u8]) -> Result<Value> {
    let Request { id, method, params } = parse(body, "{id, method, params}")?;
    let (id, params) = (task_id(id)?, params.unwrap_or_default());
    if let ("start" | "close", Some(name)) = (method.as_str(), params.keys().next()) {
        let error = Error::invalid(format!("{method} takes no parameters, and was given {name:?}"));
        return Err(error.note("the browser is set up by the flags of `tabwarden serve`"));
    }
    match method.as_str() {
        "start" => return start(roster, id).await,
        "close" => return close(roster, id).await,
        _ => {}
    }
    if let Some(tool) = TOOLS.iter().find(|tool| tool.name == method) {
        let report = tool.call(&*task(id, |key| roster.find(key))?, params).await;
        return Ok(match report.verdict {
            Ok(_) => success(report.into_envelope()),
            Err(_) => envelope(report),
        });
    }
    let Some(tool) = METHODS.iter().find(|tool| tool.name == method) else {
        let known: Vec<_> = METHODS.iter().chain(TOOLS.iter()).map(|tool| tool.name).collect();
        let error = Error::invalid(format!("there is no method {method:?}"));
        return Err(error.note(format_args!("there are start, close, {}", known.join(", "))));
    };
    Ok(envelope(tool.call(&*task(id, |key| roster.find(key))?, params).await))
}

/// Runs a script in a session of its own, for its envelope.
pub(super) async fn run(roster: &Roster, body: &[u8]) -> Result<Value> {
    let Run { script, input } = parse(body, "{script, input}")?;
    let report = roster.visit().await?.run(script, input).await;
    roster.restock();
    Ok(envelope(report))
}

async fn start(roster: &Roster, id: Option<String>) -> Result<Value> {
    let id = match id {
        Some(id) => id,
        // 53 bits, so that a client may take it for a number even in JavaScript.
        None => (u64::from_be_bytes(random()?) >> 11).to_string(),
    };
    let key = Key::Task(id.clone());
    roster.admit(key.clone(), Company::default())?.session.warm().await.inspect_err(|_| drop(roster.dismiss(&key)))?;
    Ok(success(json!({ "id": id })))
}

async fn close(roster: &Roster, id: Option<String>) -> Result<Value> {
    let agent = task(id.clone(), |key| roster.dismiss(key))?;
    // This ends the task's commands that are still under way. The contexts go with the last of them in any case.
    agent.session.execute(Command::Close).await.ok();
    Ok(success(json!({ "id": id })))
}

fn task(id: Option<String>, look_up: impl FnOnce(&Key) -> Option<Lease>) -> Result<Lease> {
    let id = id.ok_or_else(|| Error::invalid("the request has no id").note("the method start gives one"))?;
    look_up(&Key::Task(id.clone())).ok_or_else(|| {
        Error::new(Code::Closed, format!("there is no task {id:?}"))
            .note("it was never started, or is closed, or was idle for too long")
    })
}

/// A number and its digits as a string name the same task.
fn task_id(id: Value) -> Result<Option<String>> {
    match id {
        Value::Null => Ok(None),
        Value::Number(number) if !number.is_f64() => Ok(Some(number.to_string())),
        Value::String(text) if (1..=LONGEST_ID).contains(&text.len()) => Ok(Some(text)),
        _ => Err(Error::invalid(format!("id must be a 64-bit whole number, or a string of 1 to {LONGEST_ID} bytes"))),
    }
}

fn parse<T: DeserializeOwned>(body: &[u8], shape: &str) -> Result<T> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    serde_json::from_slice(body).map_err(|error| Error::invalid(format!("the body is not the JSON {shape}: {error}")))
}

pub(super) fn success(data: Value) -> Value {
    json!({ "ok": true, "code": 1, "data": data })
}

pub(super) fn envelope(report: Report) -> Value {
    let Report { verdict, fields: mut data, .. } = report;
    let Err(Error { code, message, outcome }) = verdict else { return success(data.into()) };
    data.insert("errorCode".into(), json!(code));
    data.insert("actionStatus".into(), json!(outcome));
    data.insert("retrySafe".into(), (outcome == Outcome::NotStarted).into());
    json!({ "ok": false, "code": 0, "msg": message, "data": data })
}
