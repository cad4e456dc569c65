//! Typed values, and the conversions between them.

use dashu::rational::RBig;

use super::bits::{extended, nonzero};

use super::{Lowerer, Result};
use crate::cfg::{
    Choice, Condition, Expr, FloatOp, IfUnknown, Kind, Number, Op, Real, RealRange, Rounding, Width, signed,
};
use crate::types::{Shape, Type};

/// An rvalue. Its expression is as [`Type::width`] says.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) expr: Expr,
    pub(super) ty: Type,
    pub(super) origin: Origin,
}

/// What the source shows about a value.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    Unknown,
    /// It points into a variable or a member, of which so many bytes are left.
    Within(Expr),
    /// It is the 0 that is left of dividing these constants, as in `1 / 10`.
    Quotient(Expr),
    /// It is a `long double` constant, written as this number. `DBL_MAX` is a cast of one.
    LongDouble(RBig),
}

impl Value {
    pub(super) fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty, origin: Origin::Unknown }
    }

    pub(super) fn void() -> Self {
        Self::new(Expr::Const(0, 8), Type::VOID)
    }

    pub(super) fn real(real: Real) -> Self {
        let ty = Shape::float(real.width()).into();
        Self::new(Expr::Real(Box::new(real)), ty)
    }

    /// The number, if this is an integer constant.
    pub(super) fn as_integer(&self) -> Option<i128> {
        let (bits, integer) = (self.expr.as_constant()?, self.ty.integer()?);
        Some(if integer.signed { signed(bits, integer.width) } else { bits as i128 })
    }

    /// Whether this is a null pointer constant.
    pub(super) fn is_null(&self) -> bool {
        self.expr.as_constant() == Some(0)
            && self.ty.pointee().map_or(self.ty.integer().is_some(), Type::is_void)
    }
}

