//! The shape of a function's graph: order, predecessors, dominators and control dependence.

use index_vec::{IndexVec, index_vec};

use crate::cfg::{Function, NodeId};

const UNREACHED: u32 = u32::MAX;

/// A graph with a root, and its dominator tree. Nodes that the root does not reach have no part in it.
pub(super) struct Flow {
    /// In reverse postorder, so an edge goes backwards just if it closes a cycle.
    pub order: Vec<NodeId>,
    rank: IndexVec<NodeId, u32>,
    predecessors: Lists<NodeId>,
    /// The root is its own.
    dominator: IndexVec<NodeId, NodeId>,
    /// The numbers, in a preorder of the dominator tree, of each node and of the first after its subtree.
    subtree: IndexVec<NodeId, (u32, u32)>,
}

impl Flow {
    pub(super) fn of(function: &Function) -> Self {
        Self::new(function.nodes.len(), function.entry, |node| function.nodes[node].step.successors())
    }

    pub(super) fn new<I: Iterator<Item = NodeId>>(
        size: usize,
        root: NodeId,
        successors: impl Fn(NodeId) -> I,
    ) -> Self {
        let order = reverse_postorder(size, root, &successors);
        let mut rank = index_vec![UNREACHED; size];
        order.iter().zip(0..).for_each(|(&node, number)| rank[node] = number);
        let edges = order.iter().flat_map(|&from| successors(from).map(move |to| (to.index(), from)));
        let predecessors = Lists::new(size, edges.collect());
        let (dominator, subtree) = (index_vec![root; size], index_vec![(0, 0); size]);
        let mut flow = Self { order, rank, predecessors, dominator, subtree };
        flow.find_dominators();
        flow.number_subtrees();
        flow
    }

    /// The iteration of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self) {
        let (mut first_pass, mut changed) = (true, true);
        while std::mem::take(&mut changed) {
            for &node in &self.order[1..] {
                // The latest first: along a chain of tests, each step then climbs by one.
                let sources = self.predecessors(node).iter().rev().copied();
                let known = sources.filter(|&from| !(first_pass && self.is_back_edge(from, node)));
                let dominator = known.reduce(|a, b| self.common_dominator(a, b)).expect("it is reached");
                changed |= std::mem::replace(&mut self.dominator[node], dominator) != dominator;
            }
            changed |= std::mem::take(&mut first_pass);
        }
    }

    fn number_subtrees(&mut self) {
        let mut size: IndexVec<NodeId, u32> = index_vec![1; self.rank.len()];
        for &node in self.order[1..].iter().rev() {
            size[self.dominator[node]] += size[node];
        }
        let mut free: IndexVec<NodeId, u32> = index_vec![0; self.rank.len()];
        for &node in &self.order {
            let start = free[self.dominator[node]];
            free[self.dominator[node]] += size[node];
            free[node] = start + 1;
            self.subtree[node] = (start, start + size[node]);
        }
    }

    pub(super) fn rank(&self, node: NodeId) -> u32 {
        self.rank[node]
    }

    /// With one entry for each edge.
    pub(super) fn predecessors(&self, node: NodeId) -> &[NodeId] {
        self.predecessors.get(node.index())
    }

    /// The predecessor, if control comes to the node in just one way.
    pub(super) fn sole_predecessor(&self, node: NodeId) -> Option<NodeId> {
        match *self.predecessors(node) {
            [from] if node != self.order[0] => Some(from),
            _ => None,
        }
    }

    pub(super) fn is_back_edge(&self, from: NodeId, to: NodeId) -> bool {
        self.rank[from] >= self.rank[to]
    }

    /// Every cycle passes through a header.
    pub(super) fn is_header(&self, node: NodeId) -> bool {
        self.predecessors(node).last().is_some_and(|&from| self.is_back_edge(from, node))
    }

    pub(super) fn dominator(&self, node: NodeId) -> NodeId {
        self.dominator[node]
    }

    /// A node dominates itself.
    pub(super) fn dominates(&self, above: NodeId, below: NodeId) -> bool {
        (self.subtree[above].0..self.subtree[above].1).contains(&self.subtree[below].0)
    }

    pub(super) fn common_dominator(&self, mut a: NodeId, mut b: NodeId) -> NodeId {
        while a != b {
            if self.rank[a] > self.rank[b] {
                a = self.dominator[a];
            } else {
                b = self.dominator[b];
            }
        }
        a
    }

    /// The nodes in a preorder of the dominator tree.
    pub(super) fn preorder(&self) -> Vec<NodeId> {
        let mut nodes = self.order.clone();
        self.order.iter().for_each(|&node| nodes[self.subtree[node].0 as usize] = node);
        nodes
    }

    /// Each node's dominance frontier. In a reversed graph, these are the branches that control the node.
    pub(super) fn frontiers(&self) -> Lists<NodeId> {
        let mut pairs = Vec::new();
        let mut latest: IndexVec<NodeId, Option<NodeId>> = index_vec![None; self.rank.len()];
        for &join in &self.order {
            for &from in self.predecessors(join) {
                let mut node = from;
                while (node != self.dominator[join] || join == self.order[0]) && latest[node] != Some(join) {
                    latest[node] = Some(join);
                    pairs.push((node.index(), join));
                    node = self.dominator[node];
                }
            }
        }
        Lists::new(self.rank.len(), pairs)
    }
}

/// A node's first successor comes before its second, where the order is free.
pub(super) fn reverse_postorder<I: Iterator<Item = NodeId>>(
    size: usize,
    root: NodeId,
    successors: impl Fn(NodeId) -> I,
) -> Vec<NodeId> {
    let mut seen: IndexVec<NodeId, bool> = index_vec![false; size];
    let (mut order, mut stack) = (Vec::with_capacity(size), vec![(root, false)]);
    while let Some((node, finished)) = stack.pop() {
        if finished {
            order.push(node);
        } else if !std::mem::replace(&mut seen[node], true) {
            stack.push((node, true));
            stack.extend(successors(node).map(|next| (next, false)));
        }
    }
    order.reverse();
    order
}

/// A list for each index, all in one array.
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Each list keeps the order of `pairs`.
    pub(super) fn new(size: usize, pairs: Vec<(usize, T)>) -> Self {
        let mut starts = vec![0; size + 1];
        pairs.iter().for_each(|&(index, _)| starts[index] += 1);
        (1..=size).for_each(|index| starts[index] += starts[index - 1]);
        let mut items: Vec<T> = pairs.iter().map(|&(_, item)| item).collect();
        for &(index, item) in pairs.iter().rev() {
            starts[index] -= 1;
            items[starts[index] as usize] = item;
        }
        Self { starts, items }
    }

    pub(super) fn get(&self, index: usize) -> &[T] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}
