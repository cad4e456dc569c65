//! Large games whose values have a closed form.

use dashu::rational::RBig;
use games::Direction::{Maximise, Minimise};
use games::Objective::{Avoid, Reach, RewardToGoal, TotalReward};
use games::{Exact, Game, Interrupt, NodeId, Player, Reason, Status, verify};

use crate::support::{
    Fixed, ask, assert_converges, assert_value, coin, contains, draw, earn, flip, query, ratio,
};

#[test]
fn rounding_does_not_pile_up_along_a_deep_game() {
    const DEPTH: u64 = 100_000;
    let mut game = Game::default();
    // The product of (k - 1) / k telescopes.
    let first = (DEPTH + 1..=2 * DEPTH)
        .fold(Game::GOAL, |next, k| coin(&mut game, &ratio(k - 1, k), next, Game::MISS));
    game.define_choice(Game::START, Player::Adversary, [first]);
    for objective in [Reach, Avoid] {
        let bounds = assert_converges(&game, &query(objective, Maximise), &ratio(1, 2));
        assert!(bounds.upper - bounds.lower < 1e-10 * bounds.upper, "{bounds:?}");
    }
}

/// A walk on `0..=length` from `start`, with the goal at the top. `step` defines a level from its neighbours.
fn walk(length: usize, start: usize, bottom: NodeId, step: impl Fn(&mut Game, [NodeId; 3])) -> Game {
    let mut game = Game::default();
    let mut levels = vec![bottom];
    levels.extend((1..length).map(|level| if level == start { Game::START } else { game.add_node() }));
    levels.push(Game::GOAL);
    for window in levels.windows(3) {
        step(&mut game, [window[0], window[1], window[2]]);
    }
    game
}

#[test]
fn a_long_fair_walk() {
    let fair = |game: &mut Game, [below, level, above]: [NodeId; 3]| {
        flip(game, level, &ratio(1, 2), above, below);
        earn(game, level, &RBig::ONE);
    };
    let game = walk(100_000, 30_000, Game::MISS, fair);
    assert_converges(&game, &query(Reach, Maximise), &ratio(3, 10));
    assert_converges(&game, &query(TotalReward { most: None }, Maximise), &ratio(30_000 * 70_000, 1));
}

#[test]
fn a_long_walk_with_waiting_at_every_step() {
    let waiting = |game: &mut Game, [below, level, above]: [NodeId; 3]| {
        let toss = coin(game, &ratio(1, 2), above, below);
        earn(game, toss, &RBig::ONE);
        game.define_choice(level, Player::Adversary, [level, toss]);
    };
    let game = walk(20_000, 4_000, Game::MISS, waiting);
    assert_converges(&game, &query(Reach, Maximise), &ratio(1, 5));
    assert_converges(&game, &query(Avoid, Minimise), &ratio(4, 5));
    let game = walk(20_000, 4_000, Game::GOAL, waiting);
    assert_converges(&game, &query(RewardToGoal, Minimise), &ratio(4_000 * 16_000, 1));
}

#[test]
fn a_long_walk_with_a_choice_of_coins() {
    let game = walk(2000, 50, Game::MISS, |game, [below, level, above]| {
        let coins = [ratio(1, 3), ratio(1, 2), ratio(2, 5)].map(|p| coin(game, &p, above, below));
        game.define_choice(level, Player::Adversary, coins);
    });
    assert_converges(&game, &query(Reach, Maximise), &ratio(50, 2000));
    assert_converges(&game, &query(Avoid, Minimise), &ratio(1950, 2000));
}

/// Shifts random bits through a register, which stops with probability `stop` after each. It is at the goal
/// if it stops with both low bits set. Elimination would fill this chain in.
fn shift_register(bits: u32, stop: &RBig) -> Game {
    let mut game = Game::default();
    let mut states = vec![Game::START];
    states.extend((1..1 << bits).map(|_| game.add_node()));
    for (state, &node) in states.iter().enumerate() {
        let [zero, one] = [0, 1].map(|bit| states[(2 * state + bit) % states.len()]);
        let shift = coin(&mut game, &ratio(1, 3), one, zero);
        flip(&mut game, node, stop, if state % 4 == 3 { Game::GOAL } else { Game::MISS }, shift);
        earn(&mut game, shift, &RBig::ONE);
    }
    game
}

#[test]
fn a_large_component_that_mixes_fast() {
    let game = shift_register(16, &ratio(1, 10));
    assert_converges(&game, &query(Reach, Maximise), &ratio(81, 900));
    assert_converges(&game, &query(Avoid, Maximise), &ratio(819, 900));
    assert_converges(&game, &query(TotalReward { most: None }, Maximise), &ratio(9, 1));
}

#[test]
fn a_large_component_that_is_seldom_left() {
    let game = shift_register(9, &ratio(1, 1_000_000_000_000));
    assert_converges(&game, &query(TotalReward { most: None }, Maximise), &ratio(999_999_999_999, 1));
}

