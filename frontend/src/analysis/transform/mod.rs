//! The passes that change a program. But for the monitor's, each keeps its value up to a run's first undefined
//! operation, and keeps every check that may fail.

mod checks;
mod distance;
mod fold;
mod forward;
mod inline;
mod localise;
mod marks;
mod monitor;
mod offsets;
mod selects;
mod slice;
mod split;
mod tidy;

pub(crate) use checks::{branch_on_checks, checks, wrap_overflows};
pub(super) use checks::{insert_checks, open_conditions, remove_implied_checks};
pub(super) use distance::keep_distances;
pub(super) use fold::fold;
pub(super) use forward::forward;
pub(super) use inline::{Inliner, merge_returns};
pub(super) use localise::localise_globals;
pub use monitor::Checks;
pub(crate) use monitor::{apply_monitor, stop_where_unmodelled};
pub(super) use offsets::keep_offsets;
pub(super) use selects::convert_branches;
pub(super) use slice::slice;
pub(super) use split::split;
pub(super) use tidy::{distinguish_names, tidy};

use crate::cfg::{BinaryOp, Expr, Function, LocalId, Node, NodeId, Step, Var, Variable};

/// The expression with each outermost part for which `replace` has a replacement replaced, and then simplified.
fn rewrite(expr: &Expr, replace: &mut impl FnMut(&Expr) -> Option<Expr>) -> Expr {
    if let Some(replacement) = replace(expr) {
        return replacement;
    }
    match expr {
        Expr::Const(..) | Expr::Real(_) | Expr::Var(..) | Expr::Address(_, _) => expr.clone(),
        Expr::Not(a) => rewrite(a, replace).inverted(),
        Expr::Resize(a, width) => rewrite(a, replace).resized(*width),
        Expr::SignExtend(a, width) => rewrite(a, replace).sign_resized(*width),
        Expr::Ite(a, b, c) => Expr::ite(rewrite(a, replace), rewrite(b, replace), rewrite(c, replace)),
        Expr::Binary(op, a, b) => match (op, rewrite(a, replace), rewrite(b, replace)) {
            (BinaryOp::Sub | BinaryOp::Xor, a, b) if a == b => Expr::Const(0, a.width()),
            (_, a, b) if op.compares() && a == b => Expr::Const((*op == BinaryOp::Eq).into(), 1),
            (_, a, b) => Expr::binary(*op, a, b),
        },
    }
}

/// Puts a step before the node. `step` is given the node at which the old one now is.
fn prepend(function: &mut Function, node: NodeId, step: impl FnOnce(NodeId) -> Step) {
    let moved = function.nodes.push(function.nodes[node].clone());
    function.nodes[node] = Node::new(step(moved), function.nodes[node].position);
}

fn displaced(address: Expr, offset: u128) -> Expr {
    let offset = Expr::constant(offset, address.width());
    Expr::binary(BinaryOp::Add, address, offset)
}

fn read(function: &Function, local: LocalId) -> Expr {
    Expr::Var(Var::Local(local), function.locals[local].width)
}

fn is_temporary(variable: &Variable) -> bool {
    variable.name.starts_with('%')
}
