//! Natural loops, their counters, and bounds on how often they turn.

use std::borrow::Cow;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::ssa::{Source, Ssa, VersionId};
use super::values::{Interval, Relation, WIDEST};
use crate::cfg::{BinaryOp, Expr, Function, NodeId, Op, Step, Var, Width, signed};

/// How many assignments are looked through to find a counter.
const LONGEST_CHAIN: u32 = 16;

/// A loop that is entered just at its header, and can be left.
#[derive(Default)]
pub(super) struct Loop {
    pub counters: Vec<Counter>,
    pub tests: Vec<Test>,
    /// Whether the loop ends whatever the values are.
    pub always_ends: bool,
    /// The header's successor outside the loop.
    pub exit: Option<NodeId>,
}

/// A merge at a header, to which each turn adds something.
pub(super) struct Counter {
    pub version: VersionId,
    /// One for each back edge.
    pub steps: Vec<Sum>,
    /// The step, if it is one constant other than 0.
    pub step: Option<i128>,
}

/// A constant and other terms, each with the node that evaluates it and whether it is subtracted.
#[derive(Default)]
pub(super) struct Sum {
    pub constant: i128,
    pub terms: Vec<(NodeId, Expr, bool)>,
}

/// A comparison of a counter that every whole turn passes.
pub(super) struct Test {
    pub node: NodeId,
    /// An index into [`Loop::counters`].
    pub counter: usize,
    /// What is compared is the counter's value at the header plus this.
    pub offset: i128,
    pub bound: Expr,
    /// That of the counter.
    pub width: Width,
    /// Whether it is extended with its sign, if it is narrower than the bound.
    extension: Option<bool>,
    /// What holds for the loop to go on.
    pub relation: Relation,
    /// Whether the bound is the same in every turn.
    invariant: bool,
}

impl Test {
    /// The most times that the test passes, from the values that it first compares, the signed steps and the
    /// bound. None if the counter may stand still, wrap or skip the bound.
    pub(super) fn passes(
        &self,
        first: Interval,
        steps: Interval,
        bound: Interval,
        relation: Relation,
    ) -> Option<i128> {
        let (width, wide) = (self.width, self.bound.width());
        let (step, longest) = match steps {
            Interval { low: 1.., .. } => (steps.low, steps.high),
            Interval { high: ..0, .. } => (steps.high, steps.low),
            _ => return None,
        };
        let signed = self.extension.unwrap_or(relation.op == BinaryOp::SLt);
        let all = Interval::all(width, signed);
        let Some((low, high)) = relation.bounds(bound, wide) else {
            let in_range = bound.view(wide, signed);
            let fixed = step == longest && (self.invariant || bound.stride == 0);
            if relation.holds || !fixed || in_range.low < all.low || in_range.high > all.high {
                return None;
            }
            let gap = bound.plus(first.negated());
            let gap = if step > 0 { gap } else { gap.negated() }.view(width, false);
            return (gap.low % step == 0 && gap.stride % step == 0).then(|| gap.high / step.abs());
        };
        // An unsigned comparison sees a negative counter as huge.
        if signed && relation.op != BinaryOp::SLt && high > all.high {
            return None;
        }
        let (low, high, first) = (low.max(all.low), high.min(all.high), first.view(width, signed));
        let distance = match step > 0 {
            true if high + longest <= all.high => high - first.low.max(low),
            false if low + longest >= all.low => first.high.min(high) - low,
            _ => return None,
        };
        Some(if distance < 0 { 0 } else { distance / step.abs() + 1 })
    }
}

/// The loops, by their headers. A header of any other cycle has no entry.
pub(super) fn find(function: &Function, flow: &Flow, ssa: &Ssa) -> FxHashMap<NodeId, Loop> {
    let body = index_vec![None; function.nodes.len()];
    let mut finder = Finder { function, flow, ssa, body, header: function.entry };
    let headers = flow.order.iter().filter(|&&node| flow.is_header(node));
    headers.filter_map(|&header| Some((header, finder.natural_loop(header)?))).collect()
}

struct Finder<'a> {
    function: &'a Function,
    flow: &'a Flow,
    ssa: &'a Ssa,
    /// The latest header whose loop holds the node.
    body: IndexVec<NodeId, Option<NodeId>>,
    header: NodeId,
}

