//! The checker refuses bounds that are wrong. That it accepts the solvers' is shown by every other test.

use dashu::rational::RBig;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::certificate::{Claims, confirm, prove, prove_exactly};
use super::checker::{Checker, Flaw, Refusal};
use crate::Direction::{self, Maximise, Minimise};
use crate::Objective::{self, Avoid, Reach, RewardToGoal, TotalReward};
use crate::arithmetic::Interval;
use crate::graph::Sccs;
use crate::interrupt::{Deadline, Grace};
use crate::solve::{Derivation, Effort, Problem, Solution, solve, solve_exactly};
use crate::{Exact, Game, Interrupt, NodeId, NumberId, Player, Precision, Query};

const TOTAL: Objective = TotalReward { most: None };

fn query(objective: Objective, direction: Direction) -> Query {
    Query { objective, direction, threshold: None, precision: Precision::Relative(1e-6), exact: false }
}

/// Solves one bound of `game`, and gives the claims to `work`.
fn with_claims(game: &Game, query: &Query, side: Direction, work: impl FnOnce(Claims, Deadline)) {
    let interrupt = Interrupt::default();
    let grace = Grace::new(&interrupt);
    let successors = |node| game.successors(NodeId::from_raw(node)).iter().map(|next| next.raw());
    let sccs = &Sccs::new(game.nodes().len(), [Game::START.raw()], successors, grace.for_passes()).unwrap();
    let effort = Effort { tolerance: 1e-9, gives_up_early: false };
    let solution = &solve(Problem::new(game, query, side), sccs, effort, &grace).unwrap();
    work(Claims { game, query, side, sccs, solution }, grace.for_passes());
}

fn random_game(rng: &mut SmallRng) -> Game {
    let mut game = Game::default();
    let thirds = [1, 2].map(|count| game.numbers.intern(&(RBig::from(count) / RBig::from(3))));
    let mut inner = vec![Game::START];
    inner.extend((0..rng.random_range(0..6)).map(|_| game.add_node()));
    for node in inner {
        let next = [(); 2].map(|()| NodeId::new(rng.random_range(0..game.nodes().len())));
        match rng.random_range(0..4) {
            0 => game.define_choice(node, Player::Abstraction, next),
            1 => game.define_choice(node, Player::Adversary, next),
            _ => game.define_chance(node, thirds.into_iter().zip(next)),
        }
        if rng.random_bool(0.3) {
            game.set_reward(node, NumberId::ONE);
        }
    }
    game
}

fn for_random_claims(mut work: impl FnMut(Claims, Deadline, &mut SmallRng)) {
    for seed in 0..1000 {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let game = random_game(rng);
        for objective in [Reach, Avoid, RewardToGoal, TOTAL] {
            for [direction, side] in [Minimise, Maximise].map(|a| [[a, Minimise], [a, Maximise]]).concat() {
                let query = query(objective.clone(), direction);
                with_claims(&game, &query, side, |claims, deadline| work(claims, deadline, rng));
            }
        }
    }
}

#[test]
fn a_bound_that_is_one_float_past_the_enclosure_is_refused() {
    let mut refused = 0;
    for_random_claims(|claims, deadline, _| {
        assert!(prove(claims, deadline).is_ok());
        for &node in claims.sccs.nodes() {
            let Interval { lo, hi } = claims.solution.values[node as usize];
            let wrong = if claims.side == Minimise { hi.next_up() } else { lo.next_down() };
            if wrong < 0.0 || wrong == f64::INFINITY {
                continue;
            }
            // The checker alone, since the search for a certificate takes the intervals to be in order.
            let mut checker = prove(claims, deadline).unwrap();
            assert!(checker.prove([(NodeId::from_raw(node), Exact::of_float(wrong))]).is_err());
            refused += 1;
        }
    });
    assert!(refused > 10_000, "{refused}");
}

