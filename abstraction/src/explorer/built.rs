//! The game under construction, and what its nodes stand for.

use games::{Game, Kind, NodeId, Player};
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::agenda::{Agenda, Cost};
use super::{Doubt, State, ValuationId};
use crate::machine::{GapId, ShapeId};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) state: Option<State>,
    pub(super) cost: Cost,
}

#[derive(Default)]
pub(crate) struct Built {
    pub(crate) game: Game,
    pub(crate) states: usize,
    pub(super) expanded: usize,
    pub(super) entries: IndexVec<NodeId, Entry>,
    /// The node of each shape with the empty valuation, or the start if it has none. Most states are such.
    plain: IndexVec<ShapeId, NodeId>,
    valued: FxHashMap<State, NodeId>,
    pub(super) agenda: Agenda,
    pub(crate) gaps: IndexMap<GapId, NodeId, FxBuildHasher>,
    pub(crate) doubts: FxHashMap<NodeId, Doubt>,
    /// The shapes in which some state had too many answers to its question.
    pub(crate) overflowed: IndexSet<ShapeId, FxBuildHasher>,
}

impl Built {
    pub(crate) fn state(&self, node: NodeId) -> Option<State> {
        self.entries.get(node)?.state
    }

    /// Whether `node` is a state that has been reached and not expanded.
    pub(crate) fn is_unexplored(&self, node: NodeId) -> bool {
        self.game.kind(node) == Kind::Frontier && self.state(node).is_some()
    }

    pub(super) fn add_node(&mut self, state: Option<State>) -> NodeId {
        let node = self.game.add_node();
        self.entries.resize(node.index(), Entry { state: None, cost: Cost::INFINITY });
        self.entries.push(Entry { state, cost: Cost::INFINITY })
    }

    pub(super) fn state_node(&mut self, state: State, cost: Cost) -> NodeId {
        let known = if state.valuation == ValuationId::EMPTY {
            self.plain.resize(self.plain.len().max(state.shape.index() + 1), Game::START);
            &mut self.plain[state.shape]
        } else {
            self.valued.entry(state).or_insert(Game::START)
        };
        let node = if *known == Game::START {
            *known = NodeId::new(self.game.nodes().len());
            self.states += 1;
            self.add_node(Some(state))
        } else {
            *known
        };
        self.schedule(node, cost);
        node
    }

    pub(super) fn schedule(&mut self, node: NodeId, cost: Cost) {
        if cost + 1.0 < self.entries[node].cost && self.game.kind(node) == Kind::Frontier {
            self.entries[node].cost = cost;
            self.agenda.push(node, cost);
        }
    }

    /// A node at which `player` picks, or the successor itself if there is just one.
    pub(super) fn choice(&mut self, player: Player, among: &[NodeId]) -> NodeId {
        if let [single] = *among {
            return single;
        }
        let node = self.add_node(None);
        self.game.define_choice(node, player, among.iter().copied());
        node
    }
}
