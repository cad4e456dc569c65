//! The value of a game in rationals.
//!
//! The solution in floats does most of the work. A node whose interval is a point has a known value, as has every node
//! that graph analysis settles. A move that is surely worse than another is dropped. The remaining nodes are solved in
//! reverse topological order. Components with cycles get strategy iteration, which starts from the strategies that the
//! floats gave.

use dashu::rational::RBig;
use rustc_hash::FxHashMap;

use super::elimination::Budget;
use super::strategy_iteration::System;
use super::{Problem, Solution};
use crate::arithmetic::{Exact, Interval};
use crate::graph::{Extractor, Owner, Sccs, Segment};
use crate::interrupt::Deadline;
use crate::{NodeId, NumberId};

/// The values that were found, component by component, for the self-check. Those of a component depend only on each
/// other and on earlier components.
pub(crate) type Derivation = Vec<Vec<(NodeId, RBig)>>;

/// The values of `roots`, unless time runs out or a component is too dense. It makes the strategies of
/// `solution` exactly optimal where they matter to those values.
pub(crate) fn solve_exactly(
    problem: Problem,
    solution: &mut Solution,
    roots: &[NodeId],
    mut derivation: Option<&mut Derivation>,
    deadline: Deadline,
) -> Option<Vec<Exact>> {
    let intervals = &solution.values;
    let point = |root: &NodeId| {
        Some(intervals[root.index()]).filter(|it| it.is_point()).map(|it| Exact::of_float(it.lo))
    };
    if let Some(points) = roots.iter().map(point).collect() {
        return Some(points);
    }
    let len = problem.game.nodes().len();
    let mut solver = Solver {
        problem,
        intervals,
        strategy: &mut solution.strategy,
        values: FxHashMap::default(),
        readers: vec![0; len],
        extractor: Extractor::new(len),
    };
    let successors = |node| solver.edges(NodeId::from_raw(node)).map(|(_, next)| next.raw());
    let sccs = Sccs::new(len, roots.iter().map(|root| root.raw()), successors, deadline).ok()?;
    roots.iter().for_each(|root| solver.readers[root.index()] = 1);
    for &node in sccs.nodes() {
        for (_, next) in solver.edges(NodeId::from_raw(node)) {
            solver.readers[next.index()] += 1;
        }
    }
    for Segment { nodes: block, cyclic } in sccs.components() {
        deadline.check().ok()?;
        let nodes = block.iter().copied().map(NodeId::from_raw);
        if cyclic {
            solver.solve_cyclic(block, deadline)?;
        } else if let Exact::Finite(value) = solver.step(NodeId::from_raw(block[0])) {
            solver.values.insert(NodeId::from_raw(block[0]), value);
        }
        if let Some(derivation) = &mut derivation {
            derivation.push(
                nodes.clone().filter_map(|node| Some((node, solver.values.get(&node)?.clone()))).collect(),
            );
        }
        nodes.for_each(|node| solver.release_successors(node));
    }
    roots
        .iter()
        .map(|root| point(root).or_else(|| solver.values.get(root).cloned().map(Exact::Finite)))
        .collect()
}

struct Solver<'a> {
    problem: Problem<'a>,
    intervals: &'a [Interval],
    strategy: &'a mut [NodeId],
    /// The values that are still needed. In a deep game the fractions grow long, so not all can be kept. No viable edge
    /// leads from a finite value to an infinite one.
    values: FxHashMap<NodeId, RBig>,
    /// How many edges to each node come from nodes that are not yet solved.
    readers: Vec<u32>,
    extractor: Extractor,
}

impl<'a> Solver<'a> {
    fn edges(&self, node: NodeId) -> impl Iterator<Item = (NumberId, NodeId)> + use<'a> {
        let followed = if self.intervals[node.index()].is_point() { 0 } else { usize::MAX };
        let intervals = self.intervals;
        self.problem.viable_edges(node, move |it| intervals[it.index()]).take(followed)
    }

    fn release_successors(&mut self, node: NodeId) {
        for (_, next) in self.edges(node) {
            self.readers[next.index()] -= 1;
            if self.readers[next.index()] == 0 {
                self.values.remove(&next);
            }
        }
    }

    fn step(&mut self, node: NodeId) -> Exact {
        let game = self.problem.game;
        let interval = self.intervals[node.index()];
        let onward = match self.problem.owner(node) {
            _ if interval.is_point() => return Exact::of_float(interval.lo),
            None => return self.problem.final_value(game.kind(node)),
            Some(Owner::Chance) => self.edges(node).fold(RBig::ZERO, |sum, (probability, next)| {
                sum + game.numbers.exact(probability) * &self.values[&next]
            }),
            Some(Owner::Player(player)) => {
                let best = player.best(self.edges(node).map(|(_, next)| next), |next| &self.values[&next]);
                self.strategy[node.index()] = best;
                self.values[&best].clone()
            }
        };
        Exact::Finite(match self.problem.reward(node) {
            NumberId::ZERO => onward,
            reward => onward + game.numbers.exact(reward),
        })
    }

    fn solve_cyclic(&mut self, nodes: &[u32], deadline: Deadline) -> Option<()> {
        let (problem, intervals) = (self.problem, self.intervals);
        let component = self.extractor.extract(nodes, |node| {
            problem.describe(node, problem.viable_edges(node, |it| intervals[it.index()]))
        });
        let origins = self.extractor.origins();
        let exits: Vec<RBig> = origins[nodes.len()..].iter().map(|exit| self.values[exit].clone()).collect();
        let mut strategy = component.any_strategy();
        self.extractor.adopt(&component, self.strategy, &mut strategy);
        let system = System {
            component: &component,
            numbers: &problem.game.numbers,
            reachability_player: problem.objective.reachability_player(),
        };
        let values =
            system.optimise(&mut strategy, &exits, &mut Budget { work: usize::MAX, deadline }).ok()?;
        for ((&node, value), next) in origins.iter().zip(values).zip(strategy) {
            self.values.insert(node, value);
            self.strategy[node.index()] = origins[next as usize];
        }
        Some(())
    }
}