/// Vectors of a few round numbers are often fixed points that are not the values.
#[test]
fn no_vector_is_accepted_that_passes_the_values() {
    let mut accepted = 0;
    for_random_claims(|Claims { game, query, side, sccs, solution }, deadline, rng| {
        let mut checker = Checker::new(game, query, side, deadline);
        for _ in 0..20 {
            let levels = [(); 2].map(|()| [0.0, 0.5, 1.0, 2.0, f64::INFINITY][rng.random_range(0..5)]);
            let nodes = sccs.nodes().iter().copied().map(NodeId::from_raw);
            let inner = nodes.filter(|&node| !game.successors(node).is_empty());
            let vector: Vec<_> =
                inner.filter_map(|node| Some((node, *levels.get(rng.random_range(0..3))?))).collect();
            if checker.prove(vector.iter().map(|&(node, bound)| (node, Exact::of_float(bound)))).is_ok() {
                accepted += 1;
                for (node, bound) in vector {
                    let Interval { lo, hi } = solution.values[node.index()];
                    let holds = if side == Minimise { bound <= hi } else { bound >= lo };
                    assert!(holds, "{bound} at {node:?}, {side:?}, {query:?}\n{}", game.to_text(&|_| None));
                }
            }
        }
    });
    assert!(accepted > 10_000, "{accepted}");
}

#[test]
fn a_fraction_that_is_off_by_very_little_is_refused() {
    for_random_claims(|claims, deadline, _| {
        let (problem, mut derivation) =
            (Problem::new(claims.game, claims.query, claims.side), Derivation::new());
        let solution = &mut claims.solution.clone();
        let value = solve_exactly(problem, solution, &[Game::START], Some(&mut derivation), deadline)
            .unwrap()
            .remove(0);
        assert_eq!(prove_exactly(claims, (&[(Game::START, value.clone())], &derivation), deadline), Ok(()));
        let error = RBig::from(if claims.side == Minimise { 1 } else { -1 }) / RBig::from(10).pow(50);
        if let Exact::Finite(value) = value {
            derivation.iter_mut().flatten().for_each(|(_, value)| *value += &error);
            let wrong = [(Game::START, Exact::Finite(value + error))];
            assert!(prove_exactly(claims, (&wrong, &derivation), deadline).is_err());
        }
    });
}

#[test]
fn a_fixed_point_alone_proves_nothing() {
    let mut game = Game::default();
    game.define_choice(Game::START, Player::Adversary, [Game::START]);
    for (objective, side, bound, flaw) in [
        (Reach, Minimise, 0.5, Flaw::NoProgress),
        (Avoid, Maximise, 0.5, Flaw::NoProgress),
        (Avoid, Minimise, 2.0, Flaw::OutOfRange),
        (RewardToGoal, Maximise, 7.0, Flaw::NoProgress),
        (TOTAL, Minimise, 7.0, Flaw::NoProgress),
        (TOTAL, Minimise, f64::INFINITY, Flaw::NotInfinite),
    ] {
        with_claims(&game, &query(objective, Maximise), side, |claims, deadline| {
            let mut checker = Checker::new(&game, claims.query, side, deadline);
            let verdict = checker.prove([(Game::START, Exact::of_float(bound))]);
            assert_eq!(verdict, Err(Refusal::Flaw(Game::START, flaw)));
        });
    }
}

/// The chain is left so seldom that the wrong bound is inductive to within 1e-36.
#[test]
#[should_panic(expected = "the self-check failed: the lower bound of node 0 of the game does not follow")]
fn a_tampered_solution_is_an_internal_error() {
    let mut game = Game::default();
    let seldom = RBig::ONE / RBig::from(10).pow(20);
    let [end, stay] = [&seldom, &(RBig::ONE - &seldom - &seldom)].map(|it| game.numbers.intern(it));
    game.define_chance(Game::START, [(end, Game::GOAL), (end, Game::MISS), (stay, Game::START)]);
    with_claims(&game, &query(Reach, Maximise), Minimise, |claims, deadline| {
        let mut solution: Solution = claims.solution.clone();
        solution.values[0] = Interval::point(0.5f64.next_up());
        _ = confirm(Claims { solution: &solution, ..claims }, deadline);
    });
}
