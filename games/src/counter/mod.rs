//! Probabilistic one-counter automata, solved in a time that grows with the logarithm of the counter's range.
//!
//! An [`Automaton`] has finitely many *modes*, and a counter whose value is the *level*. Its rules are the same
//! throughout each of a few [`Piece`]s of the levels. A run starts in mode 0, and ends in an *outcome*.
//!
//! - `segment`: what becomes of a run in a range of levels. Two ranges are joined by eliminating the states between
//!   them, so a piece takes a few doublings. For a counter that moves one way that is squaring a matrix, and for a
//!   random walk it is cyclic reduction.
//! - `sweep`: the same, level by level, where probabilities depend on the level.
//! - `extremes`: the best and the worst level to start at, by branch and bound.
//! - `choices`: bounds where the adversary picks in every turn, by the ratios of Collatz and Wielandt.
//!
//! Nothing is subtracted in an elimination, so its relative error has an a-priori bound (O'Cinneide, 1993). That grows
//! with the number of levels, which is why the floats have 128 bits.

mod choices;
mod extremes;
mod row;
mod segment;
mod sweep;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use dashu::rational::RBig;

use self::row::{Row, Target};
use self::segment::Segments;
use crate::arithmetic::{Scalar, Wide};
use crate::{Interrupt, NumberId, Numbers, self_check};

/// The outcome of a run that goes on for ever, and in the end earns nothing.
pub const ENDLESS: usize = 0;
/// That of one which earns without end.
pub const EARNS_FOR_EVER: usize = 1;
/// That of one which is too unlikely to be followed.
pub const NEGLECTED: usize = 2;
/// The number of the first outcome that an automaton may name.
pub const FIRST_OUTCOME: usize = 3;
/// The most that a transition adds to the level, or takes from it.
pub const MOST_STEP: i32 = 32;

/// A result with a greater relative error is of no use.
const MOST_ERROR: f64 = 1e-9;
/// A probability below 2 to this power is reported as lying between 0 and twice that power.
const LEAST_EXPONENT: i64 = -2000;

/// A probability or a reward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight(Wide);

/// Where a transition leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// To a mode, with this added to the level.
    Mode(usize, i32),
    /// The run ends.
    Outcome(usize),
}

/// One of the ways out of a mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    /// It is 1 for each option of a choice.
    pub probability: Weight,
    /// What it earns.
    pub reward: Weight,
    /// Where it leads.
    pub next: Next,
}

/// What happens in a mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Whether the adversary picks the transition.
    pub is_choice: bool,
    /// At least one.
    pub transitions: Vec<Transition>,
}

/// Levels whose rules repeat.
#[derive(Clone, Debug)]
pub struct Piece {
    /// They are not empty.
    pub levels: Range<i128>,
    /// One period, from the first level on: so many levels in a row, with the rule of each mode there.
    pub phases: Vec<(i128, Vec<Rule>)>,
    /// If probabilities change along the piece, the rules at its last level. It then has one phase, with those at its
    /// first level, and the probabilities are linear in between.
    pub last: Option<Vec<Rule>>,
}

/// A probabilistic one-counter automaton.
#[derive(Clone, Debug)]
pub struct Automaton {
    /// In ascending order, with no gap. No transition leads out of them.
    pub pieces: Vec<Piece>,
    /// How many outcomes there are, with those before [`FIRST_OUTCOME`].
    pub outcomes: usize,
    /// The relative error of its weights, beyond that of rounding each once.
    pub error: f64,
    /// Whether a run may count as [`NEGLECTED`] where it takes a most unlikely way. That keeps matrices sparse.
    pub neglects: bool,
}

/// The chance of each outcome, and the expected reward until then.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// A chance is zero just if the outcome is impossible.
    pub chances: Vec<Weight>,
    /// The expected reward. It means nothing if a run may earn for ever.
    pub reward: Weight,
    /// The relative error of each number.
    pub error: f64,
    /// The levels at which a run may be.
    pub levels: Range<i128>,
}

/// Bounds on a [`Distribution`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    /// The least and the greatest chance of each outcome.
    pub chances: Vec<[RBig; 2]>,
    /// The same for the expected reward.
    pub reward: [RBig; 2],
}

