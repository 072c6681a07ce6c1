//! What a module asks of the registry while it runs.

use oxc::allocator::{Allocator, TakeIn};
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::parser::Parser;
use oxc::semantic::ScopeFlags;
use oxc::span::{SourceType, Span};

/// An `import()` or `require()` of a fixed specifier.
pub struct Call<'a> {
    pub specifier: &'a str,
    pub is_require: bool,
}

/// Parses an expression that is to be put into a module.
pub fn template<'a>(allocator: &'a Allocator, source: &'static str) -> Expression<'a> {
    let parsed = Parser::new(allocator, source, SourceType::mjs()).parse_expression();
    let mut expression = parsed.expect("the templates are valid");
    Unplace.visit_expression(&mut expression);
    expression
}

/// Keeps the nodes of a template from pointing into the module's text.
pub struct Unplace;

impl<'a> VisitMut<'a> for Unplace {
    fn visit_span(&mut self, span: &mut Span) {
        *span = Span::default();
    }

    fn visit_variable_declarator(&mut self, declarator: &mut VariableDeclarator<'a>) {
        self.visit_span(&mut declarator.span);
        self.visit_binding_pattern(&mut declarator.id);
    }
}

/// Finds `require()` and top-level `await`, and points `import()` and `import.meta` at the registry.
pub struct Calls<'a> {
    allocator: &'a Allocator,
    /// How many functions the visit is inside.
    depth: usize,
    pub has_top_level_await: bool,
    pub found: Vec<Call<'a>>,
}

impl<'a> Calls<'a> {
    pub fn rewrite(allocator: &'a Allocator, program: &mut Program<'a>) -> Self {
        let mut calls = Self { allocator, depth: 0, has_top_level_await: false, found: Vec::new() };
        calls.visit_program(program);
        calls
    }

    fn note(&mut self, argument: Option<&Expression<'a>>, is_require: bool) {
        let specifier = match argument {
            Some(Expression::StringLiteral(literal)) => Some(literal.value),
            Some(Expression::TemplateLiteral(template)) => template.single_quasi(),
            _ => None,
        };
        self.found.extend(specifier.map(|specifier| Call { specifier: specifier.as_str(), is_require }));
    }

    fn note_await(&mut self, awaits: bool) {
        self.has_top_level_await |= awaits && self.depth == 0;
    }
}

impl<'a> VisitMut<'a> for Calls<'a> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        walk_mut::walk_expression(self, expression);
        match expression {
            Expression::AwaitExpression(_) => self.note_await(true),
            Expression::ImportMeta(_) => *expression = template(self.allocator, "$tw.meta"),
            Expression::ImportExpression(import) => {
                self.note(Some(&import.source), false);
                let mut replacement = template(self.allocator, "$tw.import()");
                if let Expression::CallExpression(call) = &mut replacement {
                    call.arguments.push(import.source.take_in(&self.allocator).into());
                    call.arguments.extend(import.options.take().map(Argument::from));
                }
                *expression = replacement;
            }
            Expression::CallExpression(call) if call.callee.is_specific_id("require") => {
                self.note(call.arguments.first().and_then(Argument::as_expression), true);
            }
            _ => {}
        }
    }

    fn visit_for_of_statement(&mut self, statement: &mut ForOfStatement<'a>) {
        self.note_await(statement.r#await);
        walk_mut::walk_for_of_statement(self, statement);
    }

    fn visit_variable_declaration(&mut self, declaration: &mut VariableDeclaration<'a>) {
        self.note_await(declaration.kind.is_await());
        walk_mut::walk_variable_declaration(self, declaration);
    }

    fn visit_function(&mut self, function: &mut Function<'a>, flags: ScopeFlags) {
        self.depth += 1;
        walk_mut::walk_function(self, function, flags);
        self.depth -= 1;
    }

    fn visit_arrow_function_expression(&mut self, arrow: &mut ArrowFunctionExpression<'a>) {
        self.depth += 1;
        walk_mut::walk_arrow_function_expression(self, arrow);
        self.depth -= 1;
    }
}
