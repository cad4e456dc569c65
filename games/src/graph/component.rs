//! A part of a game, copied out so that it can be solved by itself.

use std::ops::Range;
use std::sync::OnceLock;

use crate::{Direction, NodeId, NumberId};

/// Who moves at a node in the game for one bound. A node with one successor counts as a chance node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Chance,
    Player(Direction),
}

/// A game on the inner nodes `0..len()`, which ends at the exits `len()..len_with_exits()`.
///
/// A *strategy* is a slice that gives each inner node a successor. It serves both players, and means
/// nothing at a node of chance.
#[derive(Clone, Debug)]
pub(crate) struct Component {
    owners: Vec<Owner>,
    /// By node, without trailing zeros. So it is empty if nothing is earned.
    rewards: Vec<NumberId>,
    first_edge: Vec<u32>,
    targets: Vec<u32>,
    probabilities: Vec<NumberId>,
    exits: usize,
    predecessors: OnceLock<Predecessors>,
}

#[derive(Clone, Debug)]
struct Predecessors {
    first: Vec<u32>,
    sources: Vec<u32>,
}

impl Component {
    fn with_capacity(nodes: usize, exits: usize) -> Self {
        let mut first_edge = Vec::with_capacity(nodes + 1);
        first_edge.push(0);
        Self {
            owners: Vec::with_capacity(nodes),
            rewards: Vec::new(),
            first_edge,
            targets: Vec::with_capacity(2 * nodes),
            probabilities: Vec::with_capacity(2 * nodes),
            exits,
            predecessors: OnceLock::new(),
        }
    }

    fn push(&mut self, owner: Owner, reward: NumberId, edges: impl IntoIterator<Item = (NumberId, u32)>) {
        let first = self.targets.len();
        for (probability, target) in edges {
            if owner == Owner::Chance || self.targets[first..].last() != Some(&target) {
                self.targets.push(target);
                self.probabilities.push(probability);
            }
        }
        assert!(self.targets.len() > first, "an inner node needs a successor");
        self.owners.push(if self.targets.len() == first + 1 { Owner::Chance } else { owner });
        if reward != NumberId::ZERO {
            self.rewards.resize(self.owners.len() - 1, NumberId::ZERO);
            self.rewards.push(reward);
        }
        self.first_edge.push(self.targets.len() as u32);
    }

