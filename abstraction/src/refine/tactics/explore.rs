//! Raises the budget of states, and spends it on the unexplored states that plays are likeliest to reach.

use games::Interrupt;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Round, Tactic, TacticEntry};
use crate::execute::Branching;
use crate::refine::round::Frontier;
use crate::state::{BlockGraph, Machine, Scalars, Target, scalar_ids};
use crate::tuning::{
    ENDLESS_RUN, FAST_GROWTH, FEW_VALUES, LARGE_GAME, MOST_WATCHED, RECEDING, SAMPLED_STATES, SETTLED_CHANCE,
    SLOW_GROWTH,
};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "explore",
    summary: "explore more states, the likeliest first",
    make: |_| Box::<Explore>::default(),
};

#[derive(Default)]
struct Explore {
    /// The chance of reaching an unexplored state in the last game.
    unexplored: f64,
    has_followed_run: bool,
}

impl Explore {
    /// Whether just the upper bound on a reward is missing, which any unexplored state makes infinite, and there will
    /// always be such states.
    fn is_in_vain(&mut self, round: &mut Round) -> bool {
        let is_settled =
            round.advice.bounds.upper.is_infinite() && round.unexplored < SETTLED_CHANCE && !round.has_pivots;
        round.member.is_first()
            && is_settled
            && round.frontier_matters()
            && round.member.builder.has_costly_blocks()
            && !std::mem::replace(&mut self.has_followed_run, true)
            && has_endless_run(round.member.builder.machine(), round.interrupt)
    }
}

/// Whether the run in which each coin shows its less likely side goes on and on, and keeps coming to states that differ in
/// more than counters. Those could be forgotten or summarised.
fn has_endless_run(like: &Machine, interrupt: &Interrupt) -> bool {
    let mut graph = BlockGraph::new(like.sibling(like.interpreter.precision.clone(), Scalars::default()));
    let (mut edge, mut states) = (graph.start(), IndexSet::<_, FxBuildHasher>::default());
    while graph.machine.effort() < ENDLESS_RUN {
        let Target::State(state) = edge.target else { return false };
        edge = match graph.branching(state) {
            _ if !states.insert(state) || interrupt.is_raised() => return false,
            Branching::Coin(sides) => {
                let [tails, heads] = sides.map(|it| graph.machine.interpreter.numbers.up(it));
                graph.listed_edge(state, (heads > 0.0 && heads < tails || tails == 0.0).into(), 2)
            }
            Branching::Uniform(count) | Branching::Ndet(count) => graph.listed_edge(state, 0, count),
            Branching::None => graph.edge(state, None),
            Branching::On(_) => return false,
        };
    }
    let (machine, states) = (&mut graph.machine, Vec::from_iter(states));
    let words = machine.growing_words(&states, MOST_WATCHED, true);
    let counters = Scalars::from_iter(scalar_ids(machine.program()).chain(machine.watch(&words)));
    let latest = &states[states.len().saturating_sub(SAMPLED_STATES)..];
    latest.len() > FEW_VALUES && latest.iter().map(|&it| machine.forget(it, &counters).0).all_unique()
}

impl Tactic<'_> for Explore {
    fn refine(&mut self, round: &mut Round) {
        if self.is_in_vain(round) {
            (round.gives_up, round.member.has_endless_states) = (true, true);
        } else if round.frontier.is_none() && (round.has_progress() || round.frontier_matters()) {
            // If the chance of reaching the frontier is falling fast, a large game is nearly large enough, so it grows
            // slowly.
            let is_near =
                round.unexplored < RECEDING * self.unexplored && round.member.builder.budget() >= LARGE_GAME;
            self.unexplored = round.unexplored;
            // With costly blocks a further round takes little time beside exploring, and too large a game takes much.
            let is_slow = round.has_progress() || is_near || round.member.builder.has_costly_blocks();
            let growth = if is_slow { SLOW_GROWTH } else { FAST_GROWTH };
            let recedes = round.member.builder.widen_search(round.advice, growth);
            round.frontier = Some(if recedes { Frontier::Explored } else { Frontier::Stays });
        }
    }
}
