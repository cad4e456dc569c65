//! Gauss-Seidel value iteration for a game of two players, with a stopping rule that is a proof.
//!
//! Let `F` be the Bellman operator. If a sweep sets each value to at least `1 + slack` times what `F` gives,
//! and yet no value grows by more than that factor, then `F(x) <= x` holds of the result `x`. So `x` is above
//! the least fixed point. The same holds downwards, and where the fixed point is unique, the two vectors
//! enclose it. They are apart by about `slack` times the expected number of steps.

use super::strategy_iteration::System;
use crate::arithmetic::{Interval, greater, less};
use crate::graph::{Component, Owner};
use crate::interrupt::Deadline;
use crate::{Direction, NumberId, Numbers};

/// Values below this are rounded to it or to 0, so that underflow stays within the relative error.
const FLOOR: f64 = 1e-290;
/// The least relative margin with which a proof by value iteration can succeed in `f64`.
pub(super) const LEAST_SLACK: f64 = 4e-15;

/// A slack that keeps the bounds within `tolerance`, if it is applied a few hundred times on a play.
pub(super) fn first_slack(tolerance: f64) -> f64 {
    (tolerance * 1e-3).max(LEAST_SLACK)
}

/// The Bellman operator in floats.
struct Operator<'a> {
    component: &'a Component,
    numbers: &'a Numbers,
    upwards: bool,
    /// A bound on the relative error of one update, and of the test for growth.
    rounding: f64,
}

/// The least and greatest ratio of a new value to the old one, in a sweep.
struct Change {
    least: f64,
    most: f64,
}

impl<'a> Operator<'a> {
    fn new(component: &'a Component, numbers: &'a Numbers, upwards: bool) -> Self {
        let draws = component.rows().filter(|&(owner, ..)| owner == Owner::Chance);
        let widest = draws.map(|(.., targets)| targets.len()).max().unwrap_or(0);
        Self { component, numbers, upwards, rounding: (widest + 8) as f64 * f64::EPSILON }
    }

    fn sweep(&self, values: &mut [f64], slack: f64) -> Change {
        if self.upwards {
            self.sweep_rounding::<true>(values, slack)
        } else {
            self.sweep_rounding::<false>(values, slack)
        }
    }

    fn sweep_rounding<const UPWARDS: bool>(&self, values: &mut [f64], slack: f64) -> Change {
        let factor = if UPWARDS { 1.0 + (slack + self.rounding) } else { 1.0 - (slack + self.rounding) };
        let (floor, ceiling) = if UPWARDS { (FLOOR, f64::INFINITY) } else { (0.0, f64::MAX) };
        let round = |&id: &NumberId| if UPWARDS { self.numbers.up(id) } else { self.numbers.down(id) };
        let (mut least, mut most) = (1.0, 1.0);
        for (index, (owner, weights, targets)) in self.component.rows().enumerate() {
            let value = |&next: &u32| values[next as usize];
            let onward = match (owner, targets, weights) {
                (Owner::Chance, [a, b], [p, q]) => round(p) * value(a) + round(q) * value(b),
                (Owner::Chance, [only], _) => value(only),
                (Owner::Chance, ..) => {
                    targets.iter().zip(weights).map(|(next, p)| round(p) * value(next)).sum()
                }
                (Owner::Player(Direction::Minimise), ..) => targets.iter().map(value).fold(ceiling, less),
                (Owner::Player(Direction::Maximise), ..) => targets.iter().map(value).fold(0.0, greater),
            };
            // Rounding can make a mean overflow. The ceiling is applied before the factor, which makes it a lower
            // bound.
            let onward = if onward > ceiling { ceiling } else { onward };
            let new = onward * factor + round(&self.component.reward(index)) * factor;
            let new = if new < FLOOR {
                floor
            } else if new > ceiling {
                ceiling
            } else {
                new
            };
            // A value that stays at 0 or infinity gives NaN, which both comparisons pass over.
            let ratio = new / values[index];
            least = if ratio < least { ratio } else { least };
            most = if ratio > most { ratio } else { most };
            values[index] = new;
        }
        Change { least, most }
    }
}

