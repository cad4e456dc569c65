//! Which of some nodes a run may get to.

use super::transform::{merge_returns, tidy};
use super::values::Facts;
use crate::cfg::{Expr, FunctionId, NodeId, Op, Program, Step};

/// For each of the nodes, which do nothing, whether the value analysis lets a run get there.
pub(crate) fn may_reach(program: &Program, nodes: &[(FunctionId, NodeId)]) -> Vec<bool> {
    let mut reached = vec![false; nodes.len()];
    if nodes.is_empty() {
        return reached;
    }
    // Tidying renumbers nodes but keeps rewards, so in a copy each node is marked by earning its index.
    let mut marked = program.clone();
    for node in marked.functions.iter_mut().flat_map(|function| &mut function.nodes) {
        if let Step::Do(op @ Op::Earn(_), _) = &mut node.step {
            *op = Op::Skip;
        }
    }
    for (index, &(function, node)) in nodes.iter().enumerate() {
        match &mut marked.functions[function].nodes[node].step {
            Step::Do(op @ Op::Skip, _) => *op = Op::Earn(Expr::Const(index as u128, 64)),
            Step::Stop(_) => {}
            _ => reached[index] = true,
        }
    }
    marked.functions.iter_mut().for_each(merge_returns);
    tidy(&mut marked);
    let facts = Facts::of(&marked);
    for site in facts.sites().filter(|&site| facts.is_reached(site)) {
        if let Step::Do(Op::Earn(Expr::Const(index, _)), _) = site.step(&marked) {
            reached[*index as usize] = true;
        }
    }
    reached
}
