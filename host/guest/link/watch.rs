//! Wraps in `$twWatch(…)` each call whose result, if it is a promise, may never be awaited.

use oxc::allocator::{Allocator, TakeIn};
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};

use super::calls::template;

pub fn rewrite<'a>(allocator: &'a Allocator, program: &mut Program<'a>) {
    Watch(allocator).visit_program(program);
}

struct Watch<'a>(&'a Allocator);

impl<'a> Watch<'a> {
    /// Wraps the calls whose result `expression` may have as its value.
    fn wrap(&self, expression: &mut Expression<'a>) {
        match expression {
            Expression::CallExpression(_) | Expression::NewExpression(_) | Expression::ChainExpression(_) => {
                let mut wrapper = template(self.0, "$twWatch()");
                if let Expression::CallExpression(call) = &mut wrapper {
                    call.arguments.push(expression.take_in(&self.0).into());
                }
                *expression = wrapper;
            }
            Expression::UnaryExpression(unary) if unary.operator.is_void() => self.wrap(&mut unary.argument),
            Expression::AssignmentExpression(assignment) => self.wrap(&mut assignment.right),
            Expression::LogicalExpression(logical) => self.wrap(&mut logical.right),
            Expression::ConditionalExpression(choice) => {
                self.wrap(&mut choice.consequent);
                self.wrap(&mut choice.alternate);
            }
            Expression::SequenceExpression(sequence) => {
                sequence.expressions.iter_mut().for_each(|each| self.wrap(each))
            }
            _ => {}
        }
    }
}

impl<'a> VisitMut<'a> for Watch<'a> {
    fn visit_expression_statement(&mut self, statement: &mut ExpressionStatement<'a>) {
        walk_mut::walk_expression_statement(self, statement);
        self.wrap(&mut statement.expression);
    }

    fn visit_variable_declarator(&mut self, declarator: &mut VariableDeclarator<'a>) {
        walk_mut::walk_variable_declarator(self, declarator);
        declarator.init.iter_mut().for_each(|value| self.wrap(value));
    }

    fn visit_arrow_function_expression(&mut self, arrow: &mut ArrowFunctionExpression<'a>) {
        walk_mut::walk_arrow_function_expression(self, arrow);
        arrow.get_expression_mut().into_iter().for_each(|value| self.wrap(value));
    }
}
