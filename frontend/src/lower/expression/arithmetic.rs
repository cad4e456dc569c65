//! Arithmetic and comparison of values, with the checks for what C leaves undefined.

use lang_c::ast::{BinaryOperator as C, UnaryOperator};

use crate::cfg::BinaryOp::{
    self, AShr, Add, And, Eq, LShr, Mul, Or, PLt, SDiv, SLt, SRem, Shl, Sub, UDiv, ULt, URem, Xor,
};
use crate::cfg::{Condition, Expr, Fault, FloatOp, Kind, Op, mask};
use crate::lower::bits::{
    and, base_of, below, constant_address, equals, extended, negated, nonzero, signed_bits,
};
use crate::lower::value::{Origin, Value};
use crate::lower::{Lowerer, Result};
use crate::target::Overflow;
use crate::types::{Integer, Shape, Type};

fn compares(operator: &C) -> bool {
    matches!(operator, C::Equals | C::NotEquals | C::Less | C::Greater | C::LessOrEqual | C::GreaterOrEqual)
}

fn comparison(operator: &C, less: BinaryOp, a: Expr, b: Expr) -> Expr {
    match operator {
        C::Equals => Expr::binary(Eq, a, b),
        C::NotEquals => Expr::binary(Eq, a, b).inverted(),
        C::Less => Expr::binary(less, a, b),
        C::Greater => Expr::binary(less, b, a),
        C::LessOrEqual => Expr::binary(less, b, a).inverted(),
        _ => Expr::binary(less, a, b).inverted(),
    }
}

