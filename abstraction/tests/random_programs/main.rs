//! On random programs, every round of the engine `game` must contain the exact value that `explicit` finds.
//!
//! `QPROVER_SEEDS=100..5000` runs other seeds than the usual ones.

mod generate;
mod loops;
mod reduction;

use std::ops::Range;

use abstraction::heuristics::{APPROXIMATIONS, Heuristics, SELECTORS, SPLITTERS, SPREADS};
use abstraction::{ExplicitEngine, GameEngine, Settings, TACTICS, Tracking};
use dashu::rational::RBig;
use frontend::{Checks, Earnings, Input, Monitor, Sources};
use games::{
    Abstraction, Bounds, Comparison, Direction, Exact, Interrupt, Objective, Outcome, Precision, Query,
    Status, Threshold,
};
use rand::prelude::*;

use generate::Generator;

const MOST_REFINEMENTS: usize = 40;
const PATIENCE: u64 = 500_000;

fn seeds() -> Range<u64> {
    let range = std::env::var("QPROVER_SEEDS").unwrap_or_else(|_| "0..72".into());
    let (start, end) = range.split_once("..").expect("a range such as 0..100");
    start.parse().expect("a number")..end.parse().expect("a number")
}

fn solve(engine: &mut dyn Abstraction, query: &Query) -> Outcome {
    games::verify(engine, query, Some(MOST_REFINEMENTS), &Interrupt::default(), &mut |_| {})
}

fn contains(bounds: Bounds, value: &Exact) -> bool {
    match value {
        Exact::Infinite => bounds.upper == f64::INFINITY,
        Exact::Finite(value) => {
            RBig::try_from(bounds.lower).is_ok_and(|lower| lower <= *value)
                && RBig::try_from(bounds.upper).ok().is_none_or(|upper| *value <= upper)
        }
    }
}

/// The kinds of property in turn.
fn question(seed: u64, condition: String) -> (Monitor, Objective) {
    let target = Some(condition);
    let earnings = Earnings::Reward(None);
    match seed % 6 {
        0..=2 => (Monitor { target, at_end: true, ..Monitor::default() }, Objective::Reach),
        3 => (Monitor { target, ..Monitor::default() }, Objective::Reach),
        4 => (Monitor { earnings, ..Monitor::default() }, Objective::TotalReward { most: None }),
        _ => (
            Monitor { target: Some("\"end\" || \"error\"".into()), earnings, ..Monitor::default() },
            Objective::RewardToGoal,
        ),
    }
}

/// A threshold at the value or near it, with the verdict that it must get.
fn threshold(seed: u64, value: &Exact, direction: Direction) -> Option<(Threshold, Status)> {
    let Exact::Finite(value) = value else { return None };
    let bound = value * RBig::from_parts([9, 10, 10, 11][seed as usize / 2 % 4].into(), 10_u8.into());
    let (comparison, holds) = match (direction, seed.is_multiple_of(2)) {
        (Direction::Maximise, true) => (Comparison::AtMost, *value <= bound),
        (Direction::Maximise, false) => (Comparison::Below, *value < bound),
        (Direction::Minimise, true) => (Comparison::AtLeast, *value >= bound),
        (Direction::Minimise, false) => (Comparison::Above, *value > bound),
    };
    Some((Threshold { comparison, bound }, if holds { Status::Holds } else { Status::Violated }))
}

fn any_program(seed: u64) -> (String, String) {
    let mut generator = Generator::new(seed);
    (generator.program(), generator.condition())
}

fn share_answered(settings: impl Fn(u64) -> Settings) -> f64 {
    shares(any_program, settings)[0]
}

