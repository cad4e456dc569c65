//! What is asked of the paths that have stopped: a diagram of how runs end, or an input that leads to some halt.

use frontend::cfg::BinaryOp;
use games::Interrupt;

use super::{COUNT_BITS, Merger, sat_effort};
use crate::effort::Effort;
use crate::execute::{Halt, Input, Interpreter, Origin};
use crate::solver::{Race, Solver, Source, projected};
use crate::term::{Symbol, TermId};

impl Merger<'_> {
    pub(super) fn race(&mut self) -> Race {
        let wanted = self.outcome();
        Race::new(&mut self.machine.interpreter.terms, self.sources.clone(), &wanted)
    }

    /// Once all paths have stopped: a race with fewer bits for the adversary, if SAT finds one within the `budget`.
    pub(crate) fn projected_race(
        &mut self,
        budget: Effort,
        effort: &mut Effort,
        interrupt: &Interrupt,
    ) -> Option<Race> {
        let (wanted, mut solver) = (self.outcome(), Solver::new(budget));
        let terms = &mut self.machine.interpreter.terms;
        let wanted = projected(terms, (&self.sources, &wanted), &mut solver, interrupt);
        *effort += solver.take_usage().effort + solver.gates() as Effort;
        Some(Race::new(terms, self.sources.clone(), &wanted?))
    }

    /// The adversary's picks in a run that has halted so far in a way that is `wanted`, if SAT finds one within the
    /// `budget`. This is bounded model checking, so the other paths need never stop.
    pub(crate) fn input_for(
        &mut self,
        wanted: impl Fn(&Interpreter, Halt) -> bool,
        budget: Effort,
    ) -> Option<Input> {
        let conditions = self.halts.iter().filter(|it| wanted(&self.machine.interpreter, *it.0));
        let conditions = Vec::from_iter(conditions.map(|it| *it.1));
        let Interpreter { terms, block, .. } = &mut self.machine.interpreter;
        let any = conditions.into_iter().reduce(|a, b| terms.binary(BinaryOp::Or, a, b))?;
        let is_picked =
            |it| terms.fresh_index(it).is_some_and(|time| matches!(self.sources[time], Source::Adversary));
        terms.symbols(&[any]).into_iter().any(is_picked).then_some(())?;
        let (mut sites, mut asked) = (vec![], vec![]);
        for (index, (fresh, &condition)) in block.fresh.iter().zip(&self.made_under).enumerate() {
            if let (Origin::Site(site) | Origin::Byte(site), Source::Adversary) =
                (fresh.origin, &self.sources[index])
            {
                let symbol = terms.symbol(Symbol::Fresh(index as u32), fresh.greatest.ilog2() + 1);
                sites.push(site);
                asked.extend([condition, terms.up_to(symbol, fresh.greatest)]);
            }
        }
        let mut solver = Solver::new(budget);
        let model = (!sites.is_empty()).then(|| solver.model(terms, &[(any, 1)], &asked));
        self.effort += sat_effort(solver.take_usage(), &solver) + solver.gates() as Effort;
        let model = model?.ok()??;
        let picks = sites.into_iter().zip(model.as_chunks().0);
        Some(picks.filter_map(|(site, &[is_made, value])| (is_made == 1).then_some((site, value))).collect())
    }

    fn outcome(&mut self) -> Vec<TermId> {
        let terms = &mut self.machine.interpreter.terms;
        let mut halt = terms.constant(0, COUNT_BITS);
        for (index, &condition) in self.halts.values().enumerate().skip(1) {
            let index = terms.constant(index as u128, COUNT_BITS);
            halt = terms.ite(condition, index, halt);
        }
        [halt].into_iter().chain(self.rewards.values().copied()).collect()
    }
}
