//! What one game shows, with no refinement: its bounds, and a strategy with which the adversary can have them.

use super::best_bounds::Knowledge;
use super::both_bounds::{Analysis, Task};
use crate::interrupt::Grace;
use crate::{Game, Interrupt, NodeId, Query};

/// What the two values of `game` show.
pub fn bounds(game: &Game, query: &Query, interrupt: &Interrupt) -> Knowledge {
    let mut knowledge = Knowledge::new(query);
    // If it is interrupted, what it has found still holds.
    _ = Analysis::new(Task { game, query, grace: &Grace::new(interrupt) }, &mut knowledge);
    knowledge
}

/// The move at each choice node of `game` when player 1 plays against the adversary. None if interrupted.
pub fn strategy(game: &Game, query: &Query, interrupt: &Interrupt) -> Option<Vec<NodeId>> {
    let query = &Query { threshold: None, exact: false, ..query.clone() };
    let task = Task { game, query, grace: &Grace::new(interrupt) };
    let analysis = Analysis::new(task, &mut Knowledge::new(query)).ok()?;
    Some(analysis.solution(query.direction.opposite()).strategy.clone())
}
