//! Who may call the HTTP server, how many, and how it stops.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::sync::Arc;

use axum::Router;
use axum::routing::get;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tokio::sync::Notify;

use super::assert_has;
use super::client::{Http, TOKEN, response};
use crate::support::{Site, eventually};

#[test]
fn only_the_token_opens_it_and_no_web_page_does() {
    let server = Http::start(&["--allow-host", "Browser.Example", "--allow", "127.0.0.1"]);
    let bearer = format!("Authorization: Bearer {TOKEN}");
    let status = |line: &str, headers: &[&str]| server.exchange(line, headers, "").0;
    for line in ["GET /health", "POST /run", "POST /mcp", "POST /playwright/command", "GET /wrong/health", "GET /"] {
        assert_eq!(status(line, &[]), 401, "{line}");
        assert_eq!(status(line, &[&bearer[..bearer.len() - 1]]), 401, "{line}");
    }
    assert_eq!(status(&format!("GET /{TOKEN}//health/"), &[]), 200);
    for (header, expected) in [
        ("Host: localhost:1", 200),
        ("Host: [::1]", 200),
        ("Host: browser.example", 200),
        ("Host: other.example", 403),
        ("Host: localhost.other.example", 403),
        (&format!("Origin: {}", server.url("")), 200),
        ("Origin: https://other.example", 403),
        ("Origin: null", 403),
    ] {
        assert_eq!(status("GET /health", &[&bearer, header]), expected, "{header}");
    }
    let task = server.new_task();
    server.fails(&task, "navigate", json!({ "url": server.url(&format!("/{TOKEN}/health")) }), "denied");
}

#[test]
fn a_token_is_made_if_none_is_given_and_a_given_one_is_never_printed() {
    let mut server = Http::of(Http::command().configure(|command| _ = command.env_remove("TABWARDEN_TOKEN")));
    let printed = server.process.as_mut().unwrap().wait_for_stderr("token: ");
    let token = printed.lines().find_map(|line| line.strip_prefix("token: ")).unwrap();
    assert_eq!((token.len(), server.exchange(&format!("GET /{token}/health"), &[], "").0), (32, 200));

    Http::command().env("TABWARDEN_TOKEN", " ").finish().assert_status(2).assert_stderr("TABWARDEN_TOKEN is empty");
    Http::command().args(["--state", "absent.json"]).finish().assert_status(2).assert_stderr("absent.json");
}

#[test]
fn a_full_server_says_so_until_a_task_is_closed() {
    let server = Http::start(&["--max-tasks", "1"]);
    let task = server.new_task();
    let busy = server.fails(&json!(2), "start", json!({}), "limit");
    assert_has(&busy["msg"], "--max-tasks");
    assert_eq!(server.post("/run", &json!({ "script": "" })).0, 503);
    server.ok(&task, "close", json!({}));
    server.new_task();
}

/// A site whose one page does not come until it is let go.
fn held_site() -> (Site, Arc<Notify>) {
    let release = Arc::new(Notify::new());
    let held = release.clone();
    let page = async move || {
        held.notified().await;
        "at last"
    };
    (Site::router(Router::new().route("/", get(page))), release)
}

#[test]
fn idle_tasks_expire_and_busy_ones_do_not() {
    let (site, release) = held_site();
    let server = Http::start(&["--idle-timeout", "3s", "--allow", &site.host()]);
    let open = json!({ "id": server.new_task(), "method": "navigate", "params": { "url": site.url("/") } });
    let busy = server.open(&format!("POST /{TOKEN}/playwright/command"), &[], &open.to_string());
    let idle = server.new_task();
    eventually("the idle task to expire", || (server.tasks_in_use() == 1).then_some(()));
    server.fails(&idle, "list_frames", json!({}), "closed");
    release.notify_one();
    assert_eq!(response(busy).1["data"]["status"], 200);
    server.ok(&open["id"], "list_frames", json!({}));
}

