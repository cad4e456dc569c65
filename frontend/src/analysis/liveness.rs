//! What may still be read at each point of a run.
//!
//! Locals have a live range each. Globals and memory outlive a call, so for them each node has a summary of the
//! rest of its call, in the manner of Sharir and Pnueli, and the summaries along a stack are composed.
//!
//! With coroutines, a value is live if one of them may read it before it overwrites it itself. That holds however they
//! take turns.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Flow, Lists};
use super::ssa::Mentions;
use super::values::{Access, Facts, Region, Site, declaration};
use crate::cfg::{
    BinaryOp, Expr, Function, FunctionId, LocalId, NodeId, Object, Op, Program, SlotId, StaticId, Step, Var,
};

/// An object is cut at no more places than about this.
const MOST_CUTS: usize = 128;

/// The result of the analysis, for every call stack.
pub struct Liveness {
    locals: IndexVec<FunctionId, Lists<LocalId>>,
    /// Empty if all globals and all memory are taken to be live.
    summaries: IndexVec<FunctionId, IndexVec<NodeId, Summary>>,
    cells: Cells,
}

/// What may be read before it is overwritten. Each set is indexed by the program's ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Live {
    /// The live globals.
    pub globals: FixedBitSet,
    /// The statics that can change and have live bytes, with those: some of the relevant ones, sorted and disjoint.
    pub statics: Vec<(StaticId, Vec<Range<u64>>)>,
    /// One for each frame of the stack.
    pub frames: Vec<LiveFrame>,
}

impl Live {
    /// Everything that there is with this stack.
    pub fn all(program: &Program, stack: &[(FunctionId, NodeId)]) -> Self {
        let every = |count| (0..count).collect::<FixedBitSet>();
        let whole = |object: &Object| vec![0..object.layout.size(); 1];
        let frame = |&(function, _): &(FunctionId, NodeId)| {
            let function = &program.functions[function];
            LiveFrame {
                locals: every(function.locals.len()),
                slots: function.slots.iter_enumerated().map(|(id, it)| (id, whole(it))).collect(),
            }
        };
        let statics = program
            .statics
            .iter_enumerated()
            .filter(|it| !it.1.read_only)
            .map(|(id, it)| (id, whole(&it.object)));
        Self {
            globals: every(program.globals.len()),
            statics: statics.collect(),
            frames: stack.iter().map(frame).collect(),
        }
    }
}

/// What is live in one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveFrame {
    /// The live locals.
    pub locals: FixedBitSet,
    /// The same for its slots.
    pub slots: Vec<(SlotId, Vec<Range<u64>>)>,
}

/// What the rest of a call does to globals and to cells, which are numbered after the globals.
#[derive(Clone, PartialEq, Eq)]
struct Summary {
    /// What it may read before writing it.
    reads: FixedBitSet,
    /// What it may return without having written.
    keeps: FixedBitSet,
}

impl Summary {
    /// Turns what is live after the return into what is live before the rest of the call.
    fn apply(&self, live: &mut FixedBitSet) {
        live.intersect_with(&self.keeps);
        live.union_with(&self.reads);
    }

    fn join(&mut self, other: &Self) {
        self.reads.union_with(&other.reads);
        self.keeps.union_with(&other.keeps);
    }
}

/// The relevant bytes of the declared objects, cut where accesses start and end.
#[derive(Default)]
struct Cells {
    /// The number of each region's first cell, and the bytes of all its cells, in order.
    regions: FxHashMap<Region, (usize, Vec<Range<u64>>)>,
    /// With the globals.
    count: usize,
}

