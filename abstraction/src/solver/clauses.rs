//! Gates as the clauses of a SAT solver, by Tseitin encoding.

use frontend::cfg::Width;
use rustc_hash::FxHashMap;

use super::backend::{Backend, Lit};
use super::circuit::{Gate, Netlist};
use crate::term::TermId;

pub(super) struct Clauses<B> {
    pub(super) solver: B,
    truth: Lit,
    pub(super) outputs: FxHashMap<Gate, Lit>,
}

impl<B: Backend> Clauses<B> {
    pub(super) fn new(mut solver: B) -> Self {
        let truth = solver.new_variable();
        solver.add_clause(&[truth]);
        Self { solver, truth, outputs: FxHashMap::default() }
    }

    /// In the last model.
    pub(super) fn value(&self, word: &[Lit]) -> u128 {
        word.iter().rev().fold(0, |bits, &bit| bits << 1 | u128::from(self.solver.holds(bit)))
    }
}

impl<B: Backend> Netlist for Clauses<B> {
    fn truth(&self) -> Lit {
        self.truth
    }

    fn variable(&mut self, _: TermId, _: Width) -> Lit {
        self.solver.new_variable()
    }

    fn output(&mut self, gate: Gate) -> Lit {
        *self.outputs.entry(gate).or_insert_with(|| {
            let y = self.solver.new_variable();
            let clauses: &[[Lit; 3]] = match gate {
                Gate::And(a, b) => &[[!y, a, a], [!y, b, b], [y, !a, !b]],
                Gate::Xor(a, b) => &[[!y, a, b], [!y, !a, !b], [y, !a, b], [y, a, !b]],
                Gate::Ite(c, a, b) => &[[!c, !a, y], [!c, a, !y], [c, !b, y], [c, b, !y]],
            };
            clauses.iter().for_each(|clause| self.solver.add_clause(clause));
            y
        })
    }
}
