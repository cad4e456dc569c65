//! How likely a play is to get to each node, roughly.
//!
//! Probability is pushed from the start through the components, in topological order. Soundness does not depend on the
//! result. Only its sign is exact: a weight is positive if and only if a play can reach the node.

use crate::arithmetic::{Scalar, Wide};
use crate::graph::{Component, Extractor, Owner, Sccs};
use crate::interrupt::{Deadline, Expired};
use crate::solve::{Budget, Factors, Problem};
use crate::{Game, NodeId, NumberId, Numbers};

/// The least weight of a node that is reached.
const LEAST_WEIGHT: f64 = 1e-300;
/// How often probability is pushed round a component that is too dense to eliminate.
const SWEEPS: usize = 16;

/// The weight of each node when both players keep to `strategy`.
pub(super) fn weights(
    problem: Problem,
    sccs: &Sccs,
    strategy: &[NodeId],
    deadline: Deadline,
) -> Result<Vec<f64>, Expired> {
    let game = problem.game;
    let edges = |node: NodeId| {
        let (probabilities, successors) = match problem.owner(node) {
            Some(Owner::Player(_)) => (&[NumberId::ONE][..], &strategy[node.index()..=node.index()]),
            _ => (game.probabilities(node), game.successors(node)),
        };
        probabilities.iter().copied().zip(successors.iter().copied())
    };
    let mut weights = vec![0.0; game.nodes().len()];
    weights[Game::START.index()] = 1.0;
    let mut extractor = Extractor::new(weights.len());
    for segment in sccs.segments().rev() {
        if !segment.cyclic {
            for (index, &node) in segment.nodes.iter().rev().enumerate() {
                deadline.check_at(index)?;
                let weight = weights[node as usize];
                if weight > 0.0 {
                    for (probability, next) in edges(NodeId::from_raw(node)) {
                        weights[next.index()] += (weight * game.numbers.up(probability)).max(LEAST_WEIGHT);
                    }
                }
            }
        } else if segment.nodes.iter().any(|&node| weights[node as usize] > 0.0) {
            let chain = extractor.extract(segment.nodes, |node| (Owner::Chance, NumberId::ZERO, edges(node)));
            let inflow: Vec<f64> = segment.nodes.iter().map(|&node| weights[node as usize]).collect();
            let total: f64 = inflow.iter().sum();
            let flow = match flow_by_elimination(&chain, &game.numbers, &inflow, deadline) {
                Some(flow) => flow,
                None => flow_by_sweeps(&chain, &game.numbers, &inflow, deadline)?,
            };
            for (local, (node, flow)) in extractor.origins().iter().zip(flow).enumerate() {
                let earlier = if local < chain.len() { 0.0 } else { weights[node.index()] };
                weights[node.index()] =
                    earlier + if flow > 0.0 { flow.min(total).max(LEAST_WEIGHT) } else { 0.0 };
            }
        }
    }
    Ok(weights)
}

/// The expected visits to each node and exit, if they are cheap to find.
fn flow_by_elimination(
    chain: &Component,
    numbers: &Numbers,
    inflow: &[f64],
    deadline: Deadline,
) -> Option<Vec<f64>> {
    let mut budget = Budget { work: 8 * chain.edge_count() + 50_000, deadline };
    // Strategies may keep a play in the component for ever. A tiny probability of leaving each node keeps the expected
    // visits finite.
    let leak = |_| Wide::ONE.scaled(-(1 << 30));
    let factors = Factors::new(chain, numbers, &[], leak, &mut budget).ok()?;
    let mut visits: Vec<Wide> = inflow.iter().copied().map(Wide::of_float).collect();
    factors.expected_visits(&mut visits, deadline).ok()?;
    visits.resize(chain.len_with_exits(), Wide::ZERO);
    for node in chain.nodes() {
        for (probability, exit) in chain.edges(node).filter(|&(_, next)| next as usize >= chain.len()) {
            visits[exit as usize] =
                visits[exit as usize].plus(&visits[node].times(&numbers.wide(probability)));
        }
    }
    Some(visits.into_iter().map(|visits| visits.enclosure().hi).collect())
}

/// Approximates the visits by a few sweeps. The probability that is still inside afterwards is shared among the exits
/// in the same proportions as that which has left.
fn flow_by_sweeps(
    chain: &Component,
    numbers: &Numbers,
    inflow: &[f64],
    deadline: Deadline,
) -> Result<Vec<f64>, Expired> {
    let mut flow = vec![0.0; chain.len_with_exits()];
    let mut waiting = inflow.to_vec();
    waiting.resize(flow.len(), 0.0);
    for _ in 0..SWEEPS {
        deadline.check()?;
        for node in chain.nodes().rev() {
            let mass = std::mem::take(&mut waiting[node]);
            flow[node] += mass;
            for (probability, next) in chain.edges(node) {
                waiting[next as usize] += mass * numbers.up(probability);
            }
        }
    }
    let left: f64 = waiting[chain.len()..].iter().sum();
    let total: f64 = inflow.iter().sum();
    for exit in (chain.len()..flow.len()).filter(|_| left > 0.0) {
        flow[exit] = waiting[exit] / left * total;
    }
    let mut reached: Vec<usize> = chain.nodes().filter(|&node| flow[node] > 0.0).collect();
    while let Some(node) = reached.pop() {
        for next in chain.successors(node).iter().map(|&next| next as usize) {
            if flow[next] == 0.0 {
                flow[next] = LEAST_WEIGHT;
                reached.extend((next < chain.len()).then_some(next));
            }
        }
    }
    Ok(flow)
}
