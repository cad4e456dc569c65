//! LTL for programs: its values beside those of models, and its lassos.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use crate::common::project::{Project, assert_has};

/// The last of the states ends the program.
const STATES: usize = 6;
/// Unless the program is to end, a run that comes to one of these states, or to the next, stays with those two.
const TRAPS: [usize; 2] = [1, 3];

/// One random MDP, in C and in the PRISM language. If it `ends`, each choice may lead to a later state.
fn random_mdp(rng: &mut SmallRng, ends: bool) -> [String; 2] {
    let (mut cases, mut commands) = (String::new(), String::new());
    for state in 0..STATES - 1 {
        let choices = [(); 2].map(|()| {
            let trap = TRAPS.into_iter().rfind(|&first| first <= state).filter(|_| !ends);
            let among = trap.map_or(0..STATES, |first| first..first + 2);
            let onward = rng.random_range(if ends { state + 1..STATES } else { among.clone() });
            let (other, tenths) =
                (rng.random_range(among.start..among.end.min(STATES - 1)), rng.random_range(1..10));
            commands += &format!("[] s={state} -> 0.{tenths}:(s'={onward}) + 1-0.{tenths}:(s'={other});\n");
            format!("s = coin(0.{tenths}) ? {onward} : {other};")
        });
        cases += &format!("case {state}: if (ndet(2)) {} else {} break;\n", choices[0], choices[1]);
    }
    [
        format!("int s; int main(void) {{ for (;;) switch (s) {{\n{cases}default: return 0; }} }}"),
        format!("mdp module m s : [0..{0}];\n{commands}[] s={0} -> true; endmodule", STATES - 1),
    ]
}

/// In the syntax of programs.
fn random_formula(rng: &mut SmallRng, depth: usize) -> String {
    if depth == 0 {
        return ["(s == 1)", "(s == 2 || s == 4)", "(s < 3)", "(s > 0)"][rng.random_range(0..4)].into();
    }
    let (operator, left) = (rng.random_range(0..9), random_formula(rng, depth - 1));
    match ["F", "G", "!", "U", "W", "R", "&&", "||", "=>"][operator] {
        unary if operator < 3 => format!("({unary} {left})"),
        binary => {
            let depth = rng.random_range(0..depth);
            format!("({left} {binary} {})", random_formula(rng, depth))
        }
    }
}

fn random_property(rng: &mut SmallRng) -> String {
    let (optimum, outer) =
        (["min", "max"][rng.random_range(0..2)], ["F", "G", "(s < 3) U"][rng.random_range(0..3)]);
    format!("P{optimum}=? [ {outer} {} ]", random_formula(rng, 2))
}

/// The exact value of each property.
fn fractions(project: &Project, arguments: &str) -> Vec<String> {
    let results = &project.json(&format!("{arguments} --exact"), 0)["results"];
    results.as_array().unwrap().iter().map(|it| it["exact"].as_str().unwrap().into()).collect()
}

/// A program, and a few properties with their values. Those come from the model checker's own product, so they owe
/// nothing to the program's monitor. Most random formulas have the value 0 or 1, so just one such is kept.
fn random_case(rng: &mut SmallRng, ends: bool) -> (Project, Vec<(String, String)>) {
    let [program, model] = random_mdp(rng, ends);
    let properties: Vec<_> = (0..40).map(|_| random_property(rng)).collect();
    let text = properties.join("\n").replace("==", "=").replace("&&", "&").replace("||", "|");
    let project = Project::new(program).with("model.nm", model).with("model.props", text);
    let all = properties.into_iter().zip(fractions(&project, "model.nm model.props"));
    let (between, others): (Vec<_>, Vec<_>) = all.partition(|(_, value)| value.contains('/'));
    (project, between.into_iter().take(3).chain(others.into_iter().take(1)).collect())
}

/// Checks random cases with both engines, and returns how many values are between 0 and 1.
fn assert_agreement(seed: u64, ends: bool) -> usize {
    let (rng, mut between) = (&mut SmallRng::seed_from_u64(seed), 0);
    for (project, properties) in (0..16).map(|_| random_case(rng, ends)) {
        for (property, value) in properties {
            let run = project.run(&format!("main.c --prop '{property}' --exact --json --export out.drn"), 0);
            let own = &serde_json::from_str::<Value>(&run.stdout).unwrap()["results"][0]["exact"];
            let noted =
                run.stderr.split_once("the value is ").unwrap().1.split_inclusive(']').next().unwrap();
            let exported = fractions(&project, &format!("out.drn --prop '{noted}'"));
            let explicit = fractions(&project, &format!("main.c --prop '{property}' --engine explicit"));
            assert_eq!(
                [own.as_str().unwrap(), &exported[0], &explicit[0]],
                [&value; 3],
                "{property}\n{}",
                project.read("main.c")
            );
            between += usize::from(value.contains('/'));
        }
    }
    between
}

