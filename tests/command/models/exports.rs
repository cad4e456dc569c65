//! `--export` and its kin.

use super::{cases, values};
use crate::common::Value;
use crate::common::project::{MESSAGES, Project, assert_has};

const QUEUE: &str = "ctmc
module queue x : [0..1]; [in] x=0 -> 2 : (x'=1); [] x=1 -> 0.5 : (x'=0); endmodule
label \"full\" = x=1;
rewards x=1 : 3; [in] true : 7; endrewards";

#[test]
fn each_format_is_as_its_readers_expect() {
    let project = Project::new("").with("q.sm", QUEUE);
    project.run("q.sm --export q.all --export q.drn --export q.mrmc --export q.m --export q.dot", 0);
    let drn = "@type: CTMC\n@parameters\n\n@reward_models\ndefault\n@nr_states\n2\n@nr_choices\n2\n@model\n\
        state 0 !2 [0] init\n//[x=0]\n\taction __NOLABEL__ [7]\n\t\t1 : 2\n\
        state 1 !0.5 [3] full\n//[x=1]\n\taction __NOLABEL__ [0]\n\t\t0 : 0.5\n";
    for (name, text) in [
        ("q.tra", "2 2\n0 1 2\n1 0 0.5\n"),
        ("q.sta", "(x)\n0:(0)\n1:(1)\n"),
        ("q.lab", "0=\"init\" 1=\"deadlock\" 2=\"full\"\n0: 0\n1: 2\n"),
        ("q.srew", "2 1\n1 3\n"),
        ("q.trew", "2 1\n0 1 7\n"),
        ("q.drn", drn),
        ("q.mrmc.tra", "STATES 2\nTRANSITIONS 2\n1 2 2\n2 1 0.5\n"),
        ("q.mrmc.lab", "#DECLARATION\ninit deadlock full\n#END\n1 init\n2 full\n"),
        ("q.mrmc.rew", "2 3\n"),
        ("q.mrmc.rewi", "TRANSITIONS 1\n1 2 7\n"),
        (
            "q.m",
            "entries = [\n1 2 2\n2 1 0.5\n];\nR = sparse(entries(:,1), entries(:,2), entries(:,3), 2, 2);\n",
        ),
    ] {
        assert_eq!(project.read(name), text, "{name}");
    }
    assert_has(&project.read("q.dot"), &["s1 [label=\"1\\nx=1\\nfull\"]", "s1 -> s0 [label=\"0.5\"]"]);
}

#[test]
fn exported_files_are_found_and_read_back() {
    let project = cases();
    project.run("gamble.nm --export out.all --export out.drn", 0);
    for file in ["out.tra", "out.drn"] {
        assert_has(&project.run(&format!("{file} gamble.props --test"), 0).stderr, &["tests: 24 passed\n"]);
    }
}

#[test]
fn fractions_survive_just_with_exact() {
    let project = cases();
    project.run("ruin.pm --export near.drn", 0);
    project.run("ruin.pm --export exact.drn --exact", 0);
    let read = |file| project.json(&format!("{file} --prop 'P=? [ F x=3 ]' --exact"), 0);
    assert_eq!(read("exact.drn")["results"][0]["exact"], "1/7");
    assert_has(&read("near.drn")["assumptions"].to_string(), &["scaled"]);
}

#[test]
fn a_programs_mdp_has_its_value() {
    let costly = "int main(void) { if (ndet(2)) reward(1); else while (coin(0.75)) reward(1); }";
    for (program, property, exported, value) in [
        (MESSAGES, "Pmax fail", "Pmax=? [ F \"goal\" ]", "19/100"),
        (MESSAGES, "Pmin=? [ G !fail ]", "Pmin=? [ G !\"goal\" ]", "81/100"),
        (MESSAGES, "Pmax=? [ F \"error\" ]", "Pmax=? [ F \"goal\" ]", "0"),
        (costly, "Rmax", "Rmax=? [ F \"goal\" ]", "3"),
    ] {
        let project = Project::new(program);
        let run = project.run(&format!("main.c --prop '{property}' --export p.drn --export p.all"), 0);
        assert_has(&run.stderr, &[exported]);
        assert_has(&project.read("p.drn"), &["] goal\n"]);
        for file in ["p.drn", "p.tra"] {
            assert_eq!(
                project.json(&format!("{file} --prop '{exported}' --exact"), 0)["results"][0]["exact"],
                value
            );
        }
    }
}

