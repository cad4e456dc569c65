//! batsat as a SAT back end. It is quick on many small questions, names the assumptions that fail, and can go on after
//! it has run out of budget.

use batsat::{Callbacks, ClauseKind, SolverInterface, Var, lbool};

use super::backend::{Backend, Lit, TooHard};
use crate::effort::Effort;

const PROPAGATIONS_PER_EFFORT: u64 = 10;
/// A budget is kept as a number of conflicts, each of which is taken to cost so much.
const EFFORT_PER_CONFLICT: Effort = 40;

#[derive(Default)]
pub(super) struct Batsat(batsat::Solver<ConflictsLeft>);

#[derive(Default)]
struct ConflictsLeft(u64);

impl Callbacks for ConflictsLeft {
    fn on_new_clause(&mut self, _: &[batsat::Lit], _: ClauseKind) {
        self.0 = self.0.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

fn own(literal: Lit) -> batsat::Lit {
    batsat::Lit::new(Var::unsafe_from_idx(literal.index() as u32), literal.is_positive())
}

impl Batsat {
    /// Whether the last call, which found no model, needed this assumption for that.
    pub(super) fn has_failed(&self, assumption: Lit) -> bool {
        self.0.unsat_core_contains_lit(!own(assumption))
    }
}

impl Backend for Batsat {
    fn new_variable(&mut self) -> Lit {
        Lit::from_index(self.0.new_var_default().idx() as usize, true)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.0.add_clause_reuse(&mut clause.iter().copied().map(own).collect());
    }

    fn solve(&mut self, assumptions: &[Lit], budget: Effort) -> Result<bool, TooHard> {
        self.0.cb_mut().0 = 1 + budget / EFFORT_PER_CONFLICT;
        let answer = self.0.solve_limited(&Vec::from_iter(assumptions.iter().copied().map(own)));
        if answer == lbool::UNDEF { Err(TooHard) } else { Ok(answer == lbool::TRUE) }
    }

    fn holds(&self, literal: Lit) -> bool {
        (self.0.get_model().get(literal.index()) == Some(&lbool::TRUE)) == literal.is_positive()
    }

    fn effort(&self) -> Effort {
        (self.0.num_propagations() + self.0.num_decisions()) / PROPAGATIONS_PER_EFFORT
            + 4 * self.0.num_conflicts()
    }
}
