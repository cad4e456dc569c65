//! Small games on which the obvious method gives a wrong answer.

use dashu::rational::RBig;
use games::Comparison::{Above, AtLeast, AtMost, Below};
use games::Direction::{Maximise, Minimise};
use games::Objective::{Avoid, Reach, RewardToGoal, TotalReward};
use games::Player::{Abstraction, Adversary};
use games::{Bounds, Exact, Game, NodeId, Query, Status};

use crate::support::{ask, assert_value, coin, draw, earn, flip, query, ratio, with_threshold};

const START: NodeId = Game::START;
const GOAL: NodeId = Game::GOAL;
const MISS: NodeId = Game::MISS;

#[test]
fn a_loop_that_is_seldom_left_beats_a_fair_coin() {
    let mut game = Game::default();
    let (fair, slow) = (coin(&mut game, &ratio(1, 2), GOAL, MISS), game.add_node());
    let unit = ratio(1, 10_000_000_000);
    draw(
        &mut game,
        slow,
        &[(&unit * ratio(9, 1), GOAL), (unit, MISS), (ratio(999_999_999, 1_000_000_000), START)],
    );
    game.define_choice(START, Adversary, [fair, slow]);
    assert_value(&game, &query(Reach, Maximise), &ratio(9, 10));
    assert_value(&game, &query(Avoid, Minimise), &ratio(1, 10));
}

#[test]
fn a_tenth_and_two_tenths_are_three_tenths() {
    let mut game = Game::default();
    draw(&mut game, START, &[(ratio(1, 10), GOAL), (ratio(2, 10), GOAL), (ratio(7, 10), MISS)]);
    let status =
        |comparison| ask(&game, &with_threshold(&query(Reach, Maximise), comparison, &ratio(3, 10))).status;
    assert_eq!([AtMost, AtLeast].map(status), [Status::Holds; 2]);
    assert_eq!([Below, Above].map(status), [Status::Violated; 2]);
}

#[test]
fn an_excess_below_the_rounding_error_violates_a_threshold() {
    let mut game = Game::default();
    let rare = (0..3).fold(GOAL, |next, _| coin(&mut game, &ratio(1, 1_000_000), next, MISS));
    flip(&mut game, START, &ratio(1, 2), GOAL, rare);
    let outcome = ask(&game, &with_threshold(&query(Reach, Maximise), AtMost, &ratio(1, 2)));
    assert_eq!(outcome.status, Status::Violated);
}

#[test]
fn a_cycle_that_may_be_left_is_left() {
    let mut game = Game::default();
    let (fair, back) = (coin(&mut game, &ratio(1, 2), GOAL, MISS), game.add_node());
    game.define_choice(back, Adversary, [START]);
    game.define_choice(START, Adversary, [back, fair]);
    assert_value(&game, &query(Reach, Maximise), &ratio(1, 2));
    assert_value(&game, &query(Reach, Minimise), &RBig::ZERO);
}

#[test]
fn waiting_is_free_and_finishing_costs_five() {
    let mut game = Game::default();
    let finish = game.add_node();
    game.define_choice(finish, Adversary, [GOAL]);
    earn(&mut game, finish, &ratio(5, 1));
    game.define_choice(START, Adversary, [START, finish]);
    assert_value(&game, &query(RewardToGoal, Minimise), &ratio(5, 1));
    assert_value(&game, &query(TotalReward { most: None }, Minimise), &RBig::ZERO);
    assert_value(&game, &query(TotalReward { most: None }, Maximise), &ratio(5, 1));
    let outcome = ask(&game, &Query { exact: true, ..query(RewardToGoal, Maximise) });
    assert_eq!(outcome.status, Status::Converged);
    assert_eq!(outcome.bounds, Bounds { lower: f64::INFINITY, upper: f64::INFINITY });
    assert_eq!(outcome.exact.map(|exact| exact.to_string()).as_deref(), Some("inf"));
}

#[test]
fn the_end_component_of_a_game_has_no_single_value() {
    let mut game = Game::default();
    let [a, b] = [8, 3].map(|tenths| {
        let (node, leave) = (game.add_node(), coin(&mut game, &ratio(tenths, 10), GOAL, MISS));
        game.define_choice(node, Adversary, [START, leave]);
        node
    });
    game.define_choice(START, Abstraction, [a, b]);
    let outcome = ask(&game, &query(Reach, Maximise));
    assert!((0.3 - 1e-12..=0.3).contains(&outcome.bounds.lower), "{outcome:?}");
    assert!((0.8..0.8 + 1e-12).contains(&outcome.bounds.upper), "{outcome:?}");
    let [pivot] = outcome.advice.pivots[..] else { panic!("{outcome:?}") };
    assert_eq!((pivot.node, pivot.lower, pivot.upper, pivot.weight, pivot.distance), (START, b, a, 1.0, 0));
}

