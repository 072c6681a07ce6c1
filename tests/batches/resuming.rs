//! `run --each --results`, stopped and started again.

use rustix::process::Signal;

use super::shop::{Shop, by_row, done, statuses};

const RESULTS: &str = "--jobs 2 --results results.jsonl";

/// A batch that `signal` stopped with row 1 done, row 2 acting, row 3 not yet acting, and row 4 not begun.
fn stopped_by(signal: Signal) -> Shop {
    let shop = Shop::new(&["ok", "hold-after", "hold-before", "ok"]);
    let running = shop.run(RESULTS).spawn();
    shop.wait_for("order", 2);
    shop.wait_for("form", 3);
    shop.run(RESULTS).finish().assert_status(2).assert_stderr("in use by another tabwarden");
    running.signal(signal);
    running.finish();
    shop.release();
    shop
}

#[test]
fn after_a_kill_only_rows_that_had_not_acted_run_again() {
    let shop = stopped_by(Signal::KILL);
    shop.write("results.jsonl", shop.read("results.jsonl") + r#"{"row":2,"status":"do"#);
    shop.write("results.jsonl.journal", shop.read("results.jsonl.journal") + r#"{"acting":3"#);
    for _ in 0..2 {
        let finished = shop.run(RESULTS).finish();
        assert_eq!(finished.assert_status(1).stdout, "");
        assert_eq!(statuses(&shop.read("results.jsonl")), "done unknown done done");
        assert_eq!(shop.seen("order"), [1, 2, 3, 4]);
    }
}

#[test]
fn an_idempotent_row_runs_again_after_an_interrupt() {
    let shop = stopped_by(Signal::INT);
    shop.run(RESULTS).arg("--idempotent").finish().assert_status(0);
    assert_eq!(by_row(&shop.read("results.jsonl")), [1, 2, 3, 4].map(done));
    assert_eq!(shop.seen("order"), [1, 2, 2, 3, 4]);
}

#[test]
fn a_change_to_what_the_batch_is_made_of_is_noticed() {
    let shop = Shop::new(&["ok"]);
    shop.write("order.mjs", shop.read("flow.mjs"));
    shop.write("flow.mjs", "export { default } from './order.mjs';");
    shop.run(RESULTS).finish().assert_status(0);
    for (file, added, message) in [
        ("rows.csv", "a,b,c\n", "the rows or --input have changed"),
        ("flow.mjs", "\n", "the script has changed"),
        ("order.mjs", "\n", "the script has changed"),
        ("results.jsonl", "{\"row\":1,\"status\":\"done\"}\n", "line 2: row 1 has a result already"),
        ("results.jsonl.journal", "{\"version\":2}\n", "version 1, not 2"),
    ] {
        let before = shop.read(file);
        shop.write(file, format!("{before}{added}"));
        shop.run(RESULTS).finish().assert_status(2).assert_stderr(message);
        shop.write(file, before);
    }
    shop.write("rows.csv", shop.read("rows.csv").replace(',', ";").replace('\n', "\r\n"));
    shop.write("order.mjs", shop.read("order.mjs") + "\n");
    shop.run(RESULTS).arg("--accept-script-change").finish().assert_status(0);
    shop.run(RESULTS).finish().assert_status(0);
    std::fs::remove_file(shop.path("results.jsonl")).unwrap();
    shop.run(RESULTS).finish().assert_status(2).assert_stderr("delete results.jsonl.journal too");
    assert_eq!(shop.seen("order"), [1]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_the_disk_has_no_room_for_is_shown_and_the_rest_can_resume() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let shop = Shop::new(&["hold-after", "ok"]);
    let run = || shop.run("--results results.jsonl");
    run().browser("/usr/bin/false").finish().assert_status(5);
    // A cap on the size of files stands for the full disk. Blank lines make this file the only one to reach it.
    let padding = "\n".repeat(10_000);
    shop.write("results.jsonl", &padding);
    let fail_instead_of_dying = || {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
        Ok(())
    };
    // SAFETY: `signal` is async-signal-safe.
    let running = run().configure(|command| _ = unsafe { command.pre_exec(fail_instead_of_dying) }).spawn();
    shop.wait_for("order", 1);
    let cap = Some(padding.len() as u64 + 20);
    prlimit(Pid::from_raw(running.id() as i32), Resource::Fsize, Rlimit { current: cap, maximum: cap }).unwrap();
    shop.release();
    let finished = running.finish();
    finished.assert_status(2).assert_stderr("cannot write results.jsonl").assert_stderr("the same command resumes");
    assert_eq!((shop.read("results.jsonl"), shop.seen("order")), (padding, vec![1]));

    let shown = finished.stderr.lines().find_map(|line| line.strip_prefix("not recorded: ")).unwrap();
    shop.write("results.jsonl", format!("{shown}\n"));
    run().finish().assert_status(0);
    assert_eq!((by_row(&shop.read("results.jsonl")), shop.seen("order")), (vec![done(1), done(2)], vec![1, 2]));
}

#[test]
fn a_browser_that_does_not_work_uses_up_no_row() {
    let shop = Shop::new(&["ok", "ok"]);
    shop.run(RESULTS).browser("/usr/bin/false").finish().assert_status(5);
    assert_eq!(shop.read("results.jsonl"), "");
    shop.run(RESULTS).finish().assert_status(0);
    assert_eq!(shop.seen("order"), [1, 2]);
}
