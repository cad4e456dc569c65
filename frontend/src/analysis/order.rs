//! Covers every order in which C may evaluate the parts of an expression, where the order can matter.
//!
//! Two parts *conflict* if neither is inside the other, and one may change what the other reads or writes, or may
//! stop the run before the other is seen. An expression with a conflict becomes a loop that runs one part in each
//! turn, and the abstraction picks which. Parts without a conflict keep their order, and so do their choices.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bytes::ByteSet;
use super::values::{Facts, Region, Site};
use crate::cfg::{
    BinaryOp, Callee, Choice, Expr, Function, FunctionId, Kind, Node, NodeId, Op, Program, Step, Stop,
    StopReason, Var, Variable,
};

const WHAT: &str = "the order in which the parts of this expression are evaluated";
/// The model that keeps `rand` from being used twice with one seed. Draws are made from left to right.
const DRAW: &str = "__qprover_draw";

/// A part of an expression. The parts of one expression follow each other in the graph, from left to right.
pub(crate) struct Part {
    pub(crate) entry: NodeId,
    /// The `Skip` with which it ends.
    pub(crate) exit: NodeId,
    /// Its nodes after the entry.
    pub(crate) others: Range<NodeId>,
    /// The parts from this one on, up to itself, are inside it.
    pub(crate) first_inner: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Location {
    Var(Var),
    Memory(Region),
}

#[derive(Clone, Default)]
struct Locations(FxHashMap<Location, ByteSet>);

impl Locations {
    fn add(&mut self, location: Location, bytes: Range<u64>) {
        self.0.entry(location).or_default().insert(bytes);
    }

    fn meets(&self, other: &Self) -> bool {
        if self.0.len() > other.0.len() {
            return other.meets(self);
        }
        let overlap = |(location, own): (&Location, &ByteSet)| {
            other.0.get(location).is_some_and(|bytes| own.common(0..u64::MAX).any(|it| bytes.overlaps(it)))
        };
        self.0.iter().any(overlap)
    }
}

/// What some steps may do, with all that they call.
#[derive(Clone, Default)]
struct Effects {
    /// What is read, what is written, and what the adversary picks. Two picks have no order.
    accesses: [Locations; 3],
    stop_reasons: FxHashSet<StopReason>,
    is_observed: bool,
    /// Whether they hand over to another coroutine.
    suspends: bool,
}

impl Effects {
    fn add(&mut self, other: &Self, is_visible: impl Fn(Location) -> bool) {
        for (own, others) in self.accesses.iter_mut().zip(&other.accesses) {
            for (&location, bytes) in others.0.iter().filter(|it| is_visible(*it.0)) {
                bytes.common(0..u64::MAX).for_each(|bytes| own.add(location, bytes));
            }
        }
        self.stop_reasons.extend(&other.stop_reasons);
        self.is_observed |= other.is_observed;
        self.suspends |= other.suspends;
    }

    fn disturbs(&self, other: &Self) -> bool {
        let ([_, writes, picks], [reads, ..]) = (&self.accesses, &other.accesses);
        let stops_otherwise = |&reason: &StopReason| {
            other.stop_reasons.iter().any(|&it| it != reason || reason == StopReason::End)
        };
        other.accesses.iter().any(|any| writes.meets(any))
            || picks.meets(reads)
            || self.stop_reasons.iter().any(|reason| other.is_observed || stops_otherwise(reason))
    }
}

struct Summaries<'p> {
    program: &'p Program,
    facts: &'p Facts,
    /// What a call of each function may do that its caller can see.
    calls: FxHashMap<FunctionId, Rc<Effects>>,
}