#[test]
fn a_value_below_the_least_float_is_positive() {
    let mut game = Game::default();
    let rest = (1..1100).fold(GOAL, |next, _| coin(&mut game, &ratio(1, 2), next, MISS));
    flip(&mut game, START, &ratio(1, 2), rest, MISS);
    let (reach, value) = (query(Reach, Minimise), ratio(1, 2).pow(1100));
    assert_eq!(ask(&game, &with_threshold(&reach, Above, &RBig::ZERO)).status, Status::Holds);
    assert_eq!(ask(&game, &with_threshold(&reach, Above, &value)).status, Status::Violated);
    assert_eq!(
        ask(&game, &with_threshold(&query(Avoid, Minimise), AtLeast, &RBig::ONE)).status,
        Status::Violated
    );
    assert_eq!(ask(&game, &Query { exact: true, ..reach }).exact, Some(Exact::Finite(value)));
}

#[test]
fn an_infinite_upper_bound_survives_a_probability_below_the_least_float() {
    let mut game = Game::default();
    let unexplored = game.add_node();
    flip(&mut game, START, &ratio(1, 10).pow(400), unexplored, GOAL);
    earn(&mut game, START, &ratio(2, 1));
    let outcome = ask(&game, &query(RewardToGoal, Maximise));
    assert_eq!(outcome.bounds, Bounds { lower: 2.0, upper: f64::INFINITY });
    assert!(matches!(outcome.advice.frontier[..], [(node, weight)] if node == unexplored && weight > 0.0));
}

/// Haddad and Monmege's chain: from the middle, `length` heads in a row lead out on either side.
#[test]
fn a_chain_that_takes_ages_to_leave() {
    for length in [40, 2000] {
        let mut game = Game::default();
        let [left, right] = [GOAL, MISS]
            .map(|end| (1..length).fold(end, |next, _| coin(&mut game, &ratio(1, 2), next, START)));
        flip(&mut game, START, &ratio(7, 10), left, right);
        assert_value(&game, &query(Reach, Maximise), &ratio(7, 10));
    }
}

#[test]
fn a_rare_escape_has_relative_precision() {
    let mut game = Game::default();
    let rare = ratio(1, 10).pow(25);
    let retry = coin(&mut game, &rare, MISS, START);
    flip(&mut game, START, &ratio(1, 2), GOAL, retry);
    assert_value(&game, &query(Avoid, Maximise), &(&rare / (RBig::ONE + &rare)));
}

#[test]
fn strategies_agree_on_ties() {
    let mut game = Game::default();
    let (open, tied) = (game.add_node(), game.add_node());
    // Both are worth 3/10, and round differently.
    let direct = coin(&mut game, &ratio(3, 10), GOAL, MISS);
    let second = coin(&mut game, &ratio(2, 9), GOAL, MISS);
    let in_two = coin(&mut game, &ratio(1, 10), GOAL, second);
    game.define_choice(tied, Abstraction, [direct, in_two]);
    game.define_choice(open, Abstraction, [GOAL, MISS]);
    flip(&mut game, START, &ratio(1, 4), open, tied);
    let advice = ask(&game, &query(Reach, Maximise)).advice;
    let [pivot] = advice.pivots[..] else { panic!("{advice:?}") };
    assert_eq!(
        (pivot.node, pivot.conflict, pivot.gap, pivot.weight, pivot.distance),
        (open, true, 1.0, 0.25, 1)
    );
}

#[test]
fn a_spin_is_a_pivot_though_both_moves_are_tied() {
    let mut game = Game::default();
    game.define_choice(START, Abstraction, [START, GOAL]);
    for (objective, spins_for_lower) in [(Reach, true), (Avoid, false), (RewardToGoal, false)] {
        let advice = ask(&game, &query(objective, Maximise)).advice;
        let [pivot] = advice.pivots[..] else { panic!("{advice:?}") };
        assert_eq!((pivot.lower, pivot.upper), if spins_for_lower { (START, GOAL) } else { (GOAL, START) });
        assert!(!pivot.conflict);
    }
}

#[test]
fn a_rare_way_to_the_frontier_is_found_where_it_decides_a_threshold() {
    let mut game = Game::default();
    let (safe, unexplored) = (coin(&mut game, &ratio(3, 4), GOAL, START), game.add_node());
    let risky = coin(&mut game, &ratio(1, 10).pow(40), unexplored, safe);
    game.define_choice(START, Adversary, [safe, risky]);
    let outcome = ask(&game, &with_threshold(&query(Reach, Minimise), AtLeast, &RBig::ONE));
    assert!(matches!(outcome.advice.frontier[..], [(node, _)] if node == unexplored), "{outcome:?}");
}
