//! Where predicates multiply, a second member of the portfolio prefers values: it lists the choices that
//! predicates split, and observes the quantities that they compare.

use games::Interrupt;

use super::{Member, Round, Settings, Tactic, TacticEntry};
use crate::boolean_program::{BooleanProgram, ClusterId};
use crate::execute::Chooser;
use crate::refine::pivots::unlisted_sites;
use crate::state::{Machine, Scalars, UpdateId};
use crate::term::SiteId;
use crate::tuning::{HEAD_START, MANY_CLASSES, MANY_PREDICATES, MOST_LISTED, SOME_CLASSES};

pub(super) const ENTRY: TacticEntry = TacticEntry {
    name: "values",
    summary: "where predicates multiply, take turns with a game that lists values",
    make: |_| Box::<Values>::default(),
};

#[derive(Default)]
struct Values {
    /// Whether predicates multiply in the last game. The effect of this round's predicates shows only in the next game.
    predicates_multiply: bool,
    has_member: bool,
}

impl<'a> Tactic<'a> for Values {
    fn refine(&mut self, round: &mut Round) {
        let Member { builder, boolean, prefers_values, has_pivots, .. } = &*round.member;
        if *prefers_values {
            round.listed.extend(split_choices(builder.machine(), boolean));
        }
        self.predicates_multiply = boolean.provers.effort > HEAD_START
            && (narrows(builder.machine()) && *has_pivots
                || boolean.predicates.most_learned() >= MANY_PREDICATES);
    }

    fn new_member(&mut self, first: &Member<'a>, settings: &Settings, _: &Interrupt) -> Option<Member<'a>> {
        let own = first.builder.machine();
        let is_worth_trying =
            self.predicates_multiply || first.stuck && (narrows(own) || !first.boolean.classes.is_empty());
        if !is_worth_trying || self.has_member || !settings.tracks_freely() {
            return None;
        }
        self.has_member = true;
        let mut member = first.sibling(settings, Scalars::default(), |precision| {
            precision.listed.extend(split_choices(own, &first.boolean));
            precision.listed_results.clone_from(&own.interpreter.feedback.narrowings);
            precision.lists_results = !precision.listed_results.is_empty();
        });
        (member.prefers_values, member.builder.counts_turns) = (true, true);
        Some(member)
    }
}

/// Whether some operation has left few values of a wide one.
fn narrows(machine: &Machine) -> bool {
    !machine.interpreter.feedback.narrowings.is_empty()
}

/// The choices that are not listed, though predicates split them into some classes.
fn split_choices(machine: &Machine, boolean: &BooleanProgram) -> Vec<SiteId> {
    let split = boolean.classes.iter().filter(|&(_, &classes)| classes >= SOME_CLASSES);
    let sites = |(&(cluster, update), &classes): (&(ClusterId, UpdateId), &usize)| {
        let cluster = &boolean.clusters[cluster.index()];
        let has_extremes = classes >= MANY_CLASSES && cluster.chooser == Some(Chooser::Adversary);
        unlisted_sites(machine, cluster, update, if has_extremes { u128::MAX } else { MOST_LISTED - 1 })
    };
    split.flat_map(sites).collect()
}
