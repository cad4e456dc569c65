//! Finds the runs and the predicates that explain a result.

use abstraction::{Answer, Engine, GameEngine, Settings, Wanted};
use frontend::cfg::{Program, Role, Step};
use games::{Bounds, Game, Reason, Status};
use indexmap::IndexMap;

use super::check::Instance;
use crate::outcome::Remark;
use crate::outcome::explanation::{Built, Explanation, Sought};
use crate::request::Detail;
use crate::verify::Phase;
use crate::verify::worker::Attempt;

const FEW_RUNS: usize = 3;
const MOST_PREDICATES: usize = 200;
/// For the game in which the runs of the explicit engine's result are found.
const MOST_REFINEMENTS: usize = 20;

/// How many steps of the whole program it may take to confirm the runs.
const STEPS: usize = 200_000_000;
/// The [`Settings::patience`] of a game that is built just for its runs.
const PATIENCE: u64 = 30_000_000;
/// For an explanation that the user has not asked for, [`STEPS`] and [`PATIENCE`] are divided by this, so that it does
/// not delay the result.
const UNASKED_DIVISOR: usize = 20;
/// The most refinements of the game in which runs are sought, if the result came from merging paths. Such games may
/// grow without end. The second number is for runs that the user has asked for.
const REFINEMENTS_AFTER_MERGING: [usize; 2] = [2, 4];
/// More follow up to this effort, which takes about a second.
const SMALL_EFFORT: u64 = 500_000;

impl Instance<'_> {
    pub(super) fn explain(&self, attempt: &Attempt, answer: &mut Answer) {
        // An interrupted refinement may leave no game.
        if attempt.interrupt.is_raised() {
            return;
        }
        let (wanted, index) = (&self.worker.request.wanted, self.index(attempt));
        if let (Engine::Game(engine), Detail::Everything) = (&mut answer.engine, wanted.detail) {
            let predicates = engine.predicates(MOST_PREDICATES);
            attempt.update(|answer| answer.predicates = predicates);
        }
        if let (Engine::Game(engine), true) =
            (&answer.engine, wanted.explains() || wanted.detail == Detail::Everything)
        {
            attempt.remark(Remark::Note, engine.summaries());
        }
        let is_notable = match wanted.detail {
            Detail::Nothing => false,
            Detail::OneRun | Detail::FewRuns => answer.outcome.status == Status::Violated,
            Detail::Everything => true,
        };
        if !(wanted.explains() || is_notable && self.worker.job.sweep.len() == 1) {
            return;
        }
        attempt.phase(Phase::Explaining);
        let refinements = match &mut answer.engine {
            Engine::Game(engine) if !engine.is_merged() => {
                return self.find_runs(attempt, engine, answer.outcome.bounds);
            }
            Engine::Game(_) => REFINEMENTS_AFTER_MERGING[usize::from(wanted.explains())],
            Engine::Explicit(_) => MOST_REFINEMENTS,
        };
        // Neither the explicit engine nor a decision diagram has states with values, so the runs are found in a new game.
        let settings =
            Settings { patience: PATIENCE / self.divisor() as u64, ..self.settings.without_merging() };
        let mut engine = GameEngine::new(answer.engine.program(), &settings);
        let query = &self.goals[index].query;
        let refine = |engine: &mut GameEngine, most| {
            games::verify(engine, query, Some(most), attempt.interrupt, &mut |_| {}).status
        };
        let status = refine(&mut engine, refinements);
        self.find_runs(attempt, &mut engine, answer.outcome.bounds);
        // A game that has not converged may show a weak adversary, or no run.
        let is_asked = wanted.explains() || wanted.detail == Detail::Everything;
        if is_asked && status == Status::Unknown(Reason::RefinementLimit) {
            for _ in refinements..MOST_REFINEMENTS {
                match (engine.effort() < SMALL_EFFORT).then(|| refine(&mut engine, 1)) {
                    Some(Status::Unknown(Reason::RefinementLimit)) => {}
                    None | Some(Status::Unknown(_)) => return,
                    Some(_) => return self.find_runs(attempt, &mut engine, answer.outcome.bounds),
                }
            }
        }
    }

    fn divisor(&self) -> usize {
        if self.worker.request.wanted.explains() { 1 } else { UNASKED_DIVISOR }
    }

    fn find_runs(&self, attempt: &Attempt, engine: &mut GameEngine, bounds: Bounds) {
        let (asked, index) = (&self.worker.request.wanted, self.index(attempt));
        let (goal, whole) = (&self.goals[index], &self.lowered.whole(Some(index)));
        let has_marks = whole.acceptance.is_some();
        let sought = Sought::of(&goal.query, bounds);
        let wanted = Wanted {
            ends: sought.ends(),
            lassos: has_marks || sought.ends() == [Game::MISS],
            count: asked.runs.unwrap_or(if asked.detail == Detail::OneRun { 1 } else { FEW_RUNS }),
            steps: STEPS / self.divisor(),
            globals: goal.task.words().collect(),
            bodiless: &[],
        };
        let explanation = Explanation {
            sought,
            runs: engine.runs(&goal.query, &wanted, whole, attempt.interrupt),
            built: self.built.clone(),
            stubs: stubs(whole),
            resolves: whole
                .functions
                .iter()
                .any(|function| function.library && function.name == "getaddrinfo"),
            has_status: matches!(self.built, Built::Program(input)
                if returns_a_value(whole, input.entry.function.as_deref().unwrap_or("main"))),
        };
        if !attempt.interrupt.is_raised() {
            attempt.update(|answer| answer.explanation = Some(explanation));
        }
    }
}

fn returns_a_value(program: &Program, name: &str) -> bool {
    let named = program.functions.iter().filter(|function| function.name == name);
    named.flat_map(|function| &function.nodes).any(|node| matches!(node.step, Step::Return(Some(_))))
}

/// The functions with no body that the program may call, by the linker's names for them.
fn stubs(program: &Program) -> IndexMap<String, String> {
    let nodes = program.functions.iter().flat_map(|function| &function.nodes);
    let labels = nodes.filter_map(|node| node.tag.label.as_deref());
    let calls = labels.filter(|label| matches!(label.role, Role::Draw | Role::Errno | Role::Stop));
    calls.map(|label| (label.renamed.as_ref().unwrap_or(&label.name).clone(), label.name.clone())).collect()
}
