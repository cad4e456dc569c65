//! `--simulate`. The seed is fixed, so these do not depend on luck from run to run.

use serde_json::{Value, json};

use super::{cases, values};
use crate::common::project::{Project, assert_has};

fn estimate(project: &Project, model: &str, property: &str, flags: &str) -> Value {
    project.json(&format!("{model} --prop '{property}' {flags}"), 3)["results"][0]["estimate"].clone()
}

#[test]
fn estimates_are_near_the_proved_values() {
    let project = cases();
    let discrete =
        ["P=? [ F x=3 ]", "P=? [ X x=2 ]", "P=? [ G<=2 x>0 ]", "P=? [ x>0 U[2,4] x=2 ]", "R=? [ C ]"];
    let rewards = ["R=? [ F x=0 | x=3 ]", "R{2}=? [ C<=3 ]", "R{2}=? [ I=2 ]"];
    let continuous =
        ["P=? [ up U[1,2] !up ]", "P=? [ F=1 !up ]", "R{2}=? [ C<=1 ]", "R{2}=? [ F !up ]", "R=? [ I=1 ]"];
    for (model, properties) in [("ruin.pm", &discrete[..]), ("ruin.pm", &rewards), ("repair.sm", &continuous)]
    {
        for property in properties {
            let value = values(&project, &format!("{model} --prop '{property}'"))[0];
            let found = estimate(&project, model, property, "--simulate=20000");
            let [mean, low, high] = ["mean", "low", "high"].map(|key| found[key].as_f64().unwrap());
            assert!((mean - value).abs() < high - low && high - low < value / 5.0, "{property}: {found}");
        }
    }
}

#[test]
fn an_estimate_proves_nothing() {
    let (project, arguments) = (cases(), "ruin.pm --prop 'P<0.9 [ F x=3 ]' --simulate");
    let result = &project.json(arguments, 3)["results"][0];
    assert_eq!(
        [&result["status"], &result["lower"], &result["upper"]],
        [&json!("unknown"), &json!(0.0), &json!(1.0)]
    );
    assert_has(&project.run(arguments, 3).stdout, &["not proved", "99% confidence"]);
}

#[test]
fn the_seed_decides_the_runs_and_the_threads_do_not() {
    let project = cases();
    let [one, two, other] = ["--threads 1", "--threads 2", "--seed 7"]
        .map(|flags| estimate(&project, "ruin.pm", "P=? [ F x=3 ]", &format!("--simulate {flags}")));
    assert_eq!(one, two);
    assert_ne!(one, other);
}

#[test]
fn runs_that_tell_little_give_a_wide_interval() {
    let model = "dtmc module m x : [0..2]; [] x<2 -> 1e-12 : (x'=2) + 1-1e-12 : (x'=1-x); endmodule
        rewards true : x; endrewards";
    let project = Project::new("").with("m.pm", model);
    let ends = |property| {
        let found = estimate(&project, "m.pm", property, "--simulate=5");
        json!([found["mean"], found["low"], found["high"], found["cut_off"]])
    };
    assert_eq!(ends("P=? [ F x=2 ]"), json!([0.0, 0.0, 1.0, 5]));
    assert_eq!(ends("P=? [ G x<2 ]"), json!([1.0, 0.0, 1.0, 5]));
    assert_eq!(ends("R=? [ I=1 ]"), json!([1.0, 0.0, "inf", 0]));
}

#[test]
fn what_runs_cannot_show_is_refused() {
    for (arguments, cause) in [
        ("gamble.nm --prop 'Pmax=? [ F s=1 ]'", "adversary"),
        ("ruin.pm --prop 'S=? [ x=3 ]'", "long-run"),
        ("ruin.pm --prop 'P=? [ F P>0 [ X x=3 ] ]'", "none inside it"),
        ("initial.pm --prop 'P=? [ F x=0 ]'", "one initial state"),
        ("main.c --prop 'Pmax 1' --explain", "no game to explain"),
    ] {
        assert_has(&cases().run(&format!("{arguments} --simulate"), 2).stderr, &[cause]);
    }
}
