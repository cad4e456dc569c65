//! The game under construction, and what its nodes stand for.

use frontend::cfg::Position;
use games::{Game, Kind, NodeId, Player};
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::worklist::{Cost, Worklist};
use super::{Ending, GoalSet, Imprecision};
use crate::execute::UnmodelledId;
use crate::state::{State, SymbolicId, UpdateId, ValuationId};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) state: Option<State>,
    pub(super) cost: Cost,
}

#[derive(Default)]
pub(crate) struct AbstractGame {
    pub(crate) game: Game,
    pub(crate) states: usize,
    pub(super) expanded: usize,
    pub(super) entries: IndexVec<NodeId, Entry>,
    /// The node of each symbolic state with the empty valuation, or the start if it has none. Most states are such.
    plain: IndexVec<SymbolicId, NodeId>,
    valued: FxHashMap<State, NodeId>,
    pub(super) worklist: Worklist,
    pub(crate) unmodelled: IndexMap<UnmodelledId, NodeId, FxBuildHasher>,
    /// The node through which plays with each ending go on to the goal or the miss.
    pub(crate) endings: IndexMap<Ending, NodeId, FxBuildHasher>,
    pub(crate) imprecisions: FxHashMap<NodeId, Imprecision>,
    /// The node of each edge that leads into the summary of a loop.
    pub(super) summarised: FxHashMap<(SymbolicId, UpdateId), NodeId>,
    /// For each part of the game that stands for many states, such as a loop summary: a source line, and the
    /// justification that the user is shown.
    pub(crate) arguments: IndexSet<(Position, String)>,
    /// The symbolic states that branch on a term which, in some abstract state, had too many values to list.
    pub(crate) overflowed: IndexSet<SymbolicId, FxBuildHasher>,
}

impl AbstractGame {
    pub(crate) fn state(&self, node: NodeId) -> Option<State> {
        self.entries.get(node)?.state
    }

    /// In the order in which they were reached.
    pub(crate) fn states(&self) -> impl Iterator<Item = State> {
        self.entries.iter().filter_map(|entry| entry.state)
    }

    /// The distinct symbolic states among so many that were reached last.
    pub(crate) fn latest(&self, count: usize) -> Vec<SymbolicId> {
        let latest = self.states().skip(self.states.saturating_sub(count));
        let mut latest = Vec::from_iter(latest.map(|state| state.symbolic));
        latest.sort_unstable();
        latest.dedup();
        latest
    }

    /// Whether `node` is a state that has been reached and not expanded.
    pub(crate) fn is_unexplored(&self, node: NodeId) -> bool {
        self.game.kind(node) == Kind::Frontier && self.state(node).is_some()
    }

    /// Whether a play can go round a cycle in which player 1 has no choice. A run of the program can then do so too,
    /// from any of its states there, for as long as it likes.
    pub(crate) fn has_concrete_cycle(&self) -> bool {
        let game = &self.game;
        let edges = |node| match game.kind(node) {
            Kind::Choice(Player::Abstraction) => &[],
            _ => game.successors(node),
        };
        // Kahn's topological sort leaves the nodes on and behind a cycle.
        let mut in_degrees: IndexVec<NodeId, u32> = game.nodes().map(|_| 0).collect();
        game.nodes().flat_map(edges).for_each(|&next| in_degrees[next] += 1);
        let mut sources = Vec::from_iter(game.nodes().filter(|&node| in_degrees[node] == 0));
        while let Some(node) = sources.pop() {
            for &next in edges(node) {
                in_degrees[next] -= 1;
                sources.extend((in_degrees[next] == 0).then_some(next));
            }
        }
        in_degrees.iter().any(|&degree| degree > 0)
    }

    pub(super) fn add_node(&mut self, state: Option<State>) -> NodeId {
        let node = self.game.add_node();
        self.entries.resize(node.index(), Entry { state: None, cost: Cost::INFINITY });
        self.entries.push(Entry { state, cost: Cost::INFINITY })
    }

    pub(super) fn state_node(&mut self, state: State, cost: Cost) -> NodeId {
        let known = if state.valuation == ValuationId::EMPTY {
            self.plain.resize(self.plain.len().max(state.symbolic.index() + 1), Game::START);
            &mut self.plain[state.symbolic]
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
            self.worklist.push(node, cost);
        }
    }

    pub(super) fn ending_node(&mut self, ending: Ending, goal_set: GoalSet) -> NodeId {
        self.endings.get(&ending).copied().unwrap_or_else(|| {
            let node = self.add_node(None);
            self.game.define_choice(node, Player::Adversary, [goal_set.end(ending)]);
            self.endings.insert(ending, node);
            node
        })
    }

    pub(super) fn unmodelled_node(&mut self, id: UnmodelledId) -> NodeId {
        self.unmodelled.get(&id).copied().unwrap_or_else(|| {
            let node = self.add_node(None);
            self.unmodelled.insert(id, node);
            node
        })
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