impl Lowerer<'_> {
    /// A size, an offset or an address.
    pub(super) fn word(&self, value: u64) -> Expr {
        Expr::constant(value.into(), self.target.pointer_width())
    }

    pub(super) fn zero(&self, ty: &Type) -> Value {
        match ty.shape {
            Shape::Float(width, _) => {
                Value { ty: ty.unqualified(), ..Value::real(Real::nearest(RBig::ZERO, width)) }
            }
            _ => self.integer(0, ty.unqualified()),
        }
    }

    pub(super) fn integer(&self, bits: u128, ty: Type) -> Value {
        Value::new(Expr::constant(bits, ty.width(&self.target)), ty)
    }

    /// The `int` 1 where the condition holds, and else 0.
    pub(super) fn truth(&self, condition: Expr) -> Value {
        let int = self.target.int();
        Value::new(condition.resized(int.width(&self.target)), int)
    }

    /// A floating-point operation, folded if its operands are constants.
    pub(super) fn float(&mut self, op: FloatOp, operands: Vec<Expr>, width: Width) -> Expr {
        let constant = |operand: &Expr| match operand {
            Expr::Const(bits, width) => Some(Number::Integer(*bits, *width)),
            Expr::Real(real) => Some(Number::Real(Real::clone(real))),
            _ => None,
        };
        let constants: Option<Vec<_>> = operands.iter().map(constant).collect();
        // The compiler itself computes a constant, and rounds after each step unless ISO C tells it otherwise.
        let is_constant = self.frame.unevaluated && !self.target.has_extended_constants();
        let rounding = if is_constant { Rounding::Strict } else { self.target.architecture.rounding };
        match constants.and_then(|constants| op.apply(&constants, width, rounding)) {
            Some(Number::Integer(bits, width)) => Expr::Const(bits, width),
            Some(Number::Real(real)) => Expr::Real(Box::new(real)),
            None => {
                let integer = width == 1 || matches!(op, FloatOp::ToSigned | FloatOp::ToUnsigned);
                let kind = if integer { Kind::Integer } else { Kind::Float };
                self.graph.compute(width, kind, |var| Op::Float(var, op, operands))
            }
        }
    }

    /// The condition that a scalar is not zero.
    pub(super) fn is_true(&mut self, value: Value) -> Result<Expr> {
        Ok(match value.ty.shape {
            Shape::Integer(_) | Shape::Pointer(..) => nonzero(value.expr),
            Shape::Float(..) => {
                self.float(FloatOp::Eq, vec![value.expr, self.zero(&value.ty).expr], 1).inverted()
            }
            Shape::Opaque(opaque) => {
                self.graph.choose(&Type::BOOL, Choice::Unmodelled(opaque.what.into())).resized(1)
            }
            _ => return self.fail(format!("`{}` cannot be a condition", value.ty)),
        })
    }

    /// As by a cast.
    pub(super) fn convert(&mut self, value: Value, to: &Type) -> Result<Value> {
        let (width, ty) = (to.width(&self.target), to.unqualified());
        let mut origin = Origin::Unknown;
        let expr = match (&value.ty.shape, &to.shape) {
            (_, Shape::Void) => {
                return Ok(Value::void());
            }
            _ if to.is_bool() && !value.ty.is_bool() => self.is_true(value)?.resized(width),
            (Shape::Pointer(..), Shape::Pointer(pointee, _)) => {
                if let (Expr::Var(var, _), Some(_)) = (&value.expr, pointee.record().and(pointee.size())) {
                    self.graph.type_allocation(*var, pointee);
                }
                return Ok(Value { ty, ..value });
            }
            (Shape::Integer(from), Shape::Pointer(..)) => extended(value.expr, from.signed, width),
            (Shape::Integer(from), Shape::Integer(_)) => {
                if width == from.width && !matches!(value.origin, Origin::Quotient(_)) {
                    origin = value.origin.clone();
                }
                extended(value.expr, from.signed, width)
            }
            (Shape::Pointer(..), Shape::Integer(_)) => {
                extended(value.expr, self.target.extends_pointers_by_sign(), width)
            }
            (Shape::Integer(from), Shape::Float(..)) => {
                let op = if from.signed { FloatOp::FromSigned } else { FloatOp::FromUnsigned };
                self.float(op, vec![value.expr], width)
            }
            (Shape::Float(..), Shape::Integer(to)) => {
                let range = RealRange::Integer(width, to.signed);
                if !matches!(&value.expr, Expr::Real(real) if real.is_within(range) == Some(true)) {
                    self.check(Condition::Within(value.expr.clone(), range, IfUnknown::Passes));
                }
                let op = if to.signed { FloatOp::ToSigned } else { FloatOp::ToUnsigned };
                self.float(op, vec![value.expr], width)
            }
            (Shape::Float(from, _), Shape::Float(..)) if *from == width => value.expr,
            (Shape::Float(..), Shape::Float(..=64, _)) if let Origin::LongDouble(exact) = value.origin => {
                Value::real(Real::from_long_double(exact, self.target.long_double.digits, width)).expr
            }
            (Shape::Float(..), Shape::Float(..)) => self.float(FloatOp::Convert, vec![value.expr], width),
            (Shape::Integer(_) | Shape::Float(..) | Shape::Opaque(_), Shape::Opaque(_)) => self.zero(to).expr,
            (Shape::Opaque(opaque), Shape::Integer(_) | Shape::Float(..)) => {
                self.graph.choose(to, Choice::Unmodelled(opaque.what.into()))
            }
            // Each file has its own copy of a header's struct.
            (Shape::Record(from), Shape::Record(to)) if from.size() == to.size() => value.expr,
            (Shape::Void, _) => return self.fail("this expression is void, but its value is used"),
            _ => return self.fail(format!("`{}` cannot be converted to `{to}`", value.ty)),
        };
        Ok(Value { expr, ty, origin })
    }

    /// The type to which arithmetic converts both operands.
    pub(super) fn common_type(&self, a: &Type, b: &Type) -> Result<Type> {
        Ok(match (&a.shape, &b.shape) {
            (Shape::Integer(a), Shape::Integer(b)) => a.common(*b, &self.target).into(),
            (Shape::Float(x, m), Shape::Float(y, n)) => Shape::Float(*x.max(y), *m.max(n)).into(),
            (Shape::Opaque(x), Shape::Opaque(y)) if x.size < y.size => b.unqualified(),
            (Shape::Opaque(_), Shape::Integer(_) | Shape::Float(..) | Shape::Opaque(_))
            | (Shape::Float(..), Shape::Integer(_)) => a.unqualified(),
            (Shape::Integer(_) | Shape::Float(..), Shape::Opaque(_))
            | (Shape::Integer(_), Shape::Float(..)) => b.unqualified(),
            _ => return self.fail(format!("the operands `{a}` and `{b}` do not fit the operator")),
        })
    }

    /// A value of any type that the adversary or the abstraction picks.
    pub(super) fn pick(&mut self, ty: &Type, choice: Choice) -> Value {
        let expr = match (&ty.shape, choice) {
            (Shape::Void | Shape::Opaque(_), _) => return self.zero(ty),
            (Shape::Record(_), choice) => {
                let place = super::place::Place::at(self.graph.slot("%picked", ty), ty.clone());
                match choice {
                    Choice::Unmodelled(what) => self.make_unmodelled(&place, &what),
                    _ => self.havoc(&place),
                }
                return Value::new(place.address().expect("a slot is in memory"), ty.unqualified());
            }
            (_, choice) => self.graph.choose(ty, choice),
        };
        Value::new(expr, ty.unqualified())
    }

    pub(super) fn unmodelled(&mut self, ty: &Type, what: impl Into<String>) -> Value {
        self.pick(ty, Choice::Unmodelled(what.into()))
    }
}
