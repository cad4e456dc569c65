//! The graph of symbolic states: the CFG, unfolded by the values that the machine tracks.

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, Machine, Scalars, SymbolicId, Target, UpdateId};
use crate::execute::{Branching, UnmodelledId, first_unmodelled};
use crate::term::TermId;
use crate::tuning::LISTING_ALLOWANCE;

/// An edge into a symbolic state that has symbols.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) source: SymbolicId,
    pub(crate) answer: Option<u64>,
    pub(crate) update: UpdateId,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    branching: Option<Branching>,
    /// Where its edges start in `BlockGraph::listed`, once they are there.
    first_edge: Option<u32>,
}

/// The edges that have been asked for. Each is run once.
pub(crate) struct BlockGraph<'a> {
    pub(crate) machine: Machine<'a>,
    start: Option<Edge>,
    entries: IndexVec<SymbolicId, Entry>,
    /// For each symbolic state that waits for a choice, an edge for every answer.
    listed: Vec<Edge>,
    answered: FxHashMap<(SymbolicId, Option<u64>), Edge>,
    arrivals: FxHashMap<SymbolicId, Vec<Arrival>>,
    /// The ends of the edges that just forget, which are among the arrivals.
    forgetting: FxHashSet<(SymbolicId, SymbolicId)>,
    /// The states that branch on something which is not modelled and is made on the spot.
    unmodelled: FxHashMap<SymbolicId, UnmodelledId>,
    is_frozen: bool,
    /// If present, an edge that draws is [continued](super::draws). These are the last states that such edges pass.
    pub(crate) joined: Option<IndexSet<SymbolicId>>,
}

impl<'a> BlockGraph<'a> {
    pub(crate) fn new(machine: Machine<'a>) -> Self {
        let (answered, arrivals, forgetting, unmodelled) = Default::default();
        Self {
            machine,
            start: None,
            entries: IndexVec::new(),
            listed: vec![],
            answered,
            arrivals,
            forgetting,
            unmodelled,
            is_frozen: false,
            joined: None,
        }
    }

    /// Drops every edge, after a change of the precision. Symbolic states keep their numbers and meaning.
    pub(crate) fn forget_edges(&mut self) {
        self.start = None;
        self.entries.clear();
        self.listed.clear();
        self.answered.clear();
        self.arrivals.clear();
        self.forgetting.clear();
        self.is_frozen = false;
    }

    /// Makes each of the `settled` states go on along its edge, whatever it would branch on. That rests on how runs get
    /// there, so the graph must have all its edges. No state has a question from now on, and none forgets.
    pub(crate) fn freeze(&mut self, settled: impl Iterator<Item = (SymbolicId, Edge)>) {
        for (symbolic, edge) in settled {
            *self.entry(symbolic) = Entry { branching: Some(Branching::None), first_edge: None };
            self.answered.insert((symbolic, None), edge);
        }
        self.is_frozen = true;
    }

    fn entry(&mut self, symbolic: SymbolicId) -> &mut Entry {
        if self.entries.len() <= symbolic.index() {
            self.entries.resize(symbolic.index() + 1, Entry::default());
        }
        &mut self.entries[symbolic]
    }

    pub(crate) fn branching(&mut self, symbolic: SymbolicId) -> Branching {
        let branching = self.entry(symbolic).branching.unwrap_or_else(|| {
            let branching = self.machine.branching(symbolic);
            self.unmodelled
                .extend(first_unmodelled(&self.machine.interpreter.block.fresh).map(|id| (symbolic, id)));
            branching
        });
        *self.entry(symbolic).branching.insert(branching)
    }

    /// The *question* of `symbolic`: the term on which it branches, if an abstract state can know its value.
    pub(crate) fn question(&mut self, symbolic: SymbolicId) -> Option<TermId> {
        match self.branching(symbolic) {
            _ if self.is_frozen => None,
            Branching::On(term) if !self.machine.interpreter.terms.facts(term).has_fresh => Some(term),
            _ => None,
        }
    }

    pub(crate) fn start(&mut self) -> Edge {
        self.start.unwrap_or_else(|| {
            let edge = self.machine.start().0;
            let edge = self.continued(edge).unwrap_or(edge);
            *self.start.insert(edge)
        })
    }

