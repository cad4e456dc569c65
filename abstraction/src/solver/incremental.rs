//! A solver for terms of one bit that keeps clauses from one question to the next, and says which assumptions fail.
//!
//! It just guides a search. Whatever is concluded from its answers is confirmed by a [`super::Solver`].

use super::backend::{Backend, Lit, TooHard};
use super::batsat::Batsat;
use super::blast::Blaster;
use super::clauses::Clauses;
use crate::effort::{Effort, Work};
use crate::term::{TermId, Terms};

pub(crate) struct Incremental {
    blaster: Blaster<Clauses<Batsat>>,
    /// For each level, the literal that turns its clauses on. Each implies the next.
    levels: Vec<Lit>,
    calls: u64,
}

impl Incremental {
    pub(crate) fn new() -> Self {
        Self { blaster: Blaster::new(Clauses::new(Batsat::default())), levels: vec![], calls: 0 }
    }

    pub(crate) fn effort(&self) -> Effort {
        let gates = &self.blaster.gates;
        gates.solver.effort() + gates.outputs.len() as Effort + Work::SatCalls(self.calls).effort() / 4
    }

    fn level(&mut self, level: usize) -> Lit {
        let solver = &mut self.blaster.gates.solver;
        while self.levels.len() <= level {
            let next = solver.new_variable();
            self.levels.last().into_iter().for_each(|&last| solver.add_clause(&[!last, next]));
            self.levels.push(next);
        }
        self.levels[level]
    }

    fn forbid_under(&mut self, terms: &Terms, switch: Lit, cube: &[TermId]) {
        let negated = cube.iter().map(|&bit| !self.blaster.word(terms, bit)[0]);
        let clause = Vec::from_iter(negated.chain([!switch]));
        self.blaster.gates.solver.add_clause(&clause);
    }

    /// Rules the conjunction out in all questions up to that level.
    pub(crate) fn forbid(&mut self, terms: &Terms, level: usize, cube: &[TermId]) {
        let switch = self.level(level);
        self.forbid_under(terms, switch, cube);
    }

    /// None if all of `assumed` can hold at that level while the conjunction `avoided` does not. Otherwise, for each of
    /// `assumed`, whether it is needed to show that they cannot.
    pub(crate) fn refute(
        &mut self,
        terms: &Terms,
        level: usize,
        (assumed, avoided): (&[TermId], Option<&[TermId]>),
        budget: Effort,
    ) -> Result<Option<Vec<bool>>, TooHard> {
        let switch = avoided.map(|cube| {
            let switch = self.blaster.gates.solver.new_variable();
            self.forbid_under(terms, switch, cube);
            switch
        });
        let own = Vec::from_iter(assumed.iter().map(|&bit| self.blaster.word(terms, bit)[0]));
        let all = Vec::from_iter([self.level(level)].into_iter().chain(switch).chain(own.iter().copied()));
        let solver = &mut self.blaster.gates.solver;
        let core = solver.solve(&all, budget).map(|has_model| {
            (!has_model).then(|| own.iter().map(|&assumption| solver.has_failed(assumption)).collect())
        });
        switch.into_iter().for_each(|switch| solver.add_clause(&[!switch]));
        self.calls += 1;
        core
    }

    /// That of a subterm of what was assumed, in the last model.
    pub(crate) fn value(&mut self, terms: &Terms, term: TermId) -> u128 {
        let word = self.blaster.word(terms, term);
        self.blaster.gates.value(&word)
    }
}
