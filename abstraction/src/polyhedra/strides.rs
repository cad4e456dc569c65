//! Guesses of the strides of symbols, by the domain of congruences (Granger).
//!
//! A pointer that is below the end of an array of `int` is a whole `int` below it, which polyhedra see just if they count
//! in elements. The guesses pay no heed to words that wrap around, so the analysis checks each of them.

use dashu::base::{DivEuclid, Gcd, RemEuclid, UnsignedAbs};
use dashu::integer::{IBig, UBig};
use frontend::cfg::{BinaryOp, signed};
use games::polyhedra::Affine;
use rustc_hash::FxHashMap;

use crate::flow::Flow;
use crate::state::{Machine, SymbolicId, Target};
use crate::term::{Term, TermId, Terms};
use crate::tuning::MOST_AFFINE_DEPTH;

/// A test of more low bits than this allows is one of a narrower value.
const MOST_TESTED_STEP: u128 = 128;

/// The numbers `step * k + start`, for all integers `k`.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Stride {
    pub(super) step: IBig,
    pub(super) start: IBig,
}

impl Stride {
    pub(super) const ANY: Self = Self { step: IBig::ONE, start: IBig::ZERO };

    /// The number for a `k`.
    pub(super) fn number(&self, count: Affine) -> Affine {
        count * &self.step + self.start.clone()
    }

    /// The least and the greatest `k` whose numbers are in the range.
    pub(super) fn counts(&self, [least, greatest]: [IBig; 2]) -> [IBig; 2] {
        [-(&self.start - least).div_euclid(&self.step), (greatest - &self.start).div_euclid(&self.step)]
    }

    /// `k` as an expression in C.
    pub(super) fn phrase(&self, name: &str) -> String {
        match (self.step.is_one(), self.start.is_zero()) {
            (true, _) => name.into(),
            (_, true) => format!("{name} / {}", self.step),
            _ => format!("({name} - {}) / {}", self.start, self.step),
        }
    }

    fn constant(start: IBig) -> Self {
        Self { step: IBig::ZERO, start }
    }

    /// The one with that start, and the greatest step that divides all of `steps`.
    fn with_steps(start: IBig, steps: [&IBig; 2]) -> Self {
        let steps = steps.into_iter().filter(|it| !it.is_zero()).map(UnsignedAbs::unsigned_abs);
        let step = IBig::from(steps.reduce(|a, b| a.gcd(b)).unwrap_or(UBig::ZERO));
        Self { start: if step.is_zero() { start } else { start.rem_euclid(&step).into() }, step }
    }

    fn joined(&self, other: &Self) -> Self {
        let both = Self::with_steps(IBig::ZERO, [&self.step, &other.step]);
        Self::with_steps(self.start.clone(), [&both.step, &(&self.start - &other.start)])
    }

    /// That of `self + factor * other`.
    fn plus(&self, factor: IBig, other: &Self) -> Self {
        Self::with_steps(&self.start + &factor * &other.start, [&self.step, &(factor * &other.step)])
    }

    /// `symbols` has those of the old ones.
    fn of(terms: &Terms, term: TermId, symbols: &[Self]) -> Self {
        let integer = |bits| IBig::from(signed(bits, terms.width(term)));
        match *terms.get(term) {
            _ if terms.facts(term).depth > MOST_AFFINE_DEPTH => Self::ANY,
            Term::Const(bits) => Self::constant(integer(bits)),
            Term::Symbol(_) if let Some(index) = terms.old_index(term) => symbols[index].clone(),
            Term::Sum(constant, ref summands) => {
                let add =
                    |sum: Self, &(it, factor): &_| sum.plus(integer(factor), &Self::of(terms, it, symbols));
                summands.iter().fold(Self::constant(integer(constant)), add)
            }
            Term::Concat(ref parts) if terms.as_constant(parts[0]) == Some(0) => {
                Self { step: IBig::ONE << terms.width(parts[0]) as usize, start: IBig::ZERO }
            }
            Term::Concat(ref parts)
                if let [low, high] = parts[..]
                    && terms.as_constant(high) == Some(0) =>
            {
                Self::of(terms, low, symbols)
            }
            _ => Self::ANY,
        }
    }
}

/// The quotient, rounded down, if the positive divisor divides each factor.
pub(super) fn divided(dividend: &Affine, divisor: &IBig) -> Option<Affine> {
    dividend.factors().try_fold(
        Affine::constant(dividend.offset().div_euclid(divisor)),
        |sum, (index, factor)| {
            (factor % divisor).is_zero().then(|| sum + Affine::variable(index) * &(factor / divisor))
        },
    )
}

/// If the condition having that value gives the remainder of an old symbol, the index and the stride of that.
fn tested(terms: &Terms, condition: TermId, holds: bool) -> Option<(usize, Stride)> {
    let (remainder, start) = match *terms.get(condition) {
        Term::Not(inner) => return tested(terms, inner, !holds),
        Term::Binary(BinaryOp::Eq, remainder, start) if holds => (remainder, terms.as_constant(start)?),
        Term::Binary(BinaryOp::Eq, _, start) if terms.as_constant(start) == Some(0) => {
            return tested(terms, condition, true)
                .filter(|it| it.1.step == 2.into())
                .map(|(index, even)| (index, Stride { start: IBig::ONE, ..even }));
        }
        _ => (condition, holds.into()),
    };
    let (symbol, step) = match *terms.get(remainder) {
        Term::Binary(BinaryOp::URem | BinaryOp::SRem, symbol, step) => (symbol, terms.as_constant(step)?),
        Term::Extract(symbol, 0) => (symbol, 1 << terms.width(remainder)),
        _ => return None,
    };
    Some((terms.old_index(symbol)?, Stride { step: step.into(), start: start.into() }))
        .filter(|_| start < step && step <= MOST_TESTED_STEP)
}

/// For each state, a stride with a positive step for each of its symbols.
pub(super) fn guess(flow: &Flow, machine: &Machine) -> FxHashMap<SymbolicId, Vec<Stride>> {
    let (mut strides, mut open) = (FxHashMap::<_, Vec<Stride>>::default(), vec![(vec![], flow.start)]);
    while let Some((before, edge)) = open.pop() {
        let Target::State(target) = edge.target else { continue };
        let definitions = machine.update(edge.update).definitions.iter();
        let mut after =
            Vec::from_iter(definitions.map(|&it| Stride::of(&machine.interpreter.terms, it, &before)));
        if let Some(known) = strides.get(&target) {
            after = known.iter().zip(&after).map(|(known, new)| known.joined(new)).collect();
        }
        if strides.insert(target, after.clone()).as_ref() != Some(&after) {
            let location = &flow.locations[&target];
            for (answer, &edge) in location.edges.iter().enumerate() {
                let mut known = after.clone();
                if let Some((index, stride)) =
                    location.condition.and_then(|it| tested(&machine.interpreter.terms, it, answer == 1))
                {
                    let both = known[index].joined(&stride);
                    if both == known[index] {
                        known[index] = stride;
                    } else if both.step != stride.step
                        && known[index].step.clone() % &stride.step == IBig::ZERO
                    {
                        // No value that has come so far takes this edge.
                        continue;
                    }
                }
                open.push((known, edge));
            }
        }
    }
    strides.values_mut().flatten().filter(|it| it.step.is_zero()).for_each(|it| *it = Stride::ANY);
    strides
}
