//! The Chat Completions API: one question, one whole answer, and the faults that it documents.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use reqwest::{Client, NoProxy, Proxy, StatusCode};
use serde_json::{Value, json};
use url::{Host, Url};

use super::{Model, brief, failure};
use crate::command::{Code, Error, Result};
use crate::http_client::{self, root_cause};

const OPENAI: &str = "https://api.openai.com/v1";
const RETRIES: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_ANSWER_BYTES: usize = 4 << 20;

pub(crate) struct Chat<'a> {
    model: &'a Model,
    name: &'a str,
    url: Url,
    /// The requests that the session has sent.
    calls: &'a AtomicUsize,
    client: Client,
}

/// Why a request brought no answer.
enum Setback {
    /// It may pass, after the time that the server named if it did.
    Passing(Error, Option<Duration>),
    /// The server does not take this `response_format`.
    Format(Error),
    Lasting(Error),
}

impl<'a> Chat<'a> {
    pub fn new(model: &'a Model, calls: &'a AtomicUsize) -> Result<Self> {
        let name = model.name.as_deref().filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| Error::invalid("no model is named: give --model or BROWSER_EXTRACT_MODEL"))?;
        let base = model.base_url.as_deref().or(model.key.as_ref().map(|_| OPENAI));
        let base = base.ok_or_else(|| Error::invalid("no model is set up: set OPENAI_BASE_URL or OPENAI_API_KEY"))?;
        let url = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url =
            url.ok_or_else(|| Error::invalid("OPENAI_BASE_URL is not a URL like http://127.0.0.1:8080/v1"))?;
        url.set_path(&format!("{}/chat/completions", url.path().trim_end_matches('/')));
        let client = client(&url, model.proxy.as_deref())
            .map_err(|error| Error::invalid(format!("cannot call the model: {}", error.without_url())))?;
        Ok(Self { model, name, url, calls, client })
    }

    pub(super) fn part_bytes(&self) -> usize {
        self.model.part_bytes
    }

    /// Fails unless the session may send `wanted` more requests.
    pub(super) fn check_room(&self, wanted: usize) -> Result<()> {
        self.check_total(self.calls.load(Ordering::Relaxed) + wanted)
    }

    fn check_total(&self, total: usize) -> Result<()> {
        let most = self.model.max_calls;
        if total > most {
            return Err(Error::new(
                Code::Limit,
                format!("the run would pass its limit of {most} model calls (--max-model-calls)"),
            ));
        }
        Ok(())
    }

    /// Gives the whole answer to `messages`. A `format` that the server does not take is given up.
    pub(super) async fn ask(&self, messages: &[Value], format: &mut Option<Value>) -> Result<String> {
        let mut retries = 0;
        loop {
            let mut request = json!({ "model": self.name, "messages": messages });
            if let Some(format) = format {
                request["response_format"] = format.clone();
            }
            self.check_total(self.calls.fetch_add(1, Ordering::Relaxed) + 1)?;
            match self.send(&request).await {
                Ok(completion) => return whole_answer(&completion),
                Err(Setback::Format(_)) if format.is_some() => *format = None,
                Err(Setback::Passing(error, Some(wait))) if wait > LONGEST_WAIT => {
                    return Err(error.note(format!("it asks for a wait of {wait:?}")));
                }
                Err(Setback::Passing(_, wait)) if retries < RETRIES => {
                    tokio::time::sleep(wait.unwrap_or_else(|| backoff(retries))).await;
                    retries += 1;
                }
                Err(Setback::Passing(error, _)) => {
                    return Err(error.note(format!("it was tried {} times", RETRIES + 1)));
                }
                Err(Setback::Format(error) | Setback::Lasting(error)) => return Err(error),
            }
        }
    }

    async fn send(&self, request: &Value) -> Result<Value, Setback> {
        let broken = |error: reqwest::Error| {
            let message =
                format!("the model cannot be reached (OPENAI_BASE_URL): {}", root_cause(&error.without_url()));
            Setback::Passing(failure(message), None)
        };
        let post = self.client.post(self.url.clone()).json(request);
        let mut response =
            self.model.key.iter().fold(post, |post, key| post.bearer_auth(key)).send().await.map_err(broken)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_ANSWER_BYTES {
                return Err(Setback::Lasting(failure(format!("the model's answer is over {MAX_ANSWER_BYTES} bytes"))));
            }
        }
        let body = String::from_utf8_lossy(&body);
        let (status, json) = (response.status(), serde_json::from_str::<Value>(&body).unwrap_or_default());
        if status.is_success() && json["choices"][0].is_object() {
            return Ok(json);
        }
        let seconds = |name| response.headers().get(name)?.to_str().ok()?.trim().parse::<f64>().ok();
        let wait = seconds("retry-after-ms").map(|milliseconds| milliseconds / 1000.0).or(seconds("retry-after"));
        Err(self.setback(status, &json, &body, wait.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())))
    }

    fn setback(&self, status: StatusCode, json: &Value, body: &str, wait: Option<Duration>) -> Setback {
        // Servers quote the key that they refuse, in whole or in part, and scripts see this error.
        let said = match status.as_u16() {
            401 => "check OPENAI_API_KEY".into(),
            _ => {
                let said = json["error"]["message"].as_str().unwrap_or(body).to_owned();
                brief(&self.model.key.iter().fold(said, |said, key| said.replace(key, "[redacted]")))
            }
        };
        let error = failure(format!("the model's server gave no answer ({status})")).note(said);
        match status.as_u16() {
            429 if body.contains("insufficient_quota") => Setback::Lasting(error),
            408 | 409 | 429 | 500.. => Setback::Passing(error, wait),
            400 | 413 if body.contains("context") => Setback::Lasting(error.note("to send less at once: --model-part")),
            400 | 422 if ["response_format", "schema", "grammar"].iter().any(|word| body.contains(word)) => {
                Setback::Format(error)
            }
            _ => Setback::Lasting(error),
        }
    }
}

fn whole_answer(completion: &Value) -> Result<String> {
    let choice = &completion["choices"][0];
    if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        return Err(failure("the model refused").note(brief(refusal)));
    }
    match (choice["finish_reason"].as_str(), choice["message"]["content"].as_str()) {
        (Some("length"), _) => Err(failure("the model's answer was cut short at its token limit")
            .note("ask for less, or read a smaller element")),
        (Some("content_filter"), _) => Err(failure("the model's answer was stopped by its content filter")),
        (_, Some(content)) => Ok(content.to_owned()),
        (_, None) => Err(failure("the model's answer has no text")),
    }
}

/// Doubles each time, with jitter, so that the rows of a batch do not all return at once.
fn backoff(retries: u32) -> Duration {
    let jitter = f64::from(getrandom::u32().unwrap_or_default()) / f64::from(u32::MAX);
    (FIRST_BACKOFF * 2u32.pow(retries)).mul_f64(1.0 - jitter / 4.0)
}

fn client(url: &Url, proxy: Option<&str>) -> reqwest::Result<Client> {
    let is_local = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => url.host_str() == Some("localhost"),
    };
    let builder = http_client::builder(url).connect_timeout(CONNECT_TIMEOUT);
    let builder = match proxy.map(str::trim) {
        _ if is_local => builder.no_proxy(),
        Some("") => builder.no_proxy(),
        Some(proxy) => builder.proxy(Proxy::all(proxy)?.no_proxy(NoProxy::from_env())),
        None => builder,
    };
    builder.build()
}
