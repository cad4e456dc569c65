//! Where the adversary's wide values hold the bounds apart, a search looks for inputs with which runs stop in each way
//! (see [`crate::merging`]). In a further member the adversary may use those, and its game has no symbols for them.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::merging::InputSearch;
use crate::state::Scalars;
use crate::tuning::{COSTLY_PREDICATES, MOST_INPUTS, PARSER_SEARCH_SHARE, SEARCH_SHARE};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "find-inputs",
    summary: "search path by path for the packet that breaks a parser, and offer it to the adversary",
    make: |_| Box::<FindInputs>::default(),
};

#[derive(Default)]
struct FindInputs<'a> {
    search: Option<InputSearch<'a>>,
    /// How many inputs members have been given.
    offered: usize,
    is_over: bool,
}

impl<'a> Tactic<'a> for FindInputs<'a> {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let (machine, is_last_resort) = (first.builder.machine(), first.needs_last_resort());
        let is_costly = first.effort_of_all >= COSTLY_PREDICATES && first.boolean.provers.effort > 0;
        if self.is_over || !machine.interpreter.feedback.has_wide_choice || !(is_costly || is_last_resort) {
            return None;
        }
        let effort = first.effort_of_all + if is_last_resort { 20 * COSTLY_PREDICATES } else { 0 };
        let share =
            if machine.interpreter.feedback.has_unknown_index { PARSER_SEARCH_SHARE } else { SEARCH_SHARE };
        let search = self.search.get_or_insert_with(|| InputSearch::new(machine));
        self.is_over = !search.run(effort / share, interrupt) || search.found.len() >= MOST_INPUTS;
        log::debug!(
            "effort for the search for inputs: {}, which has found {}",
            search.effort,
            search.found.len()
        );
        let inputs = Vec::from_iter(search.found.values().take(MOST_INPUTS).cloned());
        (std::mem::replace(&mut self.offered, inputs.len()) < inputs.len()).then(|| {
            let mut member = first.sibling(settings, Scalars::default(), |it| *it = it.with_inputs(inputs));
            member.builder.counts_turns = true;
            member.final_game()
        })
    }
}
