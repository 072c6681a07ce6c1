//! `run --each`, in one go.

use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::shop::{Shop, by_row, done, statuses};
use crate::policy::prompt::Terminal;

#[test]
fn each_row_gets_a_fresh_context_and_only_one_that_has_not_acted_is_retried() {
    let shop = Shop::new(&["ok", "throw-before", "throw-after", "ok", "ok"]);
    let finished = shop.run("--jobs 2 --retries 1 --rate 50/s --trace traces").finish();
    finished.assert_status(1).assert_stderr("[row 4] ordered 4").assert_stderr("5 rows: 3 done, 2 failed, 0 unknown");
    let lines = by_row(&finished.stdout);
    assert_eq!([&lines[0], &lines[3], &lines[4]], [&done(1), &done(4), &done(5)]);
    assert!(lines[1]["error"]["message"].as_str().unwrap().contains("out of stock"));
    assert_eq!([&lines[1]["error"]["outcome"], &lines[2]["error"]["outcome"]], ["not-started", "unknown"]);
    assert_eq!((shop.seen("form"), shop.seen("order")), (vec![1, 2, 2, 3, 4, 5], vec![1, 3, 4, 5]));
    for trace in ["traces/row-2.jsonl", "traces/row-2.2.jsonl"] {
        assert!(shop.read(trace).contains("/form/2/"), "{trace}");
    }
}

#[test]
fn an_idempotent_row_is_retried_after_it_has_acted() {
    let shop = Shop::new(&["throw-after"]);
    assert_eq!(statuses(&shop.run("--retries 1 --idempotent").finish().stdout), "failed");
    assert_eq!(shop.seen("order"), [1, 1]);
}

#[test]
fn a_crashed_browser_stops_no_row_and_repeats_no_action() {
    let shop = Shop::new(&["hold-after", "hold-before", "ok", "ok"]);
    let running = shop.run("--jobs 2").spawn();
    shop.wait_for("order", 1);
    shop.wait_for("form", 2);
    let children = Command::new("pgrep").args(["-P", &running.id().to_string()]).output().unwrap().stdout;
    let browser = String::from_utf8(children).unwrap().trim().parse().unwrap();
    kill_process(Pid::from_raw(browser).unwrap(), Signal::KILL).unwrap();
    shop.wait_for("order", 3);
    shop.release();
    let finished = running.finish();
    assert_eq!(statuses(&finished.stdout), "unknown done done done", "{finished}");
    assert_eq!(shop.seen("order"), [1, 2, 3, 4]);
}

#[test]
fn an_interrupt_reports_the_rows_that_had_acted() {
    let shop = Shop::new(&["hold-after", "hold-before", "ok"]);
    let running = shop.run("--jobs 2").spawn();
    shop.wait_for("order", 1);
    running.signal(Signal::INT);
    assert_eq!(statuses(&running.finish().assert_status(130).stdout), "unknown");
}

#[test]
fn rows_share_the_input_and_cannot_reach_the_batchs_own_files() {
    let shop = Shop::new(&[]);
    let own = ["rows.csv", "results.jsonl", "results.jsonl.journal", "traces/row-1.jsonl"];
    shop.write("rows.csv", format!("file\n{}\nplain.txt\n", own.join("\n")));
    shop.write("plain.txt", "text");
    shop.write(
        "flow.mjs",
        "import { appendFileSync, readFileSync } from 'node:fs';
         const works = (step) => { try { step(); return true; } catch { return false; } };
         export default async ({ context, input: { file, more } }) => [
           works(() => readFileSync(file)), works(() => appendFileSync(file, more)), (await context.request.get(file)).ok(),
         ];",
    );
    let flags = r#"--results results.jsonl --trace traces --dir . --out . --serve . --input {"more":"!"}"#;
    shop.run(flags).finish().assert_status(0);
    let values: Vec<_> = by_row(&shop.read("results.jsonl")).iter().map(|line| line["value"].clone()).collect();
    assert_eq!(values, [false, false, false, false, true].map(|works| json!([works, works, works])));
    assert_eq!(shop.read("plain.txt"), "text!");
}

#[test]
fn bad_input_is_refused_before_any_row_runs() {
    let shop = Shop::new(&["ok"]);
    shop.write("notes.txt", "mine");
    for (flags, message) in [
        ("--save-state state.json", "cannot be used with"),
        ("--save-policy policy.toml", "cannot be used with"),
        ("--trace run.jsonl", "--trace names a folder"),
        (r#"--input {"id":1}"#, "\"id\" is in --input too"),
        ("--results notes.txt", "has no journal"),
        ("--jobs 0", "--jobs"),
        ("--rate 0", "more than zero"),
    ] {
        shop.run(flags).finish().assert_status(2).assert_stderr(message);
    }
    assert_eq!(shop.read("notes.txt"), "mine");
    for flag in ["--jobs 2", "--retries 1", "--idempotent", "--results results.jsonl"] {
        shop.command(&format!("run flow.mjs {flag}")).finish().assert_status(2).assert_stderr("--each");
    }
    shop.write("rows.csv", shop.read("rows.csv") + "a,b\n");
    shop.run("").finish().assert_status(2).assert_stderr("line 3");
    shop.site.assert_untouched();
}

#[test]
fn a_terminal_gets_a_progress_bar_and_one_question_at_a_time_and_always_holds_for_every_row() {
    let shop = Shop::new(&["ok", "ok", "ok", "ok"]);
    let mut terminal = Terminal::start(shop.run("--jobs 3 --ask 127.0.0.1").env("TERM", "xterm"), "");
    terminal.expect("0/4 rows").answer("n");
    terminal.expect("/form/").answer("a");
    let finished = terminal.finish();
    finished.assert_status(1);
    assert_eq!(statuses(&finished.stdout).matches("done").count(), 3, "{finished}");
    assert_eq!((shop.seen("form").len(), shop.seen("order").len()), (3, 3));
}
