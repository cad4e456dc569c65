//! Finds the [`Facts`] as a fixed point, with a worklist.
//!
//! Values just grow. Every cycle of dependences passes through a back edge, a global, a parameter, a result or
//! memory, and each of those is widened once it has changed a few times.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::escape::Escaped;
use super::memory::Stored;
use super::safety::is_fresh;
use super::value::FAR;
use super::{Facts, FunctionFacts, Interval, Region, Site, Value, declaration};
use crate::analysis::calls::CallGraph;
use crate::analysis::flow::{Flow, Lists};
use crate::analysis::loops;
use crate::analysis::ssa::{Ssa, VersionId};
use crate::cfg::{
    Callee, Choice, Expr, Function, FunctionId, GlobalId, NodeId, Op, Program, Step, Storage, Var, Width,
};

/// How often a value may change before it is widened.
pub(super) const PATIENCE: u32 = 6;
/// The same for what comes round a loop, which seldom settles by itself.
const LOOP_PATIENCE: u32 = 2;
/// The work before pointers are told apart less well. Most programs take about 3 for each node.
const BUDGET_PER_NODE: usize = 25;
const LEAST_BUDGET: usize = 100_000;
/// A node with more predecessors or callees than this waits until all else has settled, or it would be worked out once
/// for each of them. The addresses in a table of more entries are joined at once, for the same reason.
const MANY: usize = 32;

/// A node's merges are worked out apart from its step, and before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Merges,
    Step,
}

/// What the solver keeps for a function, besides the facts.
struct Progress {
    users: Lists<(NodeId, Phase)>,
    /// The headers of the loops that each branch is a test of.
    tested: Lists<NodeId>,
    changes: IndexVec<VersionId, u32>,
    queued: IndexVec<NodeId, [bool; 2]>,
    returns: bool,
    result: Value,
    /// None if a return has no value, or two differ in width.
    result_width: Option<Width>,
    result_changes: u32,
}

pub(super) struct Solver<'a> {
    pub(super) program: &'a Program,
    pub(super) facts: Facts,
    pub(super) escaped: Escaped,
    /// Past this much [work](Facts::work), pointers are told apart less well.
    pub(super) budget: usize,
    progress: IndexVec<FunctionId, Progress>,
    queue: BinaryHeap<Reverse<(FunctionId, u32, Phase)>>,
    /// The edges of the call graph so far.
    calls: FxHashSet<(Site, FunctionId)>,
    global_changes: IndexVec<GlobalId, u32>,
    global_readers: IndexVec<GlobalId, Vec<Site>>,
    pub(super) memory_readers: FxHashMap<Region, FxHashSet<Site>>,
    /// The readers of memory that has changed.
    pub(super) woken: Vec<Site>,
    /// The nodes with [`MANY`] predecessors whose merges are out of date.
    deferred: FxHashSet<Site>,
}

impl Facts {
    pub(crate) fn of(program: &Program) -> Self {
        let mut solver = Solver::new(program);
        solver.initialise();
        while let Some((function, rank, phase)) = solver.next() {
            let site = Site { function, node: solver.facts.functions[function].flow.order[rank as usize] };
            solver.progress[function].queued[site.node][phase as usize] = false;
            match phase {
                Phase::Merges => solver.merges(site),
                Phase::Step => solver.step(site),
            }
            solver.facts.work += 1;
        }
        let Solver { mut facts, escaped, .. } = solver;
        let versions = facts.functions.iter_mut().flat_map(|function| &mut function.values);
        let stored = facts.memory.values_mut().flat_map(|it| &mut it.stored).map(|it| &mut it.value);
        versions.chain(stored).chain(&mut facts.globals).for_each(|it| it.taint.resolve(&escaped.regions));
        facts.find_dangling(program);
        log::debug!("value analysis: {} steps, {} regions have escaped", facts.work, escaped.regions.len());
        facts
    }
}