/// Answers questions about one automaton. Each fails if it would take too much work, or lose too much precision.
pub struct Solver<'a> {
    segments: Segments<'a>,
}

impl Weight {
    /// Nothing.
    pub const ZERO: Self = Self(Wide::ZERO);
    /// Certainty.
    pub const ONE: Self = Self(Wide::ONE);

    /// A number of the table.
    pub fn of(numbers: &Numbers, id: NumberId) -> Self {
        Self::of_rational(numbers.exact(id))
    }

    /// The nearest weight.
    pub fn of_rational(number: &RBig) -> Self {
        Self(Wide::of_rational(number))
    }

    /// A float that is not below it.
    pub fn up(self) -> f64 {
        self.0.enclosure().hi
    }

    fn enclosed(self, error: f64) -> [RBig; 2] {
        let least = Wide::ONE.scaled(LEAST_EXPONENT);
        if self.0 != Wide::ZERO && self.0 < least {
            return [RBig::ZERO, least.scaled(1).rational()];
        }
        // A power of two keeps the fractions short. It also covers all that `row` raises to its least weight.
        let error = Wide::ONE.scaled(error.log2().ceil().max(-100.0) as i64 + 1).rational();
        let value = self.0.rational();
        [&value * (RBig::ONE - &error), value * (RBig::ONE + error)]
    }
}

impl Distribution {
    /// Rational bounds on it.
    pub fn enclosure(&self) -> Enclosure {
        Enclosure {
            chances: self.chances.iter().map(|chance| chance.enclosed(self.error)).collect(),
            reward: self.reward.enclosed(self.error),
        }
    }
}

impl Automaton {
    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.pieces.iter().flat_map(|piece| &piece.phases).flat_map(|(_, rules)| rules)
    }

    /// Whether the adversary has a say in any mode.
    pub fn has_choices(&self) -> bool {
        self.rules().any(|rule| rule.is_choice)
    }

    fn steps(&self) -> impl Iterator<Item = (usize, i32)> {
        let transitions = self.rules().flat_map(|rule| &rule.transitions);
        transitions
            .filter_map(|it| if let Next::Mode(mode, step) = it.next { Some((mode, step)) } else { None })
    }

    /// The same automaton with its levels negated, whose ranges are cut at other places.
    fn mirrored(&self) -> Self {
        let mut mirror = self.clone();
        mirror.pieces.reverse();
        for piece in &mut mirror.pieces {
            let (last, left) = piece.phase_at(piece.levels.end - 1);
            let mut phases = [&piece.phases[last + 1..], &piece.phases[..=last]].concat();
            phases.last_mut().expect("a piece has a phase").0 -= left - 1;
            phases.splice(0..0, (left > 1).then(|| (left - 1, piece.phases[last].1.clone())));
            phases.reverse();
            piece.last.iter_mut().for_each(|last| std::mem::swap(last, &mut phases[0].1));
            (piece.levels, piece.phases) = (1 - piece.levels.end..1 - piece.levels.start, phases);
            let rules = piece.phases.iter_mut().map(|it| &mut it.1).chain(&mut piece.last).flatten();
            for transition in rules.flat_map(|rule| &mut rule.transitions) {
                if let Next::Mode(_, step) = &mut transition.next {
                    *step = -*step;
                }
            }
        }
        mirror
    }

    fn modes(&self) -> usize {
        self.pieces[0].phases[0].1.len()
    }

    fn piece_at(&self, level: i128) -> (usize, &Piece) {
        let index = self.pieces.partition_point(|piece| piece.levels.end <= level);
        (index, &self.pieces[index])
    }
}

impl Piece {
    fn period(&self) -> i128 {
        self.phases.iter().map(|phase| phase.0).sum()
    }

    /// Where probabilities change, the weights of the first and of the last rules at a level.
    fn shares(&self, level: i128) -> [Wide; 2] {
        [self.levels.end - 1 - level, level - self.levels.start].map(|share| Wide::of_integer(share as u128))
    }

