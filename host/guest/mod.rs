//! Runs scripts under Wasmtime. A guest has no way out but the WIT, whose glue ends in `Session::execute`.

mod bindings;
mod cache;
mod config;
mod folder;
mod glue;
mod imports;
mod javascript;
mod link;
mod meter;
mod operations;
mod output;
mod script;
mod specs;
mod state;

use std::pin::pin;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tokio::sync::OnceCell;
use wasmtime::Store;
use wasmtime::component::{Component, HasSelf, InstancePre, Linker};
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock;

pub(crate) use cache::{cache_folder, private_folder};
pub use script::Script;
pub(crate) use specs::{Progress, TestAttempt, TestCase, TestOutcome, TestRun};

use crate::command::{Code, Error, Result};
use crate::limits::Limits;
use crate::session::Session;
use bindings::ScriptPre;
use javascript::Program;
use meter::Ticker;
use state::Guest;

/// Compiles and runs guests. Clones share what has been compiled.
#[derive(Clone)]
pub(crate) struct Engine(Arc<Shared>);

struct Shared {
    wasmtime: wasmtime::Engine,
    linker: OnceLock<Linker<Guest>>,
    runner: OnceCell<InstancePre<Guest>>,
    ticker: Ticker,
}

/// A script that is ready to be instantiated.
#[derive(Clone)]
enum Prepared {
    JavaScript { runner: InstancePre<Guest>, program: Arc<Program> },
    Component(Arc<ScriptPre<Guest>>),
}

/// What a fresh instance is asked to do. Each gives JSON.
#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    /// The script's job, with its input.
    Run(&'a Value),
    /// What a spec or config file declares. A component gives its list of [`TestCase`], whatever is asked.
    Inquiry(&'a Value),
    /// Some tests, for the [`TestOutcome`] of the last.
    Tests(&'a TestRun),
}

impl Entry<'_> {
    /// Returns when the limits on time and CPU start again.
    async fn next_lap(self) {
        match self {
            Self::Tests(run) => run.next_test().await,
            Self::Run(_) | Self::Inquiry(_) => std::future::pending().await,
        }
    }
}

impl Engine {
    /// Makes an engine. It compiles nothing yet.
    pub fn new() -> Result<Self> {
        let wasmtime = wasmtime::Engine::new(&config::config())
            .map_err(|error| Error::invalid(format!("WebAssembly cannot run on this machine: {error:#}")))?;
        let ticker = Ticker::new(wasmtime.clone());
        Ok(Self(Arc::new(Shared { wasmtime, linker: OnceLock::new(), runner: OnceCell::new(), ticker })))
    }

    /// Links or compiles `script` ahead of its runs, and so finds what is wrong with it.
    pub async fn prepare(&self, script: &Script, limits: &Limits) -> Result<()> {
        self.prepared(script, limits).await.map(drop)
    }

    /// Runs `script` to its end, or to one of the session's limits. Dropping the future ends it.
    pub async fn run(&self, script: &Script, session: &Session, entry: Entry<'_>) -> Result<Value> {
        let limits = session.limits();
        let (guest, operations) = Guest::new(session);
        let mut store = meter::store(&self.0.wasmtime, guest);
        let work = async {
            let prepared = self.prepared(script, limits).await?;
            if let Prepared::JavaScript { program, .. } = &prepared {
                program.files().try_for_each(|file| session.check_import(file))?;
            }
            let _ticking = self.0.ticker.start()?;
            call(&mut store, &prepared, entry).await
        };
        let result = {
            let (mut work, mut driving) = (pin!(work), pin!(operations.drive()));
            loop {
                tokio::select! {
                    biased;
                    result = meter::within_cpu(limits.cpu, &mut work) => {
                        break result.flatten().and_then(|json| parse_result(&json, limits));
                    }
                    error = &mut driving => break Err(error),
                    () = entry.next_lap() => {}
                    () = session.clock().sleep(limits.timeout) => {
                        break Err(limit(format!("the run is over its time limit of {:?} (--timeout)", limits.timeout)));
                    }
                }
            }
        };
        store.into_data().finish(result).await
    }

    async fn prepared(&self, script: &Script, limits: &Limits) -> Result<Prepared> {
        script.check_size(limits)?;
        let mut slot = script.prepared().lock().await;
        if let Some(prepared) =
            slot.as_ref().filter(|prepared| wasmtime::Engine::same(prepared.engine(), &self.0.wasmtime))
        {
            if let Prepared::JavaScript { program, .. } = prepared {
                program.check_size(limits)?;
            }
            return Ok(prepared.clone());
        }
        let (engine, script, limits) = (self.clone(), script.clone(), *limits);
        let prepared = if script.is_component() {
            Prepared::Component(Arc::new(blocking(move || engine.compile(&script)).await?))
        } else {
            let runner = self.0.runner.get_or_try_init(|| blocking(move || engine.load_runner()));
            let (program, runner) = tokio::try_join!(blocking(move || Program::link(&script, &limits)), runner)?;
            Prepared::JavaScript { runner: runner.clone(), program: Arc::new(program) }
        };
        Ok(slot.insert(prepared).clone())
    }

    fn compile(&self, script: &Script) -> Result<ScriptPre<Guest>> {
        let refuse = |problem: &'static str| {
            move |error: wasmtime::Error| {
                Error::invalid(format!("{} {problem}", script.name())).note(format!("{error:#}"))
            }
        };
        let component =
            cache::compile(&self.0.wasmtime, script).map_err(refuse("is not a valid WebAssembly component"))?;
        let linked = self.link(&component).map_err(refuse("imports something that tabwarden does not offer"))?;
        ScriptPre::new(linked).map_err(refuse("does not export `run`, as the world `tabwarden:browser/script` does"))
    }

    fn load_runner(&self) -> Result<InstancePre<Guest>> {
        javascript::runner(&self.0.wasmtime)
            .and_then(|runner| self.link(&runner))
            .map_err(|error| Error::invalid(format!("the JavaScript runner cannot be loaded: {error:#}")))
    }

    fn link(&self, component: &Component) -> wasmtime::Result<InstancePre<Guest>> {
        let linker = self.0.linker.get_or_init(|| {
            let mut linker = Linker::new(&self.0.wasmtime);
            wasmtime_wasi::p2::add_to_linker_async(&mut linker)
                .and_then(|()| bindings::Script::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest))
                .and_then(|()| javascript::add_to_linker(&mut linker))
                .and_then(|()| {
                    monotonic_clock::add_to_linker::<_, HasSelf<_>>(linker.allow_shadowing(true), |guest| guest)
                })
                .expect("no import is defined twice");
            linker
        });
        linker.instantiate_pre(component)
    }
}

