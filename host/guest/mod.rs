//! Runs scripts under Wasmtime.
