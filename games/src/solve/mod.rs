//! The value of a game for one bound, in floats or in rationals.
//!
//! Strongly connected components are solved in reverse topological order, each from the intervals of its successors.
//!
//! Invariant: a solved node's interval contains its value, and tells the value's [`Class`]. The interval is the point
//! 0, 1 or infinity if and only if that is the value.

mod anderson;
mod bounds;
mod cyclic;
mod elimination;
mod exact;
mod optimistic;
mod problem;
mod strategy_iteration;
mod sweep;
mod value_iteration;

use std::cell::Cell;

pub(crate) use cyclic::Quality;
pub(crate) use elimination::{Budget, Factors, Failure};
pub(crate) use exact::{Derivation, solve_exactly};
pub(crate) use problem::Problem;
pub(crate) use strategy_iteration::System;

use self::cyclic::Cyclic;
use crate::arithmetic::Interval;
use crate::graph::{Class, Component, Extractor, Owner, Sccs, classify};
use crate::interrupt::{Expired, Grace};
use crate::{Direction, Game, Kind, NodeId, NumberId};

/// The edges of so many nodes are read ahead of an extraction, so that their cache misses overlap.
const AHEAD: usize = 32;

/// How hard to work on a component with cycles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The relative width that value iteration may add.
    pub(crate) tolerance: f64,
    /// Whether to give up on a component that is not solved quickly.
    pub(crate) gives_up_early: bool,
}

/// Values and strategies, for the nodes that the start reaches.
#[derive(Clone)]
pub(crate) struct Solution {
    pub(crate) values: Vec<Interval>,
    /// The successor that the owner of each choice picks.
    pub(crate) strategy: Vec<NodeId>,
    pub(crate) quality: Quality,
}

impl Solution {
    pub(crate) fn value(&self) -> Interval {
        self.values[Game::START.index()]
    }
}

/// Solves the nodes of `sccs`, which are all that the start reaches.
pub(crate) fn solve(
    problem: Problem,
    sccs: &Sccs,
    effort: Effort,
    grace: &Grace,
) -> Result<Solution, Expired> {
    Solver::new(problem, effort, grace).solve(sccs)
}

