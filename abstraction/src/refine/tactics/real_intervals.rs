//! No term stands for floating-point arithmetic. So where the adversary picks such a value, a further member lists
//! intervals of it, and splits those after which some result is not known.

use std::collections::BTreeSet;

use frontend::cfg::Rounding;
use games::Interrupt;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Visitable, Walker};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::execute::{Cause, Halt, RealInterval, first_unmodelled};
use crate::state::{BlockGraph, Edge, Scalars, SymbolicId, Target};
use crate::term::SiteId;
use crate::tuning::{MOST_REAL_INTERVALS, PARTS_OF_INTERVAL};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "real-intervals",
    summary: "take turns with a game in which the adversary picks a floating-point value by ever narrower intervals",
    make: |_| Box::<RealIntervals>::default(),
};

#[derive(Default)]
struct RealIntervals {
    has_member: bool,
}

/// The intervals of one pick, once the open ones have been split.
struct Split {
    site: SiteId,
    intervals: Vec<RealInterval>,
    added: usize,
}

impl<'a> Tactic<'a> for RealIntervals {
    fn refine(&mut self, round: &mut Round) {
        if !round.member.comes_from(&ENTRY) {
            return;
        }
        let graph = &mut round.member.builder.space.graph;
        let open = open_intervals(graph);
        let all = graph.machine.interpreter.precision.real_intervals.iter().flatten();
        let split = |(site, intervals): (&SiteId, &Vec<RealInterval>)| {
            let is_open = |index| open.get(site).is_some_and(|it| it.contains(&index));
            let count = |index| if is_open(index) { PARTS_OF_INTERVAL } else { 1 };
            let finer = Vec::from_iter((0..).zip(intervals).flat_map(|(index, it)| parts(it, count(index))));
            Split { site: *site, added: finer.len() - intervals.len(), intervals: finer }
        };
        // While one pick leaves a test open, all intervals of another seem to. So the pick with the fewest goes first.
        let growing = all.map(split).filter(|it| it.added > 0);
        let Some(Split { site, intervals, .. }) = growing.min_by_key(|it| (it.added, it.site)) else {
            return;
        };
        round.gives_up |= intervals.len() > MOST_REAL_INTERVALS;
        if !round.gives_up {
            graph
                .machine
                .interpreter
                .precision
                .real_intervals
                .get_or_insert_default()
                .insert(site, intervals);
            round.member.builder.forget_edges();
            round.learned = true;
        }
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        let interpreter = &first.builder.machine().interpreter;
        // A target that may skip a rounding leaves results open even for a single value.
        let is_strict = interpreter.program.architecture.rounding == Rounding::Strict;
        if self.has_member
            || !is_strict
            || !interpreter.feedback.has_real_choice
            || !interpreter.has_met(&Cause::Float)
        {
            return None;
        }
        self.has_member = true;
        Some(first.sibling(settings, Scalars::default(), |precision| {
            precision.real_intervals = Some(FxHashMap::default())
        }))
    }
}

fn parts(interval: &RealInterval, count: u64) -> impl Iterator<Item = RealInterval> + use<> {
    let (first, last) = interval.clone().into_inner();
    let length = (last - first) / count + 1;
    (0..count)
        .map_while(move |part| first.checked_add(part * length).filter(|&it| it <= last))
        .map(move |start| start..=last.min(start.saturating_add(length - 1)))
}

/// For each step that picks, the answers after which an edge so far meets something that is not modelled.
fn open_intervals(graph: &mut BlockGraph) -> FxHashMap<SiteId, BTreeSet<u64>> {
    let (edges, mut sources) = (graph.edges(), DiGraphMap::<SymbolicId, ()>::new());
    let is_open = |edge: &Edge| match edge.target {
        Target::Halt(halt) => matches!(halt, Halt::Unmodelled(_)),
        Target::State(target) => graph
            .unmodelled_branching(target)
            .or(first_unmodelled(&graph.machine.update(edge.update).fresh))
            .is_some(),
    };
    let mut starts = vec![];
    for (source, edge) in edges.iter().filter_map(|(source, _, edge)| Some(((*source)?, edge))) {
        starts.extend(is_open(edge).then(|| sources.add_node(source)));
        if let Target::State(target) = edge.target {
            sources.add_edge(target, source, ());
        }
    }
    let before = FxHashSet::from_iter(Dfs::from_parts(starts, sources.visit_map()).iter(&sources));
    let leads_on =
        |edge: &Edge| is_open(edge) || matches!(edge.target, Target::State(it) if before.contains(&it));
    let taken = Vec::from_iter(edges.iter().filter(|it| leads_on(&it.2)).filter_map(|it| it.0.zip(it.1)));
    let mut open = FxHashMap::<SiteId, BTreeSet<u64>>::default();
    for own in taken.chunk_by(|a, b| a.0 == b.0) {
        graph.machine.load(own[0].0);
        open.entry(graph.machine.interpreter.site()).or_default().extend(own.iter().map(|it| it.1));
    }
    open
}
