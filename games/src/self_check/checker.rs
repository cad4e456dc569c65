//! Proves bounds on the values of a game, in rationals. It solves nothing, and calls no code of the solvers.
//!
//! Invariant: `bounds[n]` bounds the value of `n`, from below if `side` minimises and else from above.
//!
//! The *prover* is the player who wants the bounds to hold: the maximiser, for lower bounds. Better bounds for
//! a block of nodes are accepted if they are *inductive*: each follows from those of the successors, for some
//! move of the prover and every move of the other player. The expected bound along a play then never gets
//! worse, so the bounds hold of the plays that leave the block. What is left is a play that stays for ever:
//!
//! | objective | lower bound | upper bound |
//! | --- | --- | --- |
//! | `Reach` | the prover can leave | nothing to show |
//! | `Avoid` | nothing to show | the prover can leave |
//! | `RewardToGoal` | nothing to show | the prover can leave |
//! | `TotalReward` | the prover can leave, or earn for ever | nothing to show |
//!
//! The prover may use only inductive moves for that. A lower bound of infinity cannot be shown by an argument about
//! expectations, so it is shown on the graph.

use dashu::rational::RBig;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Direction::{self, Maximise, Minimise};
use crate::Exact::{self, Finite, Infinite};
use crate::interrupt::{Deadline, Expired};
use crate::{Game, Kind, NodeId, NumberId, Objective, Player, Query};

/// Why bounds are not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    /// This node's bound is not proved, for this reason.
    Flaw(NodeId, Flaw),
    /// There was no time to tell.
    Expired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    OutOfRange,
    NoDistribution,
    NotInductive,
    NoProgress,
    NotInfinite,
}

impl From<Expired> for Refusal {
    fn from(_: Expired) -> Self {
        Self::Expired
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mover {
    Prover,
    Refuter,
    Chance,
}

pub(super) struct Checker<'a> {
    game: &'a Game,
    query: &'a Query,
    side: Direction,
    deadline: Deadline<'a>,
    /// The most that a play is worth.
    top: Exact,
    bounds: Vec<Exact>,
}

impl<'a> Checker<'a> {
    /// Starts from the values of the nodes at which plays end. Player 1 plays towards `side`.
    pub(super) fn new(game: &'a Game, query: &'a Query, side: Direction, deadline: Deadline<'a>) -> Self {
        let is_probability = matches!(query.objective, Objective::Reach | Objective::Avoid);
        let top = if is_probability { Finite(RBig::ONE) } else { Infinite };
        let known = |node| match (game.kind(node), &query.objective, side) {
            (Kind::Goal, Objective::Reach, _) => top.clone(),
            (Kind::Miss, Objective::Avoid | Objective::RewardToGoal, _) => top.clone(),
            (Kind::Goal | Kind::Miss, ..) | (.., Minimise) => Finite(RBig::ZERO),
            (Kind::Frontier, Objective::TotalReward { most: Some(most) }, _) => Finite(most.clone()),
            _ => top.clone(),
        };
        Self { game, query, side, deadline, bounds: game.nodes().map(known).collect(), top }
    }

    /// Whether `bound` is proved for `node`.
    pub(super) fn has_proved(&self, node: NodeId, bound: &Exact) -> bool {
        self.implies(&self.bounds[node.index()], bound)
    }

    /// Accepts all of `claims`, or none.
    pub(super) fn prove(&mut self, claims: impl IntoIterator<Item = (NodeId, Exact)>) -> Result<(), Refusal> {
        let (mut block, mut earlier) = (vec![], vec![]);
        for (node, bound) in claims {
            if !self.has_proved(node, &bound) {
                block.push(node);
                earlier.push(std::mem::replace(&mut self.bounds[node.index()], bound));
            }
        }
        self.check(&block).inspect_err(|_| {
            for (node, bound) in block.iter().zip(earlier).rev() {
                self.bounds[node.index()] = bound;
            }
        })
    }

