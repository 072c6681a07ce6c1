//! A stand-in for an OpenAI-compatible server.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::support::{Run, Site};

pub const KEY: &str = "sk-key-for-tests";

pub struct Mock(pub Site);

impl Mock {
    /// Answers each request as `respond` says.
    pub fn new(respond: impl Fn(&Value) -> Response + Clone + Send + Sync + 'static) -> Self {
        let handler = post(async move |Json(request): Json<Value>| respond(&request));
        Self(Site::router(Router::new().route("/v1/chat/completions", handler)))
    }

    pub fn serve(&self, run: Run) -> Run {
        run.env("OPENAI_BASE_URL", self.0.url("/v1/")).env("OPENAI_API_KEY", KEY).env("BROWSER_EXTRACT_MODEL", "usual")
    }

    pub fn requests(&self) -> Vec<Value> {
        self.0.requests().iter().map(|seen| serde_json::from_str(&seen.body).unwrap()).collect()
    }
}

/// The page and the prompt, as a request has them.
pub fn question(request: &Value) -> &str {
    request["messages"][1]["content"].as_str().unwrap()
}

pub fn answer(content: &str) -> Response {
    choice(json!({ "content": content, "refusal": null }), "stop")
}

pub fn choice(message: Value, finish_reason: &str) -> Response {
    Json(json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] })).into_response()
}

pub fn fault(status: u16, retry_after: &'static str, message: &str) -> Response {
    let body = Json(json!({ "error": { "message": message } }));
    (StatusCode::from_u16(status).unwrap(), [("retry-after", retry_after)], body).into_response()
}