#[test]
fn an_interrupt_ends_a_hopeless_solve_with_sound_bounds() {
    let game = shift_register(16, &ratio(1, 1_000_000_000_000));
    let interrupt = Interrupt::default();
    interrupt.raise();
    let total = query(TotalReward { most: None }, Maximise);
    let outcome = verify(&mut Fixed(&game), &total, None, &interrupt, &mut |_| {});
    assert_eq!(outcome.status, Status::Unknown(Reason::Interrupted));
    assert!(contains(outcome.bounds, &Exact::Finite(ratio(999_999_999_999, 1))));
}

#[test]
fn the_far_end_of_a_walk_has_the_weight_that_it_should() {
    let mut game = walk(81, 1, Game::MISS, |game, [below, level, above]| {
        let above = if above == Game::GOAL { game.add_node() } else { above };
        flip(game, level, &ratio(1, 3), above, below);
    });
    game.add_node();
    let outcome = ask(&game, &query(Reach, Maximise));
    let [(_, weight)] = outcome.advice.frontier[..] else { panic!("{outcome:?}") };
    for estimate in [weight, outcome.bounds.upper] {
        assert!((estimate * 2f64.powi(81) - 1.0).abs() < 1e-9, "{estimate}");
    }
}

/// Each hub draws a spoke, which seldom ends the play and else leads to some hub. A third of the spokes of
/// each end at the goal.
#[test]
fn wide_draws_on_cycles_that_are_seldom_left() {
    for (hubs, spokes) in [(1, 21_000), (7, 99)] {
        let mut game = Game::default();
        let mut nodes = vec![Game::START];
        nodes.extend((1..hubs).map(|_| game.add_node()));
        for (index, &hub) in nodes.iter().enumerate() {
            let spoke = |spoke: u64| {
                let end = if spoke.is_multiple_of(3) { Game::GOAL } else { Game::MISS };
                let next = nodes[(index + (spoke * spoke) as usize) % hubs];
                (ratio(1, spokes), coin(&mut game, &ratio(1, 1_000_000_000), end, next))
            };
            let distribution: Vec<_> = (0..spokes).map(spoke).collect();
            draw(&mut game, hub, &distribution);
            earn(&mut game, hub, &RBig::ONE);
        }
        assert_value(&game, &query(Reach, Maximise), &ratio(1, 3));
        assert_value(&game, &query(TotalReward { most: None }, Maximise), &ratio(1_000_000_000, 1));
    }
}

/// Each coordinate is reflected at 0. By symmetry, either is as likely to get to the far side first.
#[test]
fn a_fair_walk_in_the_plane() {
    const SIDE: usize = 40;
    let mut game = Game::default();
    let mut cells = vec![Game::START];
    cells.extend((1..SIDE * SIDE).map(|_| game.add_node()));
    let cell = |x, y| match (x, y) {
        (SIDE, _) => Game::GOAL,
        (_, SIDE) => Game::MISS,
        _ => cells[x * SIDE + y],
    };
    for (x, y) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
        let around =
            [cell(x + 1, y), cell(x, y + 1), cell(x.saturating_sub(1), y), cell(x, y.saturating_sub(1))];
        draw(&mut game, cell(x, y), &around.map(|next| (ratio(1, 4), next)));
    }
    assert_converges(&game, &query(Reach, Maximise), &ratio(1, 2));
}

/// On each of many days the adversary may toss a coin to raise a level, or wait. At the end the play seldom starts
/// again, and else reaches the goal with a chance that is greatest from the level 3 on. So most moves tie.
#[test]
fn a_large_component_that_is_closed_by_an_unlikely_restart() {
    const DAYS: usize = 70;
    let mut game = Game::default();
    let mut cells = vec![Game::START];
    cells.extend((1..DAYS * DAYS).map(|_| game.add_node()));
    for (day, level) in (0..DAYS).flat_map(|day| (0..DAYS).map(move |level| (day, level))) {
        let cell = |day, level: usize| cells[day * DAYS + level.min(DAYS - 1)];
        if day + 1 < DAYS {
            let toss = coin(&mut game, &ratio(9, 10), cell(day + 1, level + 1), cell(day + 1, level));
            game.define_choice(cell(day, level), Player::Adversary, [cell(day + 1, level), toss]);
        } else {
            let wins = 1 + level.min(3) as u64;
            let ends = [(1, cell(0, level)), (wins, Game::GOAL), (99 - wins, Game::MISS)];
            draw(&mut game, cell(day, level), &ends.map(|(share, next)| (ratio(share, 100), next)));
        }
    }
    assert_converges(&game, &query(Reach, Minimise), &ratio(1, 99));
    assert_converges(&game, &query(Avoid, Maximise), &ratio(98, 99));
    let most = ask(&game, &query(Reach, Maximise));
    assert_eq!(most.status, Status::Converged);
    // It falls short of 4/99 by less than 1e-60.
    assert!(most.bounds.lower < 4.0 / 99.0 && 4.0 / 99.0 <= most.bounds.upper, "{:?}", most.bounds);
}
