//! A bench that is killed loses no job and repeats none.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use super::support::*;
use crate::common::project::{Project, assert_has};

#[test]
fn a_plan_that_is_killed_halfway_gives_the_results_of_a_plain_run() {
    let project = planned().with("main.c", format!("#if TRIES == 2\n#include \"gate.h\"\n#endif{SENDER}"));
    shut_gate(&project);
    let mut bench = project.command("bench plan.toml").stderr(Stdio::null()).spawn().unwrap();
    // This waits until the third job reads the gate.
    let gate = project.0.path().join("gate.h");
    let mut writer = File::options().write(true).open(&gate).unwrap();
    assert_has(&project.run("bench plan.toml", 2).stderr, &["another bench is at work"]);
    assert_has(&project.run("bench plan.toml --share 1/2", 2).stderr, &["another bench is at work"]);
    bench.kill().unwrap();
    bench.wait().unwrap();
    let has_ended = |_| {
        std::thread::sleep(Duration::from_millis(50));
        writer.write_all(b"\n").is_err()
    };
    assert!((0..600).any(has_ended), "the job outlives its bench");

    let before = read(&project, JOURNAL);
    fs::remove_file(gate).unwrap();
    let project = project.with("gate.h", "");
    assert_has(&project.run("bench plan.toml", 0).stderr, &["6 jobs to run, and 2 done before"]);
    assert!(read(&project, JOURNAL).starts_with(&before));
    assert_like_a_plain_run(&project, "plan-results");
}

/// A plan, and the results that it had in format 1. Never change these files.
fn frozen() -> (Project, &'static str) {
    let project =
        Project::new(include_str!("format-1/main.c")).with("plan.toml", include_str!("format-1/plan.toml"));
    fs::create_dir(project.0.path().join("plan-results")).unwrap();
    let journal = include_str!("format-1/results.jsonl");
    (project.with(JOURNAL, journal), journal)
}

#[test]
fn results_in_format_1_are_read_as_people_save_them() {
    let (_, journal) = frozen();
    for saved in [journal, journal.trim_end(), &format!("\u{feff}{}\r\n", journal.replace('\n', "\r\n"))] {
        let project = frozen().0.with(JOURNAL, saved);
        let run = project.run("bench plan.toml --merge", 3);
        assert_has(&run.stderr, &["another build of qprover gave 6 of the 6 results", "nothing"]);
        assert_has(&run.stdout, &["[0.1899999, 0.1900001]", "[inf, inf]"]);
        assert_has(&read(&project, "plan-results/results.csv"), &["solved,0.10309,0.036376,16,"]);
        assert!(read(&project, JOURNAL).ends_with('\n'));
    }
}

#[test]
fn the_jobs_of_another_build_run_again_and_their_lines_stay() {
    let (project, journal) = frozen();
    assert_has(&project.run("bench plan.toml", 3).stderr, &["6 jobs to run", "changed since 6 of them"]);
    assert_has(&project.run("bench plan.toml", 3).stderr, &["0 jobs to run"]);
    assert!(!project.run("bench plan.toml --merge", 3).stderr.contains("another build"));
    let both = read(&project, JOURNAL);
    assert!(both.starts_with(journal) && both.lines().count() == 12);
    let project = project.with(JOURNAL, both.replacen("\"build\":\"", "\"build\":\"0", 2));
    assert_has(&project.run("bench plan.toml", 3).stderr, &["2 jobs to run"]);
}

#[test]
fn a_job_whose_headers_have_changed_runs_again() {
    let plan = "[[program]]\nfiles = ['main.c']\nproperties = ['Pmax fail']\nflags = '-I first -I second'";
    let project = Project::new("#include \"outer.h\"\nbool fail; int main(void) { fail = coin(LOSS); }");
    ["first", "second", "plan-results"]
        .into_iter()
        .for_each(|it| fs::create_dir(project.0.path().join(it)).unwrap());
    let mut project = project.with("plan.toml", plan).with("outer.h", "#include <loss.h>");
    for (header, loss, jobs) in [
        ("second/loss.h", "0.5", "1 job"),
        ("second/loss.h", "0.25", "1 job"),
        ("second/loss.h", "0.5", "0 jobs"),
        ("second/unused.h", "0.5", "0 jobs"),
        ("first/loss.h", "0.75", "1 job"),
    ] {
        project = project.with(header, format!("#define LOSS {loss}"));
        project.run("bench plan.toml --merge", if jobs == "0 jobs" { 0 } else { 3 });
        assert_has(&project.run("bench plan.toml", 0).stderr, &[&format!("{jobs} to run")]);
        assert_eq!(column(&rows(&project, "plan-results/results.csv"), "lower"), loss);
    }
}

