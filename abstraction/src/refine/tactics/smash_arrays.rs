//! That a parser stays within its buffer rests on how its cursor and its lengths are related, and not on the bytes or
//! on their values. So a further member knows nothing of what is read at an index that is not known, or of the
//! adversary's bytes, and has predicates alone for its integers.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::execute::Precision;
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
        let has_unknown_index = first.builder.machine().interpreter.feedback.has_unknown_index;
        if self.has_member || !has_unknown_index || first.boolean.provers.effort < HEAD_START {
            return None;
        }
        self.has_member = true;
        Some(first.sibling(settings, Scalars::default(), Precision::smash_arrays))
    }
}
