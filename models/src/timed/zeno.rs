//! Whether an adversary may be able to move for ever while time stands still.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::graph::{Branch, Graph, Target, Transition};

/// A transition, after the node that it leaves.
type Edge<'a> = (usize, &'a Transition);

impl Graph {
    /// Whether time surely diverges on each run that stays among the nodes, with probability 1.
    ///
    /// A transition that needs a clock to be at least `c`, and cannot be taken again before that clock is set to
    /// less, takes a unit of time for each use (Tripakis). Without those, no end component must be left.
    pub(super) fn is_non_zeno(&self) -> bool {
        // Where time can just pass, a run that never ends is no worse than one that waits.
        let can_wait = |own: &[Transition]| own.iter().any(|it| it.is_waiting);
        let nodes = self.nodes.iter().enumerate().filter(|(_, node)| !can_wait(&node.transitions));
        let mut edges: Vec<Edge> =
            nodes.flat_map(|(from, node)| node.transitions.iter().map(move |it| (from, it))).collect();
        loop {
            let before = edges.len();
            let component = self.components(&edges, |_| true);
            edges.retain(|(from, it)| it.branches.iter().all(|branch| branch.stays(&component, *from)));
            for clock in 1..=self.clocks {
                let mut bounds: Vec<_> =
                    edges.iter().map(|(_, it)| it.guard.least(clock)).filter(|&it| it > 0).collect();
                bounds.sort_unstable();
                bounds.dedup();
                for least in bounds {
                    let keeps = |branch: &Branch| {
                        !branch.resets.iter().any(|&(own, value)| own == clock && value < least)
                    };
                    let component = self.components(&edges, keeps);
                    edges.retain(|(from, it)| {
                        it.guard.least(clock) != least
                            || it.branches.iter().any(|it| keeps(it) && it.stays(&component, *from))
                    });
                }
            }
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
