//! Tells which of the functions with no body the worst adversary makes use of, so that the user knows where to start.

use abstraction::{Answer, Engine, UsedFunction, Wanted};
use games::{Abstraction, Direction, Game, Objective};

use super::check::Instance;
use crate::outcome::Remark;
use crate::request::Detail;
use crate::verify::worker::Attempt;

/// The user has not asked for this ranking, so it must be cheap. It is skipped for a game with more states than this,
/// and replays at most [`STEPS`] steps of the program.
const MOST_STATES: usize = 100_000;
const STEPS: usize = 5_000_000;

impl Instance<'_> {
    pub(super) fn rank_assumptions(&self, attempt: &Attempt, answer: &mut Answer) {
        let (worker, index) = (self.worker, self.index(attempt));
        let is_wanted = worker.request.wanted.detail != Detail::Nothing && worker.job.sweep.len() == 1;
        let is_cheap = answer.engine.size().states <= MOST_STATES && !attempt.interrupt.is_raised();
        let Engine::Game(engine) = &mut answer.engine else { return };
        if !is_wanted || !is_cheap || self.bodiless.len() < 2 || !engine.summaries().is_empty() {
            return;
        }
        let goal = &self.goals[index];
        let ends: &[_] = match (&goal.query.objective, goal.query.direction) {
            (Objective::Reach, Direction::Maximise) | (Objective::Avoid, Direction::Minimise) => {
                &[Game::GOAL]
            }
            (Objective::Reach | Objective::Avoid, _) => &[Game::MISS],
            _ => &[Game::GOAL, Game::MISS],
        };
        let wanted =
            Wanted { ends, lassos: false, count: 1, steps: STEPS, globals: vec![], bodiless: &self.bodiless };
        let runs = engine.runs(&goal.query, &wanted, &self.lowered.whole(Some(index)), attempt.interrupt);
        let remark = |UsedFunction { function, step }| {
            let (property, file, line) = (&goal.task.text, step.file, step.line);
            Remark::UsedFunction(
                function,
                format!("the worst adversary for `{property}` uses it, last at {file}:{line}"),
            )
        };
        attempt.remark(remark, runs.into_iter().flat_map(|run| run.used_functions));
    }
}
