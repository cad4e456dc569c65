//! The decision procedures, and an account of the work that they have done.

use rustc_hash::FxHashMap;

use super::plan::ClusterId;
use crate::bits::{Solver, Thresholds, Usage};
use crate::explorer::Effort;

/// A cluster's solver is kept for its next question, until there are so many.
const MOST_SOLVERS: usize = 256;
/// The effort that one SAT call may take, until that proves too little.
const FIRST_BUDGET: Effort = 50_000;
const BYTES_PER_EFFORT: u64 = 16;
const EFFORT_PER_CALL: Effort = 20;

pub(super) struct Provers {
    solvers: FxHashMap<ClusterId, Solver>,
    pub(super) thresholds: Thresholds,
    budget: Effort,
    pub(super) sat_calls: u64,
    pub(super) effort: Effort,
}

impl Default for Provers {
    fn default() -> Self {
        let (solvers, thresholds) = Default::default();
        Self { solvers, thresholds, budget: FIRST_BUDGET, sat_calls: 0, effort: 0 }
    }
}

impl Provers {
    pub(super) fn solver(&mut self, cluster: ClusterId) -> &mut Solver {
        if self.solvers.len() >= MOST_SOLVERS && !self.solvers.contains_key(&cluster) {
            self.solvers.clear();
        }
        self.solvers
            .entry(cluster)
            .or_insert_with(|| Solver::new(self.budget.saturating_mul(BYTES_PER_EFFORT)))
    }

    /// Books the work of a cluster's solver. Returns whether it ran out of budget.
    pub(super) fn settle(&mut self, cluster: ClusterId) -> bool {
        let Usage { calls, bytes, failures } =
            self.solvers.get_mut(&cluster).map(Solver::take_usage).unwrap_or_default();
        self.sat_calls += calls;
        self.effort += calls * EFFORT_PER_CALL + bytes / BYTES_PER_EFFORT;
        failures > 0
    }

    pub(super) fn raise_budget(&mut self) {
        self.budget = self.budget.saturating_mul(4);
        self.solvers.clear();
    }
}