impl Summaries<'_> {
    /// Adds what the node itself does, and returns what it may call.
    fn add_step(&self, effects: &mut Effects, site: Site) -> &[FunctionId] {
        let (program, facts, step) = (self.program, self.facts, site.step(self.program));
        if !facts.is_reached(site) {
            return &[];
        }
        let is_named = |var| {
            matches!(var, Var::Global(_)) || !program.variable(site.function, var).name.starts_with('%')
        };
        let [reads, writes, picks] = &mut effects.accesses;
        let written =
            if matches!(step, Step::Do(Op::Choose(..) | Op::Havoc(..), _)) { picks } else { writes };
        step.for_each_read(|var| {
            if is_named(var) {
                reads.add(Location::Var(var), 0..1);
            }
        });
        step.result()
            .filter(|&var| is_named(var))
            .into_iter()
            .for_each(|var| written.add(Location::Var(var), 0..1));
        for (locations, access) in
            [(reads, facts.reads(program, site)), (&mut *written, facts.writes(program, site))]
        {
            for span in access.unwrap_or_default().spans {
                span.ranges().for_each(|bytes| locations.add(Location::Memory(span.region), bytes));
            }
        }
        match step {
            Step::Do(Op::Free(address), _) => {
                facts
                    .evaluate(site, address)
                    .regions()
                    .for_each(|it| written.add(Location::Memory(it), 0..u64::MAX));
            }
            Step::Do(Op::Observe(..) | Op::Reward(..), _) => effects.is_observed = true,
            Step::Do(Op::Call { callee: Callee::Coroutine(_), .. }, _) => effects.suspends = true,
            Step::Stop(Stop::Reason(reason)) => _ = effects.stop_reasons.insert(*reason),
            _ => {}
        }
        facts.callees(site)
    }

    /// A function on a cycle of calls is summarised with all that it can reach, and any other from its callees.
    fn of_call(&mut self, callee: FunctionId) -> Rc<Effects> {
        if let Some(known) = self.calls.get(&callee) {
            return known.clone();
        }
        let (facts, mut inner) = (self.facts, Effects::default());
        let (mut seen, mut open) = (FxHashSet::from_iter([callee]), vec![callee]);
        while let Some(function) = open.pop().filter(|&it| self.program.functions[it].name != DRAW) {
            for &node in &facts.functions[function].flow.order {
                for other in self.add_step(&mut inner, Site { function, node }).to_vec() {
                    match seen.insert(other) {
                        true if facts.calls.recursive[callee] && facts.calls.recursive[other] => {
                            open.push(other)
                        }
                        true => inner.add(&self.of_call(other), |_| true),
                        false => {}
                    }
                }
            }
        }
        let mut effects = Effects::default();
        effects.add(&inner, |location| match location {
            Location::Var(var) => matches!(var, Var::Global(_)),
            Location::Memory(Region::Slot(owner, _)) => owner != callee || facts.calls.recursive[callee],
            Location::Memory(_) => true,
        });
        self.calls.entry(callee).or_insert(effects.into()).clone()
    }

    fn of_part(&mut self, function: FunctionId, part: &Part) -> Effects {
        let (mut effects, others) = (Effects::default(), part.others.start.index()..part.others.end.index());
        for node in others.map(NodeId::new).chain([part.entry]) {
            for callee in self.add_step(&mut effects, Site { function, node }).to_vec() {
                effects.add(&self.of_call(callee), |_| true);
            }
        }
        // Meanwhile the schedule changes the node's host, and another node may end the run.
        if effects.suspends {
            effects.add(&self.of_call(self.program.start), |_| true);
            effects.stop_reasons.insert(StopReason::End);
        }
        effects
    }

    /// For each part, the later ones with which it conflicts.
    fn conflicts(&mut self, function: FunctionId, parts: &[Part]) -> Vec<Vec<usize>> {
        let effects: Vec<Effects> = parts.iter().map(|part| self.of_part(function, part)).collect();
        // Nothing is known of a part after one that never returns.
        let is_hidden = |index: usize| !self.facts.is_reached(Site { function, node: parts[index].entry });
        let conflict = |early: usize, late: usize| {
            parts[late].first_inner > early
                && (is_hidden(late)
                    || effects[early].disturbs(&effects[late])
                    || effects[late].disturbs(&effects[early]))
        };
        let later = |early: usize| (early + 1..parts.len()).filter(|&late| conflict(early, late)).collect();
        (0..parts.len()).map(later).collect()
    }
}

/// Rewrites each of the expressions in which the order can matter. An inner one comes before the one around it.
pub(crate) fn cover_orders(program: &mut Program, facts: &Facts, expressions: &[(FunctionId, Vec<Part>)]) {
    let mut summaries = Summaries { program, facts, calls: FxHashMap::default() };
    let is_reached = |(function, parts): &&(FunctionId, Vec<Part>)| {
        facts.is_reached(Site { function: *function, node: parts[0].entry })
    };
    let conflicts: Vec<_> =
        expressions.iter().filter(is_reached).map(|it| (it, summaries.conflicts(it.0, &it.1))).collect();
    for ((function, parts), conflicts) in conflicts {
        if conflicts.iter().any(|later| !later.is_empty()) {
            schedule(&mut program.functions[*function], parts, &conflicts);
        }
    }
}

/// Each turn runs the leftmost part whose inner parts are done, unless the abstraction passes it over for a later
/// one that it conflicts with.
fn schedule(function: &mut Function, parts: &[Part], conflicts: &[Vec<usize>]) {
    let start = parts[0].entry;
    let afters = parts.iter().map(|part| function.nodes[part.exit].step.successors().next());
    let Some(&[.., after]) = afters.collect::<Option<Vec<_>>>().as_deref().filter(|_| parts.len() <= 128)
    else {
        function.nodes[start].step = Step::Stop(Stop::Unmodelled(WHAT.into()));
        return;
    };
    let width = if parts.len() <= 64 { 64 } else { 128 };
    let mut local = |width| {
        Var::Local(function.locals.push(Variable {
            name: "%".into(),
            width,
            kind: Kind::Integer,
            signed: false,
        }))
    };
    let (done, goes_first, position) = (local(width), local(1), function.nodes[start].position);
    let set = |indices: &mut dyn Iterator<Item = usize>| Expr::Const(indices.map(|it| 1 << it).sum(), width);
    let done_among = |among, wanted| {
        Expr::binary(BinaryOp::Eq, Expr::binary(BinaryOp::And, Expr::Var(done, width), among), wanted)
    };
    let first = function.nodes.push(function.nodes[start].clone());
    let mut header = after;
    for (index, part) in parts.iter().enumerate().rev() {
        let mut add = |step| function.nodes.push(Node::new(step, position));
        let mut run = if index == 0 { first } else { part.entry };
        if !conflicts[index].is_empty() {
            let rivals = set(&mut conflicts[index].iter().copied());
            let decide = add(Step::Branch(Expr::Var(goes_first, 1), run, header));
            let choose = add(Step::Do(Op::Choose(goes_first, Choice::Unmodelled(WHAT.into())), decide));
            run = add(Step::Branch(done_among(rivals.clone(), rivals), run, choose));
        }
        let is_ready = done_among(set(&mut (part.first_inner..=index)), set(&mut (part.first_inner..index)));
        header = add(Step::Branch(is_ready, run, header));
    }
    function.nodes[header].tag.ends = true;
    function.nodes[start] = Node::new(Step::Do(Op::Assign(done, Expr::Const(0, width)), header), position);
    for (index, part) in parts.iter().enumerate() {
        let with_this = Expr::binary(BinaryOp::Or, Expr::Var(done, width), set(&mut (index..=index)));
        function.nodes[part.exit].step = Step::Do(Op::Assign(done, with_this), header);
    }
}