impl Cells {
    fn new<'a>(program: &Program, accesses: impl Iterator<Item = &'a Access>) -> Self {
        let mut cuts: FxHashMap<Region, FxHashSet<u64>> = FxHashMap::default();
        for span in accesses.flat_map(|access| &access.spans) {
            cuts.entry(span.region).or_default().extend(span.ranges().flat_map(|it| [it.start, it.end]));
        }
        let mut cells = Self { regions: FxHashMap::default(), count: program.globals.len() };
        for (region, cuts) in BTreeMap::from_iter(cuts) {
            let Some(object) = declaration(program, region) else { continue };
            let mut cuts = Vec::from_iter(cuts);
            cuts.sort_unstable();
            let cuts: Vec<u64> = cuts.iter().copied().step_by(cuts.len() / MOST_CUTS + 1).collect();
            let mut ranges = Vec::new();
            for Range { mut start, end } in object.relevant.iter().cloned() {
                let inside =
                    cuts[cuts.partition_point(|&cut| cut <= start)..].iter().take_while(|&&cut| cut < end);
                ranges.extend(inside.chain([&end]).map(|&cut| std::mem::replace(&mut start, cut)..cut));
            }
            let first = cells.count;
            cells.count += ranges.len();
            cells.regions.insert(region, (first, ranges));
        }
        cells
    }

    /// The cells that lie within the bytes if `whole`, and else those that share a byte with them.
    fn numbers(&self, region: Region, bytes: Range<u64>, whole: bool) -> Range<usize> {
        let Some((first, cells)) = self.regions.get(&region) else { return 0..0 };
        let start =
            cells.partition_point(|it| if whole { it.start < bytes.start } else { it.end <= bytes.start });
        let end = cells.partition_point(|it| if whole { it.end <= bytes.end } else { it.start < bytes.end });
        first + start..first + end.max(start)
    }

    fn touched(&self, access: &Access) -> impl Iterator<Item = Range<usize>> {
        access
            .spans
            .iter()
            .flat_map(|span| span.ranges().map(|bytes| self.numbers(span.region, bytes, false)))
    }

    fn live_bytes(&self, region: Region, live: &FixedBitSet) -> Vec<Range<u64>> {
        let mut bytes: Vec<Range<u64>> = Vec::new();
        let Some((first, cells)) = self.regions.get(&region) else { return bytes };
        for (cell, _) in cells.iter().zip(*first..).filter(|&(_, number)| live[number]) {
            match bytes.last_mut() {
                Some(last) if last.end == cell.start => last.end = cell.end,
                _ => bytes.push(cell.clone()),
            }
        }
        bytes
    }
}

/// What a node reads from memory, and what it writes.
type Accesses = IndexVec<FunctionId, IndexVec<NodeId, [Access; 2]>>;

/// The same in cells.
struct Effect {
    read: FixedBitSet,
    overwritten: Range<usize>,
}

impl Effect {
    fn new(cells: &Cells, facts: &Facts, read: &Access, written: &Access) -> Self {
        let mut numbers = FixedBitSet::with_capacity(if read.spans.is_empty() { 0 } else { cells.count });
        cells.touched(read).for_each(|touched| numbers.insert_range(touched));
        let exact = written.exact().filter(|it| facts.is_single(it.0));
        Self {
            read: numbers,
            overwritten: exact.map_or(0..0, |(region, bytes)| cells.numbers(region, bytes, true)),
        }
    }
}

impl Liveness {
    /// Analyses the program, or just its locals if it is not [reduced](Program::is_reduced).
    pub fn of(program: &Program) -> Self {
        if program.is_reduced {
            return Self::with(program, &Facts::of(program));
        }
        let locals =
            program.functions.iter().map(|function| live_locals(function, &Flow::of(function))).collect();
        Self {
            locals,
            summaries: IndexVec::new(),
            cells: Cells { count: program.globals.len(), ..Cells::default() },
        }
    }

