//! A weak topological order of each function's nodes, with the head of a loop after its body.
//!
//! If the path that is earliest in this order always moves next, then paths wait for each other wherever they can meet:
//! where branches rejoin, at the end of a turn, and behind a loop.

use frontend::cfg::{Function, FunctionId, NodeId, Program};
use index_vec::IndexVec;

use super::cursor::Progress;
use crate::loop_nest::{Element, loop_nest};

/// The rank of a node, and the least one in the outermost loop that it is within.
type Rank = (usize, Option<usize>);

pub(super) struct Ranks(IndexVec<FunctionId, IndexVec<NodeId, Rank>>);

impl Ranks {
    pub(super) fn of(program: &Program) -> Self {
        Self(program.functions.iter().map(ranks).collect())
    }

    /// Call stacks are compared by these, the outermost frame first.
    pub(super) fn along(
        &self,
        stack: impl Iterator<Item = (FunctionId, NodeId)>,
    ) -> impl Iterator<Item = usize> {
        stack.map(|(function, node)| self.0[function][node].0)
    }

    /// The same, but within the outermost loop the `progress` counts first. That starts anew in another loop.
    pub(super) fn with_progress(
        &self,
        stack: &[(FunctionId, NodeId)],
        progress: &mut Progress,
    ) -> Vec<usize> {
        let mut key = Vec::from_iter(self.along(stack.iter().copied()));
        let mut loops = stack.iter().enumerate();
        match loops.find_map(|(depth, &(function, node))| Some((depth, self.0[function][node].1?))) {
            Some((depth, within)) => {
                if progress.within != within {
                    *progress = Progress { within, ..Progress::default() };
                }
                key.splice(depth..depth, [within, progress.passes, progress.distance]);
            }
            None => *progress = Progress::default(),
        }
        key
    }
}

fn ranks(function: &Function) -> IndexVec<NodeId, Rank> {
    let (mut ranks, mut next): (IndexVec<NodeId, Rank>, _) =
        (vec![(0, None); function.nodes.len()].into(), 0);
    if !function.nodes.is_empty() {
        let successors = |node: NodeId| function.nodes[node].step.successors();
        for element in loop_nest(&Vec::from_iter(function.nodes.indices()), function.entry, &successors) {
            let within = matches!(element, Element::Loop(..)).then_some(next);
            element.for_each_node(&mut |node| (ranks[node], next) = ((next, within), next + 1));
        }
    }
    ranks
}
