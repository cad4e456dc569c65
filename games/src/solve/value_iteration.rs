//! Gauss-Seidel value iteration, with a stopping rule that is a proof.
//!
//! Let `F` be the Bellman operator. If a sweep sets each value to at least `1 + slack` times what `F` gives,
//! and yet no value grows by more than that factor, then `F(x) <= x` holds of the result `x`. So `x` is above
//! the least fixed point. The same holds downwards, and where the fixed point is unique, the two vectors
//! enclose it. They are apart by about `slack` times the expected number of steps.

use super::strategy_iteration::System;
use crate::arithmetic::Interval;
use crate::graph::{Component, Owner};
use crate::interrupt::Deadline;
use crate::{Direction, Numbers};

/// Values below this are rounded to it or to 0, so that underflow stays within the relative error.
const FLOOR: f64 = 1e-290;

/// The Bellman operator in floats, laid out in the order of a sweep.
struct Operator {
    nodes: Vec<Node>,
    targets: Vec<u32>,
    weights: Vec<f64>,
    upwards: bool,
    /// A bound on the relative error of one update, and of the test for growth.
    rounding: f64,
}

struct Node {
    owner: Owner,
    edges: u32,
    reward: f64,
}

/// The least and greatest ratio of a new value to the old one, in a sweep.
struct Change {
    least: f64,
    most: f64,
}

impl Operator {
    fn new(component: &Component, numbers: &Numbers, upwards: bool) -> Self {
        let round = |id| if upwards { numbers.up(id) } else { numbers.down(id) };
        let nodes: Vec<Node> = component
            .nodes()
            .map(|node| Node {
                owner: component.owner(node),
                edges: component.successors(node).len() as u32,
                reward: round(component.reward(node)),
            })
            .collect();
        let edges = component.nodes().flat_map(|node| component.edges(node));
        let (weights, targets) = edges.map(|(probability, next)| (round(probability), next)).unzip();
        let draws = nodes.iter().filter(|node| node.owner == Owner::Chance);
        let widest = draws.map(|node| node.edges).max().unwrap_or(0);
        Self { nodes, targets, weights, upwards, rounding: f64::from(widest + 8) * f64::EPSILON }
    }

    fn sweep(&self, values: &mut [f64], slack: f64) -> Change {
        let factor = if self.upwards { 1.0 + (slack + self.rounding) } else { 1.0 - (slack + self.rounding) };
        let (floor, ceiling) = if self.upwards { (FLOOR, f64::INFINITY) } else { (0.0, f64::MAX) };
        let (mut least, mut most) = (1.0, 1.0);
        let mut first = 0;
        for (index, node) in self.nodes.iter().enumerate() {
            let end = first + node.edges as usize;
            let (targets, weights) = (&self.targets[first..end], &self.weights[first..end]);
            first = end;
            let value = |&next: &u32| values[next as usize];
            let onward = match (node.owner, targets, weights) {
                (Owner::Chance, [a, b], [p, q]) => p * value(a) + q * value(b),
                (Owner::Chance, [only], _) => value(only),
                (Owner::Chance, ..) => targets.iter().zip(weights).map(|(next, p)| p * value(next)).sum(),
                (Owner::Player(Direction::Minimise), ..) => targets.iter().map(value).fold(ceiling, f64::min),
                (Owner::Player(Direction::Maximise), ..) => targets.iter().map(value).fold(0.0, f64::max),
            };
            // Rounding can make a mean overflow, and the ceiling is then no lower bound until it is scaled.
            let onward = if onward > ceiling { ceiling } else { onward };
            let new = onward * factor + node.reward * factor;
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

/// Iteration towards a game's values, which only guesses.
///
/// Every update errs a little against the leaver. So of two tied moves the one that leaves sooner looks
/// better, and the greedy strategy does not circle.
pub(super) struct Guess {
    operator: Operator,
    values: Vec<f64>,
    sweeps: usize,
}

impl Guess {
    pub(super) fn new(system: System, exits: &[Interval]) -> Self {
        let System { component, numbers, leaver } = system;
        // From below, a minimiser that has to leave would believe that it may stay.
        let from_above = leaver == Direction::Minimise && component.has_player(leaver);
        let operator = Operator::new(component, numbers, from_above);
        let rewards: f64 = operator.nodes.iter().map(|node| node.reward).sum();
        let above = exits.iter().map(|exit| exit.hi).fold(0.0, f64::max) + 1e9 * rewards;
        let mut values = vec![if from_above { above } else { 0.0 }; component.len()];
        values.extend(exits.iter().map(|exit| if from_above { exit.hi } else { exit.lo }));
        Self { operator, values, sweeps: 0 }
    }

    /// Sweeps until no value moves by more than `tolerance` of itself, and returns whether it got there. It
    /// gives up when `patience` sweeps do not halve the change.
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
                change = most.max(1.0 / least) - 1.0;
                if change <= tolerance.max(2.0 * self.operator.rounding) {
                    return true;
                }
            }
            if change >= earlier / 2.0 {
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
        for _ in 0..self.sweeps + 4 * patience {
            deadline.check().ok()?;
            let Change { least, most } = operator.sweep(&mut values, slack);
            if if upwards { most <= 1.0 + slack } else { least >= 1.0 - slack } {
                return Some(values);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use dashu::rational::RBig;

    use super::*;
    use crate::graph::Extractor;
    use crate::{NodeId, NumberId};

    #[test]
    fn a_mean_that_overflows_by_rounding_is_no_lower_bound() {
        for width in 2..200 {
            let mut numbers = Numbers::default();
            let share = numbers.intern(&(RBig::ONE / RBig::from(width)));
            let edges =
                |_| (Owner::Chance, NumberId::ZERO, (1..=width).map(|exit| (share, NodeId::new(exit))));
            let component = Extractor::new(width + 1).extract(&[0], edges);
            let mut values = vec![f64::MAX.next_down(); width + 1];
            Operator::new(&component, &numbers, false).sweep(&mut values, 0.0);
            assert!(values[0] <= values[1], "{width}");
        }
    }
}
