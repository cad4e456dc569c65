//! A loop that counts towards a bound that is not a constant keeps the distance to it, in place of both numbers.
//!
//! With both, a loop that counts up has the square of the states of one that counts down. The distance is a new
//! variable, which is set whenever either number is, but for the steps of the counter: those follow a test that it has
//! passed, so they just take their 1 or 0 from the distance. The tests read the distance, and slicing removes the rest.

use rustc_hash::FxHashSet;

use super::{is_temporary, read, rewrite};
use crate::analysis::flow::Flow;
use crate::analysis::ssa::local;
use crate::cfg::BinaryOp::{self, Add, And, Eq, Or, PLt, SLt, Sub, ULt};
use crate::cfg::{
    Condition, Expr, Fault, Function, Kind, LocalId, Node, NodeId, Op, Step, Var, Variable, mask,
};

/// A step is looked for this many nodes after its test.
const FARTHEST: usize = 2000;

/// The comparison `low < high`, in which one side is a counter.
struct Comparison {
    op: BinaryOp,
    low: Expr,
    high: Expr,
    counter: LocalId,
    /// Whether the counter is the low side.
    is_low: bool,
}

/// Returns whether it has changed a loop.
pub(in crate::analysis) fn keep_distances(function: &mut Function) -> bool {
    let mut comparisons: Vec<Comparison> = Vec::new();
    let mut steps = FxHashSet::default();
    for node in &function.nodes {
        steps.extend(step_of(&node.step).map(|it| it.0));
        if let Step::Branch(condition, ..) = &node.step {
            rewrite(condition, &mut |part| {
                comparisons.extend(Comparison::of(part));
                None
            });
        }
    }
    comparisons.retain(|comparison| steps.remove(&comparison.counter));
    comparisons.iter().filter(|comparison| comparison.apply(function).is_some()).count() > 0
}

/// The local that the step moves by at most 1, whether that is upwards, and the bit that tells if it does.
fn step_of(step: &Step) -> Option<(LocalId, bool, Expr)> {
    let (var, op, a, b) = match step {
        Step::Do(Op::Assign(var, Expr::Binary(op, a, b)), _) => (var, op, &**a, &**b),
        Step::Do(Op::Signed(var, op, a, b), _) => (var, op, a, b),
        _ => return None,
    };
    let (is_positive, moves) = match b {
        Expr::Resize(bit, _) if bit.width() == 1 && !mentions(bit, |it| it == *var) => {
            (true, (**bit).clone())
        }
        _ => (b.as_constant().filter(|&it| it == 1 || it == mask(b.width()))? == 1, Expr::Const(1, 1)),
    };
    (*a == Expr::Var(*var, a.width()) && matches!(op, Add | Sub)).then_some((
        local(*var)?,
        is_positive == (*op == Add),
        moves,
    ))
}

fn mentions(expr: &Expr, wanted: impl Fn(Var) -> bool) -> bool {
    let mut found = false;
    expr.for_each_var(&mut |var| found |= wanted(var));
    found
}

/// Puts steps after a node that has one successor. `build` is given that, and returns the first of its own.
fn append(function: &mut Function, node: NodeId, build: impl FnOnce(&mut Function, NodeId) -> NodeId) {
    let Step::Do(_, next) = function.nodes[node].step else { return };
    let first = build(function, next);
    function.nodes[node].step.redirect(|_| first);
}

impl Comparison {
    fn of(expr: &Expr) -> Vec<Self> {
        let Expr::Binary(op @ (ULt | SLt | PLt), low, high) = expr else { return Vec::new() };
        let with = |(own, bound, is_low): (&Expr, &Expr, bool)| {
            let &Expr::Var(var @ Var::Local(counter), 2..=64) = own else { return None };
            let is_bound =
                mentions(bound, |_| true) && !mentions(bound, |it| it == var || local(it).is_none());
            is_bound.then(|| Self { op: *op, low: (**low).clone(), high: (**high).clone(), counter, is_low })
        };
        [(&**low, &**high, true), (high, low, false)].into_iter().filter_map(with).collect()
    }

