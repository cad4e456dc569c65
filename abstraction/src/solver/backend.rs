//! What is needed of a SAT solver.

pub(super) use varisat::Lit;

use crate::effort::Effort;

/// A question was not answered within its budget.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TooHard;

/// An incremental SAT solver.
pub(super) trait Backend {
    fn new_variable(&mut self) -> Lit;

    fn add_clause(&mut self, clause: &[Lit]);

    /// Whether the clauses and the assumptions have a model.
    fn solve(&mut self, assumptions: &[Lit], budget: Effort) -> Result<bool, TooHard>;

    /// The literal's value in the model that the last call of [`Self::solve`] found.
    fn holds(&self, literal: Lit) -> bool;

    /// All its effort so far, which must be the same on every run.
    fn effort(&self) -> Effort;
}
