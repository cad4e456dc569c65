//! The flags that steer refinement, and that nothing else does.

use std::path::Path;

use crate::common::project::{Project, assert_has};
use crate::common::{Interval, ROOT, Value, finish, qprover};

/// `Pmax hit` is 1/2 and `Pmin hit` is 0. Just a predicate on `x` and `y` shows that the second test agrees
/// with the first.
const TWO_TESTS: &str = "
    bool hit;
    int y;
    int main(void) {
        int x = __VERIFIER_nondet_int();
        y = __VERIFIER_nondet_int();
        bool heads = coin(0.5);
        if (coin(0.5) && x < y) heads = !heads;
        hit = heads && x < y;
    }";

fn rounds(project: &Project, flags: &str) -> Vec<serde_json::Value> {
    project.json(&format!("main.c --prop 'Pmax hit' {flags}"), 0)["results"][0]["rounds"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn every_listed_heuristic_is_accepted_and_converges() {
    let project = Project::new(TWO_TESTS);
    let list = project.run("--list-heuristics", 0).stdout;
    let (mut flag, mut tried) = ("", 0);
    for line in list.lines() {
        let word = line.split_whitespace().next().unwrap();
        if word.starts_with("--") {
            flag = word;
            continue;
        }
        let name = if word == "NAME,..." { "hit,main::heads" } else { word };
        let run = project.run(&format!("main.c --prop 'Pmax hit' --json {flag} {name}"), 0);
        assert!(Interval::of_results(&run.stdout)[0].always_contains(&Value::read("1/2")), "{flag} {name}");
        tried += 1;
    }
    assert!(tried >= 14, "{list}");
    // No other tactic relates two wide values.
    project
        .run("main.c --prop 'Pmax hit' --without split-pivots --without merge-paths,pdr,find-inputs,fuzz", 3);
}

#[test]
fn a_seeded_predicate_saves_the_refinement() {
    let project = Project::new(TWO_TESTS);
    assert!(rounds(&project, "").len() > 1);
    assert_eq!(rounds(&project, "--predicate 'main::x < y'").len(), 1);
}

#[test]
fn each_round_has_its_figures() {
    let rounds = rounds(&Project::new(TWO_TESTS), "");
    let sum = |key: &str| rounds.iter().map(|round| round[key].as_u64().unwrap()).sum::<u64>();
    assert_eq!(Some(sum("predicates_added")), rounds.last().unwrap()["predicates"].as_u64());
    assert!(sum("sat_calls") > 0 && sum("nodes") > sum("states"));
    assert!(["refine", "build", "solve"].iter().all(|phase| rounds[1]["seconds"][phase].is_f64()));
}

fn without_times(json: &mut serde_json::Value) {
    if let Some(object) = json.as_object_mut() {
        object.remove("seconds");
        object.values_mut().for_each(without_times);
    }
    json.as_array_mut().into_iter().flatten().for_each(without_times);
}

/// The runs overlap, so that their threads are scheduled differently.
#[test]
fn every_run_has_the_same_rounds_bounds_and_counts() {
    for arguments in [
        "examples-c/ping.c --prop 'Pmax fail' --prop 'Pmin fail'",
        "tests/cases/scale/difference.c --prop 'Pmax overrun'",
        "tests/cases/core/freivalds.c --prop 'Pmax accepted' --engine explicit",
        "tests/cases/scale/guarded_length.c --prop 'Pmax lost'",
        "tests/cases/errors/recursion.c --prop 'Pmin done' --max-refinements 1",
    ] {
        let document = |jobs: &str| {
            let words = shlex::split(&format!("{arguments} --json --jobs {jobs}")).unwrap();
            let run = finish(&mut qprover(Path::new(ROOT), words));
            assert!(matches!(run.status, Some(0 | 3)), "{arguments}\n{}", run.stderr);
            let mut json = serde_json::from_str(&run.stdout).unwrap();
            without_times(&mut json);
            json
        };
        let [first, others @ ..] = std::thread::scope(|scope| {
            ["1", "1", "2"].map(|jobs| scope.spawn(move || document(jobs))).map(|run| run.join().unwrap())
        });
        assert!(others.iter().all(|other| *other == first), "{arguments}\n{first}\n{others:?}");
    }
}

#[test]
fn mistakes_in_the_flags_are_named() {
    let project = Project::new(TWO_TESTS.replace("int y;", "int y, table[2];"));
    let refusal = |flags: &str| project.run(&format!("main.c --prop 'Pmax hit' {flags}"), 2).stderr;
    assert_has(&refusal("--pivots closest"), &["closest", "nearest"]);
    assert_has(&refusal("--track-values haeds"), &["`haeds`", "did you mean `heads`"]);
    assert_has(&refusal("--predicate 'x < y'"), &["main::x", "--predicate"]);
    assert_has(&refusal("--predicate 'table[y] > 0'"), &["integer variables"]);
}