#[test]
fn a_job_runs_again_if_a_file_beside_its_transitions_has_changed() {
    let plan = "[[program]]\nfiles = ['m.tra']\nproperties = ['R=? [ I=0 ]']";
    let mut project = Project::new("").with("plan.toml", plan).with("m.tra", "1 1\n0 0 1");
    for reward in ["2.0", "3.0"] {
        project = project.with("m.srew", format!("1 1\n0 {reward}"));
        project.run("bench plan.toml", 0);
        assert_eq!(column(&rows(&project, "plan-results/results.csv"), "lower"), reward);
    }
}

#[test]
fn the_summaries_of_a_bench_are_never_stale_and_never_an_input() {
    let project = planned();
    let summary = project.0.path().join("plan-results/results.csv");
    project.run("bench plan.toml", 0);
    let project = project.with("plan.toml", "timeout = 'soon'");
    project.run("bench plan.toml", 2);
    assert!(!summary.exists());
    let project = project.with("plan.toml", PLAN);
    std::os::unix::fs::symlink("../plan.toml", summary).unwrap();
    assert_has(&project.run("bench plan.toml", 2).stderr, &["would overwrite the input"]);
    assert_eq!(read(&project, "plan.toml"), PLAN);
}

#[test]
fn a_line_that_was_cut_short_costs_just_its_job() {
    let project = planned();
    project.run("bench plan.toml", 0);
    let journal = read(&project, JOURNAL);
    let (last, others) = journal.split_once('\n').unwrap();
    for torn in [&last[..1], &last[..12], &last[..last.len() / 2], &last[..last.len() - 1], "{\"f\0\0\0"] {
        fs::write(project.0.path().join(JOURNAL), format!("{others}{torn}")).unwrap();
        assert_has(&project.run("bench plan.toml", 0).stderr, &["1 job to run, and 7 done before"]);
        let mended = read(&project, JOURNAL);
        let added: serde_json::Value = serde_json::from_str(mended.strip_prefix(others).unwrap()).unwrap();
        assert_eq!(added["job"], serde_json::from_str::<serde_json::Value>(last).unwrap()["job"]);
    }
}

#[test]
fn a_file_that_cannot_be_read_is_left_as_it_is() {
    let (_, journal) = frozen();
    for (damaged, line, cause) in [
        (format!("{{\"format\":1,\n{journal}"), 1, "no result of a bench"),
        (format!("{journal}my notes"), 7, "no result of a bench"),
        (format!("{journal}{{\"format\":2}}"), 7, "in format 2"),
    ] {
        let project = frozen().0.with(JOURNAL, &damaged);
        assert_has(&project.run("bench plan.toml", 2).stderr, &[cause, &format!("results.jsonl:{line}")]);
        assert_eq!(read(&project, JOURNAL), damaged);
    }
}

#[test]
fn a_change_runs_just_the_jobs_that_it_touches() {
    let project = planned();
    project.run("bench plan.toml", 0);
    let project = project.with("plan.toml", PLAN.replace("1:2", "2:3"));
    assert_has(&project.run("bench plan.toml", 0).stderr, &["4 jobs to run, and 4 done before"]);
    let project = project.with("main.c", SENDER.replace("0.5", "1"));
    assert_has(&project.run("bench plan.toml", 0).stderr, &["8 jobs to run"]);
    assert_eq!(column(&rows(&project, "plan-results/results.csv"), "lower"), ["1.0"; 8].join(" "));
}
