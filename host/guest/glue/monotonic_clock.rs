//! WASI's own clock, but for a replay, in which no sleep takes time.

use wasmtime::component::Resource;
use wasmtime_wasi::clocks::WasiClocksView;
use wasmtime_wasi::p2::DynPollable;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock::{Duration, Host, Instant};

use crate::guest::state::Guest;

impl Host for Guest {
    fn now(&mut self) -> wasmtime::Result<Instant> {
        self.clocks().now()
    }

    fn resolution(&mut self) -> wasmtime::Result<Duration> {
        self.clocks().resolution()
    }

    fn subscribe_instant(&mut self, when: Instant) -> wasmtime::Result<Resource<DynPollable>> {
        let left = when.saturating_sub(self.now()?);
        self.subscribe_duration(left)
    }

    fn subscribe_duration(&mut self, duration: Duration) -> wasmtime::Result<Resource<DynPollable>> {
        let duration = if self.operations.tape.replay().is_some() { 0 } else { duration };
        self.clocks().subscribe_duration(duration)
    }
}