    pub(super) fn with(program: &Program, facts: &Facts) -> Self {
        let mut accesses: Accesses =
            program.functions.iter().map(|it| index_vec![Default::default(); it.nodes.len()]).collect();
        for site in facts.sites() {
            let both = [facts.reads(program, site), facts.writes(program, site)];
            accesses[site.function][site.node] = both.map(Option::unwrap_or_default);
        }
        let cells = Cells::new(program, accesses.iter().flatten().flatten());
        let effect = |[read, written]: &[Access; 2]| Effect::new(&cells, facts, read, written);
        let effects: IndexVec<FunctionId, IndexVec<NodeId, _>> =
            accesses.iter().map(|own| own.iter().map(effect).collect()).collect();
        let none = FixedBitSet::with_capacity(cells.count);
        let nothing = Summary { reads: none.clone(), keeps: none };
        let mut liveness = Self {
            locals: program
                .functions
                .iter()
                .zip(&facts.functions)
                .map(|(function, facts)| live_locals(function, &facts.flow))
                .collect(),
            summaries: program
                .functions
                .iter()
                .map(|it| index_vec![nothing.clone(); it.nodes.len()])
                .collect(),
            cells,
        };
        let mut ranks: IndexVec<FunctionId, usize> = index_vec![0; program.functions.len()];
        facts.calls.bottom_up.iter().enumerate().for_each(|(rank, &function)| ranks[function] = rank);
        let mut stale: BTreeSet<usize> = (0..ranks.len()).collect();
        while let Some(function) = stale.pop_first().map(|rank| facts.calls.bottom_up[rank]) {
            for &node in facts.functions[function].flow.order.iter().rev() {
                let site = Site { function, node };
                let summary =
                    liveness.summarise(program, facts, site, &effects[function][node], nothing.clone());
                if summary != liveness.summaries[function][node] {
                    liveness.summaries[function][node] = summary;
                    stale.extend(facts.functions[function].flow.is_header(node).then_some(ranks[function]));
                    if node == program.functions[function].entry {
                        stale.extend(facts.functions[function].callers.iter().map(|it| ranks[it.function]));
                    }
                }
            }
        }
        liveness
    }

    /// The node's summary, from those of its successors and callees. `summary` is empty.
    fn summarise(
        &self,
        program: &Program,
        facts: &Facts,
        site: Site,
        effect: &Effect,
        mut summary: Summary,
    ) -> Summary {
        let step = site.step(program);
        let counter = counter(step);
        step.successors().for_each(|next| summary.join(&self.summaries[site.function][next]));
        let mut overwrite = |numbers: Range<usize>| {
            summary.reads.remove_range(numbers.clone());
            summary.keeps.remove_range(numbers);
        };
        if let Some(Var::Global(id)) = step.result().filter(|_| counter.is_none()) {
            overwrite(id.index()..id.index() + 1);
        }
        overwrite(effect.overwritten.clone());
        if let Step::Return(_) = step {
            summary.keeps.insert_range(..);
            self.own_cells(program, facts, site.function).for_each(|it| summary.keeps.remove_range(it));
        }
        let through = |&callee: &FunctionId| {
            let (call, mut both) =
                (&self.summaries[callee][program.functions[callee].entry], summary.clone());
            call.apply(&mut both.reads);
            both.keeps.intersect_with(&call.keeps);
            self.own_cells(program, facts, callee).for_each(|it| both.reads.remove_range(it));
            both
        };
        let joined = |mut a: Summary, b: Summary| {
            a.join(&b);
            a
        };
        let mut summary = facts.callees(site).iter().map(through).reduce(joined).unwrap_or(summary);
        summary.reads.union_with(&effect.read);
        step.for_each_read(|var| {
            if let Var::Global(id) = var
                && counter != Some(var)
            {
                summary.reads.insert(id.index());
            }
        });
        summary
    }

    /// The cells that exist just during a call of the function.
    fn own_cells(
        &self,
        program: &Program,
        facts: &Facts,
        function: FunctionId,
    ) -> impl Iterator<Item = Range<usize>> {
        let slots = program.functions[function].slots.indices().map(move |slot| Region::Slot(function, slot));
        slots.filter(|&it| facts.is_single(it)).map(|region| self.cells.numbers(region, 0..u64::MAX, true))
    }

    /// Whether the node lets the adversary pick what nothing will read, whatever the stack. A summary does not
    /// say what other coroutines read.
    pub(super) fn is_dead_choice(&self, program: &Program, facts: &Facts, site: Site) -> bool {
        let (Step::Do(op, next), []) = (site.step(program), &program.coroutines[..]) else { return false };
        let after = &self.summaries[site.function][*next];
        let is_dead = |it: Range<usize>| {
            !after.reads.contains_any_in_range(it.clone()) && !after.keeps.contains_any_in_range(it)
        };
        match op {
            Op::Choose(Var::Global(id), _) => is_dead(id.index()..id.index() + 1),
            Op::Havoc(..) => facts.writes(program, site).is_some_and(|access| {
                let declared = access.spans.iter().all(|span| declaration(program, span.region).is_some());
                declared
                    && !access.invalid
                    && !facts.leaks_function(program, site)
                    && self.cells.touched(&access).all(is_dead)
            }),
            _ => false,
        }
    }

