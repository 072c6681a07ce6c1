//! Structured extraction through a language model. It knows nothing of browsers or policies.

mod chat;
mod extraction;
mod schema;

use std::env;

pub(crate) use chat::Chat;
pub(crate) use extraction::Extraction;
pub(crate) use schema::Schema;

use crate::command::{Code, Error};

/// A language model behind an OpenAI-compatible endpoint. Scripts learn nothing of it but its answers.
#[derive(Clone)]
pub struct Model {
    /// The model's name at the endpoint.
    pub name: Option<String>,
    /// What comes before `/chat/completions`. With none, and a key, it is OpenAI's.
    pub base_url: Option<String>,
    /// Sent to the endpoint as a bearer token.
    pub key: Option<String>,
    /// An HTTP proxy in place of the host's. An empty one means none.
    pub proxy: Option<String>,
    /// The requests that one session may send, repeats included.
    pub max_calls: usize,
    /// A page of more bytes than this is read in parts.
    pub part_bytes: usize,
}

impl Model {
    /// The model that `BROWSER_EXTRACT_MODEL`, `OPENAI_BASE_URL` and `OPENAI_API_KEY` describe.
    pub fn from_env() -> Self {
        let variable =
            |name| env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        Self {
            name: variable("BROWSER_EXTRACT_MODEL"),
            base_url: variable("OPENAI_BASE_URL"),
            key: variable("OPENAI_API_KEY"),
            proxy: None,
            max_calls: 100,
            part_bytes: 64 << 10,
        }
    }
}

fn failure(message: impl Into<String>) -> Error {
    Error::new(Code::Model, message)
}

/// The start of a text from outside, on one line, to quote in an error.
fn brief(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(400)];
    start.split_whitespace().collect::<Vec<_>>().join(" ") + if start.len() < text.len() { "…" } else { "" }
}
