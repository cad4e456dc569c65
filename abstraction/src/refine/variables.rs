//! Classes of variables that a member may track or forget together, found from the program's assignments.

use frontend::cfg::{
    BinaryOp, Callee, Expr, Function, FunctionId, Kind, NodeId, Op, Program, Step, Var, signed,
};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, IntoNeighbors, Reversed, Visitable, Walker};
use rustc_hash::FxHashSet;

use crate::state::{ScalarId, Scalars, scalar_id};
use crate::tuning::MOST_UNROLLED_TURNS;

/// The pointers that the program moves: it adds to them, or subtracts from them.
pub(super) fn cursors(program: &Program) -> Scalars {
    let mut cursors = Scalars::default();
    for (id, function) in program.functions.iter_enumerated() {
        for node in &function.nodes {
            if let Step::Do(Op::Assign(var, Expr::Binary(_, ref before, _)), _) = node.step
                && matches!(**before, Expr::Var(read, _) if read == var)
                && program.variable(id, var).kind == Kind::Pointer
            {
                cursors.insert(scalar_id(id, var));
            }
        }
    }
    cursors
}

/// The integers that are set just to constants, to the outcomes of comparisons, and to each other. `or_bytes`
/// lets them be set to bytes from memory too.
pub(super) fn flags(program: &Program, or_bytes: bool) -> Scalars {
    fn is_flag(expr: &Expr, is_flag_variable: &impl Fn(Var) -> bool) -> bool {
        match expr {
            Expr::Var(var, width) => *width == 1 || is_flag_variable(*var),
            Expr::Resize(inner, _) | Expr::SignExtend(inner, _) => is_flag(inner, is_flag_variable),
            Expr::Ite(_, a, b) => is_flag(a, is_flag_variable) && is_flag(b, is_flag_variable),
            _ => expr.width() == 1 || expr.as_constant().is_some(),
        }
    }
    let functions = program.functions.iter_enumerated();
    let steps = functions.flat_map(|(id, it)| it.nodes.iter().map(move |node| (id, &node.step)));
    let setters = Vec::from_iter(steps.filter_map(|(id, step)| Some((id, step.result()?, step))));
    let integers = setters.iter().filter(|&&(id, var, _)| program.variable(id, var).kind == Kind::Integer);
    let mut flags: Scalars = integers.map(|&(id, var, _)| scalar_id(id, var)).collect();
    loop {
        let before = flags.len();
        for &(function, var, step) in &setters {
            let is_flag_variable = |var| flags.contains(&scalar_id(function, var));
            let stays = match step {
                Step::Do(Op::Assign(_, value), _) => is_flag(value, &is_flag_variable),
                Step::Do(Op::Load(..), _) => or_bytes && program.variable(function, var).width == 8,
                _ => false,
            };
            if !stays {
                flags.remove(&scalar_id(function, var));
            }
        }
        if flags.len() == before {
            return flags;
        }
    }
}

/// The integers that are just set to small constants, stepped by one and compared with small constants. To track them
/// unrolls a loop such as that over the four parts of an address.
pub(super) fn short_counters(program: &Program) -> Scalars {
    let number = |it: &Expr| Some(signed(it.as_constant()?, it.width()).unsigned_abs());
    let is_small = |it: &Expr| number(it).is_some_and(|it| it <= MOST_UNROLLED_TURNS);
    let (mut compared, mut others) = (Scalars::default(), Scalars::default());
    for (id, function) in program.functions.iter_enumerated() {
        for step in function.nodes.iter().map(|it| &it.step) {
            let is_step = |var, before: &Expr, by: &Expr| {
                matches!(*before, Expr::Var(read, _) if read == var) && number(by) == Some(1)
            };
            match step {
                Step::Branch(condition, ..) => {
                    let positive = if let Expr::Not(inner) = condition { inner } else { condition };
                    let is_short = matches!(positive, Expr::Binary(BinaryOp::SLt | BinaryOp::ULt, a, b) if is_small(a) || is_small(b));
                    condition.for_each_var(&mut |var| {
                        _ = if is_short { &mut compared } else { &mut others }.insert(scalar_id(id, var))
                    });
                }
                Step::Do(Op::Assign(_, value), _) if is_small(value) => {}
                Step::Do(Op::Assign(var, Expr::Binary(BinaryOp::Add | BinaryOp::Sub, before, by)), _)
                    if is_step(*var, before, by) => {}
                Step::Do(Op::Signed(var, BinaryOp::Add | BinaryOp::Sub, before, by), _)
                    if is_step(*var, before, by) => {}
                _ => others.extend(step.result().map(|var| scalar_id(id, var))),
            }
        }
    }
    &compared - &others
}

/// The variables that steer the `accesses` to short tables, such as a format's cursor, and those that are computed
/// just from what they read, such as a field's width. Tracking those unrolls a loop over such a table.
pub(super) fn over_constants(program: &Program, accesses: &FxHashSet<(FunctionId, NodeId)>) -> Scalars {
    let (mut flows, mut cursors, mut read, mut others) = (DiGraphMap::<_, _>::new(), vec![], vec![], vec![]);
    for (id, function) in program.functions.iter_enumerated() {
        let mut flow = |(owner, from): (FunctionId, &Expr), to: ScalarId| {
            from.for_each_var(&mut |var| _ = flows.add_edge(scalar_id(owner, var), to, ()));
        };
        for (node, step) in function.nodes.iter_enumerated().map(|(node, it)| (node, &it.step)) {
            let result = step.result().map(|var| scalar_id(id, var));
            match (step, result) {
                (Step::Do(Op::Load(_, address), _), Some(result)) if accesses.contains(&(id, node)) => {
                    address.for_each_var(&mut |var| cursors.push(scalar_id(id, var)));
                    read.push(result);
                }
                (Step::Do(Op::Store { address, .. }, _), _) if accesses.contains(&(id, node)) => {
                    address.for_each_var(&mut |var| cursors.push(scalar_id(id, var)));
                }
                (Step::Do(Op::Assign(..) | Op::Signed(..), _), Some(result)) => {
                    step.for_each_operand(|operand| flow((id, operand), result));
                }
                (&Step::Do(Op::Call { callee: Callee::Direct(callee), ref arguments, .. }, _), _) => {
                    let Function { parameters, nodes, .. } = &program.functions[callee];
                    for (argument, &parameter) in arguments.iter().zip(parameters) {
                        flow((id, argument), scalar_id(callee, Var::Local(parameter)));
                    }
                    for node in nodes {
                        if let (Step::Return(Some(value)), Some(result)) = (&node.step, result) {
                            flow((callee, value), result);
                        }
                    }
                }
                _ => others.extend(result),
            }
        }
    }
    [&cursors, &read, &others].into_iter().flatten().for_each(|&it| _ = flows.add_node(it));
    &reached(Reversed(&flows), cursors) | &(&reached(&flows, read) - &reached(&flows, others))
}

fn reached(graph: impl IntoNeighbors<NodeId = ScalarId> + Visitable, starts: Vec<ScalarId>) -> Scalars {
    Dfs::from_parts(starts, graph.visit_map()).iter(graph).collect()
}
