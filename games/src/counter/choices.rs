//! Bounds for a counter that moves one way, while the adversary picks in every turn.
//!
//! With two outcomes, all that matters of the adversary is the least and the greatest chance of one. These are worked
//! out level by level, from the last. In a piece in which one outcome cannot happen, a level is a monotone and
//! homogeneous map `T` on that outcome's chances. So `a w <= T(w) <= b w` implies `a^n w <= T^n(w) <= b^n w`, and once
//! the ratios `a` and `b` have met, the rest of the piece is one step.

use dashu::rational::RBig;

use super::{Distribution, Enclosure, FIRST_OUTCOME, Next, Piece, Rule, Solver, Weight};
use crate::arithmetic::{Scalar, Wide};

/// Two to this power covers the rounding in one rule.
const ROUNDING: i64 = -106;
/// Numbers count as having met at this relative distance.
const CLOSE: i64 = -88;
/// The most periods that are worked out before the ratios are used as they are.
const MOST_PERIODS: usize = 5000;
/// The most sweeps over the modes of one level.
const MOST_SWEEPS: usize = 4000;

/// A lower and an upper bound for each mode.
type Values = [Vec<Wide>; 2];

struct Induction<'s, 'a> {
    solver: &'s mut Solver<'a>,
    /// The outcome whose chance the values are, and the other.
    outcomes: [usize; 2],
    is_greatest: bool,
    /// The factors that round down and up.
    outwards: [Wide; 2],
    /// At the level after the one to be worked out.
    values: Values,
    /// The modes in which a run arrives at a level.
    arrivals: Vec<usize>,
}

fn are_close(low: Wide, high: Wide) -> bool {
    high <= low.plus(&low.scaled(CLOSE))
}

/// `base` to the power `exponent`, rounded by `outwards`, and capped at 2.
fn power(mut base: Wide, mut exponent: i128, outwards: Wide) -> Wide {
    // Below this a factor is no longer followed, so that no exponent overflows.
    let least = Wide::ONE.scaled(2 * super::LEAST_EXPONENT);
    let floor = if outwards < Wide::ONE { Wide::ZERO } else { least };
    let times = |a: Wide, b: Wide| match a.times(&b).times(&outwards) {
        product if product < least => floor,
        product => product.min(Wide::ONE.scaled(1)),
    };
    let mut result = Wide::ONE;
    while exponent > 0 {
        result = if exponent & 1 == 1 { times(result, base) } else { result };
        (base, exponent) = (times(base, base), exponent >> 1);
    }
    result
}

/// Whether the level is left almost surely from each mode, whatever the adversary does.
fn is_always_left(rules: &[Rule]) -> bool {
    let mut leaves = vec![false; rules.len()];
    loop {
        let is_out = |it: &super::Transition| !matches!(it.next, Next::Mode(mode, 0) if !leaves[mode]);
        let is_found = |rule: &Rule| match rule.is_choice {
            true => rule.transitions.iter().all(is_out),
            false => rule.transitions.iter().any(is_out),
        };
        let found: Vec<usize> = (0..rules.len()).filter(|&it| !leaves[it] && is_found(&rules[it])).collect();
        if found.is_empty() {
            return !leaves.contains(&false);
        }
        found.into_iter().for_each(|mode| leaves[mode] = true);
    }
}

impl Solver<'_> {
    /// For a run from one level: bounds on what the adversary can make of it at either extreme. `all` is its
    /// [`Solver::distribution`]. It must earn nothing, and have at most two outcomes.
    pub fn with_choices(&mut self, start: i128, all: &Distribution) -> Option<Vec<Enclosure>> {
        let automaton = self.segments.automaton;
        let direction = automaton.steps().map(|it| it.1).find(|&step| step != 0)?;
        let possible: Vec<_> = (0..all.chances.len()).filter(|&it| all.chances[it] != Weight::ZERO).collect();
        let visited = |it: &&Piece| it.levels.start < all.levels.end && all.levels.start < it.levels.end;
        let mut pieces: Vec<&Piece> = automaton.pieces.iter().filter(visited).collect();
        if direction.abs() != 1
            || automaton.steps().any(|it| it.1 != 0 && it.1 != direction)
            || all.reward != Weight::ZERO
            || pieces.iter().any(|piece| piece.last.is_some())
            || possible[0] < FIRST_OUTCOME
            || !pieces.iter().flat_map(|piece| &piece.phases).all(|phase| is_always_left(&phase.1))
        {
            return None;
        }
        let outcomes = match possible[..] {
            [_] => return Some(vec![all.enclosure()]),
            [one, other] => [one, other],
            _ => return None,
        };
        if direction > 0 {
            pieces.reverse();
        }
        let error = Wide::ONE.scaled(ROUNDING).plus(&Wide::of_float(4.0 * automaton.error)).rational();
        let outwards = [RBig::ONE - &error, RBig::ONE + error].map(|it| Wide::of_rational(&it));
        let mut arrivals: Vec<usize> = automaton.steps().filter(|it| it.1 != 0).map(|it| it.0).collect();
        arrivals.sort_unstable();
        arrivals.dedup();
        let extreme = |is_greatest| {
            let values = [Wide::ZERO; 2].map(|value| vec![value; automaton.modes()]);
            let arrivals = arrivals.clone();
            let mut induction = Induction { solver: self, outcomes, is_greatest, outwards, values, arrivals };
            for piece in &pieces {
                let (first, end) =
                    (piece.levels.start.max(all.levels.start), piece.levels.end.min(all.levels.end));
                let last = if direction > 0 { end - 1 } else { first };
                debug_assert!(if direction > 0 { first >= start } else { end - 1 <= start });
                induction.piece(piece, last, -i128::from(direction), end - first)?;
            }
            let mut enclosure = all.enclosure();
            for _ in 0..2 {
                enclosure.chances[induction.outcomes[0]] = induction.rational(0);
                induction.complement();
            }
            Some(enclosure)
        };
        [false, true].into_iter().map(extreme).collect()
    }
}

