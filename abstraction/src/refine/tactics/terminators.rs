//! While the value may be 0, tries to show that it is by linear invariants between cursors and the places where strings
//! end (see [`crate::execute::Terminator`]). That keeps a scan within its buffer, however long the string.

use games::Interrupt;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Member, Settings, TacticEntry};
use crate::execute::Value;
use crate::flow::Flow;
use crate::polyhedra::Failure;
use crate::refine::attempts::{Analysing, Attempts, InBothDomains, most_states};
use crate::refine::variables::{flags, over_constants, short_counters};
use crate::state::{BlockGraph, ScalarId, Scalars};
use crate::tuning::LONGEST_UNROLLED_TABLE;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "terminators",
    summary: "prove that a scan of a string stays in its buffer, by following where the string ends",
    make: |_| {
        Box::new(
            InBothDomains::new(|domain| Terminators { attempts: Attempts::new(domain), finds_zeros: false })
                .preferring_zones(),
        )
    },
};

struct Terminators {
    attempts: Attempts,
    /// Whether the zeros that tests find are followed, since the analysis has been too coarse without.
    finds_zeros: bool,
}

impl Analysing for Terminators {
    fn attempts(&self) -> &Attempts {
        &self.attempts
    }

    fn new_member<'a>(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let allowance = self.attempts.allowance(first, settings, 1)?;
        let program = first.builder.machine().program();
        // A state that has read the terminator keeps the 0, which decides the tests that follow.
        let characters = &flags(program, true) | &short_counters(program);
        let (mut accesses, mut counters) = (FxHashSet::default(), Scalars::default());
        let member = loop {
            let tracked = &(&characters | &over_constants(program, &accesses)) - &counters;
            let mut member = self.attempts.summarising(&tracked, first, settings);
            let graph = &mut member.builder.space.graph;
            let precision = &mut graph.machine.interpreter.precision;
            (precision.has_terminators, precision.finds_zeros) = (true, self.finds_zeros);
            Flow::of(graph, most_states(allowance), interrupt);
            let before = accesses.len() + counters.len();
            accesses.extend(&graph.machine.interpreter.feedback.table_accesses);
            counters.extend(diverging(graph));
            if accesses.len() + counters.len() == before {
                break member;
            }
        };
        match self.attempts.rule_out(member, |feedback| feedback.has_read_string, allowance, interrupt) {
            Err(Failure::TooCoarse) if !self.finds_zeros => {
                self.attempts.reset();
                self.finds_zeros = true;
                self.new_member(first, settings, interrupt)
            }
            result => result.ok(),
        }
    }
}

/// The variables with more values in the graph than a short table has entries. Such a one also indexes longer arrays, so
/// tracking it would unroll the loops over those.
fn diverging(graph: &mut BlockGraph) -> Vec<ScalarId> {
    let mut values = FxHashSet::default();
    for state in graph.edges().into_iter().filter_map(|it| it.0).dedup() {
        values.extend(graph.machine.known_integers(state).map(|(id, bits)| (id, Value::Known(bits))));
        values.extend(graph.machine.offsets(state).into_iter().filter(|it| matches!(it.1, Value::Known(_))));
    }
    let counts = values.into_iter().counts_by(|it| it.0);
    counts.into_iter().filter(|it| it.1 as u64 > LONGEST_UNROLLED_TABLE).map(|it| it.0).collect()
}
