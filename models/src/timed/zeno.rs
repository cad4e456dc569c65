//! Whether time diverges on the runs that stay among the nodes for ever.
//!
//! With probability 1, such a run takes all transitions of an end component infinitely often. Where time can just
//! pass, to move for ever is no better than to wait, so those nodes are left out.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::graph::{Branch, Graph, Target, Transition};

/// A transition, after the node that it leaves.
type Edge<'a> = (usize, &'a Transition);

impl Graph {
    /// Whether it surely does. A transition that needs a clock to be at least `c`, and cannot be taken again before
    /// that clock is set to less, takes a unit of time for each use (Tripakis).
    pub(super) fn always_diverges(&self) -> bool {
        self.is_left_without(|edges, clock, _| {
            let bounds: BTreeSet<_> =
                edges.iter().map(|(_, it)| it.guard.least(clock)).filter(|&it| it > 0).collect();
            for least in bounds {
                let keeps = |branch: &Branch| {
                    !branch.resets.iter().any(|&(own, value)| own == clock && value < least)
                };
                let component = self.components(edges, keeps);
                edges.retain(|(from, it)| {
                    it.guard.least(clock) != least
                        || it.branches.iter().any(|it| keeps(it) && it.stays(&component, *from))
                });
            }
        })
    }

    /// Whether it surely does not. A transition that bounds a clock which is never reset is soon too late.
    pub(super) fn never_diverges(&self) -> bool {
        self.is_left_without(|edges, clock, component| {
            let resets =
                |it: &Transition| it.branches.iter().flat_map(|it| &it.resets).any(|&(own, _)| own == clock);
            let renewing: BTreeSet<_> =
                edges.iter().filter(|(_, it)| resets(it)).map(|&(from, _)| component[from]).collect();
            edges.retain(|(from, it)| renewing.contains(&component[*from]) || !it.guard.is_bounded(clock));
        })
    }

    /// A node from which no run ends.
    pub(super) fn trap(&self) -> Option<usize> {
        self.can_end(|_| true).iter().position(|can_end| !can_end)
    }

    /// Whether every adversary may get from the start to a [trap](Self::trap), or else never ends a run.
    pub(super) fn is_doomed(&self) -> bool {
        let mut is_safe = vec![true; self.nodes.len()];
        loop {
            let leads_to_safety = |target| if let Target::Node(to) = target { is_safe[to] } else { true };
            if !leads_to_safety(self.start) {
                return true;
            }
            let fewer = self.can_end(|it| it.branches.iter().all(|branch| leads_to_safety(branch.target)));
            if fewer == is_safe {
                return false;
            }
            is_safe = fewer;
        }
    }

    /// For each node, whether some run from it ends, if it takes just the transitions that are `kept`.
    fn can_end(&self, kept: impl Fn(&Transition) -> bool) -> Vec<bool> {
        let (mut sources, mut pending) = (vec![Vec::new(); self.nodes.len()], Vec::new());
        for (from, node) in self.nodes.iter().enumerate() {
            for branch in node.transitions.iter().filter(|it| kept(it)).flat_map(|it| &it.branches) {
                if let Target::Node(to) = branch.target { &mut sources[to] } else { &mut pending }.push(from);
            }
        }
        let mut can_end = vec![false; self.nodes.len()];
        while let Some(node) = pending.pop() {
            can_end[node] = true;
            pending.append(&mut sources[node]);
        }
        can_end
    }

    /// Whether no end component remains without the edges that `discard` takes out, given a clock and each node's
    /// strongly connected component.
    fn is_left_without(&self, discard: impl Fn(&mut Vec<Edge>, usize, &[usize])) -> bool {
        let nodes = self
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.transitions.iter().any(|it| it.is_waiting));
        let mut edges: Vec<Edge> =
            nodes.flat_map(|(from, node)| node.transitions.iter().map(move |it| (from, it))).collect();
        loop {
            let before = edges.len();
            let component = self.components(&edges, |_| true);
            edges.retain(|(from, it)| it.branches.iter().all(|branch| branch.stays(&component, *from)));
            (1..=self.clocks).for_each(|clock| discard(&mut edges, clock, &component));
            if edges.len() == before {
                return edges.is_empty();
            }
        }
    }

    /// For each node, its strongly connected component under the branches that are `kept`.
    fn components(&self, edges: &[Edge], kept: impl Fn(&Branch) -> bool) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::new();
        self.nodes.iter().for_each(|_| _ = graph.add_node(()));
        for (from, transition) in edges {
            for branch in transition.branches.iter().filter(|branch| kept(branch)) {
                if let Target::Node(to) = branch.target {
                    graph.add_edge(NodeIndex::new(*from), NodeIndex::new(to), ());
                }
            }
        }
        let mut component = vec![0; self.nodes.len()];
        for (index, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|node| component[node.index()] = index);
        }
        component
    }
}

impl Branch {
    fn stays(&self, component: &[usize], from: usize) -> bool {
        matches!(self.target, Target::Node(to) if component[to] == component[from])
    }
}
