//! Input, output, exit statuses and signals.

use std::fs;
use std::os::unix::fs::symlink;

use rustix::process::Signal;
use serde_json::json;

use super::{attempts, shop};
use crate::support::{Run, install_program};

#[test]
fn input_goes_in_and_only_the_result_comes_out() {
    let run = || Run::body("console.log('a \\x1b[31mlog'); return input;");
    let from_file =
        run().file("in.json", "\u{feff}{\r\n \"a\": [1, \"é\\n\"]\r\n}\r\n").args(["--input", "@in.json"]).finish();
    assert_eq!(from_file.value(), json!({ "a": [1, "é\n"] }));
    assert_eq!(from_file.stderr, "a \\u{1b}[31mlog\n");
    assert_eq!(run().args(["--input", "-1"]).finish().value(), -1);
    assert_eq!(run().finish().value(), json!({}));
}

#[test]
fn bad_usage_gives_status_2_and_its_cause_even_with_no_browser() {
    for (flags, cause) in [
        ("--input {a:1}", "--input is not JSON"),
        ("--input @missing.json", "cannot read missing.json"),
        ("--allow https://example.com/admin", "use https://example.com"),
        ("--deny a.test,,b.test", "not a site"),
        ("--policy typo.toml", "line 2: unknown field `alow`"),
        ("--policy future.toml", "version 1, not 2"),
        ("--policy path.toml", "use example.com"),
        ("--dir missing", "--dir missing"),
        ("--serve missing", "cannot serve missing"),
        ("--state missing.json", "missing.json"),
        ("--trace missing/trace.jsonl", "cannot write the trace"),
        ("--save-policy flow.ts", "it holds something else"),
        ("--timeout 0", "more than zero"),
        ("--memory 12parsecs", "its unit"),
        ("--proxy gopher://proxy.test", "proxy"),
    ] {
        Run::body("")
            .file("typo.toml", "deny = []\nalow = ['example.com']")
            .file("future.toml", "version = 2")
            .file("path.toml", "allow = ['example.com/admin']")
            .args(["--browser", "missing-browser"])
            .args(flags.split(' '))
            .finish()
            .assert_status(2)
            .assert_stderr(cause);
    }
    Run::path("missing.ts")
        .args(["--browser", "missing-browser"])
        .finish()
        .assert_status(2)
        .assert_stderr("missing.ts");
}

#[test]
fn each_way_to_fail_has_its_status() {
    Run::body("throw new Error('no\\rtea');").finish().assert_status(1).assert_stderr("no\\rtea");
    Run::body("await page.click('[[');").finish().assert_status(1);
    Run::body("await page.goto('example.com');").finish().assert_status(1).assert_stderr("no scheme");
    Run::body("await page.waitForTimeout(1e9);").args(["--timeout", "0.2"]).finish().assert_status(4);
    Run::body("for (;;) await context.newPage();").args(["-A", "--max-tabs", "2"]).finish().assert_status(4);
    Run::body("").args(["--browser", "missing-browser"]).finish().assert_status(5).assert_stderr("missing-browser");
}

#[test]
fn serve_grants_its_folder_and_is_the_base_for_relative_urls() {
    let run = attempts(
        "await page.goto('/');
        await page.click('a');
        await page.waitForURL('/caf*/');
        const statuses = [];
        for (const path of ['/link', '/..%2fsecret.txt']) statuses.push((await context.request.get(path)).status());
        return [await page.title(), statuses];",
    )
    .file("site/index.html", "<a href=caf%C3%A9>Next</a>")
    .file("site/café/index.html", "<title>Next</title>")
    .file("secret.txt", "secret")
    .args(["--serve", "site"]);
    symlink("../secret.txt", run.folder().join("site/link")).unwrap();
    assert_eq!(run.finish().value(), json!(["Next", [404, 404]]));
}

#[test]
fn a_signal_ends_the_run_and_leaves_no_temporary_folder() {
    let site = shop("127.0.0.1");
    for (signal, status, then) in [(Signal::INT, 130, "for (;;);"), (Signal::TERM, 143, "await page.click('#never');")]
    {
        let temporary = tempfile::tempdir().unwrap();
        let run = Run::body(&format!("await page.goto(input); console.log('ready'); {then}"));
        let mut running = run.input(site.url("/")).allow(&site).env("TMPDIR", temporary.path()).spawn();
        running.wait_for_stderr("ready");
        assert_ne!(fs::read_dir(&temporary).unwrap().count(), 0);
        running.signal(signal);
        running.finish().assert_status(status);
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
    }
}

#[test]
fn help_and_completions_name_the_flags() {
    for args in [["run", "--help"], ["completions", "bash"]] {
        let run = Run::new(args).finish();
        assert!(run.assert_status(0).stdout.contains("--allow-read"), "{run}");
    }
}

#[test]
fn a_subcommand_refuses_the_flags_that_it_would_ignore() {
    for command in ["login example.com --save-state login.json --model any", "doctor --max-model-calls 1"] {
        Run::new(command.split(' ')).finish().assert_status(2).assert_stderr("unexpected argument");
    }
}

#[test]
fn the_browser_finds_only_openers_that_do_nothing() {
    let programs = tempfile::tempdir().unwrap();
    let browser = "#!/bin/sh\nxdg-open mailto: && xdg-email mailto: && echo 'both did nothing' >&2";
    let opener = "#!/bin/sh\nexit 1";
    for (name, text) in [("browser", browser), ("xdg-open", opener), ("xdg-email", opener)] {
        install_program(&programs.path().join(name), text);
    }
    let run = Run::body("await page.title();").browser(programs.path().join("browser")).env("PATH", programs.path());
    run.finish().assert_status(5).assert_stderr("both did nothing");
}
