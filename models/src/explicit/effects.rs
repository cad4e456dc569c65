//! What one command does in a state.
//!
//! That depends just on the bits which its weights, updates and rewards read, and most commands read few. So each
//! thread caches the effects under those bits, and evaluates a command only for bits that it has not met lately.

use std::collections::BTreeSet;
use std::ops::Range;

use dashu::base::Abs;
use dashu::rational::RBig;
use games::NumberId;
use rustc_hash::FxHashSet;

use super::calculator::Calculator;
use super::code::{Amount, Compiler, Evaluator, Fault, Integer};
use super::remarks::{out_of_range, wrong_sum};
use crate::{Expr, Place, system};

/// Probabilities whose sum is within `1 / TOLERANCE` of 1 are taken to have been rounded, and are scaled.
const TOLERANCE: u64 = 1_000_000_000;
/// The cache has `2^CACHE_BITS` entries, and each key has one place among them.
const CACHE_BITS: u32 = 13;
/// The cache is emptied once its effects take so many words.
const MOST_WORDS: usize = 1 << 17;
/// The words of an entry before its key: the index of the command plus 1, and the range of its effects.
const HEADER: usize = 2;

pub(super) struct Command {
    branches: Vec<Branch>,
    /// A mask of the bits that the branches read, for each word of a state.
    reads: Vec<u64>,
    pub(super) has_rates: bool,
    pub(super) place: Place,
}

struct Branch {
    weight: Amount,
    assignments: Vec<Assignment>,
    rewards: Vec<(usize, Amount)>,
}

struct Assignment {
    value: Integer,
    variable: usize,
    place: Place,
}

/// The branches of positive weight that commands have had in recent states.
pub(super) struct Effects {
    pub(super) weights: Vec<NumberId>,
    /// For each effect and each word of a state: the bits that stay, and the bits that are set.
    changes: Vec<[u64; 2]>,
    /// What each earns, in rows of `stride`.
    rewards: Vec<NumberId>,
    stride: usize,
    /// Each entry has a [`HEADER`], and then the bits that its command has read.
    cache: Vec<u64>,
    /// The commands whose probabilities were scaled.
    pub(super) scaled: BTreeSet<usize>,
    tolerated: FxHashSet<NumberId>,
}

pub(crate) fn is_rounded_one(sum: &RBig) -> bool {
    (sum - RBig::ONE).abs() * RBig::from(TOLERANCE) <= RBig::ONE
}

impl Command {
    /// Its branches earn only in the structures whose indices are `needed`.
    pub(super) fn new(
        own: &system::Command,
        needed: &BTreeSet<usize>,
        compiler: &mut Compiler,
        calculator: &mut Calculator,
    ) -> Self {
        let (layout, noun) = (compiler.layout, if own.has_rates { "rate" } else { "probability" });
        let mut reads = vec![0; layout.width];
        let mut note = |expr: &Expr| {
            let fields = expr.variables().into_iter().map(|variable| layout.fields[variable]);
            fields.for_each(|field| reads[field.word as usize] |= field.bits());
        };
        let mut branches = Vec::new();
        for branch in &own.branches {
            let (mut assignments, mut rewards) = (Vec::new(), Vec::new());
            note(&branch.weight);
            for &system::Assignment { variable, ref value, place } in &branch.assignments {
                note(value);
                assignments.push(Assignment { value: compiler.integer(value), variable, place });
            }
            for (index, value) in branch.rewards.iter().filter(|it| needed.contains(&it.0)) {
                note(value);
                rewards.push((*index, compiler.amount(value, "reward", calculator)));
            }
            branches.push(Branch {
                weight: compiler.amount(&branch.weight, noun, calculator),
                assignments,
                rewards,
            });
        }
        Self { branches, reads, has_rates: own.has_rates, place: own.place }
    }

    /// Whether some branch has a reward.
    pub(super) fn earns(&self) -> bool {
        self.branches.iter().any(|it| !it.rewards.is_empty())
    }
}

impl Effects {
    /// For states of `width` words, and rows of `stride` rewards.
    pub(super) fn new(width: usize, stride: usize) -> Self {
        let (weights, changes, rewards, scaled, tolerated) = Default::default();
        let cache = vec![0; (HEADER + width) << CACHE_BITS];
        Self { weights, changes, rewards, stride, cache, scaled, tolerated }
    }

