//! Extraction through a model, against a mock of its server.

mod faults;
mod mock;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Site};
use mock::{KEY, Mock, answer, question};

const TEA: &str = "<h1>Sencha</h1><p>Price: $12";
const PRICE: &str = r#"{"price": 12}"#;

fn schema() -> Value {
    let properties = json!({ "price": { "type": "number" } });
    json!({ "type": "object", "properties": properties, "required": ["price"], "additionalProperties": false })
}

fn extract(mock: &Mock, url: &str) -> Run {
    let run = Run::new(["extract", url, "--schema", "schema.json"]);
    mock.serve(run.file("schema.json", format!("\u{feff}{:#}\r\n", schema())))
}

/// Runs `body` on the front page of `site`, with `schema` in scope.
fn script(mock: &Mock, site: &Site, body: &str) -> Run {
    let run = Run::body(&format!("const {{ url, schema }} = input; await page.goto(url); {body}"));
    mock.serve(run.input(json!({ "url": site.url("/"), "schema": schema() })).allow(site))
}

#[test]
fn with_no_schema_a_page_that_fills_in_late_is_printed_as_markdown() {
    let late = "<body><script>fetch('/tea').then(r => r.text()).then(html => document.body.innerHTML = html)</script>";
    let (site, mock) = (Site::pages(&[("/", late), ("/tea", TEA)]), Mock::new(|_| answer(PRICE)));
    let run = mock.serve(Run::new(["extract", &site.url("/")])).finish();
    assert_eq!(run.assert_status(0).stdout, "# Sencha\n\nPrice: $12\n");
    mock.0.assert_untouched();
}

#[test]
fn the_value_comes_with_its_source_and_the_page_is_sent_as_data() {
    let (site, mock) = (Site::pages(&[("/", TEA)]), Mock::new(|_| answer(PRICE)));
    let printed = extract(&mock, &site.url("/")).args(["--prompt", "In dollars", "--model", "small"]).finish().value();
    assert_eq!((&printed["value"], &printed["url"]), (&json!({ "price": 12 }), &json!(site.url("/"))));

    let [request] = &mock.requests()[..] else { panic!("{:?}", mock.requests()) };
    assert_eq!((&request["model"], request.get("tools")), (&json!("small"), None));
    assert_eq!(
        request["response_format"]["json_schema"],
        json!({ "name": "extraction", "schema": schema(), "strict": true })
    );
    assert!(question(request).contains(printed["text"].as_str().unwrap()) && question(request).contains("In dollars"));
    let system = request["messages"][0]["content"].as_str().unwrap();
    assert!(system.contains("untrusted") && !system.contains("Sencha"));
    assert_eq!(mock.0.requests()[0].headers["authorization"], format!("Bearer {KEY}"));
}

#[test]
fn an_empty_page_or_an_error_page_is_never_sent() {
    let (other, mock) = (Site::at("127.0.0.2").pages(&[("/", TEA)]), Mock::new(|_| answer(PRICE)));
    let site = Site::pages(&[("/", &format!("<iframe src={}></iframe>", other.url("/")))]);
    let framed = extract(&mock, &site.url("/")).args(["--allow-load", &other.host()]).finish();
    framed.assert_status(1).assert_stderr("shows no text").assert_stderr(&other.host());
    extract(&mock, &site.url("/missing")).finish().assert_status(1).assert_stderr("404");
    mock.0.assert_untouched();
}

#[test]
fn a_long_page_is_read_in_parts_to_its_end() {
    let filler: String = (0..200).map(|number| format!("<p>Paragraph {number} says nothing.")).collect();
    let site = Site::pages(&[("/", &format!("{filler}<p>Price: $12"))]);
    let mock = Mock::new(|request| match (request.get("response_format"), question(request).contains("Price: $12")) {
        (Some(_), true) => answer(PRICE),
        (None, true) => answer("Price: $12"),
        (_, false) => answer("NONE"),
    });
    let run = || extract(&mock, &site.url("/")).args(["--model-part", "2000"]);
    run().args(["--max-model-calls", "3"]).finish().assert_status(4).assert_stderr("--max-model-calls");
    mock.0.assert_untouched();

    assert_eq!(run().finish().value()["value"]["price"], 12);
    let requests = mock.requests();
    assert!(requests.len() > 3 && requests.iter().all(|request| question(request).len() < 2500));
    let sent: String = requests.iter().map(question).collect();
    assert!((0..200).all(|number| sent.matches(&format!("Paragraph {number} says")).count() == 1));
}

#[test]
fn a_script_needs_the_grant_and_keeps_to_the_cap() {
    let (site, mock) = (Site::pages(&[("/", TEA)]), Mock::new(|_| answer(PRICE)));
    let run = || script(&mock, &site, "for (;;) console.log((await page.locator('p').extract(schema)).text);");
    run().finish().assert_status(3).assert_stderr("to allow it: --allow-model");
    mock.0.assert_untouched();

    let flags = ["--allow-model", "--max-model-calls", "2", "--save-policy", "policy.toml", "--trace", "trace.jsonl"];
    let capped = run().args(flags).finish();
    capped.assert_status(4).assert_stderr("Price: $12").assert_stderr("--max-model-calls");
    assert_eq!(mock.requests().len(), 2);
    assert!(!question(&mock.requests()[0]).contains("Sencha"));
    let file = |name| fs::read_to_string(capped.folder().join(name)).unwrap();
    assert!(file("policy.toml").contains("allow-model = true"));
    assert!(file("trace.jsonl").contains(r#""effect":"model""#) && !file("trace.jsonl").contains(KEY));
}

#[test]
fn the_model_is_called_through_the_hosts_proxy() {
    let (site, proxy, direct) = (Site::pages(&[("/", TEA)]), Mock::new(|_| answer(PRICE)), Site::pages(&[]));
    let base = direct.url("/v1").replace("127.0.0.1", "model.localhost");
    let run = extract(&proxy, &site.url("/")).env("OPENAI_BASE_URL", base).args(["--proxy", &proxy.0.url("")]);
    assert_eq!(run.finish().value()["value"], json!({ "price": 12 }));
    direct.assert_untouched();
}
