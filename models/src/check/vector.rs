//! What is known of one expression in each of some states.

use games::Interval;
use games::mdp::Values;

use super::backend::Threshold;
use crate::expr::{End, Op, Range, Value};

/// Every variant stands for a range in each state. They differ only in memory and speed.
#[derive(Clone, Debug)]
pub(crate) enum Vector {
    Truths(Vec<Option<bool>>),
    Integers(Vec<i32>),
    Floats(Vec<Interval>),
    Ranges(Vec<Range>),
    /// The same in every state.
    Uniform(Range),
}

impl Vector {
    pub(crate) fn at(&self, index: usize) -> Range {
        match self {
            Self::Truths(truths) => truths[index].into(),
            Self::Integers(integers) => Range::from(&Value::Int(integers[index])),
            Self::Floats(floats) => floats[index].into(),
            Self::Ranges(ranges) => ranges[index].clone(),
            Self::Uniform(range) => range.clone(),
        }
    }

    /// The value of a formula at one place.
    #[inline]
    pub(super) fn truth(&self, index: usize) -> Option<bool> {
        match self {
            Self::Truths(truths) => truths[index],
            Self::Uniform(range) => range.truth(),
            other => other.at(index).truth(),
        }
    }

    /// Whether a formula is true or false at each place.
    pub(super) fn is_decided(&self) -> bool {
        match self {
            Self::Truths(truths) => !truths.contains(&None),
            Self::Integers(_) => true,
            Self::Floats(floats) => floats.iter().all(|it| it.lo == it.hi),
            Self::Ranges(ranges) => ranges.iter().all(|it| it.as_point().is_some()),
            Self::Uniform(range) => range.as_point().is_some(),
        }
    }

    /// The values at these `places`, with 0 for each that is None.
    pub(super) fn gather(&self, places: impl Iterator<Item = Option<usize>>) -> Self {
        match self {
            Self::Truths(truths) => {
                Self::Truths(places.map(|it| it.map_or(Some(false), |it| truths[it])).collect())
            }
            Self::Uniform(range) if *range == Range::of_count(1) => {
                Self::Truths(places.map(|it| Some(it.is_some())).collect())
            }
            _ => Self::Ranges(places.map(|it| it.map_or(Range::of_count(0), |it| self.at(it))).collect()),
        }
    }

    /// Whether the values at two places are the same.
    pub(super) fn is_same(&self, a: usize, b: usize) -> bool {
        match self {
            Self::Truths(truths) => truths[a] == truths[b],
            Self::Integers(integers) => integers[a] == integers[b],
            Self::Floats(floats) => floats[a] == floats[b],
            Self::Ranges(ranges) => ranges[a] == ranges[b],
            Self::Uniform(_) => true,
        }
    }

    /// The `len` values of a formula.
    pub(super) fn into_truths(self, len: usize) -> Vec<Option<bool>> {
        match self {
            Self::Truths(truths) => truths,
            Self::Uniform(range) => vec![range.truth(); len],
            other => (0..len).map(|index| other.at(index).truth()).collect(),
        }
    }

    /// The operation, in each of `len` states.
    pub(super) fn apply(op: Op, operands: Vec<Self>, len: usize) -> Self {
        let at = |index| Range::apply(op, &operands.iter().map(|it| it.at(index)).collect::<Vec<_>>());
        if operands.iter().all(|it| matches!(it, Self::Uniform(_))) {
            Self::Uniform(at(0))
        } else if op.is_logical() {
            let mut operands = operands.into_iter().map(|it| it.into_truths(len));
            let mut result = operands.next().unwrap_or_default();
            if op == Op::Not {
                result.iter_mut().for_each(|truth| *truth = truth.map(|it| !it));
            }
            for operand in operands {
                result.iter_mut().zip(operand).for_each(|(a, b)| *a = connect(op, *a, b));
            }
            Self::Truths(result)
        } else if op.is_comparison() {
            Self::Truths((0..len).map(|index| at(index).truth()).collect())
        } else {
            Self::Ranges((0..len).map(at).collect())
        }
    }

    /// The hull of the two ranges, in each of `len` states.
    pub(super) fn hull(&self, other: &Self, len: usize) -> Self {
        match (self, other) {
            (Self::Floats(a), Self::Floats(b)) => {
                Self::Floats(a.iter().zip(b).map(|(a, b)| a.hull(*b)).collect())
            }
            (Self::Truths(a), Self::Truths(b)) => {
                Self::Truths(a.iter().zip(b).map(|(a, b)| a.filter(|_| a == b)).collect())
            }
            _ => Self::Ranges((0..len).map(|index| self.at(index).hull(other.at(index))).collect()),
        }
    }

    /// Whether each of `len` values of a solver meets the threshold.
    pub(super) fn compare(
        &self,
        Threshold { op, bound, is_qualitative }: Threshold,
        len: usize,
    ) -> Vec<Option<bool>> {
        let (near, exact) = (Interval::around(bound), Range::point(End::At(bound.clone())));
        let [below, above] =
            [std::cmp::Ordering::Less, std::cmp::Ordering::Greater].map(|it| Some(op.accepts(it)));
        let one = |index: usize| match self {
            Self::Floats(floats) if floats[index].hi < near.lo => below,
            Self::Floats(floats) if floats[index].lo > near.hi => above,
            Self::Floats(floats) if is_qualitative && floats[index] == near => {
                Some(op.accepts(std::cmp::Ordering::Equal))
            }
            Self::Floats(_) if is_qualitative => {
                if bound.is_zero() {
                    above
                } else {
                    below
                }
            }
            _ => self.at(index).compare(op, &exact),
        };
        (0..len).map(one).collect()
    }
}

/// Kleene's logic.
fn connect(op: Op, a: Option<bool>, b: Option<bool>) -> Option<bool> {
    match op {
        Op::Implies => connect(Op::Or, a.map(|it| !it), b),
        Op::Iff => Some(a? == b?),
        _ if [a, b].contains(&Some(op == Op::Or)) => Some(op == Op::Or),
        _ => a.and(b),
    }
}

impl From<Values> for Vector {
    fn from(values: Values) -> Self {
        match values {
            Values::Floats(floats) => Self::Floats(floats),
            Values::Exact(values) => Self::Ranges(values.into_iter().map(Range::from).collect()),
        }
    }
}
