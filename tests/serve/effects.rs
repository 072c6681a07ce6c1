//! What a result says that its action caused; scripts; concurrent and cancelled calls.

use std::convert::Infallible;
use std::fs;

use axum::Router;
use axum::body::Body;
use axum::response::Html;
use axum::routing::get;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::client::{Mcp, envelope};
use super::{assert_has, sent, site};
use crate::support::{Site, eventually};

fn on(selector: &str) -> Value {
    json!({ "selector": selector })
}

fn script(body: &str) -> Value {
    json!({ "script": format!("export default async ({{ page, input }}) => {{ {body} }}"), "input": { "n": 2 } })
}

#[test]
fn a_result_says_what_its_action_caused() {
    let (site, other) = (site(), site());
    let mut mcp = Mcp::start(&["--allow", &site.host(), "--dir", "."]);
    mcp.ok("navigate", json!({ "url": site.url(&format!("/effects.html#{}", other.url("/done.html"))) }));

    let asked = mcp.ok("click", on("#ask"));
    assert_eq!([&asked["dialog"]["type"], &asked["dialog"]["message"]], ["prompt", "Your name?"]);
    assert_has(&mcp.fails("snapshot", json!({}), "rejected")["next"], "browser_dialog");
    assert_has(&mcp.fails("run_script", script(""), "rejected")["next"], "browser_dialog");
    mcp.ok("dialog", json!({ "accept": true, "text": "Ada" }));
    assert_eq!(mcp.ok("get_text", on("#said"))["text"], "Ada");

    let clicked = mcp.ok("click", on("#download"));
    assert_eq!(clicked["downloads"][0]["name"], "receipt.html");
    let download = told(&mut mcp, clicked, "/downloads/0/path")["downloads"][0].take();
    assert!(fs::read_to_string(download["path"].as_str().unwrap()).unwrap().contains("Thank you"));

    fs::write(mcp.folder.path().join("cv.txt"), "text").unwrap();
    let chooser = mcp.ok("click", on("#choose"))["fileChooser"].take();
    mcp.ok("upload", json!({ "ref": chooser["ref"], "paths": ["cv.txt"] }));
    assert_eq!(mcp.ok("get_text", on("#said"))["text"], "cv.txt");

    let stopped = mcp.fails("click", on("#leave"), "denied");
    assert_eq!(stopped["outcome"], "completed");
    assert_has(&stopped["blocked"][0]["reason"], "--allow");
    other.assert_untouched();

    let popup = mcp.ok("click", on("#popup"))["newTabs"][0].take();
    assert_eq!(popup["url"], site.url("/popup.html"));
    mcp.ok("select_tab", json!({ "tabId": popup["tabId"] }));
    let clicked = mcp.ok("click", on("button"));
    let closed = told(&mut mcp, clicked, "/closedTabs");
    assert_eq!([&closed["closedTabs"][0], &closed["title"]], [&popup["tabId"], &json!("Effects")]);
}

/// `result`, or the first one after it, that has something at `pointer`: what takes its time is told when it has ended.
fn told(mcp: &mut Mcp, result: Value, pointer: &str) -> Value {
    let mut first = Some(result);
    eventually(pointer, || {
        let result = first.take().unwrap_or_else(|| mcp.ok("tabs", json!({})));
        result.pointer(pointer).is_some().then_some(result)
    })
}

#[test]
fn a_page_that_is_slow_to_arrive_is_said_to_be_loading() {
    let endless = async || {
        let start =
            stream::once(async { Ok::<_, Infallible>(format!("<title>Slow</title>{}", "<p>So far".repeat(200))) });
        Html(Body::from_stream(start.chain(stream::pending())))
    };
    let link = async || Html("<a href='/slow'>On</a>");
    let site = Site::router(Router::new().route("/", get(link)).route("/slow", get(endless)));
    let mut mcp = Mcp::start(&["--allow", &site.host()]);
    assert!(mcp.ok("navigate", json!({ "url": site.url("/") }))["loading"].is_null());
    let clicked = mcp.ok("click", on("a"));
    assert_eq!([&clicked["url"], &clicked["loading"]], [&json!(site.url("/slow")), &json!(true)]);
    let seen = mcp.ok("snapshot", json!({}));
    assert_eq!(seen["loading"], true);
    assert_has(&seen["snapshot"], "So far");
}