impl Prepared {
    fn engine(&self) -> &wasmtime::Engine {
        match self {
            Self::JavaScript { runner, .. } => runner.engine(),
            Self::Component(component) => component.engine(),
        }
    }
}

/// Instantiates a guest and calls it, for its result as JSON.
async fn call(store: &mut Store<Guest>, prepared: &Prepared, entry: Entry<'_>) -> Result<String> {
    let returned = match (prepared, entry) {
        (Prepared::JavaScript { runner, program }, _) => javascript::call(store, runner, program, entry).await,
        (Prepared::Component(component), Entry::Run(input)) => {
            let input = input.to_string();
            async { component.instantiate_async(&mut *store).await?.call_run(&mut *store, &input).await }.await
        }
        (Prepared::Component(component), Entry::Inquiry(_)) => specs::list(store, component.instance_pre()).await,
        (Prepared::Component(component), Entry::Tests(run)) => specs::run(store, component.instance_pre(), run).await,
    };
    returned.map_err(meter::explain_trap)?.map_err(|message| store.data().failure(message))
}

fn parse_result(json: &str, limits: &Limits) -> Result<Value> {
    if json.len() > limits.result_bytes {
        return Err(limit(format!("the result is over its limit of {} bytes (--max-result)", limits.result_bytes)));
    }
    serde_json::from_str(json)
        .map_err(|error| Error::new(Code::Script, format!("the script's result cannot be read as JSON: {error}")))
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| Err(Error::invalid(format!("the script could not be prepared: {error}"))))
}

fn limit(message: impl Into<String>) -> Error {
    Error::new(Code::Limit, message)
}