#[test]
fn a_program_agrees_with_its_export_and_with_the_same_mdp_as_a_model() {
    let between = assert_agreement(18, true);
    assert!(between >= 20, "just {between} values are between 0 and 1");
}

#[test]
fn so_does_a_program_that_may_never_end() {
    let between = assert_agreement(19, false);
    assert!(between >= 20, "just {between} values are between 0 and 1");
}

#[test]
fn a_lasso_takes_turns_between_all_that_must_recur() {
    let program = "int lamp;
        int main(void) {
            if (coin(0.75)) return 0;
            for (;;) { lamp = ndet(4); lamp = 0; }
        }";
    let path = "(G F lamp == 1) && (G F lamp == 3) && (F G lamp != 2)";
    let result =
        &Project::new(program).json(&format!("main.c --prop 'Pmax=? [ {path} ]' --explain"), 0)["results"][0];
    let [run] = &result["explanation"]["runs"].as_array().unwrap()[..] else { panic!("{result}") };
    let (steps, repeats) = (run["steps"].as_array().unwrap(), run["repeats"].as_u64().unwrap() as usize);
    let mut cycle: Vec<_> =
        steps[steps.len() - repeats..].iter().map(|it| it["outcome"].as_str().unwrap()).collect();
    cycle.sort_unstable();
    assert_eq!(cycle, ["1", "3"]);
    assert!((run["probability"].as_f64().unwrap() - 0.25).abs() < 1e-6);
}

#[test]
fn a_lasso_does_not_stay_in_a_loop_that_chance_ends() {
    let program = "int lamp;
        int main(void) {
            while (coin(0.9)) {}
            lamp = 1;
            for (;;) if (coin(0.5)) lamp = 2;
        }";
    let shown = Project::new(program).run("main.c --prop 'P>=1 [ G F lamp == 1 ]'", 1).stdout;
    let (stem, cycle) = shown.split_once("(the loop starts)").expect(&shown);
    assert_has(stem, &["coin(0.9) is false"]);
    assert_has(cycle, &["coin(0.5) is", "the loop can repeat for ever"]);
}

#[test]
fn a_run_that_never_ends_is_shown_as_a_lasso() {
    let program = "int sent, acked;
        int main(void) {
            sent = 1;
            if (coin(0.25))
                while (!acked) {
                    if (ndet(2)) acked = 1;
                    else if (ndet(3) != 2) acked = 1;
                }
            acked = 1;
            return 0;
        }";
    let (project, arguments) = (Project::new(program), "main.c --prop 'P>=0.9 [ F (sent && F acked) ]'");
    let explanation = &project.json(&format!("{arguments} --explain"), 1)["results"][0]["explanation"];
    let [run] = &explanation["runs"].as_array().unwrap()[..] else { panic!("{explanation}") };
    let outcomes: Vec<_> = run["steps"].as_array().unwrap().iter().map(|it| &it["outcome"]).collect();
    assert_eq!(outcomes, ["true", "0", "2"]);
    assert_eq!(run["repeats"], 2);
    assert!((run["probability"].as_f64().unwrap() - 0.25).abs() < 1e-6);
    let parts = ["(the loop starts)", "the loop can repeat for ever", "100% of the probability"];
    assert_has(&project.run(arguments, 1).stdout, &parts);
}

#[test]
fn the_loop_of_a_lasso_need_not_choose() {
    for body in ["", "busy = !busy;"] {
        let program =
            format!("int busy, done; int main(void) {{ if (coin(0.5)) for (;;) {{ {body} }} done = 1; }}");
        let run = Project::new(program).run("main.c --prop 'P>=1 [ busy < 2 U F done ]'", 1);
        assert_has(&run.stdout, &["coin(0.5) is true", "the run goes on for ever"]);
    }
}

#[test]
fn the_time_line_of_a_system_marks_the_loop() {
    let program = "#include <unistd.h>
        int stuck;
        int main(void) {
            stuck = coin(0.25);
            while (stuck && ndet(2)) sleep(1);
        }";
    let project = Project::new(program).with("system.toml", "[[node]]\nname = 'a'\nsources = ['main.c']");
    for path in ["a::stuck < 2 U F \"end\"", "G F (\"end\" || a::stuck == 2)"] {
        let shown = project.run(&format!("system.toml --prop 'P>=1 [ {path} ]'"), 1).stdout;
        let (stem, cycle) = shown.split_once("(the loop starts)").expect(&shown);
        assert_has(stem, &["coin(0.25) is true"]);
        assert_has(cycle, &["ndet(2) is 1", "the loop can repeat for ever"]);
    }
}
