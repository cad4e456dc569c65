//! The value of a game for one bound, in floats or in rationals.
//!
//! Strongly connected components are solved in reverse topological order, each from the intervals of its successors.
//! Those of one [wave](waves) are solved side by side.
//!
//! Invariant: a solved node's interval contains its value, and tells the value's [`Class`]. The interval is the point
//! 0, 1 or infinity if and only if that is the value.

pub(crate) mod anderson;
mod cyclic;
mod elimination;
mod exact;
mod node_values;
mod optimistic;
mod problem;
mod repeated;
mod strategy_iteration;
mod sweep;
mod value_iteration;
mod waves;

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

pub(crate) use cyclic::Quality;
pub(crate) use elimination::{Budget, Factors, Failure};
pub(crate) use exact::{Derivation, solve_exactly};
pub(crate) use problem::Problem;
pub(crate) use strategy_iteration::System;

use self::cyclic::Cyclic;
use self::node_values::Bounds;
use self::repeated::Repeated;
use self::waves::Wave;
use crate::arithmetic::Interval;
use crate::graph::{Class, Classes, Component, Excerpt, Extractor, Owner, Sccs, classify};
use crate::interrupt::{Expired, Grace};
use crate::{Direction, Game, Kind, NodeId, NumberId, threads};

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
    /// The successor that the owner of each choice picks. It is empty unless it was wanted.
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
    Solver::new(problem, effort, grace).with_strategy().solve(sccs)
}

/// Solves one segment of nodes after another.
pub(crate) struct Solver<'a> {
    problem: Problem<'a>,
    effort: Effort,
    grace: &'a Grace<'a>,
    /// The values of the goal, of a miss and of the frontier.
    final_values: [Interval; 3],
    /// Those that no thread is using.
    extractors: Mutex<Vec<Extractor>>,
    repeated: Repeated,
    /// Marks the nodes of the components that are being solved. It is all false at other times.
    is_member: Vec<bool>,
    /// Space for [`waves::of`].
    ready: Vec<u32>,
    pub(crate) solution: Solution,
    /// How often the methods for a component with cycles may take turns. Each second turn has four times the budget.
    pub(crate) most_turns: usize,
}

/// Whether the nodes of value 0, 1 and infinity have been taken out of a component.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Whole,
    Rest,
}

