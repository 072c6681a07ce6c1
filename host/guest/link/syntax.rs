//! Turns text that nobody trusts into a checked JavaScript program.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{Decorator, Program, RegExpLiteral};
use oxc::ast_visit::Visit;
use oxc::diagnostics::Diagnostics;
use oxc::parser::{ParseOptions, Parser, ParserReturn};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::SourceType;
use oxc::transformer::{TransformOptions, Transformer};

use super::nesting::{self, Refusal};
use super::{Failure, place};

/// Parses and checks a file, and strips its types.
pub fn read<'a>(allocator: &'a Allocator, name: &str, source: &'a str) -> Result<(Program<'a>, Scoping), Failure> {
    let kind = SourceType::from_path(name.to_lowercase()).unwrap_or(SourceType::unambiguous()).with_standard(true);
    let file = File { name, source, kind };
    file.check_nesting()?;
    let ParserReturn { mut program, diagnostics, .. } = file.parse(allocator, source);
    file.refuse(&diagnostics)?;
    file.refuse_decorators(&program)?;
    program.hashbang = None;
    let checked = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(&program);
    file.refuse(&checked.diagnostics)?;
    let scoping = checked.semantic.into_scoping();
    if !program.source_type.is_typescript() {
        return Ok((program, scoping));
    }
    let transformer = Transformer::new(allocator, Path::new(name), &TransformOptions::default());
    let stripped = transformer.build_with_scoping(scoping, &mut program);
    file.refuse(&stripped.diagnostics)?;
    Ok((program, stripped.scoping))
}

struct File<'a> {
    name: &'a str,
    source: &'a str,
    kind: SourceType,
}

impl File<'_> {
    fn parse<'a>(&self, allocator: &'a Allocator, text: &'a str) -> ParserReturn<'a> {
        let options = ParseOptions {
            allow_return_outside_function: !self.kind.is_module(),
            preserve_parens: false,
            ..ParseOptions::default()
        };
        Parser::new(allocator, text, self.kind).with_options(options).parse()
    }

    fn check_nesting(&self) -> Result<(), Failure> {
        let skeleton = nesting::scan(self.source, self.kind.is_typescript()).map_err(|refusal| match refusal {
            Refusal::TooDeep(offset) => Failure::TooDeep(place(self.name, self.source, offset)),
            Refusal::HtmlComment(offset) => self.error("HTML is not JavaScript", offset),
        })?;
        if !skeleton.guessed {
            return Ok(());
        }
        let allocator = Allocator::default();
        let parsed = self.parse(&allocator, &skeleton.text);
        self.refuse(&parsed.diagnostics)?;
        let mut regexes = Regexes(Vec::new());
        regexes.visit_program(&parsed.program);
        regexes.0.sort_unstable();
        let agreed = regexes.0.iter().zip(&skeleton.regexes).take_while(|(found, guess)| found == guess).count();
        match regexes.0.get(agreed).into_iter().chain(skeleton.regexes.get(agreed)).min() {
            Some(&offset) => Err(self.error("this slash is ambiguous; add parentheses", offset)),
            None => Ok(()),
        }
    }

    /// QuickJS has none, and would only call the syntax bad.
    fn refuse_decorators(&self, program: &Program) -> Result<(), Failure> {
        let mut first = FirstDecorator(None);
        first.visit_program(program);
        first.0.map_or(Ok(()), |offset| Err(self.error("the sandbox does not offer decorators", offset)))
    }

    fn refuse(&self, diagnostics: &Diagnostics) -> Result<(), Failure> {
        let Some(first) = diagnostics.errors().next() else { return Ok(()) };
        let offset = first.labels.iter().map(|label| label.offset() as usize).max();
        Err(self.error(&first.message, offset.unwrap_or(0)))
    }

    fn error(&self, message: &str, offset: usize) -> Failure {
        Failure::Invalid(format!("syntax error: {message}\n  at {}", place(self.name, self.source, offset)))
    }
}

/// The offset of a program's first decorator.
struct FirstDecorator(Option<usize>);

impl<'a> Visit<'a> for FirstDecorator {
    fn visit_decorator(&mut self, decorator: &Decorator<'a>) {
        self.0.get_or_insert(decorator.span.start as usize);
    }
}

/// The offsets of a program's regular expressions.
struct Regexes(Vec<usize>);

impl<'a> Visit<'a> for Regexes {
    fn visit_reg_exp_literal(&mut self, literal: &RegExpLiteral<'a>) {
        self.0.push(literal.span.start as usize);
    }
}
