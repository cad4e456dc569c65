//! Packs of symbols that are analysed apart, as in Astrée. The cost of a polyhedron multiplies with each independent part
//! of it, and a cursor's bounds seldom depend on the number that a parser is computing.

use std::iter::repeat;

use frontend::cfg::BinaryOp;
use itertools::Itertools;
use petgraph::graphmap::{DiGraphMap, UnGraphMap};
use petgraph::visit::{Dfs, Visitable, Walker};
use rustc_hash::FxHashSet;

use crate::flow::{Branch, Flow};
use crate::state::{Edge, Machine, SymbolicId, Target};
use crate::term::{Term, TermId, Terms};

/// A state, or none for the start, with the index of one of its symbols or else a fresh symbol of one of its edges.
type Symbol = (Option<SymbolicId>, Result<usize, TermId>);

/// The symbols of some conditions that guard failures, and all that assignments and comparisons connect with them.
#[derive(Default)]
pub(super) struct Pack {
    symbols: FxHashSet<Symbol>,
    /// The branches to those failures.
    pub(super) failing: FxHashSet<Branch>,
}

impl Pack {
    pub(super) fn has(&self, state: SymbolicId, index: usize) -> bool {
        self.symbols.contains(&(Some(state), Ok(index)))
    }
}

/// The packs, the largest first. Each open branch on a condition that leads straight to an edge that `is_unwanted` is in one of them.
pub(super) fn packs(flow: &Flow, machine: &Machine, is_unwanted: impl Fn(&Edge) -> bool) -> Vec<Pack> {
    let connections = connections(flow, machine);
    let mut packs: Vec<Pack> = vec![];
    for (&state, location) in &flow.locations {
        let tested =
            location.condition.and_then(|it| symbols(&machine.interpreter.terms, Some(state), it).next());
        let failing =
            flow.open_edges(state).filter(|it| leads_to_failure(flow, &it.1, &is_unwanted)).map(|it| it.0);
        for (tested, answer) in tested.into_iter().cartesian_product(Vec::from_iter(failing)) {
            let place = packs.iter().position(|it| it.symbols.contains(&tested)).unwrap_or_else(|| {
                let symbols = Dfs::new(&connections, tested).iter(&connections).collect();
                packs.push(Pack { symbols, failing: FxHashSet::default() });
                packs.len() - 1
            });
            packs[place].failing.insert((state, answer));
        }
    }
    packs.sort_by_key(|it| std::cmp::Reverse(it.symbols.len()));
    packs
}

/// The pack of the prophecy, which has the indices that are compared with it.
pub(super) fn of_prophecy(flow: &Flow, machine: &Machine) -> Pack {
    let mut connections = connections(flow, machine);
    let indices = flow.locations.iter().filter_map(|(&state, it)| Some((state, it.prophecy?.index)));
    let own = indices.flat_map(|(state, it)| symbols(&machine.interpreter.terms, Some(state), it));
    let search = Dfs::from_parts(own.map(|it| connections.add_node(it)).collect(), connections.visit_map());
    Pack { symbols: search.iter(&connections).collect(), failing: FxHashSet::default() }
}

/// The symbols that some condition or return reads, in their own state or after being copied. The others just add to the cost.
pub(super) fn live(flow: &Flow, machine: &Machine) -> Pack {
    let (terms, mut sources) = (&machine.interpreter.terms, DiGraphMap::<_, ()>::new());
    for (state, target, definition) in definitions(flow, machine) {
        symbols(terms, state, definition).for_each(|source| _ = sources.add_edge(target, source, ()));
    }
    let conditions = flow.locations.iter().filter_map(|(&state, it)| Some((state, it.condition?)));
    let mut tested = Vec::from_iter(conditions.flat_map(|(state, it)| symbols(terms, Some(state), it)));
    for (&call, returning) in flow.locations.iter().flat_map(|(state, it)| repeat(state).zip(&it.returns)) {
        for (index, &value) in returning.values.iter().enumerate() {
            tested.extend(symbols(terms, Some(call), value).chain([(Some(returning.exit), Ok(index))]));
        }
    }
    let tested = tested.into_iter().map(|it| sources.add_node(it));
    let search = Dfs::from_parts(tested.collect(), sources.visit_map());
    Pack { symbols: search.iter(&sources).collect(), failing: FxHashSet::default() }
}

/// For each edge and each symbol of its target, the edge's source, that symbol, and its definition.
fn definitions(flow: &Flow, machine: &Machine) -> Vec<(Option<SymbolicId>, Symbol, TermId)> {
    let edges =
        flow.locations.iter().flat_map(|(&state, it)| it.edges.iter().map(move |edge| (Some(state), edge)));
    let mut all = vec![];
    for (state, edge) in edges.chain([(None, &flow.start)]) {
        let Target::State(target) = edge.target else { continue };
        let own = machine.update(edge.update).definitions.iter().enumerate();
        all.extend(own.map(|(index, &definition)| (state, (Some(target), Ok(index)), definition)));
    }
    all
}

fn connections(flow: &Flow, machine: &Machine) -> UnGraphMap<Symbol, ()> {
    let (terms, mut connections) = (&machine.interpreter.terms, UnGraphMap::new());
    for (&state, location) in &flow.locations {
        let tested =
            Vec::from_iter(location.condition.into_iter().flat_map(|it| symbols(terms, Some(state), it)));
        tested.iter().for_each(|&it| _ = connections.add_edge(tested[0], it, ()));
    }
    for (state, target, definition) in definitions(flow, machine) {
        let mut sources = terms.subterms(&[definition], |it| !is_arithmetic(terms, it));
        sources.retain(|&it| matches!(terms.get(it), Term::Symbol(_)));
        for source in sources.into_iter().flat_map(|it| symbols(terms, state, it)) {
            connections.add_edge(source, target, ());
        }
    }
    connections
}

fn symbols(terms: &Terms, state: Option<SymbolicId>, term: TermId) -> impl Iterator<Item = Symbol> {
    terms.symbols(&[term]).into_iter().map(move |it| (state, terms.old_index(it).ok_or(it)))
}

/// Whether the edge leads straight to one that `is_unwanted`.
fn leads_to_failure(flow: &Flow, edge: &Edge, is_unwanted: &impl Fn(&Edge) -> bool) -> bool {
    let path = std::iter::successors(Some(edge), |edge| match edge.target {
        Target::State(next) => flow.locations[&next].edges.iter().exactly_one().ok(),
        Target::Halt(_) => None,
    });
    path.take(flow.locations.len() + 1).any(is_unwanted)
}

/// Whether the term is a product, a quotient, an equation, or a step in reading a decimal or hexadecimal number. A cursor
/// is seldom computed so, and its pack leaves the operands out. That may cost precision, but never soundness.
fn is_arithmetic(terms: &Terms, term: TermId) -> bool {
    match *terms.get(term) {
        Term::Binary(BinaryOp::Eq | BinaryOp::Mul | BinaryOp::UDiv | BinaryOp::SDiv, ..) => true,
        Term::Sum(_, ref summands) => summands.len() > 1 && summands.iter().any(|it| matches!(it.1, 10 | 16)),
        _ => false,
    }
}
