//! The engine `game` for models: on a partition of the states, or on the zones of a timed automaton.

use games::{Bounds, NodeId, Pivot};
use models::explicit::Space;
use models::partition::Partition;
use models::timed::{self, Digital, Timed};
use models::{Diagnostic, Stop, System};

use super::{Event, Question, Worker};
use crate::answer::Engine;
use crate::job::Model;
use crate::options::EngineName;

impl Worker<'_, Model> {
    pub(super) fn check_by_partition(&self, mut space: Space, questions: &[Question]) -> Result<(), Stop> {
        let (options, splitter) = (&self.job.options, self.job.options.refinement.heuristics().splitter);
        let rivals = |pivot: &Pivot, menus: &[(NodeId, Bounds)]| splitter.method.rivals(pivot, menus);
        for &(row, property) in questions {
            (self.tell)(Event::Started(row));
            let (mut partition, query) =
                Partition::new(&mut space, property, self.demand(), &rivals, self.interrupt)?;
            (self.tell)(Event::Concrete(row, partition.concrete_states()));
            let mut on_round = |round: &_| (self.tell)(Event::Round(row, *round));
            self.answer(
                row,
                games::verify(&mut partition, &query, options.max_refinements, self.interrupt, &mut on_round)
                    .into(),
            );
        }
        Ok(())
    }

    /// Probabilities come from zones, and rewards from digital clocks, unless the engine is named.
    pub(super) fn check_timed(&self, system: &System, questions: &[Question]) -> Result<(), Stop> {
        let options = &self.job.options;
        if options.engine == EngineName::Symbolic {
            let (message, hint) = (
                "the symbolic engine takes no timed automata".to_owned(),
                Some("leave out `--engine`".to_owned()),
            );
            return Err(Diagnostic { message, place: None, hint, note: None }.into());
        }
        for question @ &(row, property) in questions {
            (self.tell)(Event::Started(row));
            let mut on_states = |states| self.progress(row, None, states);
            if options.engine == EngineName::Explicit
                || (options.engine == EngineName::Auto && timed::is_reward(property))
            {
                let digital = Digital::new(system, Some(property))?;
                let mut space = digital.explore(false, self.interrupt, &mut on_states)?;
                self.warn_of_targets(&space, std::slice::from_ref(question));
                let states = space.states();
                on_states(states);
                let mut on_bounds = |bounds| self.progress(row, Some(bounds), states);
                self.answer(row, digital.check(&mut space, self.demand(), self.interrupt, &mut on_bounds)?);
                self.remark(Event::Assumption, space.assumptions.drain(..));
            } else {
                self.change_to(Engine::Game, std::slice::from_ref(question));
                let mut timed = Timed::new(system, property, self.interrupt, &mut on_states)?;
                self.remark(Event::Warning, timed.warnings.drain(..));
                self.remark(Event::Assumption, timed.assumptions.drain(..));
                let mut on_round = |round| (self.tell)(Event::Round(row, round));
                self.answer(
                    row,
                    timed.check(self.demand(), options.max_refinements, self.interrupt, &mut on_round)?,
                );
            }
        }
        Ok(())
    }
}
