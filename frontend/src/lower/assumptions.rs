//! What the results rest on. An assumption in code that no run gets to is left out.

use indexmap::{IndexMap, IndexSet};

use super::graph::{Graph, Note};
use crate::Diagnostic;
use crate::analysis::{Facts, Site};
use crate::cfg::FunctionId;

/// The function that an assumption is about, if it says that one has no body.
pub fn bodiless_function(assumption: &Diagnostic) -> Option<&str> {
    Some(assumption.message.strip_prefix('`')?.split_once("` has no body, so the adversary")?.0)
}

#[derive(Default)]
pub(super) struct Assumptions {
    all: IndexSet<Diagnostic>,
    /// Where those that are in functions are made.
    nodes: Vec<Site>,
    /// Parallel to `nodes`.
    made: Vec<Diagnostic>,
}

impl Assumptions {
    pub(super) fn add(&mut self, assumption: Diagnostic) {
        self.all.insert(assumption);
    }

    /// Keeps the nodes at which the graph of `function` makes assumptions.
    pub(super) fn locate(&mut self, function: FunctionId, graph: &Graph) {
        for (node, note) in &graph.notes {
            if let Note::Assumption(assumption) = note {
                self.nodes.push(Site { function, node: *node });
                self.made.push(assumption.clone());
            }
        }
    }

    /// Each once, at the first place where a run may make it.
    pub(super) fn list(self, facts: &Facts) -> Vec<Diagnostic> {
        let mut reached = IndexMap::<_, bool>::new();
        for (assumption, here) in self.made.iter().zip(self.nodes.iter().map(|&site| facts.is_reached(site)))
        {
            *reached.entry(assumption).or_default() |= here;
        }
        let mut by_message = IndexMap::new();
        for assumption in self.all.into_iter().filter(|one| reached.get(one) != Some(&false)) {
            by_message.entry(assumption.message.clone()).or_insert(assumption);
        }
        by_message.into_values().collect()
    }
}
