//! Shorthands for building and inspecting expressions.

use dashu::rational::RBig;

use crate::cfg::BinaryOp::{Add, And, Eq, Or, Sub, ULt};
use crate::cfg::{Base, Expr, Real, Var, Width};

pub(super) const TRUE: Expr = Expr::Const(1, 1);
pub(super) const FALSE: Expr = Expr::Const(0, 1);

/// A size, an offset or an address.
pub(super) fn word(value: u64) -> Expr {
    Expr::Const(value.into(), 64)
}

/// The `double` that is written as this number.
pub(super) fn double(number: RBig) -> Expr {
    Expr::Real(Box::new(Real::nearest(number, 64)))
}

pub(super) fn offset(address: Expr, bytes: u64) -> Expr {
    Expr::binary(Add, address, word(bytes))
}

pub(super) fn and(a: Expr, b: Expr) -> Expr {
    Expr::binary(And, a, b)
}

pub(super) fn or(a: Expr, b: Expr) -> Expr {
    Expr::binary(Or, a, b)
}

pub(super) fn equals(a: Expr, bits: u128) -> Expr {
    let constant = Expr::constant(bits, a.width());
    Expr::binary(Eq, a, constant)
}

/// `a < bound`, unsigned.
pub(super) fn below(a: Expr, bound: u128) -> Expr {
    let constant = Expr::constant(bound, a.width());
    Expr::binary(ULt, a, constant)
}

/// `a <= b`, unsigned.
pub(super) fn at_most(a: Expr, b: Expr) -> Expr {
    Expr::binary(ULt, b, a).inverted()
}

pub(super) fn nonzero(a: Expr) -> Expr {
    match a {
        Expr::Address(_) => TRUE,
        Expr::Resize(inner, width) | Expr::SignExtend(inner, width) if inner.width() < width => {
            nonzero(*inner)
        }
        _ if a.width() == 1 => a,
        _ => equals(a, 0).inverted(),
    }
}

pub(super) fn negated(a: Expr) -> Expr {
    Expr::binary(Sub, Expr::Const(0, a.width()), a)
}

pub(super) fn extended(a: Expr, signed: bool, width: Width) -> Expr {
    if signed { a.sign_resized(width) } else { a.resized(width) }
}

/// The object that an address visibly points into.
pub(super) fn base_of(address: &Expr) -> Option<Base> {
    match address {
        Expr::Address(base) => Some(*base),
        Expr::Binary(Add | Sub, start, _) => base_of(start),
        _ => None,
    }
}

/// The object and the offset of a constant address.
pub(super) fn constant_address(address: &Expr) -> Option<(Base, u64)> {
    match address {
        Expr::Address(base) => Some((*base, 0)),
        Expr::Binary(Add, start, bytes) => match **start {
            Expr::Address(base) => Some((base, bytes.as_constant()? as u64)),
            _ => None,
        },
        _ => None,
    }
}

/// Whether the expression reads a variable that passes the test.
pub(super) fn reads(expr: &Expr, test: impl Fn(Var) -> bool) -> bool {
    let mut found = false;
    expr.for_each_var(&mut |var| found |= test(var));
    found
}
