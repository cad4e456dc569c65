//! `--explain`: the runs, their probabilities, and how they are put.

use serde_json::Value;

use crate::common::project::{MESSAGES, Project, assert_has};

const RETRIES: &str = "\
bool fail;
static bool lost(void) { return coin(0.25); }
int main(void) {
    int tries = 0;
    while (lost())
        if (++tries == TRIES) {
            fail = true;
            break;
        }
    reward(tries);
    return 0;
}
";

fn explanation(project: &Project, arguments: &str, status: i32) -> Value {
    project.json(arguments, status)["results"][0]["explanation"].clone()
}

/// Each run's outcomes, and its probability to six places.
fn runs(explanation: &Value) -> Vec<String> {
    let run = |run: &Value| {
        let outcomes = run["steps"].as_array().unwrap().iter().map(|step| step["outcome"].as_str().unwrap());
        format!("{}: {:.6}", outcomes.collect::<Vec<_>>().join(" "), run["probability"].as_f64().unwrap())
    };
    explanation["runs"].as_array().unwrap().iter().map(run).collect()
}

fn coverage(explanation: &Value) -> String {
    format!("{:.6}", explanation["coverage"].as_f64().unwrap())
}

#[test]
fn the_runs_are_the_likeliest_of_the_worst_adversary() {
    let project = Project::new(MESSAGES);
    for engine in ["game", "explicit"] {
        let all = explanation(&project, &format!("main.c --prop 'Pmax fail' --explain --engine {engine}"), 0);
        assert_eq!(runs(&all), ["2 true: 0.100000", "2 false true: 0.090000"]);
        assert_eq!(coverage(&all), "1.000000");
        assert_eq!(
            [&all["runs"][0]["steps"][0]["by"], &all["runs"][0]["steps"][1]["by"]],
            ["adversary", "chance"]
        );
    }
    // 0.1 of 0.19.
    assert_eq!(coverage(&explanation(&project, "main.c --prop 'Pmax fail' --explain=1", 0)), "0.526316");
    let text = project.run("--explain main.c --prop 'Pmax fail'", 0).stdout;
    assert_has(&text, &["they cover 100% of", "ndet(3) is always 2"]);
    assert_has(
        &project.run("main.c --prop 'Pmin fail' --explain", 0).stdout,
        &["there are no runs that reach"],
    );
}

#[test]
fn each_kind_of_property_gets_the_runs_that_count_against_it() {
    let project = Project::new(RETRIES);
    let (failing, passing) = (&["true true: 0.062500"][..], &["false: 0.750000", "true false: 0.187500"][..]);
    for (property, wording, expected) in [
        ("P<0.01 fail", "runs that reach the target", failing),
        ("P>0.99 !fail", "runs that miss the target", failing),
        ("P>0.99 [ G !fail ]", "runs that break the condition", failing),
        ("P<0.5 [ G !fail ]", "runs that keep the condition", passing),
        ("R<9 [ F fail ]", "runs that miss the target", passing),
        ("R<0.1", "with probability 0.75, earning 0", &[passing, failing].concat()),
    ] {
        let arguments = format!("main.c -D TRIES=2 --prop '{property}'");
        assert_eq!(runs(&explanation(&project, &arguments, 1)), expected, "{property}");
        assert_has(&project.run(&arguments, 1).stdout, &[wording]);
    }
}

#[test]
fn a_run_gives_its_calls_its_values_and_its_end() {
    let text = Project::new(RETRIES).run("main.c -D TRIES=2 --prop 'Pmax=? [ F fail ]' --explain", 0).stdout;
    let expected = "
The likeliest runs that reach the target
  run 1, with probability 0.0625
    main.c:2  coin(0.25) is true, p = 0.25  | static bool lost(void) { return coin(0.25); }
                in main > lost, with main::tries = 0
    main.c:2  coin(0.25) is true, p = 0.25  | static bool lost(void) { return coin(0.25); }
                with main::tries = 1
    main.c:7  the target is reached         | fail = true;
                with fail = 1, tries = 2
  it covers 100% of the probability of all runs that reach the target
";
    assert_has(&text, &[expected]);
}

#[test]
fn a_long_run_is_put_in_few_lines() {
    // 4^-1000 is 8.71e-603, which no double holds.
    let (project, arguments) = (Project::new(RETRIES), "main.c -D TRIES=1000 --prop 'P<=0 fail'");
    let (brief, full) =
        (project.run(arguments, 1).stdout, project.run(&format!("{arguments} --explain"), 1).stdout);
    assert_has(&brief, &["8.71e-603", "coin(0.25) is true (1000 times)"]);
    assert_has(&full, &["8.71e-603", "(that choice, 1000 times in all)"]);
    assert!(brief.lines().count() < 10 && full.lines().count() < 15, "{brief}{full}");
}

