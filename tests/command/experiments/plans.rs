//! Plans in TOML: their jobs, their reports and their mistakes.

use std::path::Path;

use super::support::*;
use crate::common::project::{Project, assert_has};
use crate::common::{ROOT, finish, qprover};

#[test]
fn every_combination_is_run_and_compared() {
    let project = planned();
    let run = project.run("bench plan.toml --jobs 2", 0);
    let table = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(
        &table,
        &[
            "Program Constants Property Result engine=game engine=explicit",
            "main.c TRIES=2 Pmax fail [0.25, 0.25]",
            "main.c TRIES=1 P<=0.3 fail violated",
            "main.c TRIES=2 P<=0.3 fail holds",
            "engine=explicit 4/4",
        ],
    );
    let rows = rows(&project, "plan-results/results.csv");
    assert_eq!(column(&rows, "upper"), "0.5 0.5 0.25 0.25 0.5 0.5 0.25 0.25");
    let cactus = read(&project, "plan-results/cactus.svg");
    assert_has(&texts(&cactus).join("|"), &["Cases solved of 4", "|engine=game", "|engine=explicit"]);
    let rises = |line: &[(f64, f64)]| line.len() == 4 && line.is_sorted_by(|a, b| a.0 < b.0 && a.1 >= b.1);
    assert_eq!(shapes(&cactus, "polyline").iter().filter(|line| rises(line)).count(), 2);
}

#[test]
fn the_list_has_each_job_once() {
    let plan = r#"
        memory-limit = 500
        [[program]]
        files = ["main.c", "main.props"]
        flags = "-D 'TRIES=1 + 1'"
        [configurations]
        plain = ""
        twin = ""
        [heuristics]
        exact = [false, true]
        max-depth = [3]
    "#;
    let expected = "\
        qprover main.c --prop 'Pmin fail' -D 'TRIES=1 + 1' '--max-depth=3' --timeout 7 --memory-limit 500\n\
        qprover main.c --prop 'Pmin fail' -D 'TRIES=1 + 1' --exact '--max-depth=3' --timeout 7 --memory-limit 500\n";
    for plan in [plan.to_owned(), format!("\u{feff}{}", plan.replace('\n', "\r\n"))] {
        let project = Project::new(SENDER).with("main.props", "\"least\": Pmin fail").with("plan.toml", plan);
        assert_eq!(project.run("bench plan.toml --list --timeout 7", 0).stdout, expected);
    }
}

#[test]
fn a_job_that_ends_badly_leaves_the_others_alone() {
    let plan = r#"
        properties = ["Pmax fail"]
        program = [
            { files = ["slow.c"] },
            { files = ["vague.c"] },
            { files = ["broken.c"] },
            { files = ["main.c"], const = "TRIES=1" },
        ]
    "#;
    let project = Project::new(SENDER)
        .with("plan.toml", plan)
        .with("slow.c", "#include \"gate.h\"")
        .with("vague.c", "bool fail; int main(void) { fail = (unsigned long)&fail % 3; }")
        .with("broken.c", "#include \"missing.h\"\n");
    shut_gate(&project);
    let run = project.run("bench plan.toml --timeout 3 --jobs 2", 3);
    assert_has(&run.stderr, &["failed: `Pmax fail` of broken.c", "missing.h"]);
    let outcomes = || column(&rows(&project, "plan-results/results.csv"), "outcome");
    assert_eq!(outcomes(), "timeout unknown failed solved");

    std::fs::write(project.0.path().join("missing.h"), "bool fail; int main(void) {}").unwrap();
    assert_has(&project.run("bench plan.toml --timeout 3", 3).stderr, &["0 jobs to run"]);
    assert_has(&project.run("bench plan.toml --timeout 3 --retry", 0).stderr, &["1 job to run"]);
    assert_has(&project.run("bench plan.toml --timeout 3", 0).stderr, &["0 jobs to run"]);
    assert_eq!(outcomes(), "timeout unknown solved solved");

    project.run("bench plan.toml --memory-limit 1 --jobs 2", 0);
    assert!(outcomes().starts_with("memout "));
}

#[test]
fn answers_that_cannot_both_be_true_are_an_error() {
    let project = planned();
    project.run("bench plan.toml", 0);
    let journal = read(&project, JOURNAL);
    for (from, to) in [("\"upper\":0.5", "\"upper\":0.4"), ("\"holds\"", "\"violated\"")] {
        std::fs::write(project.0.path().join(JOURNAL), journal.replacen(from, to, 1)).unwrap();
        assert_has(&project.run("bench plan.toml", 1).stderr, &["contradict each other"]);
    }
}

