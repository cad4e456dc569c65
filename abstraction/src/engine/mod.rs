//! The two engines, as the refinement loop of `games` sees them.

mod explain;
mod explicit;
mod predicate;

use frontend::Diagnostic;
use games::{Abstraction, Advice, NodeId};

pub use explicit::ExplicitEngine;
pub use predicate::GameEngine;

/// An abstraction of a C program that can explain its game.
pub trait Engine: Abstraction {
    /// What a node of the game stands for, if it is a state.
    fn describe(&self, node: NodeId) -> Option<String>;

    /// The undefined behaviour that was met, and what holds the gap open according to `advice`.
    fn warnings(&self, advice: &Advice) -> Vec<Diagnostic>;
}
