//! The engine `symbolic`, and the choice between it and `explicit`.

use models::Stop;
use models::symbolic::{self, Limits};

use super::check::Instance;
use crate::request::Engine;
use crate::verify::Phase;

/// The memory that the sparse solvers may be asked to take, unless there is a limit.
const USUAL_MEMORY: usize = 8 << 30;
/// The most memory that `auto` gives an engine before it tries the other.
const TRIAL_MEMORY: usize = 1 << 30;

impl Instance<'_> {
    /// Listing states is faster while they fit. Past that, diagrams get a try, and if they do no better, the states
    /// are listed after all, for as long as the limits allow.
    pub(super) fn check_by_either(&self, tasks: &[usize]) -> Result<(), Stop> {
        let trial = TRIAL_MEMORY.min(self.memory() / 2);
        let explicitly = |tasks: &[usize], most_bytes| {
            self.hand_over(tasks, Engine::Explicit);
            self.check_explicitly(self.explore(None, tasks, &self.needs(tasks).within(most_bytes))?, tasks)
        };
        let (mut result, mut left) = (explicitly(tasks, trial), tasks.to_vec());
        if let Err(Stop::Outgrown(_)) = result {
            self.hand_over(tasks, Engine::Symbolic);
            result = self.check_symbolically(&mut left, trial);
        }
        if let Err(Stop::Outgrown(_)) = result {
            result = explicitly(&left, usize::MAX);
        }
        result
    }

    fn hand_over(&self, tasks: &[usize], engine: Engine) {
        self.worker.hand_over(tasks, engine);
        self.worker.phase(Phase::Building);
    }

    /// The diagrams may take about `most_bytes`. If some of the `tasks` outgrow that, just those are left in the list.
    pub(super) fn check_symbolically(&self, tasks: &mut Vec<usize>, most_bytes: usize) -> Result<(), Stop> {
        let limits = Limits::new(most_bytes, self.memory());
        let mut model =
            symbolic::Model::new(self.system, &self.needs(tasks), limits, self.worker.interrupt())?;
        self.remark(&model.warnings, &model.assumptions);
        let (states, mut result) = (model.states(), Ok(()));
        self.attempt_each(&std::mem::take(tasks), Phase::Solving, |attempt, property| {
            model.resume(attempt.interrupt);
            attempt.progress(states, None);
            self.remark(&model.unreached_targets(property), &[]);
            match model.check(property, self.demand(), &mut |bounds| attempt.progress(states, Some(bounds))) {
                Err(outgrown @ Stop::Outgrown(_)) => {
                    tasks.push(attempt.task);
                    result = result.clone().and(Err(outgrown));
                }
                answer => self.answer(attempt, answer?),
            }
            Ok(())
        })?;
        result
    }

    fn memory(&self) -> usize {
        let limit = self.request.memory_limit.map(|mebibytes| (mebibytes as usize).saturating_mul(1 << 20));
        limit.unwrap_or(USUAL_MEMORY) / self.request.parallel_jobs().min(self.worker.job.sweep.len())
    }
}
