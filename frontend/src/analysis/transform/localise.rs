//! Turns globals into locals, which are analysed along the flow, and which no state holds before they are set.

use index_vec::{IndexVec, index_vec};

use crate::analysis::calls::CallGraph;
use crate::cfg::{
    Callee, Expr, Function, FunctionId, GlobalId, LocalId, Node, Op, Program, Step, Var, Variable,
};

/// Does so for each global that just one function mentions, if that is called at most once in a run. The program must
/// be tidy. Outside the start, the local is named `::name`.
pub(in crate::analysis) fn localise_globals(program: &mut Program) {
    let is_once = called_once(program);
    // None until a function mentions it, and none inside if it cannot be a local of one.
    let mut owners: IndexVec<GlobalId, Option<Option<FunctionId>>> = index_vec![None; program.globals.len()];
    for (id, function) in program.functions.iter_enumerated() {
        let mut mention = |var| {
            if let Var::Global(global) = var {
                let is_own = is_once[id] && owners[global].is_none_or(|owner| owner == Some(id));
                owners[global] = Some(is_own.then_some(id));
            }
        };
        for node in &function.nodes {
            node.step.for_each_read(&mut mention);
            node.step.result().map(&mut mention);
        }
    }
    let mut locals: IndexVec<GlobalId, Option<LocalId>> = index_vec![None; program.globals.len()];
    for (id, global) in program.globals.iter_enumerated().rev() {
        let Some(owner) = owners[id].flatten() else { continue };
        let (function, mut name) = (&mut program.functions[owner], global.variable.name.clone());
        if owner != program.start && !name.contains("::") && !name.starts_with('%') {
            name.insert_str(0, "::");
        }
        let local = *locals[id].insert(function.locals.push(Variable { name, ..global.variable.clone() }));
        let step = Step::Do(Op::Assign(Var::Local(local), global.initial.clone()), function.entry);
        function.entry = function.nodes.push(Node::new(step, function.nodes[function.entry].position));
    }
    let localise = |var: &mut Var| {
        if let Var::Global(id) = *var {
            *var = locals[id].map_or(*var, Var::Local);
        }
    };
    for node in program.functions.iter_mut().flat_map(|function| &mut function.nodes) {
        node.step.result_mut().map(localise);
        node.step.for_each_operand_mut(|operand| {
            operand.for_each_leaf_mut(&mut |leaf| {
                if let Expr::Var(var, _) = leaf {
                    localise(var);
                }
            });
        });
    }
}

/// The roots, and the functions that have one call, which is on no cycle of such a function.
fn called_once(program: &Program) -> IndexVec<FunctionId, bool> {
    let calls = CallGraph::of(program);
    // 2 stands for any greater number.
    let mut counts: IndexVec<FunctionId, usize> =
        calls.addressed.iter().map(|&it| 2 * usize::from(it)).collect();
    program.roots().for_each(|root| counts[root] = 1);
    for &id in calls.bottom_up.iter().rev() {
        counts[id] = if calls.recursive[id] { 2 } else { counts[id].min(2) };
        for (callee, may_repeat) in calls_of(&program.functions[id]) {
            counts[callee] += counts[id] + usize::from(may_repeat);
        }
    }
    counts.iter().map(|&count| count == 1).collect()
}

/// Each direct call, with whether an edge goes back across it. Every cycle through it has such an edge.
fn calls_of(function: &Function) -> impl Iterator<Item = (FunctionId, bool)> {
    let mut earliest = function.nodes.next_idx();
    function.nodes.iter_enumerated().rev().filter_map(move |(id, node)| {
        earliest = node.step.successors().fold(earliest, Ord::min);
        let Step::Do(Op::Call { callee: Callee::Direct(callee), .. }, _) = node.step else { return None };
        Some((callee, earliest <= id))
    })
}
