//! Builds certificates for the bounds of a solution, and shows them to the checker component by component, in reverse
//! topological order.
//!
//! Most bounds are inductive as they stand. Those from elimination are not: they enclose the values, and each
//! is rounded by itself. For such a component the checker is shown a finer vector, which is inductive and lies
//! between the bounds and the values. So the bounds themselves are proved, with no slack.

use dashu::rational::RBig;

use super::checker::{Checker, Flaw, Refusal};
use crate::Direction::{self, Maximise, Minimise};
use crate::arithmetic::{Interval, Long, Scalar};
use crate::graph::{Class, Component, Extractor, Sccs, Segment};
use crate::interrupt::{Deadline, Expired};
use crate::solve::{Budget, Derivation, Factors, Failure, Problem, Solution, System};
use crate::{Exact, Game, NodeId, Query};

/// What a solver has claimed of one bound of a game.
#[derive(Clone, Copy)]
pub(crate) struct Claims<'a> {
    pub(crate) game: &'a Game,
    pub(crate) query: &'a Query,
    /// The lower ends of the intervals are claimed if this minimises, and else the upper ones.
    pub(crate) side: Direction,
    /// The nodes that the start reaches.
    pub(crate) sccs: &'a Sccs,
    pub(crate) solution: &'a Solution,
}

/// Proves the bound of every node, or panics.
pub(crate) fn confirm(claims: Claims, deadline: Deadline) -> Result<(), Expired> {
    insist(claims.side, prove(claims, deadline).map(drop))
}

/// Proves that `values`, which were found by `derivation`, bound those of their nodes, or panics.
pub(crate) fn confirm_exactly(
    claims: Claims,
    (values, derivation): (&[(NodeId, Exact)], &Derivation),
    deadline: Deadline,
) -> Result<(), Expired> {
    insist(claims.side, prove_exactly(claims, (values, derivation), deadline))
}

fn insist(side: Direction, verdict: Result<(), Refusal>) -> Result<(), Expired> {
    let Err(Refusal::Flaw(node, flaw)) = verdict else { return verdict.map_err(|_| Expired) };
    let cause = match flaw {
        Flaw::OutOfRange => "is no value that the node can have",
        Flaw::NoDistribution => "rests on probabilities that are no distribution",
        Flaw::NotInductive => "does not follow from those of its successors",
        Flaw::NoProgress => "rests on a cycle that need never be left",
        Flaw::NotInfinite => "is infinite, and its value is not",
    };
    let bound = if side == Minimise { "lower" } else { "upper" };
    super::fail(format_args!("the {bound} bound of node {} of the game {cause}", node.index()))
}

pub(super) fn prove_exactly(
    claims: Claims,
    (values, derivation): (&[(NodeId, Exact)], &Derivation),
    deadline: Deadline,
) -> Result<(), Refusal> {
    let mut checker = prove(claims, deadline)?;
    for block in derivation {
        checker.prove(block.iter().map(|(node, value)| (*node, Exact::Finite(value.clone()))))?;
    }
    values.iter().try_for_each(|value| checker.prove([value.clone()]))
}

pub(super) fn prove<'a>(claims: Claims<'a>, deadline: Deadline<'a>) -> Result<Checker<'a>, Refusal> {
    let Claims { game, query, side, sccs, solution } = claims;
    let problem = Problem::new(game, query, side);
    let len = game.nodes().len();
    let checker = Checker::new(game, query, side, deadline);
    let mut guide = Guide { problem, solution, checker, extractor: Extractor::new(len), deadline };
    // The values that graph analysis settles depend on no others. They are left out, since the rest then falls into
    // smaller components.
    let is_open = |node: &u32| problem.class(solution.values[*node as usize]) == Class::Between;
    for component in sccs.components() {
        guide.offer(component.nodes.iter().copied().filter(|node| !is_open(node)))?;
    }
    let successors = |node| game.successors(NodeId::from_raw(node)).iter().map(|it| it.raw()).filter(is_open);
    let open = Sccs::new(len, sccs.nodes().iter().rev().copied().filter(is_open), successors, deadline)?;
    for Segment { nodes, cyclic } in open.components() {
        if cyclic { guide.prove_cyclic(nodes)? } else { guide.offer([nodes[0]])? }
    }
    Ok(guide.checker)
}

struct Guide<'a> {
    problem: Problem<'a>,
    solution: &'a Solution,
    checker: Checker<'a>,
    extractor: Extractor,
    deadline: Deadline<'a>,
}

/// The ways to find an inductive vector, the cheapest first.
#[derive(Clone, Copy)]
enum Method {
    /// The bounds, made equal within each end component.
    Levelled,
    /// Elimination in long floats, with every node perturbed towards the bound by more than the rounding error.
    Perturbed,
    /// The values themselves, in rationals.
    Exact,
}