#[test]
fn a_client_that_hangs_up_ends_its_run() {
    let (site, _release) = held_site();
    let server = Http::start(&["--allow", &site.host()]);
    let script = "export default ({ page, input }) => page.goto(input, { timeout: 0 })";
    let running = server.open(
        &format!("POST /{TOKEN}/run"),
        &[],
        &json!({ "script": script, "input": site.url("/") }).to_string(),
    );
    eventually("the run to be under way", || site.paths().pop());
    assert_eq!(server.tasks_in_use(), 1);
    drop(running);
    eventually("the run to end", || (server.tasks_in_use() == 0).then_some(()));
}

#[test]
fn it_outlives_a_crash_of_its_browser() {
    let site = super::site();
    let server = Http::start(&["--allow", &site.host()]);
    let (task, page) = (server.new_task(), json!({ "url": site.url("/done.html") }));
    let own_children = ["-P", &server.process.as_ref().unwrap().id().to_string()];
    let browser = String::from_utf8(Command::new("pgrep").args(own_children).output().unwrap().stdout).unwrap();
    kill_process(Pid::from_raw(browser.trim().parse().unwrap()).unwrap(), Signal::KILL).unwrap();

    server.fails(&task, "navigate", page.clone(), "browser");
    server.ok(&task, "navigate", page.clone());
    let script = "export default async ({ page, input }) => { await page.goto(input.url); return page.title() }";
    assert_eq!(server.post("/run", &json!({ "script": script, "input": page })).1["data"]["value"], "Done");
}

#[test]
fn an_mcp_client_that_only_listens_does_not_hold_up_the_stop() {
    let server = Http::start(&[]);
    let headers = ["Accept: application/json, text/event-stream", "Content-Type: application/json"];
    let client = json!({ "name": "tests", "version": "0" });
    let params = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
    let hello = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
    let answer = BufReader::new(server.open(&format!("POST /{TOKEN}/mcp"), &headers, &hello.to_string()));
    let session = answer.lines().map(Result::unwrap).find(|line| line.starts_with("mcp-session-id")).unwrap();
    let mut listening = BufReader::new(server.open(&format!("GET /{TOKEN}/mcp"), &[headers[0], &session], "")).lines();
    assert_eq!(listening.next().unwrap().unwrap(), "HTTP/1.0 200 OK");
    drop(server);
    assert!(listening.all(|line| line.is_ok()));
}

#[test]
fn the_first_signal_lets_a_run_finish_and_the_second_does_not() {
    for is_patient in [true, false] {
        let (site, release) = held_site();
        let mut server = Http::start(&["--allow", &site.host()]);
        let script =
            "export default async ({ page, input }) => { await page.goto(input); return page.innerText('body') }";
        let body = json!({ "script": script, "input": site.url("/") });
        let running = server.open(&format!("POST /{TOKEN}/run"), &[], &body.to_string());
        eventually("the run to be under way", || site.paths().pop());

        let mut process = server.process.take().unwrap();
        process.signal(Signal::TERM);
        process.wait_for_stderr("stopping");
        if is_patient {
            release.notify_one();
            assert_eq!(response(running).1["data"]["value"], "at last");
        } else {
            process.signal(Signal::INT);
        }
        let finished = process.finish();
        finished.assert_status(if is_patient { 0 } else { 130 });
        assert!(!finished.to_string().contains(TOKEN), "{finished}");
    }
}

#[test]
fn each_session_has_a_trace_that_no_script_can_reach() {
    let folder = tempfile::tempdir().unwrap();
    let (root, traces) = (folder.path().to_str().unwrap(), folder.path().join("traces"));
    let server = Http::start(&["--dir", root, "--trace", traces.to_str().unwrap()]);
    server.ok(&server.new_task(), "list_frames", json!({}));
    let files = || std::fs::read_dir(&traces).unwrap().map(|entry| entry.unwrap().path());
    let holding = |text| Vec::from_iter(files().filter(|file| std::fs::read_to_string(file).unwrap().contains(text)));
    let [of_task] = &holding(r#""op":"frames""#)[..] else { panic!("expected one trace of the task") };

    let script = "import { readFile } from 'node:fs/promises'; export default ({ input }) => readFile(input);";
    let (_, refused) = server.post("/run", &json!({ "script": script, "input": of_task }));
    assert_eq!(refused["data"]["errorCode"], "denied", "{refused}");
    let of_script = holding(r#""op":"read-file""#);
    assert!(of_script.len() == 1 && of_script[0] != *of_task, "{of_script:?}");
}
