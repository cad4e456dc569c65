//! The weight that uniformisation gives to the vector after each number of steps.
//!
//! The Poisson probabilities come from their recurrence, outwards from the mode (Fox and Glynn). Nothing is
//! subtracted, so each weight and each remainder has a small relative error. The weights that are left out
//! add up to less than 1e-285.

use dashu::rational::RBig;

use crate::Interval;

/// Probabilities below this share of the mode's are left out.
const CUTOFF: f64 = 1e-300;
/// Above this mean, no computation can run long enough to get near the mode. Only the first [`MOST_STEPS`] weights are
/// then given.
const LARGEST_MEAN: f64 = 1e10;
const MOST_STEPS: u64 = 1 << 32;

/// Weights that add up to 1.
pub(super) struct Weights {
    /// The first `left` weights all have this value.
    early: f64,
    left: u64,
    /// Those that follow.
    weights: Vec<f64>,
    /// The sum of `weights[i..]` and of all that comes after them, for each `i` up to their number.
    remainders: Vec<f64>,
}

impl Weights {
    /// The weights for a time in which `mean >= 1` steps are expected. For the value at the end of that time, weight
    /// `k` is the probability of exactly `k` steps. For the `average` over that time, it is the probability of more
    /// than `k` steps, divided by the mean.
    pub(super) fn new(mean: f64, average: bool) -> Self {
        let early = if average { 1.0 / mean } else { 0.0 };
        if mean > LARGEST_MEAN {
            let remainders = vec![1.0 - early * MOST_STEPS as f64];
            return Self { early, left: MOST_STEPS, weights: Vec::new(), remainders };
        }
        let mode = mean as u64;
        let outwards = |ratios: &mut dyn Iterator<Item = f64>| -> Vec<f64> {
            let scale = |weight: &mut f64, ratio| {
                *weight *= ratio;
                (*weight >= CUTOFF).then_some(*weight)
            };
            ratios.scan(1.0, scale).collect()
        };
        let mut weights = outwards(&mut (1..=mode).rev().map(|k| k as f64 / mean));
        let left = mode - weights.len() as u64;
        weights.reverse();
        weights.push(1.0);
        weights.extend(outwards(&mut (mode + 1..).map(|k| mean / k as f64)));
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        if average {
            weights = remainders(&weights)[1..].iter().map(|more| more / mean).collect();
        }
        Self { early, left, remainders: remainders(&weights), weights }
    }

    /// How many weights there are.
    pub(super) fn len(&self) -> u64 {
        self.left + self.weights.len() as u64
    }

    /// The weight of the vector after `steps`.
    pub(super) fn at(&self, steps: u64) -> f64 {
        steps.checked_sub(self.left).map_or(self.early, |index| self.weights[index as usize])
    }

    /// The sum of the weights from that of `steps` on.
    pub(super) fn from(&self, steps: u64) -> f64 {
        self.left.saturating_sub(steps) as f64 * self.early
            + self.remainders[steps.saturating_sub(self.left) as usize]
    }

    /// A bound on the relative error of each.
    pub(super) fn error(&self) -> f64 {
        (8 * self.weights.len() + 16) as f64 * f64::EPSILON
    }
}

/// The weights as intervals, for a CTMC that takes a step at each tick of a Poisson process.
pub struct Uniformisation {
    weights: Weights,
    /// The mean time between two ticks. It is less than the mean time in any state.
    pub tick: RBig,
}

impl Uniformisation {
    /// For the value at a positive `time`, or for the `average` up to it, where no exit rate is above `fastest`.
    /// None if floats cannot hold the number of steps.
    pub fn new(fastest: f64, time: &RBig, average: bool) -> Option<Self> {
        let mean = (1.02 * fastest * Interval::around(time).hi).max(1.0);
        Some(Self { tick: time / RBig::try_from(mean).ok()?, weights: Weights::new(mean, average) })
    }

    /// The weight of the vector after each number of steps.
    pub fn weights(&self) -> impl Iterator<Item = Interval> {
        let error = 2.0 * self.weights.error();
        let enclose = move |weight: f64| Interval { lo: weight * (1.0 - error), hi: weight * (1.0 + error) };
        (0..self.weights.len()).map(move |steps| enclose(self.weights.at(steps)))
    }

    /// An upper bound on the sum of the weights from that of `steps` on, those that were cut off included.
    pub fn rest(&self, steps: u64) -> f64 {
        self.weights.from(steps.min(self.weights.len())) * (1.0 + 2.0 * self.weights.error()) + 1e-280
    }
}

fn remainders(weights: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; weights.len() + 1];
    for (index, weight) in weights.iter().enumerate().rev() {
        sums[index] = sums[index + 1] + weight;
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_are_those_of_the_distribution() {
        let weights = Weights::new(2.5, false);
        for (steps, factor) in [(0, 1.0), (1, 2.5), (3, 2.5 * 2.5 * 2.5 / 6.0)] {
            assert!((weights.at(steps) / (factor * (-2.5f64).exp()) - 1.0).abs() < weights.error());
        }
        for (mean, average) in [(1.0, true), (77.7, false), (1e6, false), (1e6, true), (1e12, true)] {
            let weights = Weights::new(mean, average);
            assert!((weights.from(0) - 1.0).abs() < weights.error(), "{mean}");
        }
    }
}
