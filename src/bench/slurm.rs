//! The script that runs a plan as a Slurm job array.
//!
//! Slurm reads `#SBATCH` lines by rules of its own, up to the first command. They hold just numbers, and the
//! user's text comes after them, quoted for the shell.

use std::path::Path;

use super::case::argument;
use super::plan::Plan;
use super::process::GRACE;
use crate::cli::flags::Bench;
use crate::cli::print;
use diagnostics::Diagnostic;

/// The two bounds are solved on two threads.
const CORES_FOR_A_JOB: usize = 2;

/// What the bench itself needs.
const OWN_MIB: u64 = 200;

/// Slurm refuses an index that is not below its `MaxArraySize`, which is 1001 by default.
const MOST_TASKS: usize = 1000;

pub(super) fn script(
    options: &Bench,
    plan: &Plan,
    results: &Path,
    tasks: usize,
) -> Result<String, Diagnostic> {
    if tasks > MOST_TASKS {
        print::note(&Diagnostic::plain(format!(
            "the jobs are dealt to {MOST_TASKS} tasks, the most that Slurm takes by default"
        )));
    }
    let tasks = tasks.min(MOST_TASKS);
    let most_jobs = plan.jobs(None).len().div_ceil(tasks);
    let at_once = options.jobs.get().min(most_jobs);
    let longest = plan.timeout.saturating_add(GRACE).as_secs_f64() * most_jobs.div_ceil(at_once) as f64;
    let minutes = (longest / 60.0 + 1.0).ceil() as u32;
    let cores = at_once * CORES_FOR_A_JOB;
    // A job stops once it has two thirds of its cgroup's memory, so the cgroup needs half as much again as the limit.
    let memory = plan.memory_limit.map(|mib| mib.div_ceil(2).saturating_mul(3 * at_once as u64));
    let memory = memory.map(|mib| format!("#SBATCH --mem={}M\n", mib.saturating_add(OWN_MIB)));
    let memory = memory.unwrap_or_default();

    let lost = |error| Diagnostic::plain(format!("cannot find the paths for the script: {error}"));
    let absolute = |path: &Path| argument(&std::path::absolute(path).map_err(lost)?);
    let program = absolute(&plan.installation.command().map_err(lost)?)?;
    let mut words = vec![program, "bench".to_owned(), absolute(&options.plan)?];
    let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);
    add("--results", absolute(results)?);
    add("--jobs", at_once.to_string());
    options.timeout.iter().for_each(|it| add("--timeout", it.as_secs_f64().to_string()));
    options.memory_limit.iter().for_each(|it| add("--memory-limit", it.to_string()));
    options.constants.iter().for_each(|it| add("--const", it.text().to_owned()));
    words.extend(options.retry.then(|| "--retry".to_owned()));
    let command = shlex::try_join(words.iter().map(String::as_str)).expect("an argument has no NUL byte");
    Ok(format!(
        "#!/bin/sh\n\
         #SBATCH --job-name=qprover\n\
         #SBATCH --output=qprover-%A-%a.out\n\
         #SBATCH --array=1-{tasks}\n\
         #SBATCH --cpus-per-task={cores}\n\
         #SBATCH --time={minutes}\n\
         {memory}\n\
         # Submit this again to resume. When all tasks have ended, `qprover bench --merge` compares the results.\n\
         exec {command} --share \"$SLURM_ARRAY_TASK_ID/{tasks}\"\n"
    ))
}
