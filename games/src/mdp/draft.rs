//! Makes a model that is derived from another, edge by edge.

use rustc_hash::FxHashMap;

use super::{Builder, Mdp, Rewards, Target, TooLarge};
use crate::{NumberId, Numbers};

/// Edges make a choice, and choices make a state. The choices keep their order.
#[derive(Default)]
pub(super) struct Draft {
    builder: Builder,
    rewards: Rewards,
    states: usize,
    draws: usize,
    /// The edges of the state in hand.
    weights: Vec<NumberId>,
    successors: Vec<u32>,
    /// For each of its choices, where its edges end and what it earns.
    choices: Vec<(usize, NumberId)>,
    targets: Vec<Target>,
}

impl Draft {
    /// The states of `mdp`, without rewards. Some get one more choice, which comes last.
    pub(super) fn copy_with(mdp: &Mdp, extra: &FxHashMap<u32, Vec<(NumberId, u32)>>) -> Self {
        let mut draft = Self::default();
        for state in 0..mdp.states {
            for (_, edges) in mdp.choices(state) {
                draft.add_choice(edges.map(|(weight, next)| (weight, next as u32)), NumberId::ZERO);
            }
            if let Some(edges) = extra.get(&(state as u32)) {
                draft.add_choice(edges.iter().copied(), NumberId::ZERO);
            }
            draft.end_state(NumberId::ZERO);
        }
        draft
    }

    #[inline]
    pub(super) fn add_edge(&mut self, probability: NumberId, next: u32) {
        self.weights.push(probability);
        self.successors.push(next);
    }

    /// A choice of these `edges`, and of any that were added since the last choice.
    #[inline]
    pub(super) fn add_choice(&mut self, edges: impl IntoIterator<Item = (NumberId, u32)>, reward: NumberId) {
        edges.into_iter().for_each(|(probability, next)| self.add_edge(probability, next));
        self.choices.push((self.weights.len(), reward));
    }

    /// A state of the choices that were added since the last state. With none, it is not explored.
    pub(super) fn end_state(&mut self, reward: NumberId) {
        let Self { builder, rewards, weights, successors, choices, targets, .. } = self;
        set(&mut rewards.states, self.states, reward);
        match choices[..] {
            [] => builder.add_unexplored(),
            [(_, NumberId::ZERO)] => builder.add_chance(weights, successors),
            _ => {
                let mut first = 0;
                for &(end, reward) in choices.iter() {
                    if end == first + 1 && reward == NumberId::ZERO {
                        targets.push(Target::state(successors[first]));
                    } else {
                        targets.push(builder.add_draw(&weights[first..end], &successors[first..end]));
                        set(&mut rewards.draws, self.draws, reward);
                        self.draws += 1;
                    }
                    first = end;
                }
                builder.add_choice(targets);
            }
        }
        self.states += 1;
        weights.clear();
        successors.clear();
        choices.clear();
        targets.clear();
    }

    /// Whether a model of so many `states` fits.
    pub(super) fn check_size(&self, states: usize) -> Result<(), TooLarge> {
        self.builder.check_size(states)
    }

    pub(super) fn finish(self, numbers: Numbers) -> (Mdp, Rewards) {
        (self.builder.finish(numbers), self.rewards)
    }
}

/// Zeros at the end of a list of rewards are left out.
fn set(rewards: &mut Vec<NumberId>, index: usize, reward: NumberId) {
    if reward != NumberId::ZERO {
        rewards.resize(index, NumberId::ZERO);
        rewards.push(reward);
    }
}
