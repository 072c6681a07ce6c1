//! The `paths` and `baseUrl` of a folder's `tsconfig.json`.
//!
//! The resolver's own support follows `extends` recursively, which files that nobody trusts could make overflow the stack.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use oxc_resolver::{FileSystem, TsConfig};

#[derive(Default)]
pub struct Aliases {
    /// Each pattern with what it stands for, the most specific first.
    patterns: Vec<(String, PathBuf)>,
}

impl Aliases {
    /// A folder with no such file, or with one that cannot be read, has none.
    pub fn of(folder: &Path, files: &impl FileSystem) -> Self {
        let path = folder.join("tsconfig.json");
        let parsed = files.read_to_string(&path).ok().and_then(|json| TsConfig::parse(true, &path, &path, json).ok());
        let Some(options) = parsed.map(|config| config.compiler_options) else { return Self::default() };
        let base = options.base_url.map(|base| folder.join(base));
        let mut patterns = Vec::new();
        for (pattern, targets) in options.paths.iter().flat_map(|paths| paths.iter()) {
            let from = base.as_deref().unwrap_or(folder);
            patterns.extend(targets.iter().map(|target| (pattern.clone(), from.join(target))));
        }
        patterns.extend(base.map(|base| ("*".into(), base.join("*"))));
        patterns.sort_by_key(|(pattern, _)| Reverse(pattern.find('*').unwrap_or(usize::MAX)));
        Self { patterns }
    }

    /// The paths that `specifier` may mean, in the order to try them.
    pub fn expand(&self, specifier: &str) -> impl Iterator<Item = String> {
        self.patterns.iter().filter_map(move |(pattern, target)| {
            let rest = match pattern.split_once('*') {
                Some((start, end)) => specifier.strip_prefix(start)?.strip_suffix(end)?,
                None => (pattern == specifier).then_some("")?,
            };
            Some(target.to_str()?.replacen('*', rest, 1))
        })
    }
}