impl Guide<'_> {
    fn bound(&self, node: NodeId) -> f64 {
        let Interval { lo, hi } = self.solution.values[node.index()];
        if self.problem.side == Minimise { lo } else { hi }
    }

    /// Shows the checker the bounds of `nodes` as they are.
    fn offer(&mut self, nodes: impl IntoIterator<Item = u32>) -> Result<(), Refusal> {
        let claim = |node| (node, Exact::of_float(self.bound(node)));
        let claims: Vec<_> = nodes.into_iter().map(NodeId::from_raw).map(claim).collect();
        self.checker.prove(claims)
    }

    fn prove_cyclic(&mut self, nodes: &[u32]) -> Result<(), Refusal> {
        let mut verdict = self.offer(nodes.iter().copied());
        for method in [Method::Levelled, Method::Perturbed, Method::Exact] {
            if !matches!(verdict, Err(Refusal::Flaw(..))) {
                break;
            }
            if let Ok(vector) = self.certificate(nodes, method)
                && self.checker.prove(nodes.iter().copied().map(NodeId::from_raw).zip(vector)).is_ok()
            {
                verdict = self.offer(nodes.iter().copied());
            }
            self.deadline.check()?;
        }
        verdict
    }

    /// A vector for `nodes` that is likely to be inductive.
    fn certificate(&mut self, nodes: &[u32], method: Method) -> Result<Vec<Exact>, Failure> {
        let (problem, Solution { values, strategy: moves, .. }) = (self.problem, self.solution);
        let component = self.extractor.extract(nodes, |node| {
            problem.describe(node, problem.viable_edges(node, |it| values[it.index()]))
        });
        let bounds: Vec<f64> = self.extractor.origins().iter().map(|&node| self.bound(node)).collect();
        let (numbers, reachability_player) = (&problem.game.numbers, problem.objective.reachability_player());
        let system = System { component: &component, numbers, reachability_player };
        let mut strategy = component.greedy_strategy(&bounds);
        self.extractor.adopt(&component, moves, &mut strategy);
        system.make_proper(&mut strategy);
        let budget = &mut Budget { work: usize::MAX, deadline: self.deadline };
        if let Method::Exact = method {
            let exits: Result<Vec<RBig>, _> = bounds[nodes.len()..].iter().map(|&it| it.try_into()).collect();
            let values = system.optimise(&mut strategy, &exits.map_err(|_| Failure::TooFine)?, budget)?;
            return Ok(values.into_iter().map(Exact::Finite).collect());
        }
        let mdp = system.mdp(problem.side, &strategy, self.deadline)?;
        let mut vector = match method {
            Method::Perturbed => {
                perturbed(System { component: &mdp, ..system }, problem.side, &bounds, budget)?
            }
            _ => bounds.into_iter().map(Exact::of_float).collect(),
        };
        level(&mdp, &mut vector);
        Ok(vector)
    }
}

/// Gives each node that has one successor the bound of that successor. In a collapsed end component, every node leads
/// to one representative, and the bounds are inductive in the original game only if all of them equal its bound.
fn level(mdp: &Component, vector: &mut [Exact]) {
    let sole = |node| match *mdp.successors(node) {
        [next] if !mdp.earns(node) => Some(next as usize),
        _ => None,
    };
    let mut is_final = vec![false; mdp.len()];
    for mut node in mdp.nodes() {
        let mut path = vec![];
        while node < mdp.len()
            && !std::mem::replace(&mut is_final[node], true)
            && let Some(next) = sole(node)
        {
            path.push(node);
            node = next;
        }
        path.into_iter().for_each(|earlier| vector[earlier] = vector[node].clone());
    }
}

/// The values of `mdp`, perturbed: for an upper bound each node earns a little more, and for a lower bound each has a
/// small chance of ending with 0.
fn perturbed(
    mdp: System,
    side: Direction,
    bounds: &[f64],
    budget: &mut Budget,
) -> Result<Vec<Exact>, Failure> {
    let mut strategy = mdp.component.greedy_strategy(bounds);
    let bounds: Vec<Long> = bounds.iter().copied().map(Long::of_float).collect();
    let epsilon = Long::of_float(1.0).perturbation();
    let leak = |_| if side == Minimise { epsilon.clone() } else { Long::ZERO };
    let bonus = |node: usize| if side == Maximise { bounds[node].perturbation() } else { Long::ZERO };
    loop {
        let factors = Factors::new(mdp.component, mdp.numbers, &strategy, leak, budget)?;
        let exits = &bounds[mdp.component.len()..];
        let mut values = mdp.evaluate(&factors, &strategy, exits, bonus, budget.deadline)?;
        if !mdp.improve(side, &mut strategy, &mut values) {
            return Ok(values.iter().map(|value| Exact::Finite(value.less_a_tiny_constant())).collect());
        }
    }
}
