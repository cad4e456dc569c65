//! The case studies, at small settings: the values that their files derive, and the findings of their README.

use super::{copy_of, lower_bounds, values};
use crate::common::project::assert_has;

/// The values, after `--test` has passed so many of them.
#[track_caller]
fn study(arguments: &str, passed: usize) -> Vec<f64> {
    let run = copy_of("examples").run(&format!("{arguments} --test --json"), 0);
    assert_has(&run.stderr, &[&format!("tests: {passed} passed")]);
    lower_bounds(&run.stdout)
}

#[test]
fn the_worst_start_of_hermans_ring_has_three_tokens() {
    let worst = r#"filter(min, tokens, "init" & R=? [ F tokens = 1 ] > 11)"#;
    let found = study(
        &format!(
            "herman.pm herman.props --const TOKENS=3 --prop '{worst}' --prop '{}'",
            worst.replace("min", "max")
        ),
        1,
    );
    assert_eq!(found[1..], [3.0, 3.0]);
}

#[test]
fn firewire_is_fastest_with_a_biased_coin() {
    study("firewire.nm firewire.props --const SHORT=0.5:0.1:0.6,DELAY=3", 2);
    let times =
        values(&copy_of("examples"), "firewire.nm firewire.props --const SHORT=0.54:0.02:0.58,DELAY=36");
    assert!(times[1] < times[0].min(times[2]), "{times:?}");
}

#[test]
fn each_order_of_egl_is_fairer_than_the_last() {
    assert!(study("egl.pm egl.props --const PAIRS=3,ORDER=1:4", 4).is_sorted_by(|a, b| a > b));
}

#[test]
fn restoring_helps_a_bundle_and_harms_a_wire() {
    assert!(study("nand.pm nand.props --const WIRES=1,UNITS=0:1,FAULT=0.1", 2).is_sorted_by(|a, b| a > b));
    let chances = values(&copy_of("examples"), "nand.pm nand.props --const WIRES=10,UNITS=0:2,FAULT=0.01");
    assert!(chances.is_sorted_by(|a, b| a < b), "{chances:?}");
}

#[test]
fn each_policy_of_voltage_saves_more_than_the_last() {
    assert!(
        study("voltage.nm voltage.props --const DEADLINE=30,POLICY=1:3", 5)[..3].is_sorted_by(|a, b| a > b)
    );
}

#[test]
fn the_kinase_of_the_cell_cycle_overshoots() {
    let amounts = study("cell_cycle.sm cell_cycle.props --const MOLECULES=8,T=1:3", 1);
    let kinase = &amounts[3..6];
    assert!(kinase[1] > kinase[0].max(kinase[2]), "{amounts:?}");
}
