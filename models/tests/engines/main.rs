//! The engines against each other, on seeded random models. `QPROVER_SEEDS` sets how many.

mod calculi;
mod timed;
mod untimed;

use games::{Precision, Status};
use models::check::{Answer, Demand};
use models::prism::{Instance, Model, Properties};
use rand::SeedableRng;
use rand::rngs::SmallRng;

const DEMAND: Demand = Demand { precision: Precision::Relative(1e-6), exact: false };

fn generators(usual: u64) -> impl Iterator<Item = SmallRng> {
    let count = std::env::var("QPROVER_SEEDS").map_or(usual, |count| count.parse().expect("a number"));
    (0..count).map(SmallRng::seed_from_u64)
}

fn instance(model: &str, property: &str) -> Instance {
    let parsed =
        Model::parse(model, 0).and_then(|it| it.instantiate(&[Properties::parse(property, 1)?], &[]));
    parsed.unwrap_or_else(|error| panic!("{error:?}\n{model}\n{property}"))
}

/// The bounds of both hold one value, so they overlap, and no two verdicts differ. Returns whether both are final.
fn agree(a: &Answer, b: &Answer, context: &str) -> bool {
    let overlap = a.bounds.lower <= b.bounds.upper && b.bounds.lower <= a.bounds.upper;
    let are_final = [a, b].iter().all(|it| !matches!(it.status, Status::Unknown(_)));
    assert!(overlap && (!are_final || a.status == b.status), "{a:?}\n{b:?}\n{context}");
    are_final
}