    /// A copy with some nodes replaced. Where `replace` gives a player and successors, the node becomes that player's
    /// choice among them.
    pub(super) fn rewired<'a>(&self, replace: impl Fn(usize) -> Option<(Direction, &'a [u32])>) -> Self {
        let mut copy = Self::with_capacity(self.len(), self.exits);
        for node in self.nodes() {
            let reward = self.reward(node);
            match replace(node) {
                Some((player, among)) => {
                    copy.push(Owner::Player(player), reward, among.iter().map(|&next| (NumberId::ONE, next)));
                }
                None => copy.push(self.owner(node), reward, self.edges(node)),
            }
        }
        copy
    }

    /// The MDP that is left when `player` keeps to `strategy`.
    pub(crate) fn fixing(&self, player: Direction, strategy: &[u32]) -> Self {
        self.rewired(|node| {
            (self.owner(node) == Owner::Player(player)).then(|| (player, &strategy[node..=node]))
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.owners.len()
    }

    pub(crate) fn len_with_exits(&self) -> usize {
        self.len() + self.exits
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// The inner nodes.
    pub(crate) fn nodes(&self) -> Range<usize> {
        0..self.len()
    }

    #[inline]
    pub(crate) fn owner(&self, node: usize) -> Owner {
        self.owners[node]
    }

    #[inline]
    pub(crate) fn reward(&self, node: usize) -> NumberId {
        self.rewards.get(node).copied().unwrap_or(NumberId::ZERO)
    }

    /// Whether `node` is an inner node with a reward.
    pub(crate) fn earns(&self, node: usize) -> bool {
        self.reward(node) != NumberId::ZERO
    }

    pub(crate) fn has_rewards(&self) -> bool {
        !self.rewards.is_empty()
    }

    pub(crate) fn has_player(&self, player: Direction) -> bool {
        self.owners.contains(&Owner::Player(player))
    }

    pub(crate) fn is_chain(&self) -> bool {
        self.owners.iter().all(|&owner| owner == Owner::Chance)
    }

    #[inline]
    fn edge_range(&self, node: usize) -> Range<usize> {
        self.first_edge[node] as usize..self.first_edge[node + 1] as usize
    }

    #[inline]
    pub(crate) fn successors(&self, node: usize) -> &[u32] {
        &self.targets[self.edge_range(node)]
    }

    /// Each inner node's owner, probabilities and successors, in order.
    #[inline]
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Owner, &[NumberId], &[u32])> {
        self.owners.iter().zip(self.first_edge.windows(2)).map(|(&owner, ends)| {
            let range = ends[0] as usize..ends[1] as usize;
            (owner, &self.probabilities[range.clone()], &self.targets[range])
        })
    }

    /// Pairs of a probability and a successor. At a player's node the probability is 1.
    #[inline]
    pub(crate) fn edges(&self, node: usize) -> impl Iterator<Item = (NumberId, u32)> {
        let range = self.edge_range(node);
        self.probabilities[range.clone()].iter().copied().zip(self.targets[range].iter().copied())
    }

    /// The edges of `node` in the Markov chain that `strategy` induces.
    #[inline]
    pub(crate) fn edges_under<'a>(
        &'a self,
        strategy: &'a [u32],
        node: usize,
    ) -> impl Iterator<Item = (NumberId, u32)> {
        let (probabilities, targets) = match self.owner(node) {
            Owner::Chance => (&self.probabilities[self.edge_range(node)], self.successors(node)),
            Owner::Player(_) => (&[NumberId::ONE][..], &strategy[node..=node]),
        };
        probabilities.iter().copied().zip(targets.iter().copied())
    }

    /// The source of each edge to `node`, which may be an exit.
    #[inline]
    pub(crate) fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> {
        let Predecessors { first, sources } = self.predecessors.get_or_init(|| self.reverse());
        sources[first[node] as usize..first[node + 1] as usize].iter().map(|&source| source as usize)
    }

    fn reverse(&self) -> Predecessors {
        let mut first = vec![0; self.len_with_exits() + 1];
        for &target in &self.targets {
            first[target as usize] += 1;
        }
        for node in 1..first.len() {
            first[node] += first[node - 1];
        }
        let mut sources = vec![0; self.targets.len()];
        for node in self.nodes() {
            for &target in self.successors(node) {
                first[target as usize] -= 1;
                sources[first[target as usize] as usize] = node as u32;
            }
        }
        Predecessors { first, sources }
    }

    /// The strategy that takes each node's first edge.
    pub(crate) fn any_strategy(&self) -> Vec<u32> {
        self.nodes().map(|node| self.successors(node)[0]).collect()
    }

    /// The strategy that takes the successor whose value is best for the player.
    pub(crate) fn greedy_strategy<T: PartialOrd>(&self, values: &[T]) -> Vec<u32> {
        let choose = |node| match self.owner(node) {
            Owner::Chance => self.successors(node)[0],
            Owner::Player(player) => self.best_successor(node, player, values),
        };
        self.nodes().map(choose).collect()
    }

    pub(crate) fn best_successor<T: PartialOrd>(&self, node: usize, player: Direction, values: &[T]) -> u32 {
        player.best(self.successors(node).iter().copied(), |next| &values[next as usize])
    }
}

/// Some nodes of a game, whose edges still lead to nodes of the game.
pub(crate) struct Excerpt(Component);

impl Excerpt {
    /// That of the `members`, whose owner, reward and edges `describe` gives.
    pub(crate) fn new<I: Iterator<Item = (NumberId, NodeId)>>(
        members: &[u32],
        describe: impl Fn(NodeId) -> (Owner, NumberId, I),
    ) -> Self {
        let mut rows = Component::with_capacity(members.len(), 0);
        for &member in members {
            let (owner, reward, edges) = describe(NodeId::from_raw(member));
            rows.push(owner, reward, edges.map(|(probability, next)| (probability, next.raw())));
        }
        Self(rows)
    }

