//! If-conversion of the branches that just decide an exclusive-or, as each step of a CRC does.
//!
//! On unknown data such a branch doubles the paths with each bit. As a `?:`, the whole checksum is one term.

use super::rewrite;
use crate::cfg::{BinaryOp, Expr, Function, NodeId, Op, Step, Var};

/// The most assignments in an arm.
const LONGEST_ARM: usize = 3;

pub(in crate::analysis) fn convert_branches(function: &mut Function) {
    for node in function.nodes.indices() {
        if let Step::Branch(condition, then, otherwise) = &function.nodes[node].step
            && let Some(step) = selection(function, condition, [*then, *otherwise])
        {
            function.nodes[node].step = step;
        }
    }
}

/// One assignment for the branch, if its arms rejoin after they have assigned to one variable alone.
fn selection(function: &Function, condition: &Expr, arms: [NodeId; 2]) -> Option<Step> {
    let (var, width) = arms.iter().find_map(|&arm| match &function.nodes[arm].step {
        Step::Do(Op::Assign(var, value), _) => Some((*var, value.width())),
        _ => None,
    })?;
    let [then, otherwise] = arms.map(|arm| values_along(function, arm, var, Expr::Var(var, width)));
    let (join, a, b) = then
        .into_iter()
        .find_map(|(node, a)| otherwise.iter().find(|it| it.0 == node).map(|(_, b)| (node, a, b.clone())))?;
    (is_xor(&a) || is_xor(&b)).then(|| Step::Do(Op::Assign(var, Expr::ite(condition.clone(), a, b)), join))
}

/// The nodes from `start` on that assignments to `var` lead to, each with the value that it has there.
fn values_along(function: &Function, start: NodeId, var: Var, value: Expr) -> Vec<(NodeId, Expr)> {
    let next = |(node, before): &(NodeId, Expr)| match &function.nodes[*node].step {
        Step::Do(Op::Assign(assigned, value), next) if *assigned == var => {
            let mut earlier =
                |it: &Expr| matches!(it, Expr::Var(read, _) if *read == var).then(|| before.clone());
            Some((*next, rewrite(value, &mut earlier)))
        }
        _ => None,
    };
    std::iter::successors(Some((start, value)), next).take(1 + LONGEST_ARM).collect()
}

fn is_xor(value: &Expr) -> bool {
    match value {
        Expr::Resize(inner, _) | Expr::SignExtend(inner, _) => is_xor(inner),
        Expr::Binary(BinaryOp::And, inner, mask) if mask.as_constant().is_some() => is_xor(inner),
        _ => matches!(value, Expr::Binary(BinaryOp::Xor, ..)),
    }
}