impl FunctionFacts {
    fn new(function: &Function) -> Self {
        let flow = Flow::of(function);
        let ssa = Ssa::of(function, &flow);
        let mut values = index_vec![Value::default(); ssa.versions.len()];
        for (id, local) in function.locals.iter_enumerated().filter(|it| !function.parameters.contains(&it.0))
        {
            values[id.index()] = Value::any(local.width);
        }
        let (size, loops) = (function.nodes.len(), loops::find(function, &flow, &ssa));
        let (reached, taken) = (index_vec![false; size], index_vec![[false; 2]; size]);
        Self { flow, ssa, loops, callers: Vec::new(), reached, taken, values }
    }
}

impl Progress {
    fn new(function: &Function, facts: &FunctionFacts) -> Self {
        let (ssa, mut users) = (&facts.ssa, Vec::new());
        for &node in &facts.flow.order {
            users.extend(ssa.reads(node).iter().map(|version| (version.index(), (node, Phase::Step))));
            let arguments = ssa.merges(node).iter().flat_map(|&merge| ssa.arguments(merge));
            users.extend(arguments.map(|(_, version)| (version.index(), (node, Phase::Merges))));
        }
        let tests = facts
            .loops
            .iter()
            .flat_map(|(&header, it)| it.tests.iter().map(move |it| (it.node.index(), header)));
        let widths = function.nodes.iter().filter_map(|node| match &node.step {
            Step::Return(value) => Some(value.as_ref().map(Expr::width)),
            _ => None,
        });
        Self {
            users: Lists::new(ssa.versions.len(), users),
            tested: Lists::new(function.nodes.len(), tests.collect()),
            changes: index_vec![0; ssa.versions.len()],
            queued: index_vec![[false; 2]; function.nodes.len()],
            returns: false,
            result: Value::default(),
            result_width: widths.reduce(|a, b| a.filter(|_| a == b)).flatten(),
            result_changes: 0,
        }
    }
}

/// How values grow.
struct Growth<'e> {
    escaped: &'e mut Escaped,
    is_over_budget: bool,
}

impl Growth<'_> {
    /// Adds to a value, and returns whether it grew. It is widened once it has grown `patience` times.
    fn grow(self, value: &mut Value, more: &Value, width: Width, changes: &mut u32, patience: u32) -> bool {
        let mut grown = value.clone();
        grown.join(more, width);
        self.escaped.shorten(&mut grown, width, self.is_over_budget);
        if grown == *value {
            return false;
        }
        *changes += 1;
        if *changes > patience {
            grown.widen(value, width);
        }
        *value = grown;
        true
    }
}

macro_rules! growth {
    ($solver:expr) => {
        Growth { escaped: &mut $solver.escaped, is_over_budget: $solver.facts.work > $solver.budget }
    };
}

impl<'a> Solver<'a> {
    fn new(program: &'a Program) -> Self {
        let facts = Facts {
            calls: CallGraph::of(program),
            functions: program.functions.iter().map(FunctionFacts::new).collect(),
            globals: index_vec![Value::default(); program.globals.len()],
            memory: FxHashMap::default(),
            callees: FxHashMap::default(),
            dangling: Default::default(),
            work: 0,
            variable_precision: Default::default(),
        };
        let mut global_readers: IndexVec<GlobalId, Vec<Site>> = index_vec![Vec::new(); program.globals.len()];
        for site in facts.sites() {
            site.step(program).for_each_read(|var| {
                if let Var::Global(id) = var {
                    global_readers[id].push(site);
                }
            });
        }
        Self {
            program,
            progress: program
                .functions
                .iter()
                .zip(&facts.functions)
                .map(|(a, b)| Progress::new(a, b))
                .collect(),
            budget: LEAST_BUDGET + BUDGET_PER_NODE * facts.sites().count(),
            escaped: Escaped::default(),
            facts,
            queue: BinaryHeap::new(),
            global_changes: index_vec![0; program.globals.len()],
            calls: FxHashSet::default(),
            global_readers,
            memory_readers: FxHashMap::default(),
            woken: Vec::new(),
            deferred: FxHashSet::default(),
        }
    }

