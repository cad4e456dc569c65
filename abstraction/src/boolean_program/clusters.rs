//! How the terms that an edge's target observes follow from those that its source observes.
//!
//! Most are constants or copies. The others fall into clusters that share no symbol, old or fresh, so each
//! cluster can be decided alone, and once for all the edges that have it.

use index_vec::define_index_type;
use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::execute::Chooser;
use crate::state::{Machine, UpdateId};
use crate::term::TermId;

/// Trades an edge's precision for fewer models in ALL-SAT, until refinement stalls.
pub trait Approximation: Sync {
    /// Of `related` predicates that depend on one another, how many are decided together. Predicates on what
    /// the edge chooses or draws are always decided together, since anything else would be unsound.
    fn together(&self, related: usize) -> usize;
}

define_index_type! {
    pub(crate) struct ClusterId = u32;
}

/// Terms over an edge's symbols that depend on one another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cluster {
    /// The terms whose values the source state knows.
    pub(crate) known: Vec<TermId>,
    /// The weakest preconditions of the terms that the target observes.
    pub(crate) wanted: Vec<TermId>,
    /// The fresh symbols in `wanted`, each with its greatest value.
    pub(crate) fresh: Vec<(TermId, u128)>,
    /// Who picks them, if there are any.
    pub(crate) chooser: Option<Chooser>,
}

pub(crate) type Clusters = IndexSet<Cluster, FxBuildHasher>;

/// Where the value of one of the target's terms comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Constant(u64),
    /// The source's predicate at that place, negated or not.
    Copy(usize, bool),
    Cluster,
}

/// A cluster of one edge, with the places of its terms in the source's list and in the target's.
pub(crate) struct Part {
    pub(crate) cluster: ClusterId,
    pub(crate) inputs: Vec<usize>,
    pub(crate) outputs: Vec<usize>,
}

pub(crate) struct Plan {
    pub(crate) sources: Vec<Source>,
    pub(crate) parts: Vec<Part>,
    /// Whether some parts share symbols, so that not every combination of their outcomes can occur.
    pub(crate) approximate: bool,
}

impl Plan {
    pub(crate) fn new(
        machine: &mut Machine,
        clusters: &mut Clusters,
        known: &[TermId],
        update: UpdateId,
        observed: &[TermId],
        approximation: Option<&dyn Approximation>,
    ) -> Self {
        let mut precondition = machine.precondition(update);
        let terms = &mut machine.interpreter.terms;
        let wanted: Vec<TermId> =
            observed.iter().map(|&term| terms.substitute(term, &mut precondition)).collect();
        let mut predicates = FxHashMap::default();
        for (place, &term) in known.iter().enumerate() {
            if terms.width(term) == 1 {
                let (positive, negated) = terms.strip_not(term);
                predicates.insert(positive, (place, negated));
            }
        }
        let source_of = |&term: &TermId| {
            let (positive, negated) = terms.strip_not(term);
            match (terms.as_constant(term), predicates.get(&positive)) {
                (Some(bits), _) => Source::Constant(bits as u64),
                (_, Some(&(place, known_negated))) => Source::Copy(place, negated != known_negated),
                _ => Source::Cluster,
            }
        };
        let sources: Vec<Source> = wanted.iter().map(source_of).collect();
        let open: Vec<usize> =
            (0..wanted.len()).filter(|&place| matches!(sources[place], Source::Cluster)).collect();

        let mut part = |(inputs, outputs): (Vec<usize>, Vec<usize>)| {
            let wanted: Vec<TermId> = outputs.iter().map(|&place| wanted[place]).collect();
            let fresh = machine.fresh_symbols(update, &wanted);
            let chooser = machine.update(update).chooser.filter(|_| !fresh.is_empty());
            let cluster =
                Cluster { known: inputs.iter().map(|&place| known[place]).collect(), wanted, fresh, chooser };
            Part { cluster: ClusterId::new(clusters.insert_full(cluster).0), inputs, outputs }
        };
        let (mut parts, mut approximate) = (vec![], false);
        for (inputs, outputs) in components(machine, known, &wanted, &open) {
            let chooses =
                outputs.iter().any(|&place| machine.interpreter.terms.facts(wanted[place]).has_fresh);
            let together = approximation.filter(|_| !chooses).map(|method| method.together(outputs.len()));
            let groups = outputs.chunks(together.unwrap_or(outputs.len()).max(1));
            approximate |= groups.len() > 1;
            parts.extend(groups.map(|outputs| part((inputs.clone(), outputs.to_vec()))));
        }
        Self { sources, parts, approximate }
    }
}

/// Groups the indices into `open` whose terms are linked by shared symbols. Each group is paired with the indices of
/// its terms in `known`, which come first.
fn components(
    machine: &Machine,
    known: &[TermId],
    wanted: &[TermId],
    open: &[usize],
) -> Vec<(Vec<usize>, Vec<usize>)> {
    if open.is_empty() {
        return vec![];
    }
    let members: Vec<TermId> = open.iter().map(|&place| wanted[place]).chain(known.iter().copied()).collect();
    let mut linked = UnionFind::<usize>::new(members.len());
    let mut holders = FxHashMap::default();
    for (member, &term) in members.iter().enumerate() {
        for symbol in machine.interpreter.terms.symbols(&[term]) {
            linked.union(member, *holders.entry(symbol).or_insert(member));
        }
    }
    let mut groups: IndexMap<usize, (Vec<usize>, Vec<usize>)> = IndexMap::new();
    for (member, &place) in open.iter().enumerate() {
        groups.entry(linked.find(member)).or_default().1.push(place);
    }
    for place in 0..known.len() {
        if let Some((inputs, _)) = groups.get_mut(&linked.find(open.len() + place)) {
            inputs.push(place);
        }
    }
    groups.into_values().collect()
}
