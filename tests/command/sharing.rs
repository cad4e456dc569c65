//! Properties and settings share `--timeout`. The arithmetic of the shares is tested beside the schedule.

use crate::common::project::{Project, assert_has};
use crate::common::{Interval, Value};

/// With `DEEP`, `Pmin done` is 1/2, the least root of x = 1/3 + 2/3 x^2, and no game settles it. Otherwise it is 1.
const PROGRAM: &str = "int early, done;
void resolve(void) { if (!DEEP || coin(1.0 / 3)) return; resolve(); resolve(); }
int main(void) { early = 1 + coin(0.25); resolve(); done = 1; }";

/// A billion steps of this walk take hours, and one takes no time.
const WALK: &str = "dtmc module walk x : [0..2000] init 1000;
  [] x > 0 & x < 2000 -> 0.5 : (x' = x - 1) + 0.5 : (x' = x + 1);
  [] x = 0 | x = 2000 -> (x' = 1000);
endmodule
rewards true : x; endrewards";

fn statuses(json: &str) -> Vec<String> {
    let document: serde_json::Value = serde_json::from_str(json).unwrap();
    document["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["status"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_hard_property_starves_no_other_and_gets_what_they_leave() {
    let easy = "--prop 'Pmax=? [ early == 0 U early == 2 ]'";
    let run = Project::new(PROGRAM)
        .run(&format!("main.c -D DEEP=1 --prop 'Pmin done' {easy} {easy} --timeout 3 --json -v"), 3);
    assert_eq!(statuses(&run.stdout), ["unknown", "converged", "converged"]);
    let hard = &Interval::of_results(&run.stdout)[0];
    assert!(hard.always_contains(&Value::read("1/2")) && !hard.always_contains(&Value::read("0")));
    assert_has(run.stderr.rsplit("early == 2").next().unwrap(), &["refining", "Pmin done", "time ran out"]);
}

#[test]
fn a_hard_setting_starves_no_other() {
    for jobs in [1, 2] {
        let arguments = format!("main.c --const DEEP=2:-1:0 --prop 'Pmin done' --timeout 3 --json -j {jobs}");
        assert_eq!(
            statuses(&Project::new(PROGRAM).run(&arguments, 3).stdout),
            ["unknown", "unknown", "converged"]
        );
    }
}

#[test]
fn the_states_of_a_model_outlive_an_interrupted_property() {
    let project = Project::new("").with("walk.pm", WALK);
    for engine in ["explicit", "symbolic"] {
        let properties = "--prop 'R=? [ I=1000000000 ]' --prop 'P=? [ X x > 1000 ]'";
        let run = project.run(&format!("walk.pm {properties} --engine {engine} --timeout 3 --json -v"), 3);
        assert_eq!(statuses(&run.stdout), ["unknown", "converged"]);
        assert!(Interval::of_results(&run.stdout)[1].always_contains(&Value::read("1/2")));
        assert!(!run.stderr.split_once("solving").unwrap().1.contains("building"));
    }
}
