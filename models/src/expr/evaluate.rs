//! The value of an expression in a state, without rounding. This defines what each operation means.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use dashu::base::BitTest;
use dashu::rational::RBig;
use smallvec::SmallVec;

use super::{Expr, Node, Op, Type};
use crate::Diagnostic;

/// A few bytes of text must not ask for a number that fills the memory.
const MOST_BITS: usize = 1 << 20;

const OVERFLOW: &str = "integer overflow: the result does not fit in 32 bits";
const TOO_LONG: &str = "this number has too many digits";

/// A truth value is 0 or 1. An expression of the type [`Type::Real`] may have either kind of value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Int(i32),
    Real(RBig),
}

impl Expr {
    /// Its value where the variables have these `values`. It is propositional.
    pub(crate) fn evaluate(&self, values: &[i32]) -> Result<Value, Diagnostic> {
        let (op, operands) = match &self.node {
            Node::Constant(value) => return Ok(value.clone()),
            Node::Variable(index) => return Ok(Value::Int(values[*index])),
            Node::Query(_) => unreachable!("the expression is propositional"),
            Node::Apply(op, operands) => (*op, operands),
        };
        let holds = |operand: &Self| operand.evaluate(values).map(|it| it.is_true());
        match op {
            Op::And | Op::Or => {
                for operand in operands {
                    if holds(operand)? == (op == Op::Or) {
                        return Ok((op == Op::Or).into());
                    }
                }
                Ok((op == Op::And).into())
            }
            Op::Implies => Ok((!holds(&operands[0])? || holds(&operands[1])?).into()),
            Op::Choose => operands[if holds(&operands[0])? { 1 } else { 2 }].evaluate(values),
            _ => {
                let operands = operands.iter().map(|it| it.evaluate(values));
                let operands: SmallVec<[_; 2]> = operands.collect::<Result<_, _>>()?;
                apply(op, self.ty, &operands).map_err(|cause| Diagnostic::new(cause, self.place))
            }
        }
    }
}

/// An operation that evaluates all of its operands, and whose result has the type `ty`.
pub(crate) fn apply(op: Op, ty: Type, operands: &[Value]) -> Result<Value, &'static str> {
    let rounded = |integer| i32::try_from(integer).map(Value::Int).map_err(|_| OVERFLOW);
    match (op, operands) {
        (Op::Not, [a]) => Ok((!a.is_true()).into()),
        (Op::Provided(_), [holds, value]) if holds.is_true() => Ok(value.clone()),
        (Op::Provided(proviso), _) => Err(proviso.complaint()),
        (Op::Iff, [a, b]) => Ok((a == b).into()),
        (_, [a, b]) if op.is_comparison() => Ok(op.accepts(a.compare(b)).into()),
        (Op::Floor, [a]) => rounded(a.real().floor()),
        (Op::Ceil, [a]) => rounded(a.real().ceil()),
        (Op::Round, [a]) => rounded((&*a.real() + RBig::ONE / RBig::from(2)).floor()),
        (Op::Negate, [a]) => apply(Op::Subtract, ty, &[Value::Int(0), a.clone()]),
        _ => operands[1..].iter().try_fold(operands[0].clone(), |a, b| match (&a, b) {
            (&Value::Int(a), &Value::Int(b)) if ty == Type::Int => of_integers(op, a, b).map(Value::Int),
            _ => of_reals(op, &a.real(), &b.real()).map(Value::Real),
        }),
    }
}

fn of_integers(op: Op, a: i32, b: i32) -> Result<i32, &'static str> {
    let result = match op {
        Op::Add => a.checked_add(b),
        Op::Subtract => a.checked_sub(b),
        Op::Multiply => a.checked_mul(b),
        Op::Min => Some(a.min(b)),
        Op::Max => Some(a.max(b)),
        Op::Power => a.checked_pow(b.try_into().map_err(|_| "the power of an int has a negative exponent")?),
        Op::Modulo if b <= 0 => return Err("the divisor of `mod` is not positive"),
        Op::Modulo => Some(a.rem_euclid(b)),
        _ => unreachable!("{op:?} gives no int"),
    };
    result.ok_or(OVERFLOW)
}

fn of_reals(op: Op, a: &RBig, b: &RBig) -> Result<RBig, &'static str> {
    let result = match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide if b.is_zero() => return Err("division by zero"),
        Op::Divide => a / b,
        Op::Min => a.min(b).clone(),
        Op::Max => a.max(b).clone(),
        Op::Power => power(a, b)?,
        Op::Log => logarithm(a, b)?,
        _ => unreachable!("{op:?} gives no double"),
    };
    if bits(&result) > MOST_BITS { Err(TOO_LONG) } else { Ok(result) }
}

fn bits(number: &RBig) -> usize {
    number.numerator().bit_len().max(number.denominator().bit_len())
}

fn power(base: &RBig, exponent: &RBig) -> Result<RBig, &'static str> {
    if !exponent.is_int() {
        let float = base.to_f64().value().powf(exponent.to_f64().value());
        return RBig::try_from(float).map_err(|_| "this power is not a finite real number");
    }
    let exponent = isize::try_from(exponent.numerator()).map_err(|_| TOO_LONG)?;
    if exponent.unsigned_abs().saturating_mul(bits(base).saturating_sub(1)) > MOST_BITS {
        return Err(TOO_LONG);
    }
    let whole = base.pow(exponent.unsigned_abs() as _);
    if exponent < 0 { of_reals(Op::Divide, &RBig::ONE, &whole) } else { Ok(whole) }
}

/// A whole result is found exactly, so that `ceil(log(125, 5))` is 3.
fn logarithm(number: &RBig, base: &RBig) -> Result<RBig, &'static str> {
    let undefined = "this logarithm is not a finite real number";
    let float = number.to_f64().value().log(base.to_f64().value());
    let near = RBig::try_from(float).ok().filter(|_| !base.is_zero()).ok_or(undefined)?;
    let whole = RBig::from(near.round());
    Ok(if power(base, &whole).is_ok_and(|it| it == *number) { whole } else { near })
}

impl Value {
    pub(crate) fn is_true(&self) -> bool {
        *self != Self::Int(0)
    }

    /// The value of an expression whose type is not [`Type::Real`].
    pub(crate) fn int(&self) -> i32 {
        match self {
            Self::Int(value) => *value,
            Self::Real(_) => unreachable!("the type is int or bool"),
        }
    }

    pub(crate) fn real(&self) -> Cow<'_, RBig> {
        match self {
            Self::Int(value) => Cow::Owned(RBig::from(*value)),
            Self::Real(value) => Cow::Borrowed(value),
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            _ => self.real().cmp(&other.real()),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

/// For messages: a fraction is rounded.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.real().to_f64().value().fmt(formatter)
    }
}
