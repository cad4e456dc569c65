//! Whether time diverges on the runs that stay among the nodes for ever.
//!
//! With probability 1, such a run takes all transitions of an end component infinitely often. In a node where time can
//! pass without bound, an adversary gains nothing by moving for ever rather than waiting, so those nodes are left out.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::graph::{Branch, Graph, Target, Transition};

/// A node, and a transition that leaves it.
type Edge<'a> = (usize, &'a Transition);

impl Graph {
    /// Whether time surely diverges, by the test of strong non-Zenoness (Tripakis). Suppose that a transition needs a
    /// clock to be at least `c`, and cannot be taken again before that clock is reset to less. Then each use of it
    /// takes at least one unit of time.
    pub(super) fn always_diverges(&self) -> bool {
        let left = self.end_components_without(|edges, clock, _| {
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
        });
        left.is_empty()
    }

    /// The nodes of the end components in which time may diverge. If a component never resets a clock, a transition
    /// with an upper bound on that clock cannot be taken for ever while time diverges, so it is left out.
    pub(super) fn where_time_may_diverge(&self) -> Vec<usize> {
        let left = self.end_components_without(|edges, clock, component| {
            let resets =
                |it: &Transition| it.branches.iter().flat_map(|it| &it.resets).any(|&(own, _)| own == clock);
            let renewing: BTreeSet<_> =
                edges.iter().filter(|(_, it)| resets(it)).map(|&(from, _)| component[from]).collect();
            edges.retain(|(from, it)| renewing.contains(&component[*from]) || !it.guard.is_bounded(clock));
        });
        left.into_iter().map(|(from, _)| from).collect()
    }

    /// The edges of the end components that remain without those that `discard` takes out, given a clock and each
    /// node's strongly connected component.
    fn end_components_without(&self, discard: impl Fn(&mut Vec<Edge>, usize, &[usize])) -> Vec<Edge<'_>> {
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
                return edges;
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
