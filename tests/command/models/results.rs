//! `--test`, and models as people save them.

use super::cases;
use crate::common::project::{Project, assert_has};

const COIN: &str =
    "dtmc const double p; module coin x : [0..2]; [] x=0 -> p : (x'=1) + 1-p : (x'=2); endmodule";

fn test(properties: &str, constants: &str, status: i32) -> String {
    let project = Project::new("").with("coin.pm", COIN).with("coin.props", properties);
    project.run(&format!("coin.pm coin.props --test --const {constants}"), status).stderr
}

#[test]
fn the_cases_pass_their_tests() {
    let project = cases();
    for model in ["ruin.pm", "gamble.nm", "repair.sm", "composition.pm", "initial.pm"] {
        let properties = format!("{}props", &model[..model.len() - 2]);
        let count = project.read(&properties).matches("// RESULT").count();
        for engine in ["explicit", "symbolic"] {
            let run = project.run(&format!("{model} {properties} --test --self-check --engine {engine}"), 0);
            assert_has(&run.stderr, &[&format!("tests: {count} passed\n")]);
        }
    }
}

#[test]
fn a_result_is_for_the_constants_that_it_names() {
    let properties = "// RESULT (p=0.25): 1/4\n// RESULT (p=0.50): 0.500001\nP=? [ F x=1 ]\n\
        // RESULT (p=0.75): true\n// RESULT: false\nP>0.6 [ F x=1 ]";
    assert_has(&test(properties, "p=0.25:0.25:0.75", 0), &["tests: 5 passed, 1 with no RESULT"]);
}

#[test]
fn the_exit_status_says_how_the_tests_went() {
    let stderr = test("// RESULT: 0.5001\nP=? [ F x=1 ]", "p=0.5", 1);
    assert_has(
        &stderr,
        &["the RESULT is 0.5001, and the value is in [0.5, 0.5]", "coin.props:2", "1 failed"],
    );
    assert_has(&test("// RESULT: true\nP>0.6 [ F x=1 ]", "p=0.5", 1), &["it is violated"]);
    assert_has(
        &test("// RESULT: half\nP=? [ F x=1 ]", "p=0.5", 2),
        &["cannot read the comment `RESULT: half`"],
    );
    assert_has(&test("// RESULT: ?\nP=? [ F x=1 ]", "p=0.5", 3), &["0 passed, 1 with no RESULT"]);
}

#[test]
fn an_expected_error_passes_and_hides_no_other_test() {
    let properties = "// RESULT: Error:unknown\nP=? [ F y=1 ]\n// RESULT: 0.5\nP=? [ F x=1 ]";
    assert_has(&test(properties, "p=0.5", 0), &["tests: 2 passed\n"]);
    assert_has(&test("// RESULT: Error\nP=? [ F y=1 ]", "p=0.5", 0), &["tests: 1 passed\n"]);
    assert_has(&test("// RESULT: Error\nP=? [ F x=1 ]", "p=0.5", 1), &["the RESULT is Error", "1 failed"]);
    assert_has(&test("// RESULT (p=0.25): Error\nP=? [ F y=1 ]", "p=0.5", 2), &["unknown name"]);
}

#[test]
fn line_ends_and_encodings_make_no_difference() {
    let project = cases();
    let saved =
        |name| [b"\xef\xbb\xbf// caf\xe9\r\n", project.read(name).replace('\n', "\r\n").as_bytes()].concat();
    let copy = Project::new("").with("m.nm", saved("gamble.nm")).with("m.props", saved("gamble.props"));
    assert_has(&copy.run("m.nm m.props --test", 0).stderr, &["tests: 24 passed\n"]);
}

