//! Bounds for probabilistic programs over a few bounded integers, by polynomial supermartingales.
//!
//! A function of the state that is at least what a step pays plus its own mean after the step bounds from above all
//! that is still to be paid. With the payments negated, it gives a lower bound. Both rest on optional stopping, which
//! holds since the states are finitely many and every run is shown to end almost surely.
//!
//! - `reachable`: the values that runs may have at each node, as a `polytope`.
//! - `templates`: such functions, as the solutions of linear programs (`simplex`).
//! - `solver`: the bounds that they give, for all strategies of the adversary and for good ones.
//!
//! No polynomial fits both a loop and what follows when its counter wraps. So runs are stopped before a wrap, and the
//! bounds are widened by the chance of that times the most that may follow.

mod polynomial;
mod polytope;
mod reachable;
mod simplex;
mod solver;
mod templates;
#[cfg(test)]
mod tests;

use std::ops::Range;

use dashu::rational::RBig;

pub use self::polynomial::{Polynomial, Span};
pub use self::polytope::Polytope;
pub use self::solver::{Solution, solve};
pub use self::templates::moment;

/// The greatest degree of a supermartingale, and of a reward.
pub const MOST_DEGREE: usize = 3;

/// Integers, each with how often it comes up.
pub type Ranges = Vec<(Range<i128>, u128)>;

/// A run starts at node 0, which has no variable and to which no move leads.
#[derive(Clone)]
pub struct Program {
    /// The places at which a run may be.
    pub nodes: Vec<Node>,
    /// How many exits there are.
    pub exits: usize,
    /// Whether the values that runs reach are worked out a second time, with the bounds that the first has shown.
    pub is_analysed_twice: bool,
}

/// A place in a program, which has variables of its own.
#[derive(Clone)]
pub struct Node {
    /// The values that each variable can hold.
    pub spans: Vec<Span>,
    /// Whether the adversary picks the move. Each case then has as many.
    pub is_choice: bool,
    /// They cover all values. Where several apply, player 1 picks one.
    pub cases: Vec<Case>,
}

/// What a node does for some values of its variables.
#[derive(Clone)]
pub struct Case {
    /// It applies where none of these is negative.
    pub guards: Vec<Polynomial>,
    /// Whether a machine word wraps in it, which few runs are expected to see.
    pub wraps: bool,
    /// At least one.
    pub moves: Vec<Move>,
}

/// One of the ways out of a node.
#[derive(Clone)]
pub struct Move {
    /// It is 1 for each option of a choice.
    pub probability: RBig,
    /// The least and the most that it earns, which is not negative.
    pub reward: [Polynomial; 2],
    /// Where it leads.
    pub next: Next,
}

/// Where a move leads.
#[derive(Clone)]
pub enum Next {
    /// To a node, with a value for each of its variables.
    Node(usize, Vec<Value>),
    /// The run ends.
    Exit(usize),
}

/// How a move sets a variable.
#[derive(Clone)]
pub enum Value {
    /// To an affine function of the old variables.
    Known(Polynomial),
    /// Player 1 picks it.
    Unknown,
    /// The adversary picks one of these.
    Picked(Ranges),
    /// It is drawn among these, independently of the others.
    Drawn(Ranges),
}

/// A count of multiplications of long integers.
pub struct Work {
    /// Those so far.
    pub done: u64,
    /// With more than these, a step fails.
    pub most: u64,
}

impl Work {
    /// Counts some more. None if they are now too many.
    pub fn spend(&mut self, multiplications: usize) -> Option<()> {
        self.done = self.done.saturating_add(multiplications as u64);
        (self.done <= self.most).then_some(())
    }
}
