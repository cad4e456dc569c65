//! The engine `explicit`: the concrete MDP, with no SAT and no predicates.
//!
//! Every choice is listed value by value, but for an adversary's value that is just copied. Where the values
//! of a choice are too many, the terms that a state holds of it are listed instead, by counting; where those
//! are too many as well, the choice falls to player 1, and the bounds may stay apart.

use frontend::cfg::Program;
use games::{Abstraction, Advice, Game, Interrupt, Size};
use rustc_hash::FxHashMap;

use crate::Settings;
use crate::execute::{Chooser, Precision};
use crate::game::{Domain, GameBuilder, Menu};
use crate::solver::Count;
use crate::state::{Machine, UpdateId};
use crate::state::{Move, State, StateSpace, ValuationId};
use crate::term::{Substitution, Symbol, TermId};

use crate::tuning::{FAST_GROWTH, MOST_LISTED};

/// The most outcomes that are listed for the symbols of one edge.
const MOST_OUTCOMES: usize = 1 << 16;

/// The engine `explicit`.
pub struct ExplicitEngine<'a> {
    pub(super) builder: GameBuilder<'a>,
    listing: Listing,
}

impl<'a> ExplicitEngine<'a> {
    /// An engine that has explored nothing yet. It tracks every value, whatever the settings say.
    pub fn new(program: &'a Program, settings: &Settings) -> Self {
        let mut precision = Precision::new(settings.max_depth);
        precision.most_listed_draws = MOST_LISTED as u32;
        precision.lazy_scalars = true;

        Self {
            builder: GameBuilder::new(Machine::new(program, precision), settings.first_states),
            listing: Listing::default(),
        }
    }

    /// One that leaves no state unexplored for being improbable.
    pub fn exhaustive(program: &'a Program, settings: &Settings) -> Self {
        let mut engine = Self::new(program, settings);
        engine.builder.lift_budget();
        engine
    }
}

impl Abstraction for ExplicitEngine<'_> {
    fn build(&mut self, interrupt: &Interrupt) {
        self.builder.build(&mut self.listing, interrupt);
    }

    fn game(&self) -> &Game {
        &self.builder.built.game
    }

    fn size(&self) -> Size {
        Size { states: self.builder.built.states, ..Size::default() }
    }

    fn refine(&mut self, advice: &Advice, _: &Interrupt) -> bool {
        self.builder.widen_search(advice, FAST_GROWTH)
    }
}

type Outcomes = Vec<(Vec<u128>, dashu::rational::RBig)>;

#[derive(Default)]
struct Listing {
    counted: FxHashMap<(UpdateId, Vec<TermId>), Option<Outcomes>>,
}

impl Listing {
    /// The values that `wanted`, which holds fresh symbols alone, can take along an edge.
    fn outcomes(
        &mut self,
        machine: &mut Machine,
        update: UpdateId,
        wanted: Vec<TermId>,
        interrupt: &Interrupt,
    ) -> Option<Outcomes> {
        let count = |(_, wanted): &(UpdateId, Vec<TermId>)| {
            let draws = machine.fresh_symbols(update, wanted);
            // Whole symbols are sure to have all of their values.
            let whole = draws.iter().filter(|(symbol, _)| wanted.contains(symbol));
            let least =
                whole.fold(1_u128, |count, &(_, greatest)| count.saturating_mul(greatest.saturating_add(1)));
            let few = least <= MOST_OUTCOMES as u128;
            let count =
                Count { draws: &draws, known: &[], wanted, most: MOST_OUTCOMES, splits_remainders: true };
            few.then(|| count.distribution(&mut machine.interpreter.terms, &mut 0, interrupt))?
        };
        self.counted.entry((update, wanted)).or_insert_with_key(count).clone()
    }

    /// The target's states if its symbols that come from the edge's choices alone are given values.
    fn instances(
        &mut self,
        space: &mut StateSpace,
        step: Move,
        interrupt: &Interrupt,
    ) -> Option<Vec<Outcome>> {
        let machine = &mut space.graph.machine;
        let definitions = machine.update(step.update).definitions.clone();
        let (mut symbols, mut wanted) = (vec![], vec![]);
        for (index, definition) in (0..).zip(definitions) {
            if !machine.interpreter.terms.facts(definition).has_old {
                symbols.push(
                    machine
                        .interpreter
                        .terms
                        .symbol(Symbol::Old(index), machine.interpreter.terms.width(definition)),
                );
                wanted.push(definition);
            }
        }
        let outcomes = self.outcomes(machine, step.update, wanted, interrupt)?;
        let instance = |(values, chance): (Vec<u128>, _)| {
            let terms = &mut machine.interpreter.terms;
            let constant = |(&symbol, value)| (symbol, terms.constant(value, terms.width(symbol)));
            let constants: Substitution = symbols.iter().zip(values).map(constant).collect();
            (
                State {
                    symbolic: machine.instantiate(step.target, constants).0,
                    valuation: ValuationId::EMPTY,
                },
                chance,
            )
        };
        Some(outcomes.into_iter().map(instance).collect())
    }

    /// The target's states, if each knows the value of the term on which it branches, and nothing else.
    fn answers(&mut self, space: &mut StateSpace, step: Move, interrupt: &Interrupt) -> Option<Vec<Outcome>> {
        let question = space.graph.question(step.target)?;
        let machine = &mut space.graph.machine;
        let mut precondition = machine.precondition(step.update);
        let wanted = machine.interpreter.terms.substitute(question, &mut precondition);
        if machine.interpreter.terms.facts(wanted).has_old {
            return None;
        }
        let outcomes = self.outcomes(machine, step.update, vec![wanted], interrupt)?;
        let answer = |(values, chance): (Vec<u128>, _)| {
            (
                State {
                    symbolic: step.target,
                    valuation: space.valuations.intern(&[Some(values[0] as u64)]),
                },
                chance,
            )
        };
        Some(outcomes.into_iter().map(answer).collect())
    }
}

type Outcome = (State, dashu::rational::RBig);

impl Domain for Listing {
    fn menus(&mut self, space: &mut StateSpace, step: Move, interrupt: &Interrupt) -> Vec<Menu> {
        let chooser = space.graph.machine.update(step.update).chooser;
        let outcomes = match chooser {
            Some(Chooser::Abstraction) => None,
            _ => self.instances(space, step, interrupt).or_else(|| self.answers(space, step, interrupt)),
        };
        let numbers = &mut space.graph.machine.interpreter.numbers;
        vec![match outcomes {
            None => Menu::Choice(vec![State { symbolic: step.target, valuation: ValuationId::EMPTY }]),
            Some(outcomes) if chooser == Some(Chooser::Chance) => Menu::Draw(
                outcomes.into_iter().map(|(state, chance)| (numbers.intern(&chance), state)).collect(),
            ),
            Some(outcomes) => Menu::Choice(outcomes.into_iter().map(|(state, _)| state).collect()),
        }]
    }
}
