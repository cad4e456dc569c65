//! `--const`: macros, and sweeps over them.

use serde_json::json;

use crate::common::project::{Project, assert_has};

/// All `N` tries fail with probability `P` to the `N`.
const TRIES: &str = "#ifndef N
#define N 1
#endif
int fail = 1; // SPARE
int main(void) { for (int i = 0; i < N; i++) fail &= coin(P); }";

#[test]
fn a_sweep_gives_a_result_for_each_property_and_setting() {
    let arguments =
        "main.c --prop 'Pmax fail' --prop 'Pmax !fail' --const N=1:2 --const P=0.1:0.2:0.3 --exact";
    let document = Project::new(TRIES).json(arguments, 0);
    let results = document["results"].as_array().unwrap().iter();
    let listed: Vec<_> = results.map(|it| json!([it["property"], it["constants"], it["exact"]])).collect();
    let expected = json!([
        ["Pmax fail", {"N": 1, "P": 0.1}, "1/10"],
        ["Pmax fail", {"N": 1, "P": 0.3}, "3/10"],
        ["Pmax fail", {"N": 2, "P": 0.1}, "1/100"],
        ["Pmax fail", {"N": 2, "P": 0.3}, "9/100"],
        ["Pmax !fail", {"N": 1, "P": 0.1}, "9/10"],
        ["Pmax !fail", {"N": 1, "P": 0.3}, "7/10"],
        ["Pmax !fail", {"N": 2, "P": 0.1}, "99/100"],
        ["Pmax !fail", {"N": 2, "P": 0.3}, "91/100"],
    ]);
    assert_eq!(json!(listed), expected);
}

#[test]
fn a_value_may_be_an_expression_and_a_property_may_use_it() {
    let run =
        Project::new(TRIES).run("main.c --prop 'Pmax fail == WANT' --const P=1.0/3,WANT=0 --exact --json", 0);
    assert_has(&run.stdout, &[r#""P": "1.0/3""#, r#""exact": "2/3""#]);
    assert_eq!(run.stderr, "");
}

#[test]
fn a_define_that_overrides_a_constant_is_named() {
    let project = Project::new("#include \"rate.h\"\nint x; int main(void) { x = coin(P); }")
        .with("rate.h", "// The rate.\n#define P 0.5\n");
    assert_has(&project.run("main.c --prop 'Pmax x' --const P=0.1", 2).stderr, &["rate.h:2", "#ifndef P"]);
    assert_has(&project.run("main.c --prop 'Pmax x' -D P=0.1", 0).stderr, &["warning", "rate.h:2"]);
}

#[test]
fn a_constant_that_sets_nothing_is_named() {
    let project = Project::new(TRIES);
    let run = project.run("main.c --prop 'Pmax fail' --const P=0.5,SPARE=1,n=2", 0);
    assert_has(&run.stderr, &["`SPARE`, which the program never uses", "did you mean `N`?"]);
    let run = project.run("main.c --prop 'Pmax fail' --const P=0.5,fail=0", 2);
    assert_has(&run.stderr, &["main.c:4", "cannot set a variable"]);
}

#[test]
fn a_message_names_its_setting() {
    let project = Project::new(TRIES);
    assert_has(&project.run("main.c --prop 'Pmax fail' --const P=1:2", 2).stderr, &["main.c:5", "with P=2"]);
    assert_has(&project.run("main.c --prop 'Pmax fail' --const P=0:0.5:1", 0).stderr, &["with P=0.0\n"]);
}

#[test]
fn a_constant_can_be_the_bound_of_a_property() {
    let project = Project::new("int main(void) { do reward(1); while (coin(0.5)); }");
    let run = project.run("main.c --prop 'P>=LEAST [ F<=N \"end\" ]' --const N=1:3,LEAST=3.0/4 --json", 1);
    let document: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let verdicts: Vec<_> = document["results"].as_array().unwrap().iter().map(|it| &it["status"]).collect();
    assert_eq!(verdicts, ["violated", "holds", "holds"]);
    assert_eq!(run.stderr, "");
    for (constants, message) in
        [("", "--const L="), ("--const L=x", "`L` is `x`"), ("--const L=0:2", "with L=2")]
    {
        let run = project.run(&format!("main.c --prop 'P<=L \"end\"' {constants}"), 2);
        assert!(run.stderr.contains(message), "{run:?}");
    }
}
