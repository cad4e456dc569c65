//! Small random games against brute force.

use dashu::rational::RBig;
use games::Comparison::{Above, AtLeast, AtMost, Below};
use games::Direction::{Maximise, Minimise};
use games::{Exact, Game, Kind, NodeId, Objective, Player, Query, Status};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::brute_force;
use crate::support::{ask, contains, draw, earn, exactly, query, ratio, with_threshold};

const GAMES: u64 = 600;

/// A game of `len` inner nodes. If it is `stiff`, some probabilities are tiny.
pub(crate) fn random_game(rng: &mut SmallRng, len: usize, stiff: bool) -> Game {
    let mut game = Game::default();
    let mut inner = vec![Game::START];
    inner.extend((1..len).map(|_| game.add_node()));
    let mut ends = vec![Game::GOAL, Game::GOAL, Game::MISS];
    ends.truncate(rng.random_range(2..=4));
    if rng.random_bool(0.25) {
        ends.push(game.add_node());
    }
    let abstract_share = *[0.0, 0.15, 0.3].choose(rng).unwrap();
    let reward_share = *[0.15, 0.5].choose(rng).unwrap();
    let end_share = *[0.1, 0.3, 0.5].choose(rng).unwrap();
    for &node in &inner {
        let pick = |rng: &mut SmallRng, end_share| {
            let among = if rng.random_bool(end_share) { &ends } else { &inner };
            *among.choose(rng).unwrap()
        };
        let width = *[1, 2, 2, 2, 2, 3].choose(rng).unwrap();
        let roll: f64 = rng.random();
        if roll < abstract_share + 0.25 {
            let player = if roll < abstract_share { Player::Abstraction } else { Player::Adversary };
            game.define_choice(node, player, (0..width).map(|_| pick(rng, 0.04)));
        } else {
            let weights: Vec<RBig> = (0..width)
                .map(|_| match rng.random_range(0..16) {
                    0 | 1 if stiff => ratio(1, 1_000_000_000),
                    2 if stiff => ratio(1, 10).pow(*[18, 40, 400].choose(rng).unwrap()),
                    _ => RBig::from(rng.random_range(1..4)),
                })
                .collect();
            let total = weights.iter().fold(RBig::ZERO, |sum, weight| sum + weight);
            let distribution: Vec<_> = weights.iter().map(|w| (w / &total, pick(rng, end_share))).collect();
            draw(&mut game, node, &distribution);
        }
        if rng.random_bool(reward_share) {
            earn(&mut game, node, &ratio(rng.random_range(1..4), rng.random_range(1..4)));
        }
    }
    game
}

pub(crate) fn all_queries() -> impl Iterator<Item = Query> {
    let objectives = [
        Objective::Reach,
        Objective::Avoid,
        Objective::RewardToGoal,
        Objective::TotalReward { most: None },
        Objective::TotalReward { most: Some(ratio(7, 3)) },
    ];
    objectives.into_iter().flat_map(|objective| [Minimise, Maximise].map(|to| query(objective.clone(), to)))
}

/// Calls `check` with a game, a query, and the true values of the two bounds.
fn for_random_games(seeds: std::ops::Range<u64>, stiff: bool, check: impl Fn(&Game, &Query, &Exact, &Exact)) {
    for seed in seeds {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let len = rng.random_range(2..10);
        let game = random_game(rng, len, stiff && seed % 2 == 0);
        for query in all_queries() {
            let [lower, upper] =
                [Minimise, Maximise].map(|side| brute_force::value(&game, &query, side, &[]));
            let run = std::panic::AssertUnwindSafe(|| check(&game, &query, &lower, &upper));
            let passed = std::panic::catch_unwind(run).is_ok();
            assert!(
                passed,
                "seed {seed}: {query:?} is from {lower} to {upper} in\n{}",
                game.to_text(&|_| None)
            );
        }
    }
}

fn float(value: &Exact) -> f64 {
    match value {
        Exact::Finite(number) => number.to_f64().value(),
        Exact::Infinite => f64::INFINITY,
    }
}

fn assert_near(bound: f64, value: &Exact) {
    let value = float(value);
    let in_range = (1e-280..1e280).contains(&value);
    assert!(!in_range || (bound - value).abs() <= 1e-6 * value, "{bound} is far from {value}");
}

#[test]
fn bounds_are_sound_and_tight_and_advice_has_weight() {
    for_random_games(0..GAMES, true, |game, query, lower, upper| {
        let outcome = ask(game, query);
        assert!(contains(outcome.bounds, lower) && contains(outcome.bounds, upper), "{outcome:?}");
        assert_near(outcome.bounds.lower, lower);
        assert_near(outcome.bounds.upper, upper);
        for (bound, value) in [(outcome.bounds.lower, lower), (outcome.bounds.upper, upper)] {
            if *value == exactly(0.0) || *value == Exact::Infinite {
                assert_eq!(exactly(bound), *value);
            }
        }
        if lower == upper && (1e-280..1e280).contains(&float(lower)) {
            assert_eq!(outcome.status, Status::Converged);
        }
        if lower != upper && outcome.status != Status::Converged && float(lower) < 1e280 {
            let advice = &outcome.advice;
            assert!(
                !advice.frontier.is_empty() || advice.pivots.iter().any(|p| p.weight > 0.0),
                "{outcome:?}"
            );
        }
    });
}

