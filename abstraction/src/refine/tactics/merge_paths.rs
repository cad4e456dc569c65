//! Where the states or the predicates multiply although all runs are finite, a further member gets its game from
//! [`crate::merging`]. That work is done bit by bit, in proportion to the effort of the portfolio. While the value may be 0,
//! the paths that have stopped so far are also searched for a run that reaches the goal.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::game::is_goal;
use crate::merging::{Merger, Unmergeable};
use crate::solver::Race;
use crate::state::Scalars;
use crate::tuning::{
    COUNTING_DELAY, COUNTING_SHARE, HEAD_START, LAST_RESORT_SHARE, MERGING_DELAY, MERGING_SHARE,
    UNLIKELY_MERGING_SHARE,
};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "merge-paths",
    summary: "merge the paths of a finite program, and count its coins and draws on a decision diagram",
    make: |_| Box::<MergePaths>::default(),
};

#[derive(Default)]
struct MergePaths<'a> {
    merger: Option<Merger<'a>>,
    race: Option<Race>,
    /// The effort for counting that was allowed when the adversary's choices were last projected. It is the
    /// greatest number once that has worked.
    projected_at: Effort,
    /// The same for the last search for a run that reaches the goal.
    searched_at: Effort,
    is_over: bool,
}

impl<'a> Tactic<'a> for MergePaths<'a> {
    fn new_member(
        &mut self,
        first: &Member<'a>,
        settings: &Settings,
        interrupt: &Interrupt,
    ) -> Option<Member<'a>> {
        let is_last_resort = first.needs_last_resort();
        if first.has_unbounded_runs && self.race.is_none() {
            (self.merger, self.is_over) = (None, true);
        }
        if self.is_over || !settings.tracks_freely() || !is_last_resort && first.effort_of_all < HEAD_START {
            return None;
        }
        let effort =
            first.effort_of_all + Effort::from(is_last_resort) * settings.patience / LAST_RESORT_SHARE;
        let most = |share: Effort, delay| (effort / share).max(first.effort_of_all.saturating_sub(delay));
        let is_likely = first.lacks_states
            || first.stuck
            || !first.is_positive
            || first.builder.machine().interpreter.feedback.has_wide_draw;
        let share = if is_likely { MERGING_SHARE } else { UNLIKELY_MERGING_SHARE };
        let merger = self.merger.get_or_insert_with(|| Merger::new(first.builder.machine()));
        if self.race.is_none() {
            match merger.run(most(share, MERGING_DELAY + Effort::from(!is_likely) * MERGING_DELAY), interrupt)
            {
                Ok(race) => self.race = race,
                Err(Unmergeable) => self.is_over = true,
            }
        }
        log::debug!("effort for merging: {}", merger.effort);
        if !first.is_positive && (merger.effort / 2 >= self.searched_at || self.is_over) {
            let goal_set = first.builder.goal_set();
            let input =
                merger.input_for(|at, halt| is_goal(goal_set, at, halt) == Some(true), merger.effort / 2);
            self.searched_at = if input.is_some() { Effort::MAX } else { merger.effort };
            if let Some(input) = input {
                return Some(first.keeping_to(settings, input));
            }
        }
        self.merger.take_if(|_| self.is_over);
        let (merger, race) = (self.merger.as_mut()?, self.race.as_mut()?);
        let budget = most(COUNTING_SHARE, COUNTING_DELAY);
        // A diagram of the adversary's bytes may be vast, so SAT has a try at each doubling of the effort.
        if budget / 2 >= self.projected_at && merger.effort < budget {
            self.projected_at = budget;
            if let Some(smaller) = merger.projected_race(budget / 3, interrupt) {
                (*race, self.projected_at) = (smaller, Effort::MAX);
            }
        }
        let most = budget.max(merger.effort + HEAD_START * Effort::from(self.projected_at == Effort::MAX));
        let decisions = race.run(&mut merger.effort, most, interrupt);
        self.is_over = race.is_over();
        let decisions = decisions?;
        let mut member = first.sibling(settings, Scalars::default(), |_| {});
        member.builder.adopt(merger, &decisions, &mut member.boolean, interrupt);
        Some(member.final_game())
    }
}