    /// Its nodes, and then the `later` ones.
    pub(crate) fn followed_by(self, Self(later): Self) -> Self {
        let Self(mut rows) = self;
        if later.has_rewards() {
            rows.rewards.resize(rows.len(), NumberId::ZERO);
            rows.rewards.extend(later.rewards);
        }
        rows.owners.extend(later.owners);
        rows.first_edge.extend(later.first_edge[1..].iter().map(|end| end + rows.targets.len() as u32));
        rows.targets.extend(later.targets);
        rows.probabilities.extend(later.probabilities);
        Self(rows)
    }
}

/// Copies components out of one game.
pub(crate) struct Extractor {
    /// For each node of the game, its number in the last component plus 1, or 0.
    numbers: Vec<u32>,
    /// The game's node for each inner node and exit of the last component.
    origins: Vec<NodeId>,
}

impl Extractor {
    pub(crate) fn new(nodes: usize) -> Self {
        Self { numbers: vec![0; nodes], origins: vec![] }
    }

    /// The component of `members`, whose owner, reward and edges `describe` gives.
    pub(crate) fn extract<I: Iterator<Item = (NumberId, NodeId)>>(
        &mut self,
        members: &[u32],
        describe: impl Fn(NodeId) -> (Owner, NumberId, I),
    ) -> Component {
        self.renumber(members, Excerpt::new(members, describe))
    }

    /// The component of `members`, given their excerpt.
    pub(crate) fn renumber(&mut self, members: &[u32], Excerpt(mut component): Excerpt) -> Component {
        self.take_origins();
        self.origins.reserve(2 * members.len());
        for &member in members {
            self.number(NodeId::from_raw(member));
        }
        // In a loop of their own, the cache misses of these overlap.
        component.targets.iter_mut().for_each(|target| *target = self.number(NodeId::from_raw(*target)));
        component.exits = self.origins.len() - members.len();
        component
    }

    #[inline]
    fn number(&mut self, node: NodeId) -> u32 {
        if self.numbers[node.index()] == 0 {
            self.origins.push(node);
            self.numbers[node.index()] = self.origins.len() as u32;
        }
        self.numbers[node.index()] - 1
    }

    /// The game's node for each inner node and exit of the last component.
    pub(crate) fn origins(&self) -> &[NodeId] {
        &self.origins
    }

    /// The same, after which the last component is forgotten.
    pub(crate) fn take_origins(&mut self) -> Vec<NodeId> {
        self.origins.iter().for_each(|node| self.numbers[node.index()] = 0);
        std::mem::take(&mut self.origins)
    }

    /// Copies the game's `moves` into `strategy`, where they are edges of `component`. That must be the component last
    /// extracted.
    pub(crate) fn adopt(&self, component: &Component, moves: &[NodeId], strategy: &mut [u32]) {
        for node in component.nodes() {
            let next = self.local(moves[self.origins[node].index()]);
            if let Some(next) = next.filter(|next| component.successors(node).contains(next)) {
                strategy[node] = next;
            }
        }
    }

    /// The number of `node` in the last component.
    pub(crate) fn local(&self, node: NodeId) -> Option<u32> {
        self.numbers[node.index()].checked_sub(1)
    }
}

#[cfg(test)]
impl Component {
    /// One node, which draws one of `width` exits with equal probabilities.
    pub(crate) fn fair_draw(width: usize) -> (Self, crate::Numbers) {
        let mut numbers = crate::Numbers::default();
        let share = numbers.intern(&(dashu::rational::RBig::ONE / dashu::rational::RBig::from(width)));
        let edges = |_| (Owner::Chance, NumberId::ZERO, (1..=width).map(|exit| (share, NodeId::new(exit))));
        (Extractor::new(width + 1).extract(&[0], edges), numbers)
    }
}