    fn is(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Binary(op, low, high) if *op == self.op && **low == self.low && **high == self.high)
    }

    fn bound(&self) -> &Expr {
        if self.is_low { &self.high } else { &self.low }
    }

    fn is_operand(&self, var: Var) -> bool {
        var == Var::Local(self.counter) || mentions(self.bound(), |it| it == var)
    }

    /// Whether the comparison is `wanted` where the condition's truth is `holds`.
    fn follows(&self, condition: &Expr, holds: bool, wanted: bool) -> bool {
        match condition {
            Expr::Not(inner) => self.follows(inner, !holds, wanted),
            Expr::Binary(op, a, b) if *op == if holds { And } else { Or } => {
                self.follows(a, holds, wanted) || self.follows(b, holds, wanted)
            }
            _ => self.is(condition) && holds == wanted,
        }
    }

    /// Whether the step gives the counter a value with which the comparison is false for every bound, as before a `do`.
    fn starts_at_extreme(&self, step: &Step) -> bool {
        let least = u128::from(self.op == SLt) << (self.low.width() - 1);
        let extreme = if self.is_low { least ^ mask(self.low.width()) } else { least };
        matches!(step, Step::Do(Op::Assign(var, value), _) if *var == Var::Local(self.counter) && value.as_constant() == Some(extreme))
    }

    /// Whether every way to the node has found the comparison to be `wanted`, and not changed its operands since.
    fn guards(&self, function: &Function, flow: &Flow, node: NodeId, wanted: bool) -> bool {
        let (mut open, mut seen) = (vec![node], FxHashSet::default());
        while let Some(node) = open.pop() {
            if node == function.entry || seen.len() > FARTHEST {
                return false;
            }
            for &from in flow.predecessors(node) {
                match &function.nodes[from].step {
                    Step::Branch(it, then, otherwise)
                        if then != otherwise && self.follows(it, *then == node, wanted) => {}
                    step if !wanted && self.starts_at_extreme(step) => {}
                    step if step.result().is_some_and(|var| self.is_operand(var)) => return false,
                    _ => open.extend(seen.insert(from).then_some(from)),
                }
            }
        }
        true
    }

    /// The steps of the counter, and whether they go up, if it is read by nothing but those and this comparison.
    fn steps(&self, function: &Function) -> Option<(Vec<NodeId>, bool)> {
        let (mut steps, mut directions) = (Vec::new(), FxHashSet::default());
        for (id, node) in function.nodes.iter_enumerated() {
            if let Some((_, is_up, _)) = step_of(&node.step).filter(|it| it.0 == self.counter) {
                steps.push(id);
                directions.insert(is_up);
                continue;
            }
            let mut is_read = false;
            node.step.for_each_operand(|operand| {
                is_read |= mentions(&self.replaced(operand, &Expr::Const(0, 1)), |it| {
                    it == Var::Local(self.counter)
                });
            });
            (!is_read).then_some(())?;
        }
        (directions.len() == 1).then(|| (steps, directions.contains(&true)))
    }

    fn replaced(&self, expr: &Expr, by: &Expr) -> Expr {
        let mut is_there = false;
        let replaced =
            rewrite(expr, &mut |part| self.is(part).then(|| by.clone()).inspect(|_| is_there = true));
        if is_there { replaced } else { expr.clone() }
    }

    fn apply(&self, function: &mut Function) -> Option<()> {
        let (steps, is_up) = self.steps(function)?;
        // The distance tells where a signed step overflows just if the comparison is signed too.
        let is_signed = |&step: &NodeId| matches!(function.nodes[step].step, Step::Do(Op::Signed(..), _));
        (self.op == BinaryOp::SLt || !steps.iter().any(is_signed)).then_some(())?;
        // The loop goes on while `low < high` if the steps close that gap, and otherwise while `high <= low`.
        let (is_strict, flow) = (is_up == self.is_low, Flow::of(function));
        steps.iter().all(|&step| self.guards(function, &flow, step, is_strict)).then_some(())?;

        let (width, own) = (self.low.width(), function.locals[self.counter].name.clone());
        let name = match *self.bound() {
            Expr::Var(Var::Local(it), _) if !is_temporary(&function.locals[it]) && !own.starts_with('%') => {
                let names = [own, function.locals[it].name.clone()];
                format!("{} - {}", names[usize::from(is_up)], names[usize::from(!is_up)])
            }
            _ => own,
        };
        let mut declare =
            |name, width| function.locals.push(Variable { name, width, kind: Kind::Integer, signed: false });
        let (left, endless) = (declare(name, width), declare("%endless".into(), 1));
        let (constant, distance) = (|bits| Expr::constant(bits, width), read(function, left));
        let is = |bits| Expr::binary(Eq, distance.clone(), constant(bits));
        // A counter that may equal its bound never passes the last value of its type.
        let is_endless = if is_strict { Expr::Const(0, 1) } else { read(function, endless) };
        let goes_on = Expr::binary(Or, is_endless.clone(), is(0).inverted());
        let test = if is_strict { goes_on } else { goes_on.inverted() };
        let setters = function
            .nodes
            .iter_enumerated()
            .filter(|(_, it)| it.step.result().is_some_and(|it| self.is_operand(it)));
        let setters: Vec<NodeId> = setters.map(|it| it.0).filter(|id| !steps.contains(id)).collect();
        for node in &mut function.nodes {
            node.step.for_each_operand_mut(|operand| *operand = self.replaced(operand, &test));
        }
        for node in steps {
            let Some((.., moves)) = step_of(&function.nodes[node].step) else { continue };
            let Node { step: Step::Do(op, _), position, .. } = &mut function.nodes[node] else { continue };
            let fits =
                Expr::binary(And, Expr::binary(And, is_endless.clone(), is(1)), moves.clone()).inverted();
            let (position, may_overflow) = (*position, !is_strict && matches!(op, Op::Signed(..)));
            *op = if may_overflow {
                Op::Check(Box::new(Condition::Holds(fits, Fault::Overflow)))
            } else {
                Op::Skip
            };
            let (op, by) = (if is_up { Add } else { Sub }, moves.resized(width));
            let counter = Op::Assign(
                Var::Local(self.counter),
                Expr::binary(op, read(function, self.counter), by.clone()),
            );
            for op in [counter, Op::Assign(Var::Local(left), Expr::binary(Sub, distance.clone(), by))] {
                append(function, node, |it, next| it.nodes.push(Node::new(Step::Do(op, next), position)));
            }
        }
        let start = function
            .nodes
            .push(Node::new(Step::Do(Op::Skip, function.entry), function.nodes[function.entry].position));
        function.entry = start;
        for node in setters.into_iter().chain([start]) {
            let position = function.nodes[node].position;
            append(function, node, |function, next| {
                let mut add = |step| function.nodes.push(Node::new(step, position));
                let first = add(Step::Do(Op::Assign(Var::Local(left), self.distance(is_strict)), next));
                if is_strict {
                    return first;
                }
                // A branch makes it a known value in each state.
                let [no, yes] = [0, 1]
                    .map(|it| add(Step::Do(Op::Assign(Var::Local(endless), Expr::Const(it, 1)), first)));
                let last = constant((u128::from(self.op == SLt) << (width - 1)).wrapping_sub(is_up.into()));
                add(Step::Branch(Expr::binary(Eq, self.bound().clone(), last), yes, no))
            });
        }
        Some(())
    }

    /// How many steps the loop has left, modulo the size of the type.
    fn distance(&self, is_strict: bool) -> Expr {
        let (low, high, constant) =
            (self.low.clone(), self.high.clone(), |bits| Expr::constant(bits, self.low.width()));
        let is_below = Expr::binary(self.op, low.clone(), high.clone());
        match is_strict {
            true => Expr::ite(is_below, Expr::binary(Sub, high, low), constant(0)),
            false => {
                Expr::ite(is_below, constant(0), Expr::binary(Add, Expr::binary(Sub, low, high), constant(1)))
            }
        }
    }
}
