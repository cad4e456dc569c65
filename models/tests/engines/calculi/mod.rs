//! The translations of the calculi, against direct readings of their semantics that share no code with them.

#[path = "../../../../tests/mutation/mod.rs"]
mod mutation;
mod pi;
mod refusals;
mod spa;

use games::{Bounds, Interrupt};
use models::calculus::{Calculus, Exported, Specification};
use models::check;
use models::explicit::{self, Needs};
use models::prism::{Instance, Model, Properties};
use models::{Diagnostic, Stop};

use crate::DEMAND;

/// The lowered model, and that which is read back from its export.
fn instances(calculus: Calculus, model: &str, properties: &str) -> Result<[Instance; 2], Diagnostic> {
    let (specification, files) = Specification::parse(calculus, model, &[properties])?;
    let lower = || specification.lower(&files.iter().flat_map(Properties::list).collect::<Vec<_>>(), &[]);
    let instance = lower()?.into_model().instantiate(&files, &[])?;
    let Exported { model, properties } = lower()?.export(&files, &[])?;
    let read_back = || Model::parse(&model, 0)?.instantiate(&[Properties::parse(&properties, 1)?], &[]);
    Ok([instance, read_back().unwrap_or_else(|error| panic!("{error:?}\n{model}\n{properties}"))])
}

/// Whether it has so few states that a direct reading is quick.
fn is_small(Instance { system, .. }: &Instance, most: usize) -> bool {
    let needs = Needs::all(system).within(1000 * most);
    match explicit::explore(system, &needs, &Interrupt::default(), &mut |_| {}) {
        Err(Stop::Outgrown(_)) => false,
        space => space.unwrap().states() <= most,
    }
}

/// The bounds on each property must be close, and hold its `expected` value but for the rounding in that.
fn assert_values(Instance { system, properties, .. }: &Instance, expected: &[f64], context: &str) {
    let interrupt = Interrupt::default();
    let mut space = explicit::explore(system, &Needs::of(properties), &interrupt, &mut |_| {}).unwrap();
    assert_eq!(properties.len(), expected.len());
    for (index, (property, &value)) in properties.iter().zip(expected).enumerate() {
        let Bounds { lower, upper } =
            check::check(&mut space, property, DEMAND, &interrupt, &mut |_| {}).unwrap().bounds;
        let is_right = lower - 1e-9 <= value && value <= upper + 1e-9 && upper - lower < 1e-4;
        assert!(is_right, "property {index} is {value}, not in [{lower}, {upper}]\n{context}");
    }
}

fn joined<T>(items: &[T], between: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(between)
}
