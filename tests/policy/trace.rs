//! The audit log.

use std::fs;
use std::path::Path;

use axum::Router;
use axum::response::Html;
use axum::routing::any;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::{SHOP, assert_has, assert_private, attempts, shop};
use crate::support::{Run, Site, eventually};

fn lines(folder: &Path) -> Vec<Value> {
    let text = fs::read_to_string(folder.join("trace.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_command_and_blocked_request_is_there_with_its_rule() {
    let ads = shop("127.0.0.2");
    let site = Site::pages(&[("/", &format!("<title>Hi</title><img src={}>", ads.url("/")))]);
    let run = attempts("await page.goto(input[0]); console.log(await page.title()); await page.goto(input[1]);")
        .input(vec![site.url("/"), ads.url("/")])
        .allow(&site)
        .args(["--deny", "127.0.0.2", "--trace", "trace.jsonl"])
        .file("trace.jsonl", "an older, longer file that others can read\n".repeat(1000))
        .finish();
    run.assert_status(3);

    assert_private(&run.folder().join("trace.jsonl"));
    let lines = lines(run.folder());
    assert_eq!((&lines[0]["version"], &lines[0]["policy"]["deny"]), (&json!(1), &json!(["127.0.0.2"])));
    let navigations = lines.iter().filter(|line| line["command"]["op"] == "navigate");
    let navigations: Vec<_> = navigations.map(|line| json!([line["type"], line["decision"], line["rule"]])).collect();
    let rule = format!("--allow {}", site.host());
    let expected =
        json!([["intent", "allow", rule], ["command", "allow", rule], ["command", "deny", "--deny 127.0.0.2"]]);
    assert_eq!(json!(navigations), expected);
    assert_has(&lines.iter().find(|line| line["event"] == "blocked").unwrap()["reason"], "--deny 127.0.0.2");
    assert!(
        lines.iter().any(|line| line["effect"] == "read" && line["reply"]["text"] == "Hi" && line["ms"].is_number())
    );
    assert!(lines.iter().any(|line| line["type"] == "log" && line["text"] == "Hi"));
    assert_eq!(lines.iter().find(|line| line["type"] == "end").unwrap()["error"]["code"], "denied");
    assert!(lines.iter().map(|line| line["at"].as_f64().unwrap()).is_sorted());
}

#[test]
fn an_action_is_on_record_before_it_happens_and_the_file_is_whole_after_kill_9() {
    let never_answers = any(std::future::pending::<()>);
    let site = Site::router(Router::new().route("/", any(Html(SHOP))).route("/paid", never_answers));
    let running = Run::body("await page.goto(input); await page.click('button');")
        .input(site.url("/"))
        .allow(&site)
        .args(["--trace", "trace.jsonl"])
        .spawn();
    eventually("the payment", || site.paths().contains(&"/paid".into()).then_some(()));
    running.signal(Signal::KILL);
    let lines = lines(running.finish().folder());
    let clicks: Vec<_> = lines.iter().filter(|line| line["command"]["action"]["kind"] == "click").collect();
    assert_eq!((clicks.len(), &clicks[0]["type"], &clicks[0]["site"]), (1, &json!("intent"), &json!(site.host())));
}

#[test]
fn no_password_or_cookie_gets_in() {
    let site = shop("127.0.0.1");
    let prefilled = Site::pages(&[("/", "<input type=password value=secret-prefilled>")]);
    let run = attempts(
        "page.on('request', () => {});
        await readFile('data/password.txt');
        await page.goto(input.prefilled);
        await page.content();
        await page.inputValue('input');
        await attempt(() => page.fill('input', 'secret-denied'));
        await page.goto(input.site + 'login?x');
        await context.addCookies([{ name: 'added', value: 'secret-added', url: input.site }]);
        await context.addCookies([{ name: 'short', value: '~', url: input.site + 'a/' }]);
        await page.goto(input.site);
        await attempt(() => page.fill('#missing', 'secret-failed', { timeout: 1 }));
        await page.fill('[name=name]', 'Ada');
        await page.fill('[name=password]', input.password);
        await page.keyboard.type('secret-typed');
        await page.keyboard.press('~');
        console.log(await page.inputValue('[name=password]'));
        await page.click('button');
        await page.goto(input.site + '?' + new URLSearchParams({ password: input.password }));
        await context.request.get(input.site, { headers: { Authorization: 'Bearer secret-token' } });
        return [await page.evaluate('document.cookie'), await context.storageState(), input.password];",
    )
    .input(json!({ "site": site.url("/"), "prefilled": prefilled.url("/"), "password": "secret \"pass\" & word" }))
    .allow(&site)
    .args(["--allow-read", &prefilled.host(), "--allow-cookies", "--allow-eval"])
    .args(["--trace", "trace.jsonl", "--state", "state.json", "--dir", "data"])
    .file("data/password.txt", "secret")
    .file("state.json", r#"{"cookies": [{"name": "s", "value": "secret-saved", "domain": "127.0.0.1", "path": "/"}]}"#)
    .finish();
    assert_has(&run.value()[0], "secret-saved");

    let lines = lines(run.folder());
    assert!(lines.iter().any(|line| line["command"]["action"]["text"] == "Ada"));
    for line in lines.iter().map(Value::to_string) {
        // The last two are the file, and the start of the form's body, in base64.
        assert!(["secret", "~", "c2VjcmV0", "bmFtZT1BZGEm"].iter().all(|leak| !line.contains(leak)), "{line}");
    }
}

#[test]
fn a_trace_takes_the_place_of_none_of_the_runs_other_files() {
    let run =
        Run::body("").file("state.json", "{}").args(["--state", "state.json", "--trace", "./state.json"]).finish();
    run.assert_status(2).assert_stderr("cannot write the trace");
    assert_eq!(fs::read_to_string(run.folder().join("state.json")).unwrap(), "{}");
}
