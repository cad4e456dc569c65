//! The choices of some states in floats, for methods that evaluate them very many times.
//!
//! Nothing is negative, so one factor covers the rounding errors of a whole sum.

use crate::arithmetic::{greater, less};
use crate::{Direction, Interval};

/// Covers underflow, as a share of 1 or of the greatest value. A probability below this has lost its precision.
pub(super) const TINY: f64 = 1e-290;

/// A row is a list of choices, whose edges lead to the *slots* of a vector.
pub(super) struct Rows {
    direction: Direction,
    /// Where the choices of each row start, and then where they end.
    first_choices: Vec<u32>,
    /// Likewise, for the edges of each choice.
    first_edges: Vec<u32>,
    weights: Vec<f64>,
    slots: Vec<u32>,
    /// By choice, without trailing zeros.
    rewards: Vec<Interval>,
    /// A bound on the relative error of a mean.
    rounding: f64,
}

impl Rows {
    pub(super) fn new(direction: Direction) -> Self {
        let (weights, slots, rewards, rounding) = Default::default();
        Self { direction, first_choices: vec![0], first_edges: vec![0], weights, slots, rewards, rounding }
    }

    pub(super) fn len(&self) -> usize {
        self.first_choices.len() - 1
    }

    /// Each weight is a probability, which may have been rounded once for each edge and a few times more.
    pub(super) fn add_choice(&mut self, edges: impl Iterator<Item = (f64, usize)>, reward: Interval) {
        if reward != Interval::ZERO {
            self.rewards.resize(self.first_edges.len() - 1, Interval::ZERO);
            self.rewards.push(reward);
        }
        let first = self.slots.len();
        for (weight, slot) in edges {
            self.weights.push(weight);
            self.slots.push(slot as u32);
        }
        self.rounding = self.rounding.max((2 * (self.slots.len() - first) + 8) as f64 * f64::EPSILON);
        self.first_edges.push(self.slots.len() as u32);
    }

    /// A row of the choices that were added since the last one. There is at least one.
    pub(super) fn end_row(&mut self) {
        self.first_choices.push(self.first_edges.len() as u32 - 1);
    }

    /// The value of the best choice of a row, given the finite `values` of the slots.
    #[inline]
    pub(super) fn value(&self, row: usize, values: &[Interval]) -> Interval {
        let first = self.first_choices[row] as usize;
        let mut best = self.value_of_choice(first, values);
        for choice in first + 1..self.first_choices[row + 1] as usize {
            let own = self.value_of_choice(choice, values);
            best = match self.direction {
                Direction::Minimise => Interval { lo: less(best.lo, own.lo), hi: less(best.hi, own.hi) },
                Direction::Maximise => {
                    Interval { lo: greater(best.lo, own.lo), hi: greater(best.hi, own.hi) }
                }
            };
        }
        best
    }

    /// About the value of each row, with no regard for rounding.
    pub(super) fn estimate(&self, values: &[f64], estimates: &mut [f64]) {
        let (mut edges, mut choice) = (self.weights.iter().zip(&self.slots), 0);
        let is_minimised = self.direction == Direction::Minimise;
        for (estimate, &end) in estimates.iter_mut().zip(&self.first_choices[1..]) {
            let mut best = if is_minimised { f64::INFINITY } else { 0.0 };
            while choice < end as usize {
                let mut sum = self.rewards.get(choice).map_or(0.0, |reward| reward.lo);
                for _ in self.first_edges[choice]..self.first_edges[choice + 1] {
                    sum += edges.next().map_or(0.0, |(weight, &slot)| weight * values[slot as usize]);
                }
                best = if is_minimised { less(best, sum) } else { greater(best, sum) };
                choice += 1;
            }
            *estimate = best;
        }
    }

    /// A mean is clamped to the hull of its values, so that a mean of ones is exactly 1.
    #[inline(always)]
    fn value_of_choice(&self, choice: usize, values: &[Interval]) -> Interval {
        let edges = self.first_edges[choice] as usize..self.first_edges[choice + 1] as usize;
        if let [only] = self.slots[edges.clone()] {
            let value = values[only as usize];
            return self.rewards.get(choice).map_or(value, |&reward| value.plus(reward));
        }
        let (mut sum, mut hull) = (Interval::ZERO, Interval::EMPTY);
        for (weight, &slot) in self.weights[edges.clone()].iter().zip(&self.slots[edges]) {
            let Interval { lo, hi } = values[slot as usize];
            sum = Interval { lo: sum.lo + weight * lo, hi: sum.hi + weight * hi };
            hull = Interval { lo: less(hull.lo, lo), hi: greater(hull.hi, hi) };
        }
        let underflow = TINY * greater(hull.hi, 1.0);
        let mean = Interval {
            lo: greater(sum.lo * (1.0 - self.rounding) - underflow, hull.lo),
            hi: less(sum.hi * (1.0 + self.rounding) + underflow, hull.hi),
        };
        self.rewards.get(choice).map_or(mean, |&reward| mean.plus(reward))
    }
}
