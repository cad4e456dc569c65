//! The decision procedures, and an account of the work that they have done.

use games::Interrupt;
use rustc_hash::FxHashMap;

use super::plan::ClusterId;
use crate::bits::{self, Constraint, Solver, Thresholds, Usage};
use crate::explorer::Effort;
use crate::term::{TermId, Terms};

/// A cluster's solver is kept for its next question, until there are so many.
const MOST_SOLVERS: usize = 256;
/// The effort that one SAT call may take, until that proves too little.
const FIRST_BUDGET: Effort = 50_000;
const MOST_MODELS_WITH_CUTS: usize = 16;
const BYTES_PER_EFFORT: u64 = 16;
const EFFORT_PER_CALL: Effort = 20;

/// What is known, and what is wanted.
type Question = (Vec<Constraint>, Vec<TermId>);

pub(super) struct Provers {
    solvers: FxHashMap<ClusterId, Solver>,
    pub(super) thresholds: Thresholds,
    /// The answers to questions with cut points, of which many clusters ask the same.
    cut: FxHashMap<Question, Option<Vec<Vec<u128>>>>,
    budget: Effort,
    pub(super) was_raised: bool,
    pub(super) sat_calls: u64,
    pub(super) effort: Effort,
}

impl Default for Provers {
    fn default() -> Self {
        let (solvers, thresholds, cut) = Default::default();
        Self { solvers, thresholds, cut, budget: FIRST_BUDGET, was_raised: false, sat_calls: 0, effort: 0 }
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
        let usage = self.solvers.get_mut(&cluster).map(Solver::take_usage);
        self.book(usage.unwrap_or_default())
    }

    /// The models of the terms with cut points, if they have any: all of their own, and maybe more.
    pub(super) fn models_with_cuts(
        &mut self,
        terms: &mut Terms,
        known: &[Constraint],
        wanted: &[TermId],
        interrupt: &Interrupt,
    ) -> Option<Vec<Vec<u128>>> {
        let roots: Vec<TermId> = known.iter().map(|&(term, _)| term).chain(wanted.iter().copied()).collect();
        let mut cuts = bits::cut_points(terms, &roots)?;
        let mut cut = |term| terms.substitute(term, &mut cuts);
        let known: Vec<Constraint> = known.iter().map(|&(term, value)| (cut(term), value)).collect();
        let question = (known, wanted.iter().map(|&term| cut(term)).collect());
        if let Some(models) = self.cut.get(&question) {
            return models.clone();
        }
        let mut solver = Solver::new(self.budget.saturating_mul(BYTES_PER_EFFORT));
        let models = solver.all_models(terms, &question.0, &question.1, MOST_MODELS_WITH_CUTS, interrupt);
        self.book(solver.take_usage());
        self.cut.entry(question).or_insert(models).clone()
    }

    fn book(&mut self, Usage { calls, bytes, failures }: Usage) -> bool {
        self.sat_calls += calls;
        self.effort += calls * EFFORT_PER_CALL + bytes / BYTES_PER_EFFORT;
        failures > 0
    }

    pub(super) fn raise_budget(&mut self) {
        self.budget = self.budget.saturating_mul(4);
        self.was_raised = true;
        self.cut.retain(|_, models| models.is_some());
        self.solvers.clear();
    }
}
