//! While the value may be 0, tries to show that it is, by linear invariants (see [`crate::polyhedra`]). Their cost does
//! not grow with the bounds of loops or the sizes of buffers. If they rule the goal out, a further member has the game
//! that shows it. Once the value is known not to be 0, they may still rule out all ways to the goal but those of chance.

use games::Interrupt;

use super::{Member, Settings, TacticEntry};
use crate::polyhedra::{Domain, Failure};
use crate::refine::attempts::{Analysing, Attempts, InBothDomains};
use crate::refine::variables::flags;
use crate::state::Scalars;
use crate::tuning::UNLIKELY_POLYHEDRA_SHARE;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "polyhedra",
    summary: "rule the goal out by linear inequalities between variables, which hold in every turn of a loop",
    make: |_| Box::new(InBothDomains::new(Polyhedra::new)),
};

struct Polyhedra {
    /// Whether states tell the values of flags apart, since the analysis has been too coarse without.
    tracks_flags: bool,
    attempts: Attempts,
}

impl Polyhedra {
    fn new(domain: Domain) -> Self {
        Self { tracks_flags: false, attempts: Attempts::new(domain) }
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
            *self = Self::new(self.attempts.domain);
            self.attempts.is_for_positive = first.is_positive;
        }
        let share = if first.is_positive { UNLIKELY_POLYHEDRA_SHARE } else { 1 };
        loop {
            let allowance = self.attempts.allowance(first, settings, share)?;
            let program = first.builder.machine().program();
            let flags = if self.tracks_flags { flags(program, false) } else { Scalars::default() };
            if self.tracks_flags && flags.is_empty() {
                self.attempts.is_over = true;
                return None;
            }
            let member = self.attempts.summarising(&flags, first, settings);
            match self.attempts.rule_out(member, |_| true, allowance, interrupt) {
                Err(Failure::TooCoarse) => {
                    self.attempts.is_over = std::mem::replace(&mut self.tracks_flags, true)
                }
                result => return result.ok(),
            }
        }
    }
}
