//! Several ways to refine, taking turns.
//!
//! Where predicates multiply, tracking values may do better, or far worse, and nothing tells which in advance.
//! So each gets about the same effort. Every game of every member is sound, and the refinement loop keeps the
//! best bounds.

use frontend::Diagnostic;
use frontend::cfg::Program;
use games::{Advice, Interrupt};

use super::{Member, Settings};
use crate::effort::Effort;
use crate::game::GoalSet;
use crate::tuning::{
    AUXILIARY_HEAD_START, CLOSING, CONVERGING, CONVERGING_BY_LISTING, PROMOTING, TIGHTENING,
    UNREDUCED_EFFORT, UNREDUCED_UNEXPLORED,
};

pub(crate) struct Portfolio<'a> {
    pub(crate) settings: Settings,
    /// The member whose turn it is.
    pub(crate) active: Member<'a>,
    waiting: Vec<Member<'a>>,
    /// The gap when it last shrank noticeably, and the effort that predicates had taken by then.
    milestone: (f64, Effort),
    least_gap: f64,
    has_unbounded_runs: bool,
    greatest_lower: f64,
}

impl<'a> Portfolio<'a> {
    pub(crate) fn new(program: &'a Program, settings: &Settings) -> Self {
        let active = Member::first(program, settings);
        Self {
            settings: settings.clone(),
            active,
            waiting: vec![],
            milestone: (f64::INFINITY, 0),
            least_gap: f64::INFINITY,
            has_unbounded_runs: false,
            greatest_lower: 0.0,
        }
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        std::iter::once(&self.active).chain(&self.waiting)
    }

    /// Why no member has a summary of a long loop.
    pub(crate) fn obstacle(&self) -> Option<&Diagnostic> {
        let has_summary = self.members().any(|member| !member.builder.built.arguments.is_empty());
        self.members().flat_map(Member::obstacles).next().filter(|_| !has_summary)
    }

    /// A member whose game has a node for each state that a run passes.
    pub(crate) fn unsummarised(&mut self, interrupt: &Interrupt) -> &mut Member<'a> {
        if self.active.builder.built.arguments.is_empty() {
            return &mut self.active;
        }
        let first = self
            .waiting
            .iter_mut()
            .find(|member| member.is_first())
            .expect("the first one summarises nothing");
        first.builder.build(&mut first.boolean, interrupt);
        first
    }

    /// Turns every member to another question, at which none is stuck yet.
    pub(crate) fn set_goal_set(&mut self, goal_set: GoalSet) {
        for member in std::iter::once(&mut self.active).chain(&mut self.waiting) {
            member.builder.set_goal_set(goal_set);
            (member.stuck, member.has_endless_states) = (false, false);
        }
        (self.milestone.0, self.least_gap, self.greatest_lower) = (f64::INFINITY, f64::INFINITY, 0.0);
    }

    /// Refines the active member, and gives the next turn to the one that has had the least. Returns false if
    /// none can go on.
    pub(crate) fn refine(&mut self, advice: &Advice, interrupt: &Interrupt) -> bool {
        if self.has_stalled(advice) {
            return false;
        }
        if !self.active.builder.machine().program().is_reduced {
            return self.refine_unreduced(advice, interrupt);
        }
        self.has_unbounded_runs = self.has_unbounded_runs || self.active.builder.built.has_concrete_cycle();
        let gap = advice.bounds.gap();
        self.active.is_auxiliary &= gap >= PROMOTING * self.least_gap;
        let rises = gap.is_infinite() && TIGHTENING * advice.bounds.lower > self.greatest_lower;
        self.active.settle(gap < TIGHTENING * self.least_gap || rises, advice);
        let share = if self.active.boolean.provers.effort == 0 { CONVERGING_BY_LISTING } else { CONVERGING };
        let is_gaining =
            self.active.gains_by_costly_blocks(gap / self.least_gap.min(1.0), self.least_gap.is_infinite());
        let is_converging = is_gaining
            || if self.least_gap.is_finite() { gap < share * self.least_gap } else { gap < CONVERGING };
        self.least_gap = self.least_gap.min(gap);
        self.greatest_lower = self.greatest_lower.max(advice.bounds.lower);
        let others: Effort = self.waiting.iter().filter(|it| !it.is_auxiliary).map(Member::effort).sum();
        // An auxiliary member does not go on alone for much longer than the others did.
        if self.active.is_auxiliary
            && self.waiting.iter().all(|it| it.stuck || it.is_auxiliary)
            && self.active.effort() > AUXILIARY_HEAD_START + others
        {
            self.active.stuck = true;
        } else {
            self.active.refine(&self.settings, advice, interrupt);
        }
        if interrupt.is_raised() || self.active.has_endless_states {
            return false;
        }
        if self.active.stuck && self.waiting.is_empty() && self.active.builder.lacks_just_a_model() {
            return false;
        }
        // Its next game may well be the last, and other members can be costly even to make.
        if !self.active.stuck && !self.active.awaits_member && (self.active.goes_first || is_converging) {
            return true;
        }
        self.add_members(interrupt);
        let others = self.waiting.iter_mut().filter(|other| !other.stuck);
        if let Some(other) = others.min_by_key(|other| (!other.goes_first, other.share_used()))
            && (self.active.stuck || other.share_used() < self.active.share_used())
        {
            std::mem::swap(other, &mut self.active);
        }
        !self.active.stuck
    }

    /// Beyond a few small games of one member, it is quicker to reduce the program.
    fn refine_unreduced(&mut self, advice: &Advice, interrupt: &Interrupt) -> bool {
        let member = &mut self.active;
        if member.effort().saturating_sub(member.builder.machine().effort()) > UNREDUCED_EFFORT
            || member.builder.unexplored_weight(advice) > UNREDUCED_UNEXPLORED
        {
            return false;
        }
        member.refine(&self.settings, advice, interrupt);
        !member.stuck
    }

    fn add_members(&mut self, interrupt: &Interrupt) {
        let effort = self.members().map(Member::effort).sum();
        let mut members = std::iter::once(&mut self.active).chain(&mut self.waiting);
        let first = members.find(|member| member.is_first()).expect("the first member stays");
        (first.effort_of_all, first.has_unbounded_runs) = (effort, self.has_unbounded_runs);
        (first.is_positive, first.least_gap) = (self.greatest_lower > 0.0, self.least_gap);
        let members = first.new_members(&self.settings, interrupt);
        // If the new members do not help, the first member gets a last turn, since its game gives the best diagnosis.
        first.stuck &= members.is_empty();
        self.waiting.extend(members);
    }

    /// Whether the bounds have stayed where they are for more effort than the settings allow.
    fn has_stalled(&mut self, advice: &Advice) -> bool {
        let gap = advice.bounds.gap();
        let effort = self.members().map(|member| member.boolean.provers.effort).sum();
        if gap < CLOSING * self.milestone.0 {
            self.milestone = (gap, effort);
        }
        effort - self.milestone.1 > self.settings.patience
    }
}