    fn check(&self, block: &[NodeId]) -> Result<(), Refusal> {
        for &node in block {
            self.deadline.check()?;
            self.check_step(node).map_err(|flaw| Refusal::Flaw(node, flaw))?;
        }
        if matches!(*block, [only] if !self.game.successors(only).contains(&only)) {
            return Ok(());
        }
        let (infinite, finite): (Vec<_>, Vec<_>) = block.iter().partition(|&&node| self.is_infinite(node));
        self.check_infinite(infinite)?;
        let staying_is_worth_least =
            matches!(self.query.objective, Objective::Reach | Objective::TotalReward { .. });
        if staying_is_worth_least == (self.side == Minimise) { self.check_progress(&finite) } else { Ok(()) }
    }

    fn check_step(&self, node: NodeId) -> Result<(), Flaw> {
        let successors = self.game.successors(node);
        if successors.is_empty() || !(&Finite(RBig::ZERO)..=&self.top).contains(&&self.bounds[node.index()]) {
            return Err(Flaw::OutOfRange);
        }
        let keeps = |next: &NodeId| self.follows(node, &self.bounds[next.index()]);
        let is_inductive = match self.mover(node) {
            Mover::Prover => successors.iter().any(keeps),
            Mover::Refuter => successors.iter().all(keeps),
            Mover::Chance => self.follows(node, &self.expectation(node)?),
        };
        if is_inductive { Ok(()) } else { Err(Flaw::NotInductive) }
    }

    fn expectation(&self, node: NodeId) -> Result<Exact, Flaw> {
        let (mut total, mut mean) = (RBig::ZERO, Finite(RBig::ZERO));
        for (probability, next) in self.game.edges(node) {
            let probability = self.game.numbers.exact(probability);
            if *probability <= RBig::ZERO {
                return Err(Flaw::NoDistribution);
            }
            total += probability;
            mean = match (mean, &self.bounds[next.index()]) {
                (Finite(sum), Finite(bound)) => Finite(sum + probability * bound),
                _ => Infinite,
            };
        }
        if total.is_one() { Ok(mean) } else { Err(Flaw::NoDistribution) }
    }

    /// From every node of `block`, inductive moves give the prover a chance to leave it, or to earn where that
    /// will do. Since the block is finite, it then happens almost surely.
    fn check_progress(&self, block: &[NodeId]) -> Result<(), Refusal> {
        let is_inductive = |node, next: NodeId, _| {
            self.mover(node) != Mover::Prover || self.follows(node, &self.bounds[next.index()])
        };
        match self.unattracted(block, |node| self.needed_to_progress(node), is_inductive)?.first() {
            Some(&stuck) => Err(Refusal::Flaw(stuck, Flaw::NoProgress)),
            None => Ok(()),
        }
    }

    /// A value is infinite if the maximiser has a chance of getting to an infinite one, or can stay for ever
    /// in a way that is worth infinity.
    fn check_infinite(&self, mut unproved: Vec<NodeId>) -> Result<(), Refusal> {
        while !unproved.is_empty() {
            let leads_on = |_, next, inside| inside || self.is_infinite(next);
            unproved = self.unattracted(&unproved, |node| self.needed(node, Mover::Refuter), leads_on)?;
            let trap = self.endless_trap(&unproved)?;
            if let (Some(&node), true) = (unproved.first(), trap.is_empty()) {
                return Err(Refusal::Flaw(node, Flaw::NotInfinite));
            }
            unproved = without(unproved, trap);
        }
        Ok(())
    }

    /// The part of `unproved` in which the maximiser can keep a play, unless it gets to an infinite value. For
    /// a total reward, the play must also earn again and again.
    fn endless_trap(&self, unproved: &[NodeId]) -> Result<Vec<NodeId>, Expired> {
        let doubted: FxHashSet<NodeId> = unproved.iter().copied().collect();
        let is_proved = |next| self.is_infinite(next) && !doubted.contains(&next);
        let mut trap = unproved.to_vec();
        loop {
            let escapes = |_, next, inside| inside || !is_proved(next);
            trap = self.unattracted(&trap, |node| self.needed(node, Mover::Prover), escapes)?;
            if self.query.objective == Objective::RewardToGoal {
                return Ok(trap);
            }
            let stays = |_, next, inside| inside || is_proved(next);
            let idle = self.unattracted(&trap, |node| self.needed_to_progress(node), stays)?;
            if idle.is_empty() {
                return Ok(trap);
            }
            trap = without(trap, idle);
        }
    }

