//! A random id or port is copied all over a protocol stack, and tested at many places. A game that forgets the outcome
//! of each test wastes its states on infeasible branches. So a further member keeps path conditions, as symbolic
//! execution does: a state keeps its terms, and what is known of a symbol, for as long as it holds that symbol.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::state::Scalars;
use crate::tuning::LARGE_PROGRAM;

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "path-conditions",
    summary: "take turns with a game whose states keep their terms, and the outcomes of earlier branches",
    make: |_| Box::<PathConditions>::default(),
};

#[derive(Default)]
struct PathConditions {
    is_worth_trying: bool,
    has_member: bool,
}

impl<'a> Tactic<'a> for PathConditions {
    /// A program that is not reduced has many branches that do not matter, and few rounds to settle them in.
    fn prepare(&self, member: &mut Member) {
        let interpreter = &mut member.builder.space.graph.machine.interpreter;
        interpreter.precision.has_path_conditions |= !interpreter.program.is_reduced;
    }

    fn refine(&mut self, round: &mut Round) {
        let nodes: usize =
            round.member.builder.machine().program().functions.iter().map(|it| it.nodes.len()).sum();
        self.is_worth_trying = nodes >= LARGE_PROGRAM
            && round.frontier_matters()
            && !round.member.builder.built.imprecisions.is_empty();
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        if self.has_member || !self.is_worth_trying || !settings.tracks_freely() {
            return None;
        }
        self.has_member = true;
        Some(
            first
                .sibling(settings, Scalars::default(), |precision| precision.has_path_conditions = true)
                .auxiliary(),
        )
    }
}
