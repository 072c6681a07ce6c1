//! The scripts in `guest-examples/`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use axum::response::Html;
use axum::routing::get;
use axum::{Router, extract};
use serde_json::{Value, json};
use tokio::sync::Barrier;

use super::build;
use crate::support::{Run, Site, repo};

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The same job must give the same result and file in every language, and end the same way when it is denied.
fn lists_the_catalogue(script: &Path) {
    let run = |input: Value| Run::path(script).arg("--serve").arg(repo("guest-examples/fixtures")).input(input);
    let input = read_json(repo("guest-examples/input.json"));
    let mut teas = read_json(repo("guest-examples/fixtures/products.json"));
    teas.as_array_mut().unwrap().retain(|product| product["name"] != "Cocoa" && product["name"] != "Coffee");

    let finished = run(input.clone()).args(["--out", "out"]).finish();
    assert_eq!(finished.value(), teas);
    assert_eq!(read_json(finished.folder().join("out/products.json")), teas);

    let denied = run(input).finish();
    denied.assert_status(3).assert_stderr("--out");
    assert!(!denied.folder().join("out").exists());
}

#[test]
fn the_catalogue_in_typescript() {
    lists_the_catalogue(&repo("guest-examples/typescript/catalogue.ts"));
}

#[test]
fn the_catalogue_in_rust() {
    let script = build("rust", Some("catalogue"));
    lists_the_catalogue(&script);
    Run::path(script).input(json!({ "user": "demo" })).finish().assert_status(1).assert_stderr("`password`");
}

#[test]
fn the_catalogue_in_python() {
    let script = build("python", None);
    lists_the_catalogue(&script);
    let site = repo("guest-examples/fixtures");
    let failed = Run::path(script).arg("--serve").arg(site).input(json!({ "user": "demo" })).finish();
    failed.assert_status(1).assert_stderr("KeyError: 'password'").assert_stderr("at script.py:");
}

#[test]
fn the_catalogue_in_c() {
    let script = build("c", None);
    lists_the_catalogue(&script);
    let misplaced = json!({ "note": "password", "user": "demo", "old": { "password": "\"}" } });
    Run::path(script).input(misplaced).finish().assert_status(1).assert_stderr("no string \"password\"");
}

#[test]
fn tabs_load_at_once() {
    // No page is answered until all three have been asked for.
    let all_asked = Arc::new(Barrier::new(3));
    let page = async move |extract::Path(name): extract::Path<String>| {
        all_asked.wait().await;
        Html(format!("<title>{name}</title>"))
    };
    let site = Site::router(Router::new().route("/pages/{name}", get(page)));
    let names = ["one", "two", "three"];
    let urls = names.map(|name| site.url(&format!("/pages/{name}")));
    let titles = Run::path(build("rust", Some("tabs"))).allow(&site).input(json!(urls)).finish().value();
    assert_eq!(titles, json!(names));
}

#[test]
fn a_model_extracts_a_struct() {
    let answer = json!({ "products": ["Green tea", "Black tea"] });
    let choice = json!({ "message": { "role": "assistant", "content": answer.to_string() }, "finish_reason": "stop" });
    let model = Site::pages(&[("/chat/completions", &json!({ "choices": [choice] }).to_string())]);
    let script = build("rust", Some("extract"));
    let run = || {
        let run = Run::path(&script).arg("--serve").arg(repo("guest-examples/rust/site")).input("/?query=tea");
        run.env("OPENAI_BASE_URL", model.url("")).env("BROWSER_EXTRACT_MODEL", "any")
    };

    run().finish().assert_status(3).assert_stderr("--allow-model");
    model.assert_untouched();
    assert_eq!(run().arg("--allow-model").finish().value(), answer);
    let asked = &model.requests()[0].body;
    assert!(asked.contains("Black tea") && asked.contains("List the names"), "{asked}");
}

#[test]
fn the_sdks_pass_their_own_tests() {
    for (component, count) in [(build("rust", Some("sdk_tests")), 4), (build("python", None), 3)] {
        let finished = Run::new(["test"]).arg(component).finish();
        assert!(finished.assert_status(0).stdout.contains(&format!("{count} passed, 0 failed")), "{finished}");
    }
}
