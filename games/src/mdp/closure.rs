//! The values of the explored states of a model, from values that are given for the unexplored ones.
//!
//! This is solved again and again with other given values: for the moves that cost nothing under a reward bound, and
//! for those that take no time in a Markov automaton. So the order is found once. A state on no cycle takes one step,
//! and so does one whose only cycles are self-loops. Other components go to the solvers of games.

use super::rows::{Rows, TINY};
use super::{Mdp, Rewards, Wanted, node, state_of};
use crate::interrupt::{Expired, Grace};
use crate::solve::{Effort, Problem, Solver};
use crate::{Direction, Interval, Kind, NodeId, Objective, Precision, Query};

/// A model with its rewards, and what is asked of it.
pub(super) struct Stage {
    mdp: Mdp,
    rewards: Rewards,
    query: Query,
}

pub(super) struct Closure<'a> {
    rows: Rows,
    /// The state of each row.
    states: Vec<u32>,
    blocks: Vec<Block>,
    /// It is there if there are blocks.
    solver: Option<Solver<'a>>,
    /// What a run is worth that stays among the explored states for ever.
    never: Interval,
}

/// A component with cycles, as nodes of the game.
struct Block {
    /// How many rows come before it.
    rows: usize,
    nodes: Vec<u32>,
    states: Vec<u32>,
    /// The draws of its states that surely leave it.
    draws: Vec<u32>,
    /// The states outside it that it leads to.
    exits: Vec<u32>,
}

impl Stage {
    /// Under [`Objective::RewardToGoal`], no strategy may be able to stay among the explored states for ever.
    pub(super) fn new(
        (mut mdp, rewards): (Mdp, Rewards),
        objective: Objective,
        direction: Direction,
    ) -> Self {
        mdp.set_rewards(&rewards);
        let precision = Precision::Relative(0.0);
        Self { mdp, rewards, query: Query { objective, direction, threshold: None, precision, exact: false } }
    }

    /// How many values [`Closure::solve`] takes: one for each state, and one for its own use.
    pub(super) fn slots(&self) -> usize {
        self.mdp.states + 1
    }
}

impl<'a> Closure<'a> {
    /// A component that is solved by iteration may add `tolerance` to the relative width, each time.
    pub(super) fn new(stage: &'a Stage, tolerance: f64, grace: &'a Grace<'a>) -> Result<Self, Expired> {
        let Stage { mdp, query, .. } = stage;
        let never =
            Interval::point(if query.objective == Objective::Reach { 0.0 } else { query.objective.top() });
        let (rows, (states, blocks, solver)) = (Rows::new(query.direction), Default::default());
        let mut closure = Self { rows, states, blocks, solver, never };
        for component in mdp.sccs(Wanted::All, |_| true, grace.for_passes())?.components() {
            let mut states = mdp.states_among(component.nodes).map(|it| it as usize);
            match (states.next(), states.next()) {
                (None, _) => {}
                (Some(state), _) if mdp.game.kind(node(state)) == Kind::Frontier => {}
                (Some(state), None) if !component.cyclic || has_precise_weights(mdp, state) => {
                    closure.add_row(stage, state);
                }
                _ => closure.blocks.push(Block::new(mdp, component.nodes, closure.rows.len())),
            }
        }
        let (problem, effort) =
            (Problem::new(&mdp.game, query, query.direction), Effort { tolerance, gives_up_early: false });
        closure.solver = (!closure.blocks.is_empty()).then(|| Solver::new(problem, effort, grace));
        Ok(closure)
    }

    /// A choice that is worth taking is worth taking again after its self-loop. So it is taken until it leaves.
    fn add_row(&mut self, Stage { mdp, rewards, .. }: &Stage, state: usize) {
        let numbers = mdp.numbers();
        for (draw, edges) in mdp.choices(state) {
            let reward =
                numbers.interval(rewards.of_state(state)).plus(numbers.interval(rewards.of_draw(draw)));
            let (loops, leaving): (Vec<_>, Vec<_>) = edges.partition(|&(_, next)| next == state);
            if leaving.is_empty() {
                self.rows.add_choice([(1.0, mdp.states)].into_iter(), Interval::ZERO);
                continue;
            }
            let mut total = Interval::point(1.0);
            if !loops.is_empty() {
                total = leaving.iter().fold(Interval::ZERO, |sum, it| sum.plus(numbers.interval(it.0)));
            }
            let tries = Interval { lo: (1.0 / total.hi).next_down(), hi: (1.0 / total.lo).next_up() };
            let edges = leaving.into_iter().map(|(weight, next)| (numbers.up(weight) / total.hi, next));
            self.rows.add_choice(edges, reward.weighted(tries));
        }
        self.rows.end_row();
        self.states.push(state as u32);
    }

    /// Sets the `values` of the explored states. Those of the others are finite, and are at most 1 for a probability.
    pub(super) fn solve(&mut self, values: &mut [Interval]) -> Result<(), Expired> {
        values[values.len() - 1] = self.never;
        let mut done = 0;
        for block in self.blocks.iter().map(Some).chain([None]) {
            for row in done..block.map_or(self.states.len(), |it| it.rows) {
                values[self.states[row] as usize] = self.rows.value(row, values);
            }
            let (Some(block), Some(solver)) = (block, &mut self.solver) else { break };
            done = block.rows;
            for exit in block.exits.iter().map(|&it| it as usize) {
                solver.solution.values[node(exit).index()] = values[exit];
            }
            solver.solve_acyclic(&block.draws)?;
            solver.solve_cyclic(&block.nodes)?;
            for state in block.states.iter().map(|&it| it as usize) {
                values[state] = solver.solution.values[node(state).index()];
            }
        }
        Ok(())
    }
}

fn has_precise_weights(mdp: &Mdp, state: usize) -> bool {
    mdp.choices(state).flat_map(|it| it.1).all(|(weight, _)| mdp.numbers().down(weight) > TINY)
}

impl Block {
    fn new(mdp: &Mdp, nodes: &[u32], rows: usize) -> Self {
        let mut members = nodes.to_vec();
        members.sort_unstable();
        let outside = |from: &u32| {
            let successors = mdp.game.successors(NodeId::from_raw(*from)).iter().map(|it| it.raw());
            successors.filter(|it| members.binary_search(it).is_err())
        };
        let is_draw = |raw: &u32| state_of(NodeId::from_raw(*raw)) >= mdp.states;
        let draws: Vec<_> = nodes.iter().flat_map(outside).filter(is_draw).collect();
        let beyond: Vec<_> = nodes.iter().chain(&draws).flat_map(outside).collect();
        let [states, exits] = [nodes, &beyond].map(|it| mdp.states_among(it).collect());
        Self { rows, nodes: nodes.to_vec(), states, draws, exits }
    }
}