#[test]
fn a_wrong_model_is_refused_with_its_line_and_its_state() {
    let project = cases();
    let model = project.read("ruin.pm").replace("x < 3 ->", "x < 4 ->");
    let run = project.with("ruin.pm", model).run("ruin.pm --prop 'S=? [ x=0 ]' --json", 2);
    assert_has(&run.stderr, &["sets `x` to 4", "ruin.pm:6", "in the state (x=3)"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn a_fault_past_the_goal_gets_a_warning() {
    let model =
        "dtmc\nmodule m x : [0..2];\n[] x=0 -> (x'=1);\n[] x=1 -> 0.7 : (x'=2) + 0.7 : true;\nendmodule";
    let project = Project::new("").with("m.pm", model);
    let run = project.run("m.pm --prop 'P>=0.4 [ F x=1 ]'", 0);
    assert_has(&run.stderr, &["warning: these probabilities sum to 1.4", "m.pm:4"]);
    assert!(!project.run("m.pm --prop 'P>=0.4 [ F x=2 ]'", 2).stderr.contains("warning"));
}

#[test]
fn each_engine_warns_of_a_target_that_is_never_reached() {
    let commands = "x : [0..2]; [] true -> (x'=1); endmodule rewards true : 1; endrewards";
    let project = Project::new("")
        .with("m.nm", format!("mdp module m {commands}"))
        .with("t.nm", format!("pta module m c : clock; {commands}"))
        .with("m.tra", "3 3 3\n0 0 1 1\n1 0 1 1\n2 0 2 1");
    let engines = [
        "m.nm --engine explicit",
        "m.nm --engine symbolic",
        "m.nm --engine game",
        "m.tra",
        "t.nm",
        "t.nm --engine explicit",
    ];
    for model in engines {
        let warns = |property| {
            project
                .run(&format!("{model} --prop '{property}'"), 0)
                .stderr
                .contains("no run reaches the target")
        };
        assert!(warns("P<=0.1 [ F x=2 ]") && warns("Pmax=? [ x=0 U<=4 x=2 ]"), "{model}");
        assert!(
            !warns("Pmax=? [ F x=1 ]") && !warns("P<=0 [ F x=2 ]") && !warns("Pmin=? [ G x<2 ]"),
            "{model}"
        );
    }
    assert_has(&project.run("m.nm --prop 'Rmin=? [ F x=2 ]'", 0).stderr, &["no run reaches the target"]);
}

#[test]
fn a_chain_that_is_a_ctmc_just_by_its_sums_gets_a_warning() {
    let transitions = "2 3\n0 1 1\n1 0 0.5\n1 1 0.4\n";
    let project = Project::new("")
        .with("m.tra", transitions)
        .with("c.tra", format!("# Transitions (CTMC)\n{transitions}"));
    let run = project.run("m.tra --prop 'P=? [ F<=1 x=1 ]'", 0);
    assert_has(
        &run.stderr,
        &["warning: the numbers of state 1 sum to 0.9, so this is taken for a CTMC", "m.tra:3"],
    );
    assert_eq!(project.run("c.tra --prop 'P=? [ F<=1 x=1 ]'", 0).stderr, "");
}

#[test]
fn a_bench_runs_the_instances_of_a_list() {
    let project = Project::new("").with("coin.pm", COIN).with("heads.pctl", "P=? [ F x=1 ]");
    let run = project.with("models", "coin.pm -const p=0.25\ncoin.pm -const p=0.5").run("bench models", 0);
    assert_has(&run.stdout, &["[0.25, 0.25]", "[0.5, 0.5]", "2/2"]);
}

#[test]
fn a_job_of_a_bench_fails_with_its_test() {
    let project = Project::new("")
        .with("coin.pm", COIN)
        .with("heads.pctl", "// RESULT: 0.25\nP=? [ F x=1 ]")
        .with("plan.toml", "[[suite]]\npath = 'coin.pm'\nconst = 'p=0.25:0.25:0.5'\nflags = '--test'");
    let run = project.run("bench plan.toml", 3);
    assert_has(&run.stderr, &["the RESULT is 0.25, and the value is in [0.5, 0.5]"]);
    assert_has(&run.stdout, &["1/2"]);
}
