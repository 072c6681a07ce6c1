//! Makes page code as small as it can be, since every new tab is sent it and every document runs it.
//!
//! Unlike a script's modules, these share one scope and lose their names.

use anyhow::{Context, Result, anyhow, ensure};
use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::mangler::Mangler;
use oxc::parser::Parser;
use oxc::span::SourceType;

use crate::Job;
use crate::link::graph::Graph;
use crate::link::module::{Export, Module};

/// One expression that gives the exports of the job's entry.
pub fn build(job: Job<'_>) -> Result<String> {
    let allocator = Allocator::default();
    let graph = Graph::load(&allocator, job).map_err(|failure| anyhow!("{failure:?}"))?;
    let mut exports = String::new();
    for (name, &export) in &graph.modules[0].exports {
        exports += &format!("{name}: {},", unique_name(&graph, 0, export)?);
    }
    let code = format!("(() => {{ 'use strict';\n{}\nreturn {{ {exports} }}; }})()", concatenate(&allocator, graph)?);
    Ok(to_ascii(shrink(&code)?.trim_end_matches(';')))
}

/// All modules, each after those that it imports.
fn concatenate<'a>(allocator: &'a Allocator, mut graph: Graph<'a>) -> Result<String> {
    let mut renames = Vec::new();
    for (id, module) in graph.modules.iter().enumerate() {
        let bindings = module.scoping.get_bindings(module.scoping.root_scope_id());
        // What a module only declares is a global.
        for (name, &symbol) in bindings.iter().filter(|&(_, &symbol)| !module.scoping.symbol_flags(symbol).is_ambient())
        {
            renames.push((id, symbol, unique_name(&graph, id, Export::Local(allocator.alloc_str(name)))?));
        }
    }
    for (id, symbol, name) in renames {
        graph.modules[id].scoping.set_symbol_name(symbol, allocator.alloc_str(&name).into());
    }
    let mut order = Vec::new();
    visit(&graph, 0, &mut vec![false; graph.modules.len()], &mut order);
    let print = |module: Module<'_>| Codegen::new().with_scoping(Some(module.scoping)).build(&module.program).code;
    let bodies: Vec<String> = graph.modules.into_iter().map(print).collect();
    Ok(order.into_iter().map(|id| bodies[id].as_str()).collect())
}

fn visit(graph: &Graph<'_>, id: usize, seen: &mut [bool], order: &mut Vec<usize>) {
    if !std::mem::replace(&mut seen[id], true) {
        graph.targets(id).for_each(|target| visit(graph, target, seen, order));
        order.push(id);
    }
}

/// What a name in module `id` is called in the shared scope: its declaration's name, and that module's number.
fn unique_name<'a>(graph: &Graph<'a>, id: usize, binding: Export<'a>) -> Result<String> {
    let module = &graph.modules[id];
    let import = match binding {
        Export::Foreign(import) => import,
        Export::Local(name) => match module.imports.get(name) {
            Some(&import) => import,
            None => return Ok(format!("{name}${id}")),
        },
    };
    let declared = graph.target(id, import.request).zip(import.name);
    let declared = declared.and_then(|(target, name)| Some((target, *graph.modules[target].exports.get(name)?)));
    let place = module.place_of(&module.requests[import.request]);
    let (target, export) = declared.with_context(|| format!("{place}: page code imports named exports only"))?;
    unique_name(graph, target, export)
}

fn shrink(code: &str) -> Result<String> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, code, SourceType::script()).parse();
    ensure!(parsed.diagnostics.is_empty(), "the linked page code is malformed: {:?}", parsed.diagnostics);
    let scoping = Mangler::new().build(&parsed.program).scoping;
    Ok(Codegen::new().with_options(CodegenOptions::minify()).with_scoping(Some(scoping)).build(&parsed.program).code)
}

/// One character beyond ASCII makes Chromium hold every copy of the code at two bytes a character.
fn to_ascii(code: &str) -> String {
    let spell = |unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    code.encode_utf16().map(spell).collect()
}
