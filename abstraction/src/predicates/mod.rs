//! The engine `game`: predicate abstraction of the symbols in shapes, and its refinement.
//!
//! Each shape *observes* some terms over its symbols, and an abstract state knows their values. A predicate
//! is an observed term of one bit. A wider one, such as an index, is a value that is known although the
//! symbols in it are not.
//!
//! - `observed`: which terms each shape observes.
//! - `plan`: an edge's effect on them, split into independent clusters.
//! - `relation`: one cluster's outcomes, by ALL-SAT or by counting. These are the Boolean program.
//! - `witness`: which outcomes the adversary can force.
//! - `menus`: the clusters' outcomes, combined into the players' choices.
//! - `refine`: new terms to observe, by weakest preconditions.

mod dump;
mod menus;
mod observed;
mod plan;
mod refine;
mod relation;
mod witness;

use frontend::Diagnostic;
use frontend::cfg::Program;
use games::{Abstraction, Advice, Game, Interrupt, NodeId, Size};

use crate::explorer::Explorer;
use crate::machine::{Machine, Policy};
use crate::{Engine, Settings, Tracking, blame};
pub use dump::BooleanProgram;
use menus::Predicates;

/// How much more is explored in a round that changes nothing else, and in one that does.
const FAST_GROWTH: f64 = 4.0;
const SLOW_GROWTH: f64 = 1.5;
const WEIGHTLESS: f64 = 1e-12;
const LARGE_BUDGET: usize = 1 << 20;
const COARSE_ROUNDS: u32 = 6;

/// What lies beyond the budget.
#[derive(Clone, Copy)]
enum Tail {
    Frontier,
    /// States that forget the runaway variables. They are refined for so many more rounds.
    Coarse(u32),
}

/// The engine `game`.
pub struct GameEngine<'a> {
    explorer: Explorer<'a>,
    predicates: Predicates,
    refiner: refine::Refiner,
    tail: Tail,
}

impl<'a> GameEngine<'a> {
    /// An engine that has explored nothing yet.
    pub fn new(program: &'a Program, settings: &Settings) -> Self {
        let mut policy = Policy::new(settings.max_depth);
        policy.tracking = settings.tracking.clone();
        if settings.tracking == Tracking::Off {
            policy.most_listed_choices = 0;
        }
        let explorer = Explorer::new(Machine::new(program, policy));
        Self {
            explorer,
            predicates: Predicates::default(),
            refiner: refine::Refiner::default(),
            tail: Tail::Frontier,
        }
    }

    /// The Boolean probabilistic program, as far as the last game uses it.
    pub fn boolean_program(&self) -> BooleanProgram {
        BooleanProgram::of(&self.explorer, &self.predicates)
    }
}

impl Abstraction for GameEngine<'_> {
    fn build(&mut self, interrupt: &Interrupt) {
        self.explorer.build(&mut self.predicates, interrupt);
    }

    fn game(&self) -> &Game {
        &self.explorer.built.game
    }

    fn size(&self) -> Size {
        Size { states: self.explorer.built.states, predicates: self.predicates.observed.distinct() }
    }

    fn refine(&mut self, advice: &Advice, interrupt: &Interrupt) -> bool {
        let explorer = &mut self.explorer;
        let learned = self.refiner.refine(explorer, &mut self.predicates, advice, interrupt);
        if learned {
            self.predicates.observed.commit();
        }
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
            Tail::Frontier if is_frontier_stubborn(explorer, advice) && explorer.forget_runaways() => {
                self.tail = Tail::Coarse(COARSE_ROUNDS);
                true
            }
            // The game just grows, so it is kept.
            Tail::Frontier => return explorer.widen_search(advice, FAST_GROWTH),
        };
        if progress {
            explorer.restart();
        }
        progress
    }
}

/// Whether exploring more looks unlikely to close the gap: the frontier is all but weightless already, or
/// the game is large.
fn is_frontier_stubborn(explorer: &Explorer, advice: &Advice) -> bool {
    let unexplored = advice.frontier.iter().filter(|&&(node, _)| explorer.built.is_unexplored(node));
    let weight: f64 = unexplored.map(|&(_, weight)| weight).sum();
    weight > 0.0 && (weight < WEIGHTLESS || explorer.budget() >= LARGE_BUDGET)
}

impl Engine for GameEngine<'_> {
    fn describe(&self, node: NodeId) -> Option<String> {
        let state = self.explorer.built.state(node)?;
        let machine = self.explorer.machine();
        let observed = self.predicates.observed.of_built(state.shape);
        let values = self.explorer.space.valuations.get(state.valuation);
        let known = dump::show_values(&machine.terms, observed, values);
        Some(format!("{} {known}", machine.describe(state.shape)).trim_end().into())
    }

    fn warnings(&self, advice: &Advice) -> Vec<Diagnostic> {
        blame::warnings(
            &self.explorer,
            advice,
            "allow more time or refinements, or narrow the choices that reach it",
        )
    }
}
