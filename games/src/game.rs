//! A turn-based stochastic game, in flat arrays.
//!
//! Each node belongs to one player or to chance. A game without nodes of player 1 is an MDP, and one
//! without nodes of either player is a Markov chain.

use index_vec::{IndexVec, define_index_type};
use ltl::Acceptance;

use crate::{NumberId, Numbers, prefetch};

/// The nodes that a pass visits in about the time that memory takes to answer.
const AHEAD: usize = 8;

define_index_type! {
    /// A node of a [`Game`].
    pub struct NodeId = u32;
}

/// Some marks, with a bit for each.
pub type MarkSet = u32;

/// Who resolves a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// Player 1, who stands for what is not known. It minimises for the lower bound, and maximises for
    /// the upper one.
    Abstraction,
    /// Player 2, the model's own nondeterminism. It plays in the query's direction for both bounds.
    Adversary,
}

/// What happens at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The player picks one of at least one successors.
    Choice(Player),
    /// A successor is drawn. The probabilities are positive and add up to 1.
    Chance,
    /// The play ends at the target.
    Goal,
    /// The play ends elsewhere.
    Miss,
    /// Anything may follow: the node has the least possible value for the lower bound, and the greatest
    /// for the upper one.
    Frontier,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    first_edge: u32,
    /// The number of its edges in the high bits, and the index of its kind in [`KINDS`] in the low ones.
    edges_and_kind: u32,
}

const KINDS: [Kind; 6] = [
    Kind::Chance,
    Kind::Choice(Player::Abstraction),
    Kind::Choice(Player::Adversary),
    Kind::Goal,
    Kind::Miss,
    Kind::Frontier,
];
const KIND_BITS: u32 = 3;

impl Node {
    #[inline]
    fn new(kind: Kind, first_edge: usize, edges: usize) -> Self {
        assert!(edges > 0, "a node that is left needs a successor");
        assert!(edges >> (u32::BITS - KIND_BITS) == 0, "a node has too many successors");
        let end = Self::end(kind);
        Self {
            first_edge: first_edge as u32,
            edges_and_kind: end.edges_and_kind | (edges as u32) << KIND_BITS,
        }
    }

    /// A node at which plays end.
    #[inline]
    pub(crate) fn end(kind: Kind) -> Self {
        let place = KINDS.iter().position(|&known| known == kind).expect("every kind is listed");
        Self { first_edge: 0, edges_and_kind: place as u32 }
    }

    #[inline]
    fn kind(self) -> Kind {
        KINDS[(self.edges_and_kind % (1 << KIND_BITS)) as usize]
    }

    #[inline]
    fn edges(self) -> std::ops::Range<usize> {
        self.first_edge as usize..(self.first_edge + (self.edges_and_kind >> KIND_BITS)) as usize
    }
}

/// The edges of all nodes. Those of a choice have no probabilities, so they are kept apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edges {
    successors: Vec<NodeId>,
    /// Parallel to `successors`.
    probabilities: Vec<NumberId>,
    pub(crate) options: Vec<NodeId>,
    /// A run of probabilities 1, which every choice shares. It is as long as the widest choice.
    ones: Vec<NumberId>,
}

impl Edges {
    #[inline]
    pub(crate) fn add_chance(&mut self, edges: impl Iterator<Item = (NumberId, NodeId)>) -> Node {
        let first = self.successors.len();
        for (probability, next) in edges {
            debug_assert_ne!(probability, NumberId::ZERO);
            self.successors.push(next);
            self.probabilities.push(probability);
        }
        Node::new(Kind::Chance, first, self.successors.len() - first)
    }

    #[inline]
    pub(crate) fn add_choice(&mut self, player: Player, among: impl Iterator<Item = NodeId>) -> Node {
        let first = self.options.len();
        self.options.extend(among);
        self.ones.resize(self.ones.len().max(self.options.len() - first), NumberId::ONE);
        Node::new(Kind::Choice(player), first, self.options.len() - first)
    }

    pub(crate) fn len(&self) -> usize {
        self.successors.len() + self.options.len()
    }
}

/// A game that grows: a node starts on the frontier, and is defined once. Plays start at
/// [`Game::START`]. A successor may be listed more than once.
#[derive(Clone, Debug)]
pub struct Game {
    nodes: IndexVec<NodeId, Node>,
    edges: Edges,
    /// By node. A node past the end of the list earns 0, so a game without rewards spends no memory on them.
    pub(crate) rewards: Vec<NumberId>,
    /// By node, and as short as `rewards`.
    marks: Vec<MarkSet>,
    /// If there is one, a play that never ends counts as reaching the goal if this accepts the marks that it sees
    /// infinitely often. If those are none, or some are [unknown](Self::UNKNOWN_MARKS), it may count either way. The
    /// query must be for a probability, in which the adversary seeks the goal.
    pub acceptance: Option<Acceptance>,
    /// The probabilities and rewards that nodes refer to.
    pub numbers: Numbers,
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Numbers::default())
    }
}

impl Game {
    /// Where plays start.
    pub const START: NodeId = NodeId::from_raw_unchecked(0);
    /// A node of kind [`Kind::Goal`].
    pub const GOAL: NodeId = NodeId::from_raw_unchecked(1);
    /// A node of kind [`Kind::Miss`].
    pub const MISS: NodeId = NodeId::from_raw_unchecked(2);
    /// The marks of a node that stands for many steps, which may have any.
    pub const UNKNOWN_MARKS: MarkSet = 1 << (MarkSet::BITS - 1);

