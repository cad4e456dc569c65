//! The engines that go state by state.

use models::exchange::Listing;
use models::explicit::{self, Needs, Space};
use models::{Stop, System, check};

use super::{Event, Question, Worker, properties};
use crate::job::Model;

impl Worker<'_, Model> {
    pub(super) fn explore(
        &self,
        system: &System,
        listing: Option<Listing>,
        questions: &[Question],
        needs: &Needs,
    ) -> Result<Space, Stop> {
        let mut progress =
            |states| questions.iter().take(1).for_each(|&(row, _)| self.progress(row, None, states));
        let mut space = match listing {
            Some(listing) => listing.into_space(system)?,
            None => explicit::explore(system, needs, self.interrupt, &mut progress)?,
        };
        self.remark(Event::Warning, space.warnings.drain(..));
        self.remark(Event::Assumption, space.assumptions.drain(..));
        self.warn_of_targets(&space, questions);
        Ok(space)
    }

    pub(super) fn warn_of_targets(&self, space: &Space, questions: &[Question]) {
        self.remark(Event::Warning, check::unreached_targets(space, &properties(questions), self.interrupt));
    }

    pub(super) fn check_explicitly(&self, mut space: Space, questions: &[Question]) -> Result<(), Stop> {
        let states = space.states();
        check::drop_valuations(&mut space, &properties(questions), self.interrupt)?;
        for &(row, property) in questions.iter().take_while(|_| !self.interrupt.is_raised()) {
            (self.tell)(Event::Started(row));
            self.progress(row, None, states);
            let mut on_bounds = |bounds| self.progress(row, Some(bounds), states);
            self.answer(
                row,
                check::check(&mut space, property, self.demand(), self.interrupt, &mut on_bounds)?,
            );
        }
        if self.job.settings.len() == 1 && questions.last().is_none_or(|it| it.0 + 1 == self.job.tasks.len())
        {
            self.abandon(space);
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
