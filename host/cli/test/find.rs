//! Finds the files that hold tests, and the project that each belongs to.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;

use crate::cli::terminal;

pub const FIXTURES: &str = "fixtures";
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];
const CODE_EXTENSIONS: [&str; 6] = ["js", "mjs", "cjs", "ts", "mts", "cts"];
/// Every component with tests holds this name, so other `.wasm` files need not be compiled to tell.
const TESTS_INTERFACE: &[u8] = b"tabwarden:browser/tests@";

/// A file that may hold tests.
pub struct Found {
    /// Its path, from the current folder if it is in there.
    pub path: PathBuf,
    /// The folder that it may import from, and whose fixtures it is served.
    pub project: PathBuf,
}

/// The files that `paths` name or hold, each once. With no paths, the current folder is the project.
pub fn specs(paths: &[PathBuf]) -> Result<Vec<Found>> {
    let here = Path::new(".").canonicalize().context("cannot read the current folder")?;
    let mut roots = Vec::new();
    for given in paths {
        let path = given.canonicalize().with_context(|| format!("cannot read {}", given.display()))?;
        roots.push((project_of(&path).to_owned(), path));
    }
    if roots.is_empty() {
        roots.push((here.clone(), here.clone()));
    }
    HashSet::<&Path>::from_iter(roots.iter().map(|(project, _)| &**project)).into_iter().for_each(warn_of_config);

    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for (project, root) in roots {
        let files = if root.is_dir() { search(&root)? } else { vec![root] };
        for file in files.into_iter().filter(|file| seen.insert(file.clone())) {
            found.push(Found { path: file.strip_prefix(&here).unwrap_or(&file).to_owned(), project: project.clone() });
        }
    }
    Ok(found)
}

/// The nearest folder that looks like a project, short of the user's home; else the folder of `path` itself.
fn project_of(path: &Path) -> &Path {
    let own = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
    let home = dirs::home_dir().unwrap_or_default();
    let is_project = |folder: &&Path| folder.join(FIXTURES).is_dir() || folder.join("package.json").is_file();
    own.ancestors().take_while(|folder| !home.starts_with(folder)).find(is_project).unwrap_or(own)
}

fn warn_of_config(project: &Path) {
    let mut names = CODE_EXTENSIONS.iter().map(|extension| format!("playwright.config.{extension}"));
    if let Some(name) = names.find(|name| project.join(name).is_file()) {
        terminal::print(&format!("warning: {name} is not read; use flags such as --base-url, or test.use()"));
    }
}

/// The test files under `folder`, in order of name. Links are not followed.
fn search(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |path: &Path| format!("cannot read {}", path.display());
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| unreadable(folder))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut files = Vec::new();
    for entry in entries {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        let kind = entry.file_type().with_context(|| unreadable(&path))?;
        if name.starts_with('.') {
            continue;
        }
        if kind.is_dir() && !SKIPPED_FOLDERS.contains(&&*name) {
            files.extend(search(&path)?);
        } else if kind.is_file() && holds_tests(&name, &path).with_context(|| unreadable(&path))? {
            files.push(path);
        }
    }
    Ok(files)
}

fn holds_tests(name: &str, path: &Path) -> Result<bool> {
    Ok(match name.rsplit_once('.') {
        Some((_, "wasm")) => memmem::find(&fs::read(path)?, TESTS_INTERFACE).is_some(),
        Some((stem, extension)) => {
            CODE_EXTENSIONS.contains(&extension) && (stem.ends_with(".test") || stem.ends_with(".spec"))
        }
        None => false,
    })
}
