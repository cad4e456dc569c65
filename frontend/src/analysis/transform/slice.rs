//! Slicing to the cone of influence, after Weiser, as marking over data and control dependences.
//!
//! What a run shows is how it stops, what it earns, and whether it stops at all. So the marking starts from
//! each stop, reward, mark, observation and check, each recursion, and the header of each loop that is not proved to end. A branch that
//! stays unmarked then leads to its immediate postdominator after finitely many unmarked nodes, and becomes a
//! jump there. Marked nodes keep their order, so no choice moves across a coin.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::bytes::ByteSet;
use crate::analysis::flow::{Flow, Lists, reverse_postorder};
use crate::analysis::ssa::{Source, VersionId};
use crate::analysis::values::{Facts, Region, Site, Span};
use crate::cfg::{Base, Callee, Expr, FunctionId, GlobalId, NodeId, Op, Program, SlotId, Step, Var};

/// How often a region's relevant bytes may grow before copies into it are no longer followed byte by byte.
const MOST_GROWTHS: u32 = 256;

/// Something that may influence what a run shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    /// The branches that decide whether control comes to the node.
    Arrival(Site),
    /// The node, and the arrival at it.
    Node(Site),
    /// The node, and each call of its function, whether or not the call's result is needed.
    Effect(Site),
    /// Each call of the function.
    Calls(FunctionId),
    /// The value that a call sets.
    CallResult(Site),
    /// The argument of a call that is at this position.
    Argument(Site, usize),
    /// The value that the function returns.
    Returned(FunctionId),
    Version(FunctionId, VersionId),
    Global(GlobalId),
    /// The address of a slot, and so when its life ends.
    Address(FunctionId, SlotId),
}

/// Removes all that is not needed, and sets each object's relevant bytes. `facts` must be fresh.
pub(in crate::analysis) fn slice(program: &mut Program, facts: &Facts) {
    let mut marker = Marker::new(program, facts);
    marker.run();
    let Marker { needed, mut relevant, control, .. } = marker;
    for site in facts.sites() {
        let step = &mut program.functions[site.function].nodes[site.node].step;
        match step {
            Step::Do(op, _) if !needed.contains(&Need::Node(site)) => *op = Op::Skip,
            Step::Branch(..) if !needed.contains(&Need::Node(site)) => {
                *step = Step::Do(Op::Skip, control[site.function].postdominators.dominator(site.node));
            }
            Step::Do(Op::Call { result, arguments, .. }, _) => {
                result.take_if(|_| !needed.contains(&Need::CallResult(site)));
                for (index, argument) in arguments.iter_mut().enumerate() {
                    if !needed.contains(&Need::Argument(site, index)) {
                        *argument = Expr::Const(0, argument.width());
                    }
                }
            }
            Step::Return(value) => drop(value.take_if(|_| !needed.contains(&Need::Returned(site.function)))),
            _ => {}
        }
    }
    let mut bytes = |region| relevant.remove(&region).unwrap_or_default().0.into_ranges();
    for (id, object) in program.statics.iter_mut_enumerated() {
        object.object.relevant = bytes(Region::Static(id));
    }
    for (owner, function) in program.functions.iter_mut_enumerated() {
        function
            .slots
            .iter_mut_enumerated()
            .for_each(|(id, slot)| slot.relevant = bytes(Region::Slot(owner, id)));
    }
}

/// The headers of the function's loops that may not end.
pub(super) fn endless_headers(program: &Program, facts: &Facts, function: FunctionId) -> Vec<NodeId> {
    let (own, nodes) = (&facts.functions[function], &program.functions[function].nodes);
    // A model's loops end, as those of the function that it models do, unless the program has a say.
    let is_model = facts.calls.within_library[function];
    let ends = |node: NodeId| {
        nodes[node].tag.ends
            || is_model && own.loops.contains_key(&node)
            || facts.ends(program, Site { function, node })
    };
    own.flow.order.iter().copied().filter(|&it| own.flow.is_header(it) && !ends(it)).collect()
}

/// The control dependences of a function.
struct Control {
    /// The reversed graph, whose root is one more node, at which all runs of the function end.
    postdominators: Flow,
    branches: Lists<NodeId>,
    /// The headers of the loops that may not end.
    endless: Vec<NodeId>,
}

