//! Builds the game. Its states are shapes, each with what is known there of its symbols.
//!
//! Exploration stops at a budget. What is left stays on the frontier, which is sound, and is explored when
//! the solved game shows that it matters.

mod agenda;
mod built;
mod expansion;

use games::{Advice, Interrupt, NumberId};
use index_vec::define_index_type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::{Machine, Scalars, ShapeId, UpdateId};
use crate::slices::Slices;
use crate::unfolding::Unfolding;
use agenda::{Cost, IDLE};
pub(crate) use built::Built;
use expansion::Expansion;

/// Work, counted so that it is the same on every run. A unit takes roughly a microsecond.
pub(crate) type Effort = u64;

/// The effort to build and solve one state.
const STATE_EFFORT: Effort = 2;
/// One game takes at most this effort for its predicates, or as much as all games before it.
const FIRST_ALLOWANCE: Effort = 100_000;
const FIRST_BUDGET: usize = 1 << 14;
const MOST_STATES: usize = 1 << 25;
/// A variable with fewer values than this is no runaway.
const FEW_VALUES: usize = 16;

define_index_type! {
    /// The values of the terms that are observed in a shape. If the shape asks a question, that comes
    /// foremost. A value may be unknown, when there are too many to tell apart.
    pub(crate) struct ValuationId = u32;
}

impl ValuationId {
    pub(crate) const EMPTY: Self = Self::from_raw_unchecked(0);
}

pub(crate) type Valuations = Slices<ValuationId, Option<u64>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) shape: ShapeId,
    pub(crate) valuation: ValuationId,
}

/// What follows once player 1 has chosen.
pub(crate) enum Menu {
    /// Player 2 picks one of at least one.
    Choice(Vec<State>),
    Draw(Vec<(NumberId, State)>),
}

/// An edge into a shape with symbols, taken from a state, or from the program's start.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) source: Option<State>,
    pub(crate) update: UpdateId,
    pub(crate) target: ShapeId,
}

/// What an engine knows about symbols.
pub(crate) trait Knowledge {
    /// The menus among which player 1 picks: at least one, and for each concrete state that the source
    /// stands for, a mixture of them that is no better for player 2, and one that is no worse.
    fn menus(&mut self, space: &mut Space, step: Move, interrupt: &Interrupt) -> Vec<Menu>;

    /// The effort that the menus have taken so far.
    fn effort(&self) -> Effort {
        0
    }
}

/// Everything that states refer to.
pub(crate) struct Space<'a> {
    pub(crate) unfolding: Unfolding<'a>,
    pub(crate) valuations: Valuations,
}

/// Why player 1 has a choice.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// The successors are the menus of this move, in order.
    Move(Move),
    /// The state does not know its shape's condition.
    Branch(ShapeId),
}

pub(crate) struct Explorer<'a> {
    pub(crate) space: Space<'a>,
    /// The most states to expand.
    budget: usize,
    /// If there are any, the states beyond the budget are explored too, but forget these variables.
    runaways: Option<Scalars>,
    pub(crate) built: Built,
    /// The effort for the states of all games so far.
    pub(crate) effort: Effort,
}

impl<'a> Explorer<'a> {
    pub(crate) fn new(machine: Machine<'a>) -> Self {
        let space = Space { unfolding: Unfolding::new(machine), valuations: Slices::with_empty() };
        Self { space, budget: FIRST_BUDGET, runaways: None, built: Built::default(), effort: 0 }
    }

    pub(crate) fn machine(&self) -> &Machine<'a> {
        &self.space.unfolding.machine
    }

    /// Drops the game, after a change in what is known in its states.
    pub(crate) fn restart(&mut self) {
        self.built = Built::default();
    }

    /// Explores up to the budget, and again for as long as that changes the machine's policy.
    pub(crate) fn build(&mut self, knowledge: &mut dyn Knowledge, interrupt: &Interrupt) {
        loop {
            let most_effort = knowledge.effort() + knowledge.effort().max(FIRST_ALLOWANCE);
            let mut expansion = Expansion {
                space: &mut self.space,
                built: &mut self.built,
                knowledge,
                most_effort,
                interrupt,
            };
            expansion.run(self.budget, None);
            if self.runaways.is_some() {
                expansion.run(2 * self.budget, self.runaways.as_ref());
            }
            self.effort += STATE_EFFORT * self.built.states.max(self.built.expanded) as Effort;
            if interrupt.is_raised() || !self.space.unfolding.machine.policy.meet_demands() {
                break;
            }
            self.space.unfolding.forget_edges();
            self.restart();
        }
        self.built.game.numbers = self.machine().numbers.clone();
    }

    /// Whether a play of `advice` reaches something that is not modelled.
    pub(crate) fn is_blocked(&self, advice: &Advice) -> bool {
        advice.frontier.iter().any(|&(node, _)| !self.built.is_unexplored(node))
    }

    /// The chance, as `advice` estimates it, of reaching a state that has not been expanded.
    pub(crate) fn unexplored_weight(&self, advice: &Advice) -> f64 {
        advice
            .frontier
            .iter()
            .filter(|&&(node, _)| self.built.is_unexplored(node))
            .map(|&(_, weight)| weight)
            .sum()
    }

    /// Raises the budget by `factor`, and turns exploration to the states that `advice` weighs. Returns
    /// false if there are none, or if the game is as large as it may be.
    pub(crate) fn widen_search(&mut self, advice: &Advice, factor: f64) -> bool {
        let built = &mut self.built;
        let wanted: Vec<_> = advice.frontier.iter().filter(|&&(node, _)| built.is_unexplored(node)).collect();
        if wanted.is_empty() || built.expanded >= MOST_STATES {
            return false;
        }
        for node in built.agenda.drain() {
            built.entries[node].cost = Cost::INFINITY;
            built.schedule(node, IDLE);
        }
        for &&(node, weight) in &wanted {
            built.schedule(node, -weight.ln().min(0.0) as Cost);
        }
        self.budget = self.budget.max((built.expanded as f64 * factor) as usize + 1).min(MOST_STATES);
        true
    }

    pub(crate) fn lift_budget(&mut self) {
        self.budget = MOST_STATES;
    }

    pub(crate) fn budget(&self) -> usize {
        self.budget
    }

    /// Closes the frontier of later games with coarser states, which forget the runaway variables.
    /// No frontier is light enough for an upper bound on a reward, or for a
    /// probability of exactly 0. Returns false if there is no such variable.
    pub(crate) fn forget_runaways(&mut self) -> bool {
        self.runaways = Some(self.find_runaways()).filter(|runaways| !runaways.is_empty());
        self.runaways.is_some()
    }

    /// The variables that still take new values late in this game.
    pub(crate) fn find_runaways(&self) -> Scalars {
        let mut values: FxHashMap<_, FxHashSet<u32>> = FxHashMap::default();
        let mut runaways = Scalars::default();
        for (index, state) in self.built.game.nodes().filter_map(|node| self.built.state(node)).enumerate() {
            for (scalar, value) in self.machine().integers(state.shape) {
                let seen = values.entry(scalar).or_default();
                if seen.insert(value) && seen.len() >= FEW_VALUES && index >= self.built.states / 2 {
                    runaways.insert(scalar);
                }
            }
        }
        runaways
    }

    /// Undoes [`Self::forget_runaways`], and multiplies the budget by `factor`.
    pub(crate) fn track_runaways(&mut self, factor: f64) -> bool {
        let before = self.budget;
        self.runaways = None;
        self.budget = ((before as f64 * factor) as usize).min(MOST_STATES);
        self.budget > before
    }
}
