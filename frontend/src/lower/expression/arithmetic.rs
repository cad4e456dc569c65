//! Arithmetic and comparison of values, with the checks for what C leaves undefined.

use lang_c::ast::{BinaryOperator as C, UnaryOperator};

use crate::cfg::BinaryOp::{
    self, AShr, Add, And, Eq, LShr, Mul, Or, SDiv, SLt, SRem, Shl, Sub, UDiv, ULt, URem, Xor,
};
use crate::cfg::{Expr, Fault, FloatOp, mask};
use crate::lower::bits::{and, below, constant_address, equals, extended, negated, nonzero, or};
use crate::lower::value::{Origin, Value};
use crate::lower::{Lowerer, Result};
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

/// The condition that `a op b` overflows as signed numbers.
fn overflows(op: BinaryOp, a: &Expr, b: &Expr) -> Expr {
    let width = a.width();
    let result = Expr::binary(op, a.clone(), b.clone());
    let differ = |x: &Expr, y: &Expr| Expr::binary(Xor, x.clone(), y.clone());
    let negative = |x| Expr::binary(SLt, x, Expr::Const(0, width));
    let least_by_minus_one =
        |x: &Expr, y: &Expr| and(equals(x.clone(), 1 << (width - 1)), equals(y.clone(), mask(width)));
    match op {
        Add => negative(and(differ(a, &result), differ(b, &result))),
        Sub => negative(and(differ(a, b), differ(a, &result))),
        Mul if width <= 64 => {
            let widen = |x: &Expr| x.clone().sign_resized(2 * width);
            Expr::binary(Eq, Expr::binary(Mul, widen(a), widen(b)), widen(&result)).inverted()
        }
        Mul => {
            let undone = Expr::binary(Eq, Expr::binary(SDiv, result, b.clone()), a.clone());
            or(and(nonzero(b.clone()), undone.inverted()), least_by_minus_one(a, b))
        }
        _ => least_by_minus_one(a, b),
    }
}

