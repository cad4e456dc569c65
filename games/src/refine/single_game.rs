//! What one game shows, with no refinement: its bounds, and a strategy with which the adversary can have them.

use super::best_bounds::Knowledge;
use super::both_bounds::{Analysis, Task};
use super::solved;
use crate::endless::Reduction;
use crate::interrupt::Grace;
use crate::{Game, Interrupt, NodeId, Query, Tour};

/// How the players move when player 1 plays against the adversary.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// The move at each choice node.
    pub moves: Vec<NodeId>,
    /// In a game with marks, what takes the place of those moves where the adversary keeps the play going.
    pub tour: Option<Tour>,
}

/// What the two values of `game` show.
pub fn bounds(game: &Game, query: &Query, interrupt: &Interrupt) -> Knowledge {
    let (mut knowledge, grace) = (Knowledge::new(query), &Grace::new(interrupt));
    // If it is interrupted, what it has found still holds.
    if let Ok(reduction) = Reduction::of(game, grace.for_passes()) {
        _ = Analysis::new(Task { game: solved(game, &reduction), query, grace }, &mut knowledge);
    }
    knowledge
}

/// The strategy of `game`. None if interrupted.
pub fn strategy(game: &Game, query: &Query, interrupt: &Interrupt) -> Option<Strategy> {
    let (query, grace) = (&Query { threshold: None, exact: false, ..query.clone() }, &Grace::new(interrupt));
    let (reduction, tour) = Reduction::with_tour(game, grace.for_passes()).ok()?.unzip();
    let task = Task { game: solved(game, &reduction), query, grace };
    let analysis = Analysis::new(task, &mut Knowledge::new(query)).ok()?;
    let mut moves = analysis.solution(query.direction.opposite()).strategy.clone();
    for doubt in reduction.iter().flat_map(|it| &it.doubts) {
        moves[doubt.gate.index()] = moves[doubt.copy.index()];
    }
    moves.truncate(game.nodes().len());
    if let Some(Tour { is_won, .. }) = &tour {
        for node in game.nodes().filter(|node| is_won[node.index()]) {
            let next = game.successors(node).iter().find(|next| is_won[next.index()]);
            moves[node.index()] = *next.expect("the play goes on where it is won");
        }
    }
    Some(Strategy { moves, tour })
}
