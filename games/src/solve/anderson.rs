//! Anderson acceleration of a fixed-point iteration. It only improves a guess, so soundness does not depend on it.
//!
//! Of the latest iterates it takes the combination whose residuals, relative to the values, cancel best.

use std::collections::VecDeque;

/// How many differences are combined.
pub(crate) const DEPTH: usize = 6;
/// About how many of the nodes decide the combination.
pub(crate) const SAMPLES: usize = 1 << 13;
/// Keeps the normal equations solvable when the differences are nearly parallel.
const RIDGE: f64 = 1e-11;

#[derive(Default)]
pub(super) struct Anderson {
    /// The values that the last extrapolation gave, from which the iteration went on.
    start: Vec<f64>,
    /// The residual and the result of the step before that.
    last: Vec<[f64; 2]>,
    /// The differences of those pairs between successive steps, the latest first.
    differences: VecDeque<Vec<[f64; 2]>>,
}

impl Anderson {
    /// Replaces the `values` by a better guess. They are what the iteration has made of the result of the last call.
    pub(super) fn extrapolate(&mut self, values: &mut [f64]) {
        let mut difference = if self.differences.len() == DEPTH { self.differences.pop_back() } else { None }
            .unwrap_or_default();
        difference.clear();
        let now = values.iter().zip(&self.start).map(|(&value, start)| [value - start, value]);
        difference.extend(now.clone().zip(&self.last).map(|(new, old)| [new[0] - old[0], new[1] - old[1]]));
        self.last.clear();
        self.last.extend(now);
        if !difference.is_empty() {
            self.differences.push_front(difference);
            let shares = NormalEquations::new(self.samples()).solve(RIDGE);
            for (node, value) in values.iter_mut().enumerate() {
                let shift: f64 =
                    self.differences.iter().zip(shares).map(|(it, share)| share * it[node][1]).sum();
                // Values stay positive and finite, even if the shift is not a number.
                *value = (*value - shift).max(*value / 2.0).min(*value * 16.0).min(f64::MAX);
            }
        }
        self.start.clear();
        self.start.extend_from_slice(values);
    }

    /// For some nodes, the differences of the residuals and then the last residual, as shares of the value.
    fn samples(&self) -> impl Iterator<Item = [f64; DEPTH + 1]> {
        let nodes = self.last.iter().enumerate().step_by((self.last.len() / SAMPLES) | 1);
        nodes.filter(|(_, it)| it[1].is_normal()).map(|(node, &[residual, value])| {
            let mut terms = [0.0; DEPTH + 1];
            terms.iter_mut().zip(&self.differences).for_each(|(term, it)| *term = it[node][0]);
            terms[DEPTH] = residual;
            let scale = 1.0 / value;
            terms.map(|term| term * scale)
        })
    }
}

/// Those of a least-squares problem: the shares with which the other terms of each sample add up nearest to its last.
pub(crate) struct NormalEquations([[f64; DEPTH + 1]; DEPTH]);

impl NormalEquations {
    pub(crate) fn new(samples: impl Iterator<Item = [f64; DEPTH + 1]>) -> Self {
        let mut rows = [[0.0; DEPTH + 1]; DEPTH];
        for terms in samples {
            for (row, own) in rows.iter_mut().zip(terms) {
                row.iter_mut().zip(terms).for_each(|(sum, other)| *sum += own * other);
            }
        }
        Self(rows)
    }

    /// The shares, which are finite. A greater `ridge` makes them smaller.
    pub(crate) fn solve(&self, ridge: f64) -> [f64; DEPTH] {
        let mut rows = self.0;
        for (index, row) in rows.iter_mut().enumerate() {
            row[index] = row[index] * (1.0 + ridge) + f64::MIN_POSITIVE;
        }
        for pivot in 0..DEPTH {
            let own = rows[pivot];
            for (_, row) in rows.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
                let factor = row[pivot] / own[pivot];
                row.iter_mut().zip(own).for_each(|(entry, above)| *entry -= factor * above);
            }
        }
        let shares: [f64; DEPTH] = std::array::from_fn(|index| rows[index][DEPTH] / rows[index][index]);
        if shares.iter().all(|share| share.is_finite()) { shares } else { [0.0; DEPTH] }
    }
}
