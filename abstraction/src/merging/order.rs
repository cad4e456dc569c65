//! A weak topological order of each function's nodes (Bourdoncle), with the head of a loop after its body.
//!
//! If the path that is earliest in this order always moves next, then paths wait for each other wherever they can meet:
//! where branches rejoin, at the end of a turn, and behind a loop.

use frontend::cfg::{Function, FunctionId, NodeId, Program};
use index_vec::IndexVec;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};

pub(super) struct Ranks(IndexVec<FunctionId, IndexVec<NodeId, usize>>);

impl Ranks {
    pub(super) fn of(program: &Program) -> Self {
        Self(program.functions.iter().map(ranks).collect())
    }

    /// Call stacks are compared by these, the outermost frame first.
    pub(super) fn along(
        &self,
        stack: impl Iterator<Item = (FunctionId, NodeId)>,
    ) -> impl Iterator<Item = usize> {
        stack.map(|(function, node)| self.0[function][node])
    }
}

fn ranks(function: &Function) -> IndexVec<NodeId, usize> {
    let mut ranks: IndexVec<NodeId, usize> = vec![0; function.nodes.len()].into();
    if !function.nodes.is_empty() {
        let graph = subgraph(function, &Vec::from_iter(function.nodes.indices()));
        let (reached, mut order) = (Vec::from_iter(Dfs::new(&graph, function.entry).iter(&graph)), vec![]);
        reached.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
        arrange(function, &reached, &ranks, &mut order);
        order.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
    }
    ranks
}

/// The head of a loop is its node that a depth-first search reaches first.
fn arrange(
    function: &Function,
    nodes: &[NodeId],
    reached: &IndexVec<NodeId, usize>,
    order: &mut Vec<NodeId>,
) {
    for mut component in kosaraju_scc(&subgraph(function, nodes)).into_iter().rev() {
        component.sort_by_key(|&node| reached[node]);
        if component.len() > 1 {
            arrange(function, &component[1..], reached, order);
        }
        order.push(component[0]);
    }
}

fn subgraph(function: &Function, nodes: &[NodeId]) -> DiGraphMap<NodeId, ()> {
    let mut graph = DiGraphMap::new();
    nodes.iter().for_each(|&node| _ = graph.add_node(node));
    for &node in nodes {
        for next in function.nodes[node].step.successors() {
            if graph.contains_node(next) {
                graph.add_edge(node, next, ());
            }
        }
    }
    graph
}
