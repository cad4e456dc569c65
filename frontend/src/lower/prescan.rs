//! What must be known of code before it is lowered: which variables need memory, which labels exist, and
//! which hooks library calls have.
//!
//! The prescan goes by name alone, which can only put more variables in memory than need be.

use lang_c::ast::{Expression, Label, UnaryOperator};
use lang_c::span::Span;
use lang_c::visit::{self, Visit};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::literal;
use crate::cfg::{COUNT_CONVERSION, conversions};

/// The variable behind glibc's macro of that name.
pub(super) const ERRNO: &str = "errno";

/// Work that some constructs have just if the program mentions a function of the library that gives it to them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hook {
    /// `exit` runs what `atexit` has registered.
    ExitHandlers,
    /// `longjmp` restores the mask that `sigsetjmp` has saved.
    SignalMask,
    /// `abort` runs the handler of `SIGABRT`.
    SignalHandlers,
    /// `rand` and `drand48` mind their seeds.
    Seeds,
    /// `drand48` is not modelled, since the program may set its state or its multiplier, or run a copy of it.
    RawState,
    /// What may take time minds the timer.
    Timer,
    /// `printf` counts what it prints. A string with `%n` gives this hook.
    Counting,
}

impl Hook {
    fn given_by(function: &str) -> Option<Self> {
        Some(match function {
            "srand" | "srandom" | "initstate" | "setstate" | "srand48" => Self::Seeds,
            "seed48" | "lcong48" | "erand48" | "nrand48" | "jrand48" | "srand48_r" | "seed48_r"
            | "drand48_r" | "lrand48_r" | "mrand48_r" => Self::RawState,
            "signal" | "sigaction" | "bsd_signal" | "sysv_signal" | "__sysv_signal" | "ssignal"
            | "sigset" => Self::SignalHandlers,
            "atexit" | "on_exit" => Self::ExitHandlers,
            "sigsetjmp" | "__sigsetjmp" => Self::SignalMask,
            "alarm" | "ualarm" | "setitimer" => Self::Timer,
            _ => return None,
        })
    }
}

/// Each with what gives it.
pub(super) type Hooks<'a> = FxHashMap<&'a str, Hook>;

#[derive(Default)]
pub(super) struct Prescan<'a> {
    /// The names whose address is taken.
    pub(super) addressed: FxHashSet<&'a str>,
    pub(super) labels: FxHashSet<&'a str>,
    pub(super) hooks: Hooks<'a>,
}

/// Whether the expression is `__errno_location()`.
pub(super) fn is_errno_location(expression: &Expression) -> bool {
    matches!(expression, Expression::Call(call) if identifier(&call.node.callee.node) == Some("__errno_location"))
}

pub(super) fn identifier(expression: &Expression) -> Option<&str> {
    if let Expression::Identifier(identifier) = expression { Some(&identifier.node.name) } else { None }
}

impl<'a> Prescan<'a> {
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

impl<'a> Visit<'a> for Prescan<'a> {
    fn visit_expression(&mut self, expression: &'a Expression, span: &'a Span) {
        match expression {
            Expression::UnaryOperator(unary) => match unary.node.operator.node {
                UnaryOperator::Address => self.take_address(&unary.node.operand.node),
                UnaryOperator::Indirection if is_errno_location(&unary.node.operand.node) => return,
                _ => {}
            },
            Expression::Identifier(identifier) => match identifier.node.name.as_str() {
                "__errno_location" => self.addressed.extend([ERRNO]),
                name => self.hooks.extend(Hook::given_by(name).map(|hook| (name, hook))),
            },
            Expression::StringLiteral(pieces) if pieces.node.iter().any(|piece| piece.contains('%')) => {
                let counts = conversions(literal::text(&pieces.node).as_bytes()) == Err(COUNT_CONVERSION);
                self.hooks.extend(counts.then_some(("%n", Hook::Counting)));
            }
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
