//! Exact expected total rewards in an MDP, by strategy iteration in each strongly connected component.
//!
//! The value is the least fixed point of the Bellman equations. A strategy changes only where that is strictly
//! better. A maximiser may start anywhere, since a strategy's value is at most the least fixed point. A
//! minimiser could stop at a greater one, so the nodes where it can earn nothing for ever are settled before,
//! and it starts with a strategy that almost surely comes to a settled node.

use std::collections::BTreeMap;

use dashu::rational::RBig;

use super::mdp::{Kind, Mdp};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    Min,
    Max,
}

/// What a run earns.
pub(super) struct Objective<'a> {
    /// The run is over at a node that this gives a value, and earns that.
    pub(super) payoff: &'a dyn Fn(&Kind) -> Option<Value>,
    pub(super) with_rewards: bool,
    /// Whether a run without a payoff earns infinity. For the minimiser alone.
    pub(super) must_arrive: bool,
}

struct Solver<'a> {
    mdp: &'a Mdp,
    objective: &'a Objective<'a>,
    direction: Direction,
    /// Final for the settled nodes, and the strategy's for the open ones.
    values: Vec<Value>,
    /// A successor for each node of the adversary.
    strategy: Vec<usize>,
}

pub(super) fn solve(mdp: &Mdp, objective: &Objective, direction: Direction) -> Value {
    let strategy = mdp.nodes.iter().map(|node| node.successors.first().copied().unwrap_or(0)).collect();
    let mut solver =
        Solver { mdp, objective, direction, values: vec![Value::ZERO; mdp.nodes.len()], strategy };
    for component in &mdp.components {
        let open: Vec<_> = component.iter().copied().filter(|&node| !solver.settle_last(node)).collect();
        match open[..] {
            [node] if !mdp.nodes[node].successors.contains(&node) => {
                solver.improve(node);
                solver.values[node] = solver.equation(node, &[]).constant;
            }
            _ => solver.iterate(open),
        }
    }
    solver.values.swap_remove(0)
}

/// `value = constant + the sum of weight * value` over some open nodes.
struct Equation {
    constant: Value,
    weights: BTreeMap<usize, RBig>,
}

impl Solver<'_> {
    /// Gives a node its value if the run is over there.
    fn settle_last(&mut self, node: usize) -> bool {
        let lost = if self.objective.must_arrive { Value::Infinite } else { Value::ZERO };
        let stuck = self.mdp.nodes[node].successors.is_empty().then_some(lost);
        let value = (self.objective.payoff)(&self.mdp.nodes[node].kind).or(stuck);
        value.map(|value| self.values[node] = value).is_some()
    }

    fn iterate(&mut self, mut open: Vec<usize>) {
        if self.direction == Direction::Min {
            if !self.objective.must_arrive {
                self.settle_zeros(&mut open);
            }
            self.settle_infinities(&mut open);
        }
        loop {
            self.evaluate(&open);
            if open.iter().filter(|&&node| self.improve(node)).count() == 0 {
                return;
            }
        }
    }

    fn reward(&self, node: usize) -> Value {
        match &self.mdp.nodes[node].kind {
            Kind::Reward(reward) if self.objective.with_rewards => Value::Finite(reward.clone()),
            _ => Value::ZERO,
        }
    }

    /// Whether the adversary can make sure that the successor is `good`.
    fn can_stay(&self, node: usize, good: impl Fn(&usize) -> bool) -> bool {
        let node = &self.mdp.nodes[node];
        if node.kind == Kind::Choice {
            node.successors.iter().any(good)
        } else {
            node.successors.iter().all(good)
        }
    }

    /// Settles the greatest set in which the adversary can earn nothing. Open nodes start with the value 0.
    fn settle_zeros(&mut self, open: &mut Vec<usize>) {
        let mut earning = Vec::new();
        while let Some(&node) = open.iter().find(|&&node| {
            self.values[node] == Value::ZERO
                && (self.reward(node) != Value::ZERO
                    || !self.can_stay(node, |&to| self.values[to] == Value::ZERO))
        }) {
            self.values[node] = Value::ONE;
            earning.push(node);
        }
        open.retain(|node| earning.contains(node));
    }

    /// Settles the nodes that cannot almost surely come to a finite settled node, and makes the others do so.
    fn settle_infinities(&mut self, open: &mut Vec<usize>) {
        loop {
            let mut stranded = open.clone();
            let finite = |to: &usize| self.values[*to] != Value::Infinite;
            while let Some((position, exit)) = stranded.iter().enumerate().find_map(|(position, &node)| {
                let exit =
                    self.mdp.nodes[node].successors.iter().find(|to| finite(to) && !stranded.contains(to))?;
                self.can_stay(node, finite).then_some((position, *exit))
            }) {
                self.strategy[stranded.remove(position)] = exit;
            }
            if stranded.is_empty() {
                return;
            }
            open.retain(|node| !stranded.contains(node));
            stranded.into_iter().for_each(|node| self.values[node] = Value::Infinite);
        }
    }

    /// Switches to a strictly better successor, if there is one.
    fn improve(&mut self, node: usize) -> bool {
        let before = self.strategy[node];
        if self.mdp.nodes[node].kind == Kind::Choice {
            for &to in &self.mdp.nodes[node].successors {
                let (offered, taken) = (&self.values[to], &self.values[self.strategy[node]]);
                if if self.direction == Direction::Max { offered > taken } else { offered < taken } {
                    self.strategy[node] = to;
                }
            }
        }
        self.strategy[node] != before
    }

    fn equation(&self, node: usize, open: &[usize]) -> Equation {
        let mut equation = Equation { constant: self.reward(node), weights: BTreeMap::new() };
        for (to, weight) in self.mdp.nodes[node].distribution(self.strategy[node]) {
            if open.contains(&to) {
                *equation.weights.entry(to).or_default() += weight;
            } else {
                equation.constant = equation.constant.plus(&weight, &self.values[to]);
            }
        }
        equation
    }

    /// Finds the strategy's values by Gaussian elimination.
    fn evaluate(&mut self, open: &[usize]) {
        let mut equations: Vec<_> = open.iter().map(|&node| self.equation(node, open)).collect();
        for (position, node) in open.iter().enumerate() {
            let (pivot, later) = equations[position..].split_first_mut().expect("each node has an equation");
            pivot.drop_loop(*node);
            later.iter_mut().for_each(|equation| equation.substitute(*node, pivot));
        }
        for (&node, Equation { constant, weights }) in open.iter().zip(equations).rev() {
            self.values[node] =
                weights.iter().fold(constant, |sum, (&to, weight)| sum.plus(weight, &self.values[to]));
        }
    }
}

impl Equation {
    /// Takes the least solution for `node`, whose equation this is.
    fn drop_loop(&mut self, node: usize) {
        let Some(stay) = self.weights.remove(&node) else { return };
        if stay != RBig::ONE {
            let turns = RBig::ONE / (RBig::ONE - stay);
            self.constant = Value::ZERO.plus(&turns, &self.constant);
            self.weights.values_mut().for_each(|weight| *weight *= &turns);
        } else if self.constant != Value::ZERO {
            self.constant = Value::Infinite;
        }
    }

    fn substitute(&mut self, node: usize, by: &Self) {
        let Some(weight) = self.weights.remove(&node) else { return };
        self.constant = self.constant.clone().plus(&weight, &by.constant);
        for (&to, further) in &by.weights {
            *self.weights.entry(to).or_default() += &weight * further;
        }
    }
}
