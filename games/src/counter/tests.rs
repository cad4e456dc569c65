//! Small random automata, against the games that list their states.

use dashu::rational::RBig;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::{Direction, Game, Interrupt, Objective, Player, Precision, Query};

const LEVELS: i128 = 70;
const WANTED: usize = FIRST_OUTCOME;

fn eighths(count: u32) -> RBig {
    RBig::from(count) / RBig::from(8)
}

/// With choices, it counts up, and the wanted outcome is at the last level alone.
fn random(rng: &mut SmallRng, has_choices: bool) -> Automaton {
    let (modes, cut) = (rng.random_range(1..4), rng.random_range(3..LEVELS - 3));
    let mut piece = |levels: Range<i128>, is_end: bool| {
        let mut phase = || {
            let mut rule = |own: usize| {
                let (is_choice, first) = (has_choices && rng.random(), rng.random_range(1..8));
                let transition = |share| Transition {
                    probability: if is_choice { Weight::ONE } else { Weight::of_rational(&eighths(share)) },
                    reward: if has_choices || rng.random() { Weight::ZERO } else { Weight::ONE },
                    next: match (rng.random_range(0..modes), rng.random_range(0..12)) {
                        _ if is_end => Next::Outcome(WANTED + rng.random_range(0..2)),
                        (_, 0) => Next::Outcome(WANTED + 1),
                        (mode, kind) if has_choices => Next::Mode(mode, (mode <= own || kind > 4).into()),
                        (mode, _) => Next::Mode(mode, rng.random_range(-2..3)),
                    },
                };
                Rule { is_choice, transitions: [first, 8 - first].map(transition).into() }
            };
            ((0..modes).map(&mut rule).collect(), rng.random_range(1..4))
        };
        let phases = [phase(), phase()].map(|(rules, length)| (length, rules));
        Piece { phases: phases[..1 + levels.start as usize % 2].into(), levels, last: None }
    };
    let pieces = [(0..2, true), (2..cut, false), (cut..LEVELS - 2, false), (LEVELS - 2..LEVELS, true)];
    Automaton {
        pieces: pieces.map(|(levels, is_end)| piece(levels, is_end)).into(),
        outcomes: WANTED + 2,
        error: 0.0,
        neglects: false,
    }
}

/// The bounds on the chance of the wanted outcome, or on the reward, where the adversary picks among `starts`.
fn listed(
    automaton: &Automaton,
    starts: Range<i128>,
    objective: Objective,
    direction: Direction,
) -> [f64; 2] {
    let (mut game, modes) = (Game::default(), automaton.modes());
    let states: Vec<_> = (0..LEVELS as usize * modes).map(|_| game.add_node()).collect();
    let state = |level: i128, mode| states[level as usize * modes + mode];
    game.define_choice(Game::START, Player::Adversary, starts.map(|level| state(level, 0)));
    for level in 0..LEVELS {
        let piece = automaton.piece_at(level).1;
        for (mode, rule) in piece.phases[piece.phase_at(level).0].1.iter().enumerate() {
            let mut edges = vec![];
            for transition in &rule.transitions {
                let next = match transition.next {
                    Next::Mode(mode, step) => state(level + i128::from(step), mode),
                    Next::Outcome(outcome) => [Game::MISS, Game::GOAL][usize::from(outcome == WANTED)],
                };
                let node = game.add_node();
                game.define_choice(node, Player::Adversary, [next]);
                if objective != Objective::Reach && transition.reward == Weight::ONE {
                    game.set_reward(node, NumberId::ONE);
                }
                edges.push((game.numbers.intern(&transition.probability.0.rational()), node));
            }
            match rule.is_choice {
                true => {
                    game.define_choice(state(level, mode), Player::Adversary, edges.iter().map(|it| it.1))
                }
                false => game.define_chance(state(level, mode), edges),
            }
        }
    }
    let query =
        Query { objective, direction, threshold: None, precision: Precision::Relative(1e-12), exact: false };
    let bounds = crate::bounds(&game, &query, &Interrupt::default()).bounds();
    [bounds.lower, bounds.upper]
}

#[track_caller]
fn assert_matches(found: &[RBig; 2], [lower, upper]: [f64; 2], seed: u64) {
    let [low, high] = found.each_ref().map(|bound| bound.to_f64().value());
    assert!(low <= upper && lower <= high, "seed {seed}: [{low}, {high}] misses [{lower}, {upper}]");
    assert!(high - low <= 1e-7 * high + 1e-25, "seed {seed}: [{low}, {high}] is wide");
}

/// What the adversary makes of the enclosures.
fn best<'e>(bounds: impl Iterator<Item = &'e [RBig; 2]> + Clone, direction: Direction) -> [RBig; 2] {
    [0, 1].map(|side| {
        let all = bounds.clone().map(|it| it[side].clone());
        if direction == Direction::Maximise { all.max() } else { all.min() }.unwrap()
    })
}

