//! While the value may be 0, tries to show that it is, by linear invariants (see [`crate::polyhedra`]). Their cost does
//! not grow with the bounds of loops or the sizes of buffers. If they rule the goal out, a further member has the game
//! that shows it. Once the value is known not to be 0, they may still rule out all ways to the goal but those of chance.

use games::Interrupt;

use super::{Member, Settings, TacticEntry};
use crate::polyhedra::{Domain, Failure};
use crate::refine::attempts::{Analysing, Attempts, InBothDomains};
use crate::refine::variables::flags;
use crate::state::Scalars;
use crate::tuning::{MOST_PARTITIONED_STATES, UNLIKELY_POLYHEDRA_SHARE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "polyhedra",
    summary: "rule the goal out by linear inequalities between variables, which hold in every turn of a loop",
    make: |_| Box::new(InBothDomains::new(Polyhedra::new)),
};

/// What states tell apart. Each is tried once the analysis has been too coarse with the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Places,
    Flags,
    /// The same, and an invariant tells apart what has wrapped around.
    Wraps,
    Traces,
}

struct Polyhedra {
    domain: Domain,
    detail: Detail,
    attempts: Attempts,
}

impl Polyhedra {
    fn new(domain: Domain) -> Self {
        Self { domain, detail: Detail::Places, attempts: Attempts::new(domain) }
    }
}

impl Analysing for Polyhedra {
    fn attempts(&self) -> &Attempts {
        &self.attempts
    }

    fn new_member<'a>(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        if first.is_positive != self.attempts.is_for_positive {
            *self = Self::new(self.domain);
            self.attempts.is_for_positive = first.is_positive;
        }
        let share = if first.is_positive { UNLIKELY_POLYHEDRA_SHARE } else { 1 };
        loop {
            let allowance = self.attempts.allowance(first, settings, share)?;
            let flags = flags(first.builder.machine().program(), false);
            let tracked = if self.detail == Detail::Places { &Scalars::default() } else { &flags };
            let mut member = self.attempts.summarising(tracked, first, settings);
            member.builder.space.graph.machine.interpreter.precision.partitions_traces =
                self.detail == Detail::Traces;
            match self.attempts.rule_out(member, |_| true, allowance, interrupt) {
                Err(Failure::TooCoarse) => {
                    let goes_on = self.attempts.states.is_some_and(|it| it <= MOST_PARTITIONED_STATES)
                        && !first.is_positive
                        && self.domain == Domain::Zones;
                    (self.detail, self.attempts.domain) = match self.detail {
                        Detail::Places if !flags.is_empty() => (Detail::Flags, self.domain),
                        Detail::Places | Detail::Flags if goes_on => {
                            (Detail::Wraps, Domain::DisjunctiveZones)
                        }
                        Detail::Wraps => (Detail::Traces, self.domain),
                        _ => return None,
                    };
                    self.attempts.is_over = false;
                }
                result => return result.ok(),
            }
        }
    }
}