    /// The nodes of `set` that are outside an attractor. A node joins the attractor once `needed(node)` of its edges
    /// lead out of the set, or to a node that has joined. Only the edges that `counts` accepts are counted, and it is
    /// told whether the edge stays in the set.
    fn unattracted(
        &self,
        set: &[NodeId],
        needed: impl Fn(NodeId) -> usize,
        counts: impl Fn(NodeId, NodeId, bool) -> bool,
    ) -> Result<Vec<NodeId>, Expired> {
        let places: FxHashMap<NodeId, usize> = set.iter().copied().zip(0..).collect();
        let mut missing: Vec<usize> = set.iter().map(|&node| needed(node)).collect();
        let mut sources = vec![vec![]; set.len()];
        for (place, &node) in set.iter().enumerate() {
            self.deadline.check()?;
            for next in self.game.successors(node) {
                match places.get(next) {
                    Some(&target) if counts(node, *next, true) => sources[target].push(place),
                    None if counts(node, *next, false) => missing[place] = missing[place].saturating_sub(1),
                    _ => {}
                }
            }
        }
        let mut joined: Vec<usize> = (0..set.len()).filter(|&place| missing[place] == 0).collect();
        while let Some(place) = joined.pop() {
            for &source in &sources[place] {
                if missing[source] == 1 {
                    joined.push(source);
                }
                missing[source] = missing[source].saturating_sub(1);
            }
        }
        Ok(set.iter().zip(missing).filter(|&(_, missing)| missing > 0).map(|(&node, _)| node).collect())
    }

    /// How many edges of `node` must lead into an attractor: all of them if the `reluctant` player moves there, and
    /// else one.
    fn needed(&self, node: NodeId, reluctant: Mover) -> usize {
        if self.mover(node) == reluctant { self.game.successors(node).len() } else { 1 }
    }

    fn needed_to_progress(&self, node: NodeId) -> usize {
        let is_total = matches!(self.query.objective, Objective::TotalReward { .. });
        if is_total && !self.reward(node).is_zero() { 0 } else { self.needed(node, Mover::Refuter) }
    }

    /// Whether the bound of `node` follows from a bound on what comes after it.
    fn follows(&self, node: NodeId, onward: &Exact) -> bool {
        match (onward, self.reward(node)) {
            (Finite(onward), reward) if !reward.is_zero() => {
                self.implies(&Finite(onward + reward), &self.bounds[node.index()])
            }
            _ => self.implies(onward, &self.bounds[node.index()]),
        }
    }

    fn implies(&self, known: &Exact, claimed: &Exact) -> bool {
        if self.side == Minimise { known >= claimed } else { known <= claimed }
    }

    fn is_infinite(&self, node: NodeId) -> bool {
        self.bounds[node.index()] == Infinite
    }

    fn reward(&self, node: NodeId) -> &RBig {
        let id = if self.top == Infinite { self.game.reward(node) } else { NumberId::ZERO };
        self.game.numbers.exact(id)
    }

    fn mover(&self, node: NodeId) -> Mover {
        match (self.game.kind(node), self.side, self.query.direction) {
            (Kind::Choice(Player::Adversary), Minimise, Maximise) => Mover::Prover,
            (Kind::Choice(Player::Adversary), Maximise, Minimise) => Mover::Prover,
            (Kind::Choice(_), ..) => Mover::Refuter,
            _ => Mover::Chance,
        }
    }
}

fn without(mut nodes: Vec<NodeId>, unwanted: Vec<NodeId>) -> Vec<NodeId> {
    let unwanted = FxHashSet::from_iter(unwanted);
    nodes.retain(|node| !unwanted.contains(node));
    nodes
}