impl<'a> Finder<'a> {
    fn natural_loop(&mut self, header: NodeId) -> Option<Loop> {
        let (flow, function) = (self.flow, self.function);
        let mut stack = flow.predecessors(header).to_vec();
        stack.retain(|&from| flow.is_back_edge(from, header));
        let mut node = stack.iter().copied().reduce(|a, b| flow.common_dominator(a, b))?;
        if !flow.dominates(header, node) {
            return None;
        }
        (self.header, self.body[header]) = (header, Some(header));
        let mut members = vec![header];
        while let Some(member) = stack.pop() {
            if self.body[member].replace(header) != Some(header) {
                members.push(member);
                stack.extend(flow.predecessors(member));
            }
        }
        let exit = |node: NodeId| function.nodes[node].step.successors().find(|&next| !self.is_inside(next));
        members.into_iter().find_map(exit)?;

        let counters = self.ssa.merges(header).iter().filter_map(|&merge| self.as_counter(merge));
        let mut found = Loop { counters: counters.collect(), exit: exit(header), ..Loop::default() };
        loop {
            match &function.nodes[node].step {
                Step::Branch(condition, then, _) if exit(node).is_some() => {
                    self.add_tests(&mut found, node, condition, self.is_inside(*then));
                }
                // An address that moves on in every turn leaves its object, and that is undefined.
                Step::Do(Op::Load(_, address) | Op::Store { address, .. }, _) => {
                    found.always_ends |= self.moves(&found, node, address);
                }
                _ => {}
            }
            if node == header {
                return Some(found);
            }
            node = flow.dominator(node);
        }
    }

    fn is_inside(&self, node: NodeId) -> bool {
        self.body[node] == Some(self.header)
    }

    fn width(&self, version: VersionId) -> Width {
        self.function.locals[self.ssa.versions[version].local].width
    }

    /// The versions that a merge of the header gets along back edges.
    fn next_versions(&self, merge: VersionId) -> impl Iterator<Item = VersionId> {
        let arguments = self.ssa.arguments(merge).iter();
        arguments.filter(|(from, _)| from.is_some_and(|it| self.is_inside(it))).map(|&(_, version)| version)
    }

    fn as_counter(&self, version: VersionId) -> Option<Counter> {
        let width = Some(self.width(version)).filter(|&width| width <= WIDEST)?;
        let steps = self.next_versions(version).map(|next| {
            let (root, sum) = self.affine_version(next, width, LONGEST_CHAIN)?;
            (root == version).then_some(Sum { constant: signed(sum.constant as u128, width), ..sum })
        });
        let steps: Vec<Sum> = steps.collect::<Option<_>>()?;
        let is_every_step = |&step: &i128| steps.iter().all(|it| it.terms.is_empty() && it.constant == step);
        let step = Some(steps.first()?.constant).filter(|&step| step != 0).filter(is_every_step);
        Some(Counter { version, steps, step })
    }

    /// The node and the expression, if an assignment in the loop defines the version.
    fn assignment(&self, version: VersionId) -> Option<(NodeId, Cow<'a, Expr>)> {
        let Source::Result(node) = self.ssa.versions[self.ssa.original(version)].source else { return None };
        match &self.function.nodes[node].step {
            Step::Do(Op::Assign(_, value), _) if self.is_inside(node) => Some((node, Cow::Borrowed(value))),
            Step::Do(Op::Signed(_, op, a, b), _) if self.is_inside(node) => {
                Some((node, Cow::Owned(Expr::binary(*op, a.clone(), b.clone()))))
            }
            _ => None,
        }
    }

    /// A version, and what must be added to it to give this one in its low `width` bits.
    fn affine_version(&self, version: VersionId, width: Width, fuel: u32) -> Option<(VersionId, Sum)> {
        match self.assignment(version) {
            Some((node, value)) => self.affine(node, &value, width, fuel.checked_sub(1)?),
            None => Some((self.ssa.original(version), Sum::default())),
        }
    }

