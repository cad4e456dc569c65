//! Runs a job in a process of its own. The job keeps its own limits, so that it can give the bounds reached.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt, parent_id};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group, set_parent_process_death_signal};
use serde::Deserialize;
use signal_hook::consts::SIGTERM;
use wait4::{ResUse, Wait4};

use super::case::{self, Case};
use super::plan::{Job, Plan};
use super::record::{Answer, FORMAT, Outcome, Record};
use crate::cli::fingerprint::Fingerprint;
use crate::cli::{STOP_SIGNALS, expectation};
use crate::outcome::Limit;
use diagnostics::Diagnostic;

/// A job that outlasts its time limit by so much is killed.
pub(super) const GRACE: Duration = Duration::from_secs(10);

/// The variable in which a job gets the process id of its bench.
const PARENT: &str = "QPROVER_BENCH";

/// If this process is a job, has it stop when its bench dies, so that it cannot slow the run that resumes.
pub(crate) fn end_with_bench() {
    let Ok(bench) = std::env::var(PARENT) else { return };
    _ = set_parent_process_death_signal(Some(Signal::TERM));
    if parent_id().to_string() != bench {
        _ = signal_hook::low_level::raise(SIGTERM);
    }
}

/// A job that was stopped from outside, as when Slurm cancels a task, has no result.
pub(super) fn run(plan: &Plan, job: &Job) -> Result<Option<Record>, Diagnostic> {
    let reading = read(plan, job.case)?;
    let run = Run::new(plan, &job.key.arguments).map_err(cannot_run)?;
    let ResUse { status, rusage } = &run.usage;
    if run.reached(Limit::Stop) || status.signal().is_some_and(|it| STOP_SIGNALS.contains(&it)) {
        return Ok(None);
    }
    #[derive(Deserialize)]
    struct Document {
        results: Vec<Answer>,
    }
    let results = serde_json::from_str(&run.stdout).map(|it: Document| it.results).unwrap_or_default();
    let fails_a_test = status.code() == Some(1) && job.key.arguments.iter().any(|it| it == "--test");
    let outcome = match &results[..] {
        _ if run.was_killed => Outcome::Timeout,
        [] => Outcome::Failed,
        _ if fails_a_test => Outcome::Failed,
        all if all.iter().all(|answer| answer.status != "unknown") => Outcome::Solved,
        _ if run.reached(Limit::Time) => Outcome::Timeout,
        _ if run.reached(Limit::Memory) || run.reached(Limit::FreeMemory) => Outcome::Memout,
        _ => Outcome::Unknown,
    };
    Ok(Some(Record {
        format: FORMAT,
        program: job.case.program.clone(),
        constants: job.case.constants.clone(),
        property: job.case.property.clone(),
        configuration: job.configuration.name.clone(),
        outcome,
        seconds: run.time.as_micros() as f64 / 1e6,
        cpu_seconds: (rusage.utime + rusage.stime).as_micros() as f64 / 1e6,
        mib: rusage.maxrss >> 20,
        results,
        message: (outcome == Outcome::Failed).then(|| run.complaint()),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        build: Some(plan.build.clone()),
        read: reading,
        job: job.key.clone(),
    }))
}

/// What a job of this case would read now. None if its program cannot be read, or its arguments name every file.
pub(super) fn read(plan: &Plan, case: &Case) -> Result<Option<Fingerprint>, Diagnostic> {
    if case::is_model(case.arguments[0].as_ref()) {
        return Ok(None);
    }
    let arguments = [&["--fingerprint".to_owned()], &case.arguments[..], &plan.limits()].concat();
    Ok(serde_json::from_str(&Run::new(plan, &arguments).map_err(cannot_run)?.stdout).ok())
}

fn cannot_run(error: io::Error) -> Diagnostic {
    Diagnostic::plain(format!("cannot run a job: {error}"))
}

/// A process that has ended.
struct Run {
    usage: ResUse,
    time: Duration,
    was_killed: bool,
    stdout: String,
    stderr: String,
}

impl Run {
    fn new(plan: &Plan, arguments: &[String]) -> io::Result<Self> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let started = Instant::now();
        let child = Command::new(plan.installation.program())
            .arg0("qprover")
            .arg("--json")
            .args(arguments)
            .current_dir(&plan.folder)
            .env(PARENT, std::process::id().to_string())
            .env("NO_COLOR", "1")
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let (usage, was_killed) = wait(child, plan.timeout.saturating_add(GRACE))?;
        Ok(Self { usage, time: started.elapsed(), was_killed, stdout: text(stdout)?, stderr: text(stderr)? })
    }

    fn reached(&self, limit: Limit) -> bool {
        let note = format!("note: {limit}");
        self.stderr.lines().any(|line| line == note)
    }

    /// The error, or else the tests that failed, without the warnings before that.
    fn complaint(&self) -> String {
        let from = |start: &str| {
            let lines: Vec<_> = self.stderr.lines().skip_while(|line| !line.starts_with(start)).collect();
            lines.join("\n").trim_end().split_once(": ").map(|(_, text)| text.to_owned())
        };
        from("error: ")
            .or_else(|| from(&format!("warning: {}", expectation::REMARK)))
            .unwrap_or_else(|| format!("the process ended with {}", self.usage.status))
    }
}

/// Also says whether the process had to be killed.
fn wait(child: Child, at_most: Duration) -> io::Result<(ResUse, bool)> {
    let group = Pid::from_child(&child);
    let (running, ended) = mpsc::channel::<()>();
    let watchdog = std::thread::Builder::new().spawn(move || {
        ended.recv_timeout(at_most) == Err(RecvTimeoutError::Timeout)
            && kill_process_group(group, Signal::KILL).is_ok()
    })?;
    let usage = child.wait4()?;
    drop(running);
    if usage.status.signal().is_some() {
        // The job had no chance to end its preprocessors.
        _ = kill_process_group(group, Signal::KILL);
    }
    Ok((usage, watchdog.join().expect("no thread panics")))
}

fn text(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
