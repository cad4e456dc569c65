//! Checks a property of a C program or a PRISM model by abstraction refinement, and prints the bounds after each round.
//!
//!     cargo run --release --example rounds -- examples-c/ping.c 'Pmax fail'
//!     cargo run --release --example rounds -- models/examples/nand.pm 'P=? [ F "done" & high = 0 ]' WIRES=5 UNITS=1 FAULT=0.02

use std::error::Error;
use std::ops::ControlFlow;
use std::process::ExitCode;

use qprover::{Engine, Input};

fn check(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let [file, property, constants @ ..] = arguments else {
        return Err("usage: rounds FILE PROPERTY [NAME=VALUE]...".into());
    };
    let mut input = Input::new(file);
    for constant in constants {
        let (name, value) = constant.split_once('=').ok_or("a constant is given as NAME=VALUE")?;
        input = input.constant(name, value);
    }
    let model = input.load()?;
    let mut check = model.check(property).engine(Engine::Game).max_refinements(500);
    if file.ends_with(".c") {
        // Likely pivots come first, and of those the ones near the start.
        check = check.select_pivots(|pivot| pivot.weight / (1.0 + pivot.distance as f64));
    }
    let outcome = check
        .on_round(|round| {
            println!(
                "round {}: [{}, {}] with {} states",
                round.number, round.lower, round.upper, round.states
            );
            ControlFlow::Continue(())
        })
        .run()?;
    outcome.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    outcome.assumptions.iter().for_each(|assumption| println!("assuming {assumption}"));
    println!("{:?}: [{}, {}]", outcome.status, outcome.lower, outcome.upper);
    Ok(())
}

fn main() -> ExitCode {
    let result = check(&std::env::args().skip(1).collect::<Vec<_>>());
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
