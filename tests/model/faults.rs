//! What a model and its server can get wrong.

use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::{Value, json};

use super::mock::{KEY, Mock, answer, choice, fault, question};
use super::{PRICE, TEA, script};
use crate::support::Site;

/// Each prompt, what it ends in, and how many requests that takes.
const CASES: [(&str, &str, usize); 14] = [
    ("repaired", "price 12", 2),
    ("never valid", "after one repair\n  at '/price'", 2),
    ("rate limit", "price 12", 2),
    ("long wait", "a wait of 3600s", 1),
    ("no quota", "insufficient_quota", 1),
    ("server error", "tried 4 times", 4),
    ("bad key", "check OPENAI_API_KEY", 1),
    ("quoted key", "[redacted] may not", 1),
    ("no formats", "price 12", 2),
    ("refusal", "the model refused\n  I cannot", 1),
    ("cut short", "cut short", 1),
    ("filtered", "content filter", 1),
    ("web page", "Welcome", 1),
    ("redirect", "307", 1),
];

fn prompt_of(request: &Value) -> &str {
    question(request).rsplit_once("Request: ").unwrap().1
}

fn respond(request: &Value, is_first: bool) -> Response {
    let is_repair = request["messages"][3]["content"].as_str().is_some_and(|said| said.contains("/price"));
    match prompt_of(request) {
        "repaired" if !is_repair => answer(r#"{"price": "$12"}"#),
        "never valid" => answer(r#"{"price": "$12"}"#),
        "rate limit" if is_first => fault(429, "0", "slow down"),
        "long wait" => fault(429, "3600", "slow down"),
        "no quota" => fault(429, "0", "insufficient_quota"),
        "server error" => fault(503, "0", "overloaded"),
        "bad key" => fault(401, "0", &format!("incorrect key {KEY}")),
        "quoted key" => fault(403, "0", &format!("{KEY} may not")),
        "no formats" if request.get("response_format").is_some() => fault(400, "0", "response_format is unavailable"),
        "refusal" => choice(json!({ "content": null, "refusal": "I cannot" }), "stop"),
        "cut short" => choice(json!({ "content": PRICE }), "length"),
        "filtered" => choice(json!({ "content": PRICE }), "content_filter"),
        "web page" => Html("Welcome").into_response(),
        "redirect" => Redirect::temporary("/v1/chat/completions").into_response(),
        _ => answer(PRICE),
    }
}

#[test]
fn each_fault_is_repeated_repaired_or_reported() {
    let seen = std::sync::Arc::new(parking_lot::Mutex::new(std::collections::HashSet::new()));
    let mock = Mock::new(move |request| respond(request, seen.lock().insert(prompt_of(request).to_owned())));
    let site = Site::pages(&[("/", TEA)]);
    let body = format!(
        "const end = (prompt) => page.extract(schema, {{ prompt }})
           .then(({{ value }}) => `price ${{value.price}}`, (error) => error.message);
         return Promise.all({}.map(end));",
        json!(CASES.map(|(prompt, ..)| prompt)),
    );
    let ends = script(&mock, &site, &body).arg("--allow-model").finish().value();
    let requests = mock.requests();
    for ((prompt, expected, calls), end) in CASES.into_iter().zip(ends.as_array().unwrap()) {
        let end = end.as_str().unwrap();
        assert!(end.contains(expected) && !end.contains(KEY), "{prompt}: {end}");
        assert_eq!(requests.iter().filter(|request| prompt_of(request) == prompt).count(), calls, "{prompt}");
    }
}
