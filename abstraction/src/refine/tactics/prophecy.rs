//! While the value may be 0, tries to show that it is by linear invariants over one element of each array, whose index
//! is a prophecy variable (see [`crate::execute::Prophecy`]). That proves a claim about all elements, however many.

use games::Interrupt;

use super::polyhedra::{Attempts, tracking_just};
use super::{Member, Settings, Tactic, TacticEntry};
use crate::state::Scalars;
use crate::tuning::UNLIKELY_POLYHEDRA_SHARE;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "prophecy",
    summary: "prove a claim about each element of a long array by following one, at an index guessed in advance",
    make: |_| Box::<Prophecy>::default(),
};

#[derive(Default)]
struct Prophecy {
    attempts: Attempts,
}

impl<'a> Tactic<'a> for Prophecy {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let allowance = self.attempts.allowance(first, settings, UNLIKELY_POLYHEDRA_SHARE)?;
        let mut member = tracking_just(&Scalars::default(), first, settings);
        member.builder.space.graph.machine.interpreter.precision.indexing = Some(Default::default());
        self.attempts.rule_out(member, |feedback| feedback.has_read_element, allowance, interrupt).ok()
    }
}
