//! The judge's seeded quick run. `docs/testing.md` has the long ones.

use std::path::Path;

use judge::layout::Build;
use judge::random::Plan;
use judge::{Prover, Report};

/// Ends a call that would otherwise never end.
const LAST_RESORT_SECONDS: f64 = 20.0;

fn prover() -> Prover {
    Prover::new(Path::new(env!("CARGO_BIN_EXE_qprover")), LAST_RESORT_SECONDS).unwrap()
}

fn check(report: &Report, least_converged: usize) {
    assert!(report.is_sound() && report.converged() >= least_converged, "{report}");
}

#[test]
fn every_round_contains_the_value_from_running_every_path() {
    let plan = Plan { first: 0, count: 120, again: 1, shrink_unconverged: false };
    check(&judge::random::judge(&prover(), &plan).unwrap(), 118);
}

#[test]
fn every_round_contains_the_value_where_one_tactic_is_forced() {
    for tactic in judge::random::tactics::names() {
        // A forcing with a `+` has the same programs as that without.
        let count = if tactic.contains('+') { 5 } else { 15 };
        check(&judge::random::tactics::judge(&prover(), tactic, 0, count).unwrap(), 0);
    }
}

#[test]
fn every_round_contains_the_value_from_running_every_path_of_a_system() {
    check(&judge::systems::judge(&prover(), 0, 8).unwrap(), 8);
}

#[test]
fn no_answer_is_refuted_by_a_run_under_the_sanitizers() {
    check(&judge::undefined::judge(&prover(), 0, 100).unwrap(), 97);
}

#[test]
fn records_are_laid_out_as_the_compiler_does() {
    check(&judge::layout::judge(&prover(), &Build::new("cc"), 0, 20).unwrap(), 20);
}
