//! `--replay`

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::support::{Finished, HANG, Run, Site};

const PAGE: &str = "<title>Hi</title><input id=name><input type=password>\
    <button onclick=\"console.log('clicked'); alert('sure?')\">Go</button>";

fn record(run: Run) -> (Finished, String) {
    let finished = run.args(["--trace", "trace.jsonl"]).finish();
    let trace = fs::read_to_string(finished.folder().join("trace.jsonl")).unwrap();
    (finished, trace)
}

/// With a browser that does not exist.
fn replay(run: Run, trace: &str) -> Run {
    run.file("trace.jsonl", trace).args(["--replay", "trace.jsonl"]).browser("/no/such/browser")
}

#[test]
fn clocks_randomness_events_and_races_are_repeated() {
    let site = Site::pages(&[("/", PAGE)]);
    let body = "const seen = [];
        const note = (what) => seen.push([what, Date.now(), performance.now(), Math.random()]);
        page.on('console', (message) => note(message.text()));
        page.on('dialog', (dialog) => { note(dialog.message()); return dialog.accept(); });
        const ticking = setInterval(() => note('tick'), 20);
        await page.goto(input);
        await Promise.all([
          page.waitForSelector('nav', { timeout: 300 }).catch((error) => note(error.name)),
          page.click('button').then(() => note('click')),
          page.title().then(note),
        ]);
        clearInterval(ticking);
        await page.goto('http://127.0.0.2/').catch((error) => note(error.message));
        return { seen, id: crypto.randomUUID(), size: (await page.screenshot()).length };";
    let run = || Run::body(body).input(site.url("/"));
    let (recorded, trace) = record(run().allow(&site));
    let (value, connections) = (recorded.value(), site.connections());
    for happening in ["clicked", "sure?", "tick", "TimeoutError", "denied"] {
        assert!(value.to_string().contains(happening), "{value}");
    }
    assert_eq!(replay(run(), &trace).finish().value(), value);
    let resaved = format!("\u{feff}{}{{\"type\":\"comm", trace.replace('\n', "\r\n\r\n"));
    assert_eq!(replay(run(), &resaved).finish().value(), value);
    assert_eq!(site.connections(), connections);
}

#[test]
fn a_script_that_differs_fails_at_that_step_with_both_shown() {
    let site = Site::pages(&[("/", PAGE)]);
    let run = |steps: &str| Run::body(&format!("await page.goto(input); {steps}")).input(site.url("/"));
    let fill = "await page.fill('#name', 'Ada');";
    let (recorded, trace) = record(run(fill).allow(&site));
    recorded.assert_status(0);
    for (steps, asked, on_record) in [
        ("await page.fill('#name', 'Bob').catch(() => {});", "Bob", "Ada"),
        ("await page.fill('#secret', 'hunter22');", "[redacted]", "#name"),
        ("", "nothing: it ended", "Ada"),
        ("await new Promise(() => setInterval(() => {}, 5));", "nothing: it waits", "Ada"),
        (&format!("{fill} await page.click('button');"), "click", "nothing"),
    ] {
        let replayed = replay(run(steps), &trace).finish();
        replayed.assert_status(1).assert_stderr("differs from its trace at step");
        let line = |label| replayed.stderr.lines().find(|line| line.trim_start().starts_with(label)).unwrap();
        assert!(line("asked:").contains(asked) && line("recorded:").contains(on_record), "{replayed}");
    }
    let slower =
        format!("const start = Date.now(); await page.waitForTimeout(864e5); {fill} return Date.now() - start;");
    assert!(replay(run(&slower), &trace).finish().value().as_f64().unwrap() >= 864e5);
}

#[test]
fn secrets_match_though_the_trace_lacks_them_and_nothing_is_written_or_sent() {
    let site = Site::pages(&[("/", PAGE), ("/api", "stored")]);
    let body = "const fs = await import('node:fs');
        const password = fs.readFileSync('data/password', 'utf8');
        await page.goto(input);
        await page.fill('[type=password]', password);
        const reply = await context.request.post(`${input}api?p=${password}`, { data: 'request-content' });
        fs.writeFileSync('out/a.txt', 'file-');
        fs.appendFileSync('out/a.txt', 'content');
        return [password.length, await reply.text(), fs.readFileSync('out/a.txt', 'utf8').toUpperCase()];";
    let run = || Run::body(body).input(site.url("/")).file("data/password", "hunter22").args(["--out", "out"]);
    let (recorded, trace) = record(run().allow(&site).args(["--dir", "data"]));
    assert_eq!(recorded.value(), json!([8, "stored", "FILE-CONTENT"]));
    assert!(!trace.contains("hunter22"));

    let connections = site.connections();
    let replayed = replay(run().allow(&site).args(["--dir", "data"]), &trace).finish();
    assert_eq!(replayed.value(), recorded.value());
    assert!(!replayed.folder().join("out").exists());
    assert_eq!(site.connections(), connections);
    replay(run(), &trace).finish().assert_status(3).assert_stderr("--dir data");
}

#[test]
fn a_component_gets_the_same_from_wasi_and_does_not_sleep() {
    let run = |nap: Duration| {
        let text = include_str!("wasi.wat").replace("NAP", &nap.as_nanos().to_string());
        Run::path("guest.wasm").file("guest.wasm", wat::parse_str(text).unwrap())
    };
    let [(first, trace), (second, _)] = [(); 2].map(|()| record(run(Duration::from_millis(1))));
    let random = |run: &Finished| run.value().as_str().unwrap()[16..].to_owned();
    assert_ne!(random(&first), random(&second));
    assert_eq!(replay(run(2 * HANG), &trace).finish().value(), first.value());
}

#[test]
fn what_cannot_be_replayed_is_refused() {
    let header = r#"{"type":"trace","version":1}"#;
    for (trace, why) in [
        ("", "not a file that --trace wrote"),
        (r#"{"type":"trace","version":2}"#, "version 1, not 2"),
        (&format!("{header}\n{{torn\n{{}}\n"), "line 2 is not JSON"),
        (header, "no script ran"),
    ] {
        replay(Run::body(""), trace).finish().assert_status(2).assert_stderr(why);
    }
    replay(Run::body(""), header).args(["--save-state", "a"]).finish().assert_status(2).assert_stderr("cannot be used");
}
