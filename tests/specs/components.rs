//! Components that export `tests`.

use super::assert_tally;
use crate::support::Run;

/// Has the tests `a`, `bb` and `ccc`, which it tells apart by length: one passes, one fails, and one spins.
const COMPONENT: &str = r#"(component
  (core module $guest
    (memory (export "memory") 1)
    (data (i32.const 16) "\01\00\00\00\60\00\00\00\08\00\00\00")
    (data (i32.const 32) "\28\00\00\00\03\00\00\00")
    (data (i32.const 40) "\50\00\00\00\01\00\00\00\51\00\00\00\02\00\00\00\53\00\00\00\03\00\00\00")
    (data (i32.const 80) "abbccc")
    (data (i32.const 96) "too weak")
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) i32.const 1024)
    (func (export "names") (result i32) i32.const 32)
    (func (export "run") (param i32 i32) (result i32)
      (loop $spin (br_if $spin (i32.eq (local.get 1) (i32.const 3))))
      (select (i32.const 0) (i32.const 16) (i32.eq (local.get 1) (i32.const 1)))))
  (core instance $guest (instantiate $guest))
  (alias core export $guest "memory" (core memory $memory))
  (alias core export $guest "realloc" (core func $realloc))
  (func (export "run") (param "input" string) (result (result string (error string)))
    (canon lift (core func $guest "run") (memory $memory) (realloc $realloc)))
  (func $names (result (list string)) (canon lift (core func $guest "names") (memory $memory)))
  (func $run (param "name" string) (result (result (error string)))
    (canon lift (core func $guest "run") (memory $memory) (realloc $realloc)))
  (instance $tests (export "names" (func $names)) (export "run" (func $run)))
  (export "tabwarden:browser/tests@0.1.0" (instance $tests)))"#;

#[test]
fn a_components_tests_are_found_run_and_timed() {
    let run = Run::new(["test", "--test-timeout", "2s", "--out", "out"]);
    let finished = run.file("guest.wasm", wat::parse_str(COMPONENT).unwrap()).finish();
    assert_tally(&finished, "1 passed, 2 failed");
    finished.assert_stderr("ok    guest.wasm › a").assert_stderr("too weak").assert_stderr("timed out after 2s");
}
