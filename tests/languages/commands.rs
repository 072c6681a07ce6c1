//! `tabwarden wit`, `inspect` and `doctor`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{build, succeed, with_toolchains};
use crate::support::{Run, headless_shell, repo};

#[test]
fn wit_prints_every_file() {
    let printed = Run::new(["wit"]).finish();
    for file in fs::read_dir(repo("wit")).unwrap() {
        let path = file.unwrap().path();
        let is_printed = printed.stdout.contains(&fs::read_to_string(&path).unwrap());
        assert!(is_printed, "{} is missing from host/cli/wit.rs", path.display());
    }
}

/// The powers that `inspect` lists.
fn powers(component: &Path) -> String {
    let finished = Run::new(["inspect"]).arg(component).finish();
    Vec::from_iter(finished.assert_status(0).stdout.lines().filter(|line| line.starts_with("  - "))).join("\n")
}

#[test]
fn inspect_lists_what_is_imported_and_no_more() {
    let looks = "  - read and capture pages, and watch their traffic (needs --allow-read SITE)
  - open sites, which can carry what it has read, and arrange its tabs (needs --allow-read SITE)";
    let acts = "  - click and type, and so do whatever the logged-in user can (needs --allow SITE)
  - write files (needs --out PATH)";
    assert_eq!(powers(&build("rust", Some("tabs"))), looks);
    assert_eq!(powers(&build("rust", Some("catalogue"))), format!("{looks}\n{acts}"));
    assert_eq!(powers(&build("c", None)), format!("{looks}\n{acts}"));
}

#[test]
fn inspect_has_words_for_every_interface() {
    // Python's toolchain imports the whole world.
    let all = powers(&build("python", None));
    assert!(all.contains("--allow-eval") && all.contains("--allow-cookies") && !all.contains("  - call "), "{all}");
}

#[test]
fn inspect_refuses_what_is_no_component() {
    let inspect = |name, content| Run::new(["inspect", name]).file(name, content).finish();
    inspect("flow.ts", "export default () => 1;").assert_status(2).assert_stderr("only your policy bounds it");
    inspect("flow.wasm", "text").assert_status(2).assert_stderr("not a WebAssembly component");
}

#[test]
fn doctor_finds_what_is_there() {
    let path = succeed(with_toolchains(&["python", "c"], "printenv").arg("PATH"));
    let finished = Run::new(["doctor"]).env("PATH", path.trim()).finish();
    finished.assert_status(0);
    let browser = format!("ok   browser  {}", headless_shell().display());
    let sandbox = if rustix::process::geteuid().is_root() { "FIX  sandbox  off" } else { "ok   sandbox  on" };
    for line in [&browser, sandbox, "ok   cache ", "ok   python ", "ok   c ", "ok   make "] {
        assert!(finished.stdout.contains(line), "expected {line:?} from {finished}");
    }
}

#[test]
fn doctor_says_how_to_fix_what_is_not() {
    let run = Run::new(["doctor", "--browser", "./absent"]).file("shared/guests/theirs", "");
    let folder = run.folder().to_owned();
    fs::set_permissions(folder.join("shared/guests"), Permissions::from_mode(0o777)).unwrap();
    let finished = run.env("PATH", &folder).env("TABWARDEN_CACHE", folder.join("shared")).finish();
    finished.assert_status(5);
    for advice in ["--browser PATH", "set TABWARDEN_CACHE", "rustup.rs", "pip install", "wasi-sdk", "wit-bindgen-cli"] {
        assert!(finished.stdout.contains(advice), "expected {advice:?} from {finished}");
    }
}
