//! The two engines, as the refinement loop of `games` sees them.

mod explain;
mod explicit;
mod predicate;

use frontend::Diagnostic;
use frontend::cfg::Program;
use games::{Abstraction, Advice, Bounds, Game, Interrupt, NodeId, Query, Size};

pub use explicit::ExplicitEngine;
pub use predicate::GameEngine;

use crate::Settings;
use crate::effort::Effort;
use crate::game::{GameBuilder, GoalSet};
use crate::trace::diagnosis;

/// Which engine to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// [`GameEngine`].
    Game,
    /// [`ExplicitEngine`].
    Explicit,
}

/// An abstraction of a C program that can explain its game.
#[expect(missing_docs, reason = "the types say it")]
pub enum Engine<'a> {
    Game(Box<GameEngine<'a>>),
    Explicit(Box<ExplicitEngine<'a>>),
}

impl<'a> Engine<'a> {
    /// An engine that has explored nothing yet.
    pub fn new(method: Method, program: &'a Program, settings: &Settings) -> Self {
        match method {
            Method::Game => Self::Game(Box::new(GameEngine::new(program, settings))),
            Method::Explicit => Self::Explicit(Box::new(ExplicitEngine::new(program, settings))),
        }
    }

    /// The program that it abstracts.
    pub fn program(&self) -> &'a Program {
        self.builder().machine().program()
    }

    /// What a node of the game stands for, if it is a state or an ending.
    pub fn describe(&self, node: NodeId) -> Option<String> {
        let builder = self.builder();
        let Some(state) = builder.built.state(node) else {
            return diagnosis::describe_ending(builder, node);
        };
        let values = builder.machine().describe(state.symbolic);
        Some(match self {
            Self::Game(engine) => format!("{values} {}", engine.observations(state)).trim_end().into(),
            Self::Explicit(_) => values,
        })
    }

    /// The undefined behaviour that was met, and what holds the gap open according to `advice`.
    pub fn warnings(&self, advice: &Advice) -> Vec<Diagnostic> {
        diagnosis::warnings(self.builder(), advice, self.hint())
    }

    /// What may hold the gap open, where there is no advice.
    pub(crate) fn likely_cause(&self) -> Diagnostic {
        let builder = match self {
            Self::Game(engine) => engine
                .portfolio
                .members()
                .filter(|it| !it.is_merged())
                .map(|it| &it.builder)
                .max_by_key(|it| it.built.states),
            Self::Explicit(_) => None,
        };
        diagnosis::of_game(builder.unwrap_or(self.builder()), self.hint())
    }

    /// What helps with a branch that it cannot decide.
    fn hint(&self) -> &'static str {
        match self {
            Self::Game(_) => {
                "narrow the choices that these come from, stub the computation, or give a `--predicate` that decides it"
            }
            Self::Explicit(_) => {
                "the engine `explicit` lists values one by one: narrow the choice, or use `--engine game`"
            }
        }
    }

    /// Why a loop whose turns are too many to list has no summary.
    pub(crate) fn obstacle(&self) -> Option<Diagnostic> {
        let Self::Game(engine) = self else { return None };
        engine.portfolio.obstacle().cloned()
    }

    /// Whether it has given up, since likely no game will give a reward an upper bound.
    pub(crate) fn has_endless_states(&self) -> bool {
        matches!(self, Self::Game(engine) if engine.portfolio.members().any(|it| it.has_endless_states))
    }

    /// The builder of the last game.
    pub(crate) fn builder(&self) -> &GameBuilder<'a> {
        match self {
            Self::Game(engine) => &engine.portfolio.active.builder,
            Self::Explicit(engine) => &engine.builder,
        }
    }

    pub(crate) fn set_goal_set(&mut self, goal_set: GoalSet) {
        match self {
            Self::Game(engine) => engine.portfolio.set_goal_set(goal_set),
            Self::Explicit(engine) => engine.builder.set_goal_set(goal_set),
        }
    }

    /// The bounds that the last game gives for `goal_set`. The game has its own goal set again afterwards.
    pub(crate) fn bounds(&mut self, goal_set: GoalSet, query: &Query, interrupt: &Interrupt) -> Bounds {
        let builder = match self {
            Self::Game(engine) => &mut engine.portfolio.active.builder,
            Self::Explicit(engine) => &mut engine.builder,
        };
        let own = builder.goal_set().expect("just a game that has a goal set is given another");
        builder.set_goal_set(goal_set);
        let bounds = games::bounds(&builder.built.game, query, interrupt).bounds();
        builder.set_goal_set(own);
        bounds
    }

    pub(crate) fn effort(&self) -> Effort {
        match self {
            Self::Game(engine) => engine.effort(),
            Self::Explicit(engine) => engine.builder.effort(),
        }
    }
}

impl Abstraction for Engine<'_> {
    fn build(&mut self, interrupt: &Interrupt) {
        match self {
            Self::Game(engine) => engine.build(interrupt),
            Self::Explicit(engine) => engine.build(interrupt),
        }
    }

    fn game(&self) -> &Game {
        &self.builder().built.game
    }

    fn size(&self) -> Size {
        match self {
            Self::Game(engine) => engine.size(),
            Self::Explicit(engine) => engine.size(),
        }
    }

    fn refine(&mut self, advice: &Advice, interrupt: &Interrupt) -> bool {
        match self {
            Self::Game(engine) => engine.refine(advice, interrupt),
            Self::Explicit(engine) => engine.refine(advice, interrupt),
        }
    }
}
