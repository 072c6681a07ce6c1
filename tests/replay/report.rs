//! `tabwarden report`, as a browser shows it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Site};

const MARKUP: &str = r#""></pre></title><h6 id=injected>boo</h6><script>document.title='ran'</script>"#;

/// What `expression` gives on the report of `trace`.
fn look(trace: &str, expression: &str) -> Value {
    let made = Run::new(["report", "trace.jsonl", "-o", "index.html"]).file("trace.jsonl", trace).finish();
    let site = Site::folder(made.assert_status(0).folder());
    let body = format!(
        "await page.goto(input);
         return page.evaluate(async () => {{
           const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
           return {expression};
         }});"
    );
    let seen = Run::body(&body).input(site.url("/")).allow(&site).arg("--allow-eval").finish().value();
    assert_eq!(site.paths(), ["/"]);
    seen
}

#[test]
fn a_run_is_shown_with_its_pictures_and_text_from_pages_stays_text() {
    let ads = Site::at("127.0.0.2").pages(&[]);
    let site = Site::pages(&[("/", &format!("<textarea>{MARKUP}</textarea><img src={}>", ads.url("/")))]);
    let run = Run::body(
        "await page.goto(input);
         const text = await page.inputValue('textarea');
         console.log(text);
         await page.fill('textarea', text + '!');
         await page.goto('http://127.0.0.2/').catch(() => {});
         throw new Error(text);",
    );
    let flags = ["--deny", "127.0.0.2", "--trace", "trace.jsonl", "--trace-screenshots"];
    let run = run.input(site.url("/")).allow(&site).args(flags).finish();
    let trace = fs::read_to_string(run.assert_status(1).folder().join("trace.jsonl")).unwrap();
    let seen = look(
        &trace,
        "{ title: document.title, injected: texts('h6, script'), verdict: texts('.verdict'), error: texts('#error pre'),
           log: texts('[data-class=log] + span'), blocked: texts('#blocked'), denied: texts('.error.denied'),
           styled: getComputedStyle(document.querySelector('.row')).display,
           widths: await Promise.all([...document.images].map((image) => {
             image.loading = 'eager';
             return image.decode().then(() => image.naturalWidth);
           })) }",
    );
    assert_eq!((&seen["title"], &seen["injected"]), (&json!("trace.jsonl · tabwarden"), &json!([])));
    assert_eq!(
        (&seen["verdict"], &seen["log"], &seen["styled"]),
        (&json!(["Failed"]), &json!([MARKUP]), &json!("grid"))
    );
    for (part, expected) in [("error", MARKUP), ("blocked", "--deny 127.0.0.2"), ("denied", "--deny 127.0.0.2")] {
        assert!(seen[part][0].as_str().unwrap().contains(expected), "{seen}");
    }
    assert_eq!(seen["widths"][0], 1280);
}

#[test]
fn a_long_trace_that_a_crash_tore_shows_the_action_in_doubt() {
    let step = |kind, number, effect| json!({ "type": kind, "number": number, "at": number, "effect": effect, "command": { "op": "tabs" } });
    let lines = std::iter::once(json!({ "type": "trace", "version": 1 }))
        .chain((1..=5000).map(|number| step("command", number, "read")))
        .chain([step("intent", 5001, "input")]);
    let trace = lines.map(|line| format!("{line}\n")).collect::<String>() + r#"{"type":"comm"#;
    let seen =
        look(&trace, "[texts('.verdict'), texts('.fold i'), texts('#step-5001 span.unknown'), texts('.step').length]");
    assert_eq!(seen, json!([["No end on record"], ["5000 reads"], ["unknown"], 5001]));

    let over = Run::new(["report", "trace.jsonl", "-o", "./trace.jsonl"]).file("trace.jsonl", &trace).finish();
    over.assert_status(2).assert_stderr("over its trace");
}
