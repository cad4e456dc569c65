//! A weak topological order of each function's nodes, with the head of a loop after its body.
//!
//! If the path that is earliest in this order always moves next, then paths wait for each other wherever they can meet:
//! where branches rejoin, at the end of a turn, and behind a loop.

use frontend::cfg::{Function, FunctionId, NodeId, Program};
use index_vec::IndexVec;

use crate::loop_nest::loop_nest;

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
    let (mut ranks, mut next): (IndexVec<NodeId, usize>, _) = (vec![0; function.nodes.len()].into(), 0);
    if !function.nodes.is_empty() {
        let successors = |node: NodeId| function.nodes[node].step.successors();
        for element in loop_nest(&Vec::from_iter(function.nodes.indices()), function.entry, &successors) {
            element.for_each_node(&mut |node| (ranks[node], next) = (next, next + 1));
        }
    }
    ranks
}
