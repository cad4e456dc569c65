//! One round of refinement, as the tactics see it.

use games::{Advice, Interrupt};

use super::Member;
use super::heuristics::Heuristics;
use super::preconditions::Propagation;
use crate::game::AbstractGame;
use crate::state::{ScalarId, Word};
use crate::term::SiteId;
use crate::tuning::{MANY_PREDICATES, NEGLIGIBLE_SHARE};

/// A solved game, and what the tactics so far have decided for the next one.
pub(super) struct Round<'r, 'a> {
    pub(super) member: &'r mut Member<'a>,
    pub(super) heuristics: &'r Heuristics,
    pub(super) advice: &'r Advice,
    pub(super) interrupt: &'r Interrupt,
    /// Whether a play passes a pivot.
    pub(super) has_pivots: bool,
    /// Whether a play reaches something that is not modelled.
    pub(super) is_blocked: bool,
    /// The estimated chance that a play reaches a state that has not been explored.
    pub(super) unexplored: f64,
    /// Whether the Boolean program has changed.
    pub(super) learned: bool,
    /// The choices to list from now on.
    pub(super) listed: Vec<SiteId>,
    /// What becomes of the unexplored states, once a tactic has decided that.
    pub(super) frontier: Option<Frontier>,
    /// Whether the member is not worth another game.
    pub(super) gives_up: bool,
    diverging: Option<Vec<ScalarId>>,
}

/// What becomes of the unexplored states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Frontier {
    Stays,
    /// More are explored, and added to the game.
    Explored,
    /// They are abstracted in another way, in a new game.
    Changes,
}

/// What a game shows of a long loop.
#[derive(Clone, Default, PartialEq)]
pub(super) struct LongLoop {
    pub(super) diverging: Vec<ScalarId>,
    /// The words of memory that keep taking new values.
    pub(super) words: Vec<Word>,
    is_forgetting: bool,
    predicates_multiply: bool,
}

impl<'r, 'a> Round<'r, 'a> {
    pub(super) fn new(
        member: &'r mut Member<'a>,
        heuristics: &'r Heuristics,
        advice: &'r Advice,
        interrupt: &'r Interrupt,
    ) -> Self {
        Self {
            has_pivots: advice.pivots.iter().any(|pivot| pivot.weight > 0.0),
            is_blocked: member.builder.is_blocked(advice),
            unexplored: member.builder.unexplored_weight(advice),
            member,
            heuristics,
            advice,
            interrupt,
            learned: false,
            listed: vec![],
            frontier: None,
            gives_up: false,
            diverging: None,
        }
    }

    /// Whether the next game will know more in the states of this one.
    pub(super) fn has_progress(&self) -> bool {
        self.learned || !self.listed.is_empty()
    }

    /// Whether the unexplored states have a part in the gap.
    pub(super) fn frontier_matters(&self) -> bool {
        let gap = self.advice.bounds.upper - self.advice.bounds.lower;
        self.unexplored > 0.0 && self.unexplored * self.advice.frontier_worth >= NEGLIGIBLE_SHARE * gap
    }

    /// The variables that keep taking new values, if the unexplored states matter.
    pub(super) fn diverging(&mut self) -> &[ScalarId] {
        let matters = self.frontier_matters();
        self.diverging
            .get_or_insert_with(|| if matters { self.member.builder.find_diverging() } else { vec![] })
    }

    pub(super) fn long_loop(&mut self) -> LongLoop {
        LongLoop {
            diverging: self.diverging().to_vec(),
            words: if self.frontier_matters() { self.member.builder.find_growing_words() } else { vec![] },
            is_forgetting: self.member.builder.forgotten().is_some(),
            predicates_multiply: self.member.boolean.predicates.most_learned() >= MANY_PREDICATES,
        }
    }

    /// Whether all plays so far are one run, so that there are no states which forgetting could make equal.
    pub(super) fn is_one_run(&self) -> bool {
        self.advice.pivots.is_empty() && matches!(self.advice.frontier[..], [(_, 1.0)])
    }

    /// Lets `work` add predicates and carry them back.
    pub(super) fn propagate(&mut self, work: impl FnOnce(&mut Propagation<'_, 'a>, &AbstractGame)) {
        let Member { builder, boolean, preconditions, prefers_values, .. } = self.member;
        let mut propagation = Propagation::new(
            &mut builder.space.graph,
            boolean,
            preconditions,
            *prefers_values,
            self.interrupt,
        );
        work(&mut propagation, &builder.built);
        self.learned |= propagation.learned;
    }

    /// Puts the decisions into effect.
    pub(super) fn finish(self) {
        self.member.lacks_states = if self.is_blocked {
            !self.member.builder.built.overflowed.is_empty()
        } else {
            self.frontier_matters()
        };
        let (has_progress, member) = (self.has_progress(), self.member);
        if self.gives_up {
            member.stuck = true;
            return;
        }
        if !self.listed.is_empty() {
            member.builder.space.graph.machine.interpreter.precision.listed.extend(self.listed);
            member.builder.forget_edges();
        }
        if has_progress {
            member.boolean.predicates.commit();
        }
        if has_progress || self.frontier == Some(Frontier::Changes) {
            member.builder.restart();
        }
        member.has_pivots = self.has_pivots;
        member.stuck = !has_progress && self.frontier.is_none_or(|frontier| frontier == Frontier::Stays);
    }
}