/// Solves one segment of nodes after another.
pub(crate) struct Solver<'a> {
    problem: Problem<'a>,
    effort: Effort,
    grace: &'a Grace<'a>,
    /// The values of the goal, of a miss and of the frontier.
    final_values: [Interval; 3],
    extractor: Extractor,
    /// Marks the nodes of the component that is being extracted. It is all false at other times.
    is_member: Vec<bool>,
    pub(crate) solution: Solution,
    /// How often the methods for a component with cycles may take turns. Each second turn has four times the budget.
    pub(crate) most_turns: usize,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(problem: Problem<'a>, effort: Effort, grace: &'a Grace<'a>) -> Self {
        let len = problem.game.nodes().len();
        Self {
            problem,
            effort,
            grace,
            final_values: [Kind::Goal, Kind::Miss, Kind::Frontier]
                .map(|kind| problem.final_value(kind).enclosure()),
            extractor: Extractor::new(len),
            is_member: vec![false; len],
            // Zeroed pages take no memory until they are written, which is after a component's working copy is freed.
            solution: Solution {
                values: vec![[0.0; 2]; len].into_iter().map(|[lo, hi]| Interval { lo, hi }).collect(),
                strategy: vec![0; len].into_iter().map(NodeId::from_raw_unchecked).collect(),
                quality: Quality::Final,
            },
            most_turns: if effort.gives_up_early { 2 } else { usize::MAX },
        }
    }

    pub(crate) fn solve(mut self, sccs: &Sccs) -> Result<Solution, Expired> {
        for segment in sccs.segments() {
            if segment.cyclic {
                self.solve_cyclic(segment.nodes)?
            } else {
                self.solve_acyclic(segment.nodes)?
            }
        }
        Ok(self.solution)
    }

    /// Each of the `nodes` has only successors that are solved, or come before it.
    pub(crate) fn solve_acyclic(&mut self, nodes: &[u32]) -> Result<(), Expired> {
        let deadline = self.grace.for_passes();
        for (index, &node) in nodes.iter().enumerate() {
            deadline.check_at(index)?;
            self.solution.values[node as usize] = self.step(NodeId::from_raw(node));
        }
        Ok(())
    }

    /// The value of `node`, from those of its successors.
    #[inline]
    fn step(&mut self, node: NodeId) -> Interval {
        let game = self.problem.game;
        let Solution { values, strategy, .. } = &mut self.solution;
        let value = |next: NodeId| values[next.index()];
        let onward = match (self.problem.owner(node), game.successors(node)) {
            (None, _) => {
                let [goal, miss, frontier] = self.final_values;
                return match game.kind(node) {
                    Kind::Goal => goal,
                    Kind::Miss => miss,
                    _ => frontier,
                };
            }
            (_, &[only]) => {
                strategy[node.index()] = only;
                value(only)
            }
            (Some(Owner::Chance), _) => Interval::mean(
                game.edges(node).map(|(weight, next)| (game.numbers.interval(weight), value(next))),
            ),
            (Some(Owner::Player(player)), successors) => {
                strategy[node.index()] = player.best(successors.iter().copied(), value);
                let better = if player == Direction::Minimise { Interval::min } else { Interval::max };
                successors.iter().map(|&next| value(next)).fold(value(successors[0]), better)
            }
        };
        match self.problem.reward(node) {
            NumberId::ZERO => onward,
            reward => onward.plus(game.numbers.interval(reward)),
        }
    }

    /// Every successor of the `nodes` is one of them, or is solved.
    fn extract(&mut self, nodes: &[u32]) -> Component {
        let Self { problem, solution, is_member, .. } = self;
        nodes.iter().for_each(|&node| is_member[node as usize] = true);
        let value = |node: NodeId| match is_member[node.index()] {
            true => Interval { lo: 0.0, hi: problem.top },
            false => solution.values[node.index()],
        };
        let done = Cell::new(0usize);
        let component = self.extractor.extract(nodes, |node| {
            let place = done.replace(done.get() + 1);
            if place.is_multiple_of(AHEAD) {
                let first = |&node: &u32| problem.game.successors(NodeId::from_raw(node))[0].raw();
                std::hint::black_box(nodes[place..].iter().take(AHEAD).map(first).fold(0, u32::wrapping_add));
            }
            problem.describe(node, problem.viable_edges(node, value))
        });
        nodes.iter().for_each(|&node| is_member[node as usize] = false);
        component
    }

    /// The `nodes` are a strongly connected component, whose other successors are solved.
    pub(crate) fn solve_cyclic(&mut self, nodes: &[u32]) -> Result<(), Expired> {
        let (problem, deadline) = (self.problem, self.grace.for_passes());
        deadline.check()?;
        let component = self.extract(nodes);
        deadline.check()?;
        let origins = self.extractor.origins();
        let Solution { values, strategy, .. } = &mut self.solution;
        let exit_class = |exit: usize| problem.class(values[origins[exit].index()]);
        let settled = classify(&component, problem.objective, exit_class, deadline)?;
        let is_open = |node: &u32| settled.classes.get(*node as usize) == Some(&Class::Between);
        if settled.classes.iter().all(|&class| class == Class::Between) {
            self.solve_numerically(component);
            return Ok(());
        }
        for (local, &node) in nodes.iter().enumerate() {
            strategy[node as usize] = origins[settled.strategy[local] as usize];
            match settled.classes[local] {
                Class::Zero => values[node as usize] = Interval::ZERO,
                Class::Top => values[node as usize] = Interval::point(problem.top),
                Class::Between => {}
            }
        }
        // Without the settled nodes, the rest may fall into smaller components.
        let successors = |node: u32| component.successors(node as usize).iter().copied().filter(is_open);
        let rest =
            Sccs::new(nodes.len(), (0..nodes.len() as u32).rev().filter(is_open), successors, deadline)?;
        drop((component, settled));
        for segment in rest.renamed(|local| nodes[local as usize]).segments() {
            if segment.cyclic {
                deadline.check()?;
                let component = self.extract(segment.nodes);
                self.solve_numerically(component);
            } else {
                self.solve_acyclic(segment.nodes)?;
            }
        }
        Ok(())
    }

    /// Solves the component last extracted.
    fn solve_numerically(&mut self, component: Component) {
        let (Problem { game, objective, .. }, origins) = (self.problem, self.extractor.origins());
        let exits: Vec<_> =
            origins[component.len()..].iter().map(|exit| self.solution.values[exit.index()]).collect();
        let reachability_player = objective.reachability_player();
        let system = System { component: &component, numbers: &game.numbers, reachability_player };
        let (bounds, moves, own) =
            Cyclic::new(system, &exits, self.grace.for_numerics()).solve(self.effort, self.most_turns);
        drop(component);
        let Solution { values, strategy, quality } = &mut self.solution;
        *quality = own.max(*quality);
        for (local, next) in moves.into_iter().enumerate() {
            values[origins[local].index()] = bounds.at(local);
            strategy[origins[local].index()] = origins[next as usize];
        }
    }
}
