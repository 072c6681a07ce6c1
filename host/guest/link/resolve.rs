//! Finds the file that a specifier names, as Node does, and decides how it may be read.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use oxc_resolver::{FileSystem, ResolveError, ResolveOptions, ResolverGeneric};

use super::aliases::Aliases;

const CODE_EXTENSIONS: [&str; 6] = ["ts", "js", "mts", "mjs", "cts", "cjs"];
/// How many meanings of one name are tried.
const MAX_ALIASES: usize = 32;

/// What a specifier leads to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Found {
    Code(PathBuf),
    /// JSON that is part of a package, and so is linked in.
    PackageJson(PathBuf),
    /// Any other JSON, which is read at run time under the policy: saved logins lie beside scripts.
    GrantedJson(PathBuf),
}

pub struct Resolver<'a, Files> {
    pub folder: &'a Path,
    pub files: Files,
    imports: ResolverGeneric<Files>,
    requires: ResolverGeneric<Files>,
    /// Read when a name first fails to resolve without them.
    aliases: OnceCell<Aliases>,
}

impl<'a, Files: FileSystem + Clone + 'static> Resolver<'a, Files> {
    pub fn new(folder: &'a Path, files: Files) -> Self {
        let imports = ResolverGeneric::new_with_file_system(files.clone(), options("import"));
        let requires = imports.clone_with_options(options("require"));
        Self { folder, files, imports, requires, aliases: OnceCell::new() }
    }

    /// Resolves what the module at `importer` asks for. The error says why it cannot be had.
    pub fn resolve(&self, importer: &Path, specifier: &str, is_require: bool) -> Result<Found, &'static str> {
        let from = importer.parent().unwrap_or(self.folder);
        let resolver = if is_require { &self.requires } else { &self.imports };
        let aliased = |error| {
            if specifier.starts_with(['.', '/']) {
                return Err(error);
            }
            let aliases = self.aliases.get_or_init(|| Aliases::of(self.folder, &self.files));
            aliases.expand(specifier).take(MAX_ALIASES).find_map(|path| resolver.resolve(from, &path).ok()).ok_or(error)
        };
        let path = match resolver.resolve(from, specifier).or_else(aliased) {
            Ok(resolution) => resolution.into_path_buf(),
            Err(ResolveError::Builtin { .. }) => return Err("the sandbox does not offer that part of Node"),
            Err(_) if specifier.starts_with(['.', '/']) && specifier.ends_with(".json") => {
                return Ok(Found::GrantedJson(from.join(specifier)));
            }
            Err(_) => return Err("there is no such file or package inside the script's own folder"),
        };
        let inside = path.strip_prefix(self.folder).map_err(|_| "it lies outside the script's own folder")?;
        let in_package = inside
            .parent()
            .is_some_and(|parent| parent.iter().skip_while(|part| *part != "node_modules").nth(1).is_some());
        match path.extension().and_then(OsStr::to_str) {
            Some("json") if in_package => Ok(Found::PackageJson(path)),
            Some("json") => Ok(Found::GrantedJson(path)),
            Some(extension) if CODE_EXTENSIONS.contains(&extension) => Ok(Found::Code(path)),
            _ => Err("only JavaScript, TypeScript and JSON can be imported; read other files with readFile and --dir"),
        }
    }
}

fn options(condition: &str) -> ResolveOptions {
    let list = |items: &[&str]| items.iter().map(ToString::to_string).collect::<Vec<_>>();
    ResolveOptions {
        // A package's build for browsers is the one that needs least of Node.
        condition_names: list(&[condition, "browser"]),
        extensions: list(&[".js", ".ts", ".mjs", ".cjs", ".json"]),
        extension_alias: vec![(".js".into(), list(&[".js", ".ts"])), (".mjs".into(), list(&[".mjs", ".mts"]))],
        node_path: false,
        builtin_modules: true,
        ..ResolveOptions::default()
    }
}
