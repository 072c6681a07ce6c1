//! `POST /playwright/command` and `POST /run`.

use serde_json::{Value, json};

use super::client::{Http, TOKEN};
use super::{assert_has, mark_after, sent, site};
use crate::support::Site;

#[test]
fn a_task_reads_and_acts_by_index() {
    let (site, other) = (site(), site());
    let server = Http::start(&["--allow", &site.host()]);
    let task = json!(u64::MAX);
    assert_eq!(server.ok(&task, "start", Value::Null)["id"], "18446744073709551615");
    server.fails(&json!("18446744073709551615"), "start", json!({}), "invalid");
    let opened = server.ok(&task, "go_to_url", json!({ "url": site.url("/form.html") }));
    assert_eq!([&opened["url"], &opened["status"]], [&json!(site.url("/form.html")), &json!(200)]);

    let state = server.ok(&task, "get_browser_state", json!({}));
    assert_eq!([&state["title"], &state["tabs"][0]["url"]], ["Order", &site.url("/form.html")]);
    let index = |label| mark_after(&state["text"], label).parse::<u32>().unwrap();
    assert_eq!(index("\"Name\""), 0);
    let form = server.ok(&task, "get_form_state", json!({ "selector": "form" }));
    assert_eq!([&form["count"], &form["fields"][1]["value"]], [&json!(3), &json!("[redacted]")]);
    assert_eq!([&form["fields"][0]["required"], &form["errors"]], [&json!(true), &json!([])]);
    assert_eq!(server.ok(&task, "browser_query", json!({ "selector": "li" }))["count"], 6);

    let bystander = server.new_task();
    assert!(bystander.is_string());
    assert_eq!(server.ok(&bystander, "get_browser_state", json!({}))["url"], "about:blank");
    server.fails(&bystander, "click_element_by_index", json!({ "index": 0 }), "stale");

    server.ok(&task, "input_text", json!({ "index": 0, "text": "Ada" }));
    let send = json!({ "index": index("\"Send\"") });
    assert_eq!(server.ok(&task, "click_element_by_index", send.clone())["title"], "Done");
    server.ok(&task, "navigate", json!({ "url": site.url("/form.html") }));
    let stale = server.fails(&task, "click_element_by_index", send, "stale");
    assert_eq!(stale["data"], json!({ "errorCode": "stale", "actionStatus": "not-started", "retrySafe": true }));
    assert_eq!(sent(&site), ["name=Ada&size=s"]);

    server.ok(&task, "navigate", json!({ "url": site.url(&format!("/effects.html#{}", other.url("/"))) }));
    let stopped = server.fails(&task, "browser_click", json!({ "selector": "#leave" }), "denied");
    assert_eq!([&stopped["data"]["actionStatus"], &stopped["data"]["retrySafe"]], [&json!("completed"), &json!(false)]);
    other.assert_untouched();

    server.ok(&task, "navigate", json!({ "url": site.url("/frames.html") }));
    let frames = server.ok(&task, "list_frames", json!({}))["frames"].take();
    let outline = |frame: &Value| json!(["index", "name", "isMain", "parentIndex", "depth"].map(|key| &frame[key]));
    assert_eq!(
        Value::from_iter(frames.as_array().unwrap().iter().map(outline)),
        json!([[0, "", true, null, 0], [1, "outer", false, 0, 1], [2, "inner", false, 1, 2], [3, "last", false, 0, 1]])
    );

    server.ok(&task, "navigate", json!({ "url": site.url("/long.html") }));
    let read = server.ok(&task, "extract_structured_data", json!({ "query": "tea", "extractLinks": true }));
    assert_eq!(read["text"], "a".repeat(19_999) + "\u{fffd}");
    assert_eq!(
        [&read["query"], &read["truncated"], &read["nextOffset"]],
        [&json!("tea"), &json!(true), &json!(20_000)]
    );
    assert_eq!(read["links"].as_array().unwrap().len(), 2500);
    assert_eq!(read["links"][0], json!({ "text": "Link 0 ".repeat(20)[..80], "href": site.url("/long.html#0") }));
    let end = server.ok(&task, "extract_structured_data", json!({ "offset": read["length"].as_u64().unwrap() - 4 }));
    assert_eq!([&end["text"], &end["truncated"], &end["links"]], [&json!("2499"), &json!(false), &Value::Null]);

    server.ok(&task, "close", json!({}));
    assert_has(&server.fails(&task, "list_frames", json!({}), "closed")["msg"], "no task");
}

