//! Makes an [`Mdp`] state by state, in order.

use super::{FIRST, Mdp};
use crate::game::{Edges, Node};
use crate::{Game, Kind, NodeId, NumberId, Numbers, Player};

/// This bit marks a [`Target`] as the number of a draw. Draws get their nodes only when all states have been counted.
const DRAW: u32 = 1 << 31;

/// Where a choice leads.
#[derive(Clone, Copy, Debug)]
pub struct Target(u32);

impl Target {
    /// Straight to this state.
    pub fn state(state: u32) -> Self {
        Self(state + FIRST)
    }
}

/// A model has more than 2^30 states or draws, or more than 2^31 transitions.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

/// An [`Mdp`] under construction. An edge may lead to a state that is yet to be added.
#[derive(Debug)]
pub struct Builder {
    nodes: Vec<Node>,
    draws: Vec<Node>,
    edges: Edges,
}

impl Default for Builder {
    fn default() -> Self {
        let nodes = [Kind::Frontier, Kind::Goal, Kind::Miss].map(Node::end).to_vec();
        Self { nodes, draws: Vec::new(), edges: Edges::default() }
    }
}

impl Builder {
    /// Adds a state that is not explored. A solver must treat it as a state at which runs end.
    #[inline]
    pub fn add_unexplored(&mut self) {
        self.nodes.push(Node::end(Kind::Frontier));
    }

    /// Adds a state that has one distribution over states.
    #[inline]
    pub fn add_chance(&mut self, probabilities: &[NumberId], states: &[u32]) {
        let node = self.distribution(probabilities, states);
        self.nodes.push(node);
    }

    /// Adds a distribution over states, for a choice to lead to.
    #[inline]
    pub fn add_draw(&mut self, probabilities: &[NumberId], states: &[u32]) -> Target {
        let node = self.distribution(probabilities, states);
        self.draws.push(node);
        Target(DRAW | (self.draws.len() - 1) as u32)
    }

    /// Adds a state at which the adversary picks one of at least one `targets`.
    #[inline]
    pub fn add_choice(&mut self, targets: &[Target]) {
        let among = targets.iter().map(|target| NodeId::from_raw_unchecked(target.0));
        self.nodes.push(self.edges.add_choice(Player::Adversary, among));
    }

    #[inline]
    fn distribution(&mut self, probabilities: &[NumberId], states: &[u32]) -> Node {
        debug_assert_eq!(probabilities.len(), states.len());
        self.edges
            .add_chance(probabilities.iter().copied().zip(states.iter().map(|&it| super::node(it as usize))))
    }

    /// Whether a model of so many `states` fits the indices, with room to spare for those that are added
    /// before the next check.
    pub fn check_size(&self, states: usize) -> Result<(), TooLarge> {
        let fits = states.max(self.draws.len()) <= 1 << 30 && self.edges.len() <= 1 << 31;
        fits.then_some(()).ok_or(TooLarge)
    }

    /// About how much memory it takes to hold and to solve the model so far.
    pub fn bytes(&self) -> usize {
        40 * (self.nodes.len() + self.draws.len()) + 8 * self.edges.len()
    }

    /// The model, once every state that an edge leads to has been added.
    pub fn finish(self, numbers: Numbers) -> Mdp {
        let Self { mut nodes, draws, mut edges } = self;
        let first_draw = nodes.len() as u32;
        if !draws.is_empty() {
            for next in &mut edges.options {
                let raw = next.raw();
                *next = NodeId::from_raw_unchecked(if raw < DRAW { raw } else { raw - DRAW + first_draw });
            }
        }
        nodes.extend(draws);
        let game = Game::from_parts(nodes, edges, numbers);
        Mdp { game, states: (first_draw - FIRST) as usize }
    }
}
