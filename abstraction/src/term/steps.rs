//! A monotone function that scales a draw to a range, as the list of its steps. Their lengths are the weights of its values,
//! so no solver has to multiply or divide.

use std::sync::Arc;

use frontend::cfg::{BinaryOp, mask};

use super::{Term, TermId, Terms};
use crate::tuning::MOST_WEIGHTED_VALUES;

/// A step starts within so many keys of where it is expected.
const MOST_DRIFT: usize = 8;

/// The deepest function that is looked into.
const MOST_DEPTH: u8 = 40;

/// From each step to the next, the value moves by one.
pub(crate) struct Steps {
    pub(crate) first_value: u128,
    pub(crate) is_rising: bool,
    /// The first key of each step, and then the number of keys.
    pub(crate) starts: Vec<u64>,
}

impl Steps {
    pub(crate) fn lengths(&self) -> impl ExactSizeIterator<Item = u64> {
        self.starts.windows(2).map(|pair| pair[1] - pair[0])
    }
}

impl Terms {
    /// Whether the term has the form of a last step in scaling: a division, a product without its low bits, or a choice by thresholds.
    pub(crate) fn is_scaling(&self, term: TermId) -> bool {
        match *self.get(term) {
            _ if self.facts(term).depth > MOST_DEPTH => false,
            Term::Extract(whole, 1..) => matches!(self.get(whole), Term::Sum(..)),
            Term::Binary(BinaryOp::UDiv | BinaryOp::SDiv, _, divisor) => self.as_constant(divisor).is_some(),
            Term::Ite(..) => self.width(term) > 1,
            _ => false,
        }
    }

    /// Those of a function of the symbol alone, as that runs from 0 to `greatest`. None unless it is monotone, skips no value,
    /// and has not too many.
    pub(crate) fn steps(&mut self, function: TermId, symbol: TermId, greatest: u128) -> Option<Arc<Steps>> {
        if !self.known_steps.contains_key(&(function, greatest)) {
            let steps = self.find_steps(function, symbol, greatest).map(Arc::new);
            self.known_steps.insert((function, greatest), steps);
        }
        self.known_steps[&(function, greatest)].clone()
    }

    fn find_steps(&self, function: TermId, symbol: TermId, last: u128) -> Option<Steps> {
        let keys = u64::try_from(last).ok()?.checked_add(1)?;
        let [first_value, last_value] =
            self.number(function, false, symbol, [0, last])?.map(|it| u128::try_from(it).ok());
        let (first_value, last_value) = (first_value?, last_value?);
        let top = Some(first_value.abs_diff(last_value)).filter(|&it| it < MOST_WEIGHTED_VALUES)?;
        let (mut starts, stride) = (vec![0], last / (top + 1));
        for value in 0..top {
            let is_past = |key| key > last || self.at(function, key).abs_diff(first_value) > value;
            let from = u128::from(starts[starts.len() - 1]);
            starts.push(Some(end_of_step(is_past, from, stride, last)).filter(|&next| next > from)? as u64);
        }
        starts.push(keys);
        Some(Steps { first_value, is_rising: first_value <= last_value, starts })
    }

    /// The value of a term that [`Self::number`] has found to be monotone in its one symbol.
    fn at(&self, term: TermId, key: u128) -> u128 {
        let bits = match *self.get(term) {
            Term::Symbol(_) => key,
            Term::Const(bits) => bits,
            Term::Extract(whole, from) => self.at(whole, key) >> from,
            Term::Not(inner) => !self.at(inner, key),
            Term::Repeat(bit) => self.at(bit, key).wrapping_neg(),
            Term::Sum(constant, ref summands) => summands
                .iter()
                .fold(constant, |sum, &(it, factor)| sum.wrapping_add(self.at(it, key).wrapping_mul(factor))),
            Term::Concat(ref parts) => {
                parts.iter().rev().fold(0, |high, &part| high << self.width(part) | self.at(part, key))
            }
            Term::Binary(op, a, b) => op.apply(self.at(a, key), self.at(b, key), self.width(a)),
            Term::Ite(condition, a, b) => self.at(if self.at(condition, key) == 1 { a } else { b }, key),
            Term::Opaque(_) => unreachable!("no such term is found to be monotone"),
        };
        bits & mask(self.width(term))
    }
}

/// The least key from `from` on that `is_past`, as `last + 1` is. It is likely to be a `stride` ahead.
pub(crate) fn end_of_step(is_past: impl Fn(u128) -> bool, from: u128, stride: u128, last: u128) -> u128 {
    let (mut low, mut high) = (from, last + 1);
    let mut probe = from + stride;
    for tries in 0.. {
        if low == high {
            break;
        } else if tries > MOST_DRIFT || !(low..high).contains(&probe) {
            probe = low + (high - low) / 2;
        }
        if is_past(probe) {
            (high, probe) = (probe, probe.saturating_sub(1));
        } else {
            (low, probe) = (probe + 1, probe + 1);
        }
    }
    low
}
