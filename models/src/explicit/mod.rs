//! The reachable states of a [`System`](crate::System), one by one.
//!
//! A state is a few machine words (`layout`). Expressions are compiled to read those (`code`), and guards to tables
//! (`guards`) or an `index`. `effects` caches what each command does, `moves` joins those of a state, `rows` makes
//! distributions and rewards of them, and `explore` numbers the successors (`store`) while other threads expand further states.
//! Of a model that is too large, `likeliest` picks a part.
//!
//! Invariant: the states of a whole model are numbered breadth first, whatever the number of threads.

mod calculator;
pub(crate) mod code;
mod effects;
mod explore;
mod guards;
mod index;
mod initial;
pub(crate) mod layout;
mod likeliest;
mod moves;
mod needs;
mod remarks;
mod rows;
mod simulate;
mod store;

use games::mdp::{Builder, Mdp, Rewards};
use games::{NumberId, Numbers};

pub(crate) use calculator::Calculator;
pub(crate) use effects::is_rounded_one;
pub use explore::{explore, explore_likeliest, explore_while};
pub(crate) use initial::initial_values;
pub use needs::Needs;
pub(crate) use remarks::{
    deadlock_warning, fault_in, negative, no_initial_state, out_of_range, scaling_assumptions,
    unreached_target, wrong_sum,
};
pub use simulate::{Estimate, simulate};

use crate::{Diagnostic, Expr, ModelKind, Place};
use layout::Layout;

/// States, and the transitions between them.
#[derive(Debug)]
pub struct Space {
    pub(crate) kind: ModelKind,
    pub(crate) layout: Layout,
    /// The words of each state, one state after another.
    pub(crate) words: Vec<u64>,
    /// The truth of formulas in each state, kept in place of the words once those have been freed.
    pub(crate) known: Vec<(Expr, Vec<bool>)>,
    /// The initial states are the first so many.
    pub(crate) initial: usize,
    /// A successor may be listed more than once in a distribution.
    pub(crate) mdp: Mdp,
    /// For each state of a CTMC or a Markov automaton. It is 0 in a state that takes no time.
    pub(crate) exit_rates: Vec<NumberId>,
    /// The states that were given a self-loop, in ascending order.
    pub(crate) deadlocks: Vec<u32>,
    /// The states whose moves have been left out. Each has a self-loop too, and earns nothing.
    pub(crate) frontier: Vec<u32>,
    /// For each reward structure. One that was not needed is empty.
    pub(crate) earnings: Vec<Earnings>,
    /// For each distribution of each state, in order, in a model with an adversary and, if they were needed.
    pub(crate) origins: Vec<Origin>,
    /// The names of the actions.
    pub(crate) actions: Vec<String>,
    /// What is probably not meant.
    pub warnings: Vec<Diagnostic>,
    /// Where the model was not taken exactly as it is written.
    pub assumptions: Vec<Diagnostic>,
}

/// A reward structure, state by state. An empty list stands for zeros.
#[derive(Clone, Debug, Default)]
pub(crate) struct Earnings {
    /// For each step, or each unit of time, in a state.
    pub(crate) states: Vec<NumberId>,
    /// For the actions. In a chain, this is the mean over the moves of a state.
    pub(crate) moves: Rewards,
    /// What the actions earn on each edge of each choice, if a bound on the reward needs that.
    pub(crate) edges: Vec<NumberId>,
    /// Whether edges of one choice earn different amounts, of which only the mean was kept.
    pub(crate) is_averaged: bool,
}

/// The action and the command behind one choice of a state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin {
    pub(crate) action: Option<usize>,
    /// Of the command, or of the first of those that move together.
    pub(crate) place: Option<Place>,
}

/// An entry of a list that stands for zeros if it is empty.
pub(crate) fn at(list: &[NumberId], index: usize) -> NumberId {
    list.get(index).copied().unwrap_or(NumberId::ZERO)
}

impl Space {
    pub(crate) fn empty(kind: ModelKind, layout: Layout, initial: usize) -> Self {
        let mdp = Builder::default().finish(Numbers::default());
        let (words, known, exit_rates, deadlocks, earnings, origins, actions, warnings, assumptions) =
            Default::default();
        Self {
            kind,
            layout,
            words,
            known,
            initial,
            mdp,
            exit_rates,
            deadlocks,
            frontier: Vec::new(),
            earnings,
            origins,
            actions,
            warnings,
            assumptions,
        }
    }

    /// How many states it has.
    pub fn states(&self) -> usize {
        self.mdp.states()
    }

    /// Whether it has all that its properties need, and not just [a part](explore_likeliest).
    pub fn is_whole(&self) -> bool {
        self.frontier.is_empty()
    }

    #[inline]
    pub(crate) fn state(&self, index: usize) -> &[u64] {
        &self.words[index * self.layout.width..][..self.layout.width]
    }
}
