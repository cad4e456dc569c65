//! Interval arithmetic on rationals of either sign. A truth value that is not known is the range from 0 to 1.

use std::cmp::Ordering;

use dashu::rational::RBig;
use games::{Bounds, Exact, Interval};

use super::{Expr, Node, Op, Type, Value, evaluate};

/// Far more than the relative error of `powf` and `log`.
const SLACK: f64 = 1e-13;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum End {
    MinusInfinity,
    At(RBig),
    Infinity,
}

/// The numbers from `lo` to `hi`, both included. What has no value, such as `1/0`, is [`Range::ALL`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub(crate) lo: End,
    pub(crate) hi: End,
}

impl Expr {
    /// Its values where each variable is between its pair of `bounds`. It is propositional.
    pub(crate) fn range(&self, bounds: &[[i32; 2]]) -> Range {
        match &self.node {
            Node::Constant(value) => Range::from(value),
            Node::Variable(index) => {
                let [lo, hi] = bounds[*index].map(|it| End::At(it.into()));
                Range { lo, hi }
            }
            Node::Query(_) => unreachable!("the expression is propositional"),
            Node::Apply(op, operands) => {
                Range::apply(*op, &operands.iter().map(|it| it.range(bounds)).collect::<Vec<_>>())
            }
        }
    }
}

impl Range {
    pub(crate) const ALL: Self = Self { lo: End::MinusInfinity, hi: End::Infinity };

    pub(crate) fn point(end: End) -> Self {
        Self { lo: end.clone(), hi: end }
    }

    pub(crate) fn of_count(count: usize) -> Self {
        Self::point(End::At(count.into()))
    }

    pub(crate) fn as_point(&self) -> Option<&End> {
        (self.lo == self.hi).then_some(&self.lo)
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        self.as_point().map(|it| *it != End::ZERO)
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    /// The intersection of two ranges that are known to contain the same number.
    pub(crate) fn intersect(self, other: Self) -> Self {
        Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }

    /// Rounded outwards.
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { lower: self.lo.floats().lo, upper: self.hi.floats().hi }
    }

    pub(crate) fn apply(op: Op, operands: &[Self]) -> Self {
        match (op, operands) {
            (Op::Not, [a]) => a.truth().map(|it| !it).into(),
            (Op::Implies, [a, b]) => Self::binary(Op::Or, &Self::apply(Op::Not, std::slice::from_ref(a)), b),
            (Op::Choose, [condition, a, b]) => match condition.truth() {
                Some(holds) => if holds { a } else { b }.clone(),
                None => a.clone().hull(b.clone()),
            },
            (Op::Provided(_), [_, value]) => value.clone(),
            (Op::Negate, [a]) => Self { lo: a.hi.negated(), hi: a.lo.negated() },
            (Op::Floor | Op::Ceil | Op::Round, [a]) => {
                let round = |end: &End| match end {
                    End::At(number) => exactly(op, Type::Int, &[number]),
                    infinite => Self::point(infinite.clone()),
                };
                round(&a.lo).hull(round(&a.hi))
            }
            _ => operands[1..].iter().fold(operands[0].clone(), |a, b| Self::binary(op, &a, b)),
        }
    }

    fn binary(op: Op, a: &Self, b: &Self) -> Self {
        let corners = |at: &dyn Fn(&End, &End) -> Self| {
            at(&a.lo, &b.lo).hull(at(&a.lo, &b.hi)).hull(at(&a.hi, &b.lo)).hull(at(&a.hi, &b.hi))
        };
        match op {
            Op::And | Op::Min => Self { lo: (&a.lo).min(&b.lo).clone(), hi: (&a.hi).min(&b.hi).clone() },
            Op::Or | Op::Max => Self { lo: (&a.lo).max(&b.lo).clone(), hi: (&a.hi).max(&b.hi).clone() },
            Op::Iff => a.compare(Op::Equal, b).into(),
            _ if op.is_comparison() => a.compare(op, b).into(),
            Op::Add => a.lo.plus(&b.lo).hull(a.hi.plus(&b.hi)),
            Op::Subtract => a.lo.plus(&b.hi.negated()).hull(a.hi.plus(&b.lo.negated())),
            Op::Multiply => corners(&End::times),
            Op::Divide if b.lo > End::ZERO || b.hi < End::ZERO => corners(&|a, b| a.times(&b.reciprocal())),
            _ => match (op, a.as_point(), b.as_point()) {
                (Op::Modulo, Some(End::At(a)), Some(End::At(b))) => exactly(op, Type::Int, &[a, b]),
                (Op::Power, _, Some(End::At(exponent))) if exponent.is_int() => a.power(exponent),
                (Op::Power, ..) if a.lo >= End::ZERO => in_floats(a, b, f64::powf),
                (Op::Log, ..) if a.lo >= End::ZERO && b.avoids_bad_bases() => in_floats(a, b, f64::log),
                _ => Self::ALL,
            },
        }
    }

