//! Each tool's parameters and results, on stdio.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::client::{Mcp, call, envelope};
use super::{assert_has, mark_after, sent, site};

#[test]
fn the_list_names_every_tool_and_its_class_without_a_browser() {
    let mut mcp = Mcp::start(&["--browser", "/no/such/browser"]);
    let tools = mcp.request("tools/list", json!({}))["result"]["tools"].take();
    let named = |is_read: bool| {
        let of_class = tools.as_array().unwrap().iter().filter(|tool| tool["annotations"]["readOnlyHint"] == is_read);
        let mut names: Vec<_> = of_class.map(|tool| &tool["name"].as_str().unwrap()["browser_".len()..]).collect();
        names.sort_unstable();
        names.join(" ")
    };
    assert_eq!(named(true), "contexts extract find get_text query screenshot snapshot tabs wait_for");
    assert_eq!(
        named(false),
        "batch click close close_context close_tab dialog eval_js history hover navigate new_context new_tab press \
         run_script scroll select select_context select_tab type upload"
    );
    let listing = tools.to_string();
    assert!(listing.len() < 14_000, "the list has grown to {} bytes", listing.len());
    for refused_by_some_models in ["$ref", "anyOf", "oneOf", "null"] {
        assert!(!listing.contains(refused_by_some_models), "{refused_by_some_models} in {listing}");
    }

    assert_has(&mcp.fails("click", json!({ "target": "a" }), "invalid")["summary"], r#"it takes ["ref","selector""#);
    assert_has(&mcp.fails("click", json!({ "selector": "a", "nth": 0 }), "invalid")["summary"], "nth: ");
    assert_has(&mcp.fails("type", json!({ "ref": "e1" }), "invalid")["summary"], "'text'");
    assert_has(&mcp.fails("wait_for", json!({ "ref": "e1", "timeout": 601 }), "invalid")["summary"], "600");
    assert_has(&mcp.fails("click", json!({}), "invalid")["summary"], "ref or selector");
    assert_has(&mcp.fails("tabs", json!({}), "browser")["summary"], "/no/such/browser");
    assert_eq!(mcp.request("tools/call", call("fly", json!({})))["error"]["code"], -32602);
    assert!(mcp.hang_up().success());
}

#[test]
fn a_form_is_read_filled_and_sent() {
    let site = site();
    let mut mcp = Mcp::start(&["--allow", &site.host(), "--out", "out"]);
    let opened = mcp.ok("navigate", json!({ "url": site.url("/form.html"), "waitUntil": "domcontentloaded" }));
    assert_eq!([&opened["url"], &opened["title"]], [&site.url("/form.html"), "Order"]);

    let seen = mcp.ok("snapshot", json!({}));
    assert_has(&seen["notice"], "untrusted");
    assert!(!["hunter2", "Unseen"].iter().any(|hidden| seen.to_string().contains(hidden)), "{seen}");
    let name = mark_after(&seen["snapshot"], "\"Name\"");
    assert_eq!(mcp.ok("find", json!({ "selector": "input", "nth": 1 }))["ref"], name);
    assert_has(&mcp.fails("click", json!({ "selector": "li" }), "ambiguous")["next"], "nth");
    assert_eq!(mcp.fails("click", json!({ "ref": "e99999" }), "stale")["outcome"], "not-started");

    mcp.ok("type", json!({ "ref": name, "text": "Old" }));
    mcp.ok("type", json!({ "ref": name, "text": "Zo", "selector": "", "nth": null }));
    mcp.ok("type", json!({ "selector": "label=Name", "text": "ë", "clear": false }));
    assert_eq!(mcp.ok("select", json!({ "selector": "select", "values": ["Large"] }))["values"], json!(["l"]));
    let changes = mcp.ok("snapshot", json!({ "changes": true }))["snapshot"].take();
    assert!(changes.to_string().contains("Zoë") && !changes.to_string().contains("Assam"), "{changes}");
    assert_has(&mcp.ok("snapshot", json!({ "changes": true }))["snapshot"], "Nothing has changed");
    let controls = mcp.ok("snapshot", json!({ "selector": "form", "interactive": true }))["snapshot"].take();
    assert_eq!(controls.as_str().unwrap().lines().count(), 4, "{controls}");

    let listed = mcp.ok("query", json!({ "selector": "li" }));
    assert_eq!([&listed["count"], &listed["samples"]], [&json!(6), &json!(["One", "Two", "Three", "Four", "Five"])]);
    let text = mcp.ok("get_text", json!({ "selector": "li", "nth": 2 }));
    assert_eq!([&text["text"], &text["length"], &text["truncated"]], [&json!("Two"), &json!(3), &json!(false)]);
    assert_has(&mcp.ok("extract", json!({}))["markdown"], "# Order tea");
    assert_eq!(mcp.ok("extract", json!({ "format": "links" }))["links"][0]["href"], site.url("/done.html"));
    assert_eq!(mcp.ok("extract", json!({ "format": "tables" }))["tables"][0]["rows"], json!([["Assam", "4"]]));
    assert_eq!(mcp.ok("extract", json!({ "format": "form" }))["fields"][1]["value"], "[redacted]");
    assert_has(&mcp.fails("eval_js", json!({ "script": "1" }), "denied")["summary"], "--allow-eval");

    let response = mcp.request("tools/call", call("screenshot", json!({})));
    let (picture, image) = (envelope(&response), &response["result"]["content"][1]);
    let file = fs::read(picture["imagePath"].as_str().unwrap()).unwrap();
    assert_eq!(file, fs::read(mcp.folder.path().join("out/screenshot.png")).unwrap());
    assert_eq!([&image["mimeType"], &image["data"]], ["image/png", &BASE64_STANDARD.encode(file)]);
    assert_eq!([&picture["width"], &picture["height"]], [1280, 720]);
    assert_has(&picture["domSnapshot"], &name);
    assert_has(&picture["a11yTree"], "- heading \"Order tea\"");
    let whole = mcp.ok("screenshot", json!({ "fullPage": true }));
    assert!(whole["height"].as_u64() > Some(3000) && whole["imagePath"] != picture["imagePath"], "{whole}");

    mcp.ok("hover", json!({ "selector": "a" }));
    mcp.ok("wait_for", json!({ "selector": "text=Hovered" }));
    mcp.ok("scroll", json!({ "dy": 500 }));
    mcp.ok("wait_for", json!({ "selector": "h1:has-text('Scrolled')" }));
    mcp.ok("wait_for", json!({ "selector": "text=Unseen", "state": "hidden" }));
    mcp.fails("wait_for", json!({ "selector": "text=Unseen", "timeout": 0 }), "timeout");

    let batch = mcp.ok("batch", json!({ "action": "type", "ref": name, "text": "Ann" }));
    assert_has(&batch["snapshot"], "Zoë");
    mcp.ok("batch", json!({ "action": "press", "key": "a" }));
    assert_eq!(mcp.ok("press", json!({ "key": "Enter" }))["title"], "Done");
    assert_eq!(sent(&site), ["name=Anna&size=l"]);
    assert_has(&mcp.fails("type", json!({ "ref": name, "text": "late" }), "stale")["next"], "browser_snapshot");
    assert_eq!(mcp.ok("history", json!({ "action": "back" }))["title"], "Order");
    assert_has(&mcp.ok("navigate", json!({ "url": site.url("/absent") }))["summary"], "404");
}

#[test]
fn long_results_come_in_parts_that_add_up() {
    let site = site();
    let mut mcp = Mcp::start(&["--allow-read", &site.host()]);
    mcp.ok("navigate", json!({ "url": site.url("/long.html") }));
    let mut read_all = |tool: &str, mut arguments: Value, field: &str| {
        let mut parts = Vec::new();
        loop {
            let mut part = mcp.ok(tool, arguments.clone());
            parts.push(part[field].take());
            if part["truncated"] == false {
                assert!(parts.len() > 1, "{tool} came whole");
                return parts;
            }
            arguments["offset"] = part["nextOffset"].take();
        }
    };
    let snapshot = read_all("snapshot", json!({}), "snapshot");
    let lines = snapshot.iter().flat_map(|part| part.as_str().unwrap().lines());
    assert_eq!(lines.filter(|line| line.starts_with("link \"Link") && line.ends_with(']')).count(), 2500);
    let text = read_all("get_text", json!({}), "text");
    assert_eq!(text[0].as_str().unwrap().encode_utf16().count(), 64_000);
    assert_has(text.last().unwrap(), "Link 2499");
    let links = read_all("extract", json!({ "format": "links" }), "links");
    assert_eq!(links.iter().map(|part| part.as_array().unwrap().len()).sum::<usize>(), 2500);
}

#[test]
fn tabs_and_contexts_keep_their_own_refs_and_cookies() {
    let (site, other) = (site(), site());
    let mut mcp = Mcp::start(&["--allow", &site.host(), "--allow-eval", "--max-result", "100"]);
    let page = json!({ "url": site.url("/form.html") });
    let cookie = json!({ "script": "document.cookie" });
    mcp.ok("navigate", page.clone());
    mcp.ok("eval_js", json!({ "script": "document.cookie = 'who=first'" }));
    let first = mcp.ok("contexts", json!({}))["contexts"][0].take();
    let heading = json!({ "ref": mcp.ok("find", json!({ "selector": "h1" }))["ref"] });

    let second_tab = mcp.ok("new_tab", page.clone())["tabId"].take();
    mcp.fails("get_text", heading.clone(), "stale");
    mcp.fails("new_tab", json!({ "url": other.url("/") }), "denied");
    other.assert_untouched();
    let tabs = mcp.ok("tabs", json!({}))["tabs"].take();
    assert_eq!(tabs.as_array().unwrap().len(), 2);
    assert_eq!(tabs[1], json!({ "tabId": second_tab, "url": page["url"], "title": "Order", "active": true }));
    mcp.ok("select_tab", json!({ "tabId": first["activeTab"]["tabId"] }));
    mcp.ok("get_text", heading.clone());

    let second = mcp.ok("new_context", json!({}))["contextId"].take();
    mcp.ok("navigate", page.clone());
    assert_eq!(mcp.ok("eval_js", cookie.clone())["value"], "");
    mcp.ok("select_context", json!({ "contextId": first["contextId"] }));
    assert_eq!(mcp.ok("get_text", heading.clone())["text"], "Order tea");
    assert_eq!(mcp.ok("eval_js", cookie.clone())["value"], "who=first");
    assert_eq!(mcp.ok("close_tab", json!({}))["tabId"], second_tab);
    assert_eq!(mcp.ok("close_context", json!({ "contextId": first["contextId"] }))["contextId"], second);
    mcp.ok("close_context", json!({ "contextId": second }));
    mcp.fails("snapshot", json!({}), "closed");
    mcp.ok("navigate", page.clone());

    mcp.ok("eval_js", json!({ "script": "document.cookie = 'who=third'" }));
    mcp.fails("eval_js", json!({ "script": "'x'.repeat(100)" }), "limit");
    mcp.ok("close", json!({}));
    mcp.ok("navigate", page);
    assert_eq!(mcp.ok("eval_js", cookie)["value"], "");
    mcp.ok("snapshot", json!({}));
    mcp.fails("get_text", heading, "stale");
}
