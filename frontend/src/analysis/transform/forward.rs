//! Copy and expression propagation along straight lines of nodes.
//!
//! Nothing is carried past a choice or a call. A state may be stored there, and the operands of an expression
//! tell more states apart than its value does. Nor is anything carried past the end of a slot's life, after which
//! its address is another.

use index_vec::{IndexVec, index_vec};

use super::{is_temporary, rewrite};
use crate::analysis::ssa::local;
use crate::cfg::{Expr, Function, LocalId, NodeId, Op, Step, Var};

/// The most constants and variables in an expression that is moved.
const LARGEST: usize = 24;
/// The most assignments that are remembered at a time.
const WINDOW: usize = 16;

/// An assignment whose two sides are still equal.
struct Available {
    node: NodeId,
    local: LocalId,
    value: Expr,
}

/// The function must be tidy, so that a straight line has consecutive numbers.
pub(in crate::analysis) fn forward(function: &mut Function) {
    let mut reads: IndexVec<LocalId, u32> = index_vec![0; function.locals.len()];
    let mut arrivals: IndexVec<NodeId, u32> = index_vec![0; function.nodes.len()];
    for node in &function.nodes {
        node.step.for_each_read(|var| local(var).into_iter().for_each(|it| reads[it] += 1));
        node.step.successors().for_each(|next| arrivals[next] += 1);
    }
    let mut available: Vec<Available> = Vec::new();
    for node in function.nodes.indices() {
        substitute(function, node, &available, &mut reads);
        let next = match function.nodes[node].step {
            Step::Do(_, next) if next == node + 1 && arrivals[next] == 1 => next,
            _ => {
                available.clear();
                continue;
            }
        };
        retarget(function, node, next, &reads);
        let step = &function.nodes[node].step;
        if let Step::Do(Op::Choose(..) | Op::Call { .. } | Op::Expire(_), _) = step {
            available.clear();
        } else if let Some(written) = step.result() {
            available.retain(|it| Var::Local(it.local) != written && !mentions(&it.value, written));
        }
        if let Step::Do(Op::Assign(Var::Local(local), value), _) = step
            && !mentions(value, Var::Local(*local))
            && is_worth_moving(function, *local, value, reads[*local])
        {
            available.drain(..available.len().saturating_sub(WINDOW));
            available.push(Available { node, local: *local, value: value.clone() });
        }
    }
}

fn substitute(
    function: &mut Function,
    node: NodeId,
    available: &[Available],
    reads: &mut IndexVec<LocalId, u32>,
) {
    if available.is_empty() {
        return;
    }
    let mut unread = Vec::new();
    function.nodes[node].step.for_each_operand_mut(|operand| {
        *operand = rewrite(operand, &mut |part| {
            let Expr::Var(Var::Local(read), _) = *part else { return None };
            let found = available.iter().find(|it| it.local == read)?;
            reads[read] -= 1;
            if reads[read] == 0 {
                unread.push(found.node);
            } else {
                found.value.for_each_var(&mut |var| local(var).into_iter().for_each(|it| reads[it] += 1));
            }
            Some(found.value.clone())
        });
    });
    for assignment in unread {
        function.nodes[assignment].step = Step::Do(Op::Skip, assignment + 1);
    }
}

/// Turns `t = operation; x = t` into `x = operation`, if nothing else reads `t`.
fn retarget(function: &mut Function, node: NodeId, next: NodeId, reads: &IndexVec<LocalId, u32>) {
    if let Step::Do(Op::Assign(target, Expr::Var(Var::Local(source), _)), after) = function.nodes[next].step
        && reads[source] == 1
        && let Some(result) = function.nodes[node].step.result_mut()
        && *result == Var::Local(source)
    {
        *result = target;
        function.nodes[next].step = Step::Do(Op::Skip, after);
    }
}

fn is_worth_moving(function: &Function, target: LocalId, value: &Expr, reads: u32) -> bool {
    match *value {
        // The source's names are better ones to keep.
        Expr::Var(Var::Local(source), _) if is_temporary(&function.locals[source]) => {
            reads == 1 || is_temporary(&function.locals[target])
        }
        Expr::Var(..) | Expr::Const(..) | Expr::Real(_) | Expr::Address(_, _) => true,
        _ => {
            let mut size = 0;
            value.for_each_leaf(&mut |_| size += 1);
            reads == 1 && size <= LARGEST
        }
    }
}

fn mentions(expr: &Expr, var: Var) -> bool {
    let mut found = false;
    expr.for_each_var(&mut |it| found |= it == var);
    found
}
