//! Runs JavaScript and TypeScript on the embedded runner, whose world is `sdk/js/runtime/runner.wit`.

use std::path::{Path, PathBuf};

use wasmtime::component::{Component, InstancePre, Linker};
use wasmtime::{Engine, Store, Trap};

use super::folder::Folder;
use super::link::{self, Failure, Job};
use super::state::Guest;
use super::{Entry, Script, cache, limit, script};
use crate::command::{Error, Result};
use crate::limits::Limits;

/// Machine code, or WebAssembly if it was built on another kind of processor.
static RUNNER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runner"));

/// Linking takes many times a source's size in memory, so sources get this share of the guest's.
const MEMORY_PER_SOURCE_BYTE: usize = 32;

/// The modules that the runner supplies.
const BUILT_IN: [&str; 5] = ["@playwright/test", "playwright", "playwright/test", "playwright-core", "tabwarden"];
/// Those of Node's, which may be named with or without `node:`.
const BUILT_IN_NODE: [&str; 11] = [
    "assert",
    "assert/strict",
    "buffer",
    "crypto",
    "fs",
    "fs/promises",
    "path",
    "process",
    "timers/promises",
    "url",
    "util",
];

pub(super) fn runner(engine: &Engine) -> wasmtime::Result<Component> {
    if Engine::detect_precompiled(RUNNER).is_none() {
        return cache::compile(engine, &Script::component(RUNNER)?);
    }
    // SAFETY: these bytes are part of the program, and the build script had Wasmtime make them.
    unsafe { Component::deserialize(engine, RUNNER) }
}

/// A script's modules, linked.
pub(super) struct Program {
    path: String,
    /// What its modules are named from, with a last slash.
    folder: String,
    code: String,
    /// JSON from which the runner tells the file and line of a place in `code`.
    origins: String,
    files: Vec<PathBuf>,
    source_bytes: usize,
}

impl Program {
    pub fn link(script: &Script, limits: &Limits) -> Result<Self> {
        let name = script.name();
        let source =
            str::from_utf8(script.as_bytes()).map_err(|_| Error::invalid(format!("{name} is not UTF-8 text")))?;
        let (max_bytes, too_large) = source_limit(limits);
        let folder = script.folder().map(|root| Ok((root, Folder::open(root, max_bytes)?)));
        let folder = folder
            .transpose()
            .map_err(|error: std::io::Error| Error::invalid(format!("cannot open the folder of {name}: {error}")))?;
        let entry = script.path().unwrap_or(Path::new(name));
        let job = Job { entry, source, folder, is_built_in, max_bytes, watch_promises: true };
        let bundle = link::link(job).map_err(|failure| match failure {
            Failure::Invalid(message) => Error::invalid(message),
            Failure::TooDeep(place) => limit("the script is over the limit on nesting").note(format!("at {place}")),
            Failure::TooLarge => too_large,
        })?;
        let places = bundle.origins.iter().map(|at| (at.line, at.column, at.file, at.source_line));
        let origins = serde_json::to_string(&(&bundle.names, Vec::from_iter(places))).unwrap_or_default();
        let path = entry.display().to_string();
        let folder = script.folder().map(|folder| folder.join("").display().to_string()).unwrap_or_default();
        Ok(Self { path, folder, code: bundle.code, origins, files: bundle.imported, source_bytes: bundle.source_bytes })
    }

    pub fn check_size(&self, limits: &Limits) -> Result<()> {
        let (max_bytes, too_large) = source_limit(limits);
        if self.source_bytes > max_bytes { Err(too_large) } else { Ok(()) }
    }

    /// The files whose content was linked in.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }
}

/// The most source that a run may have, and the error for more.
fn source_limit(limits: &Limits) -> (usize, Error) {
    let fits = limits.memory / MEMORY_PER_SOURCE_BYTE;
    if limits.script_bytes <= fits {
        return (limits.script_bytes, script::too_large(limits.script_bytes));
    }
    (fits, limit(format!("the script is over the {fits} bytes of source that its memory limit allows (--memory)")))
}

fn is_built_in(specifier: &str) -> bool {
    BUILT_IN.contains(&specifier) || BUILT_IN_NODE.contains(&specifier.strip_prefix("node:").unwrap_or(specifier))
}

/// How the script ended. It unwinds the runner as a trap does, so that nothing runs after it.
#[derive(Debug, thiserror::Error)]
#[error("the script ended")]
struct Ended(Result<String, String>);

pub(super) fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    linker
        .instance("tabwarden:browser/runner-exit@0.1.0")?
        .func_wrap("exit", |_, (outcome,)| Err::<(), _>(Ended(outcome).into()))
}

/// Turns the script's event loop until the script ends.
pub(super) async fn call(
    store: &mut Store<Guest>,
    runner: &InstancePre<Guest>,
    program: &Program,
    entry: Entry<'_>,
) -> wasmtime::Result<Result<String, String>> {
    let (export, input) = match entry {
        Entry::Run(input) => ("start", input.to_string()),
        Entry::Inquiry(request) => ("test", request.to_string()),
        Entry::Tests(run) => ("test", run.request().to_string()),
    };
    let Err(error): wasmtime::Result<std::convert::Infallible> = async {
        let instance = runner.instantiate_async(&mut *store).await?;
        let start = instance.get_typed_func::<(&str, &str, &str, &str, &str), ()>(&mut *store, export)?;
        let step = instance.get_typed_func::<(), (Option<String>,)>(&mut *store, "step")?;
        start
            .call_async(&mut *store, (&program.path, &program.folder, &program.code, &program.origins, &input))
            .await?;
        loop {
            if let ((Some(note),), Entry::Tests(run)) = (step.call_async(&mut *store, ()).await?, entry) {
                run.hear(&note, &store.data().session).await?;
            }
        }
    }
    .await;
    // QuickJS keeps part of its stack at the start of its memory, and runs off that end.
    if error.downcast_ref() == Some(&Trap::MemoryOutOfBounds) {
        return Err(Trap::StackOverflow.into());
    }
    error.downcast().map(|Ended(outcome)| outcome)
}
