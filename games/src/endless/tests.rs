//! The reduction against brute force, on small random games.
//!
//! For a Rabin condition the adversary needs no memory, and for a Streett condition player 1 needs none. So each value is
//! the best over that player's choices of moves, and what is left is an MDP, whose end components are found by trying
//! each set of nodes.

use dashu::rational::RBig;
use ltl::Acceptance::{self, Fin, Inf};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::listed;
use crate::{Bounds, Direction, Game, Interrupt, Kind, NodeId, Objective, Player, Precision, Query};

const INNER: usize = 6;

/// Each inner node has one of four marks, and two successors.
fn random_game(rng: &mut SmallRng, has_player_1: bool) -> Game {
    let mut game = Game::default();
    let half = game.numbers.intern(&(RBig::ONE / RBig::from(2)));
    let inner: Vec<_> = [Game::START].into_iter().chain((1..INNER).map(|_| game.add_node())).collect();
    for (index, &node) in inner.iter().enumerate() {
        // The later half is seldom left, so that values differ.
        let first = if index < INNER / 2 { 0 } else { INNER / 2 };
        let successors = [(); 2].map(|()| match rng.random_range(0..12) {
            0 => Game::GOAL,
            1 | 2 if first == 0 => Game::MISS,
            _ => inner[rng.random_range(first..INNER)],
        });
        match rng.random_range(0..3) {
            0 => game.define_choice(node, Player::Adversary, successors),
            1 if has_player_1 => game.define_choice(node, Player::Abstraction, successors),
            _ => game.define_chance(node, successors.map(|next| (half, next))),
        }
        game.set_marks(node, 1 << rng.random_range(0..4));
    }
    game
}

/// The greatest probability of the `end` or of marks that the `condition` accepts, where each node has these `moves`.
fn greatest(game: &Game, moves: &[Vec<usize>], end: NodeId, condition: &Acceptance) -> f64 {
    let is_chance = |node| game.kind(NodeId::new(node)) == Kind::Chance;
    let mut won = 1_u32 << end.index();
    for set in 1..1_u32 << moves.len() {
        let has = |node: &usize| set >> node & 1 == 1;
        let members = Vec::from_iter((0..moves.len()).filter(has));
        let step = |from: u32| {
            let sources = members.iter().filter(|&&node| from >> node & 1 == 1);
            sources.flat_map(|&node| &moves[node]).fold(0, |all, next| all | 1 << next) & set
        };
        let spans = |node: usize| (0..INNER).fold(step(1_u32 << node), |seen, _| seen | step(seen)) == set;
        let is_component =
            members.iter().all(|&it| (!is_chance(it) || moves[it].iter().all(has)) && spans(it));
        let marks = members.iter().fold(0, |all, &node| all | game.marks(NodeId::new(node)));
        if is_component && condition.accepts(&listed(marks.into())) {
            won |= set;
        }
    }
    let mut values = Vec::from_iter((0..moves.len()).map(|node| f64::from(won >> node & 1)));
    for node in (0..2000).flat_map(|_| 0..moves.len()).filter(|node| won >> node & 1 == 0) {
        let next = moves[node].iter().map(|&next| values[next]);
        values[node] = if is_chance(node) { next.sum::<f64>() / 2.0 } else { next.fold(0.0, f64::max) };
    }
    values[0]
}

/// The moves of each node, for each way in which `fixed` can keep to one at each of its own.
fn fixings(game: &Game, fixed: Option<Player>) -> Vec<Vec<Vec<usize>>> {
    game.nodes().fold(vec![vec![]], |ways, node| {
        let all = Vec::from_iter(game.successors(node).iter().map(|next| next.index()));
        let size = if fixed.map(Kind::Choice) == Some(game.kind(node)) { 1 } else { 2 };
        let options = if all.is_empty() { vec![vec![]] } else { all.chunks(size).map(Vec::from).collect() };
        let longer =
            |way: Vec<_>| options.clone().into_iter().map(move |it| [way.clone(), vec![it]].concat());
        ways.into_iter().flat_map(longer).collect()
    })
}

#[test]
fn the_bounds_are_those_of_brute_force_wherever_the_reduction_is_exact() {
    let rabin = Acceptance::any([Acceptance::all([Fin(0), Inf(1)]), Acceptance::all([Fin(2), Inf(3)])]);
    let (objective, direction, precision) =
        (Objective::Reach, Direction::Maximise, Precision::Absolute(1e-9));
    let query = Query { objective, direction, threshold: None, precision, exact: false };
    let (rng, mut between, mut apart) = (&mut SmallRng::seed_from_u64(1), 0, 0);
    for round in 0..900 {
        let (has_player_1, is_rabin) = (round % 3 > 0, round % 2 == 0);
        let mut game = random_game(rng, has_player_1);
        let condition = if is_rabin { rabin.clone() } else { rabin.negated() };
        let for_adversary = |moves: &Vec<_>| greatest(&game, moves, Game::GOAL, &condition);
        let against = |moves: &Vec<_>| 1.0 - greatest(&game, moves, Game::MISS, &condition.negated());
        let most = for_adversary(&fixings(&game, None)[0]);
        let least = match is_rabin {
            true => fixings(&game, Some(Player::Adversary)).iter().map(against).fold(0.0, f64::max),
            false => fixings(&game, Some(Player::Abstraction)).iter().map(for_adversary).fold(1.0, f64::min),
        };
        game.acceptance = Some(condition);
        let Bounds { lower, upper } = crate::bounds(&game, &query, &Interrupt::default()).bounds();
        let text = game.to_text(&|_| None);
        assert!(
            (upper - most).abs() < 1e-6 && lower < least + 1e-6,
            "{lower} {least} {most} {upper}\n{text}"
        );
        assert!(lower > least - 1e-6 || has_player_1 && least < 1.0 - 1e-6, "{lower} {least}\n{text}");
        between += usize::from(0.0 < lower && lower < 1.0);
        apart += usize::from(least + 1e-6 < most);
    }
    assert!(between >= 50 && apart >= 50, "just {between} values are between 0 and 1, and {apart} apart");
}

#[test]
fn a_play_with_no_marks_or_with_unknown_ones_may_count_either_way() {
    let (objective, direction, precision) =
        (Objective::Reach, Direction::Maximise, Precision::Absolute(1e-9));
    let query = Query { objective, direction, threshold: None, precision, exact: false };
    for (marks, expected) in [(0, (0.0, 1.0)), (Game::UNKNOWN_MARKS | 1, (0.0, 1.0)), (1, (1.0, 1.0))] {
        let mut game = Game::default();
        game.define_choice(Game::START, Player::Adversary, [Game::START]);
        game.set_marks(Game::START, marks);
        game.acceptance = Some(Fin(1));
        let Bounds { lower, upper } = crate::bounds(&game, &query, &Interrupt::default()).bounds();
        assert_eq!((lower, upper), expected);
    }
}
