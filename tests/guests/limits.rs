//! Guests that misbehave. They share one `Host` and one thread, and must harm neither.

use std::time::Duration;

use serde_json::{Value, json};
use tabwarden::command::Code;
use tabwarden::{Host, Limits, Policy, Result, Script};

use super::component;
use super::components::wasi_guest;
use crate::support::{Run, headless_shell};

pub fn host() -> Host {
    Host::builder().browser(headless_shell()).build().unwrap()
}

async fn run(host: &Host, script: &Script, limits: Limits) -> Result<Value> {
    let policy = Policy { allow: vec!["127.0.0.1".parse()?], ..Policy::default() };
    let session = host.session(policy).limits(limits).build()?;
    host.run(script, &session, &json!("input")).await
}

fn flow(body: &str) -> Script {
    Script::javascript(format!("export default async ({{ page, context, input }}) => {{ {body} }};"))
}

fn wasm(items: &str, run: &str) -> Script {
    Script::component(component(items, run)).unwrap()
}

/// Sees that each script ends at the limit named, and that a good script then still runs.
async fn assert_stopped(limits: Limits, cases: impl IntoIterator<Item = (Script, &'static str)>) {
    let (host, good) = (host(), flow("return input;"));
    for (number, (script, name)) in cases.into_iter().enumerate() {
        let error = run(&host, &script, limits).await.expect_err(&format!("case {number} ended well"));
        assert!(error.code == Code::Limit && error.message.contains(name), "case {number}: {error:?}");
    }
    assert_eq!(run(&host, &good, Limits::default()).await.unwrap(), json!("input"));
}

#[tokio::test]
async fn computing_for_ever_meets_the_cpu_limit() {
    let cases = [
        flow("for (;;);"),
        flow("for (;;) await 0;"),
        flow("for (;;) await new Promise(setImmediate);"),
        flow("/(a+)+$/.test('a'.repeat(64) + '!');"),
        flow("for (;;) new URL('http://a.test/' + 'b'.repeat(100000));"),
        wasm("", "(loop br 0) i32.const 0"),
        wasm("(func $spin (loop br 0)) (start $spin)", "i32.const 0"),
    ];
    let limits = Limits { cpu: Duration::from_millis(200), ..Limits::default() };
    assert_stopped(limits, cases.map(|script| (script, "--cpu"))).await;
}

#[tokio::test]
async fn waiting_costs_no_cpu_but_meets_the_time_limit() {
    let limits = Limits { cpu: Duration::from_millis(500), ..Limits::default() };
    let patient = flow("await new Promise((done) => setTimeout(done, 1000)); return 1;");
    assert_eq!(run(&host(), &patient, limits).await.unwrap(), json!(1));

    let cases = [flow("await new Promise(() => {});"), flow("for (;;);")];
    let limits = Limits { timeout: Duration::from_millis(500), ..Limits::default() };
    assert_stopped(limits, cases.map(|script| (script, "--timeout"))).await;
}

#[tokio::test]
async fn memories_tables_and_the_stack_are_bounded() {
    let limits = Limits { memory: 32 << 20, ..Limits::default() };
    let cases = [
        (flow("const all = []; for (;;) try { all.push(new Uint8Array(1 << 20)); } catch {}"), "--memory"),
        (flow("'a'.repeat(1 << 29).toUpperCase();"), "--memory"),
        (flow("const text = 'a'.repeat(1 << 20); for (;;) page.fill('#absent', text);"), "--memory"),
        (wasm(&"(memory 200)".repeat(3), "i32.const 0"), "--memory"),
        (wasm("", "(loop (drop (memory.grow (i32.const 1))) br 0) i32.const 0"), "--memory"),
        (wasm("(table 0 funcref)", "(table.grow (ref.null func) (i32.const 100000000))"), "--memory"),
        (wasm(&"(memory 0)".repeat(90), "i32.const 0"), "memories"),
        (flow("const dive = (n) => dive(n + 1) + 1; dive(0);"), "stack"),
        (flow("JSON.parse('['.repeat(1 << 20));"), "stack"),
        (wasm("", "(call $run (i32.const 0) (i32.const 0))"), "stack"),
    ];
    assert_stopped(limits, cases).await;
}

#[tokio::test]
async fn floods_are_cut_off() {
    let limits = Limits { log_bytes: 10_000, result_bytes: 1000, max_tabs: 3, ..Limits::default() };
    let write = "(local $out i32) (local.set $out (call $get))
        (loop (call $write (local.get $out) (i32.const 48) (i32.const 2) (i32.const 64)) br 0)";
    let cases = [
        (flow("for (;;) try { console.log(''); } catch {}"), "--max-log"),
        (Script::component(wasi_guest(write)).unwrap(), "--max-log"),
        (flow("return 'a'.repeat(1000);"), "--max-result"),
        (flow("for (;;) page.title();"), "pending operations"),
        (Script::component(wasi_guest("(loop (drop (call $get)) br 0)")).unwrap(), "handles"),
        (flow("for (;;) await context.newPage();"), "--max-tabs"),
    ];
    assert_stopped(limits, cases).await;
}

#[tokio::test]
async fn oversized_scripts_are_refused() {
    let cases = [flow(&" ".repeat(1000)), wasm(&format!("(data \"{}\")", "a".repeat(1000)), "i32.const 0")];
    assert_stopped(Limits { script_bytes: 1000, ..Limits::default() }, cases.map(|script| (script, "--max-script")))
        .await;
    let imports = Run::script("import './a.js'; import './b.js';").file("a.js", [b' '; 600]).file("b.js", [b' '; 600]);
    imports.args(["--max-script", "1000"]).finish().assert_status(4).assert_stderr("--max-script");
}

/// Ways to nest, as what comes first, what opens a level, the innermost part, and what closes a level.
const NESTINGS: [[&str; 4]; 20] = [
    ["", "(", "1", ")"],
    ["", "[", "1", "]"],
    ["", "{", "", "}"],
    ["x=", "{a:", "1", "}"],
    ["", "`${", "1", "}`"],
    ["", "f(", "1", ")"],
    ["", "(')',", "1", ")"],
    ["", "!", "1", ""],
    ["", "typeof ", "1", ""],
    ["", "new ", "A", ""],
    ["", "a=>", "1", ""],
    ["", "a=", "1", ""],
    ["", "a?1:", "1", ""],
    ["", "", "a", "+a"],
    ["", "", "a", ".a()"],
    ["", "if(a)b,c;else ", ";", ""],
    ["", "for(;;)", ";", ""],
    ["", "function f(){", "", "}"],
    ["let a:", "A<B,", "C", ">"],
    ["type A=", "keyof ", "B", ""],
];

fn nested([first, open, inner, close]: [&str; 4], depth: usize) -> Script {
    Script::javascript([first, &open.repeat(depth), inner, &close.repeat(depth)].concat())
}

#[tokio::test]
async fn deep_nesting_is_refused_and_the_deepest_that_is_not_fits_the_hosts_stack() {
    assert_stopped(Limits::default(), NESTINGS.map(|way| (nested(way, 100_000), "nesting"))).await;
    let (host, limits) = (host(), Limits::default());
    for way in NESTINGS {
        let mut depth = 10_000;
        while let Err(error) = host.prepare(&nested(way, depth), &limits).await {
            assert_eq!(error.code, Code::Limit, "{way:?}: {error}");
            depth -= depth.div_ceil(10);
        }
        assert!(depth >= 300, "{way:?} is refused at {depth} levels");
    }
    // A slash that is taken for the start of a regular expression must not hide what follows.
    let hidden = Script::javascript(format!("x = {{}} / {} / 1", "(".repeat(1_000_000)));
    assert_eq!(host.prepare(&hidden, &limits).await.unwrap_err().code, Code::Invalid);
}

#[tokio::test]
async fn nesting_that_the_parser_would_read_over_and_over_is_refused() {
    let long = "1,".repeat(100_000) + "1";
    let cases = [
        nested(["", "f<(a=", "1", ")"], 40),
        nested(["", "f<{[", "1", "]:1}"], 40),
        nested(["", "(a=", &long, ")"], 300),
    ];
    assert_stopped(Limits::default(), cases.map(|script| (script, "nesting"))).await;
}

#[tokio::test]
async fn a_spinning_guest_shares_its_thread_and_ends_with_its_future() {
    let host = host();
    let (spinner, good) = (wasm("", "(loop br 0) i32.const 0"), flow("return input;"));
    let endless = Limits { cpu: Duration::MAX, timeout: Duration::MAX, ..Limits::default() };
    tokio::select! {
        spun = run(&host, &spinner, endless) => panic!("the spinner ended: {spun:?}"),
        value = run(&host, &good, Limits::default()) => assert_eq!(value.unwrap(), json!("input")),
    }
}
