//! That a parser stays within its buffer rests on its cursor and its lengths, and not on the bytes. So a further member
//! knows nothing of what is read at an index that is not known, or of the adversary's bytes, and keeps no variable that
//! is at times not known, as a cursor is.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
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
    /// What the further member is to forget, once it is worth having.
    cursors: Option<Scalars>,
    has_member: bool,
}

impl<'a> Tactic<'a> for SmashArrays {
    fn refine(&mut self, Round { member, .. }: &mut Round) {
        let is_due = member.is_first() && member.boolean.provers.effort > HEAD_START;
        if is_due && !self.has_member && member.builder.machine().interpreter.feedback.has_unknown_index {
            let (machine, states) = (member.builder.machine(), member.builder.built.states());
            self.cursors = Some(states.flat_map(|state| machine.unknown_integers(state.symbolic)).collect());
        }
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        let cursors = self.cursors.take()?;
        self.has_member = true;
        Some(first.sibling(settings, cursors, Precision::smash_arrays))
    }
}