    fn affine(&self, node: NodeId, expr: &Expr, width: Width, fuel: u32) -> Option<(VersionId, Sum)> {
        let plus = |operand, term: &Expr, subtracted: bool| {
            let (root, mut sum) = self.affine(node, operand, width, fuel)?;
            match term.as_constant() {
                Some(bits) => sum.constant += if subtracted { -1 } else { 1 } * signed(bits, width),
                None => sum.terms.push((node, term.clone().resized(width), subtracted)),
            }
            Some((root, sum))
        };
        match expr {
            _ if expr.width() < width => None,
            Expr::Var(Var::Local(local), _) => self.affine_version(self.ssa.read(node, *local), width, fuel),
            Expr::Resize(operand, _) | Expr::SignExtend(operand, _) => {
                self.affine(node, operand, width, fuel)
            }
            Expr::Binary(BinaryOp::Add, a, b) if a.as_constant().is_some() => plus(b, a, false),
            Expr::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), a, b) => plus(a, b, *op == BinaryOp::Sub),
            _ => None,
        }
    }

    /// The index of the counter from which the expression differs by a constant, and that constant.
    fn counter(&self, found: &Loop, node: NodeId, expr: &Expr) -> Option<(usize, i128)> {
        let width = Some(expr.width()).filter(|&width| width <= WIDEST)?;
        let (root, sum) = self.affine(node, expr, width, LONGEST_CHAIN)?;
        let index = found.counters.iter().position(|it| it.version == root && self.width(root) == width)?;
        sum.terms.is_empty().then_some((index, sum.constant))
    }

    fn is_invariant(&self, node: NodeId, expr: &Expr) -> bool {
        let mut invariant = true;
        expr.for_each_var(&mut |var| {
            invariant &= match var {
                Var::Global(_) => false,
                Var::Local(local) => {
                    match self.ssa.versions[self.ssa.original(self.ssa.read(node, local))].source {
                        Source::Entry => true,
                        Source::Result(node) | Source::Merge(node, _) => !self.is_inside(node),
                    }
                }
            };
        });
        invariant
    }

    fn moves(&self, found: &Loop, node: NodeId, address: &Expr) -> bool {
        let counter = self.counter(found, node, address);
        match address {
            _ if counter.is_some_and(|(index, _)| found.counters[index].step.is_some()) => true,
            Expr::Binary(BinaryOp::Add, a, b) => {
                [(a, b), (b, a)].iter().any(|(a, b)| self.is_invariant(node, a) && self.moves(found, node, b))
            }
            _ => false,
        }
    }

    /// The loop goes on just if the condition's truth is `holds`.
    fn add_tests(&self, found: &mut Loop, node: NodeId, condition: &Expr, holds: bool) {
        match condition {
            Expr::Not(inner) => self.add_tests(found, node, inner, !holds),
            Expr::Binary(op, a, b) if *op == if holds { BinaryOp::And } else { BinaryOp::Or } => {
                [a, b].into_iter().for_each(|part| self.add_tests(found, node, part, holds));
            }
            Expr::Binary(op, a, b) if op.compares() && a.width() <= WIDEST => {
                for (left, own, bound) in [(true, a, b), (false, b, a)] {
                    let relation = Relation { op: *op, holds, left };
                    let (narrow, extension) = unextended(own);
                    if let Some((counter, offset)) = self.counter(found, node, narrow) {
                        let (width, invariant) = (narrow.width(), self.is_invariant(node, bound));
                        let bound = (**bound).clone();
                        let test =
                            Test { node, counter, offset, bound, width, extension, relation, invariant };
                        found.tests.push(test);
                    } else if let Expr::Const(bound, width) = **bound {
                        let bound = Interval::point(bound as i128);
                        let stops_at_zero = Interval::point(0).satisfying(relation, bound, width).is_none();
                        found.always_ends |= stops_at_zero && self.reaches_zero(node, narrow);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether the expression is a variable that every turn divides or shifts towards zero.
    fn reaches_zero(&self, node: NodeId, expr: &Expr) -> bool {
        let Expr::Var(Var::Local(local), _) = *expr else { return false };
        let tested = self.ssa.original(self.ssa.read(node, local));
        self.ssa.merges(self.header).iter().any(|&merge| {
            let is_next = |next| self.ssa.original(next) == tested;
            (merge == tested || self.next_versions(merge).all(is_next))
                && self.next_versions(merge).all(|next| self.shrinks(merge, next))
        })
    }

    fn shrinks(&self, merge: VersionId, next: VersionId) -> bool {
        let Some((node, value)) = self.assignment(next) else { return false };
        let value = if let Expr::Resize(wide, _) = &*value { wide } else { &*value };
        let Expr::Binary(op, operand, by) = value else { return false };
        let ((operand, extension), Some(by)) = (unextended(operand), by.as_constant()) else { return false };
        let by = signed(by, value.width());
        let towards_zero = match op {
            BinaryOp::LShr => by >= 1 && extension != Some(true),
            BinaryOp::AShr => by >= 1 && extension == Some(false),
            BinaryOp::UDiv => by >= 2 && extension != Some(true),
            BinaryOp::SDiv => by >= 2,
            _ => false,
        };
        let is_merge = |local| self.ssa.original(self.ssa.read(node, local)) == merge;
        towards_zero && matches!(*operand, Expr::Var(Var::Local(local), _) if is_merge(local))
    }
}

/// The operand and whether its sign is extended, if the expression is an extension.
pub(super) fn unextended(expr: &Expr) -> (&Expr, Option<bool>) {
    match expr {
        Expr::Resize(operand, width) if operand.width() < *width => (operand, Some(false)),
        Expr::SignExtend(operand, _) => (operand, Some(true)),
        _ => (expr, None),
    }
}
