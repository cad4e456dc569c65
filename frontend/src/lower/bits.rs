//! Shorthands for building and inspecting expressions.

use crate::cfg::BinaryOp::{Add, And, Eq, Or, Sub, ULt};
use crate::cfg::{Base, Expr, Var, Width};

pub(super) const TRUE: Expr = Expr::Const(1, 1);
pub(super) const FALSE: Expr = Expr::Const(0, 1);

pub(super) fn offset(address: Expr, bytes: u64) -> Expr {
    let bytes = Expr::constant(bytes.into(), address.width());
    Expr::binary(Add, address, bytes)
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

pub(super) fn nonzero(a: Expr) -> Expr {
    match a {
        Expr::Address(_, _) => TRUE,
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
        Expr::Address(base, _) => Some(*base),
        Expr::Binary(Add | Sub, start, _) => base_of(start),
        _ => None,
    }
}

/// The object and the offset of a constant address.
pub(super) fn constant_address(address: &Expr) -> Option<(Base, u64)> {
    match address {
        Expr::Address(base, _) => Some((*base, 0)),
        Expr::Binary(Add, start, bytes) => match **start {
            Expr::Address(base, _) => Some((base, bytes.as_constant()? as u64)),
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

/// How many bits hold the expression's value as a signed number, as far as its form shows.
pub(super) fn signed_bits(expr: &Expr) -> Width {
    match expr {
        &Expr::Const(bits, width) => {
            let value = crate::cfg::signed(bits, width);
            129 - if value < 0 { value.leading_ones() } else { value.leading_zeros() }
        }
        Expr::Resize(inner, width) if inner.width() < *width => inner.width() + 1,
        Expr::SignExtend(inner, _) => signed_bits(inner),
        Expr::Binary(And, _, mask)
            if mask.as_constant().is_some_and(|bits| bits >> (mask.width() - 1) == 0) =>
        {
            signed_bits(mask)
        }
        Expr::Binary(Add | Sub, a, b) => (signed_bits(a).max(signed_bits(b)) + 1).min(a.width()),
        _ => expr.width(),
    }
}
