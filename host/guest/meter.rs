//! Holds a guest to its share of CPU, memory and handles.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Weak};
use std::task::Poll;
use std::time::Duration;

use parking_lot::Mutex;
use wasmtime::component::ResourceTableError;
use wasmtime::{Engine, ResourceLimiter, Store, Trap, UpdateDeadline};
use wasmtime_wasi::I32Exit;

use super::limit;
use super::state::Guest;
use crate::command::{Code, Error, Result};
use crate::unix::thread_cpu_time;

/// How long a guest computes before other tasks get the thread.
const TICK: Duration = Duration::from_millis(5);
/// Each memory reserves gigabytes of address space, however small it is.
const MAX_MEMORIES: usize = 32;
pub(super) const MAX_HANDLES: usize = 10_000;

/// Makes a store whose guest yields at each tick, and cannot outgrow its allowance.
pub(super) fn store(engine: &Engine, guest: Guest) -> Store<Guest> {
    let mut store = Store::new(engine, guest);
    store.limiter(|guest| &mut guest.allowance);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|_| Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now()))));
    store
}

/// Runs `work` until it has used `allowed` of CPU time. Waiting costs nothing, nor does a busy machine.
pub(super) async fn within_cpu<T>(allowed: Duration, work: impl Future<Output = T>) -> Result<T> {
    let mut work = pin!(work);
    let mut used = Duration::ZERO;
    poll_fn(|context| {
        let before = thread_cpu_time();
        let progress = work.as_mut().poll(context);
        used += thread_cpu_time().saturating_sub(before);
        if progress.is_pending() && used > allowed {
            return Poll::Ready(Err(limit(format!("the script is over its CPU limit of {allowed:?} (--cpu)"))));
        }
        progress.map(Ok)
    })
    .await
}

/// Says why a guest stopped without returning.
pub(super) fn explain_trap(trap: wasmtime::Error) -> Error {
    if let Some(error) = trap.downcast_ref::<Error>() {
        error.clone()
    } else if trap.downcast_ref() == Some(&Trap::StackOverflow) {
        limit("the script is over its stack limit (stack overflow)")
    } else if let Some(ResourceTableError::Full) = trap.downcast_ref() {
        limit(format!("the script is over its limit of {MAX_HANDLES} handles"))
    } else if let Some(I32Exit(status)) = trap.downcast_ref() {
        Error::new(Code::Script, format!("the script exited with status {status}, and gave no result"))
    } else {
        Error::new(Code::Script, format!("the script crashed: {trap:#}"))
    }
}

/// Advances the engine's epoch while any guest runs.
pub(super) struct Ticker {
    engine: Engine,
    running: Mutex<Weak<()>>,
}

impl Ticker {
    pub fn new(engine: Engine) -> Self {
        Self { engine, running: Mutex::default() }
    }

    /// Keeps the ticks coming until the result is dropped.
    pub fn start(&self) -> Result<Arc<()>> {
        let mut running = self.running.lock();
        if let Some(ticking) = running.upgrade() {
            return Ok(ticking);
        }
        let ticking = Arc::new(());
        let (engine, wanted) = (self.engine.clone(), Arc::downgrade(&ticking));
        // A task would not do: the guest may be spinning on the runtime's only thread.
        let thread = std::thread::Builder::new().name("epoch".into()).spawn(move || {
            while wanted.strong_count() > 0 {
                std::thread::sleep(TICK);
                engine.increment_epoch();
            }
        });
        thread.map_err(|error| limit(format!("cannot start a thread: {error}")))?;
        *running = Arc::downgrade(&ticking);
        Ok(ticking)
    }
}

/// Counts all of a guest's memories and tables against one limit.
pub(super) struct Allowance {
    limit: usize,
    used: usize,
    memories: usize,
}

impl Allowance {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0, memories: 0 }
    }

    /// Ends the run instead of refusing, since a guest that is refused fails in ways that hide the cause.
    fn grow(&mut self, from: usize, to: usize, maximum: Option<usize>, unit: usize) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| to > maximum) {
            return Ok(false);
        }
        self.used = self.used.saturating_add((to - from).saturating_mul(unit));
        if self.used > self.limit {
            return Err(limit(format!("the script is over its memory limit of {} bytes (--memory)", self.limit)).into());
        }
        Ok(true)
    }
}

impl ResourceLimiter for Allowance {
    fn memory_growing(&mut self, from: usize, to: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.memories += usize::from(from == 0);
        if self.memories > MAX_MEMORIES {
            return Err(limit(format!("the script is over its limit of {MAX_MEMORIES} memories")).into());
        }
        self.grow(from, to, maximum, 1)
    }

    fn table_growing(&mut self, from: usize, to: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(from, to, maximum, size_of::<usize>())
    }
}
