//! The whole graph of symbolic states of a machine that tracks few values, if that is small.
//!
//! An analysis of all of it may show that no run takes some edges. They are then cut from the graph. That is sound just
//! for the edges that were analysed, so the graph is frozen.

use games::{Interrupt, NumberId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::effort::Effort;
use crate::execute::{Branching, Halt, Interpreter, Prophecy};
use crate::loop_nest::{Element, loop_nest};
use crate::state::{BlockGraph, Boundary, Edge, Return, SymbolicId, Target, UpdateId};
use crate::term::TermId;
use crate::tuning::EFFORT_PER_ANALYSED_STATE;

/// What an analysis needs of a symbolic state.
#[derive(Clone)]
pub(crate) struct Location {
    /// That of some edge into it, which has a definition for each of its symbols.
    pub(crate) entering: UpdateId,
    /// The bit on which it branches, if it does.
    pub(crate) condition: Option<TermId>,
    /// Whether it branches on a wider term. It then has just the edge on which that is not known.
    asks_for_number: bool,
    /// Whether it branches on a coin or a listed draw.
    pub(crate) is_chance: bool,
    pub(crate) prophecy: Option<Prophecy>,
    /// By the answers.
    pub(crate) edges: Vec<Edge>,
    pub(crate) boundary: Option<Boundary>,
    /// For a call that descends along its first edge, the others.
    pub(crate) returns: Vec<Return>,
}

/// An edge, by its source and its answer.
pub(crate) type Branch = (SymbolicId, usize);

#[derive(Clone)]
pub(crate) struct Flow {
    pub(crate) start: Edge,
    pub(crate) locations: IndexMap<SymbolicId, Location, FxBuildHasher>,
    /// If present, analyses have shown that runs take just these edges.
    pub(crate) open: Option<FxHashSet<Branch>>,
    /// The states whose conditions those analyses have made full use of. A further one may take both branches.
    pub(crate) spent: FxHashSet<SymbolicId>,
}

impl Flow {
    /// None if there are more than `most` states, or if they take much longer to make than so many should.
    pub(crate) fn of(graph: &mut BlockGraph, most: usize, interrupt: &Interrupt) -> Option<Self> {
        loop {
            let flow = Self::explore(
                graph,
                (most, graph.machine.effort() + most as Effort * EFFORT_PER_ANALYSED_STATE),
                interrupt,
            );
            let Interpreter { precision, feedback, .. } = &mut graph.machine.interpreter;
            if !precision.adapt(feedback) {
                return flow;
            }
            graph.forget_edges();
        }
    }

    /// The same for a machine that tracks values, and may have guessed wrongly what is dead. None beyond that effort.
    pub(crate) fn with_values(graph: &mut BlockGraph, most: Effort, interrupt: &Interrupt) -> Option<Self> {
        loop {
            let flow = Self::explore(graph, (usize::MAX, most), interrupt);
            let Interpreter { precision, feedback, .. } = &mut graph.machine.interpreter;
            if !precision.meet_demands(feedback) {
                return flow;
            }
            graph.forget_edges();
        }
    }

    fn explore(
        graph: &mut BlockGraph,
        (most, effort): (usize, Effort),
        interrupt: &Interrupt,
    ) -> Option<Self> {
        let mut flow = Self {
            start: graph.start(),
            locations: IndexMap::default(),
            open: None,
            spent: FxHashSet::default(),
        };
        let mut open = vec![flow.start];
        // For each state into which calls descend, those calls and its exits.
        let mut entries = FxHashMap::<SymbolicId, [Vec<SymbolicId>; 2]>::default();
        while let Some(edge) = open.pop() {
            let Target::State(symbolic) = edge.target else { continue };
            if !flow.locations.contains_key(&symbolic) {
                (flow.locations.len() < most
                    && graph.machine.effort() <= effort
                    && !graph.machine.interpreter.has_wrong_guess()
                    && !interrupt.is_raised())
                .then_some(())?;
                let location = Location::of(graph, symbolic, edge.update);
                open.extend(&location.edges);
                let boundary = location.boundary;
                flow.locations.insert(symbolic, location);
                match boundary {
                    Some(Boundary::Call(Edge { target: Target::State(entry), .. })) => {
                        let [calls, exits] = entries.entry(entry).or_default();
                        calls.push(symbolic);
                        open.extend(exits.iter().map(|&exit| flow.add_return(graph, symbolic, exit)));
                    }
                    Some(Boundary::Exit(entry)) => {
                        let [calls, exits] = entries.entry(entry).or_default();
                        exits.push(symbolic);
                        open.extend(calls.iter().map(|&call| flow.add_return(graph, call, symbolic)));
                    }
                    _ => {}
                }
            }
        }
        Some(flow)
    }

    fn add_return(&mut self, graph: &mut BlockGraph, call: SymbolicId, exit: SymbolicId) -> Edge {
        let returning = graph.machine.returning(call, exit, self.locations[&exit].entering);
        let (edge, location) = (returning.edge, &mut self.locations[&call]);
        location.edges.push(edge);
        location.returns.push(returning);
        edge
    }

    /// A call that descends, if there is one. No path is then a whole run, so the flow can show what no run does, but gives no game.
    pub(crate) fn recursion(&self) -> Option<SymbolicId> {
        self.locations.iter().find(|it| it.1.boundary.is_some()).map(|it| *it.0)
    }

    /// Each after its answer.
    pub(crate) fn open_edges(&self, symbolic: SymbolicId) -> impl Iterator<Item = (usize, Edge)> {
        let edges = self.locations[&symbolic].edges.iter().copied().enumerate();
        edges.filter(move |&(answer, _)| self.open.as_ref().is_none_or(|it| it.contains(&(symbolic, answer))))
    }

    pub(crate) fn loop_nest(&self) -> Vec<Element<SymbolicId>> {
        let Target::State(entry) = self.start.target else { return vec![] };
        let successors = |symbolic| {
            let targets = self.open_edges(symbolic).map(|(_, edge)| edge.target);
            targets.filter_map(|target| if let Target::State(next) = target { Some(next) } else { None })
        };
        loop_nest(&Vec::from_iter(self.locations.keys().copied()), entry, &successors)
    }

    /// Freezes the graph with just the open edges that `may_be_taken`.
    pub(crate) fn freeze(&self, graph: &mut BlockGraph, may_be_taken: impl Fn(Branch) -> bool) {
        assert!(self.recursion().is_none(), "the paths of a game are whole runs");
        // No run gets to such an edge, so it may lead anywhere.
        let dead_end = Edge {
            target: Target::Halt(Halt::Miss),
            reward: NumberId::ZERO,
            marks: 0,
            update: UpdateId::NONE,
        };
        graph.freeze(self.locations.iter().filter_map(|(&symbolic, location)| {
            let mut edges = self.open_edges(symbolic).filter(|it| may_be_taken((symbolic, it.0)));
            match (edges.next(), edges.next()) {
                (None, _) => Some((symbolic, dead_end)),
                (Some((_, edge)), None) if location.condition.is_some() || location.asks_for_number => {
                    Some((symbolic, edge))
                }
                _ => None,
            }
        }));
    }
}

impl Location {
    fn of(graph: &mut BlockGraph, symbolic: SymbolicId, entering: UpdateId) -> Self {
        let (boundary, branching) = (graph.machine.boundary(symbolic), graph.branching(symbolic));
        let asked = if let Branching::On(term) = branching { Some(term) } else { None };
        let condition = asked.filter(|&term| graph.machine.interpreter.terms.width(term) == 1);
        let mut listed =
            |count| (0..count).map(|answer| graph.listed_edge(symbolic, answer, count)).collect();
        let edges = match branching {
            _ if let Some(Boundary::Call(descending)) = boundary => vec![descending],
            _ if boundary.is_some() => vec![],
            Branching::Coin(_) => listed(2),
            Branching::Uniform(count) | Branching::Ndet(count) => listed(count),
            _ if condition.is_some() => [0, 1].map(|answer| graph.edge(symbolic, Some(answer))).into(),
            Branching::On(_) | Branching::None => vec![graph.edge(symbolic, None)],
        };
        let prophecy = graph.machine.prophecy(symbolic);
        let is_chance = matches!(branching, Branching::Coin(_) | Branching::Uniform(_));
        Self {
            entering,
            condition,
            asks_for_number: asked != condition,
            is_chance,
            prophecy,
            edges,
            boundary,
            returns: vec![],
        }
    }
}
