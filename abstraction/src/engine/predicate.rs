//! The engine `game`: predicate abstraction, refined by a portfolio.

use frontend::cfg::Program;
use games::{Abstraction, Advice, Game, Interrupt, Size};

use crate::Settings;
use crate::boolean_program::{PrintedProgram, show_values};
use crate::refine::{Member, Portfolio};
use crate::state::State;

/// The engine `game`.
pub struct GameEngine<'a> {
    pub(super) portfolio: Portfolio<'a>,
}

impl<'a> GameEngine<'a> {
    /// An engine that has explored nothing yet.
    pub fn new(program: &'a Program, settings: &Settings) -> Self {
        Self { portfolio: Portfolio::new(program, settings) }
    }

    /// What a state of the last game knows of its predicates.
    pub(super) fn observations(&self, state: State) -> String {
        let Member { builder, boolean, .. } = &self.portfolio.active;
        let values = builder.space.valuations.get(state.valuation);
        show_values(&builder.machine().interpreter.terms, boolean.predicates.of_built(state.symbolic), values)
    }

    /// The Boolean probabilistic program, as far as the last game uses it.
    pub fn boolean_program(&self) -> PrintedProgram {
        let Member { builder, boolean, .. } = &self.portfolio.active;
        boolean.printed(&builder.space, &builder.built.states().map(|state| state.symbolic).collect())
    }
}

impl Abstraction for GameEngine<'_> {
    fn build(&mut self, interrupt: &Interrupt) {
        let Member { builder, boolean, .. } = &mut self.portfolio.active;
        builder.build(boolean, interrupt);
    }

    fn game(&self) -> &Game {
        &self.portfolio.active.builder.built.game
    }

    fn size(&self) -> Size {
        let active = &self.portfolio.active;
        Size {
            states: active.builder.built.states,
            predicates: active.boolean.predicates.distinct(),
            predicates_found: self.portfolio.members().map(|it| it.boolean.predicates.distinct()).sum(),
            sat_calls: self.portfolio.members().map(|it| it.boolean.provers.sat_calls).sum(),
        }
    }

    fn refine(&mut self, advice: &Advice, interrupt: &Interrupt) -> bool {
        self.portfolio.refine(advice, interrupt)
    }
}