/// What was found out about a component, by the numbers that it has for its nodes.
enum Finding {
    Solved(Bounds, Vec<u32>, Quality),
    /// Graph analysis has settled some nodes. Without those, the rest may fall into smaller components.
    Split(Classes, Sccs),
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
            extractors: Mutex::default(),
            repeated: Repeated::default(),
            is_member: vec![false; len],
            ready: vec![0; len],
            // Zeroed pages take no memory until they are written, which is after a component's working copy is freed.
            solution: Solution {
                values: vec![[0.0; 2]; len].into_iter().map(|[lo, hi]| Interval { lo, hi }).collect(),
                strategy: Vec::new(),
                quality: Quality::Final,
            },
            most_turns: if effort.gives_up_early { 2 } else { usize::MAX },
        }
    }

    /// Makes it find a strategy too.
    pub(crate) fn with_strategy(mut self) -> Self {
        let zeros = vec![0; self.solution.values.len()];
        self.solution.strategy = zeros.into_iter().map(NodeId::from_raw_unchecked).collect();
        self
    }

    pub(crate) fn solve(mut self, sccs: &Sccs) -> Result<Solution, Expired> {
        self.solve_all(std::slice::from_ref(sccs), Stage::Whole)?;
        Ok(self.solution)
    }

    /// No edge leads from one of the `graphs` to another.
    fn solve_all(&mut self, graphs: &[Sccs], stage: Stage) -> Result<(), Expired> {
        let segments = graphs.iter().flat_map(Sccs::segments);
        if waves::would_pay(segments.clone()) {
            for Wave { acyclic, components } in waves::of(self.problem.game, segments, &mut self.ready) {
                self.solve_acyclic(&acyclic)?;
                self.solve_side_by_side(&components, stage)?;
            }
            return Ok(());
        }
        segments.into_iter().try_for_each(|segment| match segment.cyclic {
            true => self.solve_side_by_side(&[segment.nodes], stage),
            false => self.solve_acyclic(segment.nodes),
        })
    }

    /// Each of the `nodes` has only successors that are solved, or come before it.
    pub(crate) fn solve_acyclic(&mut self, nodes: &[u32]) -> Result<(), Expired> {
        let deadline = self.grace.for_passes();
        for (index, &node) in nodes.iter().enumerate() {
            deadline.check_at(index)?;
            self.problem.game.fetch_ahead(&nodes[index..]);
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
        let choice = strategy.get_mut(node.index());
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
                choice.into_iter().for_each(|it| *it = only);
                value(only)
            }
            (Some(Owner::Chance), &[first, ref others @ ..])
                if value(first).is_point() && others.iter().all(|&next| value(next) == value(first)) =>
            {
                value(first)
            }
            (Some(Owner::Chance), _) => Interval::mean(
                game.edges(node).map(|(weight, next)| (game.numbers.interval(weight), value(next))),
            ),
            (Some(Owner::Player(player)), successors) => {
                choice.into_iter().for_each(|it| *it = player.best(successors.iter().copied(), value));
                let better = if player == Direction::Minimise { Interval::min } else { Interval::max };
                successors.iter().map(|&next| value(next)).fold(value(successors[0]), better)
            }
        };
        match self.problem.reward(node) {
            NumberId::ZERO => onward,
            reward => onward.plus(game.numbers.interval(reward)),
        }
    }

    /// The `nodes` are a strongly connected component, whose other successors are solved.
    pub(crate) fn solve_cyclic(&mut self, nodes: &[u32]) -> Result<(), Expired> {
        self.solve_side_by_side(&[nodes], Stage::Whole)
    }

    /// Likewise for several `components`, none of which leads to another.
    fn solve_side_by_side(&mut self, components: &[&[u32]], stage: Stage) -> Result<(), Expired> {
        let members = || components.iter().copied().flatten();
        members().for_each(|&node| self.is_member[node as usize] = true);
        let examine = |nodes: &&[u32]| self.examine(nodes, stage);
        let findings = match threads::would_share(components.iter().map(|it| it.len()).sum()) {
            true => threads::map(components, examine),
            false => components.iter().map(examine).collect(),
        };
        members().for_each(|&node| self.is_member[node as usize] = false);
        let mut rests = Vec::new();
        for found in findings {
            let (origins, finding) = found?;
            rests.extend(self.adopt(&origins, finding));
        }
        self.solve_all(&rests, Stage::Rest)
    }

    /// The component of the `nodes`, and the game's node for each of its inner nodes and exits.
    fn extract(&self, nodes: &[u32]) -> (Component, Vec<NodeId>) {
        let Self { problem, solution, is_member, .. } = self;
        let value = |node: NodeId| match is_member[node.index()] {
            true => Interval { lo: 0.0, hi: problem.top },
            false => solution.values[node.index()],
        };
        let copy = |nodes: &[u32]| {
            let done = Cell::new(0usize);
            Excerpt::new(nodes, |node| {
                let place = done.replace(done.get() + 1);
                problem.game.fetch_ahead(&nodes[place..]);
                problem.describe(node, problem.viable_edges(node, value))
            })
        };
        let excerpt = if threads::would_share(nodes.len() / 2) {
            let (early, late) = nodes.split_at(nodes.len() / 2);
            let (early, late) = threads::join(|| copy(early), || copy(late));
            early.followed_by(late)
        } else {
            copy(nodes)
        };
        let idle = || self.extractors.lock().unwrap_or_else(PoisonError::into_inner);
        let mut extractor = idle().pop().unwrap_or_else(|| Extractor::new(is_member.len()));
        let component = extractor.renumber(nodes, excerpt);
        let origins = extractor.take_origins();
        idle().push(extractor);
        (component, origins)
    }

    /// What the `nodes` of a component are worth, with the game's node for each inner node and exit.
    fn examine(&self, nodes: &[u32], stage: Stage) -> Result<(Vec<NodeId>, Finding), Expired> {
        let (Problem { game, objective, .. }, deadline) = (self.problem, self.grace.for_passes());
        deadline.check()?;
        let (component, origins) = self.extract(nodes);
        let exits: Vec<_> =
            origins[nodes.len()..].iter().map(|it| self.solution.values[it.index()]).collect();
        if stage == Stage::Whole {
            deadline.check()?;
            let exit_class = |exit: usize| self.problem.class(exits[exit - nodes.len()]);
            let settled = classify(&component, objective, exit_class, deadline)?;
            if settled.classes.iter().any(|&class| class != Class::Between) {
                let is_open = |node: &u32| settled.classes.get(*node as usize) == Some(&Class::Between);
                let successors = |node| component.successors(node as usize).iter().copied().filter(is_open);
                let roots = (0..nodes.len() as u32).rev().filter(is_open);
                let rest = Sccs::new(nodes.len(), roots, successors, deadline)?;
                return Ok((origins, Finding::Split(settled, rest)));
            }
        }
        // A game's nodes are numbered as they are found.
        let entry = (0..).zip(nodes).min_by_key(|it| it.1).map_or(0, |it| it.0);
        let reachability_player = objective.reachability_player();
        let system = System { component: &component, numbers: &game.numbers, reachability_player };
        let wants_strategy = !self.solution.strategy.is_empty();
        let cyclic = Cyclic::new(system, (entry, &exits), wants_strategy, self.grace.for_numerics());
        let (bounds, moves, quality) = cyclic.solve(self.effort, self.most_turns, &self.repeated);
        Ok((origins, Finding::Solved(bounds, moves, quality)))
    }

    /// Adds a `finding` to the solution, and returns the nodes that it leaves to be solved.
    fn adopt(&mut self, origins: &[NodeId], finding: Finding) -> Option<Sccs> {
        let Solution { values, strategy, quality } = &mut self.solution;
        let (moves, rest) = match finding {
            Finding::Solved(bounds, moves, own) => {
                *quality = own.max(*quality);
                (0..moves.len()).for_each(|local| values[origins[local].index()] = bounds.at(local));
                (moves, None)
            }
            Finding::Split(Classes { classes, strategy: moves }, rest) => {
                for (node, class) in origins.iter().zip(classes) {
                    match class {
                        Class::Zero => values[node.index()] = Interval::ZERO,
                        Class::Top => values[node.index()] = Interval::point(self.problem.top),
                        Class::Between => {}
                    }
                }
                (moves, Some(rest.renamed(|local| origins[local as usize].raw())))
            }
        };
        if !strategy.is_empty() {
            origins
                .iter()
                .zip(moves)
                .for_each(|(node, next)| strategy[node.index()] = origins[next as usize]);
        }
        rest
    }
}