#[test]
fn a_bad_request_gets_the_envelope_with_its_cause() {
    let server = Http::start(&["--max-body", "1024"]);
    let task = server.new_task();
    let post = |body: &str| server.exchange(&format!("POST /{TOKEN}/playwright/command"), &[], body);
    for (body, cause) in [
        ("", "not the JSON"),
        (r#"{"id": 1}"#, "method"),
        (r#"{"id": 1.5, "method": "start"}"#, "whole number"),
        (r#"{"id": 18446744073709551616, "method": "start"}"#, "64-bit"),
        (r#"{"id": 1, "method": "fly"}"#, "no method \"fly\""),
        (r#"{"id": 1, "method": "list_frames"}"#, "no task \"1\""),
        (r#"{"method": "list_frames"}"#, "no id"),
        (r#"{"method": "start", "params": {"proxy": "x"}}"#, "\"proxy\""),
    ] {
        let (status, answer) = post(body);
        assert_eq!((status, &answer["ok"], &answer["data"]["retrySafe"]), (200, &json!(false), &json!(true)), "{body}");
        assert_has(&answer["msg"], cause);
    }
    assert_has(&server.fails(&task, "input_text", json!({ "index": "0", "text": "" }), "invalid")["msg"], "index: ");
    assert_eq!(post("\u{feff}{\"id\": -1, \"method\": \"start\"}\r\n").1["data"]["id"], "-1");
    let (status, answer) = post(&" ".repeat(1025));
    assert_eq!((status, &answer["data"]["errorCode"]), (413, &json!("limit")));
    assert_eq!(server.post("/run", &json!({ "code": "" })).0, 400);
    assert_eq!(server.post("/walk", &json!({})).0, 404);
}

#[test]
fn the_extract_tool_fills_in_a_schema_through_the_model_if_that_is_allowed() {
    let answer = json!({ "choices": [{ "message": { "content": r#"{"price": 4}"# }, "finish_reason": "stop" }] });
    let (site, model) = (site(), Site::pages(&[("/chat/completions", &answer.to_string())]));
    let schema = json!({ "type": "object", "properties": { "price": { "type": "number" } } });
    let params = json!({ "selector": "table", "schema": schema, "prompt": "Of Assam" });
    let on_form = |grants: &[&str]| {
        let command = Http::command().allow(&site).args(grants).args(["--model", "small"]);
        let server = Http::of(command.env("OPENAI_BASE_URL", model.url("")).env("TABWARDEN_TOKEN", TOKEN));
        let task = server.new_task();
        server.ok(&task, "navigate", json!({ "url": site.url("/form.html") }));
        (server, task)
    };
    let (server, task) = on_form(&[]);
    assert_has(&server.fails(&task, "browser_extract", params.clone(), "denied")["msg"], "--allow-model");
    server.fails(&task, "browser_extract", json!({ "prompt": "Of Assam" }), "invalid");
    model.assert_untouched();

    let (server, task) = on_form(&["--allow-model"]);
    let extracted = server.ok(&task, "browser_extract", params);
    assert_eq!([&extracted["value"], &extracted["url"]], [&json!({ "price": 4 }), &json!(site.url("/form.html"))]);
    let asked = &model.requests()[0].body;
    assert!(asked.contains("Of Assam") && !asked.contains("Order tea"), "{asked}");
}

#[test]
fn each_run_has_a_fresh_context() {
    let (site, other) = (site(), site());
    let server = Http::start(&["--allow", &site.host(), "--allow-eval"]);
    let script = "export default async ({ page, input }) => {
        await page.goto(input.url);
        console.log(input.who);
        return page.evaluate((who) => { document.cookie = `${who}=1`; return document.cookie; }, input.who);
    }";
    let run =
        |who: &str, url: String| server.post("/run", &json!({ "script": script, "input": { "who": who, "url": url } }));
    std::thread::scope(|scope| {
        for who in ["a", "b", "c"] {
            let (run, site) = (&run, &site);
            scope.spawn(move || {
                let data = json!({ "value": format!("{who}=1"), "log": format!("{who}\n") });
                assert_eq!(run(who, site.url("/done.html")), (200, json!({ "ok": true, "code": 1, "data": data })));
            });
        }
    });
    assert_eq!(run("d", site.url("/done.html")).1["data"]["value"], "d=1");
    let (status, denied) = run("e", other.url("/"));
    other.assert_untouched();
    assert_eq!((status, &denied["data"]["errorCode"]), (200, &json!("denied")));
    assert_eq!(server.tasks_in_use(), 0);
}

#[test]
fn the_parts_of_a_long_read_fit_together_though_the_page_changes() {
    let page = "<p id=long></p><script>
        let turn = 0;
        const write = () => { long.textContent = `turn-${turn++} `.repeat(20_000); };
        write();
        setInterval(write, 20);
    </script>";
    let site = Site::pages(&[("/", page)]);
    let server = Http::start(&["--allow", &site.host()]);
    let task = server.new_task();
    server.ok(&task, "navigate", json!({ "url": site.url("/") }));
    for method in ["browser_get_text", "extract_structured_data"] {
        let first = server.ok(&task, method, json!({}));
        let turn = first["text"].as_str().unwrap().split(' ').next().unwrap();
        let changed = json!({ "selector": format!("text={turn} {turn}"), "state": "detached" });
        server.ok(&task, "browser_wait_for", changed);
        let second = server.ok(&task, method, json!({ "offset": first["nextOffset"] }));
        assert_has(&second["text"], &format!(" {turn} "));
    }
}
