//! One abstract interpretation of the whole program, which finds constants, ranges, points-to sets, the call
//! graph and the edges that can be taken.
//!
//! It is sparse and conditional, as Wegman and Zadeck's constant propagation is. Locals are followed along the
//! flow of control. A global, a parameter, a result and a region of memory each have one value for all time.
//! The facts hold of every run up to its first undefined operation.

mod effects;
mod escape;
mod interval;
mod memory;
mod reach;
mod region;
mod safety;
mod solver;
mod value;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub(super) use interval::{Interval, Relation, WIDEST};
pub(super) use memory::{Access, Span, declaration, initial_value};
pub(super) use region::Region;
pub(super) use value::Value;

use super::calls::CallGraph;
use super::flow::Flow;
use super::loops::{Loop, Sum, unextended};
use super::ssa::{Ssa, VersionId};
use crate::cfg::{Base, BinaryOp, Expr, FunctionId, GlobalId, LocalId, NodeId, Program, Step, Var, Width};
use memory::Contents;
use region::RegionSet;

/// A node of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub function: FunctionId,
    pub node: NodeId,
}

impl Site {
    pub(super) fn step(self, program: &Program) -> &Step {
        &program.functions[self.function].nodes[self.node].step
    }

    /// Another node of the same function.
    pub(super) fn at(self, node: NodeId) -> Self {
        Self { node, ..self }
    }
}

/// What holds in every run.
pub(crate) struct Facts {
    pub(super) calls: CallGraph,
    pub(super) functions: IndexVec<FunctionId, FunctionFacts>,
    globals: IndexVec<GlobalId, Value>,
    memory: FxHashMap<Region, Contents>,
    callees: FxHashMap<Site, Vec<FunctionId>>,
    dangling: RegionSet,
    /// How many steps it took to find them, with each place that an access may touch counted as one.
    pub(super) work: usize,
    variable_precision: std::cell::OnceCell<bool>,
}

pub(super) struct FunctionFacts {
    pub flow: Flow,
    pub ssa: Ssa,
    pub loops: FxHashMap<NodeId, Loop>,
    /// The calls that may go to it.
    pub callers: Vec<Site>,
    pub reached: IndexVec<NodeId, bool>,
    /// Whether control may go on to the node's first successor, and to its second.
    pub taken: IndexVec<NodeId, [bool; 2]>,
    values: IndexVec<VersionId, Value>,
}

impl FunctionFacts {
    /// The locals that may hold an address, some more than once.
    pub(super) fn pointers(&self) -> impl Iterator<Item = LocalId> {
        let versions = self.ssa.versions.iter().zip(&self.values);
        versions.filter(|(_, value)| !value.targets.is_empty()).map(|(version, _)| version.local)
    }
}

impl Facts {
    /// The nodes that the entry of their function leads to.
    pub(super) fn sites(&self) -> impl Iterator<Item = Site> {
        let functions = self.functions.iter_enumerated();
        functions
            .flat_map(|(function, facts)| facts.flow.order.iter().map(move |&node| Site { function, node }))
    }

    pub(crate) fn is_reached(&self, site: Site) -> bool {
        self.functions[site.function].reached[site.node]
    }

    /// The functions that the node may call.
    pub(super) fn callees(&self, site: Site) -> &[FunctionId] {
        self.callees.get(&site).map_or(&[], Vec::as_slice)
    }

    /// Whether the region is one object at a time.
    pub(super) fn is_single(&self, region: Region) -> bool {
        match region {
            Region::Static(_) | Region::Function(_) => true,
            Region::Slot(function, _) => !self.calls.recursive[function],
            Region::Allocated(..) | Region::Foreign => false,
        }
    }

    /// The values of an expression that reads no locals but those that the node reads.
    pub(super) fn evaluate(&self, site: Site, expr: &Expr) -> Value {
        let facts = &self.functions[site.function];
        self.evaluate_with(site.function, expr, &|local| {
            facts.values[facts.ssa.read(site.node, local)].clone()
        })
    }

