//! A word of memory, such as the number of the last reply, may multiply the states although little depends on it. So a
//! further member forgets such words, and zones tell in which range they lie in each state (see [`crate::polyhedra`]).

use games::Interrupt;
use itertools::Itertools;

use super::dead_memory::{guessed, with_confirmed};
use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::flow::Flow;
use crate::game::GameBuilder;
use crate::polyhedra::cut_by_zones;
use crate::state::{Scalars, SymbolicId, Word};
use crate::tuning::{FEW_ZEROS, LEAST_SAVING, MOST_FORGETTING_SHARE, MOST_TRIALS, STATES_FOR_SAVING};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "forget-words",
    summary: "take turns with a game that forgets a number in memory which multiplies the states, as that of the last reply does",
    make: |_| Box::<ForgetWords>::default(),
};

#[derive(Default)]
struct ForgetWords {
    words: Vec<Word>,
    /// By how many times the best of them makes the states fewer.
    saving: f64,
    trials: usize,
}

impl<'a> Tactic<'a> for ForgetWords {
    fn refine(&mut self, round: &mut Round) {
        let is_listing = !round.has_pivots && !round.learned && round.frontier_matters();
        let is_large = round.member.builder.built.states >= round.member.builder.first_states;
        if !round.member.is_first() || !is_listing || !is_large || self.trials >= MOST_TRIALS {
            return;
        }
        let builder = &mut round.member.builder;
        self.words = builder.find_varied_words();
        let sample = if self.words.is_empty() { vec![] } else { at_commonest_place(builder) };
        self.words.retain(|word| {
            let (zeros, distinct) = builder.space.graph.machine.count_without(&sample, word);
            // The counter of the loop itself leaves 0 at once in every run. Without it the graph may have no end.
            let saving = if zeros > FEW_ZEROS { sample.len() as f64 / distinct as f64 } else { 1.0 };
            self.saving = self.saving.max(saving);
            saving >= LEAST_SAVING
        });
        round.member.awaits_member = !self.words.is_empty();
        self.trials = if self.words.is_empty() { self.trials + 1 } else { MOST_TRIALS };
    }

    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let words =
            Some(std::mem::take(&mut self.words)).filter(|it| !it.is_empty() && settings.tracks_freely())?;
        // The packet that such a number came in is often still in its buffer, and would tell the same states apart.
        let machine = first.builder.machine();
        let precision = with_confirmed(machine, guessed(machine, interrupt), interrupt);
        let mut member =
            first.sibling(settings, Scalars::default(), |own| precision.into_iter().for_each(|it| *own = it));
        let graph = &mut member.builder.space.graph;
        graph.machine.always_forget(&words);
        // The more it saves, the less likely the first member is to end before it.
        let most = first.effort() * MOST_FORGETTING_SHARE.min(2.0 * self.saving) as Effort;
        let flow = Flow::with_values(graph, most, interrupt)?;
        cut_by_zones(graph, flow, most, interrupt).ok()?;
        Some(member.with_whole_game(vec![], interrupt))
    }
}

/// Some symbolic states of the game. Those that differ in just one word are at one place, so they come together.
fn at_commonest_place(builder: &GameBuilder) -> Vec<SymbolicId> {
    let states = builder.built.states().map(|it| it.symbolic).unique();
    let by_place = states.into_group_map_by(|&it| builder.machine().place(it));
    let mut states = by_place.into_values().max_by_key(|it| (it.len(), it[0])).unwrap_or_default();
    states.truncate(STATES_FOR_SAVING);
    states
}
