//! The JavaScript API. The checks are flows in this folder, and `record.mjs` learns their right results from Playwright.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{NodeServer, Run, Site, full_chromium, headless_shell, repo};

const EVERY_GRANT: [&str; 8] =
    ["--allow", "127.0.0.1,localhost", "--allow-eval", "--allow-cookies", "--dir", ".", "--out", "."];

/// Runs a flow of this folder against `server.mjs`.
fn run(flow: &str, mut input: Value, configure: impl FnOnce(Run) -> Run) -> Value {
    let folder = repo("tests/javascript");
    let server = NodeServer::start(folder.join("server.mjs"), &[]);
    input["base"] = format!("http://127.0.0.1:{}", server.port).into();
    configure(Run::path(folder.join(flow)).input(input)).finish().value()
}

/// Runs the checks of `NAME.mjs`, and shows each one that differs from `NAME.json`.
fn assert_results(name: &str, browser: &Path) {
    let actual = run(&format!("{name}.mjs"), json!({}), |run| run.args(EVERY_GRANT).browser(browser));
    let expected = fs::read(repo(format!("tests/javascript/{name}.json"))).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    let differences: Vec<_> = (expected.as_object().unwrap().iter())
        .filter(|(check, wanted)| actual[check] != **wanted)
        .map(|(check, wanted)| format!("{check}\n  want {wanted}\n  got  {}", actual[check]))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert_eq!(actual, expected, "a check has no expected result");
}

#[test]
fn members_do_as_playwrights_on_the_shell() {
    assert_results("parity", &headless_shell());
}

#[test]
fn members_do_as_playwrights_on_full_chromium() {
    assert_results("parity", &full_chromium());
}

#[test]
fn extraction_works_and_refusals_name_their_cause() {
    assert_results("own", &headless_shell());
}

#[test]
fn every_member_of_playwrights_is_offered_or_refused() {
    let listed = Command::new("node").arg(repo("tests/javascript/members.mjs")).output().unwrap();
    let members: Value = serde_json::from_slice(&listed.stdout).expect("playwright-core should be installed");
    let surface = run("surface.mjs", json!({ "members": members }), |run| run.args(EVERY_GRANT));
    assert_eq!(surface, json!({ "checked": 22, "missing": [] }));
}

#[test]
fn a_read_grant_covers_reading_alone() {
    assert_eq!(
        run("grants.mjs", json!({}), |run| run.args(["--allow-read", "127.0.0.1"])),
        json!({
            "read": "done", "input": "denied", "eval": "denied", "cookies": "denied", "files": "denied",
            "pageHeard": false, "serverHeard": [], "cookieHeaderShown": false,
        })
    );
}

#[test]
fn a_site_grant_adds_input_alone() {
    assert_eq!(
        run("grants.mjs", json!({}), |run| run.args(["--allow", "127.0.0.1"])),
        json!({
            "read": "done", "input": "done", "eval": "denied", "cookies": "denied", "files": "denied",
            "pageHeard": true, "serverHeard": ["/echo?input"], "cookieHeaderShown": false,
        })
    );
}

#[test]
fn nothing_but_eval_needs_the_eval_grant() {
    let grants = EVERY_GRANT.into_iter().filter(|&flag| flag != "--allow-eval");
    assert_eq!(
        run("grants.mjs", json!({}), |run| run.args(grants)),
        json!({
            "read": "done", "input": "done", "eval": "denied", "cookies": "done", "files": "done",
            "pageHeard": true, "serverHeard": ["/echo?input"], "cookieHeaderShown": true,
        })
    );
}

#[test]
fn a_script_that_launches_chromium_runs_unchanged() {
    let site = Site::pages(&[("/", "<title>Home</title>")]);
    let script = format!(
        "import {{ chromium }} from 'playwright';
        const browser = await chromium.launch({{ headless: false }});
        const before = browser.contexts().length;
        const context = await browser.newContext();
        context.on('page', () => console.log('announced'));
        const empty = context.pages().length;
        const [first, second] = [await context.newPage(), await browser.newPage()];
        await first.goto('{}');
        console.log(before, empty, await first.title(), second.url(), context.pages().length);
        browser.on('disconnected', () => console.log('closed', first.isClosed(), browser.isConnected()));
        await browser.close();",
        site.url("/")
    );
    Run::script(&script)
        .allow(&site)
        .finish()
        .assert_status(0)
        .assert_stderr("no effect from headless")
        .assert_stderr("announced\n0 0 Home about:blank 1\nclosed true false");
}

#[test]
fn a_wait_that_times_out_shows_the_scripts_line_and_what_was_blocked() {
    let other = Site::at("127.0.0.2").pages(&[("/", "")]);
    let site = Site::pages(&[("/", &format!("<a href='{}' target=_blank>Away</a>", other.url("/")))]);
    let body = "await page.goto(input);
        const popup = page.waitForEvent('popup', { timeout: 5000 });
        await Promise.all([popup, page.click('a').catch(() => {})]);";
    Run::body(body)
        .allow(&site)
        .input(site.url("/"))
        .finish()
        .assert_status(1)
        .assert_stderr("waiting for the event 'popup' timed out")
        .assert_stderr("--allow 127.0.0.2")
        .assert_stderr("flow.ts:2");
    other.assert_untouched();
}

#[test]
fn a_handler_that_fails_ends_the_script_at_its_line() {
    let site = Site::pages(&[("/", "")]);
    let body = "await page.route('**', async (route) => {
            await route.fulfill({ body: 'made up' });
        });
        await page.goto(input);";
    let finished = Run::body(body).allow(&site).input(site.url("/")).finish();
    finished.assert_status(3).assert_stderr("--allow-eval").assert_stderr("flow.ts:2");
}
