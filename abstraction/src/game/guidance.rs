//! Which answers serve the adversary, as far as the last game shows.
//!
//! One bound needs just one good strategy to be explored, while each choice on the way doubles what lies beyond the
//! frontier. So where one answer has mostly been the best at some place, exploration follows that first.

use frontend::cfg::{FunctionId, NodeId};
use games::Advice;
use rustc_hash::FxHashMap;

use super::AbstractGame;
use super::worklist::Cost;
use crate::execute::Branching;
use crate::state::BlockGraph;
use crate::tuning::{DISCREPANCY, PREFERRED_SHARE};

type Place = (FunctionId, NodeId);

#[derive(Default)]
pub(super) struct Guidance {
    preferred: FxHashMap<Place, u32>,
}

impl Guidance {
    pub(super) fn of(advice: &Advice, built: &AbstractGame, graph: &BlockGraph) -> Self {
        let mut votes = FxHashMap::<Place, FxHashMap<u32, f64>>::default();
        for &(node, index, advantage) in &advice.advantages {
            // The successors are in the order of the answers, unless some are the same.
            if let Some(state) = built.state(node)
                && graph.known_branching(state.symbolic)
                    == Some(Branching::Ndet(built.game.successors(node).len() as u32))
            {
                *votes
                    .entry(graph.machine.place(state.symbolic))
                    .or_default()
                    .entry(index as u32)
                    .or_default() += advantage;
            }
        }
        let preferred = votes.into_iter().filter_map(|(place, votes)| {
            let all: f64 = votes.values().sum();
            Some((place, votes.into_iter().find(|it| it.1 > PREFERRED_SHARE * all)?.0))
        });
        Self { preferred: preferred.collect() }
    }

    /// What an answer adds to the cost of the states behind it.
    pub(super) fn cost(&self, place: Place, answer: u32) -> Cost {
        if self.preferred.get(&place).is_some_and(|&it| it != answer) { DISCREPANCY } else { 0.0 }
    }
}