#[test]
fn a_strategy_attains_the_value() {
    let project = cases();
    // Waiting keeps the greatest probability too, but never attains it.
    for (property, row) in [
        ("Pmax=? [ F s=2 ]", "0,2,gamble,8"),
        ("Rmin=? [ F s=1 ]", "0,1,pay,7"),
        ("Rmin=? [ F s>0 ]", "0,2,gamble,8"),
        ("Pmin=? [ F s>0 ]", "0,0,wait,6"),
    ] {
        values(&project, &format!("gamble.nm --prop '{property}' --export-strategy s.csv"));
        assert_eq!(project.read("s.csv").lines().take(2).collect::<Vec<_>>(), ["s,choice,action,line", row]);
    }
}

#[test]
fn distributions_enclose_their_values() {
    let project = cases();
    // The machine is down at 1 with (1 - e^-4) / 4.
    for (arguments, expected) in [
        ("ruin.pm --time 2 --export-transient", &[("1", "2/9"), ("2", "0"), ("0", "2/3"), ("3", "1/9")][..]),
        ("ruin.pm --export-steady-state", &[("1", "0"), ("2", "0"), ("0", "6/7"), ("3", "1/7")]),
        ("repair.sm --export-steady-state", &[("true", "3/4"), ("false", "1/4")]),
        (
            "repair.sm --time 1 --export-transient",
            &[("true", "0.754578909722183545"), ("false", "0.245421090277816455")],
        ),
    ] {
        project.run(&format!("{arguments} d.csv"), 0);
        let text = project.read("d.csv");
        let rows: Vec<Vec<_>> = text.lines().skip(1).map(|line| line.split(',').collect()).collect();
        assert_eq!(rows.len(), expected.len());
        for (row, (state, value)) in rows.iter().zip(expected) {
            let width = row[2].parse::<f64>().unwrap() - row[1].parse::<f64>().unwrap();
            let holds = (Value::read(row[1])..=Value::read(row[2])).contains(&Value::read(value));
            assert!(row[0] == *state && holds && width < 1e-9, "{arguments}\n{text}");
        }
    }
}

#[test]
fn what_cannot_be_written_is_refused_and_loses_nothing() {
    let project = cases().with("old.tra", "1 1\n0 0 1\n");
    for (arguments, cause) in [
        ("ruin.pm --export out.txt", "the end of the name gives the format"),
        ("old.tra --export old.all", "would overwrite the input"),
        ("gamble.nm --export out.mrmc", "cannot hold an MDP"),
        ("gamble.nm --export-steady-state out.csv", "adversary"),
        ("gamble.nm --export-strategy out.csv", "one property"),
        ("gamble.nm --export-strategy out.csv --prop 'Rmax=? [ C<=2 ]'", "is not supported"),
        ("ruin.pm --export-strategy out.csv --prop 'P=? [ F x=3 ]'", "no choices"),
        ("ruin.pm --export-transient out.csv --time 0.5", "whole number"),
        ("ruin.pm --export out.drn --prop 'P=? [ F<=T x=3 ]' --const T=1:2", "sweep"),
    ] {
        assert_has(&project.run(arguments, 2).stderr, &[cause]);
    }
    assert_eq!(project.read("old.tra"), "1 1\n0 0 1\n");
    assert!(!project.0.path().join("out.csv").exists());
}
