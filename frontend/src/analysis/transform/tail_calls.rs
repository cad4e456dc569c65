//! Turns a function's tail calls of itself into a loop, for which there are invariants and no limit on the depth.

use index_vec::{IndexVec, index_vec};

use super::read;
use crate::analysis::calls::CallGraph;
use crate::cfg::{Callee, Expr, Function, FunctionId, Node, NodeId, Op, Program, Step, Var, Variable};

/// A function that makes a choice stays as it is, since a choice is known by the calls that lead to it. So does one with
/// objects on the stack, to which an argument may point.
pub(in crate::analysis) fn loop_tail_calls(program: &mut Program) {
    let calls = CallGraph::of(program);
    let mut is_plain: IndexVec<FunctionId, bool> = index_vec![false; program.functions.len()];
    for &id in &calls.bottom_up {
        let function = &mut program.functions[id];
        is_plain[id] = function.nodes.iter().all(|node| match node.step {
            Step::Do(Op::Call { callee: Callee::Direct(callee), .. }, _) => callee == id || is_plain[callee],
            Step::Do(Op::Call { .. } | Op::Choose(..) | Op::Havoc(..) | Op::Allocate { .. }, _) => false,
            _ => true,
        });
        if calls.recursive[id] && is_plain[id] && function.slots.is_empty() && !function.loops_end {
            function.nodes.indices().for_each(|node| jump_instead(function, id, node));
        }
    }
}

fn jump_instead(function: &mut Function, id: FunctionId, call: NodeId) {
    let Node {
        step: Step::Do(Op::Call { result, callee: Callee::Direct(callee), arguments }, next),
        position,
        ..
    } = function.nodes[call].clone()
    else {
        return;
    };
    if callee != id
        || !function.takes(&Vec::from_iter(arguments.iter().map(Expr::width)))
        || !just_returns(function, next, result)
    {
        return;
    }
    // Every argument is evaluated before any parameter changes.
    let (mut evaluations, mut assignments) = (vec![], vec![]);
    for (parameter, argument) in function.parameters.clone().into_iter().zip(arguments) {
        let temporary =
            function.locals.push(Variable { name: "%argument".into(), ..function.locals[parameter].clone() });
        evaluations.push(Op::Assign(Var::Local(temporary), argument));
        assignments.push(Op::Assign(Var::Local(parameter), read(function, temporary)));
    }
    let steps = evaluations.into_iter().chain(assignments).rev();
    let first =
        steps.fold(function.entry, |next, op| function.nodes.push(Node::new(Step::Do(op, next), position)));
    function.nodes[call] = Node::new(Step::Do(Op::Skip, first), position);
}

/// Whether from the node on, the function does nothing but return the `result` of a call, or nothing if there is none.
fn just_returns(function: &Function, mut node: NodeId, mut result: Option<Var>) -> bool {
    for _ in 0..function.nodes.len() {
        node = match (&function.nodes[node].step, result) {
            (_, Some(Var::Global(_))) => break,
            (Step::Do(Op::Skip, next), _) => *next,
            (Step::Do(Op::Assign(copy, Expr::Var(from, _)), next), Some(held)) if *from == held => {
                result = Some(*copy);
                *next
            }
            (Step::Return(Some(Expr::Var(returned, _))), Some(held)) => return *returned == held,
            (Step::Return(None), None) => {
                return function.nodes.iter().all(|it| !matches!(it.step, Step::Return(Some(_))));
            }
            _ => break,
        };
    }
    false
}
