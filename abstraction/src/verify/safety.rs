//! The greatest probability of undefined behaviour, which all properties of a program share.
//!
//! An interrupted engine cannot go on, so this loop has an interrupt of its own. When the time of one property is up,
//! the round in hand is finished, and the next property starts from there.

use frontend::{Diagnostic, Lowered};
use games::{Bounds, Direction, Interrupt, Objective, Query, Refinement};

use super::probability;
use crate::Settings;
use crate::effort::Effort;
use crate::engine::{Engine, Method};
use crate::game::{Ending, GoalSet};
use crate::trace::diagnosis;
use crate::tuning::MOST_ENDINGS;

/// The probability just widens other bounds, so half of it is close enough.
const ERROR: f64 = 0.5;

pub(super) struct Safety<'a> {
    lowered: &'a Lowered,
    settings: Settings,
    /// Made in the first step.
    engine: Option<Engine<'a>>,
    /// Whether the front end has ruled undefined behaviour out.
    is_ruled_out: bool,
    refinement: Refinement,
    /// The undefined behaviour that some run is proved to have.
    found: Vec<Diagnostic>,
    interrupt: Interrupt,
}

fn query() -> Query {
    probability(Objective::Reach, Direction::Maximise, ERROR)
}

impl<'a> Safety<'a> {
    /// Uses the default heuristics, since those that the user picks are meant for the property's own games.
    pub(super) fn new(lowered: &'a Lowered, settings: &Settings, interrupt: Interrupt) -> Self {
        let settings = Settings {
            max_depth: settings.max_depth,
            user_predicates: settings.user_predicates.clone(),
            ..Settings::default()
        };
        let (refinement, is_ruled_out) = (Refinement::new(&query()), !lowered.has_checks());
        Self { lowered, settings, engine: None, is_ruled_out, refinement, found: vec![], interrupt }
    }

    pub(super) fn probability(&self) -> Bounds {
        if self.is_ruled_out { Bounds::default() } else { self.refinement.knowledge().bounds() }
    }

    pub(super) fn is_found(&self) -> bool {
        self.probability().lower > 0.0
    }

    /// Whether a further round may lower the probability by much.
    pub(super) fn can_go_on(&self) -> bool {
        !self.is_ruled_out && self.refinement.stopped().is_none() && !self.refinement.knowledge().suffices()
    }

    pub(super) fn engine(&self) -> Option<&Engine<'a>> {
        self.engine.as_ref()
    }

    pub(super) fn effort(&self) -> Effort {
        self.engine.as_ref().map_or(0, Engine::effort)
    }

    pub(super) fn program_size(&self) -> usize {
        self.engine.as_ref().map_or(0, |engine| engine.builder().program_size())
    }

    pub(super) fn step(&mut self) {
        let interrupt = &self.interrupt;
        let engine = self.engine.get_or_insert_with(|| {
            let mut engine = Engine::new(Method::Game, self.lowered.checks(), &self.settings);
            engine.set_goal_set(GoalSet::Undefined);
            engine
        });
        self.refinement.step(engine, interrupt, &mut |round, _| {
            let Bounds { lower, upper } = round.bounds;
            log::info!(
                "undefined behaviour has a probability in [{lower:e}, {upper:e}], by {} states",
                round.size.states
            );
        });
        if self.refinement.knowledge().bounds().lower > 0.0 && !interrupt.is_raised() {
            let endings: Vec<Ending> =
                engine.builder().built.endings.keys().copied().take(MOST_ENDINGS).collect();
            let is_certain =
                |&ending: &Ending| engine.bounds(GoalSet::Only(ending), &query(), interrupt).lower > 0.0;
            let certain: Vec<Ending> = endings.iter().copied().filter(is_certain).collect();
            // Undefined behaviour may have a positive lower bound although no single place has, since player 1 picks
            // the place.
            let named = if certain.is_empty() { &endings } else { &certain };
            self.found = undefined(engine, named, !certain.is_empty());
        }
    }

    pub(super) fn found(&self) -> &[Diagnostic] {
        &self.found
    }

    /// The checks that fail in the last game. If none does, those that the front end has not ruled out.
    pub(super) fn open_checks(&self) -> Vec<Diagnostic> {
        let Some(engine) = self.engine.as_ref().filter(|it| !it.builder().built.endings.is_empty()) else {
            return self.lowered.open_checks();
        };
        undefined(engine, &Vec::from_iter(engine.builder().built.endings.keys().copied()), false)
    }

    /// What keeps the probability from being known.
    pub(super) fn obstacles(&self) -> Vec<Diagnostic> {
        self.engine
            .iter()
            .zip(self.refinement.advice())
            .flat_map(|(engine, advice)| engine.warnings(advice))
            .collect()
    }
}

fn undefined(engine: &Engine, endings: &[Ending], is_certain: bool) -> Vec<Diagnostic> {
    let ids =
        endings.iter().filter_map(|ending| if let Ending::Undefined(id) = ending { Some(*id) } else { None });
    ids.map(|id| diagnosis::of_unmodelled(engine.builder().machine(), id, is_certain)).collect()
}
