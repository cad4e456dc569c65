//! The engine `explicit`, and simulation.

use models::exchange::Listing;
use models::explicit::{self, Needs, Space};
use models::{Stop, check};

use super::check::Instance;
use crate::request::Simulation;
use crate::verify::Phase;

impl Instance<'_> {
    pub(super) fn explore(
        &self,
        listing: Option<Listing>,
        tasks: &[usize],
        needs: &Needs,
    ) -> Result<Space, Stop> {
        let (worker, interrupt) = (self.worker, self.worker.interrupt());
        let space = match listing {
            Some(listing) => listing.into_space(self.system)?,
            None => explicit::explore(self.system, needs, interrupt, &mut |states| worker.progress(states))?,
        };
        self.remark_on(&space, tasks);
        Ok(space)
    }

    pub(super) fn remark_on(&self, space: &Space, tasks: &[usize]) {
        self.remark(&space.warnings, &space.assumptions);
        self.remark(
            &check::unreached_targets(space, &self.properties_of(tasks), self.worker.interrupt()),
            &[],
        );
    }

    pub(super) fn check_explicitly(&self, mut space: Space, tasks: &[usize]) -> Result<(), Stop> {
        let states = space.states();
        check::drop_valuations(&mut space, &self.properties_of(tasks), self.worker.interrupt())?;
        self.attempt_each(tasks, Phase::Solving, |attempt, property| {
            attempt.progress(states, None);
            let mut on_bounds = |bounds| attempt.progress(states, Some(bounds));
            let answer =
                check::check(&mut space, property, self.demand(), attempt.interrupt, &mut on_bounds)?;
            self.answer(attempt, answer);
            Ok(())
        })?;
        self.worker.dispose(space);
        Ok(())
    }

    pub(super) fn simulate(
        &self,
        tasks: &[usize],
        Simulation { runs, seed }: Simulation,
    ) -> Result<(), Stop> {
        self.attempt_each(tasks, Phase::Simulating, |attempt, property| {
            let estimate = explicit::simulate(self.system, property, (runs, seed), attempt.interrupt)?;
            attempt.update(move |answer| answer.estimate = Some(estimate));
            Ok(())
        })
    }
}