    /// As [`Self::evaluate`], when control comes from that predecessor.
    pub(super) fn evaluate_from(&self, program: &Program, from: NodeId, site: Site, expr: &Expr) -> Value {
        let facts = &self.functions[site.function];
        self.evaluate_with(site.function, expr, &|local| {
            let version = facts.ssa.read(site.node, local);
            let is_merged_here = facts.ssa.merges(site.node).contains(&version);
            match facts.ssa.argument_from(version, from).filter(|_| is_merged_here) {
                Some(argument) => self.along(program, Some(from), site, argument),
                None => facts.values[version].clone(),
            }
        })
    }

    fn evaluate_with(&self, function: FunctionId, expr: &Expr, local: &impl Fn(LocalId) -> Value) -> Value {
        let evaluate = |operand| self.evaluate_with(function, operand, local);
        let convert = |operand: &'_ Expr, convert: &dyn Fn(Interval) -> Interval| {
            let (value, width) = (self.evaluate_with(function, operand, local), expr.width());
            let number = match width.max(operand.width()) {
                _ if value.is_empty() => return value,
                ..=WIDEST => convert(value.interval(operand.width())).wrapped(width),
                _ => Interval::any(width),
            };
            Value::derived(number, [&value])
        };
        match expr {
            Expr::Const(bits, width @ ..=WIDEST) => Interval::point(*bits as i128).wrapped(*width).into(),
            Expr::Const(..) | Expr::Real(_) => Value::any(expr.width()),
            Expr::Var(Var::Local(id), _) => local(*id),
            Expr::Var(Var::Global(id), _) => self.globals[*id].clone(),
            Expr::Address(base, _) => Value::address(match *base {
                Base::Static(id) => Region::Static(id),
                Base::Slot(id) => Region::Slot(function, id),
                Base::Function(id) => Region::Function(id),
            }),
            Expr::Not(a) => convert(a, &|it| it.negated().plus(Interval::point(-1))),
            Expr::Resize(a, width) if *width < a.width() => convert(a, &|it| it),
            Expr::Resize(a, _) => convert(a, &|it| it.view(a.width(), false)),
            Expr::SignExtend(a, _) => convert(a, &|it| it.view(a.width(), true)),
            Expr::Binary(op, a, b) => {
                Value::apply(*op, &evaluate(a), &evaluate(b), b.width(), |it| self.is_single(it))
            }
            Expr::Ite(condition, a, b) => match evaluate(condition) {
                none if none.is_empty() => none,
                condition => match condition.constant(1) {
                    Some(holds) => evaluate(if holds == 1 { a } else { b }),
                    None => {
                        let mut either = evaluate(a);
                        either.join(&evaluate(b), a.width());
                        either
                    }
                },
            },
        }
    }

    /// The values that a version has on the edges from a predecessor, or from the entry, to a node.
    fn along(&self, program: &Program, from: Option<NodeId>, to: Site, version: VersionId) -> Value {
        let facts = &self.functions[to.function];
        let value = || facts.values[version].clone();
        let Some(from) = from else { return value() };
        match (to.at(from).step(program), facts.taken[from]) {
            (Step::Branch(condition, then, otherwise), taken) if then != otherwise => {
                let holds = *then == to.node;
                if !taken[usize::from(!holds)] {
                    return Value::default();
                }
                let local = facts.ssa.versions[version].local;
                let refined = self.assuming(to.at(from), condition, holds, local, value());
                // A node that is reached must have values, even where they show that it is not.
                if refined.is_empty() { value() } else { refined }
            }
            (_, [false, false]) => Value::default(),
            _ => value(),
        }
    }

    /// A cover of the local's values for which the condition's truth is `holds`.
    fn assuming(&self, site: Site, condition: &Expr, holds: bool, local: LocalId, mut value: Value) -> Value {
        let is_local = |expr: &Expr| matches!(*expr, Expr::Var(Var::Local(it), _) if it == local);
        match condition {
            _ if is_local(condition) => Interval::truth(!holds, holds).into(),
            Expr::Not(inner) => self.assuming(site, inner, !holds, local, value),
            Expr::Binary(op, a, b) if *op == if holds { BinaryOp::And } else { BinaryOp::Or } => {
                self.assuming(site, b, holds, local, self.assuming(site, a, holds, local, value))
            }
            Expr::Binary(op, a, b) if op.compares() && a.width() <= WIDEST => {
                for (left, own, other) in [(true, a, b), (false, b, a)] {
                    let (narrow, extension) = unextended(own);
                    if is_local(narrow) {
                        let relation = Relation { op: *op, holds, left };
                        if let Some(signed) = extension {
                            value.number = value.number.map(|it| it.view(narrow.width(), signed));
                        }
                        let other = self.evaluate(site, other);
                        value = value.satisfying(relation, &other, own.width(), |it| self.is_single(it));
                        value.number = value.number.map(|it| it.wrapped(narrow.width()));
                    }
                }
                value
            }
            _ => value,
        }
    }

    /// The values with which a merge at a header enters its loop.
    fn on_entry(&self, program: &Program, header: Site, merge: VersionId) -> Value {
        self.merged(program, header, merge, false)
    }

    /// The values that come to a merge along back edges, or along the others.
    fn merged(&self, program: &Program, site: Site, merge: VersionId, backwards: bool) -> Value {
        let facts = &self.functions[site.function];
        let width = program.functions[site.function].locals[facts.ssa.versions[merge].local].width;
        let mut value = Value::default();
        for &(from, argument) in facts.ssa.arguments(merge) {
            if from.is_some_and(|from| facts.flow.is_back_edge(from, site.node)) == backwards {
                value.join(&self.along(program, from, site, argument), width);
            }
        }
        value
    }

    /// The most times that control comes back to the header between two entries of its loop.
    ///
    /// Steps that are not constant count just if the facts are `settled`, since no change to one is passed on.
    fn turns(&self, program: &Program, header: Site, settled: bool) -> Option<i128> {
        let found = self.functions[header.function].loops.get(&header.node)?;
        let passes = found.tests.iter().filter_map(|test| {
            let counter = &found.counters[test.counter];
            let steps = match counter.step {
                Some(step) => Interval::point(step),
                None if settled => {
                    counter.steps.iter().map(|it| self.sum(header, it, test.width)).reduce(Interval::hull)?
                }
                None => return None,
            };
            let (site, width) = (header.at(test.node), test.bound.width());
            if !self.is_reached(site) {
                return Some(0);
            }
            let (first, bound) =
                (self.on_entry(program, header, counter.version), self.evaluate(site, &test.bound));
            let (first, bound, op) = match first.bounded_pointer().zip(bound.bounded_pointer()) {
                Some((a, b))
                    if a.0 == b.0
                        && self.is_single(a.0)
                        && let Some(op) = value::on_offsets(test.relation.op) =>
                {
                    (a.1, b.1, op)
                }
                _ => (first.interval(width), bound.interval(width), test.relation.op),
            };
            test.passes(
                first.plus(Interval::point(test.offset)),
                steps,
                bound,
                Relation { op, ..test.relation },
            )
        });
        passes.min()
    }

    /// The signed values of a sum in the function of `site`.
    fn sum(&self, site: Site, sum: &Sum, width: Width) -> Interval {
        let terms = sum.terms.iter().map(|(node, term, subtracted)| {
            let value = self.evaluate(site.at(*node), term).interval(width);
            if *subtracted { value.negated() } else { value }
        });
        terms.fold(Interval::point(sum.constant), Interval::plus).view(width, true)
    }

    /// Whether control comes back to the header just finitely often without leaving its loop.
    pub(super) fn ends(&self, program: &Program, header: Site) -> bool {
        let found = self.functions[header.function].loops.get(&header.node);
        found.is_some_and(|it| it.always_ends) || self.turns(program, header, true).is_some()
    }
}
