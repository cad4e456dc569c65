//! The graph of shapes: the CFG, unfolded by the values that the machine tracks.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::{Edge, Machine, Prompt, Scalars, ShapeId, Target, UpdateId};
use crate::term::TermId;

/// An edge into a shape that has symbols.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) source: ShapeId,
    pub(crate) answer: Option<u64>,
    pub(crate) update: UpdateId,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    prompt: Option<Prompt>,
    /// Where its edges start in `Unfolding::listed`, once they are there.
    first_edge: Option<u32>,
}

/// The edges that have been asked for. Each is run once.
pub(crate) struct Unfolding<'a> {
    pub(crate) machine: Machine<'a>,
    start: Option<Edge>,
    entries: IndexVec<ShapeId, Entry>,
    /// For each shape that waits for a choice, an edge for every answer.
    listed: Vec<Edge>,
    answered: FxHashMap<(ShapeId, Option<u64>), Edge>,
    arrivals: FxHashMap<ShapeId, Vec<Arrival>>,
    /// The ends of the edges that just forget, which are among the arrivals.
    forgetting: FxHashSet<(ShapeId, ShapeId)>,
}

impl<'a> Unfolding<'a> {
    pub(crate) fn new(machine: Machine<'a>) -> Self {
        let (answered, arrivals, forgetting) = Default::default();
        Self {
            machine,
            start: None,
            entries: IndexVec::new(),
            listed: vec![],
            answered,
            arrivals,
            forgetting,
        }
    }

    /// Drops every edge, after a change of the machine's policy. Shapes keep their numbers and meaning.
    pub(crate) fn forget_edges(&mut self) {
        self.start = None;
        self.entries.clear();
        self.listed.clear();
        self.answered.clear();
        self.arrivals.clear();
        self.forgetting.clear();
    }

    fn entry(&mut self, shape: ShapeId) -> &mut Entry {
        if self.entries.len() <= shape.index() {
            self.entries.resize(shape.index() + 1, Entry::default());
        }
        &mut self.entries[shape]
    }

    pub(crate) fn prompt(&mut self, shape: ShapeId) -> Prompt {
        let prompt = self.entry(shape).prompt.unwrap_or_else(|| self.machine.prompt(shape));
        *self.entry(shape).prompt.insert(prompt)
    }

    /// The term whose value `shape` waits for, if a state can know it.
    pub(crate) fn question(&mut self, shape: ShapeId) -> Option<TermId> {
        match self.prompt(shape) {
            Prompt::Question(term) if !self.machine.terms.facts(term).has_fresh => Some(term),
            _ => None,
        }
    }

    pub(crate) fn start(&mut self) -> Edge {
        *self.start.get_or_insert_with(|| self.machine.start().0)
    }

    /// The edge for an answer to a prompt that has `count` of them.
    pub(crate) fn listed_edge(&mut self, shape: ShapeId, answer: u32, count: u32) -> Edge {
        let first = self.entry(shape).first_edge.unwrap_or_else(|| {
            let first = self.listed.len() as u32;
            for answer in 0..count {
                let edge = self.run(shape, Some(answer.into()));
                self.listed.push(edge);
            }
            self.entries[shape].first_edge = Some(first);
            first
        });
        self.listed[(first + answer) as usize]
    }

    /// The edge for any other answer, or for none.
    pub(crate) fn edge(&mut self, shape: ShapeId, answer: Option<u64>) -> Edge {
        if let Some(&edge) = self.answered.get(&(shape, answer)) {
            return edge;
        }
        let edge = self.run(shape, answer);
        self.answered.insert((shape, answer), edge);
        edge
    }

    /// The edge that takes no step but forgets the values of `scalars`, with its target, if that is another.
    pub(crate) fn forgetting(&mut self, source: ShapeId, scalars: &Scalars) -> Option<(ShapeId, Edge)> {
        let (target, edge) = self.machine.forget(source, scalars);
        if target == source {
            return None;
        }
        let arrival = Arrival { source, answer: None, update: edge.update };
        if self.forgetting.insert((source, target)) {
            self.arrivals.entry(target).or_default().push(arrival);
        }
        Some((target, edge))
    }

    fn run(&mut self, source: ShapeId, answer: Option<u64>) -> Edge {
        let (edge, prompt) = self.machine.resume(source, answer);
        if let Target::Shape(target) = edge.target {
            if prompt.is_some() {
                self.entry(target).prompt = prompt;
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

    /// The edges so far into a shape that has symbols, but for the one from the program's start.
    pub(crate) fn arrivals(&self, shape: ShapeId) -> &[Arrival] {
        self.arrivals.get(&shape).map_or(&[], Vec::as_slice)
    }

    /// The updates of all edges so far into a shape that has symbols.
    pub(crate) fn updates_into(&self, shape: ShapeId) -> impl Iterator<Item = UpdateId> {
        let start = self.start.filter(|edge| edge.target == Target::Shape(shape));
        self.arrivals(shape).iter().map(|arrival| arrival.update).chain(start.map(|edge| edge.update))
    }

    pub(crate) fn known_prompt(&self, shape: ShapeId) -> Option<Prompt> {
        self.entries.get(shape)?.prompt
    }

    /// Every edge so far, in order, each after its source and its answer. The start is no shape.
    pub(crate) fn edges(&self) -> Vec<(Option<ShapeId>, Option<u64>, Edge)> {
        let mut edges: Vec<_> =
            self.answered.iter().map(|(&(shape, answer), &edge)| (Some(shape), answer, edge)).collect();
        edges.extend(self.start.map(|edge| (None, None, edge)));
        for (shape, entry) in self.entries.iter_enumerated() {
            let count = match entry.prompt {
                Some(Prompt::Coin(_)) => 2,
                Some(Prompt::Uniform(count) | Prompt::Ndet(count)) => count,
                _ => 0,
            };
            let listed =
                entry.first_edge.map_or(&[][..], |first| &self.listed[first as usize..][..count as usize]);
            edges.extend((0..).zip(listed).map(|(answer, &edge)| (Some(shape), Some(answer), edge)));
        }
        edges.sort_unstable_by_key(|&(source, answer, _)| (source, answer));
        edges
    }
}
