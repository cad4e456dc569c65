//! A game's value by trying every pair of memoryless strategies, with dense elimination in rationals.
//!
//! It shares no code with the solvers.

use dashu::rational::RBig;
use games::{Direction, Exact, Game, Kind, NodeId, Objective, Player, Query};

/// The value of the bound for which player 1 plays towards `side`. It makes the move that `forced` names,
/// where there is one.
pub(crate) fn value(game: &Game, query: &Query, side: Direction, forced: &[(NodeId, NodeId)]) -> Exact {
    let mut choices = vec![];
    for (player, direction) in [(Player::Abstraction, side), (Player::Adversary, query.direction)] {
        for node in game.nodes().filter(|&node| game.kind(node) == Kind::Choice(player)) {
            let mut moves = game.successors(node).to_vec();
            moves.retain(|&next| forced.iter().all(|&(at, to)| at != node || to == next));
            choices.push((node, direction, moves));
        }
    }
    let mut picks = vec![Game::START; game.nodes().len()];
    search(&choices, &mut picks, &|picks| chain_value(game, picks, &query.objective, side))
}

fn search(
    choices: &[(NodeId, Direction, Vec<NodeId>)],
    picks: &mut [NodeId],
    evaluate: &dyn Fn(&[NodeId]) -> Exact,
) -> Exact {
    let Some(((node, direction, moves), rest)) = choices.split_first() else { return evaluate(picks) };
    let values = moves.iter().map(|&next| {
        picks[node.index()] = next;
        search(rest, picks, evaluate)
    });
    if *direction == Direction::Minimise { values.min() } else { values.max() }.unwrap()
}

fn chain_value(game: &Game, picks: &[NodeId], objective: &Objective, side: Direction) -> Exact {
    let len = picks.len();
    let mut matrix = vec![vec![RBig::ZERO; len]; len];
    for node in game.nodes() {
        if let Kind::Choice(_) = game.kind(node) {
            matrix[node.index()][picks[node.index()].index()] = RBig::ONE;
        } else {
            for (next, &p) in game.successors(node).iter().zip(game.probabilities(node)) {
                matrix[node.index()][next.index()] += game.numbers.exact(p);
            }
        }
    }
    let mut reaches: Vec<Vec<bool>> =
        (0..len).map(|i| (0..len).map(|j| i == j || !matrix[i][j].is_zero()).collect()).collect();
    for k in 0..len {
        for i in 0..len {
            for j in 0..len {
                reaches[i][j] |= reaches[i][k] && reaches[k][j];
            }
        }
    }
    let is_recurrent = |i: usize| (0..len).all(|j| !reaches[i][j] || reaches[j][i]);
    let counts_rewards = matches!(objective, Objective::RewardToGoal | Objective::TotalReward { .. });
    let reward = |i| match counts_rewards {
        true => game.numbers.exact(game.reward(NodeId::new(i))).clone(),
        false => RBig::ZERO,
    };
    // What a play is worth once it is at a recurrent node. `None` is infinity.
    let final_value = |i: usize| match (game.kind(NodeId::new(i)), objective) {
        (Kind::Frontier, _) if side == Direction::Minimise => Some(RBig::ZERO),
        (Kind::Frontier, Objective::Reach | Objective::Avoid) => Some(RBig::ONE),
        (Kind::Frontier, Objective::TotalReward { most }) => most.clone(),
        (kind, Objective::Reach) => Some(RBig::from(u8::from(kind == Kind::Goal))),
        (kind, Objective::Avoid) => Some(RBig::from(u8::from(kind != Kind::Goal))),
        (kind, Objective::RewardToGoal) => (kind == Kind::Goal).then_some(RBig::ZERO),
        (_, Objective::TotalReward { .. }) => reward(i).is_zero().then_some(RBig::ZERO),
    };
    let mut rows = vec![];
    for i in 0..len {
        let mut row = vec![RBig::ZERO; len + 1];
        if reaches[0][i] && is_recurrent(i) {
            let Some(value) = final_value(i) else { return Exact::Infinite };
            row[len] = value;
        } else if reaches[0][i] {
            row = matrix[i].iter().map(|p| -p).chain([reward(i)]).collect();
        }
        row[i] += RBig::ONE;
        rows.push(row);
    }
    for k in (1..len).rev() {
        let pivot = rows.pop().unwrap();
        for row in rows.iter_mut().filter(|row| !row[k].is_zero()) {
            let factor = &row[k] / &pivot[k];
            row.iter_mut().zip(&pivot).for_each(|(entry, other)| *entry -= &factor * other);
        }
    }
    Exact::Finite(&rows[0][len] / &rows[0][0])
}