    /// Readers of memory wait until all else has settled, so that they see many changes at once.
    fn next(&mut self) -> Option<(FunctionId, u32, Phase)> {
        self.settle_escaped();
        if self.queue.is_empty() {
            std::mem::take(&mut self.woken).into_iter().for_each(|reader| self.enqueue(reader, Phase::Step));
            std::mem::take(&mut self.deferred).into_iter().for_each(|site| self.push(site, Phase::Merges));
        }
        self.queue.pop().map(|Reverse(item)| item)
    }

    fn initialise(&mut self) {
        let start =
            Site { function: self.program.start, node: self.program.functions[self.program.start].entry };
        for (id, global) in self.program.globals.iter_enumerated() {
            self.facts.globals[id] = self.facts.evaluate(start, &global.initial);
        }
        for (id, object) in self.program.statics.iter_enumerated() {
            let addresses = object.initial.iter().filter(|it| it.1.as_constant().is_none());
            let stored = addresses.map(|(offset, initial)| {
                let (offsets, size) = (Interval::point((*offset).into()), (initial.width() / 8).into());
                Stored { offsets, size, value: self.facts.evaluate(start, initial) }
            });
            let mut stored: Vec<Stored> = stored.filter(|stored| !stored.value.is_plain()).collect();
            if stored.len() > MANY {
                stored.dedup_by(|later, earlier| {
                    let is_alike = later.size == earlier.size;
                    if is_alike {
                        earlier.offsets = earlier.offsets.hull(later.offsets);
                        earlier.value.join(&later.value, 64);
                    }
                    is_alike
                });
            }
            stored.into_iter().for_each(|stored| self.store(Region::Static(id), stored));
        }
        self.reach(start);
    }

    /// A node that is not reached yet is worked out when it is.
    fn enqueue(&mut self, site: Site, phase: Phase) {
        let flow = &self.facts.functions[site.function].flow;
        if phase == Phase::Merges && flow.is_header(site.node) && flow.predecessors(site.node).len() > MANY {
            self.deferred.insert(site);
        } else {
            self.push(site, phase);
        }
    }

    fn push(&mut self, site: Site, phase: Phase) {
        let facts = &self.facts.functions[site.function];
        let queued = &mut self.progress[site.function].queued[site.node][phase as usize];
        if facts.reached[site.node] && !std::mem::replace(queued, true) {
            self.queue.push(Reverse((site.function, facts.flow.rank(site.node), phase)));
        }
    }

    fn reach(&mut self, site: Site) {
        let facts = &mut self.facts.functions[site.function];
        let has_merges = !facts.ssa.merges(site.node).is_empty();
        if !std::mem::replace(&mut facts.reached[site.node], true) {
            self.push(site, Phase::Step);
            if has_merges {
                self.push(site, Phase::Merges);
            }
        } else if has_merges {
            self.enqueue(site, Phase::Merges);
        }
    }

    /// With no patience, the version is never widened, and the change is not counted.
    fn grow_version(
        &mut self,
        function: FunctionId,
        version: VersionId,
        more: &Value,
        patience: Option<u32>,
    ) {
        let growth = growth!(self);
        let facts = &mut self.facts.functions[function];
        let width = self.program.functions[function].locals[facts.ssa.versions[version].local].width;
        let changes = if patience.is_some() { &mut self.progress[function].changes[version] } else { &mut 0 };
        if growth.grow(&mut facts.values[version], more, width, changes, patience.unwrap_or(u32::MAX)) {
            for index in 0..self.progress[function].users.get(version.index()).len() {
                let (node, phase) = self.progress[function].users.get(version.index())[index];
                self.enqueue(Site { function, node }, phase);
            }
        }
    }

