//! The engine `symbolic`, and the choice between it and `explicit`.

use models::explicit::Needs;
use models::symbolic::{self, Limits};
use models::{Stop, System};

use super::{Event, Question, Worker, properties};
use crate::answer::Engine;
use crate::job::Model;

/// The memory that the sparse solvers may be asked to take, unless there is a limit.
const USUAL_MEMORY: usize = 8 << 30;
/// The most memory that `auto` gives an engine before it tries the other.
const TRIAL_MEMORY: usize = 1 << 30;

impl Worker<'_, Model> {
    /// Listing states is faster while they fit. Past that, diagrams get a try, and if they do no better, the states
    /// are listed after all, for as long as the limits allow.
    pub(super) fn check_by_either(&self, system: &System, questions: &[Question]) -> Result<(), Stop> {
        let trial = TRIAL_MEMORY.min(self.memory() / 2);
        let explicitly = |questions: &[Question], most_bytes| {
            let needs = Needs::of(&properties(questions)).within(most_bytes);
            self.check_explicitly(self.explore(system, None, questions, &needs)?, questions)
        };
        let (mut result, mut left) = (explicitly(questions, trial), questions.to_vec());
        if let Err(Stop::Outgrown(_)) = result {
            self.change_to(Engine::Symbolic, questions);
            result = self.check_symbolically(system, &mut left, trial);
        }
        if let Err(Stop::Outgrown(_)) = result {
            self.change_to(Engine::Explicit, &left);
            result = explicitly(&left, usize::MAX);
        }
        result
    }

    /// Takes the `questions` off the list as they are answered. The diagrams may take about `most_bytes`.
    pub(super) fn check_symbolically(
        &self,
        system: &System,
        questions: &mut Vec<Question>,
        most_bytes: usize,
    ) -> Result<(), Stop> {
        let needs = Needs::of(&properties(questions));
        let mut model =
            symbolic::Model::new(system, &needs, Limits::new(most_bytes, self.memory()), self.interrupt)?;
        self.remark(Event::Warning, model.warnings.drain(..));
        self.remark(Event::Assumption, model.assumptions.drain(..));
        let states = model.states();
        let mut result = Ok(());
        for (row, property) in questions.clone() {
            (self.tell)(Event::Started(row));
            self.progress(row, None, states);
            self.remark(Event::Warning, model.unreached_targets(property));
            match model.check(property, self.demand(), &mut |it| self.progress(row, Some(it), states)) {
                outgrown @ Err(Stop::Outgrown(_)) => result = result.and(outgrown.map(drop)),
                answer => {
                    self.answer(row, answer?);
                    questions.retain(|question| question.0 != row);
                }
            }
        }
        result
    }

    fn memory(&self) -> usize {
        let limit =
            self.job.options.memory_limit.map(|mebibytes| (mebibytes as usize).saturating_mul(1 << 20));
        limit.unwrap_or(USUAL_MEMORY) / self.job.options.experiment.threads().min(self.job.settings.len())
    }
}