#[test]
fn wide_choices_get_values_that_really_lead_there() {
    let project = Project::new(
        "bool fail; int main(void) { int a = nondet_int(), b = nondet_int();
         if (a + b == 1000 && a - b == 2002 && b > -1000 && b < 0) fail = rand() % 100 == 42; }",
    );
    let run = explanation(&project, "main.c --wrapv --prop 'P<=0.001 fail'", 1)["runs"][0].clone();
    let value = |step: usize| run["steps"][step]["outcome"].as_str().unwrap().parse::<i64>().unwrap();
    assert_eq!([value(0), value(1), value(2) % 100], [1501, -501, 42]);
    assert!((run["probability"].as_f64().unwrap() - 0.01).abs() < 1e-8);
}

#[test]
fn values_are_those_of_their_types() {
    let project = Project::new(
        "struct frame { char body[40]; } *next(void), *other(void); unsigned mask(void); signed char delta(void);
         int main(void) {
             short step = -2; unsigned all = -1; int far = -100000; unsigned char byte = 200;
             if (mask() != all || delta() != step || nondet_int() != far || other()) return 0;
             struct frame *frame = next();
             return frame && frame->body[20] == 9 && frame->body[22] == 1 ? byte : 0;
         }",
    );
    let arguments = "main.c --prop 'P<=0 exit_status == 200' --explain";
    assert_eq!(
        runs(&explanation(&project, arguments, 1)),
        ["0xffffffff -2 -100000 null not null {[20] 09 00 01 ...}: 1.000000"]
    );
    assert_has(
        &project.run(arguments, 1).stdout,
        &["step = -2", "all = 0xffffffff", "far = -100000", "byte = 200"],
    );
}

#[test]
fn no_run_is_made_up() {
    // The loop takes too long to come back to a state.
    let endless = Project::new(
        "bool done;
        int main(void) {
            if (coin(0.5))
                for (int n = 0; n != 7001 && ndet(2); n = (n + 2) % 10000);
            done = true;
        }",
    );
    assert_has(
        &endless.run("main.c --prop 'P>=1 done'", 1).stdout,
        &["No runs that miss the target were found"],
    );
    let unmodelled =
        Project::new("bool fail; int main(void) { int x; asm(\"\" : \"=r\"(x)); fail = x == 7; }");
    assert_eq!(runs(&explanation(&unmodelled, "main.c --prop 'Pmax fail' --explain", 3)), [""; 0]);
}

#[test]
fn just_a_lone_violation_is_explained_unasked() {
    let project = Project::new(RETRIES);
    let count = |arguments, status| project.run(arguments, status).stdout.matches("The likeliest").count();
    assert_eq!(count("main.c -D TRIES=2 --prop 'P<0.01 fail' --prop 'P<0.5 fail' --prop 'Pmax fail'", 1), 1);
    assert_eq!(count("main.c --const TRIES=1:2 --prop 'P<0.01 fail'", 1), 0);
    assert_eq!(count("main.c --const TRIES=1:2 --prop 'P<0.01 fail' --explain", 1), 2);
    assert_eq!(count("main.c -D TRIES=2 --prop 'Pmax fail' --report page.html", 0), 0);
}

#[test]
fn the_reports_for_ci_have_the_runs() {
    let project = Project::new(RETRIES);
    project.run("main.c -D TRIES=1 --prop 'P<0.1 [ F fail ]' --junit out.xml --sarif out.sarif", 1);
    assert_has(&project.read("out.xml"), &["main.c:2  coin(0.25) is true "]);
    let log: Value = serde_json::from_str(&project.read("out.sarif")).unwrap();
    let steps =
        log["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    let lines: Vec<_> =
        steps.iter().map(|it| &it["location"]["physicalLocation"]["region"]["startLine"]).collect();
    assert_eq!(lines, [2, 7]);
}

/// The game cannot yet tell that the loop never ends for some values, so the search meets them.
#[test]
fn the_search_gives_up_a_loop_that_its_values_never_leave() {
    let program = "int rand(void); void reach_error(void); signed char a = 30;
        int main(void) {
            a ^= rand() % 32;
            if (coin(0.5)) {
                do a = (a - 9) % 3; while (ndet(1 + (a & 3)) <= a);
                if (a + a <= -1) reach_error();
            }
        }";
    let found = explanation(&Project::new(program), "main.c --prop 'P<0.45 [ F \"end\" ]'", 1);
    assert_eq!(runs(&found)[0], "0 false: 0.500000");
}