impl Control {
    fn of(program: &Program, facts: &Facts, function: FunctionId) -> Self {
        let (flow, nodes) = (&facts.functions[function].flow, &program.functions[function].nodes);
        let endless = endless_headers(program, facts, function);

        let root = nodes.next_idx();
        let mut ends: Vec<NodeId> = flow.order.clone();
        ends.retain(|&node| nodes[node].step.successors().next().is_none());
        let sources =
            |ends: &'_ [NodeId], node| if node == root { ends } else { flow.predecessors(node) }.to_vec();
        let mut leaves: IndexVec<NodeId, bool> = index_vec![false; nodes.len() + 1];
        reverse_postorder(leaves.len(), root, |node| sources(&ends, node).into_iter())
            .into_iter()
            .for_each(|it| leaves[it] = true);
        ends.extend(endless.iter().filter(|&&header| !leaves[header]));
        let postdominators = Flow::new(leaves.len(), root, |node| sources(&ends, node).into_iter());
        Self { branches: postdominators.frontiers(), postdominators, endless }
    }
}

/// A node that may write to a region.
struct Writer {
    site: Site,
    span: Span,
    /// Where the bytes come from, if it is a copy.
    sources: Vec<Span>,
}

struct Marker<'a> {
    program: &'a Program,
    facts: &'a Facts,
    control: IndexVec<FunctionId, Control>,
    /// What a need entails, where that cannot be read off the node.
    entailed: FxHashMap<Need, Vec<Need>>,
    writers: FxHashMap<Region, Vec<Writer>>,
    needed: FxHashSet<Need>,
    /// With how often each set has grown.
    relevant: FxHashMap<Region, (ByteSet, u32)>,
    pending: Vec<Need>,
    pending_bytes: Vec<(Region, Range<u64>)>,
}

impl<'a> Marker<'a> {
    fn new(program: &'a Program, facts: &'a Facts) -> Self {
        let mut marker = Self {
            program,
            facts,
            control: program.functions.indices().map(|id| Control::of(program, facts, id)).collect(),
            entailed: FxHashMap::default(),
            writers: FxHashMap::default(),
            needed: FxHashSet::default(),
            relevant: FxHashMap::default(),
            pending: Vec::new(),
            pending_bytes: Vec::new(),
        };
        facts.sites().for_each(|site| marker.visit(site));
        for (function, control) in marker.control.iter_enumerated() {
            marker.pending.extend(control.endless.iter().map(|&node| Need::Arrival(Site { function, node })));
            if facts.calls.recursive[function] || !control.endless.is_empty() {
                marker.pending.push(Need::Calls(function));
            }
        }
        marker
    }

    fn entail(&mut self, cause: Need, need: Need) {
        self.entailed.entry(cause).or_default().push(need);
    }

    /// Notes whether the node is needed from the start, or else what would make it so.
    fn visit(&mut self, site: Site) {
        let (program, facts) = (self.program, self.facts);
        let step = site.step(program);
        let is_call = matches!(step, Step::Do(Op::Call { .. }, _));
        if let Some(Var::Global(id)) = step.result() {
            self.entail(Need::Global(id), Need::Effect(site));
            if is_call {
                self.entail(Need::Global(id), Need::CallResult(site));
            }
        }
        if let Some(access) = facts.writes(program, site) {
            let is_copy = matches!(step, Step::Do(Op::Copy { .. }, _));
            let sources = facts.reads(program, site).filter(|_| is_copy).unwrap_or_default().spans;
            for span in access.spans {
                self.writers.entry(span.region).or_default().push(Writer {
                    site,
                    span,
                    sources: sources.clone(),
                });
            }
        }
        match step {
            Step::Stop(_)
            | Step::Do(Op::Earn(_) | Op::Mark(_) | Op::Check(_) | Op::Observe(..) | Op::Reward(..), _) => {
                self.pending.push(Need::Effect(site));
            }
            Step::Return(_) => {
                self.pending.push(Need::Node(site));
                for &version in facts.functions[site.function].ssa.reads(site.node) {
                    self.entail(Need::Returned(site.function), Need::Version(site.function, version));
                }
                step.for_each_read(|var| {
                    if let Var::Global(id) = var {
                        self.entail(Need::Returned(site.function), Need::Global(id));
                    }
                });
            }
            Step::Do(Op::Expire(slot), _) => {
                self.entail(Need::Address(site.function, *slot), Need::Node(site))
            }
            Step::Do(Op::Havoc(..), _) if facts.leaks_function(program, site) => {
                self.pending.push(Need::Effect(site))
            }
            Step::Do(Op::Free(address), _) => {
                for region in facts.evaluate(site, address).regions() {
                    if let Region::Allocated(function, node) = region {
                        self.entail(Need::Node(Site { function, node }), Need::Effect(site));
                    }
                }
            }
            Step::Do(Op::Call { .. }, _) if facts.is_reached(site) && facts.callees(site).is_empty() => {
                self.pending.push(Need::Effect(site));
            }
            _ => {}
        }
    }

