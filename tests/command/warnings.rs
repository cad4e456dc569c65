//! Warnings on results that are probably not what was meant.

use crate::common::project::{Project, assert_has};

/// What each engine warns of, which must be the same.
#[track_caller]
fn warnings(body: &str, property: &str) -> String {
    let project =
        Project::new(format!("int x, done; int main(void) {{ x = uniform(4); reward(1);\n{body} }}"));
    let [game, explicit] = ["game", "explicit"]
        .map(|engine| project.run(&format!("main.c --prop '{property}' --engine {engine}"), 0).stderr);
    assert_eq!(game, explicit);
    game
}

#[test]
fn an_assumption_that_blocks_every_run_is_named() {
    let body = "__VERIFIER_assume(x < 9);\n__VERIFIER_assume(x * x == 5); done = 1;";
    for property in ["Pmax done", "P<=0.1 done", "Pmin=? [ G !done ]", "Rmin", "Emax x"] {
        assert_has(&warnings(body, property), &["an assumption blocks every run", "main.c:3"]);
    }
    assert!(!warnings("__VERIFIER_assume(x);", "Pmax done").contains("every run"));
}

#[test]
fn a_target_that_no_run_reaches_is_named() {
    assert_has(&warnings("done = x > 5;", "Pmin=? [ F done ]"), &["no run reaches the target"]);
    assert_has(&warnings("done = 1; done = 0;", "Pmax done"), &["no run ends with the target true"]);
    assert_has(&warnings("done = 1;", "Pmax=? [ F<=0 done ]"), &["by the deadline"]);
}

#[test]
fn a_zero_that_is_hoped_for_or_chosen_gets_no_warning() {
    assert_eq!(warnings("done = ndet(2);", "Pmin done"), "");
    assert_eq!(warnings("", "P<=0 done"), "");
    assert_eq!(warnings("", "Pmax=? [ F \"error\" ]"), "");
}

#[test]
fn an_infinite_expectation_says_which_runs_never_arrive() {
    for (body, cause) in [
        ("if (x > 7) reach_error();\nif (x == 1) reach_error();", "call `reach_error` at main.c:3"),
        ("if (x == 1) abort();", "call `abort` or trap at main.c:2, with probability 0.25"),
        ("__VERIFIER_assume(x);", "are stopped by a false assumption at main.c:2"),
        ("if (x == 1) return 0;", "end without the target"),
        ("while (x == 1);", "go on for ever"),
    ] {
        // What happens after the target is no cause.
        let said = warnings(&format!("{body}\ndone = 1; abort();"), "Rmax=? [ F done ]");
        assert_has(&said, &["infinite", cause]);
        assert_eq!(said.matches("note:").count(), 1, "{said}");
    }
    assert_has(&warnings("while (x) reward(1);", "Rmax=? [ C ]"), &["go on earning for ever"]);
}

#[test]
fn a_reward_that_is_never_earned_is_named() {
    let body = "named_reward(\"energy\", 2);";
    assert_has(&warnings(body, "R{\"enrgy\"}max"), &["never earns the reward \"enrgy\"", "`energy`"]);
    assert_has(&warnings(body, "Pmax=? [ F{\"ms\"}<=1 x ]"), &["\"ms\"", "it earns \"energy\""]);
    assert_eq!(warnings(body, "R{\"energy\"}max"), "");
}

#[test]
fn a_signal_that_may_kill_the_program_is_named() {
    let project = Project::new("#include <signal.h>\nint main(void) { if (coin(0.2)) raise(SIGALRM); }");
    assert_has(
        &project.run("main.c --prop 'P<=0.01 exit_status != 0'", 3).stderr,
        &["killed by a signal", "main.c:2", "probability 0.2"],
    );
}