    /// The edge for an answer to a choice that has `count` of them.
    pub(crate) fn listed_edge(&mut self, symbolic: SymbolicId, answer: u32, count: u32) -> Edge {
        let first = self.entry(symbolic).first_edge.unwrap_or_else(|| {
            let (first, most) = (self.listed.len() as u32, self.machine.effort() + LISTING_ALLOWANCE);
            for answer in 0..count {
                if self.machine.effort() > most {
                    self.machine.hurried.entry(symbolic).or_insert(answer.into());
                }
                let edge = self.run(symbolic, Some(answer.into()));
                self.listed.push(edge);
            }
            self.entries[symbolic].first_edge = Some(first);
            first
        });
        self.listed[(first + answer) as usize]
    }

    /// The edge for any other answer, or for none.
    pub(crate) fn edge(&mut self, symbolic: SymbolicId, answer: Option<u64>) -> Edge {
        if let Some(&edge) = self.answered.get(&(symbolic, answer)) {
            return edge;
        }
        let edge = self.run(symbolic, answer);
        self.answered.insert((symbolic, answer), edge);
        edge
    }

    /// The edge that takes no step but forgets the values of `scalars`, with its target, if that is another.
    pub(crate) fn forgetting(&mut self, source: SymbolicId, scalars: &Scalars) -> Option<(SymbolicId, Edge)> {
        let (target, edge) = self.machine.forget(source, scalars);
        if target == source || self.is_frozen {
            return None;
        }
        let arrival = Arrival { source, answer: None, update: edge.update };
        if self.forgetting.insert((source, target)) {
            self.arrivals.entry(target).or_default().push(arrival);
        }
        Some((target, edge))
    }

    fn run(&mut self, source: SymbolicId, answer: Option<u64>) -> Edge {
        assert!(!self.is_frozen, "a frozen graph has all its edges");
        let (edge, branching) = self.machine.resume(source, answer);
        let (edge, branching) = self.continued(edge).map_or((edge, branching), |it| (it, None));
        if let Target::State(target) = edge.target {
            if branching.is_some() {
                self.entry(target).branching = branching;
            }
            if edge.update != UpdateId::NONE {
                self.arrivals.entry(target).or_default().push(Arrival {
                    source,
                    answer,
                    update: edge.update,
                });
            }
        }
        edge
    }

    /// The edges so far into a symbolic state that has symbols, but for the one from the program's start.
    pub(crate) fn arrivals(&self, symbolic: SymbolicId) -> &[Arrival] {
        self.arrivals.get(&symbolic).map_or(&[], Vec::as_slice)
    }

    /// The updates of all edges so far into a symbolic state that has symbols.
    pub(crate) fn updates_into(&self, symbolic: SymbolicId) -> impl Iterator<Item = UpdateId> {
        let start = self.start.filter(|edge| edge.target == Target::State(symbolic));
        self.arrivals(symbolic).iter().map(|arrival| arrival.update).chain(start.map(|edge| edge.update))
    }

    pub(crate) fn unmodelled_branching(&self, symbolic: SymbolicId) -> Option<UnmodelledId> {
        self.unmodelled.get(&symbolic).copied()
    }

    pub(crate) fn known_branching(&self, symbolic: SymbolicId) -> Option<Branching> {
        self.entries.get(symbolic)?.branching
    }

    /// Every edge so far, in order, each after its source and its answer. The start is no symbolic state.
    pub(crate) fn edges(&self) -> Vec<(Option<SymbolicId>, Option<u64>, Edge)> {
        let mut edges: Vec<_> =
            self.answered.iter().map(|(&(symbolic, answer), &edge)| (Some(symbolic), answer, edge)).collect();
        edges.extend(self.start.map(|edge| (None, None, edge)));
        for (symbolic, entry) in self.entries.iter_enumerated() {
            let count = match entry.branching {
                Some(Branching::Coin(_)) => 2,
                Some(Branching::Uniform(count) | Branching::Ndet(count)) => count,
                _ => 0,
            };
            let listed =
                entry.first_edge.map_or(&[][..], |first| &self.listed[first as usize..][..count as usize]);
            edges.extend((0..).zip(listed).map(|(answer, &edge)| (Some(symbolic), Some(answer), edge)));
        }
        edges.sort_unstable_by_key(|&(source, answer, _)| (source, answer));
        edges
    }
}