#[test]
fn walks_from_the_best_and_the_worst_level_agree_with_their_games() {
    for seed in 0..200 {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let (automaton, first) = (random(rng, false), rng.random_range(0..LEVELS));
        let starts = first..rng.random_range(first..LEVELS) + 1;
        let found = Solver::new(&automaton, u64::MAX, &Interrupt::default())
            .extremes(std::slice::from_ref(&starts))
            .unwrap();
        for direction in [Direction::Minimise, Direction::Maximise] {
            let chance = listed(&automaton, starts.clone(), Objective::Reach, direction);
            assert_matches(&best(found.iter().map(|it| &it.chances[WANTED]), direction), chance, seed);
            if found[0].chances[EARNS_FOR_EVER][1] == RBig::ZERO {
                let reward =
                    listed(&automaton, starts.clone(), Objective::TotalReward { most: None }, direction);
                assert_matches(&best(found.iter().map(|it| &it.reward), direction), reward, seed);
            }
        }
    }
}

#[test]
fn choices_in_every_turn_agree_with_their_games() {
    for seed in 0..200 {
        let automaton = random(&mut SmallRng::seed_from_u64(seed), true);
        let interrupt = Interrupt::default();
        let mut solver = Solver::new(&automaton, u64::MAX, &interrupt);
        let all = solver.distribution(&[(2..3, Weight::ONE)]).unwrap();
        let Some(found) = solver.with_choices(2, &all) else {
            assert!(all.levels.end < LEVELS, "seed {seed}");
            continue;
        };
        for direction in [Direction::Minimise, Direction::Maximise] {
            let chance = listed(&automaton, 2..3, Objective::Reach, direction);
            assert_matches(&best(found.iter().map(|it| &it.chances[WANTED]), direction), chance, seed);
        }
    }
}

/// In doubles, the error of this power would be 1e-4.
#[test]
fn a_trillion_turns_keep_their_precision() {
    let (turns, rare) = (1_000_000_000_000, RBig::ONE / RBig::from(1_000_000_000_000_u64));
    let go = |chance: &RBig, next| Transition {
        probability: Weight::of_rational(chance),
        reward: Weight::ONE,
        next,
    };
    let rule = |transitions| vec![(1, vec![Rule { is_choice: false, transitions }])];
    let turn = vec![go(&rare, Next::Outcome(WANTED)), go(&(RBig::ONE - &rare), Next::Mode(0, 1))];
    let end = vec![Transition { reward: Weight::ZERO, ..go(&RBig::ONE, Next::Outcome(WANTED + 1)) }];
    let pieces = vec![
        Piece { levels: 0..turns, phases: rule(turn), last: None },
        Piece { levels: turns..turns + 1, phases: rule(end), last: None },
    ];
    let automaton = Automaton { pieces, outcomes: WANTED + 2, error: 0.0, neglects: false };
    let found = Solver::new(&automaton, 100_000, &Interrupt::default())
        .distribution(&[(0..1, Weight::ONE)])
        .unwrap()
        .enclosure();
    let chance = 0.632_120_558_828_741_6_f64;
    assert_matches(&found.chances[WANTED], [chance.next_down(), chance.next_up()], 0);
    assert_matches(&found.reward, [chance * 1e12 - 0.001, chance * 1e12 + 0.001], 0);
}

/// An automaton that counts up to `turns` with these transitions, at the first level and if they differ at the last.
fn counting(turns: i128, first: [(RBig, Next); 2], last: Option<[(RBig, Next); 2]>) -> Enclosure {
    let rule = |ways: &[(RBig, Next)], reward| {
        let go = |(chance, next): &(RBig, Next)| Transition {
            probability: Weight::of_rational(chance),
            reward,
            next: *next,
        };
        vec![Rule { is_choice: false, transitions: ways.iter().map(go).collect() }]
    };
    let end = rule(&[(RBig::ONE, Next::Outcome(WANTED + 1))], Weight::ZERO);
    let pieces = vec![
        Piece {
            levels: 0..turns,
            phases: vec![(1, rule(&first, Weight::ONE))],
            last: last.map(|it| rule(&it, Weight::ONE)),
        },
        Piece { levels: turns..turns + 1, phases: vec![(1, end)], last: None },
    ];
    let automaton = Automaton { pieces, outcomes: WANTED + 2, error: 0.0, neglects: false };
    Solver::new(&automaton, u64::MAX, &Interrupt::default())
        .distribution(&[(0..1, Weight::ONE)])
        .unwrap()
        .enclosure()
}

/// Floats would hide a power that is not rounded outwards.
#[test]
fn a_power_is_enclosed_to_its_last_bit() {
    let (rare, usual) = (RBig::ONE / RBig::from(3001), RBig::from(3000) / RBig::from(3001));
    let found = counting(1000, [(rare, Next::Outcome(WANTED)), (usual.clone(), Next::Mode(0, 1))], None);
    let [low, high] = &found.chances[WANTED + 1];
    assert!((low..=high).contains(&&usual.pow(1000)));
}

#[test]
fn collecting_coupons_takes_the_harmonic_number() {
    for coupons in [100, 5000] {
        let ways = |missing: i128| {
            let new = RBig::from(missing) / RBig::from(coupons);
            [(RBig::ONE - &new, Next::Mode(0, 0)), (new, Next::Mode(0, 1))]
        };
        let [low, high] = counting(coupons, ways(coupons), Some(ways(1))).reward;
        let turns = (1..=coupons).fold(RBig::ZERO, |sum, it| sum + RBig::from(coupons) / RBig::from(it));
        assert!(low <= turns && turns <= high && (high - low) * RBig::from(1_u64 << 60) < turns);
    }
}
