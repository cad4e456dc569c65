//! The Boolean probabilistic program as text or DOT.
//!
//! Its locations are the symbolic states, and its variables are the terms that each observes. An edge sets them to
//! constants, to copies, or to a row of a cluster's relation.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use petgraph::dot::Dot;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use super::BooleanProgram;
use super::all_sat::{Pick, Relation};
use super::clusters::{Cluster, ClusterId, Source};
use crate::execute::{Branching, Halt};
use crate::state::StateSpace;
use crate::state::{Edge, Machine, SymbolicId, Target};
use crate::term::{TermId, Terms};

/// A printable Boolean probabilistic program.
pub struct PrintedProgram {
    graph: DiGraph<String, String>,
    relations: Vec<String>,
}

/// Where an edge starts or ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Location {
    Start,
    At(Target),
}

impl BooleanProgram {
    /// The part that leaves `sources` or the start.
    pub(crate) fn printed(&self, space: &StateSpace, sources: &IndexSet<SymbolicId>) -> PrintedProgram {
        let (boolean, blocks, machine) = (self, &space.graph, &space.graph.machine);
        let mut graph = DiGraph::new();
        let mut locations = IndexMap::new();
        let mut clusters = IndexSet::new();
        let wanted = |source: &Option<SymbolicId>| source.is_none_or(|symbolic| sources.contains(&symbolic));
        for (source, answer, edge) in blocks.edges().into_iter().filter(|(source, ..)| wanted(source)) {
            let ends = [
                source.map_or(Location::Start, |symbolic| Location::At(Target::State(symbolic))),
                Location::At(edge.target),
            ];
            let [from, to] = ends.map(|end| {
                *locations.entry(end).or_insert_with(|| graph.add_node(show_location(machine, boolean, end)))
            });
            let mut label: Vec<String> = vec![];
            label.extend(
                source.and_then(|symbolic| show_answer(machine, blocks.known_branching(symbolic)?, answer)),
            );
            label.extend(show_effect(machine, boolean, source, edge, &mut clusters));
            graph.add_edge(from, to, label.join("; "));
        }
        let table = |&id: &ClusterId| {
            let cluster = &boolean.clusters[id.index()];
            let entries = boolean.relations.iter().filter(|((other, _), _)| *other == id);
            let lines = entries.map(|(&(_, inputs), relation)| {
                show_relation(&machine.interpreter.terms, cluster, space.valuations.get(inputs), relation)
            });
            let wanted: Vec<String> =
                cluster.wanted.iter().map(|&term| machine.interpreter.terms.show(term)).collect();
            format!("cluster {} gives ({}):\n{}", id.index(), wanted.join(", "), lines.collect::<String>())
        };
        PrintedProgram { relations: clusters.iter().map(table).collect(), graph }
    }
}

impl PrintedProgram {
    /// The program's graph, without its clusters' relations.
    pub fn to_dot(&self) -> String {
        Dot::new(&self.graph).to_string()
    }
}

impl fmt::Display for PrintedProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for node in self.graph.node_indices() {
            writeln!(f, "L{}: {}", node.index(), self.graph[node].replace('\n', "\n    "))?;
            let mut edges: Vec<_> = self.graph.edges(node).collect();
            edges.sort_by_key(EdgeRef::id);
            for edge in edges {
                writeln!(f, "  -> L{}  {}", edge.target().index(), edge.weight())?;
            }
        }
        self.relations.iter().try_for_each(|relation| write!(f, "\n{relation}"))
    }
}

fn show_location(machine: &Machine, boolean: &BooleanProgram, location: Location) -> String {
    match location {
        Location::Start => "start".into(),
        Location::At(Target::Halt(Halt::Goal)) => "goal".into(),
        Location::At(Target::Halt(Halt::Miss | Halt::Stopped(_))) => "miss".into(),
        Location::At(Target::Halt(Halt::Unmodelled(gap))) => {
            format!("not modelled, at line {}", machine.interpreter.unmodelled(gap).position.line)
        }
        Location::At(Target::State(symbolic)) => {
            let observed = boolean.predicates.of_built(symbolic).iter().enumerate();
            let lines = observed
                .map(|(place, &term)| format!("\nb{place} is {}", machine.interpreter.terms.show(term)));
            machine.describe(symbolic) + &lines.collect::<String>()
        }
    }
}

