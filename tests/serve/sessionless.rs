//! MCP 2026-07-28, which has no handshake, no sessions and no requests from the server.

use serde_json::{Value, json};

use super::client::{Http, Mcp, TOKEN, call, envelope};
use super::{assert_has, sent, site};

const VERSION: &str = "2026-07-28";

fn introduced(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": VERSION,
        "io.modelcontextprotocol/clientInfo": { "name": "tests", "version": "0" },
        "io.modelcontextprotocol/clientCapabilities": { "elicitation": { "form": {} } },
    });
    params
}

fn request(server: &Http, method: &str, params: Value) -> Value {
    let mut headers = vec![
        "Accept: application/json, text/event-stream".to_owned(),
        "Content-Type: application/json".to_owned(),
        format!("Authorization: Bearer {TOKEN}"),
        format!("MCP-Protocol-Version: {VERSION}"),
        format!("Mcp-Method: {method}"),
    ];
    headers.extend(params["name"].as_str().map(|name| format!("Mcp-Name: {name}")));
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": introduced(params) });
    server.exchange("POST /mcp", &Vec::from_iter(headers.iter().map(String::as_str)), &body.to_string()).1
}

/// `params` again, with an answer to the question in `response`.
#[track_caller]
fn answered(params: &Value, response: &Value, action: &str) -> Value {
    let result = &response["result"];
    assert_eq!(result["resultType"], "input_required", "{response}");
    let (name, question) = result["inputRequests"].as_object().unwrap().iter().next().unwrap();
    assert_eq!(question["method"], "elicitation/create");
    let mut params = params.clone();
    params["requestState"] = result["requestState"].clone();
    params["inputResponses"] = json!({ name: { "action": action } });
    params
}

#[test]
fn on_stdio_a_script_goes_on_across_the_requests_that_carry_answers() {
    let site = site();
    let mut mcp = Mcp::spawn(&["--ask", &site.host()]);
    assert_has(&mcp.request("server/discover", introduced(json!({})))["result"]["supportedVersions"], VERSION);
    assert!(!mcp.request("tools/list", introduced(json!({}))).to_string().contains("browserId"));
    let script = "export default async ({ page, input }) => {
        await page.goto(input);
        await page.getByLabel('Name').fill('Ada');
        await page.getByRole('button').click();
    }";
    let params = introduced(call("run_script", json!({ "script": script, "input": site.url("/form.html") })));
    let mut response = mcp.request("tools/call", params.clone());
    let first_answer = answered(&params, &response, "accept");

    let mut for_another_call = first_answer.clone();
    for_another_call["arguments"]["input"] = "/other".into();
    assert_eq!(envelope(&mcp.request("tools/call", for_another_call))["code"], "closed");
    site.assert_untouched();

    for action in ["accept", "accept", "decline"] {
        response = mcp.request("tools/call", answered(&params, &response, action));
    }
    assert_eq!(envelope(&response)["code"], "denied");
    assert_eq!(envelope(&mcp.request("tools/call", first_answer))["code"], "closed");
    assert_eq!(site.paths(), ["/form.html"]);
    assert_has(&envelope(&mcp.request("tools/call", introduced(call("snapshot", json!({})))))["snapshot"], "Ada");
}

#[test]
fn over_http_a_handle_keeps_clients_apart() {
    let (site, asked) = (site(), site());
    let server = Http::start(&["--allow", &site.host(), "--ask", &asked.host()]);
    let tool = |name: &str, arguments: Value| envelope(&request(&server, "tools/call", call(name, arguments)));
    let tools = request(&server, "tools/list", json!({}))["result"]["tools"].take();
    assert!(tools.as_array().unwrap().iter().all(|tool| tool["inputSchema"]["properties"]["browserId"].is_object()));

    let first = tool("navigate", json!({ "url": site.url("/form.html") }))["browserId"].take();
    let open = call("navigate", json!({ "url": asked.url("/effects.html") }));
    let question = request(&server, "tools/call", open.clone());
    let second = envelope(&request(&server, "tools/call", answered(&open, &question, "accept")))["browserId"].take();
    for (browser, title) in [(&first, "Order"), (&second, "Effects")] {
        let tabs = tool("tabs", json!({ "browserId": browser }))["tabs"].take();
        assert_eq!((tabs.as_array().unwrap().len(), &tabs[0]["title"]), (1, &json!(title)));
    }
    assert_has(&tool("click", json!({ "selector": "button" }))["summary"], "needs a browserId");
    server.fails(&first, "browser_tabs", json!({}), "closed");

    tool("close", json!({ "browserId": first }));
    assert_eq!(tool("tabs", json!({ "browserId": first }))["code"], "closed");
    assert_eq!(server.tasks_in_use(), 1);
    assert_eq!(sent(&site), [""; 0]);
}
