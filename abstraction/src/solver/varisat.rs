//! varisat as the SAT back end. Its failed-assumption cores can be wrong, and are never read.
//!
//! It has no budget of its own. So it writes its proof to a meter, which throws the bytes away and fails once
//! there are too many. That ends the search at the same point on every run, and the solver is of no further use.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use varisat::{ExtendFormula, ProofFormat};

use super::backend::{Backend, Lit, TooHard};
use crate::effort::Effort;

const BYTES_PER_EFFORT: u64 = 16;

pub(super) struct Varisat {
    solver: varisat::Solver<'static>,
    meter: Meter,
    /// Sorted, and without the variables that no clause constrains.
    model: Vec<Lit>,
}

#[derive(Clone, Default)]
struct Meter(Rc<Reading>);

#[derive(Default)]
struct Reading {
    bytes: Cell<u64>,
    limit: Cell<Option<u64>>,
}

impl Varisat {
    pub(super) fn new() -> Self {
        let (mut solver, meter) = (varisat::Solver::new(), Meter::default());
        solver.write_proof(meter.clone(), ProofFormat::Varisat);
        Self { solver, meter, model: vec![] }
    }
}

impl Backend for Varisat {
    fn new_variable(&mut self) -> Lit {
        self.solver.new_lit()
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.solver.add_clause(clause);
    }

    fn solve(&mut self, assumptions: &[Lit], budget: Effort) -> Result<bool, TooHard> {
        let Reading { bytes, limit } = &*self.meter.0;
        self.solver.assume(assumptions);
        limit.set(Some(bytes.get().saturating_add(budget.saturating_mul(BYTES_PER_EFFORT))));
        let satisfiable = self.solver.solve().map_err(|_| TooHard);
        limit.set(None);
        self.model = self.solver.model().unwrap_or_default();
        satisfiable
    }

    fn holds(&self, literal: Lit) -> bool {
        let found = self.model.binary_search_by_key(&literal.var(), |other| other.var());
        found.is_ok_and(|index| self.model[index].is_positive()) == literal.is_positive()
    }

    fn effort(&self) -> Effort {
        self.meter.0.bytes.get() / BYTES_PER_EFFORT
    }
}

impl io::Write for Meter {
    fn write(&mut self, written: &[u8]) -> io::Result<usize> {
        let Reading { bytes, limit } = &*self.0;
        bytes.set(bytes.get() + written.len() as u64);
        if limit.get().is_some_and(|limit| bytes.get() > limit) {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        Ok(written.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
