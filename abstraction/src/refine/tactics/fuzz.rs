//! While the value may be 0, random runs look for an input that reaches the goal (see [`crate::fuzzing`]). They get far
//! deeper than a game in which every choice is explored. In a further member the adversary may use that input.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::fuzzing::Fuzzer;
use crate::game::is_goal;
use crate::tuning::{
    FUZZING_DELAY, FUZZING_PATIENCE, FUZZING_SHARE, HEAD_START, LAST_FUZZING, LATEST_FUZZING,
};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "fuzz",
    summary: "look for a run that reaches the goal by changing the picks of random runs, and offer it to the adversary",
    make: |_| Box::<Fuzz>::default(),
};

#[derive(Default)]
struct Fuzz<'a> {
    fuzzer: Option<Fuzzer<'a>>,
    /// Whether the latest game has not come to a branch. A run that is cut off then shows nothing.
    has_one_long_run: bool,
    is_over: bool,
}

impl<'a> Tactic<'a> for Fuzz<'a> {
    fn refine(&mut self, round: &mut Round) {
        self.has_one_long_run = round.is_one_run();
    }

    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let is_last_resort = first.needs_last_resort();
        // Where the upper bound is small, it is chance that keeps runs from the goal, and an input is less likely to help.
        let start = HEAD_START as f64 / first.least_gap.clamp(1.0 / LATEST_FUZZING, 1.0);
        if self.is_over || first.is_positive || (first.effort_of_all as f64) < start && !is_last_resort {
            return None;
        }
        // The tactics that rule the goal out cost less than such a run, and have had a turn by the second time.
        let insists = self.has_one_long_run && self.fuzzer.is_some() && !first.awaits_proof;
        let fuzzer = self.fuzzer.get_or_insert_with(|| Fuzzer::new(first.builder.machine()));
        let share = first.effort_of_all / FUZZING_SHARE + Effort::from(is_last_resort) * LAST_FUZZING;
        let late = if first.knows_nothing() { first.effort_of_all.saturating_sub(FUZZING_DELAY) } else { 0 };
        let most = share.max(late / 2).min(4 * fuzzer.kept_at + FUZZING_PATIENCE);
        let goal_set = first.builder.goal_set();
        let input =
            fuzzer.run(|at, halt| is_goal(goal_set, at, halt) == Some(true), (most, insists), interrupt);
        log::debug!("effort for fuzzing: {}, and {} at the last new coverage", fuzzer.effort, fuzzer.kept_at);
        self.is_over = input.is_some() || fuzzer.is_pointless();
        let mut member = first.keeping_to(settings, input.filter(|input| !input.is_empty())?);
        member.builder.allow_run(fuzzer.executed);
        Some(member)
    }
}
