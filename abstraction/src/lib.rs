//! From a probabilistic control-flow graph to a stochastic game.
//!
//! The modules follow the pipeline, and each uses just those before it:
//!
//! 1. `term`: word-level terms over symbols.
//! 2. `bits`: SAT and exact counting for terms.
//! 3. `machine`: runs the CFG on constants and terms, from one stored state (a *shape*) to the next.
//! 4. `unfolding`: the graph of shapes, built on demand and kept from round to round.
//! 5. `explorer`: the game over shapes and what is known in them, the likely states foremost.
//! 6. `predicates`, the engine `game` with its `heuristics`, and `explicit`: two ways to know something of a shape's symbols.

mod bits;
mod blame;
mod explicit;
mod explorer;
pub mod heuristics;
mod machine;
mod predicates;
mod run;
mod seed;
mod slices;
mod term;
mod unfolding;

use frontend::Diagnostic;
use games::{Abstraction, Advice, NodeId};

pub use explicit::ExplicitEngine;
use heuristics::Heuristics;
pub use predicates::{BooleanProgram, GameEngine};
pub use run::{Held, Integer, Pick, Picked, Run, Scene, Wanted};
pub use seed::Seed;

/// How an engine works. No setting bears on soundness.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The most calls of one function that may be open at once.
    pub max_depth: usize,
    /// Whether the engine `game` keeps the values of variables beside its predicates.
    pub tracking: Tracking,
    /// How the engine `game` refines.
    pub heuristics: Heuristics,
    /// The predicates that it starts with.
    pub seeds: Vec<Seed>,
    /// How much work that engine spends on predicates while the bounds stay where they are, before it gives
    /// up. A unit takes roughly a microsecond, but is counted, so that every run stops at the same point.
    pub patience: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_depth: 64,
            tracking: Tracking::Auto,
            heuristics: Heuristics::default(),
            seeds: vec![],
            patience: 30_000_000,
        }
    }
}

/// Which integer variables keep their values in an abstract state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// Those for which it pays.
    Auto,
    /// None: pure predicate abstraction. Pointers, floating-point values and memory are still kept.
    Off,
    /// These, each a global, `function::local`, or a local of any function.
    Named(Vec<String>),
}

/// An abstraction of a C program that can explain its game.
pub trait Engine: Abstraction {
    /// What a node of the game stands for, if it is a state.
    fn describe(&self, node: NodeId) -> Option<String>;

    /// The undefined behaviour that was met, and what holds the gap open according to `advice`.
    fn warnings(&self, advice: &Advice) -> Vec<Diagnostic>;
}
