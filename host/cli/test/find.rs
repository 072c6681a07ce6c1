//! Finds the files that hold tests, and the project that each belongs to.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;

pub const FIXTURES: &str = "fixtures";
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];
const CODE_EXTENSIONS: [&str; 6] = ["ts", "js", "mts", "mjs", "cts", "cjs"];
/// Every component with tests holds this name, so other `.wasm` files need not be compiled to tell.
const TESTS_INTERFACE: &[u8] = b"tabwarden:browser/tests@";

/// A project's folder, which its specs may import from. All its paths are real ones.
pub struct Root {
    pub folder: PathBuf,
    pub config: Option<PathBuf>,
    /// The files and folders in it that were asked for.
    pub paths: Vec<PathBuf>,
}

impl Root {
    /// The projects that `paths` lie in, each once. With no paths, `here` is the project.
    pub fn all(paths: &[PathBuf], here: &Path) -> Result<Vec<Self>> {
        let new =
            |folder: &Path, path| Self { folder: folder.to_owned(), config: config_in(folder), paths: vec![path] };
        let mut roots = Vec::from_iter(paths.is_empty().then(|| new(here, here.to_owned())));
        for given in paths {
            let path = given.canonicalize().with_context(|| format!("cannot read {}", given.display()))?;
            let folder = project_of(&path).to_owned();
            match roots.iter_mut().find(|root| root.folder == folder) {
                Some(root) => root.paths.push(path),
                None => roots.push(new(&folder, path)),
            }
        }
        Ok(roots)
    }

    /// Whether `file` was asked for.
    pub fn includes(&self, file: &Path) -> bool {
        self.paths.iter().any(|path| file.starts_with(path))
    }

    /// The files that were named, and those in the named folders that hold tests by the usual rule.
    pub fn specs(&self) -> Result<Vec<PathBuf>> {
        gather(&self.paths, |stem| stem.ends_with(".test") || stem.ends_with(".spec"))
    }

    /// All the files that a config could choose.
    pub fn candidates(&self) -> Result<Vec<PathBuf>> {
        gather(BTreeSet::from_iter(self.paths.iter().chain([&self.folder])), |_| true)
    }
}

/// The folder of the config that governs `path`, else the nearest that looks like a project, else that of `path`
/// itself. The search stops short of the user's home.
fn project_of(path: &Path) -> &Path {
    let own = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
    let home = dirs::home_dir().unwrap_or_default();
    let around = || own.ancestors().take_while(|folder| !home.starts_with(folder));
    let has_config = |folder: &&Path| config_in(folder).is_some();
    let is_package = |folder: &&Path| folder.join("package.json").is_file();
    let configured = around().find(|folder| has_config(folder) || is_package(folder)).filter(has_config);
    configured.or_else(|| around().find(|folder| folder.join(FIXTURES).is_dir() || is_package(folder))).unwrap_or(own)
}

fn config_in(folder: &Path) -> Option<PathBuf> {
    CODE_EXTENSIONS
        .iter()
        .map(|extension| folder.join(format!("playwright.config.{extension}")))
        .find(|file| file.is_file())
}

/// Whether a code file is wanted, by its name in lower case, less its extension.
type Wanted = fn(&str) -> bool;

/// The files that `paths` name or hold, each once, in order of name.
fn gather<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, wanted: Wanted) -> Result<Vec<PathBuf>> {
    let mut files = BTreeSet::new();
    for path in paths {
        files.extend(if path.is_dir() { search(path, wanted)? } else { vec![path.clone()] });
    }
    Ok(Vec::from_iter(files))
}

/// The components with tests and the wanted code files under `folder`. Links are not followed.
fn search(folder: &Path, wanted: Wanted) -> Result<Vec<PathBuf>> {
    let unreadable = |path: &Path| format!("cannot read {}", path.display());
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut files = Vec::new();
    for entry in entries.with_context(|| unreadable(folder))? {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        let kind = entry.file_type().with_context(|| unreadable(&path))?;
        if name.starts_with('.') {
            continue;
        }
        if kind.is_dir() && !SKIPPED_FOLDERS.contains(&&*name) {
            files.extend(search(&path, wanted)?);
        } else if kind.is_file() && may_hold_tests(&name, &path, wanted).with_context(|| unreadable(&path))? {
            files.push(path);
        }
    }
    Ok(files)
}

fn may_hold_tests(name: &str, path: &Path, wanted: Wanted) -> Result<bool> {
    Ok(match name.rsplit_once('.') {
        Some((_, "wasm")) => memmem::find(&fs::read(path)?, TESTS_INTERFACE).is_some(),
        Some((stem, extension)) => CODE_EXTENSIONS.contains(&extension) && wanted(stem),
        None => false,
    })
}
