//! The loops of a graph, nested as in a weak topological order (Bourdoncle).
//!
//! In that order each edge goes forwards, or to the head of a loop that it is within.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::{DiGraphMap, NodeTrait};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxHashMap;

pub(crate) enum Element<N> {
    Node(N),
    /// A head, which is the loop's node that a depth-first search reaches first, and the rest of the loop.
    Loop(N, Vec<Element<N>>),
}

/// The `nodes` that `entry` leads to, in order.
pub(crate) fn loop_nest<N: NodeTrait, I: IntoIterator<Item = N>>(
    nodes: &[N],
    entry: N,
    successors: &impl Fn(N) -> I,
) -> Vec<Element<N>> {
    let graph = subgraph(nodes, successors);
    let reached = Vec::from_iter(Dfs::new(&graph, entry).iter(&graph));
    arrange(&reached, &reached.iter().copied().zip(0..).collect(), successors)
}

fn arrange<N: NodeTrait, I: IntoIterator<Item = N>>(
    nodes: &[N],
    reached: &FxHashMap<N, usize>,
    successors: &impl Fn(N) -> I,
) -> Vec<Element<N>> {
    let graph = subgraph(nodes, successors);
    let element = |mut component: Vec<N>| {
        component.sort_by_key(|node| reached[node]);
        match component[..] {
            [node] if !graph.contains_edge(node, node) => Element::Node(node),
            _ => Element::Loop(component[0], arrange(&component[1..], reached, successors)),
        }
    };
    kosaraju_scc(&graph).into_iter().rev().map(element).collect()
}

fn subgraph<N: NodeTrait, I: IntoIterator<Item = N>>(
    nodes: &[N],
    successors: &impl Fn(N) -> I,
) -> DiGraphMap<N, ()> {
    let mut graph = DiGraphMap::new();
    nodes.iter().for_each(|&node| _ = graph.add_node(node));
    for &node in nodes {
        for next in successors(node) {
            if graph.contains_node(next) {
                graph.add_edge(node, next, ());
            }
        }
    }
    graph
}

impl<N: Copy> Element<N> {
    /// Visits its nodes in order, but the head of each loop after the rest.
    pub(crate) fn for_each_node(&self, visit: &mut impl FnMut(N)) {
        match *self {
            Self::Node(node) => visit(node),
            Self::Loop(head, ref body) => {
                body.iter().for_each(|element| element.for_each_node(visit));
                visit(head);
            }
        }
    }
}
