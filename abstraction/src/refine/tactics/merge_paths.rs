//! Where the states or the predicates multiply although all runs are finite, a further member gets its game from
//! [`crate::merging`]. That work is done bit by bit, in proportion to the effort of the portfolio. While the value may be 0,
//! the paths that have stopped so far are also searched for a run that reaches the goal.

use games::Interrupt;

use super::{Member, Settings, Tactic, TacticEntry};
use crate::effort::Effort;
use crate::execute::Input;
use crate::game::{GoalSet, is_goal};
use crate::merging::{Merger, Unmergeable};
use crate::solver::{Decision, Race};
use crate::state::Scalars;
use crate::tuning::{
    COUNTING_DELAY, COUNTING_SHARE, FIRST_COUNTING_SHARE, HEAD_START, LIKELY_MERGING_SHARE, MERGING_DELAY,
    MERGING_SHARE, MOST_EXPECTED, UNLIKELY_MERGING_SHARE,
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
    /// The effort for counting so far.
    counted: Effort,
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
        let effort = first.effort_with_last_resort(settings);
        let most = |share: Effort, delay| (effort / share).max(first.effort_of_all.saturating_sub(delay));
        let is_likely = first.lacks_states
            || first.stuck
            || !first.is_positive
            || first.builder.machine().interpreter.feedback.has_wide_draw;
        let share = match is_likely {
            true if first.knows_nothing() && first.boolean.provers.effort == 0 => LIKELY_MERGING_SHARE,
            true => MERGING_SHARE,
            false => UNLIKELY_MERGING_SHARE,
        };
        let merger = self.merger.get_or_insert_with(|| Merger::new(first.builder.machine()));
        if self.race.is_none() {
            let mut allowed = most(share, MERGING_DELAY + Effort::from(!is_likely) * MERGING_DELAY);
            if !first.knows_nothing() {
                allowed = allowed.min(MERGING_DELAY + effort / MERGING_SHARE);
            }
            match merger.run(allowed, interrupt) {
                Ok(race) => self.race = race,
                Err(Unmergeable) => self.is_over = true,
            }
        }
        log::debug!("effort for merging: {}", merger.effort);
        if let Some(decisions) = self.count(most(COUNTING_SHARE, COUNTING_DELAY), interrupt) {
            let mut member = first.sibling(settings, Scalars::default(), |_| {});
            member.builder.adopt(self.merger.as_ref()?, &decisions, &mut member.boolean, interrupt);
            return Some(member.final_game());
        }
        let input = (!first.is_positive).then(|| self.search(first.builder.goal_set())).flatten();
        if input.is_none() && self.is_over {
            (self.merger, self.race) = (None, None);
        }
        Some(first.keeping_to(settings, input?))
    }
}

impl MergePaths<'_> {
    /// Goes on with the diagram, if all paths have stopped.
    fn count(&mut self, budget: Effort, interrupt: &Interrupt) -> Option<Vec<Decision>> {
        let (merger, race, counted) = (self.merger.as_mut()?, self.race.as_mut()?, &mut self.counted);
        let mut decisions =
            race.run(counted, budget.min(*counted + budget / FIRST_COUNTING_SHARE), interrupt);
        // A diagram of the adversary's bytes may be vast, so SAT has a try at each doubling of the effort.
        if decisions.is_none() && budget / 2 >= self.projected_at {
            self.projected_at = budget;
            if let Some(smaller) = merger.projected_race(budget / 3, counted, interrupt) {
                (*race, self.projected_at) = (smaller, Effort::MAX);
                decisions = race.run(counted, *counted + HEAD_START, interrupt);
            }
        }
        // A count that is well under way is not held up by the rounds of other members.
        while decisions.is_none()
            && !race.is_over()
            && !interrupt.is_raised()
            && (*counted < budget || *counted + race.expected_effort() < MOST_EXPECTED * budget)
        {
            decisions = race.run(counted, *counted + 1, interrupt);
        }
        log::debug!("effort for counting: {counted}");
        self.is_over = race.is_over();
        decisions
    }

    /// Looks for a run that reaches the goal, at each doubling of the effort and at the end.
    fn search(&mut self, goal_set: Option<GoalSet>) -> Option<Input> {
        let merger = self.merger.as_mut()?;
        let effort = merger.effort + self.counted;
        (effort / 2 >= self.searched_at || self.is_over).then_some(())?;
        let input = merger.input_for(|at, halt| is_goal(goal_set, at, halt) == Some(true), effort / 2);
        self.searched_at = if input.is_some() { Effort::MAX } else { merger.effort + self.counted };
        input
    }
}
