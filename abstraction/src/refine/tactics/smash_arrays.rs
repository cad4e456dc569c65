//! That a parser stays within its buffer rests on its cursor and its lengths, and not on the bytes. So a further member
//! knows nothing of what is read at an index that is not known, or of the adversary's bytes.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::state::Scalars;
use crate::tuning::HEAD_START;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "smash-arrays",
    summary: "take turns with a game that checks just the bounds of an index that is not known",
    make: |_| Box::<SmashArrays>::default(),
};

#[derive(Default)]
struct SmashArrays {
    has_member: bool,
}

impl<'a> Tactic<'a> for SmashArrays {
    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        let is_due = first.stuck || first.boolean.provers.effort > HEAD_START;
        if self.has_member || !is_due || !first.builder.machine().interpreter.feedback.has_unknown_index {
            return None;
        }
        self.has_member = true;
        Some(first.sibling(settings, Scalars::default(), |precision| precision.smash_arrays()))
    }
}
