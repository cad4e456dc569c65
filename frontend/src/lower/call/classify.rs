//! The built-in functions behind `isless`, `isnan`, `fpclassify` and their kin, in terms of comparisons.

use lang_c::ast::BinaryOperator as C;

use crate::cfg::{BinaryOp, Expr, Real};
use crate::lower::bits::{and, nonzero, or};
use crate::lower::expression::Syntax;
use crate::lower::value::Value;
use crate::lower::{Lowerer, Result};
use crate::types::Shape;

fn double(number: f64) -> Value {
    Value::real(Real::from_bits(number.to_bits(), 64))
}

impl<'a> Lowerer<'a> {
    /// The result, if `__builtin_{name}` compares or classifies and these are its arguments.
    pub(super) fn classify(&mut self, name: &str, arguments: &'a [Syntax]) -> Result<Option<Value>> {
        let count = match name {
            "isnan" | "isinf" | "isinf_sign" | "isfinite" | "isnormal" => 1,
            "isless" | "islessequal" | "isgreater" | "isgreaterequal" | "islessgreater" | "isunordered" => 2,
            "fpclassify" => 6,
            _ => return Ok(None),
        };
        if arguments.len() != count {
            return Err(self.wrong_count(&format!("`{name}`"), count, arguments.len()));
        }
        let values = self.arguments(name, None, arguments)?;
        let (x, last) = (&values[0], &values[count - 1]);
        let holds = match name {
            "isless" => self.holds(x, &C::Less, last)?,
            "islessequal" => self.holds(x, &C::LessOrEqual, last)?,
            "isgreater" => self.holds(x, &C::Greater, last)?,
            "isgreaterequal" => self.holds(x, &C::GreaterOrEqual, last)?,
            "islessgreater" => or(self.holds(x, &C::Less, last)?, self.holds(x, &C::Greater, last)?),
            "isunordered" => or(self.is_nan(x)?, self.is_nan(last)?),
            "isnan" => self.is_nan(x)?,
            _ if !matches!(last.ty.shape, Shape::Float(..=64, _)) => {
                return Ok(Some(self.unmodelled(&self.target.int(), format!("`{name}`"))));
            }
            "isfinite" => self.is_smaller(x, f64::INFINITY)?,
            "isnormal" => and(self.is_smaller(x, f64::INFINITY)?, self.is_tiny(x)?.inverted()),
            "fpclassify" => return self.class(&values).map(Some),
            _ => {
                let above = self.holds(x, &C::Equals, &double(f64::INFINITY))?;
                let below = self.holds(x, &C::Equals, &double(f64::NEG_INFINITY))?;
                if name == "isinf_sign" {
                    let sign = Expr::binary(BinaryOp::Sub, self.truth(above).expr, self.truth(below).expr);
                    return Ok(Some(Value::new(sign, self.target.int())));
                }
                or(above, below)
            }
        };
        Ok(Some(self.truth(holds)))
    }

    /// The values are the results for NaN, infinite, normal, subnormal and zero, and then the number.
    fn class(&mut self, values: &[Value]) -> Result<Value> {
        let x = &values[5];
        let tests = [
            (self.is_smaller(x, f64::INFINITY)?, 2),
            (self.is_tiny(x)?, 3),
            (self.holds(x, &C::Equals, &double(0.0))?, 4),
            (self.is_nan(x)?, 0),
        ];
        let mut class = self.convert(values[1].clone(), &self.target.int())?.expr;
        for (holds, index) in tests {
            class = Expr::ite(holds, self.convert(values[index].clone(), &self.target.int())?.expr, class);
        }
        Ok(Value::new(class, self.target.int()))
    }

    fn holds(&mut self, a: &Value, operator: &C, b: &Value) -> Result<Expr> {
        Ok(nonzero(self.arithmetic(operator, a.clone(), b.clone())?.expr))
    }

    fn is_nan(&mut self, x: &Value) -> Result<Expr> {
        self.holds(x, &C::NotEquals, x)
    }

    /// Whether `|x| < bound`.
    fn is_smaller(&mut self, x: &Value, bound: f64) -> Result<Expr> {
        Ok(and(self.holds(x, &C::Less, &double(bound))?, self.holds(x, &C::Greater, &double(-bound))?))
    }

    /// Whether it is zero or subnormal.
    fn is_tiny(&mut self, x: &Value) -> Result<Expr> {
        self.is_smaller(
            x,
            if x.ty.width(&self.target) == 32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE },
        )
    }
}
