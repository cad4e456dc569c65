//! Tracking a clock and its time stamps gives a state for each combination of their values. Often it just matters that
//! no stamp is ahead of the clock. So a further member tracks the clock, and has that one predicate for each stamp.

use games::Interrupt;
use indexmap::IndexMap;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::game::GameBuilder;
use crate::state::{ScalarId, name};
use crate::tuning::{FIRST_STATES, MODERATE_CHOICE, MOST_TRIALS};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "time-stamps",
    summary: "keep of an earlier copy of a growing variable just that it is not ahead",
    make: |_| Box::<TimeStamps>::default(),
};

/// A stamp has at least so many values, and the states are looked at for at most so many variables.
const FEW_VALUES: usize = 4;
const MOST_VARIABLES: usize = 24;

#[derive(Default)]
struct TimeStamps {
    /// Each with its clock.
    stamps: Vec<(ScalarId, ScalarId)>,
    trials: usize,
}

impl<'a> Tactic<'a> for TimeStamps {
    fn refine(&mut self, round: &mut Round) {
        if round.member.is_first() && self.trials < MOST_TRIALS && round.frontier_matters() {
            self.stamps = find(&round.member.builder);
            self.trials = if self.stamps.is_empty() { self.trials + 1 } else { MOST_TRIALS };
        }
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        let stamps =
            Some(std::mem::take(&mut self.stamps)).filter(|it| !it.is_empty() && settings.tracks_freely())?;
        let mut member = first
            .sibling(settings, stamps.iter().map(|it| it.0).collect(), |precision| {
                precision.most_listed_choices = MODERATE_CHOICE
            })
            .auxiliary();
        let machine = &mut member.builder.space.graph.machine;
        for (stamp, clock) in stamps {
            let (names, width) =
                ([stamp, clock].map(|it| name(machine.program(), it)), machine.variable(clock).width);
            member.boolean.predicates.global.order(&mut machine.interpreter.terms, names, width);
        }
        Some(member)
    }
}

/// The variables that, in the states so far, are at times behind a clock, at times level with it, and never ahead.
/// A clock has two or more such.
fn find(builder: &GameBuilder) -> Vec<(ScalarId, ScalarId)> {
    let machine = builder.machine();
    let varied = builder.values().into_iter().filter(|it| it.1.count >= FEW_VALUES);
    let varied: Vec<ScalarId> = varied.map(|it| it.0).take(MOST_VARIABLES).collect();
    // Whether the first has been behind the second, level with it, and ahead of it.
    let mut orders: IndexMap<_, [bool; 3], rustc_hash::FxBuildHasher> = IndexMap::default();
    for state in builder.built.states().step_by(1 + 8 * builder.built.states / FIRST_STATES) {
        let known: Vec<_> =
            machine.known_integers(state.symbolic).filter(|it| varied.contains(&it.0)).collect();
        for (a, b) in known.iter().flat_map(|a| known.iter().map(move |b| (a, b))).filter(|(_, b)| b.1 > 0) {
            orders.entry((a.0, b.0)).or_default()[(a.1.cmp(&b.1) as i8 + 1) as usize] = true;
        }
    }
    let is_alike = |(a, b)| machine.variable(a).width == machine.variable(b).width;
    let mut stamps = Vec::from_iter(
        orders.into_iter().filter(|it| it.1 == [true, true, false] && is_alike(it.0)).map(|it| it.0),
    );
    let all = stamps.clone();
    stamps.retain(|&(_, clock)| {
        all.iter().all(|it| it.0 != clock) && all.iter().filter(|it| it.1 == clock).count() > 1
    });
    stamps
}