impl Induction<'_, '_> {
    fn rational(&self, mode: usize) -> [RBig; 2] {
        [0, 1].map(|side| Weight(self.values[side][mode]).enclosed(0.0)[side].clone().min(RBig::ONE))
    }

    /// Turns to the other outcome.
    fn complement(&mut self) {
        for mode in 0..self.values[0].len() {
            for (side, bound) in [1, 0].into_iter().zip(self.rational(mode)) {
                self.values[side][mode] = Wide::of_rational(&(RBig::ONE - bound)).times(&self.outwards[side]);
            }
        }
        self.outcomes.reverse();
        self.is_greatest = !self.is_greatest;
    }

    /// Works out `count` levels, from `level` on in steps of `by`.
    fn piece(&mut self, piece: &Piece, mut level: i128, by: i128, mut count: i128) -> Option<()> {
        let rules = || piece.phases.iter().flat_map(|phase| &phase.1);
        let has =
            |outcome| rules().flat_map(|it| &it.transitions).any(|it| it.next == Next::Outcome(outcome));
        if has(self.outcomes[0]) && !has(self.outcomes[1]) {
            self.complement();
        }
        let (period, mut may_jump) = (piece.period(), !has(self.outcomes[0]));
        for periods in 0.. {
            let before = self.values.clone();
            for _ in 0..period.min(count) {
                self.level(&piece.phases[piece.phase_at(level).0].1)?;
                (level, count) = (level + by, count - 1);
            }
            // The last period is worked out, since the values of the other modes are wanted too.
            let skipped = count / period - 1;
            if count == 0 {
                break;
            } else if may_jump
                && skipped > 0
                && let Some(ratios) = self.ratios(&before)
                && (are_close(ratios[0], ratios[1]) || periods >= MOST_PERIODS)
            {
                for (side, values) in self.values.iter_mut().enumerate() {
                    let factor =
                        power(ratios[side].times(&self.outwards[side]), skipped, self.outwards[side]);
                    let (is_vast, factor) =
                        (factor >= Wide::ONE.scaled(1), factor.times(&self.outwards[side]));
                    for value in values {
                        *value = if is_vast && side == 1 {
                            Wide::ONE
                        } else {
                            value.times(&factor).min(Wide::ONE)
                        };
                    }
                }
                (level, count, may_jump) = (level + by * skipped * period, count - skipped * period, false);
            }
        }
        Some(())
    }

    /// The least ratio of a lower bound to what it was `before`, and the greatest of an upper one.
    fn ratios(&self, before: &Values) -> Option<[Wide; 2]> {
        let ratios = |side: usize| {
            let modes = self.arrivals.iter().filter(move |&&mode| before[side][mode] != Wide::ZERO);
            modes.map(move |&mode| self.values[side][mode].times(&before[side][mode].reciprocal()))
        };
        let has_risen = |&mode: &usize| before[1][mode] == Wide::ZERO && self.values[1][mode] != Wide::ZERO;
        let both = [ratios(0).min(), ratios(1).max()].map(|ratio| ratio.unwrap_or(Wide::ZERO));
        (!self.arrivals.iter().any(has_risen)).then_some(both)
    }

    /// Interval iteration. No value exceeds the greatest with which the level can be left.
    fn level(&mut self, rules: &[Rule]) -> Option<()> {
        let wanted = Next::Outcome(self.outcomes[0]);
        let is_possible = rules.iter().flat_map(|rule| &rule.transitions).any(|it| it.next == wanted);
        let most = self.arrivals.iter().map(|&mode| self.values[1][mode]).max()?;
        let most = if is_possible { most.max(Wide::ONE) } else { most };
        let mut own = [Wide::ZERO, most].map(|value| vec![value; rules.len()]);
        for _ in 0..MOST_SWEEPS {
            let mut has_moved = false;
            for (side, own) in own.iter_mut().enumerate() {
                for (mode, rule) in rules.iter().enumerate().rev() {
                    let values = rule.transitions.iter().map(|it| match it.next {
                        Next::Mode(mode, 0) => it.probability.0.times(&own[mode]),
                        Next::Mode(mode, _) => it.probability.0.times(&self.values[side][mode]),
                        outcome if outcome == wanted => it.probability.0,
                        Next::Outcome(_) => Wide::ZERO,
                    });
                    let value = match (rule.is_choice, self.is_greatest) {
                        (false, _) => values.reduce(|a, b| a.plus(&b)),
                        (true, true) => values.max(),
                        (true, false) => values.min(),
                    };
                    let value = value?.times(&self.outwards[side]);
                    let old = std::mem::replace(&mut own[mode], value);
                    has_moved |= old.max(value) > old.min(value).plus(&old.scaled(ROUNDING + 4));
                }
            }
            let work = &mut self.solver.segments.work;
            work.done += 8 * rules.len() as u64;
            if work.done > work.most {
                return None;
            } else if !has_moved {
                break;
            }
        }
        self.values = own;
        Some(())
    }
}
