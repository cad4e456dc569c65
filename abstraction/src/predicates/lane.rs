//! One sequence of ever finer games, and the decision, after each, on what to make finer.

use frontend::cfg::Program;
use games::{Advice, Interrupt};

use super::menus::Predicates;
use super::refine::{Leaning, Refiner, split_choices};
use crate::explorer::{Effort, Explorer};
use crate::machine::{Machine, Policy};
use crate::{Settings, Tracking};

/// How much more is explored in a round that changes nothing else, and in one that does.
const FAST_GROWTH: f64 = 4.0;
const SLOW_GROWTH: f64 = 2.0;
/// A frontier that is less likely than this will not be made harmless by more exploration.
const WEIGHTLESS: f64 = 1e-12;
/// A frontier that accounts for less than this share of the gap is not what holds it open.
const NEGLIGIBLE: f64 = 1e-9;
/// Predicates multiply once a shape has so many.
const MANY_PREDICATES: usize = 8;
/// The effort for predicates before values get a turn.
const HEAD_START: Effort = 20_000;
const LARGE_BUDGET: usize = 1 << 20;
const COARSE_ROUNDS: u32 = 6;

/// What lies beyond the budget.
#[derive(Clone, Copy)]
enum Tail {
    Frontier,
    /// States that forget the runaway variables. They are refined for so many more rounds.
    Coarse(u32),
}

pub(super) struct Lane<'a> {
    pub(super) explorer: Explorer<'a>,
    pub(super) predicates: Predicates,
    refiner: Refiner,
    tail: Tail,
    has_pivots: bool,
    /// Whether it has found no way to a finer game.
    pub(super) stuck: bool,
}

impl<'a> Lane<'a> {
    pub(super) fn new(program: &'a Program, settings: &Settings) -> Self {
        let mut policy = Policy::new(settings.max_depth);
        policy.tracking = settings.tracking.clone();
        if settings.tracking == Tracking::Off {
            policy.most_listed_choices = 0;
        }
        Self::with(Machine::new(program, policy), settings, Leaning::Predicates)
    }

    /// A lane that starts afresh and leans to values, with the choices listed that this one has split.
    pub(super) fn leaning_to_values(&self, settings: &Settings) -> Self {
        let mut machine = self.explorer.machine().sibling();
        machine.policy.listed.extend(split_choices(self.explorer.machine(), &self.predicates));
        machine.policy.asking = machine.policy.narrowings.len();
        Self::with(machine, settings, Leaning::Values)
    }

    fn with(mut machine: Machine<'a>, settings: &Settings, leaning: Leaning) -> Self {
        let mut predicates = Predicates::new(settings.heuristics.approximation.method);
        for seed in &settings.seeds {
            predicates.observed.shared.seed(&mut machine.terms, seed);
        }
        Self {
            explorer: Explorer::new(machine),
            predicates,
            refiner: Refiner::new(settings.heuristics.clone(), leaning),
            tail: Tail::Frontier,
            has_pivots: false,
            stuck: false,
        }
    }

    /// Whether a lane that leans to values might do better.
    pub(super) fn suggests_values(&self) -> bool {
        let narrows = !self.explorer.machine().policy.narrowings.is_empty();
        if self.stuck {
            narrows || self.predicates.splits_choices()
        } else {
            self.proving() > HEAD_START
                && (narrows && self.has_pivots || self.predicates.observed.most_learned() >= MANY_PREDICATES)
        }
    }

    /// The effort that has gone into predicates.
    pub(super) fn proving(&self) -> Effort {
        self.predicates.provers.effort
    }

    /// Its effort, as it counts when lanes take turns. One that has nothing left to do but explore is the
    /// likelier to end, and gets more turns.
    pub(super) fn turns_taken(&self) -> Effort {
        (self.proving() + self.explorer.effort) / if self.has_pivots { 1 } else { 4 }
    }

    /// Prepares a finer game. If it is stuck instead, it keeps the game that it has.
    pub(super) fn refine(&mut self, advice: &Advice, interrupt: &Interrupt) {
        self.has_pivots = advice.pivots.iter().any(|pivot| pivot.weight > 0.0);
        let explorer = &mut self.explorer;
        let learned = self.refiner.refine(explorer, &mut self.predicates, advice, interrupt)
            || (self.has_pivots || explorer.is_blocked(advice)) && self.predicates.sharpen();
        if learned {
            self.predicates.observed.commit();
        }
        let unexplored = explorer.unexplored_weight(advice);
        let gap = advice.bounds.upper - advice.bounds.lower;
        let progress = match self.tail {
            Tail::Coarse(rounds @ 1..) if learned => {
                self.tail = Tail::Coarse(rounds - 1);
                true
            }
            Tail::Coarse(_) => {
                self.tail = Tail::Frontier;
                explorer.track_runaways(FAST_GROWTH) || learned
            }
            Tail::Frontier if learned => {
                explorer.widen_search(advice, SLOW_GROWTH);
                true
            }
            Tail::Frontier if unexplored == 0.0 || unexplored * advice.frontier_worth < NEGLIGIBLE * gap => {
                false
            }
            Tail::Frontier
                if (unexplored < WEIGHTLESS || explorer.budget() >= LARGE_BUDGET)
                    && explorer.forget_runaways() =>
            {
                self.tail = Tail::Coarse(COARSE_ROUNDS);
                true
            }
            // The game just grows, so it is kept.
            Tail::Frontier => {
                self.stuck = !explorer.widen_search(advice, FAST_GROWTH);
                return;
            }
        };
        self.stuck = !progress;
        if progress {
            explorer.restart();
        }
    }
}