    /// A game of the three fixed nodes, of which the start is on the frontier.
    pub fn new(numbers: Numbers) -> Self {
        Self::from_parts(
            [Kind::Frontier, Kind::Goal, Kind::Miss].map(Node::end).to_vec(),
            Edges::default(),
            numbers,
        )
    }

    pub(crate) fn from_parts(nodes: Vec<Node>, edges: Edges, numbers: Numbers) -> Self {
        Self { nodes: nodes.into(), edges, rewards: Vec::new(), marks: Vec::new(), acceptance: None, numbers }
    }

    pub(crate) fn node_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }

    /// Adds a node on the frontier.
    pub fn add_node(&mut self) -> NodeId {
        self.nodes.push(Node::end(Kind::Frontier))
    }

    /// Makes a frontier node a choice of `player`.
    pub fn define_choice(&mut self, node: NodeId, player: Player, among: impl IntoIterator<Item = NodeId>) {
        debug_assert_eq!(self.kind(node), Kind::Frontier);
        self.nodes[node] = self.edges.add_choice(player, among.into_iter());
    }

    /// Makes a choice that has one successor lead to `next` instead.
    pub fn redirect(&mut self, node: NodeId, next: NodeId) {
        debug_assert!(matches!(self.kind(node), Kind::Choice(_)));
        self.edges.options[self.nodes[node].edges()].copy_from_slice(&[next]);
    }

    /// Makes a frontier node a draw from `distribution`.
    pub fn define_chance(
        &mut self,
        node: NodeId,
        distribution: impl IntoIterator<Item = (NumberId, NodeId)>,
    ) {
        debug_assert_eq!(self.kind(node), Kind::Frontier);
        self.nodes[node] = self.edges.add_chance(distribution.into_iter());
    }

    /// Sets what a play earns each time that it leaves `node`, which is a choice or a draw.
    pub fn set_reward(&mut self, node: NodeId, reward: NumberId) {
        debug_assert!(!self.nodes[node].edges().is_empty());
        if reward != self.reward(node) {
            self.rewards.resize(self.rewards.len().max(node.index() + 1), NumberId::ZERO);
            self.rewards[node.index()] = reward;
        }
    }

    /// Sets the marks that a play sees at `node`.
    pub fn set_marks(&mut self, node: NodeId, marks: MarkSet) {
        self.marks.resize(self.marks.len().max(node.index() + 1), 0);
        self.marks[node.index()] = marks;
    }

    /// Stores the edges of a chance node, and returns the node for the caller to put in place.
    pub(crate) fn add_edges(&mut self, edges: impl Iterator<Item = (NumberId, NodeId)>) -> Node {
        self.edges.add_chance(edges)
    }

    /// Every node.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    /// What happens at `node`.
    #[inline]
    pub fn kind(&self, node: NodeId) -> Kind {
        self.nodes[node].kind()
    }

    /// What a play earns each time that it leaves `node`.
    #[inline]
    pub fn reward(&self, node: NodeId) -> NumberId {
        self.rewards.get(node.index()).copied().unwrap_or(NumberId::ZERO)
    }

    /// The marks that a play sees at `node`.
    pub fn marks(&self, node: NodeId) -> MarkSet {
        self.marks.get(node.index()).copied().unwrap_or(0)
    }

    /// Where a play may go from `node`.
    #[inline]
    pub fn successors(&self, node: NodeId) -> &[NodeId] {
        let (own, Edges { successors, options, .. }) = (self.nodes[node], &self.edges);
        &(if own.kind() == Kind::Chance { successors } else { options })[own.edges()]
    }

    /// Starts to bring `node` into the cache.
    #[inline]
    pub(crate) fn fetch(&self, node: NodeId) {
        prefetch(&self.nodes[node]);
    }

    /// For a pass that has `nodes` still to visit. It fetches a later node, and the edges of one that has arrived.
    #[inline(always)]
    pub(crate) fn fetch_ahead(&self, nodes: &[u32]) {
        if let Some(&far) = nodes.get(2 * AHEAD) {
            let near = NodeId::from_raw(nodes[AHEAD]);
            self.fetch(NodeId::from_raw(far));
            self.successors(near).first().into_iter().for_each(prefetch);
            self.probabilities(near).first().into_iter().for_each(prefetch);
        }
    }

    /// The probability of each successor of a chance node.
    #[inline]
    pub fn probabilities(&self, node: NodeId) -> &[NumberId] {
        let (own, Edges { probabilities, ones, .. }) = (self.nodes[node], &self.edges);
        if own.kind() == Kind::Chance { &probabilities[own.edges()] } else { &ones[..own.edges().len()] }
    }

    /// Pairs of a probability and a successor. At a choice the probability is 1.
    #[inline]
    pub(crate) fn edges(&self, node: NodeId) -> impl Iterator<Item = (NumberId, NodeId)> {
        self.probabilities(node).iter().copied().zip(self.successors(node).iter().copied())
    }

    /// The nodes that the start reaches, nearest first. `discover` is given the edge by which each is found.
    pub fn breadth_first(&self, mut discover: impl FnMut(NodeId, NodeId)) -> Vec<NodeId> {
        let mut seen = vec![false; self.nodes.len()];
        seen[Self::START.index()] = true;
        let mut order = vec![Self::START];
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            done += 1;
            for &next in self.successors(node) {
                if !std::mem::replace(&mut seen[next.index()], true) {
                    discover(node, next);
                    order.push(next);
                }
            }
        }
        order
    }
}
