//! The monitor's pass: picks one property, and turns what it observes into stops and rewards.

use super::marks::add_marks;
use super::prepend;
use crate::cfg::{
    Base, Condition, Expr, FloatOp, Function, Global, IfUnknown, Kind, Node, NodeId, Observation, Op,
    Program, Real, RealRange, Step, Stop, Var, Variable, conversions,
};
use crate::lowered::Property;
use crate::{Deadline, Earnings, Monitor};

/// What becomes of the checks for undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// Anything may follow one that fails.
    Kept,
    /// They are taken to pass.
    Dropped,
}

/// Afterwards no step observes, and a run stops in the goal or a miss as the monitor says. With no monitor there
/// is no goal.
pub(crate) fn apply_monitor(program: &mut Program, property: Option<(usize, &Property)>, checks: Checks) {
    let nothing = Monitor::default();
    let (chosen, monitor) = property.map_or((None, &nothing), |(index, it)| (Some(index), &it.monitor));
    program.most_earned = property.and_then(|(_, property)| property.most_earned.clone());
    let deadline = monitor.deadline.as_ref().map(|deadline| {
        let initial = real(&0.into());
        (deadline, Var::Global(program.globals.push(Global { variable: real_variable("%spent"), initial })))
    });
    let keeps_formats = checks == Checks::Dropped && has_unmodelled_format(program);
    for function in &mut program.functions {
        for id in function.nodes.indices() {
            let Node { step, position, tag } = &function.nodes[id];
            let (position, next) = (*position, step.successors().next().unwrap_or(id));
            let step = match step.clone() {
                Step::Do(..) | Step::Branch(..) if tag.monitor.is_some() && tag.monitor != chosen => {
                    Step::Do(Op::Skip, next)
                }
                Step::Do(Op::Check(condition), _) if checks == Checks::Dropped && tag.monitor.is_none() => {
                    if keeps_formats && matches!(*condition, Condition::Format(..)) {
                        continue;
                    }
                    Step::Do(Op::Skip, next)
                }
                Step::Do(Op::Observe(Observation::FinalValue(_), value), _) => {
                    Step::Do(Op::Earn(value), next)
                }
                Step::Do(Op::Observe(Observation::Moves(..), _), _) => continue,
                Step::Do(Op::Observe(observation, holds), _) => {
                    let stop =
                        if matches!(observation, Observation::Target(_)) { Stop::Goal } else { Stop::Miss };
                    Step::Branch(holds, function.nodes.push(Node::new(Step::Stop(stop), position)), next)
                }
                Step::Do(Op::Reward(name, amount), _) => {
                    function.nodes[id].step = Step::Do(Op::Skip, next);
                    if let Some((deadline, spent)) = deadline.filter(|(deadline, _)| deadline.reward == name)
                    {
                        count_towards(function, id, (deadline, spent), &amount);
                    }
                    if matches!(&monitor.earnings, Earnings::Reward(wanted) if *wanted == name) {
                        prepend(function, id, |next| Step::Do(Op::Earn(amount), next));
                    }
                    continue;
                }
                Step::Stop(Stop::Reason(_)) if !monitor.stop_reasons => Step::Stop(Stop::Miss),
                _ => continue,
            };
            function.nodes[id].step = step;
        }
    }
    if let Some(acceptance) = monitor.automaton.as_ref().and_then(|it| it.acceptance.as_ref()) {
        add_marks(program, acceptance);
    }
}

/// Adds the amount to what has been `spent` before the node, and stops a run that is then past the deadline.
fn count_towards(function: &mut Function, node: NodeId, (deadline, spent): (&Deadline, Var), amount: &Expr) {
    let in_time = Variable { width: 1, kind: Kind::Integer, ..real_variable("%") };
    let (in_time, total) = (Var::Local(function.locals.push(in_time)), Expr::Var(spent, 64));
    let late = function.nodes.push(Node::new(Step::Stop(Stop::Miss), function.nodes[node].position));
    prepend(function, node, |next| Step::Branch(Expr::Var(in_time, 1), next, late));
    for op in [
        Op::Float(in_time, FloatOp::ExactLe, vec![total.clone(), real(&deadline.limit)]),
        Op::Float(spent, FloatOp::ExactAdd, vec![total, amount.clone()]),
        Op::Check(Box::new(Condition::Within(amount.clone(), RealRange::Reward, IfUnknown::Open))),
    ] {
        prepend(function, node, |next| Step::Do(op, next));
    }
}

fn real(number: &dashu::rational::RBig) -> Expr {
    Expr::Real(Box::new(Real::nearest(number.clone(), 64)))
}

fn real_variable(name: &str) -> Variable {
    Variable { name: name.into(), width: 64, kind: Kind::Float, signed: false }
}

/// Whether some constant would, as a format, do more than read its arguments, as `%n` does.
fn has_unmodelled_format(program: &Program) -> bool {
    program.statics.indices().any(|id| {
        program.text(&program.address(Base::Static(id))).is_some_and(|text| conversions(&text).is_err())
    })
}

/// Makes a run miss where it would go beyond what is modelled.
pub(crate) fn stop_where_unmodelled(program: &mut Program) {
    for node in program.functions.iter_mut().flat_map(|function| &mut function.nodes) {
        if matches!(node.step, Step::Stop(Stop::Unmodelled(_))) {
            node.step = Step::Stop(Stop::Miss);
        }
    }
}
