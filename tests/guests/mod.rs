//! Guests: components and the JavaScript runner, what they may import, and their limits.

mod bad_scripts;
mod cache;
mod components;
mod imports;
mod limits;
mod modules;
mod runtime;

use crate::support::Run;

/// A component whose `run` is the core function body `run`, beside the core items `items`.
///
/// The body must leave the address of its result. Address 0 holds `ok("42")`, and 16 `err("denied: no")`.
fn component(items: &str, run: &str) -> Vec<u8> {
    let text = format!(
        r#"(component
          (core module $guest
            (memory (export "memory") 1)
            {items}
            (data (i32.const 0) "\00\00\00\00\20\00\00\00\02\00\00\00")
            (data (i32.const 16) "\01\00\00\00\30\00\00\00\0a\00\00\00")
            (data (i32.const 32) "42")
            (data (i32.const 48) "denied: no")
            (func (export "realloc") (param i32 i32 i32 i32) (result i32) i32.const 1024)
            (func $run (export "run") (param i32 i32) (result i32) {run}))
          (core instance $guest (instantiate $guest))
          (func (export "run") (param "input" string) (result (result string (error string)))
            (canon lift (core func $guest "run") (memory (core memory $guest "memory"))
              (realloc (core func $guest "realloc")))))"#
    );
    wat::parse_str(text).unwrap()
}

fn run_wasm(wasm: impl AsRef<[u8]>) -> Run {
    Run::path("guest.wasm").file("guest.wasm", wasm)
}