#[test]
fn exact_values_are_found_just_where_the_bounds_are_equal() {
    for_random_games(GAMES..2 * GAMES, true, |game, query, lower, upper| {
        let outcome = ask(game, &Query { exact: true, ..query.clone() });
        assert_eq!(outcome.exact.as_ref(), (lower == upper).then_some(lower));
        let advice = &outcome.advice;
        let has_weight = !advice.frontier.is_empty() || advice.pivots.iter().any(|pivot| pivot.weight > 0.0);
        assert_eq!(has_weight, lower != upper, "{outcome:?}");
    });
}

#[test]
fn thresholds_are_decided_at_ties_and_beside_them() {
    for_random_games(2 * GAMES..2 * GAMES + GAMES / 2, true, |game, query, lower, upper| {
        let mut bounds = vec![RBig::ZERO, RBig::ONE];
        for value in [lower, upper] {
            if let Exact::Finite(value) = value {
                let epsilon = value * ratio(1, 10).pow(30);
                bounds.extend([value - &epsilon, value + &epsilon, value.clone()]);
            }
        }
        for bound in bounds {
            for comparison in [Below, AtMost, AtLeast, Above] {
                let meets = |value: &Exact| {
                    let order = value.cmp(&Exact::Finite(bound.clone()));
                    match comparison {
                        Below => order.is_lt(),
                        AtMost => order.is_le(),
                        AtLeast => order.is_ge(),
                        Above => order.is_gt(),
                    }
                };
                let expected = match (meets(lower), meets(upper)) {
                    (true, true) => Status::Holds,
                    (false, false) => Status::Violated,
                    _ => Status::Unknown(games::Reason::Stuck),
                };
                let outcome = ask(game, &with_threshold(query, comparison, &bound));
                assert_eq!(outcome.status, expected, "{comparison:?} {bound}");
            }
        }
    });
}

#[test]
fn the_moves_at_pivots_are_optimal() {
    for_random_games(3 * GAMES..4 * GAMES, false, |game, query, lower, upper| {
        let advice = ask(game, query).advice;
        let lower_moves: Vec<(NodeId, NodeId)> = advice.pivots.iter().map(|p| (p.node, p.lower)).collect();
        let upper_moves: Vec<(NodeId, NodeId)> = advice.pivots.iter().map(|p| (p.node, p.upper)).collect();
        assert_eq!(brute_force::value(game, query, Minimise, &lower_moves), *lower, "{advice:?}");
        assert_eq!(brute_force::value(game, query, Maximise, &upper_moves), *upper, "{advice:?}");
        for pivot in &advice.pivots {
            assert_eq!(game.kind(pivot.node), Kind::Choice(Player::Abstraction));
            assert!(pivot.lower != pivot.upper && pivot.gap >= 0.0 && (0.0..=1.0).contains(&pivot.weight));
        }
        for &(node, weight) in &advice.frontier {
            assert!(game.kind(node) == Kind::Frontier && weight > 0.0 && weight <= 1.0);
        }
    });
}

/// The same game with a long way on each edge, so that its components are large and value iteration gets them.
fn stretched(game: &Game) -> Game {
    let mut long = Game::new(game.numbers.clone());
    while long.nodes().len() < game.nodes().len() {
        long.add_node();
    }
    let mut way_to = |end: NodeId| {
        (0..1000).fold(end, |next, _| {
            let node = long.add_node();
            long.define_choice(node, Player::Adversary, [next]);
            node
        })
    };
    let ways: Vec<NodeId> = game.nodes().map(&mut way_to).collect();
    for node in game.nodes() {
        let successors = game.successors(node).iter().map(|next| ways[next.index()]);
        match game.kind(node) {
            Kind::Choice(player) => long.define_choice(node, player, successors),
            Kind::Chance => {
                long.define_chance(node, game.probabilities(node).iter().copied().zip(successors))
            }
            _ => continue,
        }
        long.set_reward(node, game.reward(node));
    }
    long
}

#[test]
fn value_iteration_is_sound_and_tight() {
    for_random_games(4 * GAMES..4 * GAMES + GAMES / 8, true, |game, query, lower, upper| {
        let outcome = ask(&stretched(game), query);
        assert!(contains(outcome.bounds, lower) && contains(outcome.bounds, upper), "{outcome:?}");
        assert_near(outcome.bounds.lower, lower);
        assert_near(outcome.bounds.upper, upper);
    });
}
