//! The whole graph of symbolic states of a machine that tracks few values, if that is small.

use frontend::cfg::Kind;
use games::Interrupt;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::case::Reading;
use crate::execute::{Branching, Interpreter};
use crate::state::{BlockGraph, Edge, Machine, SymbolicId, Target, UpdateId};
use crate::term::{Symbol, TermId};
use crate::tuning::{MOST_ANALYSED_STATES, MOST_VARIABLES, NARROW_VARIABLE};

/// What the analysis needs of a symbolic state.
pub(super) struct Location {
    /// Its first symbols, which are the variables of its polyhedra.
    pub(super) symbols: Vec<Reading>,
    /// For each of those, the name of the program's variable that holds it.
    pub(super) names: Vec<Option<String>>,
    /// The bit on which it branches, if it does.
    pub(super) condition: Option<TermId>,
    /// Whether it branches on a wider term. It then has just the edge on which that is not known.
    pub(super) asks_for_number: bool,
    /// By the answers.
    pub(super) edges: Vec<Edge>,
}

pub(super) struct Flow {
    pub(super) start: Edge,
    pub(super) locations: IndexMap<SymbolicId, Location, FxBuildHasher>,
}

impl Flow {
    /// None if there are too many states.
    pub(super) fn of(graph: &mut BlockGraph, interrupt: &Interrupt) -> Option<Self> {
        loop {
            let flow = Self::explore(graph, interrupt)?;
            let Interpreter { precision, feedback, .. } = &mut graph.machine.interpreter;
            let before = precision.wide_allocations.len();
            precision.wide_allocations.extend(feedback.wide_allocations.drain());
            if precision.wide_allocations.len() == before {
                return Some(flow);
            }
            graph.forget_edges();
        }
    }

    fn explore(graph: &mut BlockGraph, interrupt: &Interrupt) -> Option<Self> {
        let mut flow = Self { start: graph.start(), locations: IndexMap::default() };
        let mut open = vec![flow.start];
        while let Some(edge) = open.pop() {
            let Target::State(symbolic) = edge.target else { continue };
            if !flow.locations.contains_key(&symbolic) {
                (flow.locations.len() < MOST_ANALYSED_STATES && !interrupt.is_raised()).then_some(())?;
                let location = Location::of(graph, symbolic, edge.update);
                open.extend(&location.edges);
                flow.locations.insert(symbolic, location);
            }
        }
        Some(flow)
    }

    pub(super) fn successors(&self, symbolic: SymbolicId) -> impl Iterator<Item = SymbolicId> {
        let targets = self.locations[&symbolic].edges.iter().map(|edge| edge.target);
        targets.filter_map(|target| if let Target::State(next) = target { Some(next) } else { None })
    }
}

impl Location {
    /// `update` is that of any edge into the state.
    fn of(graph: &mut BlockGraph, symbolic: SymbolicId, update: UpdateId) -> Self {
        let (symbols, names) = variables(&mut graph.machine, symbolic, update).into_iter().unzip();
        let branching = graph.branching(symbolic);
        let asked = if let Branching::On(term) = branching { Some(term) } else { None };
        let condition = asked.filter(|&term| graph.machine.interpreter.terms.width(term) == 1);
        let mut listed =
            |count| (0..count).map(|answer| graph.listed_edge(symbolic, answer, count)).collect();
        let edges = match branching {
            Branching::Coin(_) => listed(2),
            Branching::Uniform(count) | Branching::Ndet(count) => listed(count),
            _ if condition.is_some() => [0, 1].map(|answer| graph.edge(symbolic, Some(answer))).into(),
            Branching::On(_) | Branching::None => vec![graph.edge(symbolic, None)],
        };
        Self { symbols, names, condition, asks_for_number: asked != condition, edges }
    }
}

/// A symbol is read as the integer variable that holds it is. Any other has a sign unless it is narrow.
fn variables(
    machine: &mut Machine,
    symbolic: SymbolicId,
    update: UpdateId,
) -> Vec<(Reading, Option<String>)> {
    let (definitions, holders) = (machine.update(update).definitions.clone(), machine.numbers(symbolic));
    let variable = |(index, definition)| {
        let width = machine.interpreter.terms.width(definition);
        let symbol = machine.interpreter.terms.symbol(Symbol::Old(index), width);
        let holder = holders.iter().find(|it| it.1 == symbol).map(|it| it.0);
        let integer = holder.map(|id| machine.variable(id)).filter(|it| it.kind == Kind::Integer);
        let is_signed = integer.map_or(width > NARROW_VARIABLE, |it| it.signed && width > 1);
        ((symbol, is_signed), holder.map(|id| machine.name(id)))
    };
    (0..).zip(definitions).take(MOST_VARIABLES).map(variable).collect()
}