fn show_answer(machine: &Machine, branching: Branching, answer: Option<u64>) -> Option<String> {
    Some(match branching {
        Branching::None => return None,
        Branching::Coin(sides) => {
            format!("with probability {}", machine.interpreter.numbers.exact(sides[answer? as usize]))
        }
        Branching::Uniform(count) => format!("with probability 1/{count}"),
        Branching::Ndet(_) => format!("if the adversary picks {}", answer?),
        Branching::On(term) => format!("if {}", show_values(&machine.interpreter.terms, &[term], &[answer])),
    })
}

fn show_effect(
    machine: &Machine,
    boolean: &BooleanProgram,
    source: Option<SymbolicId>,
    edge: Edge,
    clusters: &mut IndexSet<ClusterId>,
) -> Vec<String> {
    let reward = machine.interpreter.numbers.exact(edge.reward);
    let mut effects: Vec<String> =
        (!reward.is_zero()).then(|| format!("earn {reward}")).into_iter().collect();
    effects.extend((edge.marks != 0).then(|| format!("mark {:#b}", edge.marks)));
    let Target::State(target) = edge.target else { return effects };
    let lists = [source, Some(target)].map(|symbolic| boolean.predicates.built_list(symbolic));
    let Some(plan) = boolean.plans.get(&(lists[0], edge.update, lists[1])) else { return effects };
    effects.extend(plan.sources.iter().enumerate().filter_map(|(place, source)| match *source {
        Source::Constant(value) => Some(format!("b{place} := {value}")),
        Source::Copy(from, negated) => Some(format!("b{place} := {}b{from}", if negated { "!" } else { "" })),
        Source::Cluster => None,
    }));
    let names =
        |places: &[usize]| places.iter().map(|place| format!("b{place}")).collect::<Vec<_>>().join(", ");
    for part in &plan.parts {
        clusters.insert(part.cluster);
        effects.push(format!(
            "{} := cluster {}({})",
            names(&part.outputs),
            part.cluster.index(),
            names(&part.inputs)
        ));
    }
    effects
}

fn show_relation(terms: &Terms, cluster: &Cluster, inputs: &[Option<u64>], relation: &Relation) -> String {
    let row = |(index, row): (usize, &Vec<Option<u64>>)| {
        let values: Vec<String> =
            row.iter().map(|value| value.map_or("?".into(), |value| value.to_string())).collect();
        let note = match &relation.pick {
            Pick::Chance(chances) => format!(" with {}", chances[index]),
            Pick::Adversary(must) if !must.contains(&index) => " if offered".into(),
            Pick::Adversary(_) | Pick::Abstraction => String::new(),
        };
        format!("({}){note}", values.join(", "))
    };
    let picker = match relation.pick {
        _ if relation.rows.len() == 1 => "",
        Pick::Abstraction => "player 1 picks ",
        Pick::Adversary(_) => "player 2 picks ",
        Pick::Chance(_) => "chance picks ",
    };
    let rows: Vec<String> = relation.rows.iter().enumerate().map(row).collect();
    format!("  {}: {picker}{}\n", show_values(terms, &cluster.known, inputs), rows.join(" | "))
}

/// What is known of `observed`, in brackets.
pub(crate) fn show_values(terms: &Terms, observed: &[TermId], values: &[Option<u64>]) -> String {
    let fact = |(&term, &value): (&TermId, &Option<u64>)| match value {
        Some(1) if terms.width(term) == 1 => terms.show(term),
        Some(0) if terms.width(term) == 1 => format!("not {}", terms.show(term)),
        Some(value) => format!("{} is {value}", terms.show(term)),
        None => format!("{} is unknown", terms.show(term)),
    };
    format!("[{}]", observed.iter().zip(values).map(fact).collect::<Vec<_>>().join(", "))
}