impl Lowerer<'_> {
    pub(super) fn unary_arithmetic(&mut self, operator: &UnaryOperator, value: Value) -> Result<Value> {
        match (&value.ty.shape, operator) {
            (Shape::Integer(integer), _) => {
                let ty = integer.promoted(&self.target);
                let operand = extended(value.expr, integer.signed, ty.width);
                let expr = match operator {
                    UnaryOperator::Complement => operand.inverted(),
                    UnaryOperator::Minus => self.sum_or_product(Sub, ty, Expr::Const(0, ty.width), operand),
                    _ => operand,
                };
                Ok(Value::new(expr, ty.into()))
            }
            (Shape::Float(width, _), UnaryOperator::Minus) => {
                let origin = match value.origin {
                    // A rational has no negative zero.
                    Origin::LongDouble(exact) if !exact.is_zero() => Origin::LongDouble(-exact),
                    _ => Origin::Unknown,
                };
                Ok(Value { expr: self.float(FloatOp::Neg, vec![value.expr], *width), ty: value.ty, origin })
            }
            (Shape::Float(..), UnaryOperator::Plus) | (Shape::Opaque(_), _) => Ok(value),
            _ => self.fail(format!("the operand `{}` does not fit the operator", value.ty)),
        }
    }

    /// A binary operator that evaluates both its operands and assigns to neither.
    pub(in crate::lower) fn arithmetic(&mut self, operator: &C, a: Value, b: Value) -> Result<Value> {
        if a.ty.pointee().is_some() || b.ty.pointee().is_some() {
            return self.pointer_arithmetic(operator, a, b);
        }
        if let (C::ShiftLeft | C::ShiftRight, Some(left), Some(right)) =
            (operator, a.ty.integer(), b.ty.integer())
        {
            return self.shift(operator, (a.expr, left), (b.expr, right));
        }
        let ty = self.common_type(&a.ty, &b.ty)?;
        let (a, b) = (self.convert(a, &ty)?, self.convert(b, &ty)?);
        match ty.shape {
            Shape::Integer(integer) => self.integer_arithmetic(operator, integer, a.expr, b.expr),
            Shape::Opaque(opaque) if compares(operator) && !ty.is_vector() => {
                let holds = self.unmodelled(&Type::BOOL, opaque.what);
                self.convert(holds, &self.target.int())
            }
            Shape::Opaque(_) => Ok(a),
            _ => self.float_arithmetic(operator, a, b),
        }
    }

    fn integer_arithmetic(&mut self, operator: &C, ty: Integer, a: Expr, b: Expr) -> Result<Value> {
        let by_sign = |signed, unsigned| if ty.signed { signed } else { unsigned };
        let op = match operator {
            C::Plus => Add,
            C::Minus => Sub,
            C::Multiply => Mul,
            C::Divide => by_sign(SDiv, UDiv),
            C::Modulo => by_sign(SRem, URem),
            C::BitwiseAnd => And,
            C::BitwiseOr => Or,
            C::BitwiseXor => Xor,
            _ => return Ok(self.truth(comparison(operator, by_sign(SLt, ULt), a, b))),
        };
        Ok(match op {
            Add | Sub | Mul => Value::new(self.sum_or_product(op, ty, a, b), ty.into()),
            And | Or | Xor => Value::new(Expr::binary(op, a, b), ty.into()),
            _ => self.division(op, ty, a, b),
        })
    }

    /// A formula's arithmetic wraps, and so does that of a constant.
    fn sum_or_product(&mut self, op: BinaryOp, ty: Integer, a: Expr, b: Expr) -> Expr {
        let (x, y) = (signed_bits(&a), signed_bits(&b));
        let fits = if op == Mul { x + y } else { x.max(y) + 1 } <= ty.width;
        let overflow = self.target.dialect.overflow;
        let wraps = !ty.signed
            || overflow == Overflow::Wraps
            || self.frame.unevaluated
            || self.frame.evaluation.is_some();
        if wraps || fits || Expr::overflows(op, &a, &b).as_constant() == Some(0) {
            return Expr::binary(op, a, b);
        }
        if overflow == Overflow::Traps {
            let (a, b) = (self.graph.share(a), self.graph.share(b));
            self.require(Expr::overflows(op, &a, &b).inverted(), Fault::Overflow);
            return Expr::binary(op, a, b);
        }
        self.graph.compute(ty.width, Kind::Integer, |var| Op::Signed(var, op, a, b))
    }

    /// Dividing the least value by -1 traps, so it counts even where overflow wraps.
    fn division(&mut self, op: BinaryOp, ty: Integer, mut a: Expr, b: Expr) -> Value {
        let b = self.graph.share(b);
        self.require(nonzero(b.clone()), Fault::DivisionByZero);
        if ty.signed
            && b.as_constant().is_none_or(|divisor| divisor == mask(ty.width))
            && signed_bits(&a) == ty.width
        {
            a = self.graph.share(a);
            self.require(
                and(equals(a.clone(), ty.max() + 1), equals(b.clone(), u128::MAX)).inverted(),
                Fault::Overflow,
            );
        }
        let remainder = Expr::binary(if ty.signed { SRem } else { URem }, a.clone(), b.clone());
        let value = Value::new(Expr::binary(op, a.clone(), b.clone()), ty.into());
        if matches!(op, SRem | URem) || remainder.as_constant().is_none_or(|remainder| remainder == 0) {
            return value;
        }
        if value.expr.as_constant() != Some(0) {
            self.frame.truncations.push((self.graph.offset, false));
            return value;
        }
        self.exposing_quotient(Value {
            origin: Origin::Quotient(Expr::Binary(op, a.into(), b.into())),
            ..value
        })
    }

    /// A constant such as `1 / 10` stays a division in the CFG, so that a warning can follow it to a coin.
    pub(super) fn exposing_quotient(&mut self, value: Value) -> Value {
        let Origin::Quotient(division) = &value.origin else { return value };
        self.frame.truncations.push((self.graph.offset, true));
        if self.frame.unevaluated { value } else { Value::new(division.clone(), value.ty) }
    }

    fn shift(
        &mut self,
        operator: &C,
        (a, left): (Expr, Integer),
        (count, right): (Expr, Integer),
    ) -> Result<Value> {
        let ty = left.promoted(&self.target);
        let count = self.graph.share(extended(count, right.signed, right.promoted(&self.target).width));
        self.require(below(count.clone(), ty.width.into()), Fault::Shift);
        let op = match operator {
            C::ShiftLeft => Shl,
            _ if ty.signed => AShr,
            _ => LShr,
        };
        Ok(Value::new(
            Expr::binary(op, extended(a, left.signed, ty.width), count.resized(ty.width)),
            ty.into(),
        ))
    }

    fn float_arithmetic(&mut self, operator: &C, a: Value, b: Value) -> Result<Value> {
        let op = match operator {
            C::Plus => FloatOp::Add,
            C::Minus => FloatOp::Sub,
            C::Multiply => FloatOp::Mul,
            C::Divide => FloatOp::Div,
            C::Equals | C::NotEquals => FloatOp::Eq,
            C::Less | C::Greater => FloatOp::Lt,
            C::LessOrEqual | C::GreaterOrEqual => FloatOp::Le,
            _ => return self.fail(format!("the operand `{}` does not fit the operator", a.ty)),
        };
        let mut operands = vec![a.expr, b.expr];
        if !compares(operator) {
            return Ok(Value::new(self.float(op, operands, a.ty.width(&self.target)), a.ty));
        }
        if matches!(operator, C::Greater | C::GreaterOrEqual) {
            operands.reverse();
        }
        let holds = self.float(op, operands, 1);
        Ok(self.truth(if *operator == C::NotEquals { holds.inverted() } else { holds }))
    }

    fn pointer_arithmetic(&mut self, operator: &C, a: Value, b: Value) -> Result<Value> {
        match (operator, a.ty.pointee(), b.ty.integer()) {
            _ if compares(operator) => {
                let pointer = self.target.pointer();
                let (a, b) = (self.convert(a, &pointer)?.expr, self.convert(b, &pointer)?.expr);
                let (a, b) = relative(a, b);
                Ok(self.truth(comparison(operator, PLt, a, b)))
            }
            (C::Plus | C::Minus, Some(pointee), Some(index)) => {
                let bytes =
                    Expr::binary(Mul, extended(b.expr, index.signed, a.expr.width()), self.size_of(pointee)?);
                let origin = match a.origin {
                    Origin::Within(left) if *operator == C::Plus => {
                        Origin::Within(Expr::binary(Sub, left, bytes.clone()))
                    }
                    _ => Origin::Unknown,
                };
                let expr = match operator {
                    C::Plus => Expr::binary(Add, a.expr, bytes),
                    _ if bytes.as_constant().is_some() => Expr::binary(Add, a.expr, negated(bytes)),
                    _ => Expr::binary(Sub, a.expr, bytes),
                };
                Ok(Value { expr, ty: a.ty, origin })
            }
            (C::Plus, None, None) => self.pointer_arithmetic(operator, b, a),
            (C::Minus, Some(pointee), None) if b.ty.pointee().is_some() => {
                let size = self.size_of(pointee)?;
                if base_of(&a.expr).is_none_or(|base| base_of(&b.expr) != Some(base))
                    && a.expr.as_constant().and(b.expr.as_constant()).is_none()
                {
                    self.check(Condition::SameObject(a.expr.clone(), b.expr.clone()));
                }
                let (a, b) = relative(a.expr, b.expr);
                let bytes = Expr::binary(Sub, a, b);
                // The division is exact, so a shift can do it.
                let count = match size.as_constant().filter(|size| size.is_power_of_two()) {
                    Some(size) => Expr::binary(AShr, bytes, self.word(size.ilog2().into())),
                    None => Expr::binary(SDiv, bytes, size),
                };
                Ok(Value::new(count, self.target.difference()))
            }
            _ => self.fail(format!("the operands `{}` and `{}` do not fit the operator", a.ty, b.ty)),
        }
    }
}

/// The offsets of two constant addresses in one object, and otherwise the addresses.
fn relative(a: Expr, b: Expr) -> (Expr, Expr) {
    let width = a.width();
    match (constant_address(&a), constant_address(&b)) {
        (Some((first, a)), Some((second, b))) if first == second && (a | b) >> (width - 1) == 0 => {
            (Expr::Const(a.into(), width), Expr::Const(b.into(), width))
        }
        _ => (a, b),
    }
}