    /// Returns the globals and cells that are live with one call stack, and adds the locals of each frame.
    fn along(
        &self,
        program: &Program,
        stack: &[(FunctionId, NodeId)],
        locals: &mut Vec<FixedBitSet>,
    ) -> FixedBitSet {
        let mut live = FixedBitSet::with_capacity(self.cells.count);
        if stack.first().is_some_and(|&(outermost, _)| program.roots().all(|root| root != outermost)) {
            // Its callers are not known, and may read anything.
            live.insert_range(..);
        }
        for (depth, &(function, node)) in stack.iter().enumerate() {
            let step = &program.functions[function].nodes[node].step;
            let (node, result) = match step {
                Step::Do(_, next) if depth + 1 < stack.len() => (*next, step.result()),
                _ => (node, None),
            };
            self.summaries.get(function).into_iter().for_each(|own| own[node].apply(&mut live));
            let mut own = FixedBitSet::with_capacity(program.functions[function].locals.len());
            own.extend(self.locals[function].get(node.index()).iter().map(|local| local.index()));
            match result {
                Some(Var::Global(id)) => live.remove(id.index()),
                Some(Var::Local(id)) => own.remove(id.index()),
                None => {}
            }
            locals.push(own);
        }
        live
    }

    /// What is live with these frames: the call stack of each coroutine, outermost frame first. Every frame of a stack
    /// but the last is at its call, and the last is about to execute its node. A stack that starts at no root stands for a
    /// call from anywhere.
    pub fn at(&self, program: &Program, stack: &[(FunctionId, NodeId)]) -> Live {
        let (mut live, mut locals) = (FixedBitSet::with_capacity(self.cells.count), Vec::new());
        program.stacks(stack).for_each(|own| live.union_with(&self.along(program, own, &mut locals)));
        if self.summaries.is_empty() {
            let mut all = Live::all(program, stack);
            all.frames.iter_mut().zip(locals).for_each(|(frame, locals)| frame.locals = locals);
            return all;
        }
        let frames = stack.iter().zip(locals).map(|(&(function, _), locals)| {
            let slots = program.functions[function].slots.indices();
            let slots = slots.map(|id| (id, self.cells.live_bytes(Region::Slot(function, id), &live)));
            LiveFrame { locals, slots: slots.filter(|it| !it.1.is_empty()).collect() }
        });
        let statics = program
            .statics
            .indices()
            .filter(|&id| !program.statics[id].read_only)
            .map(|id| (id, self.cells.live_bytes(Region::Static(id), &live)));
        let mut globals = FixedBitSet::with_capacity(program.globals.len());
        globals.extend(live.ones().take_while(|&number| number < program.globals.len()));
        Live { globals, statics: statics.filter(|it| !it.1.is_empty()).collect(), frames: frames.collect() }
    }
}

/// The global that the step just adds a local to. It is live before just if it is afterwards, so a clock that nothing
/// reads any more is dead.
fn counter(step: &Step) -> Option<Var> {
    let Step::Do(Op::Assign(var @ Var::Global(_), Expr::Binary(BinaryOp::Add, a, b)), _) = step else {
        return None;
    };
    matches!((&**a, &**b), (Expr::Var(read, _), Expr::Var(Var::Local(_), _)) if read == var).then_some(*var)
}

/// The locals that are live on arrival at each node.
fn live_locals(function: &Function, flow: &Flow) -> Lists<LocalId> {
    let mentions = Mentions::of(function, flow);
    let mut latest: IndexVec<NodeId, Option<LocalId>> = index_vec![None; function.nodes.len()];
    let mut pairs = Vec::new();
    for local in function.locals.indices() {
        mentions.walk_live_range(function, flow, local, |node| {
            let is_new = latest[node].replace(local) != Some(local);
            pairs.extend(is_new.then_some((node.index(), local)));
            is_new
        });
    }
    Lists::new(function.nodes.len(), pairs)
}