    fn run(&mut self) {
        loop {
            if let Some(need) = self.pending.pop() {
                if self.needed.insert(need) {
                    self.pending.extend(self.entailed.remove(&need).unwrap_or_default());
                    self.follow(need);
                }
            } else if let Some((region, bytes)) = self.pending_bytes.pop() {
                self.follow_bytes(region, bytes);
            } else {
                return;
            }
        }
    }

    fn follow(&mut self, need: Need) {
        let facts = self.facts;
        match need {
            Need::Arrival(site) => {
                // A header that stands for the end of an endless run controls nodes too, though it is no branch.
                for &node in self.control[site.function].branches.get(site.node.index()) {
                    let is_branch = matches!(site.at(node).step(self.program), Step::Branch(..));
                    self.pending.push(if is_branch { Need::Node } else { Need::Arrival }(site.at(node)));
                }
            }
            Need::Node(site) => self.follow_node(site),
            Need::Effect(site) => self.pending.extend([Need::Node(site), Need::Calls(site.function)]),
            Need::Calls(function) => {
                self.pending.extend(facts.functions[function].callers.iter().map(|&it| Need::Effect(it)));
            }
            Need::CallResult(site) => {
                self.pending.extend(facts.callees(site).iter().map(|&it| Need::Returned(it)))
            }
            Need::Argument(site, index) => {
                if let Step::Do(Op::Call { arguments, .. }, _) = site.step(self.program) {
                    arguments.get(index).into_iter().for_each(|argument| self.need_value(site, argument));
                }
            }
            Need::Version(function, version) => match &facts.functions[function].ssa.versions[version].source
            {
                Source::Entry => {}
                Source::Result(node) => {
                    let site = Site { function, node: *node };
                    self.pending.push(Need::Node(site));
                    self.pending.extend((!facts.callees(site).is_empty()).then_some(Need::CallResult(site)));
                }
                Source::Merge(_, arguments) => {
                    self.pending.extend(arguments.iter().map(|&(_, it)| Need::Version(function, it)));
                }
            },
            Need::Returned(_) | Need::Global(_) | Need::Address(..) => {}
        }
    }

    fn follow_node(&mut self, site: Site) {
        let (program, facts) = (self.program, self.facts);
        self.pending.push(Need::Arrival(site));
        match site.step(program) {
            Step::Return(_) => {}
            Step::Do(Op::Call { callee, .. }, _) => {
                if let Callee::Pointer(address) = callee {
                    self.need_value(site, address);
                }
                for &callee in facts.callees(site) {
                    for (index, parameter) in program.functions[callee].parameters.iter().enumerate() {
                        let parameter = Need::Version(callee, VersionId::new(parameter.index()));
                        if self.needed.contains(&parameter) {
                            self.pending.push(Need::Argument(site, index));
                        } else {
                            self.entail(parameter, Need::Argument(site, index));
                        }
                    }
                }
            }
            step => {
                step.for_each_operand(|operand| self.need_value(site, operand));
                if !matches!(step, Step::Do(Op::Copy { .. }, _)) {
                    for span in facts.reads(program, site).unwrap_or_default().spans {
                        self.pending_bytes.extend(span.ranges().map(|bytes| (span.region, bytes)));
                    }
                }
            }
        }
    }

    fn need_value(&mut self, site: Site, expr: &Expr) {
        let ssa = &self.facts.functions[site.function].ssa;
        expr.for_each_leaf(&mut |leaf| {
            self.pending.push(match *leaf {
                Expr::Var(Var::Global(id), _) => Need::Global(id),
                Expr::Var(Var::Local(id), _) => Need::Version(site.function, ssa.read(site.node, id)),
                Expr::Address(Base::Slot(id), _) => Need::Address(site.function, id),
                _ => return,
            });
        });
    }

    fn follow_bytes(&mut self, region: Region, bytes: Range<u64>) {
        let (relevant, growths) = self.relevant.entry(region).or_default();
        if !relevant.insert(bytes.clone()) {
            return;
        }
        *growths += 1;
        for Writer { site, span, sources } in self.writers.get(&region).into_iter().flatten() {
            // Where in the write the bytes are, over all its starts.
            let mut within = ByteSet::default();
            for (first, slack) in span.starts() {
                within.insert(
                    bytes.start.saturating_sub(first + slack)..bytes.end.saturating_sub(first).min(span.size),
                );
            }
            for part in within.into_ranges() {
                let is_own = matches!(region, Region::Slot(owner, _) if owner == site.function);
                self.pending.push(if is_own { Need::Node(*site) } else { Need::Effect(*site) });
                let part = if *growths > MOST_GROWTHS { 0..span.size } else { part };
                for source in sources {
                    self.pending_bytes.extend(source.part(part.clone()).map(|bytes| (source.region, bytes)));
                }
            }
        }
    }
}
