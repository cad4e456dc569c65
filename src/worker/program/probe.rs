//! Small questions about how runs stop, which explain a result. An answer is given only where it is proved.

use abstraction::{Engine, ExplicitEngine, GameEngine};
use dashu::rational::RBig;
use frontend::cfg::{Position, Program, Step, Stop};
use frontend::{Monitor, Sources};
use games::{Comparison, Direction, Interrupt, Objective, Query, Status, Threshold};
use indexmap::IndexSet;

use crate::options::Options;

/// A question that takes more is left open.
const MOST_REFINEMENTS: usize = 12;

pub(super) struct Prober<'a> {
    pub(super) sources: &'a Sources,
    pub(super) options: &'a Options,
    pub(super) interrupt: &'a Interrupt,
}

impl Prober<'_> {
    /// The program with `monitor` compiled in, if it has a goal.
    pub(super) fn program(&self, monitor: &Monitor) -> Option<Program> {
        Some(self.sources.lower(monitor).ok()?.program).filter(|program| !goals(program).is_empty())
    }

    /// Whether the goal has a positive probability under some adversary.
    pub(super) fn may_reach(&self, program: &Program) -> bool {
        self.holds(program, Direction::Maximise, Comparison::Above, RBig::ZERO)
    }

    /// Whether the goal has probability 1 under every adversary.
    pub(super) fn must_reach(&self, program: &Program) -> bool {
        self.holds(program, Direction::Minimise, Comparison::AtLeast, RBig::ONE)
    }

    /// Whether, with a positive probability under some adversary, `monitor` never stops a run.
    pub(super) fn may_go_on_for_ever(&self, monitor: &Monitor) -> bool {
        self.sources.lower(monitor).is_ok_and(|mut lowered| {
            replace_stops(&mut lowered.program, &Stop::Miss, &Stop::Goal, |_| true);
            self.holds(&lowered.program, Direction::Minimise, Comparison::Below, RBig::ONE)
        })
    }

    /// A `file:line` at which some run reaches the goal, given that one does. It is found by bisection.
    pub(super) fn place(&self, program: &Program) -> Option<String> {
        let may_reach_among = |kept: &[Position]| {
            let mut program = program.clone();
            replace_stops(&mut program, &Stop::Goal, &Stop::Miss, |position| !kept.contains(&position));
            self.may_reach(&program)
        };
        let all = goals(program);
        let mut left = &all[..];
        while left.len() > 1 {
            let (first, second) = left.split_at(left.len() / 2);
            left = [first, second].into_iter().find(|half| may_reach_among(half))?;
        }
        let mut own = program.functions.iter().filter(|function| !function.library).flat_map(|it| &it.nodes);
        let position = own.find(|node| left.contains(&node.position))?.position;
        Some(format!("{}:{}", program.files[position.file], position.line))
    }

    fn holds(&self, program: &Program, direction: Direction, comparison: Comparison, bound: RBig) -> bool {
        let query = Query {
            objective: Objective::Reach,
            direction,
            threshold: Some(Threshold { comparison, bound }),
            precision: self.options.precision(),
            exact: false,
        };
        let (program, settings) = (frontend::reduce(program.clone()), self.options.settings());
        let mut engine: Box<dyn Engine> = if self.options.refines() {
            Box::new(GameEngine::new(&program, &settings))
        } else {
            Box::new(ExplicitEngine::new(&program, &settings))
        };
        let outcome =
            games::verify(&mut *engine, &query, Some(MOST_REFINEMENTS), self.interrupt, &mut |_| {});
        outcome.status == Status::Holds
    }
}

/// The lines at which a run can stop in the goal.
fn goals(program: &Program) -> Vec<Position> {
    let nodes = program.functions.iter().flat_map(|function| &function.nodes);
    let goals = nodes.filter(|node| matches!(node.step, Step::Stop(Stop::Goal)));
    goals.map(|node| node.position).collect::<IndexSet<_>>().into_iter().collect()
}

fn replace_stops(program: &mut Program, old: &Stop, new: &Stop, applies: impl Fn(Position) -> bool) {
    for node in program.functions.iter_mut().flat_map(|function| &mut function.nodes) {
        if matches!(&node.step, Step::Stop(stop) if stop == old) && applies(node.position) {
            node.step = Step::Stop(new.clone());
        }
    }
}
