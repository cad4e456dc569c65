//! Shares of a plan, and the script that runs them under Slurm.

use std::fs;
use std::process::Command;

use super::support::*;
use crate::common::project::{Project, assert_has};
use crate::common::{finish, qprover};

/// The folder of the results, whose name tries to add a directive as well.
fn folder() -> String {
    format!("{HOSTILE}\n#SBATCH --array=1")
}

fn with_script(project: Project) -> Project {
    let arguments = ["bench", "plan.toml", "--memory-limit=200", "--print-sbatch=3", "--results", &folder()];
    let script = finish(&mut qprover(project.0.path(), arguments)).stdout;
    project.with("array.sh", script)
}

fn merge(project: &Project, status: i32) -> String {
    let folder = shlex::try_quote(&folder()).unwrap().into_owned();
    project.run(&format!("bench plan.toml --memory-limit 200 --merge --results {folder}"), status).stderr
}

#[test]
fn the_tasks_of_the_script_give_the_results_of_a_plain_run() {
    let project = with_script(planned());
    let script = read(&project, "array.sh");
    assert_has(&script, &["#SBATCH --array=1-3\n", "#SBATCH --time=5\n", "#SBATCH --mem=500M\n"]);
    assert!(!script[..script.find("\nexec ").unwrap()].contains("touch"));
    let elsewhere = tempfile::tempdir().unwrap();
    let task = |number: &str| {
        let mut shell = Command::new("sh");
        shell.arg(project.0.path().join("array.sh")).current_dir(&elsewhere);
        let run = finish(shell.env("SLURM_ARRAY_TASK_ID", number));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        run.stderr
    };
    std::thread::scope(|scope| {
        ["1", "3"].into_iter().for_each(|number| _ = scope.spawn(move || task(number)))
    });
    assert_has(&task("3"), &["0 jobs to run, and 2 done before"]);
    assert_has(&merge(&project, 3), &["not run", "and 2 more"]);
    assert_has(&task("1"), &["0 jobs to run, and 3 done before"]);
    task("2");
    merge(&project, 0);
    assert_like_a_plain_run(&project, &folder());
    assert_eq!(fs::read_dir(elsewhere).unwrap().count(), 0);
}

#[test]
fn an_array_is_no_larger_than_slurm_takes() {
    let project = planned().with("plan.toml", PLAN.replace("1:2", "1:300"));
    let script = project.run("bench plan.toml --print-sbatch 1200", 0).stdout;
    assert_has(&script, &["#SBATCH --array=1-1000\n", "$SLURM_ARRAY_TASK_ID/1000\"", "#SBATCH --time=4\n"]);
}

#[test]
fn a_merge_that_was_killed_repeats_no_record() {
    let project = planned();
    project.run("bench plan.toml --share 1/2", 0);
    let share = read(&project, "plan-results/share-1-of-2.jsonl");
    let project = project.with(JOURNAL, &share[..share.len() / 2 + 9]);
    assert_has(&project.run("bench plan.toml", 0).stderr, &["4 jobs to run"]);
    assert_like_a_plain_run(&project, "plan-results");
    assert!(!project.0.path().join("plan-results/share-1-of-2.jsonl").exists());
}

#[test]
#[ignore = "needs Slurm, such as that of contrib/with-slurm"]
fn slurm_gives_the_results_of_a_plain_run() {
    let project = with_script(planned());
    let run = finish(Command::new("sbatch").args(["--wait", "array.sh"]).current_dir(&project.0));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    merge(&project, 0);
    assert_like_a_plain_run(&project, &folder());
    assert!(!project.0.path().join("run").exists());
}
