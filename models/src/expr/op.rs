//! Operations, and their types.

use std::cmp::Ordering;
use std::fmt;

use super::Expr;
use crate::{Diagnostic, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Type {
    Bool,
    /// Of 32 bits. Overflow is an error.
    Int,
    /// A rational.
    Real,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Not,
    /// Like `Or`, `Add`, `Multiply`, `Min` and `Max`, it takes any number of operands.
    And,
    Or,
    Implies,
    Iff,
    /// `?:`
    Choose,
    Equal,
    Unequal,
    Less,
    AtMost,
    AtLeast,
    Greater,
    Negate,
    Add,
    Subtract,
    Multiply,
    /// Real, even of integers.
    Divide,
    Min,
    Max,
    Floor,
    Ceil,
    /// Halves go up.
    Round,
    Power,
    /// Never negative.
    Modulo,
    /// Of the first operand, to the base of the second.
    Log,
    /// The second operand, which has no value unless the first holds.
    Provided(Proviso),
}

/// What must hold for an expression of a JANI model to have a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proviso {
    IndexInRange,
    AssignmentsAgree,
    ProbabilitiesSumToOne,
}

impl Proviso {
    pub(super) fn complaint(self) -> &'static str {
        match self {
            Self::ProbabilitiesSumToOne => "the probabilities of this edge do not sum to 1",
            Self::IndexInRange => "this index is outside the array",
            Self::AssignmentsAgree => {
                "another assignment gives this variable a different value at the same moment"
            }
        }
    }
}

impl Op {
    pub(crate) fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Equal | Self::Unequal | Self::Less | Self::AtMost | Self::AtLeast | Self::Greater
        )
    }

    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::Not | Self::And | Self::Or | Self::Implies | Self::Iff)
    }

    /// Whether a comparison holds of operands that are in this `order`.
    #[inline]
    pub(crate) fn accepts(self, order: Ordering) -> bool {
        match order {
            Ordering::Less => matches!(self, Self::Unequal | Self::Less | Self::AtMost),
            Ordering::Equal => matches!(self, Self::Equal | Self::AtMost | Self::AtLeast),
            Ordering::Greater => matches!(self, Self::Unequal | Self::Greater | Self::AtLeast),
        }
    }

    /// There are as many `operands` as it takes.
    pub(super) fn result_type(self, operands: &[Expr]) -> Result<Type, Diagnostic> {
        let all = |operands: &[Expr], wanted: Type| {
            operands.iter().try_for_each(|it| wanted.admit(it.ty, it.place))?;
            Ok(operands.iter().map(|it| it.ty).max().unwrap_or(wanted))
        };
        let alike = |operands: &[Expr]| {
            all(operands, if operands[0].ty == Type::Bool { Type::Bool } else { Type::Real })
        };
        match self {
            _ if self.is_logical() => all(operands, Type::Bool),
            Self::Choose => all(&operands[..1], Type::Bool).and(alike(&operands[1..])),
            Self::Provided(_) => Ok(operands[1].ty),
            Self::Equal | Self::Unequal => alike(operands).and(Ok(Type::Bool)),
            _ if self.is_comparison() => all(operands, Type::Real).and(Ok(Type::Bool)),
            Self::Divide | Self::Log => all(operands, Type::Real).and(Ok(Type::Real)),
            Self::Floor | Self::Ceil | Self::Round => all(operands, Type::Real).and(Ok(Type::Int)),
            Self::Modulo => all(operands, Type::Int),
            _ => all(operands, Type::Real),
        }
    }
}

impl Type {
    /// Refuses an expression of the type `found` where one of this type is wanted.
    pub(crate) fn admit(self, found: Self, place: Place) -> Result<(), Diagnostic> {
        let hint = match (self, found) {
            (Self::Real, Self::Int) => return Ok(()),
            _ if self == found => return Ok(()),
            (Self::Bool, _) => "compare it with something, as in `x > 0`",
            (_, Self::Bool) => "turn it into a number, as in `(b ? 1 : 0)`",
            _ => "round it with `floor`, `ceil` or `round`; `/` gives a double even of two integers",
        };
        let wanted = if self == Self::Real { "a number".to_owned() } else { self.to_string() };
        Err(Diagnostic::new(format!("expected {wanted}, but this is {found}"), place).hint(hint))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Bool => "a bool",
            Self::Int => "an int",
            Self::Real => "a double",
        })
    }
}