/// Checks the program of each seed with the settings for it. Returns the share of the queries that are answered, and
/// of those whose last game has a summary.
fn shares(program: fn(u64) -> (String, String), settings: impl Fn(u64) -> Settings) -> [f64; 2] {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("random.c");
    let (mut asked, mut answered, mut summarised) = (0, 0, 0);
    for seed in seeds() {
        let settings = Settings { patience: PATIENCE, ..settings(seed) };
        let (text, condition) = program(seed);
        let (monitor, objective) = question(seed, condition);
        std::fs::write(&file, &text).expect("a writable folder");
        let sources = Sources::read(&Input { files: vec![file.clone()], ..Input::default() });
        let lowered = sources
            .and_then(|sources| sources.lower(std::slice::from_ref(&monitor)))
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        let (raw, reduced) = (lowered.whole(Some(0)), lowered.reduced(0, Checks::Dropped));
        for direction in [Direction::Minimise, Direction::Maximise] {
            let context =
                format!("seed {seed}, {direction:?} {objective:?}, {monitor:?}, {settings:?}\n{text}");
            let precision = Precision::Relative(1e-6);
            let mut query =
                Query { objective: objective.clone(), direction, threshold: None, precision, exact: true };
            // The reference runs on the program as it was lowered, so slicing is checked too.
            let reference = solve(&mut ExplicitEngine::new(&raw, &settings), &query);
            let value = reference.exact.unwrap_or_else(|| panic!("no exact value: {context}"));
            query.exact = false;
            let verdict =
                threshold(seed / 6, &value, direction).map(|(threshold, status)| (Some(threshold), status));
            for (threshold, expected) in [(None, Status::Converged)].into_iter().chain(verdict) {
                query.threshold = threshold;
                let mut engine = GameEngine::new(reduced, &settings);
                let outcome = solve(&mut engine, &query);
                summarised += u32::from(!engine.summaries().is_empty());
                for bounds in outcome.rounds.iter().map(|round| round.bounds).chain([outcome.bounds]) {
                    assert!(contains(bounds, &value), "{bounds:?} misses {value}: {context}");
                }
                asked += 1;
                if let Status::Unknown(reason) = outcome.status {
                    eprintln!("seed {seed}, {direction:?}: {reason:?} at {:?}", outcome.bounds);
                } else {
                    assert_eq!(outcome.status, expected, "{:?} of {value}: {context}", query.threshold);
                    answered += 1;
                }
            }
        }
    }
    eprintln!("{answered} of {asked} queries were answered, and {summarised} had a summary");
    [answered, summarised].map(|count| f64::from(count) / f64::from(asked))
}

#[test]
fn every_round_contains_the_value() {
    assert!(share_answered(|_| Settings::default()) >= 0.98);
}

#[test]
fn every_round_contains_the_value_without_tracked_values() {
    assert!(share_answered(|_| Settings { tracking: Tracking::Off, ..Settings::default() }) >= 0.85);
}

#[test]
fn every_round_contains_the_value_under_any_heuristics() {
    let settings = |seed: u64| {
        let rng = &mut SmallRng::seed_from_u64(!seed);
        let heuristics = Heuristics {
            splitter: *SPLITTERS.choose(rng).expect("there are splitters"),
            selector: std::sync::Arc::new(*SELECTORS.choose(rng).expect("there are selectors")),
            spread: *SPREADS.choose(rng).expect("there are ways to spread"),
            approximation: *APPROXIMATIONS.choose(rng).expect("there are approximations"),
        };
        let trackings = [Tracking::Auto, Tracking::Off, Tracking::Named(vec!["a".into(), "i1".into()])];
        let tracking = trackings.choose(rng).expect("there are three").clone();
        Settings { tracking, heuristics, ..Settings::default() }
    };
    assert!(share_answered(settings) >= 0.8);
}

/// Settings under which a first game is too small, and just these tactics may help.
fn forcing(first_states: usize, tactics: &[&str]) -> Settings {
    let without = TACTICS.iter().map(|tactic| tactic.name).filter(|name| !tactics.contains(name)).collect();
    Settings { first_states, without, ..Settings::default() }
}

#[test]
fn every_round_contains_the_value_where_paths_are_merged() {
    assert!(shares(any_program, |_| forcing(1, &["merge-paths"]))[1] >= 0.1);
}

#[test]
fn every_round_contains_the_value_where_loops_are_summarised() {
    assert!(shares(loops::program, |_| forcing(150, &["counters"]))[1] >= 0.1);
}