    /// Keeps the memory bounded. The ranges that [`Self::of`] gave before then mean nothing.
    #[inline]
    pub(super) fn make_room(&mut self) {
        if self.changes.len() > MOST_WORDS {
            self.weights.clear();
            self.changes.clear();
            self.rewards.clear();
            self.cache.fill(0);
        }
    }

    /// The effects that the command with this `index` has in `state`.
    #[inline(always)]
    pub(super) fn of(
        &mut self,
        (index, command): (usize, &Command),
        state: &[u64],
        evaluator: &mut Evaluator,
        calculator: &mut Calculator,
    ) -> Result<Range<usize>, Fault> {
        let (name, len) = (index as u64 + 1, HEADER + state.len());
        let key = || state.iter().zip(&command.reads[..state.len()]).map(|(word, mask)| word & mask);
        let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let hash = key().fold(mix(0, name), mix).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let first = (hash >> (u64::BITS - CACHE_BITS)) as usize * len;
        let entry = &self.cache[first..][..len];
        if key().zip(&entry[HEADER..]).fold(entry[0] ^ name, |all, (new, old)| all | new ^ old) == 0 {
            return Ok(entry[1] as u32 as usize..(entry[1] >> 32) as usize);
        }
        let range = self.evaluate((index, command), state, evaluator, calculator)?;
        let entry = [name, (range.end as u64) << 32 | range.start as u64].into_iter().chain(key());
        self.cache[first..].iter_mut().zip(entry).for_each(|(old, new)| *old = new);
        Ok(range)
    }

    /// The words of the state that `effect` makes of `state`.
    #[inline(always)]
    pub(super) fn successor(&self, effect: usize, state: &[u64]) -> impl Iterator<Item = u64> {
        state.iter().zip(self.changes(effect, state.len())).map(|(word, [kept, set])| word & kept | set)
    }

    /// Gives the variables that `effect` assigns their values in `next`.
    #[inline(always)]
    pub(super) fn apply(&self, effect: usize, next: &mut [u64]) {
        let changes = self.changes(effect, next.len());
        next.iter_mut().zip(changes).for_each(|(word, [kept, set])| *word = *word & kept | set);
    }

    #[inline(always)]
    fn changes(&self, effect: usize, width: usize) -> &[[u64; 2]] {
        &self.changes[effect * width..][..width]
    }

    /// The rows of a `range` of effects.
    pub(super) fn rewards(&self, range: Range<usize>) -> &[NumberId] {
        &self.rewards[range.start * self.stride..range.end * self.stride]
    }

    #[inline(never)]
    fn evaluate(
        &mut self,
        (index, command): (usize, &Command),
        state: &[u64],
        evaluator: &mut Evaluator,
        calculator: &mut Calculator,
    ) -> Result<Range<usize>, Fault> {
        let (first, layout) = (self.weights.len(), evaluator.layout);
        for branch in &command.branches {
            let weight = evaluator.amount(&branch.weight, state, calculator)?;
            if weight == NumberId::ZERO {
                continue;
            }
            let effect = self.weights.len();
            self.weights.push(weight);
            self.changes.resize((effect + 1) * state.len(), [u64::MAX, 0]);
            self.rewards.resize((effect + 1) * self.stride, NumberId::ZERO);
            for &Assignment { ref value, variable, place } in &branch.assignments {
                let (value, field) = (evaluator.integer(value, state)?, layout.fields[variable]);
                let variable = &layout.variables[variable];
                if !(variable.low..=variable.high).contains(&value) {
                    return Err(layout.in_state(out_of_range(variable, value, place), state));
                }
                let [kept, set] = &mut self.changes[effect * state.len() + field.word as usize];
                (*kept, *set) = (*kept & !field.bits(), *set & !field.bits() | field.placed(value));
            }
            for (structure, amount) in &branch.rewards {
                self.rewards[effect * self.stride + structure] =
                    evaluator.amount(amount, state, calculator)?;
            }
        }
        let weights = &mut self.weights[first..];
        let sum = if command.has_rates { NumberId::ONE } else { calculator.sum(weights) };
        if sum != NumberId::ONE {
            if !self.tolerated.contains(&sum) {
                let exact = calculator.exact(sum);
                if !is_rounded_one(&exact) {
                    return Err(layout.in_state(wrong_sum(exact, command.place), state));
                }
                self.tolerated.insert(sum);
            }
            self.scaled.insert(index);
            weights.iter_mut().for_each(|weight| *weight = calculator.over(*weight, sum));
        }
        Ok(first..self.weights.len())
    }
}