#[test]
fn a_script_runs_on_the_active_tab_and_leaves_nothing_behind() {
    let site = site();
    let mut mcp = Mcp::start(&["--allow", &site.host()]);
    mcp.ok("navigate", json!({ "url": site.url("/effects.html") }));
    let ask = mcp.ok("find", on("#ask"))["ref"].take();
    let body = "console.log('hello'); await page.route('**/done.html', (route) => route.abort());";
    let ran =
        mcp.ok("run_script", script(&format!("{body} await page.locator('ref=' + {ask}).click(); return input.n * 2")));
    assert_eq!([&ran["value"], &ran["log"]], [&json!(4), &json!("hello\n")]);
    assert_eq!(ran["dismissedDialogs"][0]["message"], "Your name?");
    assert_as_before(&mut mcp, &site);

    let failed = mcp.fails("run_script", script("await page.click('#reveal'); throw new Error('no tea')"), "script");
    assert_eq!(failed["outcome"], "unknown");
    assert_has(&failed["summary"], "no tea");
    let bare = mcp.fails("run_script", json!({ "script": "async (page) => page.title()" }), "invalid");
    assert_has(&bare["summary"], "export default");
    mcp.fails("run_script", json!({ "script": "import './secret.js'" }), "invalid");

    let endless = "await page.route('**/done.html', () => {}); page.on('dialog', () => {}); await page.click('#late');";
    let id = mcp.begin_call("run_script", script(&format!("{endless} await page.waitForTimeout(1e6)")));
    eventually("the script to be under way", || (sent(&site) == ["late"]).then_some(()));
    mcp.send(json!({ "method": "notifications/cancelled", "params": { "requestId": id } }));
    // Scripts take turns, so this one starts once the last has been cleared away.
    mcp.ok("run_script", script("return 1"));
    assert_as_before(&mut mcp, &site);
}

/// Requests pass, and dialogs interrupt.
fn assert_as_before(mcp: &mut Mcp, site: &Site) {
    mcp.ok("navigate", json!({ "url": site.url("/effects.html") }));
    mcp.ok("click", on("#fetch"));
    mcp.ok("wait_for", on("text=fetched 200"));
    assert_eq!(mcp.ok("click", on("#ask"))["dialog"]["type"], "prompt");
    mcp.ok("dialog", json!({ "accept": false }));
}

#[test]
fn calls_run_together_without_mixing_their_input_and_can_be_cancelled() {
    let site = site();
    let mut mcp = Mcp::start(&["--allow", &site.host()]);
    mcp.ok("navigate", json!({ "url": site.url("/form.html") }));
    let words = ["aaaa", "bbbb", "cccc", "dddd", "eeee", "ffff"];
    for word in words {
        mcp.begin_call("type", json!({ "selector": "label=Name", "text": word, "clear": false }));
        mcp.begin_call("type", json!({ "selector": "label=Secret", "text": "zzzz" }));
    }
    for _ in 0..2 * words.len() {
        assert_eq!(envelope(&mcp.receive())["success"], true);
    }
    let typed = mcp.ok("extract", json!({ "format": "form" }))["fields"][0]["value"].take();
    let mut pieces: Vec<_> = typed.as_str().unwrap().as_bytes().chunks(4).collect();
    pieces.sort_unstable();
    assert_eq!(pieces, words.map(str::as_bytes));

    mcp.ok("navigate", json!({ "url": site.url("/effects.html") }));
    let waiting = mcp.begin_call("click", on("#late"));
    mcp.ok("tabs", json!({}));
    mcp.send(json!({ "method": "notifications/cancelled", "params": { "requestId": waiting } }));
    mcp.ok("tabs", json!({}));
    mcp.ok("click", on("#reveal"));
    mcp.ok("click", on("#fetch"));
    mcp.ok("wait_for", on("text=fetched 200"));
    assert_eq!(sent(&site), [""; 0]);
}
