//! The decision procedures, and an account of the work that they have done.

use games::Interrupt;
use rustc_hash::FxHashMap;

use super::clusters::ClusterId;
use crate::effort::Effort;
use crate::solver::{self, Constraint, Intervals, Solver, TruthTable, Usage};
use crate::term::{TermId, Terms};
use crate::tuning::{FIRST_SAT_BUDGET, MOST_MODELS_WITH_CUTS, MOST_SOLVERS};

/// An ALL-SAT query: the constraints, and the terms whose values are to be listed.
type Question = (Vec<Constraint>, Vec<TermId>);

pub(crate) struct Provers {
    solvers: FxHashMap<ClusterId, Solver>,
    pub(crate) intervals: Intervals,
    /// Which special procedures the tactics have turned on.
    pub(crate) uses_intervals: bool,
    pub(crate) uses_cut_points: bool,
    pub(crate) truth_table: Option<TruthTable>,
    pub(crate) splits_remainders: bool,
    /// The answers to questions with cut points, of which many clusters ask the same.
    cut: FxHashMap<Question, Option<Vec<Vec<u128>>>>,
    budget: Effort,
    pub(crate) was_raised: bool,
    pub(crate) sat_calls: u64,
    pub(crate) effort: Effort,
}

impl Default for Provers {
    fn default() -> Self {
        let (solvers, intervals, cut) = Default::default();
        Self {
            solvers,
            intervals,
            cut,
            uses_intervals: false,
            uses_cut_points: false,
            truth_table: None,
            splits_remainders: false,
            budget: FIRST_SAT_BUDGET,
            was_raised: false,
            sat_calls: 0,
            effort: 0,
        }
    }
}

impl Provers {
    pub(crate) fn solver(&mut self, cluster: ClusterId) -> &mut Solver {
        if self.solvers.len() >= MOST_SOLVERS && !self.solvers.contains_key(&cluster) {
            self.solvers.clear();
        }
        self.solvers.entry(cluster).or_insert_with(|| Solver::new(self.budget))
    }

    /// Adds the work of a cluster's solver to the effort. Returns whether it ran out of budget.
    pub(crate) fn settle(&mut self, cluster: ClusterId) -> bool {
        let usage = self.solvers.get_mut(&cluster).map(Solver::take_usage);
        self.book(usage.unwrap_or_default())
    }

    /// The models of the terms with cut points, if they have any: all of their own, and maybe more.
    pub(crate) fn models_with_cuts(
        &mut self,
        terms: &mut Terms,
        known: &[Constraint],
        wanted: &[TermId],
        interrupt: &Interrupt,
    ) -> Option<Vec<Vec<u128>>> {
        if !self.uses_cut_points {
            return None;
        }
        let roots: Vec<TermId> = known.iter().map(|&(term, _)| term).chain(wanted.iter().copied()).collect();
        let mut cuts = solver::cut_points(terms, &roots)?;
        let mut cut = |term| terms.substitute(term, &mut cuts);
        let known: Vec<Constraint> = known.iter().map(|&(term, value)| (cut(term), value)).collect();
        let question = (known, wanted.iter().map(|&term| cut(term)).collect());
        if let Some(models) = self.cut.get(&question) {
            return models.clone();
        }
        let mut solver = Solver::new(self.budget);
        let models = solver.all_models(terms, &question.0, &question.1, MOST_MODELS_WITH_CUTS, interrupt);
        self.book(solver.take_usage());
        self.cut.entry(question).or_insert(models).clone()
    }

    fn book(&mut self, Usage { calls, effort, failures, .. }: Usage) -> bool {
        self.sat_calls += calls;
        self.effort += effort;
        failures > 0
    }

    pub(crate) fn raise_budget(&mut self) {
        self.budget = self.budget.saturating_mul(4);
        self.was_raised = true;
        self.cut.retain(|_, models| models.is_some());
        self.solvers.clear();
    }
}
