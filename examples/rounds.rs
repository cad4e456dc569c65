//! Checks a property with a pivot selector of its own, and prints the bounds after each round.
//!
//!     cargo run --release --example rounds -- examples-c/ping.c 'Pmax fail'

use std::ops::ControlFlow;
use std::process::ExitCode;

use qprover::{Diagnostic, Input};

const MOST_ROUNDS: usize = 50;

fn check(file: &str, property: &str) -> Result<(), Diagnostic> {
    let model = Input::new(file).load()?;
    let outcome = model
        .check(property)
        // Likely pivots come first, and of those the ones near the start.
        .select_pivots(|pivot| pivot.weight / (1.0 + pivot.distance as f64))
        .on_round(|round| {
            println!(
                "round {}: [{}, {}] with {} states",
                round.number, round.lower, round.upper, round.states
            );
            if round.number < MOST_ROUNDS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
        .run()?;
    outcome.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    outcome.assumptions.iter().for_each(|assumption| println!("assuming {assumption}"));
    println!("{:?}: [{}, {}]", outcome.status, outcome.lower, outcome.upper);
    Ok(())
}

fn main() -> ExitCode {
    let result = match &std::env::args().collect::<Vec<_>>()[..] {
        [_, file, property] => check(file, property).map_err(|error| format!("error: {error}")),
        _ => Err("usage: rounds FILE.c PROPERTY".to_owned()),
    };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
