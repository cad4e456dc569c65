//! Limits on time and memory, and signals: each leaves sound bounds, and no process behind.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::common::project::{Project, assert_has};
use crate::common::{Interval, Value, brief, finish};

/// It has no end of states. `Pmin done` is 1/2, the least root of x = 1/3 + 2/3 x^2.
const ENDLESS: &str = include_str!("../cases/errors/recursion.c");

const ARGUMENTS: &str = "main.c --prop 'Pmin done' --json --timeout 120";

fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Sends the signal, and returns the JSON document.
fn stop(child: Child, signal: Signal) -> String {
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3), "{}", brief(&String::from_utf8_lossy(&output.stderr)));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_some_progress(json: &str) {
    let bounds = Interval::of_results(json).remove(0);
    assert!(
        bounds.always_contains(&Value::read("1/2")) && !bounds.always_contains(&Value::read("0")),
        "{}",
        brief(json)
    );
}

#[test]
fn a_signal_leaves_the_bounds_so_far() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let project = Project::new(ENDLESS);
        let mut child = start(project.command(ARGUMENTS).arg("-v"));
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(log.any(|line| line.contains("after 1 round")));
        assert_some_progress(&stop(child, signal));
        assert!(log.any(|line| line.contains("stopped by a signal")));
    }
}

#[test]
fn a_hang_up_that_is_ignored_stays_so() {
    let project = Project::new(ENDLESS);
    let mut child =
        start(&mut project.shell("trap '' HUP; exec qprover main.c --prop 'Pmin done' --timeout 1 -v"));
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.contains("after 1 round")));
    assert_has(&stop(child, Signal::HUP), &["time ran out"]);
}

#[test]
fn a_limit_on_cpu_time_leaves_the_bounds_so_far() {
    let project = Project::new(ENDLESS);
    for script in [format!("qprover {ARGUMENTS} --cpu-limit 1"), format!("ulimit -t 2; qprover {ARGUMENTS}")]
    {
        let run = finish(&mut project.shell(&script));
        assert_eq!(run.status, Some(3), "{script}: {run:?}");
        assert_some_progress(&run.stdout);
        assert_has(&run.stderr, &["time ran out"]);
    }
}

#[test]
fn the_memory_limit_leaves_the_bounds_so_far() {
    let run = Project::new(ENDLESS).run(&format!("{ARGUMENTS} --memory-limit 64"), 3);
    assert_some_progress(&run.stdout);
    assert_has(&run.stderr, &["the memory limit was reached"]);
}

#[test]
fn the_preprocessor_counts_towards_the_memory_limit() {
    let doublings: String = (0..24).map(|n| format!("#define M{} SAME(M{n} M{n})\n", n + 1)).collect();
    let project = Project::new(format!("#define SAME(x) x\n{doublings}M24"));
    assert_has(&project.run(&format!("{ARGUMENTS} --memory-limit 64"), 3).stderr, &["the memory limit"]);
}

/// A program whose header is a pipe, on which the preprocessor waits.
fn stuck_project() -> Project {
    let project = Project::new("#include \"pipe.h\"\nint done; int main(void) {}");
    assert!(Command::new("mkfifo").arg(project.0.path().join("pipe.h")).status().unwrap().success());
    project
}

#[test]
fn a_timeout_holds_in_the_preprocessor() {
    let run = stuck_project().run("main.c --prop 'Pmax done' --prop Rmax --timeout 0.1 --json", 3);
    let ends: Vec<_> = Interval::of_results(&run.stdout).iter().map(Interval::ends).collect();
    assert_eq!(ends, [["0", "1"].map(Value::read), ["0", "inf"].map(Value::read)]);
    assert_has(&run.stderr, &["time ran out"]);
}

#[test]
fn a_dump_that_is_cut_short_is_no_success() {
    assert_has(&stuck_project().run("main.c --dump cfg --timeout 0.1", 3).stderr, &["time ran out"]);
}

#[test]
fn a_signal_leaves_no_preprocessor_behind() {
    let project = stuck_project();
    let child = start(&mut project.command(ARGUMENTS));
    // This returns once the preprocessor has opened the other end.
    let mut pipe = File::options().write(true).open(project.0.path().join("pipe.h")).unwrap();
    assert_eq!(Interval::of_results(&stop(child, Signal::TERM)).len(), 1);
    // A reader that lived on would take all of this, which is more than a pipe holds.
    assert!(pipe.write_all(&[b' '; 1 << 20]).is_err());
}

#[test]
fn a_child_that_is_inherited_is_left_alone() {
    let project = stuck_project();
    let script = "mkfifo out; cat out > copy & exec \"$0\" main.c --prop Rmax --timeout 0.1 > out";
    let mut shell = Command::new("sh");
    // The output is complete once `cat`, which shares stderr, has ended too.
    finish(shell.current_dir(project.0.path()).args(["-c", script, env!("CARGO_BIN_EXE_qprover")]));
    assert_has(&fs::read_to_string(project.0.path().join("copy")).unwrap(), &["time ran out"]);
}
