//! A member of the portfolio: one sequence of ever more precise games.

use frontend::cfg::Program;
use games::{Advice, Interrupt};

use super::Settings;
use super::preconditions::Preconditions;
use super::round::Round;
use super::tactics::{TACTICS, Tactic};
use crate::boolean_program::BooleanProgram;
use crate::effort::Effort;
use crate::execute::{Precision, Tracking};
use crate::game::GameBuilder;
use crate::state::Machine;
use crate::tuning::EXPLORING_SHARE;

pub(crate) struct Member<'a> {
    pub(crate) builder: GameBuilder<'a>,
    pub(crate) boolean: BooleanProgram,
    pub(super) preconditions: Preconditions,
    /// Whether it also observes the values that its predicates compare, and lists the choices that they split.
    pub(super) prefers_values: bool,
    /// Whether, in its last game, a play passed a pivot.
    pub(super) has_pivots: bool,
    /// Whether it has found no way to a more precise game.
    pub(super) stuck: bool,
    tactics: Vec<Box<dyn Tactic>>,
}

impl<'a> Member<'a> {
    pub(super) fn first(program: &'a Program, settings: &Settings) -> Self {
        let mut precision = Precision::new(settings.max_depth);
        precision.tracking = settings.tracking.clone();
        if settings.tracking == Tracking::Off {
            precision.most_listed_choices = 0;
        }
        Self::new(Machine::new(program, precision), settings)
    }

    pub(super) fn new(mut machine: Machine<'a>, settings: &Settings) -> Self {
        let mut boolean = BooleanProgram::new(settings.heuristics.approximation.method);
        for seed in &settings.seeds {
            boolean.predicates.shared.seed(&mut machine.interpreter.terms, seed);
        }
        let mut member = Self {
            builder: GameBuilder::new(machine),
            boolean,
            preconditions: Preconditions::default(),
            prefers_values: false,
            has_pivots: false,
            stuck: false,
            tactics: vec![],
        };
        for entry in TACTICS.iter().filter(|entry| !settings.without.contains(&entry.name)) {
            let tactic = (entry.make)();
            tactic.prepare(&mut member);
            member.tactics.push(tactic);
        }
        member
    }

    pub(crate) fn effort(&self) -> Effort {
        self.boolean.provers.effort + self.builder.effort
    }

    /// Its effort, as it counts when members take turns.
    pub(super) fn share_used(&self) -> Effort {
        self.effort() / if self.has_pivots { 1 } else { EXPLORING_SHARE }
    }

    /// Gives each tactic its turn at the solved game. If none helps, it is stuck, and keeps that game.
    pub(super) fn refine(&mut self, settings: &Settings, advice: &Advice, interrupt: &Interrupt) {
        let mut tactics = std::mem::take(&mut self.tactics);
        let mut round = Round::new(self, &settings.heuristics, advice, interrupt);
        tactics.iter_mut().for_each(|tactic| tactic.refine(&mut round));
        round.finish();
        self.tactics = tactics;
        log::debug!(
            "effort: {} for predicates, {} for states",
            self.boolean.provers.effort,
            self.builder.effort
        );
    }

    /// The members that its tactics would add to the portfolio now.
    pub(super) fn challengers(&mut self, settings: &Settings) -> Vec<Self> {
        let mut tactics = std::mem::take(&mut self.tactics);
        let members = tactics.iter_mut().filter_map(|tactic| tactic.challenger(self, settings)).collect();
        self.tactics = tactics;
        members
    }
}
