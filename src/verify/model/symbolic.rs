//! The engine `symbolic`, and the choice between it and `explicit`.

use games::Status;
use models::symbolic::{self, Limits};
use models::{Stop, explicit};

use super::check::Instance;
use crate::request::Engine;
use crate::verify::Phase;

/// The memory that the sparse solvers may be asked to take, unless there is a limit.
const USUAL_MEMORY: usize = 8 << 30;
/// The most memory that `auto` gives an engine before it tries the other.
const TRIAL_MEMORY: usize = 1 << 30;
/// While the states are listed, diagrams get a short trial at this many transitions, and again at each eightfold.
const FIRST_TRIAL: usize = 1 << 20;

impl Instance<'_> {
    /// Listing states is usually faster while they fit. Past that, diagrams get a long try, and if they do no better,
    /// the states are listed after all, for as long as the limits allow.
    pub(super) fn check_by_either(&self, tasks: &[usize]) -> Result<(), Stop> {
        let trial = TRIAL_MEMORY.min(self.memory() / 2);
        let (mut result, mut left) = (self.check_with_trials(tasks, trial), tasks.to_vec());
        if let Err(Stop::Outgrown(_)) = result {
            self.hand_over(tasks, Engine::Symbolic);
            result = self.check_symbolically(&mut left, trial);
        }
        if let Err(Stop::Outgrown(_)) = result {
            self.hand_over(&left, Engine::Explicit);
            result = self.check_explicitly(self.explore(None, &left, &self.needs(&left))?, &left);
        }
        result
    }

    /// Lists the states within `most_bytes`, unless a short trial of the diagrams answers the `tasks` meanwhile.
    fn check_with_trials(&self, tasks: &[usize], most_bytes: usize) -> Result<(), Stop> {
        self.hand_over(tasks, Engine::Explicit);
        let (needs, mut due) = (self.needs(tasks).within(most_bytes), FIRST_TRIAL);
        let mut goes_on = |states, transitions| {
            self.worker.progress(states);
            if transitions < due {
                return true;
            }
            due = 8 * transitions;
            self.try_diagrams(tasks, Limits::of_trial(transitions)).is_none()
        };
        let space = explicit::explore_while(self.system, &needs, self.worker.interrupt(), &mut goes_on)?;
        self.remark_on(&space, tasks);
        self.check_explicitly(space, tasks)
    }

    /// Answers all the `tasks` within the `limits`, or else reports nothing, not even a fault.
    fn try_diagrams(&self, tasks: &[usize], limits: Limits) -> Option<()> {
        let model =
            symbolic::Model::new(self.system, &self.needs(tasks), limits, self.worker.interrupt()).ok()?;
        let (mut answers, mut warnings, states) = (Vec::new(), model.warnings.clone(), model.states());
        for property in self.properties_of(tasks) {
            warnings.extend(model.unreached_targets(&property));
            let answer = model.check(&property, self.demand(), &mut |_| {}).ok()?;
            if matches!(answer.status, Status::Unknown(_)) || answer.exact.is_some() != self.request.exact {
                return None;
            }
            answers.push(answer);
        }
        self.hand_over(tasks, Engine::Symbolic);
        self.remark(&warnings, &model.assumptions);
        let report = self.attempt_each(tasks, Phase::Solving, |attempt, _| {
            attempt.progress(states, None);
            let own = tasks.iter().zip(&answers).find(|it| *it.0 == attempt.task);
            own.into_iter().for_each(|(_, answer)| self.answer(attempt, answer.clone()));
            Ok(())
        });
        report.ok()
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

    pub(super) fn memory(&self) -> usize {
        let limit = self.request.memory_limit.map(|mebibytes| (mebibytes as usize).saturating_mul(1 << 20));
        limit.unwrap_or(USUAL_MEMORY) / self.request.parallel_jobs().min(self.worker.job.sweep.len())
    }
}
