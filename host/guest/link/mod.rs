//! Links TypeScript and JavaScript modules into one expression.
//!
//! Each module keeps a function scope of its own, so the names in its functions stay as written.
//! The build script compiles this folder too, which therefore uses nothing else of the crate.

mod aliases;
mod calls;
mod emit;
pub mod graph;
pub mod module;
mod nesting;
mod resolve;
mod syntax;
mod watch;

use std::path::{Path, PathBuf};

use oxc::allocator::Allocator;
use oxc::codegen::Codegen;
use oxc_resolver::FileSystem;

use graph::Graph;

/// Enough for the deepest source that [`nesting`] lets through. Only the pages that are used cost memory.
const STACK_BYTES: usize = 512 << 20;

/// What to link.
pub struct Job<'a, Files> {
    /// The first module's path.
    pub entry: &'a Path,
    /// The first module's text.
    pub source: &'a str,
    /// The folder that modules are named from, and the files in it. With none, only built-ins can be imported.
    pub folder: Option<(&'a Path, Files)>,
    /// Whether a specifier names a module that is supplied at run time.
    pub is_built_in: fn(&str) -> bool,
    /// The most source to take in, all modules together.
    pub max_bytes: usize,
    /// Whether to pass what calls give to the global `$twWatch`, outside packages. That is how a promise
    /// that nobody handles is found, since the runner's engine does not tell.
    pub watch_promises: bool,
}

/// Linked modules.
pub struct Bundle {
    /// A function expression. It takes the `Host` of `registry.js`, evaluates the first module, and
    /// gives its record.
    pub code: String,
    /// Where the code came from, in order.
    pub origins: Vec<Origin>,
    /// What messages call each module.
    pub names: Vec<String>,
    /// The files that were read for imports.
    pub imported: Vec<PathBuf>,
    pub source_bytes: usize,
}

/// Says that the code from `line` and `column` on was written on `source_line` of a file. All count from 0.
pub struct Origin {
    pub line: u32,
    pub column: u32,
    pub file: usize,
    pub source_line: u32,
}

/// Why modules could not be linked.
#[derive(Debug)]
pub enum Failure {
    /// The source is wrong; the message says how and where.
    Invalid(String),
    /// The source nests too deeply at this place.
    TooDeep(String),
    /// The source is over [`Job::max_bytes`].
    TooLarge,
}

/// Links a module and all that it imports.
pub fn link(job: Job<'_, impl FileSystem + Clone + 'static>) -> Result<Bundle, Failure> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            let allocator = Allocator::default();
            emit::bundle(&allocator, Graph::load(&allocator, job)?)
        });
        let thread = thread.map_err(|error| Failure::Invalid(format!("cannot start to read the script: {error}")))?;
        thread.join().unwrap_or_else(|_| Err(Failure::Invalid("the script could not be parsed".into())))
    })
}

/// Names the line of `source` that holds the byte at `offset`.
fn place(name: &str, source: &str, offset: usize) -> String {
    let line = source.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    format!("{name}:{line}")
}

/// Writes `text` as a JavaScript string.
fn quote(text: &str) -> String {
    let mut codegen = Codegen::new();
    codegen.print_string(text);
    codegen.into_source_text()
}