    /// The rules at a level. Where probabilities change, they are those times some factor.
    fn rules_at(&self, level: i128) -> Cow<'_, [Rule]> {
        let mut rules = Cow::from(&self.phases[self.phase_at(level).0].1);
        if let Some(last) = &self.last {
            let ([early, late], transitions) =
                (self.shares(level), last.iter().flat_map(|rule| &rule.transitions));
            for (own, last) in
                rules.to_mut().iter_mut().flat_map(|rule| &mut rule.transitions).zip(transitions)
            {
                own.probability.0 = own.probability.0.times(&early).plus(&last.probability.0.times(&late));
            }
        }
        rules
    }

    /// The index of the phase that has the level, and how many levels are left of it.
    fn phase_at(&self, level: i128) -> (usize, i128) {
        let (mut index, mut offset) = (0, (level - self.levels.start) % self.period());
        while offset >= self.phases[index].0 {
            (index, offset) = (index + 1, offset - self.phases[index].0);
        }
        (index, self.phases[index].0 - offset)
    }
}

impl<'a> Solver<'a> {
    /// It gives up after about `most_work` multiplications.
    pub fn new(automaton: &'a Automaton, most_work: u64, interrupt: &'a Interrupt) -> Self {
        Self { segments: Segments::new(automaton, most_work, interrupt) }
    }

    /// How many multiplications it has made.
    pub fn work(&self) -> u64 {
        self.segments.work.done + self.segments.work.swept
    }

    /// Whether it has given up for want of more.
    pub fn is_exhausted(&self) -> bool {
        self.segments.work.done > self.segments.work.most
    }

    /// What becomes of a run whose first level is drawn: each level of a range has the weight beside it. Where the
    /// adversary has a choice, each option is taken to be as likely.
    pub fn distribution(&mut self, starts: &[(Range<i128>, Weight)]) -> Option<Distribution> {
        let found = self.follow(starts)?;
        if self_check::is_enabled() {
            self.confirm(starts, &found);
        }
        Some(found)
    }

    /// Panics if the mirror image of the automaton gives another result.
    fn confirm(&self, starts: &[(Range<i128>, Weight)], found: &Distribution) {
        let mirror = self.segments.automaton.mirrored();
        let starts = Vec::from_iter(starts.iter().map(|(it, weight)| (1 - it.end..1 - it.start, *weight)));
        let most_work = self.segments.work.most.saturating_mul(4);
        let Some(second) = Solver::new(&mirror, most_work, self.segments.interrupt).follow(&starts) else {
            return;
        };
        let [first, second] = [found, &second].map(Distribution::enclosure);
        let neglected = &first.chances[NEGLECTED][1] + &second.chances[NEGLECTED][1];
        let has_reward = neglected.is_zero() && found.chances[EARNS_FOR_EVER] == Weight::ZERO;
        let rewards = has_reward.then_some((&first.reward, &second.reward));
        for (a, b) in first.chances.iter().zip(&second.chances).chain(rewards) {
            if a[0] > &b[1] + &neglected || b[0] > &a[1] + &neglected {
                self_check::fail("a loop's summary differs from that of its mirror image");
            }
        }
    }

    fn follow(&mut self, starts: &[(Range<i128>, Weight)]) -> Option<Distribution> {
        let (mut sum, mut visited) = (Row::default(), starts.first()?.0.clone());
        for (levels, weight) in starts {
            let (row, levels) = self.segments.follow(levels.clone())?;
            sum = sum.merged(&row.times(weight.0), |a, b| a.plus(&b));
            visited = visited.start.min(levels.start)..visited.end.max(levels.end);
        }
        self.finish(&sum, visited)
    }

    /// `row` leads to outcomes alone, and is in proportion to their chances.
    fn finish(&self, row: &Row, levels: Range<i128>) -> Option<Distribution> {
        let row = row.times(row.total().reciprocal());
        let chance = |outcome| Weight(row.weight(Target::Outcome(outcome)));
        let error = self.segments.error(&levels);
        let chances = (0..self.segments.automaton.outcomes).map(chance).collect();
        (error <= MOST_ERROR).then_some(Distribution { chances, reward: Weight(row.reward), error, levels })
    }
}
