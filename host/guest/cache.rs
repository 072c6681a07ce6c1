//! Keeps compiled guests between runs. An entry is machine code, followed by its CRC-32.
//!
//! The cache only saves time, so when it cannot be used the guest is simply compiled.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use wasmtime::Engine;
use wasmtime::component::Component;

use super::Script;
use crate::unix::ensure_private_folder;

const EXTENSION: &str = "compiled";
const MAX_AGE: Duration = Duration::from_hours(30 * 24);

/// Compiles a component, unless that was done before.
pub(super) fn compile(engine: &Engine, script: &Script) -> wasmtime::Result<Component> {
    let wasm = script.as_bytes();
    let Some(folder) = private_folder() else { return Component::from_binary(engine, wasm) };
    let mut settings = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    let entry = folder.join(format!("{}-{:016x}.{EXTENSION}", script.hash(), settings.finish()));
    if let Some(component) = load(engine, &entry) {
        return Ok(component);
    }
    // Processes that start together leave the work to the first of them.
    let _turn = File::create(entry.with_added_extension("lock")).and_then(|file| file.lock().map(|()| file));
    if let Some(component) = load(engine, &entry) {
        return Ok(component);
    }
    let component = Component::from_binary(engine, wasm)?;
    store(&folder, &entry, &component.serialize()?).and_then(|()| prune(&folder)).ok();
    Ok(component)
}

/// Where the cache is kept. No script may write there.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("TABWARDEN_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(dirs::cache_dir()?.join("tabwarden")))?.join("guests"))
}

/// The cache's folder, if nobody but the user can write there.
pub(crate) fn private_folder() -> Option<PathBuf> {
    cache_folder().filter(|folder| ensure_private_folder(folder).is_ok())
}

fn load(engine: &Engine, entry: &Path) -> Option<Component> {
    let bytes = fs::read(entry).ok()?;
    let (code, checksum) = bytes.split_last_chunk()?;
    if crc32fast::hash(code).to_le_bytes() != *checksum {
        return None;
    }
    // SAFETY: only the user can write to the folder, and the checksum shows that this is what `store` wrote.
    unsafe { Component::deserialize(engine, code) }.ok()
}

fn store(folder: &Path, entry: &Path, code: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(code)?;
    file.write_all(&crc32fast::hash(code).to_le_bytes())?;
    file.persist(entry)?;
    Ok(())
}

fn prune(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_ours = entry.file_name().to_string_lossy().contains(EXTENSION);
        if is_ours && entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > MAX_AGE) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
