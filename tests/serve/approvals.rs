//! Asking the user, as clients with a handshake do it.

use serde_json::{Value, json};

use super::client::{Mcp, envelope};
use super::{assert_has, sent, site};

/// Takes the next question, which must be about `subject`, and answers it.
#[track_caller]
fn answer(mcp: &mut Mcp, subject: &str, result: Value) {
    let question = mcp.receive();
    assert_eq!(question["method"], "elicitation/create", "{question}");
    assert_has(&question["params"]["message"], subject);
    mcp.send(json!({ "id": question["id"], "result": result }));
}

#[test]
fn a_client_that_cannot_ask_gets_the_denial_and_the_flag() {
    let site = site();
    let mut mcp = Mcp::start(&[]);
    let denied = mcp.fails("navigate", json!({ "url": site.url("/form.html") }), "denied");
    assert_has(&denied["summary"], "--allow 127.0.0.1");
    site.assert_untouched();
}

#[test]
fn the_user_decides_each_step_and_a_script_goes_on_from_where_it_stopped() {
    let site = site();
    let mut mcp = Mcp::spawn(&[]).shake_hands(json!({ "elicitation": {} }));
    let page = json!({ "url": site.url("/form.html") });
    for refusal in ["decline", "cancel"] {
        mcp.begin_call("navigate", page.clone());
        answer(&mut mcp, "/form.html", json!({ "action": refusal }));
        assert_eq!(envelope(&mcp.receive())["code"], "denied");
    }
    let cancelled = mcp.begin_call("navigate", page.clone());
    let question = mcp.receive();
    mcp.send(json!({ "method": "notifications/cancelled", "params": { "requestId": cancelled } }));
    let withdrawal = mcp.receive();
    assert_eq!(
        [&withdrawal["method"], &withdrawal["params"]["requestId"]],
        [&json!("notifications/cancelled"), &question["id"]]
    );
    site.assert_untouched();

    let script = "export default async ({ page, input }) => {
        await page.goto(input.url);
        await page.getByLabel('Name').fill('Ada');
        await page.getByRole('button').click();
        return page.title();
    }";
    mcp.begin_call("run_script", json!({ "script": script, "input": page }));
    answer(&mut mcp, "/form.html", json!({ "action": "accept" }));
    answer(&mut mcp, "Ada", json!({ "action": "accept", "content": { "always": false } }));
    answer(&mut mcp, "button \"Send\"", json!({ "action": "accept", "content": { "always": true } }));
    assert_eq!(envelope(&mcp.receive())["value"], "Done");
    assert_eq!(site.paths(), ["/form.html", "/done.html?name=Ada&size=s"]);

    mcp.ok("navigate", page);
    mcp.ok("type", json!({ "selector": "label=Name", "text": "Bo" }));
    mcp.ok("click", json!({ "selector": "button" }));
    assert_eq!(sent(&site).len(), 2);
}
