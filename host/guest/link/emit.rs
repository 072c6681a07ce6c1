//! Writes each module as a function for `registry.js` to call.
//!
//! An import that cannot change is copied into a constant, so that using it costs nothing. One
//! that can, or that is part of a cycle, is read from its module at each use.

use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};

use super::graph::{Binding, Cycles, Graph};
use super::module::{Export, Import};
use super::{Bundle, Failure, Origin, quote};

const REGISTRY: &str = include_str!("registry.js");

/// What goes before a module's body.
#[derive(Default)]
struct Prologue<'a> {
    code: String,
    /// The imports that are not copied, each with the expression that reads it.
    live: Vec<(&'a str, String)>,
}

pub fn bundle<'a>(allocator: &'a Allocator, graph: Graph<'a>) -> Result<Bundle, Failure> {
    let cycles = Cycles::of(&graph);
    let prologues = (0..graph.modules.len()).map(|id| prologue(&graph, &cycles, id)).collect::<Result<Vec<_>, _>>()?;
    let mut code = format!("(host) => {{\n{REGISTRY}\nreturn run(host, [\n");
    let mut line = count_lines(&code);
    let names = graph.modules.iter().map(|module| module.name.clone()).collect();
    let mut origins = Vec::new();
    for (file, (mut module, prologue)) in graph.modules.into_iter().zip(prologues).enumerate() {
        for (local, expression) in prologue.live {
            if let Some(symbol) = module.symbol(local) {
                module.scoping.set_symbol_name(symbol, allocator.alloc_str(&expression).into());
            }
        }
        let options = CodegenOptions {
            comments: CommentOptions::disabled(),
            source_map_path: Some(module.name.into()),
            ..CodegenOptions::default()
        };
        let body = Codegen::new().with_options(options).with_scoping(Some(module.scoping)).build(&module.program);
        line += count_lines(&prologue.code);
        let tokens = body.map.iter().flat_map(|map| map.get_tokens());
        origins.extend(tokens.map(|token| Origin {
            line: line + token.get_dst_line(),
            column: token.get_dst_col(),
            file,
            source_line: token.get_src_line(),
        }));
        line += count_lines(&body.code) + 1;
        code.extend([&prologue.code, &body.code, "})},\n"]);
    }
    origins.dedup_by_key(|origin| (origin.line, origin.source_line));
    code.push_str("]);\n}");
    Ok(Bundle { code, origins, names, imported: graph.imported, source_bytes: graph.source_bytes })
}

fn prologue<'a>(graph: &Graph<'a>, cycles: &Cycles, id: usize) -> Result<Prologue<'a>, Failure> {
    let module = &graph.modules[id];
    let links = join(graph.links[id].iter().map(|(specifier, target)| format!("[{}]: {target}", quote(specifier))));
    let head = format!("{{ name: {}, links: {{ {links} }}, isEs: {}, evaluate: (", quote(&module.name), module.is_es);
    if !module.is_es {
        let code = format!("{head}function ($tw, module, exports, require, __filename, __dirname) {{\n");
        return Ok(Prologue { code, live: Vec::new() });
    }

    let in_cycle = |request| graph.target(id, request).is_some_and(|target| cycles.group[target] == cycles.group[id]);
    let read = |import: Import<'a>| {
        let request = &module.requests[import.request];
        let namespace = match graph.target(id, import.request) {
            Some(target) => format!("$tw.all[{target}].exports"),
            None => format!("$tw.namespace({})", quote(request.specifier)),
        };
        match import.name {
            None => Ok(namespace),
            Some(name) if graph.binding(id, import) == Binding::Missing => Err(Failure::Invalid(format!(
                "{:?} has no export named {name:?}\n  at {}",
                request.specifier,
                module.place_of(request)
            ))),
            Some(name) if graph.target(id, import.request).is_some() => Ok(format!("{namespace}[{}]", quote(name))),
            Some(name) => Ok(format!("$tw.member({}, {})", quote(request.specifier), quote(name))),
        }
    };

    let mut prologue = Prologue::default();
    let mut steps: Vec<_> = module.requests.iter().map(|_| String::new()).collect();
    for (&local, &import) in &module.imports {
        if in_cycle(import.request) || graph.binding(id, import) == Binding::Variable {
            prologue.live.push((local, read(import)?));
        } else {
            steps[import.request] += &format!("const {local} = {};", read(import)?);
        }
    }
    let mut getters = Vec::new();
    for (name, &export) in &module.exports {
        let value = match export {
            Export::Foreign(import) => read(import)?,
            Export::Local(local) => {
                module.imports.get(local).map_or_else(|| Ok(local.into()), |&import| read(import))?
            }
        };
        getters.push(format!("get {}() {{ return {value}; }}", quote(name)));
    }

    let keyword = if cycles.is_async[id] { "async function" } else { "function" };
    prologue.code = format!("{head}{keyword} ($tw) {{ 'use strict'; $tw.exports = {{ {} }};", join(getters));
    for (index, (request, copies)) in module.requests.iter().zip(steps).enumerate() {
        let specifier = quote(request.specifier);
        prologue.code += &match graph.target(id, index) {
            Some(target) if cycles.is_async[target] => format!("await $tw.evaluated({target}, {});", in_cycle(index)),
            _ => format!("$tw.namespace({specifier});"),
        };
        if request.exports_all {
            prologue.code += &format!("$tw.exportAll({specifier});");
        }
        prologue.code += &copies;
    }
    prologue.code.push('\n');
    Ok(prologue)
}

fn join(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

fn count_lines(text: &str) -> u32 {
    text.matches('\n').count() as u32
}
