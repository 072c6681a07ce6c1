//! Scripts that cannot run, and scripts that fail.

use super::run_wasm;
use crate::support::Run;

#[test]
fn a_script_that_cannot_run_is_bad_input_and_the_message_says_why() {
    let wat = |text| run_wasm(wat::parse_str(text).unwrap());
    for (run, message) in [
        (Run::path("gone.ts"), "cannot read the script gone.ts"),
        (Run::path("."), "not a file"),
        (Run::path("flow.js").file("flow.js", b"\xff\xfel\0e\0t\0"), "not UTF-8"),
        (Run::script("const a = 1;\r\n\r\nconst b = ;"), "at flow.ts:3"),
        (Run::script("const a = 4 / 2;\nlet a;"), "at flow.ts:2"),
        (Run::script("import './a.js';").file("a.js", "\nlet x: number;"), "at a.js:2"),
        (Run::script("\nimport './gone.js';"), "cannot import \"./gone.js\""),
        (Run::script("import 'node:child_process';"), "does not offer that part of Node"),
        (Run::script("import { b } from './a.js'; b();").file("a.js", "export let a;"), "no export named \"b\""),
        (run_wasm("<html>"), "not a WebAssembly component"),
        (wat("(module)"), "core module"),
        (run_wasm(b"\0asm\x0d\0\x01\0\xff"), "not a valid WebAssembly component"),
        (wat("(component)"), "does not export `run`"),
        (wat(r#"(component (import "other:shell/exec" (instance (export "run" (func)))))"#), "other:shell/exec"),
    ] {
        let finished = run.finish();
        assert_eq!(finished.assert_status(2).assert_stderr(message).stdout, "");
    }
}

#[test]
fn an_error_shows_its_own_file_and_line_after_types_are_stripped() {
    let helper =
        "interface A {\n  a: 1;\n}\n\n// note\nexport function check(a?: A) {\n  throw new RangeError('no');\n}";
    let flow = "import { check } from './lib/check.ts';\ntype B = 1;\n\nexport default async () => {\n\n  check();\n};";
    let finished = Run::script(flow).file("lib/check.ts", helper).finish();
    finished.assert_status(1).assert_stderr("RangeError: no\n  at lib/check.ts:7\n  at flow.ts:6\n");
}

#[test]
fn a_host_error_shows_the_line_that_asked_and_keeps_its_code() {
    let denied = "export default async ({ page }) => {\n  await 0;\n\n  await page.goto('http://127.0.0.2:9/');\n};";
    Run::script(denied).finish().assert_status(3).assert_stderr("at flow.ts:4");
    Run::body("await page.goto('http://127.0.0.2:9/').catch(() => {}); throw new Error('mine');")
        .finish()
        .assert_status(1);
    Run::body("throw Object.assign(new Error('denied: no'), { code: 'denied' });").finish().assert_status(1);
    Run::body("await page.click('p', { colour: 1 });").finish().assert_status(1).assert_stderr("colour");
}

#[test]
fn a_failure_that_nobody_handles_fails_the_script() {
    let fail = "const fail = async () => { await 0; throw new Error('lost'); };";
    for script in [
        "(async () => { await fail(); })();",
        "export default async () => { fail(); };",
        "const never = fail(); await new Promise((done) => setTimeout(done, 1));",
        "[1].forEach(async () => { await fail(); });",
        "Promise.resolve().then(fail);",
        "setTimeout(fail);",
        "setTimeout(() => { throw new Error('lost'); });",
        "queueMicrotask(fail);",
        "await fail();",
    ] {
        Run::script(&format!("{fail}\n{script}")).finish().assert_status(1).assert_stderr("lost");
    }
}

#[test]
fn other_endings_say_what_happened() {
    for (script, message) in [
        ("throw 'text';", "the script threw 'text'"),
        ("export async function run() {}", "only a default export is called"),
        ("export default 5;", "must be a function"),
        ("export default () => ({ title: Promise.resolve() });", "holds a promise (at \"title\")"),
        ("export default () => new Set([1]);", "Map or Set"),
        ("export default () => 1n;", "BigInt"),
        ("try { process.exit(7); } finally { console.log('went on'); }", "exited with status 7"),
        ("process.exitCode = 1;", "exited with status 1"),
    ] {
        let finished = Run::script(script).finish();
        assert!(!finished.assert_status(1).assert_stderr(message).stderr.contains("went on"));
    }
}
