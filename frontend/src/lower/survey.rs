//! What must be known of code before it is lowered: which variables need memory, which labels exist, and
//! which duties library calls have.
//!
//! The survey goes by name alone, which can only put more variables in memory than need be.

use lang_c::ast::{Expression, Label, UnaryOperator};
use lang_c::span::Span;
use lang_c::visit::{self, Visit};
use rustc_hash::FxHashSet;

/// The variable behind glibc's macro of that name.
pub(super) const ERRNO: &str = "errno";

/// Work that some library calls have just if the program mentions the function that gives it to them.
#[derive(Clone, Copy, Default)]
pub(super) struct Duties {
    /// `exit` runs what `atexit` has registered.
    pub(super) exit_handlers: bool,
    /// `longjmp` restores the mask that `sigsetjmp` has saved.
    pub(super) signal_mask: bool,
    /// `abort` runs the handler of `SIGABRT`.
    pub(super) signal_handlers: bool,
    /// `rand` minds its seed.
    pub(super) seeds: bool,
}

#[derive(Default)]
pub(super) struct Survey<'a> {
    /// The names whose address is taken.
    pub(super) addressed: FxHashSet<&'a str>,
    pub(super) labels: FxHashSet<&'a str>,
    pub(super) duties: Duties,
}

/// Whether the expression is `__errno_location()`.
pub(super) fn is_errno_location(expression: &Expression) -> bool {
    matches!(expression, Expression::Call(call) if identifier(&call.node.callee.node) == Some("__errno_location"))
}

pub(super) fn identifier(expression: &Expression) -> Option<&str> {
    if let Expression::Identifier(identifier) = expression { Some(&identifier.node.name) } else { None }
}

impl<'a> Survey<'a> {
    fn take_address(&mut self, operand: &'a Expression) {
        match operand {
            Expression::Identifier(identifier) => self.addressed.extend([identifier.node.name.as_str()]),
            Expression::UnaryOperator(unary) if is_errno_location(&unary.node.operand.node) => {
                self.addressed.insert(ERRNO);
            }
            // `__builtin_choose_expr` and `_Generic` pass an lvalue through.
            Expression::Call(call) => call.node.arguments.iter().for_each(|arm| self.take_address(&arm.node)),
            Expression::GenericSelection(selection) => {
                for association in &selection.node.associations {
                    self.take_address(match &association.node {
                        lang_c::ast::GenericAssociation::Type(arm) => &arm.node.expression.node,
                        lang_c::ast::GenericAssociation::Default(arm) => &arm.node,
                    });
                }
            }
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for Survey<'a> {
    fn visit_expression(&mut self, expression: &'a Expression, span: &'a Span) {
        match expression {
            Expression::UnaryOperator(unary) => match unary.node.operator.node {
                UnaryOperator::Address => self.take_address(&unary.node.operand.node),
                UnaryOperator::Indirection if is_errno_location(&unary.node.operand.node) => return,
                _ => {}
            },
            Expression::Identifier(identifier) => match identifier.node.name.as_str() {
                "__errno_location" => self.addressed.extend([ERRNO]),
                "srand" | "srandom" | "initstate" | "setstate" => self.duties.seeds = true,
                "signal" | "sigaction" | "bsd_signal" | "sysv_signal" | "__sysv_signal" | "ssignal"
                | "sigset" => self.duties.signal_handlers = true,
                "atexit" | "on_exit" => self.duties.exit_handlers = true,
                "sigsetjmp" | "__sigsetjmp" => self.duties.signal_mask = true,
                _ => {}
            },
            _ => {}
        }
        visit::visit_expression(self, expression, span);
    }

    fn visit_label(&mut self, label: &'a Label, _: &'a Span) {
        if let Label::Identifier(name) = label {
            self.labels.insert(&name.node.name);
        }
    }
}
