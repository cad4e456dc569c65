//! The engines that go state by state.

use models::exchange::Listing;
use models::explicit::{self, Needs, Space};
use models::{Stop, System, check};

use super::{Event, Question, Worker};
use crate::job::Model;

impl Worker<'_, Model> {
    /// The states that the `questions` need, or the `whole` model.
    pub(super) fn explore(
        &self,
        system: &System,
        listing: Option<Listing>,
        questions: &[Question],
        whole: bool,
    ) -> Result<Space, Stop> {
        let properties: Vec<_> = questions.iter().map(|&(_, property)| property.clone()).collect();
        let needs = if whole { Needs::all(system) } else { Needs::of(&properties) };
        let mut progress =
            |states| questions.iter().take(1).for_each(|&(row, _)| self.progress(row, None, states));
        let mut space = match listing {
            Some(listing) => listing.into_space(system)?,
            None => explicit::explore(system, &needs, self.interrupt, &mut progress)?,
        };
        self.remark(Event::Warning, space.warnings.drain(..));
        self.remark(Event::Assumption, space.assumptions.drain(..));
        Ok(space)
    }

    pub(super) fn check_explicitly(&self, space: &mut Space, questions: &[Question]) -> Result<(), Stop> {
        let states = space.states();
        for &(row, property) in questions.iter().take_while(|_| !self.interrupt.is_raised()) {
            (self.tell)(Event::Started(row));
            self.progress(row, None, states);
            let mut on_bounds = |bounds| self.progress(row, Some(bounds), states);
            self.answer(row, check::check(space, property, self.demand(), self.interrupt, &mut on_bounds)?);
        }
        Ok(())
    }

    pub(super) fn simulate(&self, system: &System, questions: &[Question], runs: u64) -> Result<(), Stop> {
        for &(row, property) in questions {
            (self.tell)(Event::Started(row));
            let estimate =
                explicit::simulate(system, property, (runs, self.job.options.exchange.seed), self.interrupt)?;
            (self.tell)(Event::Estimated(row, estimate));
        }
        Ok(())
    }
}
