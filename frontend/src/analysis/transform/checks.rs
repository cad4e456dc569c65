//! Makes undefined behaviour explicit, so that slicing can keep the test for it and drop the operation.

use smallvec::SmallVec;

use super::prepend;
use crate::analysis::values::{Facts, Site};
use crate::cfg::{
    Callee, Condition, Expr, Fault, Function, FunctionId, IfUnknown, Kind, Node, Op, Position, Program, Step,
    Stop, Var, Variable,
};

/// None for a step of a formula, which is checked just where its value is needed.
fn preconditions(program: &Program, site: Site) -> SmallVec<[Condition; 2]> {
    match &program.functions[site.function].nodes[site.node] {
        Node { step: Step::Do(op, _), tag, .. } if tag.monitor.is_none() => {
            op.preconditions(|var| program.variable(site.function, var).width)
        }
        _ => SmallVec::new(),
    }
}

/// The preconditions of operations that the facts do not prove.
pub(in crate::analysis) fn open_conditions(program: &Program, facts: &Facts) -> Vec<(Site, Condition)> {
    let sites = facts.sites().filter(|&site| facts.is_reached(site));
    let all = sites.flat_map(|site| preconditions(program, site).into_iter().map(move |it| (site, it)));
    all.filter(|(site, condition)| facts.decides(program, *site, condition) != Some(true)).collect()
}

pub(in crate::analysis) fn insert_checks(program: &mut Program, conditions: Vec<(Site, Condition)>) {
    for (site, condition) in conditions.into_iter().rev() {
        let check = Op::Check(Box::new(condition));
        prepend(&mut program.functions[site.function], site.node, |next| Step::Do(check, next));
    }
}

/// Removes each check that comes right before an operation which makes the same one.
pub(in crate::analysis) fn remove_implied_checks(program: &mut Program) {
    for function in program.functions.indices() {
        for node in program.functions[function].nodes.indices() {
            let site = Site { function, node };
            let Step::Do(Op::Check(condition), next) = site.step(program) else { continue };
            let operation = match site.at(*next).step(program) {
                Step::Do(Op::Check(_), after) => site.at(*after),
                _ => site.at(*next),
            };
            if preconditions(program, operation).contains(condition) {
                program.functions[function].nodes[node].step = Step::Do(Op::Skip, *next);
            }
        }
    }
}

/// The program's own checks, without those of its formulas.
pub(crate) fn checks(program: &Program) -> impl Iterator<Item = (&Function, Position, &Condition)> {
    let nodes =
        program.functions.iter().flat_map(|function| function.nodes.iter().map(move |node| (function, node)));
    nodes.filter_map(|(function, node)| match &node.step {
        Step::Do(Op::Check(condition), _) if node.tag.monitor.is_none() => {
            Some((function, node.position, &**condition))
        }
        _ => None,
    })
}

pub(crate) fn wrap_overflows(program: &mut Program) {
    for node in program.functions.iter_mut().flat_map(|function| &mut function.nodes) {
        if let Step::Do(Op::Signed(var, op, a, b), next) = &node.step {
            node.step = Step::Do(Op::Assign(*var, Expr::binary(*op, a.clone(), b.clone())), *next);
        }
    }
}

/// Makes the program call `handler`, which stops the run, in place of each undefined operation.
pub(crate) fn branch_on_checks(program: &mut Program, handler: FunctionId) {
    let slow = crate::analysis::slow_sums(program);
    for id in program.functions.indices().filter(|&id| id != handler) {
        for node in program.functions[id].nodes.indices() {
            let site = Site { function: id, node };
            let mut conditions = preconditions(program, site);
            let function = &mut program.functions[id];
            let Node { step, position, tag } = &mut function.nodes[node];
            let position = *position;
            match step {
                Step::Do(op @ Op::Check(_), _) if tag.monitor.is_none() => {
                    if let Op::Check(condition) = std::mem::replace(op, Op::Skip) {
                        conditions.push(*condition);
                    }
                }
                Step::Do(Op::Signed(_, op, a, b), _) if !slow.contains(&site) => {
                    conditions.push(Condition::Holds(Expr::overflows(*op, a, b).inverted(), Fault::Overflow));
                }
                _ => {}
            }
            if conditions.is_empty() {
                continue;
            }
            let stop = function.nodes.push(Node::new(Step::Stop(Stop::Miss), position));
            let call = Op::Call { result: None, callee: Callee::Direct(handler), arguments: Vec::new() };
            let undefined = function.nodes.push(Node::new(Step::Do(call, stop), position));
            for mut condition in conditions.into_iter().rev() {
                if let Condition::Holds(holds, _) = condition {
                    prepend(function, node, |next| Step::Branch(holds, next, undefined));
                    continue;
                }
                if let Condition::Within(_, _, if_unknown) = &mut condition {
                    *if_unknown = IfUnknown::Open;
                }
                let holds = Variable { name: "%".into(), width: 1, kind: Kind::Integer, signed: false };
                let holds = Var::Local(function.locals.push(holds));
                prepend(function, node, |next| Step::Branch(Expr::Var(holds, 1), next, undefined));
                prepend(function, node, |next| Step::Do(Op::Test(holds, Box::new(condition)), next));
            }
        }
    }
}
