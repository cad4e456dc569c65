//! The engine `game` for models: on a partition of the states, or on the zones of a timed automaton.

use games::{Bounds, NodeId, Pivot};
use models::explicit::Space;
use models::partition::Partition;
use models::timed::{self, Digital, Timed};
use models::{Expr, Stop, check};

use super::check::Instance;
use crate::request::Engine;
use crate::verify::Phase;
use crate::verify::worker::Attempt;

impl Instance<'_> {
    pub(super) fn check_by_partition(&self, mut space: Space, tasks: &[usize]) -> Result<(), Stop> {
        let (most, splitter) = (self.request.max_refinements, self.request.refinement.heuristics.splitter);
        let rivals = |pivot: &Pivot, menus: &[(NodeId, Bounds)]| splitter.method.rivals(pivot, menus);
        self.attempt_each(tasks, Phase::Refining, |attempt, property| {
            let (mut partition, query) =
                Partition::new(&mut space, property, self.demand(), &rivals, attempt.interrupt)?;
            let states = partition.concrete_states();
            attempt.update(move |answer| answer.concrete_states = Some(states));
            let outcome =
                games::verify(&mut partition, &query, most, attempt.interrupt, &mut |it| attempt.round(*it));
            self.answer(attempt, outcome.into());
            Ok(())
        })
    }

    /// Probabilities come from zones, and rewards from digital clocks, unless the engine is named.
    pub(super) fn check_timed(&self, tasks: &[usize]) -> Result<(), Stop> {
        self.attempt_each(tasks, Phase::Building, |attempt, property| match self.request.engine {
            Engine::Symbolic => {
                let error = models::Diagnostic::new("the symbolic engine takes no timed automata", None);
                Err(error.hint("leave out `--engine`").into())
            }
            _ if let Some(answer) =
                timed::at_the_start(self.system, property, self.demand(), attempt.interrupt)? =>
            {
                self.answer(attempt, answer);
                Ok(())
            }
            Engine::Explicit => self.check_by_digital_clocks(attempt, property),
            Engine::Auto if timed::is_reward(property) => self.check_by_digital_clocks(attempt, property),
            Engine::Auto | Engine::Game => self.check_by_zones(attempt, property),
        })
    }

    fn check_by_digital_clocks(&self, attempt: &Attempt, property: &Expr) -> Result<(), Stop> {
        let (digital, interrupt) = (Digital::new(self.system, Some(property))?, attempt.interrupt);
        let mut space = digital.explore(false, interrupt, &mut |states| attempt.progress(states, None))?;
        self.remark(&check::unreached_targets(&space, std::slice::from_ref(property), interrupt), &[]);
        let states = space.states();
        attempt.phase(Phase::Solving);
        attempt.progress(states, None);
        let mut on_bounds = |bounds| attempt.progress(states, Some(bounds));
        self.answer(attempt, digital.check(&mut space, self.demand(), interrupt, &mut on_bounds)?);
        self.remark(&[], &space.assumptions);
        Ok(())
    }

    fn check_by_zones(&self, attempt: &Attempt, property: &Expr) -> Result<(), Stop> {
        let (most, interrupt) = (self.request.max_refinements, attempt.interrupt);
        self.worker.hand_over(&[attempt.task], Engine::Game);
        let timed = Timed::new(self.system, property, interrupt, &mut |it| attempt.progress(it, None))?;
        self.remark(&timed.warnings, &timed.assumptions);
        attempt.phase(Phase::Refining);
        self.answer(attempt, timed.check(self.demand(), most, interrupt, &mut |it| attempt.round(it))?);
        Ok(())
    }
}
