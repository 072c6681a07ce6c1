//! Wasmtime's settings. The build script compiles the JavaScript runner under the same ones, or it would not load.

use wasmtime::Config;

const WASM_STACK_BYTES: usize = 4 << 20;
/// Room on a guest's stack for the host functions that it calls.
const HOST_STACK_BYTES: usize = 2 << 20;

pub(super) fn config() -> Config {
    let mut config = Config::new();
    config
        .epoch_interruption(true)
        .wasm_component_model_async(true)
        .wasm_backtrace_max_frames(None)
        .max_wasm_stack(WASM_STACK_BYTES)
        .async_stack_size(WASM_STACK_BYTES + HOST_STACK_BYTES);
    config
}