#[test]
fn a_mistake_is_named_before_anything_runs() {
    for (from, to, cause) in [
        ("timeout", "timout", "unknown field `timout`"),
        ("60", "-1", "a number of seconds"),
        ("60", "'1m'", "invalid type"),
        ("main.c", "mian.c", "cannot read mian.c"),
        ("\"main.c\"", "", "no C file"),
        ("Pmax fail", "Pmix fail", "expected a property"),
        ("1:2", "2:1", "never get to"),
        ("const = \"TRIES=1:2\"", "flags = \"'\"", "not closed"),
        ("const = \"TRIES=1:2\"", "flags = '--csv out.csv'", "overwrite each other"),
        ("const = \"TRIES=1:2\"", "flags = '--timeout 5'", "same limits"),
        ("const = \"TRIES=1:2\"", "flags = '--help'", "not print help"),
        ("explicit", "explict", "invalid value 'explict'"),
        ("engine", "engin", "unexpected argument '--engin'"),
        ("engine", "entry", "must not change the program"),
        ("\"game\", \"explicit\"", "", "no value to try"),
    ] {
        let project = planned().with("plan.toml", PLAN.replace(from, to));
        assert_has(&project.run("bench plan.toml", 2).stderr, &[cause, "plan.toml:"]);
        assert!(!project.0.path().join("plan-results").exists());
    }
    let project = planned().with("empty.toml", "");
    for (arguments, cause) in [
        ("empty.toml", "asks for nothing"),
        ("absent.toml", "cannot read absent.toml"),
        ("main.c", "no plan"),
        (".", "no model"),
        ("plan.toml --merge", "no results"),
        ("plan.toml --share 0/2", "from 1 to N"),
        ("plan.toml --results main.c", "cannot keep results"),
    ] {
        assert_has(&project.run(&format!("bench {arguments}"), 2).stderr, &[cause]);
    }
}

#[test]
fn a_name_stays_text() {
    let file = format!("{HOSTILE}.c");
    let plan = format!(
        "[[program]]\nfiles = [{file:?}]\nproperties = ['Pmax fail']\nconst = 'TRIES=1'\n\
         [configurations]\n{HOSTILE:?} = ''"
    );
    let project = Project::new("").with(&file, SENDER).with("plan.toml", plan);
    project.run("bench plan.toml", 0);
    let row = &rows(&project, "plan-results/results.csv")[0];
    assert_eq!([&row["program"], &row["configuration"]], [&format!("'{file}"), &format!("'{HOSTILE}")]);
    assert!(texts(&read(&project, "plan-results/cactus.svg")).contains(&HOSTILE.to_owned()));
    assert_eq!(shlex::split(&project.run("bench plan.toml --list", 0).stdout).unwrap()[1], file);
}

#[test]
fn the_plans_of_the_examples_and_the_manual_are_valid() {
    let list = |plan: &Path| {
        let run = finish(qprover(Path::new(ROOT), ["bench", "--list"]).arg(plan));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        run.stdout
    };
    let shipped = list("examples-c/heuristics.toml".as_ref());
    let choices = finish(&mut qprover(Path::new(ROOT), ["--list-heuristics"])).stdout;
    let heuristics = choices.lines().take_while(|line| !line.starts_with("--without"));
    let others = heuristics.filter(|line| line.starts_with(' ') && !line.ends_with("(default)"));
    for name in others.filter_map(|line| line.split_whitespace().next()).filter(|&it| it != "NAME,...") {
        assert_has(&shipped, &[&format!(" {name} ")]);
    }
    let ablation = list("examples-c/ablation.toml".as_ref());
    qprover::tactics().for_each(|name| assert_has(&ablation, &[&format!(" --without {name} ")]));

    let page = include_str!("../../../docs/experiments.md");
    let plan = page.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    let project = Project::new("").with("plan.toml", plan);
    std::os::unix::fs::symlink(Path::new(ROOT).join("examples-c"), project.0.path().join("examples-c"))
        .unwrap();
    assert_has(page, &[&format!("{} jobs", list(&project.0.path().join("plan.toml")).lines().count())]);
}
