//! Takes a module's imports and exports out of its body.

use std::collections::BTreeMap;

use oxc::allocator::{Allocator, TakeIn};
use oxc::ast::ast::*;
use oxc::ast_visit::VisitMut;
use oxc::parser::Parser;
use oxc::semantic::{Scoping, SymbolId};
use oxc::span::{SourceType, Span};

use super::calls::{Call, Calls, Unplace};
use super::{Failure, place, syntax};

/// The variable that holds a default export with no name of its own.
const DEFAULT: &str = "$twDefault";

pub struct Module<'a> {
    /// What messages call it.
    pub name: String,
    pub program: Program<'a>,
    pub scoping: Scoping,
    /// Whether it is an ES module, as opposed to CommonJS.
    pub is_es: bool,
    pub has_top_level_await: bool,
    /// What `import` and `export from` ask for, in order.
    pub requests: Vec<Request<'a>>,
    /// What `import()` and `require()` ask for. These may be missing until they are called.
    pub calls: Vec<Call<'a>>,
    pub imports: BTreeMap<&'a str, Import<'a>>,
    pub exports: BTreeMap<&'a str, Export<'a>>,
}

pub struct Request<'a> {
    pub specifier: &'a str,
    pub span: Span,
    /// Whether it is `export * from`.
    pub exports_all: bool,
}

/// An export of another module, or with no `name`, its namespace.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    /// An index into [`Module::requests`].
    pub request: usize,
    pub name: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Export<'a> {
    Local(&'a str),
    Foreign(Import<'a>),
}

impl<'a> Module<'a> {
    pub fn parse(allocator: &'a Allocator, name: String, source: &'a str) -> Result<Self, Failure> {
        let (mut program, scoping) = syntax::read(allocator, &name, source)?;
        let is_es = program.source_type.is_module();
        let calls = Calls::rewrite(allocator, &mut program);

        let body = program.body.take_in(&allocator);
        let mut module = Self {
            name,
            program,
            scoping,
            is_es: is_es || calls.has_top_level_await,
            has_top_level_await: calls.has_top_level_await,
            requests: Vec::new(),
            calls: calls.found,
            imports: BTreeMap::new(),
            exports: BTreeMap::new(),
        };
        for statement in body {
            let kept = module.unwrap_statement(allocator, statement);
            module.program.body.extend(kept);
        }
        Ok(module)
    }

    /// The symbol of a top-level name.
    pub fn symbol(&self, name: &str) -> Option<SymbolId> {
        self.scoping.get_root_binding(name.into())
    }

    /// Names the line on which a request is made.
    pub fn place_of(&self, request: &Request<'_>) -> String {
        place(&self.name, self.program.source_text, request.span.start as usize)
    }

    /// Records what a statement imports or exports, and gives what is left of it.
    fn unwrap_statement(&mut self, allocator: &'a Allocator, statement: Statement<'a>) -> Option<Statement<'a>> {
        match statement {
            Statement::ImportDeclaration(import) => {
                let request = self.request(&import.source, false);
                for specifier in import.specifiers.iter().flatten() {
                    let name = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(named) => Some(named.imported.name().as_str()),
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
                    };
                    self.imports.insert(specifier.local().name.as_str(), Import { request, name });
                }
            }
            Statement::ExportAllDeclaration(export) => {
                let request = self.request(&export.source, export.exported.is_none());
                if let Some(exported) = &export.exported {
                    self.exports.insert(exported.name().as_str(), Export::Foreign(Import { request, name: None }));
                }
            }
            Statement::ExportFromDeclaration(export) => {
                let request = self.request(&export.source, false);
                for specifier in &export.specifiers {
                    let import = Import { request, name: Some(specifier.local.name().as_str()) };
                    self.exports.insert(specifier.exported.name().as_str(), Export::Foreign(import));
                }
            }
            Statement::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    let local = Export::Local(specifier.local.name().as_str());
                    self.exports.insert(specifier.exported.name().as_str(), local);
                }
            }
            Statement::ExportDeclaration(export) => {
                let declaration = export.unbox().declaration;
                let bindings = match &declaration {
                    Declaration::VariableDeclaration(variables) => {
                        variables.declarations.iter().flat_map(|each| each.id.get_binding_identifiers()).collect()
                    }
                    other => Vec::from_iter(other.id()),
                };
                let names = bindings.into_iter().map(|binding| binding.name.as_str());
                self.exports.extend(names.map(|name| (name, Export::Local(name))));
                return Some(declaration.into());
            }
            Statement::ExportDefaultDeclaration(export) => {
                let (local, declaration) = declare_default(allocator, export.unbox().declaration);
                self.exports.insert("default", Export::Local(local));
                return Some(declaration);
            }
            other => return Some(other),
        }
        None
    }

    fn request(&mut self, source: &StringLiteral<'a>, exports_all: bool) -> usize {
        self.requests.push(Request { specifier: source.value.as_str(), span: source.span, exports_all });
        self.requests.len() - 1
    }
}

/// Turns a default export into a declaration, and gives the name that it declares.
fn declare_default<'a>(allocator: &'a Allocator, export: ExportDefaultDeclarationKind<'a>) -> (&'a str, Statement<'a>) {
    let value = match export {
        ExportDefaultDeclarationKind::FunctionDeclaration(mut function) => {
            if let Some(name) = function.name() {
                return (name.as_str(), Statement::FunctionDeclaration(function));
            }
            function.r#type = FunctionType::FunctionExpression;
            Expression::FunctionExpression(function)
        }
        ExportDefaultDeclarationKind::ClassDeclaration(mut class) => {
            if let Some(name) = class.name() {
                return (name.as_str(), Statement::ClassDeclaration(class));
            }
            class.r#type = ClassType::ClassExpression;
            Expression::ClassExpression(class)
        }
        expression => expression.into_expression(),
    };
    let template = allocator.alloc_str(&format!("let {DEFAULT}"));
    let mut declaration = Parser::new(allocator, template, SourceType::mjs()).parse().program.body.remove(0);
    if let Statement::VariableDeclaration(variables) = &mut declaration {
        variables.declarations[0].init = Some(value);
    }
    Unplace.visit_statement(&mut declaration);
    (DEFAULT, declaration)
}
