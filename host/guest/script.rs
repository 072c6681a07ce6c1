//! A script as the user gave it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

use super::{Prepared, limit};
use crate::command::{Error, Result};
use crate::limits::Limits;

/// A file beyond this is refused unread, before any run's limits are known.
const MAX_FILE_BYTES: u64 = 1 << 30;
const WASM_MAGIC: &[u8] = b"\0asm";
/// What follows the magic number in a core module, as opposed to a component.
const CORE_VERSION: &[u8] = &[1, 0, 0, 0];

/// JavaScript, TypeScript or a WebAssembly component, to be run any number of times.
///
/// It is linked or compiled once, on first use, and clones share that.
///
/// ```no_run
/// use tabwarden::{Host, Limits, Script};
///
/// # #[tokio::main]
/// # async fn main() -> tabwarden::Result<()> {
/// let host = Host::builder().build()?;
/// let unfinished = Script::javascript("export default async ({ page }) => {");
/// assert!(host.prepare(&unfinished, &Limits::default()).await.is_err());
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Script(Arc<Source>);

struct Source {
    name: String,
    bytes: Vec<u8>,
    /// The real path of a script that was read from a file.
    path: Option<PathBuf>,
    /// The real path of the folder that it may import from, if that is not its own.
    project: Option<PathBuf>,
    is_component: bool,
    prepared: Mutex<Option<Prepared>>,
}

impl Script {
    /// Reads a `.js`, `.mjs` or `.ts` file, which may import from its own folder, or a `.wasm` component.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), None)
    }

    /// As [`Script::open`], for a file that may import from anywhere in `project`, a folder that holds it.
    pub(crate) fn open_in(project: impl AsRef<Path>, path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), Some(project.as_ref()))
    }

    fn read(given: &Path, project: Option<&Path>) -> Result<Self> {
        let name = given.display().to_string();
        let unreadable = |error| Error::invalid(format!("cannot read the script {name}: {error}"));
        let path = given.canonicalize().map_err(unreadable)?;
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Error::invalid(format!("the script {name} is not a file")));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(too_large(MAX_FILE_BYTES as usize));
        }
        let project = project.map(Path::canonicalize).transpose().map_err(unreadable)?;
        if let Some(project) = project.as_ref().filter(|project| !path.starts_with(project)) {
            return Err(Error::invalid(format!("the script {name} lies outside {}", project.display())));
        }
        let bytes = std::fs::read(&path).map_err(unreadable)?;
        let is_component = bytes.starts_with(WASM_MAGIC)
            || given.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("wasm"));
        Self(Arc::new(Source { name, bytes, path: Some(path), project, is_component, prepared: Mutex::new(None) }))
            .checked()
    }

    /// JavaScript or TypeScript that is in no file, and so imports built-in modules only.
    pub fn javascript(source: impl Into<String>) -> Self {
        Self::new("script.ts".into(), source.into().into_bytes(), false)
    }

    /// A WebAssembly component of the world `tabwarden:browser/script`.
    pub fn component(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::new("the script".into(), bytes.into(), true).checked()
    }

    /// A component or a text, whichever `bytes` hold. It is in no folder, so it imports built-in modules only.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(WASM_MAGIC) {
            return Self::component(bytes);
        }
        String::from_utf8(bytes).map(Self::javascript).map_err(|_| Error::invalid("the script is not UTF-8 text"))
    }

    /// The component, or the text of the first module, for storing or sending.
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The files that were linked in by [`Host::prepare`](crate::Host::prepare).
    pub(crate) async fn imports(&self) -> Vec<PathBuf> {
        match &*self.0.prepared.lock().await {
            Some(Prepared::JavaScript { program, .. }) => program.files().map(Path::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    /// The SHA-256 of [`Script::as_bytes`], in hexadecimal.
    pub(crate) fn hash(&self) -> String {
        format!("{:x}", Sha256::digest(self.as_bytes()))
    }

    fn new(name: String, bytes: Vec<u8>, is_component: bool) -> Self {
        Self(Arc::new(Source { name, bytes, path: None, project: None, is_component, prepared: Mutex::new(None) }))
    }

    /// Refuses what was meant as a component and plainly is not one.
    fn checked(self) -> Result<Self> {
        let refusal = || Error::invalid(format!("{} is not a WebAssembly component", self.name()));
        match self.as_bytes().strip_prefix(WASM_MAGIC) {
            None if self.is_component() => Err(refusal()),
            Some(rest) if rest.starts_with(CORE_VERSION) => {
                Err(refusal().note("it is a core module: build for wasm32-wasip2, or use `wasm-tools component new`"))
            }
            _ => Ok(self),
        }
    }

    pub(super) fn check_size(&self, limits: &Limits) -> Result<()> {
        if self.as_bytes().len() > limits.script_bytes { Err(too_large(limits.script_bytes)) } else { Ok(()) }
    }

    pub(super) fn name(&self) -> &str {
        &self.0.name
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The folder that it may import from.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.0.project.as_deref().or_else(|| self.path()?.parent())
    }

    pub(super) fn is_component(&self) -> bool {
        self.0.is_component
    }

    pub(super) fn prepared(&self) -> &Mutex<Option<Prepared>> {
        &self.0.prepared
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Script").field(&self.name()).finish()
    }
}

pub(super) fn too_large(bytes: usize) -> Error {
    limit(format!("the script is over its limit of {bytes} bytes (--max-script)"))
}