    fn merges(&mut self, site: Site) {
        let (program, function) = (self.program, site.function);
        let is_header = self.facts.functions[function].flow.is_header(site.node);
        let turns = if is_header { self.facts.turns(program, site, false) } else { None };
        for index in 0..self.facts.functions[function].ssa.merges(site.node).len() {
            let facts = &self.facts.functions[function];
            let merge = facts.ssa.merges(site.node)[index];
            let width = program.functions[function].locals[facts.ssa.versions[merge].local].width;
            let entering = self.facts.on_entry(program, site, merge);
            let counted = turns.and_then(|turns| {
                let step = facts.loops[&site.node].counters.iter().find(|it| it.version == merge)?.step?;
                Some(entering.plus(Interval::new(0, turns, 1).times(Interval::point(step), 64), width))
            });
            self.grow_version(function, merge, &entering, None);
            if let Some(counted) = counted {
                self.grow_version(function, merge, &counted, Some(PATIENCE));
            } else if is_header {
                let returning = self.facts.merged(program, site, merge, true);
                self.grow_version(function, merge, &returning, Some(LOOP_PATIENCE));
            }
        }
    }

    fn step(&mut self, site: Site) {
        match site.step(self.program) {
            Step::Do(op, next) => {
                if self.operation(site, op) && !self.facts.functions[site.function].taken[site.node][0] {
                    self.facts.functions[site.function].taken[site.node][0] = true;
                    self.reach(site.at(*next));
                }
            }
            Step::Branch(condition, then, otherwise) => {
                let holds = self.facts.evaluate(site, condition).constant(1);
                for (side, next) in [*then, *otherwise].into_iter().enumerate() {
                    let taken = &mut self.facts.functions[site.function].taken[site.node][side];
                    *taken |= holds != Some(side as u128);
                    if *taken {
                        self.reach(site.at(next));
                    }
                }
                for header in self.progress[site.function].tested.get(site.node.index()).to_vec() {
                    self.enqueue(site.at(header), Phase::Merges);
                }
            }
            Step::Return(value) => {
                let Progress { result, result_width, result_changes, returns, .. } =
                    &mut self.progress[site.function];
                let mut changed = !std::mem::replace(returns, true);
                if let Some(value) = value {
                    let value = self.facts.evaluate(site, value);
                    changed |= growth!(self).grow(
                        result,
                        &value,
                        result_width.unwrap_or(64),
                        result_changes,
                        PATIENCE,
                    );
                }
                if changed {
                    for caller in self.facts.functions[site.function].callers.clone() {
                        match self.facts.callees(caller).len() {
                            ..=MANY => self.enqueue(caller, Phase::Step),
                            _ => self.woken.push(caller),
                        }
                    }
                }
            }
            Step::Stop(_) => {}
        }
    }

    /// Returns whether control may go on.
    fn operation(&mut self, site: Site, op: &Op) -> bool {
        let (program, facts) = (self.program, &self.facts);
        let result = site.step(program).result();
        let width = result.map_or(64, |var| program.variable(site.function, var).width);
        let value = match op {
            Op::Skip
            | Op::Free(_)
            | Op::Check(_)
            | Op::Earn(_)
            | Op::Mark(_)
            | Op::Expire(_)
            | Op::Observe(..)
            | Op::Reward(..) => return true,
            Op::Store { .. } | Op::Copy { .. } | Op::Fill { .. } | Op::Havoc(..) => {
                self.write(site, op);
                return true;
            }
            Op::Assign(_, value) | Op::Concretise(_, value) => facts.evaluate(site, value),
            Op::Choose(_, Choice::Coin(_)) => Interval::new(0, 1, 1).wrapped(width).into(),
            Op::Choose(_, Choice::Uniform(count) | Choice::Ndet(count)) if width <= 64 => {
                let most = facts.evaluate(site, count).interval(width).view(width, true);
                // A count that may be undefined must not give a constant, or the choice would be sliced away.
                Interval::new(0, (most.high - 1).max((most.low < 1).into()), 1).into()
            }
            &Op::Choose(_, Choice::Between(least, ref most)) => {
                let most = facts.evaluate(site, most).interval(width).view(width, true).high;
                Interval::new(least.into(), most.max(least.into()), 1).wrapped(width).into()
            }
            // A result that may have overflowed must decide nothing, or the operation would be sliced away.
            Op::Signed(_, op, a, b) if facts.may_overflow(site, *op, a, b) => {
                Value::derived(Interval::any(width), &[a, b].map(|it| facts.evaluate(site, it)))
            }
            Op::Signed(_, op, a, b) => {
                facts.evaluate(site, &Expr::Binary(*op, a.clone().into(), b.clone().into()))
            }
            Op::Choose(..) | Op::Test(..) => Value::any(width),
            Op::Float(_, _, operands) => {
                let operands: Vec<Value> = operands.iter().map(|it| facts.evaluate(site, it)).collect();
                Value::derived(Interval::any(width), &operands)
            }
            Op::Load(_, address) => self.load(site, address, width),
            Op::Allocate { storage: Storage::Foreign, .. } => Value::address(Region::Foreign),
            Op::Allocate { .. } => Value::address(Region::Allocated(site.function, site.node)),
            Op::Room(_, address) => self.room(site, address).wrapped(width).into(),
            Op::Call { callee, arguments, .. } => match self.call(site, callee, arguments, width) {
                Some(value) => value,
                None => return false,
            },
        };
        if let Some(version) = self.facts.functions[site.function].ssa.result(site.node) {
            self.grow_version(site.function, version, &value, None);
        } else if let Some(Var::Global(id)) = result
            && growth!(self).grow(
                &mut self.facts.globals[id],
                &value,
                width,
                &mut self.global_changes[id],
                PATIENCE,
            )
        {
            self.global_readers[id].clone().into_iter().for_each(|reader| self.enqueue(reader, Phase::Step));
        }
        true
    }

