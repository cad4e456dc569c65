//! Whether a parser stays within its buffer depends on how its cursor and its lengths are related, and not on the
//! bytes. So a further member smashes arrays: it treats the adversary's bytes, and whatever is read at an unknown
//! index, as unknown. It tracks integers and moving pointers by predicates alone.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::boolean_program::{equations, normal_form};
use crate::execute::Precision;
use crate::refine::variables::cursors;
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
    /// The parser's own tests are most of the proof, and the equations between its cursors and counts most of the rest.
    /// So they come before the preconditions of any pivot.
    fn refine(&mut self, round: &mut Round) {
        if !round.member.comes_from(&ENTRY) {
            return;
        }
        round.propagate(|propagation, built| {
            propagation.hoist_conditions(built.states().map(|it| it.symbolic))
        });
        if round.learned {
            let Member { builder, boolean, .. } = &mut *round.member;
            for (symbolic, equation) in equations(&mut builder.space.graph) {
                let terms = &mut builder.space.graph.machine.interpreter.terms;
                if terms.symbols(&[equation]).len() > 1 {
                    let equation = normal_form(terms, equation);
                    boolean.predicates.learn(terms, symbolic, equation);
                }
            }
        } else {
            // Player 1 decides every smashed read, so both bounds' strategies may share a spurious move. The nodes at
            // which they agree are therefore split too.
            round.split(round.advice.pivots.iter().chain(&round.advice.agreed).collect());
        }
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        let has_unknown_index = first.builder.machine().interpreter.feedback.has_unknown_index;
        if self.has_member || !has_unknown_index || first.boolean.provers.effort < HEAD_START {
            return None;
        }
        self.has_member = true;
        Some(first.sibling(settings, cursors(first.builder.machine().program()), Precision::smash_arrays))
    }
}
