//! Loads every module that the first one leads to, and answers questions about the whole.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::ErrorKind;
use std::path::PathBuf;

use oxc::allocator::Allocator;
use oxc_resolver::FileSystem;

use super::module::{Export, Import, Module};
use super::resolve::{Found, Resolver};
use super::{Failure, Job, quote};

/// Modules, numbered from the first.
#[derive(Default)]
pub struct Graph<'a> {
    pub modules: Vec<Module<'a>>,
    pub imported: Vec<PathBuf>,
    pub source_bytes: usize,
    /// For each module, where its specifiers lead. Built-ins and missing modules are absent.
    pub links: Vec<BTreeMap<&'a str, usize>>,
}

/// What can be told of an export before anything runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Missing,
    /// It never changes once its module has been evaluated.
    Constant,
    Variable,
}

impl<'a> Graph<'a> {
    pub fn load(allocator: &'a Allocator, job: Job<'_, impl FileSystem + Clone + 'static>) -> Result<Self, Failure> {
        let resolver = job.folder.map(|(folder, files)| Resolver::new(folder, files));
        let mut graph = Self::default();
        let mut queue = vec![Found::Code(job.entry.to_owned())];
        let mut numbers = HashMap::from([(queue[0].clone(), 0)]);
        while let Some(found) = queue.get(graph.modules.len()).cloned() {
            let (Found::Code(path) | Found::PackageJson(path) | Found::GrantedJson(path)) = &found;
            let inside = resolver.as_ref().and_then(|resolver| path.strip_prefix(resolver.folder).ok());
            let name = inside.unwrap_or(path).display().to_string();
            let source = match &resolver {
                Some(resolver) if !graph.modules.is_empty() => source_of(&found, &name, &resolver.files)?,
                _ => job.source.to_owned(),
            };
            graph.source_bytes += source.len();
            if graph.source_bytes > job.max_bytes {
                return Err(Failure::TooLarge);
            }
            let watched = job.watch_promises && !name.contains("node_modules/");
            let mut module =
                Module::parse(allocator, name, allocator.alloc_str(source.trim_start_matches('\u{feff}')))?;
            if watched {
                super::watch::rewrite(allocator, &mut module.program);
            }

            let mut links = BTreeMap::new();
            let requests = module.requests.iter().map(|request| (request.specifier, false, Some(request)));
            let calls = module.calls.iter().map(|call| (call.specifier, call.is_require, None));
            for (specifier, is_require, request) in requests.chain(calls) {
                if (job.is_built_in)(specifier) {
                    continue;
                }
                let resolved = match &resolver {
                    Some(resolver) => resolver.resolve(path, specifier, is_require),
                    None => Err("a script that is not in a file imports built-in modules only"),
                };
                match (resolved, request) {
                    (Ok(found), _) => {
                        let number = numbers.entry(found).or_insert_with_key(|found| {
                            queue.push(found.clone());
                            queue.len() - 1
                        });
                        links.entry(specifier).or_insert(*number);
                    }
                    (Err(reason), Some(request)) => {
                        let place = module.place_of(request);
                        return Err(Failure::Invalid(format!("cannot import {specifier:?}\n  {reason}\n  at {place}")));
                    }
                    (Err(_), None) => {}
                }
            }
            if !graph.modules.is_empty() && !matches!(found, Found::GrantedJson(_)) {
                graph.imported.push(path.clone());
            }
            graph.modules.push(module);
            graph.links.push(links);
        }
        Ok(graph)
    }

    /// The ES module that a request leads to, if it leads to one.
    pub fn target(&self, module: usize, request: usize) -> Option<usize> {
        let specifier = self.modules[module].requests[request].specifier;
        self.links[module].get(specifier).copied().filter(|&target| self.modules[target].is_es)
    }

    /// The ES modules that `module` imports.
    pub fn targets(&self, module: usize) -> impl Iterator<Item = usize> {
        (0..self.modules[module].requests.len()).filter_map(move |request| self.target(module, request))
    }

    /// Follows an import of `module` to its declaration.
    pub fn binding(&self, module: usize, import: Import<'a>) -> Binding {
        self.follow(module, import, &mut HashSet::new())
    }

    fn follow(&self, importer: usize, import: Import<'a>, seen: &mut HashSet<(usize, &'a str)>) -> Binding {
        let (Some(target), Some(name)) = (self.target(importer, import.request), import.name) else {
            return Binding::Constant;
        };
        if !seen.insert((target, name)) {
            return Binding::Missing;
        }
        let module = &self.modules[target];
        match module.exports.get(name) {
            Some(Export::Foreign(import)) => self.follow(target, *import, seen),
            Some(Export::Local(local)) => match (module.imports.get(local), module.symbol(local)) {
                (Some(import), _) => self.follow(target, *import, seen),
                (None, Some(symbol)) if module.scoping.symbol_is_mutated(symbol) => Binding::Variable,
                (None, _) => Binding::Constant,
            },
            None => {
                let stars =
                    module.requests.iter().enumerate().filter(|(_, each)| each.exports_all && name != "default");
                let mut found = stars.map(|(request, _)| self.follow(target, Import { request, ..import }, seen));
                found.find(|binding| *binding != Binding::Missing).unwrap_or(Binding::Missing)
            }
        }
    }
}

fn source_of(found: &Found, name: &str, files: &impl FileSystem) -> Result<String, Failure> {
    let read = |path| {
        files.read_to_string(path).map_err(|error| match error.kind() {
            ErrorKind::FileTooLarge => Failure::TooLarge,
            _ => Failure::Invalid(format!("cannot read {name}: {error}")),
        })
    };
    let json = match found {
        Found::Code(path) => return read(path),
        Found::PackageJson(path) => quote(read(path)?.trim_start_matches('\u{feff}')),
        Found::GrantedJson(path) => format!("$tw.host.readText({})", quote(&path.to_string_lossy())),
    };
    Ok(format!("module.exports = JSON.parse({json});"))
}

/// The groups of modules that import each other, found by Tarjan's algorithm.
pub struct Cycles {
    /// For each module, a number that the members of its group share.
    pub group: Vec<usize>,
    /// For each module, whether it or anything that it imports has a top-level `await`.
    pub is_async: Vec<bool>,
    /// The modules whose group is not complete yet.
    open: Vec<usize>,
    /// For each module that has been reached, its place in `open`.
    place: Vec<Option<usize>>,
}

impl Cycles {
    const UNGROUPED: usize = usize::MAX;

    pub fn of(graph: &Graph<'_>) -> Self {
        let count = graph.modules.len();
        let is_async = graph.modules.iter().map(|module| module.has_top_level_await).collect();
        let mut cycles = Self { group: vec![Self::UNGROUPED; count], is_async, open: vec![], place: vec![None; count] };
        for module in 0..count {
            cycles.visit(graph, module);
        }
        cycles
    }

    /// Gives the earliest place in `open` that `module` leads back to, if any.
    fn visit(&mut self, graph: &Graph<'_>, module: usize) -> Option<usize> {
        if let Some(place) = self.place[module] {
            return (self.group[module] == Self::UNGROUPED).then_some(place);
        }
        let place = self.open.len();
        self.place[module] = Some(place);
        self.open.push(module);
        let mut earliest = place;
        for target in graph.targets(module) {
            earliest = earliest.min(self.visit(graph, target).unwrap_or(place));
            self.is_async[module] |= self.is_async[target];
        }
        if earliest < place {
            return Some(earliest);
        }
        for member in self.open.drain(place..) {
            self.group[member] = module;
            self.is_async[member] = self.is_async[module];
        }
        None
    }
}