impl Lowerer<'_> {
    pub(super) fn unary_arithmetic(&mut self, operator: &UnaryOperator, value: Value) -> Result<Value> {
        match (&value.ty.shape, operator) {
            (Shape::Integer(integer), _) => {
                let ty = integer.promoted();
                let operand = extended(value.expr, integer.signed, ty.width);
                let expr = match operator {
                    UnaryOperator::Complement => operand.inverted(),
                    UnaryOperator::Minus => {
                        if ty.signed && self.checks_undefined() {
                            self.require(equals(operand.clone(), ty.max() + 1).inverted(), Fault::Overflow)?;
                        }
                        negated(operand)
                    }
                    _ => operand,
                };
                Ok(Value::new(expr, ty.into()))
            }
            (Shape::Float(width), UnaryOperator::Minus) => {
                Ok(Value::new(self.float(FloatOp::Neg, vec![value.expr], *width), value.ty))
            }
            (Shape::Float(_) | Shape::Opaque(_), UnaryOperator::Plus) => Ok(value),
            (Shape::Opaque(_), _) => {
                let origin = match value.origin {
                    // A rational has no negative zero.
                    Origin::LongDouble(exact) if !exact.is_zero() => Origin::LongDouble(-exact),
                    _ => Origin::Unknown,
                };
                Ok(Value { origin, ..value })
            }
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
            Shape::Integer(integer) => {
                let origin = self.combine_origins(operator, &a, &b);
                Ok(Value { origin, ..self.integer_arithmetic(operator, integer, a.expr, b.expr)? })
            }
            Shape::Opaque(opaque) if compares(operator) && !ty.is_vector() => {
                let holds = self.unmodelled(&Type::BOOL, opaque.what);
                self.convert(holds, &Type::INT)
            }
            Shape::Opaque(_) => Ok(a),
            _ => self.float_arithmetic(operator, a, b),
        }
    }

    /// Comparing and subtracting addresses, and adding to one, mean the same wherever objects lie.
    fn combine_origins(&mut self, operator: &C, a: &Value, b: &Value) -> Origin {
        match (operator, &a.origin, &b.origin) {
            (_, Origin::Address(_), Origin::Address(_)) if compares(operator) || *operator == C::Minus => {
                self.forgive(a);
                self.forgive(b);
            }
            (C::Equals | C::NotEquals, ..) if b.is_null() => self.forgive(a),
            (C::Plus | C::Minus, origin, Origin::Unknown) | (C::Plus, Origin::Unknown, origin) => {
                return origin.clone();
            }
            _ => {}
        }
        Origin::Unknown
    }

    fn integer_arithmetic(&mut self, operator: &C, ty: Integer, mut a: Expr, mut b: Expr) -> Result<Value> {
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
            _ => return Ok(Value::truth(comparison(operator, by_sign(SLt, ULt), a, b))),
        };
        if matches!(operator, C::Divide | C::Modulo) {
            b = self.graph.share(b);
            self.require(nonzero(b.clone()), Fault::DivisionByZero)?;
        }
        if *operator == C::Divide
            && Expr::binary(by_sign(SRem, URem), a.clone(), b.clone()).as_constant() > Some(0)
        {
            self.frame.truncations += 1;
        }
        if ty.signed && !matches!(op, And | Or | Xor) && self.checks_undefined() {
            (a, b) = (self.graph.share(a), self.graph.share(b));
            self.require(overflows(op, &a, &b).inverted(), Fault::Overflow)?;
        }
        Ok(Value::new(Expr::binary(op, a, b), ty.into()))
    }

    fn shift(
        &mut self,
        operator: &C,
        (a, left): (Expr, Integer),
        (count, right): (Expr, Integer),
    ) -> Result<Value> {
        let ty = left.promoted();
        let count = self.graph.share(extended(count, right.signed, right.promoted().width));
        self.require(below(count.clone(), ty.width.into()), Fault::Shift)?;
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
            return Ok(Value::new(self.float(op, operands, a.ty.width()), a.ty));
        }
        if matches!(operator, C::Greater | C::GreaterOrEqual) {
            operands.reverse();
        }
        let holds = self.float(op, operands, 1);
        Ok(Value::truth(if *operator == C::NotEquals { holds.inverted() } else { holds }))
    }

    fn pointer_arithmetic(&mut self, operator: &C, a: Value, b: Value) -> Result<Value> {
        match (operator, a.ty.pointee(), b.ty.integer()) {
            _ if compares(operator) => {
                let pointer = Type::VOID.pointer();
                let (a, b) = (self.convert(a, &pointer)?.expr, self.convert(b, &pointer)?.expr);
                let (a, b) = relative(a, b);
                Ok(Value::truth(comparison(operator, ULt, a, b)))
            }
            (C::Plus | C::Minus, Some(pointee), Some(index)) => {
                let bytes = Expr::binary(Mul, extended(b.expr, index.signed, 64), self.size_of(pointee)?);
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
                let (a, b) = relative(a.expr, b.expr);
                let bytes = Expr::binary(Sub, a, b);
                // The division is exact, so a shift can do it.
                let count = match size.as_constant().filter(|size| size.is_power_of_two()) {
                    Some(size) => Expr::binary(AShr, bytes, Expr::Const(size.ilog2().into(), 64)),
                    None => Expr::binary(SDiv, bytes, size),
                };
                Ok(Value::new(count, Type::LONG))
            }
            _ => self.fail(format!("the operands `{}` and `{}` do not fit the operator", a.ty, b.ty)),
        }
    }
}

/// The offsets of two constant addresses in one object, and otherwise the addresses.
fn relative(a: Expr, b: Expr) -> (Expr, Expr) {
    match (constant_address(&a), constant_address(&b)) {
        (Some((first, a)), Some((second, b))) if first == second && (a | b) >> 63 == 0 => {
            (Expr::Const(a.into(), 64), Expr::Const(b.into(), 64))
        }
        _ => (a, b),
    }
}
