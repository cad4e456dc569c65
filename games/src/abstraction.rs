//! What the refinement loop needs from an engine.

use std::collections::HashMap;

use crate::{Bounds, Game, Interrupt, NodeId};

/// A source of ever more precise games for one model.
///
/// For every query, each game's two bounds enclose the model's value.
pub trait Abstraction {
    /// Brings the game up to date with the refinements made. It may leave any node unexplored, on the frontier. If it
    /// is interrupted, it leaves there all that remains.
    fn build(&mut self, interrupt: &Interrupt);

    /// The game last built.
    fn game(&self) -> &Game;

    /// How large that game is, in the user's terms.
    fn size(&self) -> Size;

    /// Prepares a more precise game. Returns false if it knows no way to one.
    fn refine(&mut self, advice: &Advice, interrupt: &Interrupt) -> bool;
}

/// The size of an abstraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Abstract states. The game has further nodes between them.
    pub states: usize,
    /// Distinct predicates.
    pub predicates: usize,
    /// The predicates found for all games so far.
    pub predicates_found: usize,
    /// The calls of a SAT solver for all games so far.
    pub sat_calls: u64,
}

/// Why the bounds of a solved game differ, and so where to refine.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// Every node at which player 1's strategies for the two bounds differ. Ties have been broken the same way in both,
    /// wherever that keeps them optimal.
    pub pivots: Vec<Pivot>,
    /// The nodes of the plays at which player 1 has several moves, but takes the same one for both bounds. That move may
    /// be spurious, and refining it may cut off the frontier or the pivots behind it. Here [`Pivot::upper`] is one of the
    /// other moves.
    pub agreed: Vec<Pivot>,
    /// The frontier nodes that a play reaches under the strategies of either bound, each with an estimate
    /// of the chance of that. It is positive even where the chance is below the least float.
    pub frontier: Vec<(NodeId, f64)>,
    /// Some nodes of the adversary at which it is sure of more by one move than by another. Each has the index of its best
    /// successor, and by how much that beats the worst.
    pub advantages: Vec<(NodeId, usize, f64)>,
    /// The most that a frontier node may be worth.
    pub frontier_worth: f64,
    /// The bounds of this game.
    pub bounds: Bounds,
    /// The bounds of the pivots' successors.
    pub values: HashMap<NodeId, Bounds>,
}

/// A node at which player 1 plays differently for the two bounds.
#[derive(Clone, Copy, Debug)]
pub struct Pivot {
    /// The node.
    pub node: NodeId,
    /// Its successor for the lower bound.
    pub lower: NodeId,
    /// Its successor for the upper bound.
    pub upper: NodeId,
    /// Whether no successor is best for both bounds. Even if one is, the strategies may have to differ, because that
    /// successor would keep one of them in a cycle for ever.
    pub conflict: bool,
    /// The node's upper bound less its lower bound.
    pub gap: f64,
    /// An estimate of the chance that a play gets here, under the strategies of either bound. It is 0 if and only if no
    /// play does.
    pub weight: f64,
    /// The fewest edges from the start.
    pub distance: u32,
}
