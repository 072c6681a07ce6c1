//! Components, from the Rust example and written by hand.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;

use super::{component, run_wasm};
use crate::support::{Run, Site, repo};

static RUST_GUEST: LazyLock<PathBuf> = LazyLock::new(|| {
    let output = Command::new(repo("guest-examples/rust/build.sh")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
});

fn search(site: &Site, query: &str) -> Run {
    Run::path(&*RUST_GUEST).input(json!({ "url": site.url("/"), "query": query }))
}

#[test]
fn the_rust_guest_searches_and_races_both_outcomes() {
    let site = Site::folder(repo("guest-examples/rust/site"));
    let found = search(&site, "tea").allow(&site).finish();
    let expected = json!([
        { "name": "Green tea", "url": site.url("/?query=tea#Green-tea") },
        { "name": "Black tea", "url": site.url("/?query=tea#Black-tea") },
    ]);
    assert_eq!(found.assert_stderr("searching for tea").value(), expected);
    assert_eq!(search(&site, "milk").allow(&site).finish().value(), json!([]));
}

#[test]
fn a_denial_that_ends_a_component_keeps_its_code() {
    let site = Site::folder(repo("guest-examples/rust/site"));
    search(&site, "tea").finish().assert_status(3).assert_stderr("--allow");
    site.assert_untouched();
}

#[test]
fn a_component_cannot_claim_a_denial_that_it_never_met() {
    run_wasm(component("", "i32.const 16")).finish().assert_status(1).assert_stderr("denied: no");
}

#[test]
fn a_trap_or_a_malformed_result_fails_the_script() {
    run_wasm(component("", "unreachable")).finish().assert_status(1).assert_stderr("unreachable");
    let spoil = "(i32.store8 (i32.const 32) (i32.const 120)) i32.const 0";
    run_wasm(component("", spoil)).finish().assert_status(1).assert_stderr("JSON");
}

/// Writes `hi\nend` to WASI's stdout, and gives how many environment variables and folders it has.
const WASI_GUEST: &str = r#"(component $top
  (import "wasi:io/error@0.2.0" (instance $errors (export "error" (type (sub resource)))))
  (alias export $errors "error" (type $error))
  (import "wasi:io/streams@0.2.0" (instance $streams
    (export "output-stream" (type $stream (sub resource)))
    (export "error" (type $cause (eq $error)))
    (type $shape (variant (case "last-operation-failed" (own $cause)) (case "closed")))
    (export "stream-error" (type $failure (eq $shape)))
    (export "[method]output-stream.blocking-write-and-flush"
      (func (param "self" (borrow $stream)) (param "contents" (list u8)) (result (result (error $failure)))))))
  (alias export $streams "output-stream" (type $stream))
  (import "wasi:cli/stdout@0.2.0" (instance $stdout
    (export "output-stream" (type $output (eq $stream)))
    (export "get-stdout" (func (result (own $output))))))
  (import "wasi:cli/environment@0.2.0" (instance $environment
    (export "get-environment" (func (result (list (tuple string string)))))))
  (import "wasi:filesystem/types@0.2.0" (instance $files (export "descriptor" (type (sub resource)))))
  (alias export $files "descriptor" (type $descriptor))
  (import "wasi:filesystem/preopens@0.2.0" (instance $preopens
    (export "descriptor" (type $folder (eq $descriptor)))
    (export "get-directories" (func (result (list (tuple (own $folder) string)))))))
  (core module $heap
    (memory (export "memory") 1)
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) i32.const 1024))
  (core instance $heap (instantiate $heap))
  (alias core export $heap "memory" (core memory $memory))
  (alias core export $heap "realloc" (core func $realloc))
  (core func $get (canon lower (func $stdout "get-stdout")))
  (core func $write (canon lower (func $streams "[method]output-stream.blocking-write-and-flush") (memory $memory)))
  (core func $variables (canon lower (func $environment "get-environment") (memory $memory) (realloc $realloc)))
  (core func $folders (canon lower (func $preopens "get-directories") (memory $memory) (realloc $realloc)))
  (core module $guest
    (import "host" "memory" (memory 1))
    (import "host" "get" (func $get (result i32)))
    (import "host" "write" (func $write (param i32 i32 i32 i32)))
    (import "host" "variables" (func $variables (param i32)))
    (import "host" "folders" (func $folders (param i32)))
    (data (i32.const 0) "\00\00\00\00\20\00\00\00\01\00\00\00")
    (data (i32.const 48) "hi\nend")
    (func (export "run") (param i32 i32) (result i32)
      FIRST
      (call $write (call $get) (i32.const 48) (i32.const 6) (i32.const 64))
      (call $variables (i32.const 96))
      (call $folders (i32.const 104))
      (i32.store8 (i32.const 32) (i32.add (i32.const 48) (i32.add (i32.load (i32.const 100)) (i32.load (i32.const 108)))))
      i32.const 0))
  (core instance $guest (instantiate $guest (with "host" (instance
    (export "memory" (memory $memory)) (export "get" (func $get)) (export "write" (func $write))
    (export "variables" (func $variables)) (export "folders" (func $folders))))))
  (func (export "run") (param "input" string) (result (result string (error string)))
    (canon lift (core func $guest "run") (memory $memory) (realloc $realloc))))"#;

/// The WASI guest, with the instructions `first` at its start.
pub fn wasi_guest(first: &str) -> Vec<u8> {
    wat::parse_str(WASI_GUEST.replace("FIRST", first)).unwrap()
}

#[test]
fn wasi_has_no_environment_or_folders_and_its_output_goes_to_the_log() {
    let finished = run_wasm(wasi_guest("")).args(["--dir", ".", "--out", "."]).finish();
    assert_eq!(finished.assert_stderr("hi\nend\n").value(), json!(0));
}