    /// Whether the comparison holds, if that is the same for all numbers of the two ranges.
    pub(crate) fn compare(&self, op: Op, other: &Self) -> Option<bool> {
        let (least, most) = (self.lo.cmp(&other.hi), self.hi.cmp(&other.lo));
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        let mut verdicts =
            orders.into_iter().filter(|it| (least..=most).contains(it)).map(|it| op.accepts(it));
        let first = verdicts.next()?;
        verdicts.all(|it| it == first).then_some(first)
    }

    /// A whole power is monotone on either side of 0.
    fn power(&self, exponent: &RBig) -> Self {
        let at = |end: &End| match end {
            End::At(base) => exactly(Op::Power, Type::Real, &[base, exponent]),
            _ => Self::ALL,
        };
        at(&self.lo).hull(at(&self.hi)).hull(at((&End::ZERO).clamp(&self.lo, &self.hi)))
    }

    fn avoids_bad_bases(&self) -> bool {
        let Bounds { lower, upper } = self.bounds();
        lower > 1.0 || (lower > 0.0 && upper < 1.0)
    }
}

fn exactly(op: Op, ty: Type, operands: &[&RBig]) -> Range {
    let value = |number: &&RBig| match i32::try_from(number.numerator()) {
        Ok(integer) if number.is_int() => Value::Int(integer),
        _ => Value::Real((*number).clone()),
    };
    let operands: Vec<_> = operands.iter().map(value).collect();
    if op == Op::Modulo && operands.iter().any(|it| matches!(it, Value::Real(_))) {
        return Range::ALL;
    }
    evaluate::apply(op, ty, &operands).map_or(Range::ALL, |value| Range::from(&value))
}

/// The `function` is monotone in each operand while the other is fixed.
fn in_floats(a: &Range, b: &Range, function: fn(f64, f64) -> f64) -> Range {
    let (a, b) = (a.bounds(), b.bounds());
    let at = |(x, y): (f64, f64)| {
        let near = function(x.abs(), y);
        let error = near.abs() * SLACK + f64::MIN_POSITIVE;
        match (RBig::try_from(near - error), RBig::try_from(near + error)) {
            (Ok(lo), Ok(hi)) => Range { lo: End::At(lo), hi: End::At(hi) },
            _ => Range::ALL,
        }
    };
    let corners = [(a.lower, b.upper), (a.upper, b.lower), (a.upper, b.upper)];
    corners.into_iter().map(at).fold(at((a.lower, b.lower)), Range::hull)
}

impl End {
    const ZERO: Self = Self::At(RBig::ZERO);

    fn floats(&self) -> Interval {
        match self {
            Self::MinusInfinity => Interval::point(f64::NEG_INFINITY),
            Self::At(number) => Interval::around(number),
            Self::Infinity => Interval::point(f64::INFINITY),
        }
    }

    fn negated(&self) -> Self {
        match self {
            Self::MinusInfinity => Self::Infinity,
            Self::At(number) => Self::At(-number),
            Self::Infinity => Self::MinusInfinity,
        }
    }

    /// The reciprocal of an end that is not 0.
    fn reciprocal(&self) -> Self {
        if let Self::At(number) = self { Self::At(RBig::ONE / number) } else { Self::ZERO }
    }

    fn plus(&self, other: &Self) -> Range {
        match (self, other) {
            (Self::At(a), Self::At(b)) => Range::point(Self::At(a + b)),
            (Self::At(_), infinite) | (infinite, Self::At(_)) => Range::point(infinite.clone()),
            _ => Range::point(self.clone()).hull(Range::point(other.clone())),
        }
    }

    fn times(&self, other: &Self) -> Range {
        match (self, other) {
            (Self::At(a), Self::At(b)) => Range::point(Self::At(a * b)),
            _ if *self == Self::ZERO || *other == Self::ZERO => Range::ALL,
            _ if (*self > Self::ZERO) == (*other > Self::ZERO) => Range::point(Self::Infinity),
            _ => Range::point(Self::MinusInfinity),
        }
    }
}

impl std::fmt::Display for End {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::MinusInfinity => formatter.write_str("-inf"),
            Self::At(number) => number.fmt(formatter),
            Self::Infinity => formatter.write_str("inf"),
        }
    }
}

impl From<Exact> for End {
    fn from(value: Exact) -> Self {
        if let Exact::Finite(number) = value { Self::At(number) } else { Self::Infinity }
    }
}

impl From<Exact> for Range {
    fn from(value: Exact) -> Self {
        Self::point(value.into())
    }
}

impl From<Interval> for Range {
    fn from(Interval { lo, hi }: Interval) -> Self {
        Self { lo: Exact::of_float(lo).into(), hi: Exact::of_float(hi).into() }
    }
}

impl From<&Value> for Range {
    fn from(value: &Value) -> Self {
        Self::point(End::At(value.real().into_owned()))
    }
}

impl From<Option<bool>> for Range {
    fn from(truth: Option<bool>) -> Self {
        let end = |guess| End::At(u8::from(truth.unwrap_or(guess)).into());
        Self { lo: end(false), hi: end(true) }
    }
}