/// Value iteration that approximates a game's values. Its result is only a guess, until [`Guess::prove`] confirms it.
///
/// Every update is rounded against the reachability player. Of two tied moves, the one that leaves the component sooner
/// therefore looks better, so the greedy strategy does not stay in a cycle.
pub(super) struct Guess<'a> {
    operator: Operator<'a>,
    values: Vec<f64>,
    sweeps: usize,
}

impl<'a> Guess<'a> {
    pub(super) fn new(system: System<'a>, exits: &[Interval]) -> Self {
        let System { component, numbers, reachability_player } = system;
        // If the reachability player minimises, iteration from 0 would reach the least fixed point, in which staying
        // for ever is free. So iteration starts from above.
        let from_above =
            reachability_player == Direction::Minimise && component.has_player(reachability_player);
        let operator = Operator::new(component, numbers, from_above);
        let rewards: f64 = component.nodes().map(|node| numbers.up(component.reward(node))).sum();
        let above = exits.iter().map(|exit| exit.hi).fold(0.0, f64::max) + 1e9 * rewards;
        let mut values = vec![if from_above { above } else { 0.0 }; component.len()];
        values.extend(exits.iter().map(|exit| if from_above { exit.hi } else { exit.lo }));
        Self { operator, values, sweeps: 0 }
    }

    /// Sweeps until no value moves by more than `tolerance` of itself, and returns whether it got there. It gives up
    /// when `patience` sweeps do not shrink the change to a quarter.
    pub(super) fn settle(&mut self, tolerance: f64, patience: usize, deadline: Deadline) -> bool {
        let mut earlier = f64::INFINITY;
        loop {
            let mut change = f64::INFINITY;
            for _ in 0..patience {
                if deadline.check().is_err() {
                    return false;
                }
                let Change { least, most } = self.operator.sweep(&mut self.values, 0.0);
                self.sweeps += 1;
                change = change.min(most.max(1.0 / least) - 1.0);
                if change <= tolerance.max(2.0 * self.operator.rounding) {
                    return true;
                }
            }
            if change >= earlier / 4.0 {
                return false;
            }
            earlier = change;
        }
    }

    pub(super) fn values(&self) -> &[f64] {
        &self.values
    }

    /// The values, if they came from below and so are lower bounds.
    pub(super) fn lower_bounds(&self) -> Option<&[f64]> {
        (!self.operator.upwards).then_some(&self.values)
    }

    /// Bounds the values of `mdp`, whose Bellman operator has one fixed point, near the guess. The bound is
    /// an upper one if `side` maximises.
    pub(super) fn prove(
        &self,
        mdp: System,
        exits: &[Interval],
        side: Direction,
        (slack, patience): (f64, usize),
        deadline: Deadline,
    ) -> Option<Vec<f64>> {
        let upwards = side == Direction::Maximise;
        let operator = Operator::new(mdp.component, mdp.numbers, upwards);
        let slack = slack.max(operator.rounding);
        let mut values: Vec<f64> =
            mdp.component.nodes().map(|node| self.values[node].min(f64::MAX)).collect();
        values.extend(exits.iter().map(|exit| if upwards { exit.hi } else { exit.lo }));
        for sweeps in 0..self.sweeps + 4 * patience {
            deadline.check().ok()?;
            let Change { least, most } = operator.sweep(&mut values, slack);
            if if upwards { most <= 1.0 + slack } else { least >= 1.0 - slack } {
                log::trace!(
                    "{} nodes: {} sweeps to guess, and {sweeps} to prove",
                    mdp.component.len(),
                    self.sweeps
                );
                return Some(values);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_that_overflows_by_rounding_is_no_lower_bound() {
        for width in 2..200 {
            let (component, numbers) = Component::fair_draw(width);
            let mut values = vec![f64::MAX.next_down(); width + 1];
            Operator::new(&component, &numbers, false).sweep(&mut values, 0.0);
            assert!(values[0] <= values[1], "{width}");
        }
    }
}