    /// The result, unless the call cannot return.
    fn call(&mut self, site: Site, callee: &Callee, arguments: &[Expr], width: Width) -> Option<Value> {
        let targets: Vec<FunctionId> = match callee {
            Callee::Direct(id) => vec![*id],
            &Callee::Coroutine(number) => {
                let function = self.program.roots().nth(number)?;
                self.reach(Site { function, node: self.program.functions[function].entry });
                return Some(Value::default());
            }
            Callee::Pointer(address) => {
                let address = self.facts.evaluate(site, address);
                let mut regions: Vec<Region> = address.regions().collect();
                if address.taint.has_escaped {
                    self.escaped.callers.push(site);
                    regions.extend(self.escaped.regions.iter());
                }
                // Any other call is undefined.
                let widths: Vec<Width> = arguments.iter().map(Expr::width).collect();
                let callee = |region| match region {
                    Region::Function(id) if self.program.functions[id].takes(&widths) => Some(id),
                    _ => None,
                };
                regions.into_iter().filter_map(callee).collect()
            }
        };
        let mut result = None;
        for &id in &targets {
            self.facts.work += 1;
            if self.calls.insert((site, id)) {
                self.facts.callees.entry(site).or_default().push(id);
                self.facts.functions[id].callers.push(site);
            }
            let function = &self.program.functions[id];
            for (index, &parameter) in function.parameters.iter().enumerate() {
                let width = function.locals[parameter].width;
                let argument = arguments.get(index).filter(|argument| argument.width() == width);
                let value =
                    argument.map_or(Value::any(width), |argument| self.facts.evaluate(site, argument));
                self.grow_version(id, VersionId::new(parameter.index()), &value, Some(PATIENCE));
            }
            self.reach(Site { function: id, node: function.entry });
            let progress = &self.progress[id];
            if progress.returns {
                let unfit = || Value::derived(Interval::any(width), [&progress.result]);
                let value =
                    if progress.result_width == Some(width) { progress.result.clone() } else { unfit() };
                result.get_or_insert_with(Value::default).join(&value, width);
            }
        }
        result
    }

    /// A slot may have died, unless its address is taken on the spot.
    fn room(&self, site: Site, address: &Expr) -> Interval {
        let alive = |region| matches!(region, Region::Static(_)) || is_fresh(address);
        let exact = self.facts.evaluate(site, address).pointer().filter(|it| alive(it.0)).and_then(
            |(region, offsets)| {
                let size = i128::from(declaration(self.program, region)?.layout.size());
                (offsets.low >= 0 && offsets.high <= size)
                    .then(|| offsets.negated().plus(Interval::point(size)))
            },
        );
        exact.unwrap_or(Interval::new(0, FAR, 1))
    }
}
