//! Finds the runs and the predicates that explain a result.

use abstraction::{Answer, Engine, GameEngine, Settings, Wanted};
use frontend::cfg::{Program, Role, Step};
use games::{Outcome, Status};
use indexmap::IndexMap;

use super::{Event, Instance, Worker};
use crate::explanation::{Explanation, Sought};
use crate::job;
use crate::message::Message;

const USUAL_RUNS: usize = 3;
const MOST_PREDICATES: usize = 200;
/// For the game in which the runs of the explicit engine's result are found.
const MOST_REFINEMENTS: usize = 20;

/// The steps of the whole program that confirming may take, and the [`Settings::patience`] of a game that is
/// built just for its runs.
const STEPS: usize = 200_000_000;
const PATIENCE: u64 = 30_000_000;
/// An explanation that nobody asked for gets this many times less of both, so that it holds up no verdict.
const THRIFT: usize = 20;

impl Worker<'_, job::Program> {
    pub(super) fn explain(&self, row: usize, monitor: usize, instance: &Instance, answer: &mut Answer) {
        // An interrupted refinement may leave no game.
        if let Engine::Game(engine) = &mut answer.engine
            && self.job.options.report.is_some()
            && !self.interrupt.is_raised()
        {
            let predicates = engine.predicates(MOST_PREDICATES).into_iter().map(Message::from);
            (self.tell)(Event::Predicates(row, predicates.collect()));
        }
        if !self.wants_runs(&answer.outcome) {
            return;
        }
        let whole = instance.lowered.whole(Some(monitor));
        if let Engine::Game(engine) = &mut answer.engine {
            return self.find_runs(row, &whole, engine, &answer.outcome);
        }
        // The explicit engine keeps no values for its states, so the runs are found in a game of the other.
        let settings = Settings { patience: PATIENCE / self.thrift() as u64, ..instance.settings.clone() };
        let mut engine = GameEngine::new(answer.engine.program(), &settings);
        games::verify(
            &mut engine,
            &self.goal_of(row).query,
            Some(MOST_REFINEMENTS),
            self.interrupt,
            &mut |_| {},
        );
        self.find_runs(row, &whole, &mut engine, &answer.outcome);
    }

    /// In a sweep, a result is a point on a curve, and is not explained unasked. The library shows no runs.
    fn wants_runs(&self, outcome: &Outcome) -> bool {
        let options = &self.job.options;
        let is_notable = outcome.status == Status::Violated || options.report.is_some();
        let is_shown = is_notable && self.job.settings.len() == 1 && self.subject.loaded.is_none();
        (options.explains() || is_shown) && !self.interrupt.is_raised()
    }

    fn thrift(&self) -> usize {
        if self.job.options.explains() { 1 } else { THRIFT }
    }

    fn find_runs(&self, row: usize, whole: &Program, engine: &mut GameEngine, outcome: &Outcome) {
        let (options, goal) = (&self.job.options, self.goal_of(row));
        let query = &goal.query;
        let sought = Sought::of(query, outcome.bounds);
        let unasked = if options.json || options.report.is_some() { USUAL_RUNS } else { 1 };
        let wanted = Wanted {
            ends: sought.ends(),
            count: options.explain.map_or(unasked, usize::from),
            steps: STEPS / self.thrift(),
            globals: goal.task.words().collect(),
        };
        let runs = engine.runs(query, &wanted, whole, self.interrupt);
        let resolves =
            whole.functions.iter().any(|function| function.library && function.name == "getaddrinfo");
        let has_status = returns_a_value(whole, options.entry.as_deref().unwrap_or("main"));
        if !self.interrupt.is_raised() {
            let explanation = Explanation { sought, runs, stubs: stubs(whole), resolves, has_status };
            (self.tell)(Event::Explained(row, explanation));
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
