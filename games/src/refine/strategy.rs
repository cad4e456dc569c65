//! A strategy with which the adversary can have what a game's bounds promise it.

use super::analysis::{Analysis, Task};
use super::knowledge::Knowledge;
use crate::interrupt::Grace;
use crate::{Game, Interrupt, NodeId, Query};

/// The move at each choice node of `game` when player 1 plays against the adversary. None if interrupted.
pub fn strategy(game: &Game, query: &Query, interrupt: &Interrupt) -> Option<Vec<NodeId>> {
    let query = &Query { threshold: None, exact: false, ..query.clone() };
    let task = Task { game, query, grace: &Grace::new(interrupt) };
    let analysis = Analysis::new(task, &mut Knowledge::new(query)).ok()?;
    Some(analysis.solution(query.direction.opposite()).strategy.clone())
}
