//! `qprover bench`: runs each *case* of a plan under each *configuration*, and compares the configurations.
//!
//! A job is one call of `qprover`, known by its arguments and the contents of its files. It is done just when
//! the journal has a whole line for it, from this build of qprover and with the headers as they are now. So a run may
//! be killed at any moment.

mod case;
mod comparison;
mod installation;
mod journal;
mod manifest;
mod plan;
mod process;
mod provenance;
mod record;
mod slurm;
mod suite;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::cli::flags::Bench;
use crate::cli::{Exit, print, progress};
use crate::output::Outputs;
use crate::request::recording_reads;
use comparison::Comparison;
use diagnostics::Diagnostic;
pub(crate) use installation::Installation;
use journal::Journal;
use plan::{Job, Plan};
pub(crate) use process::end_with_bench;
use record::{Key, Record};

/// [`Exit::Violated`] means that two configurations contradict each other, and [`Exit::Undecided`] that some jobs failed
/// or have not run.
pub(crate) fn run(options: &Bench, installation: Installation) -> Result<Exit, Diagnostic> {
    let folder = options.results.clone().unwrap_or_else(|| default_folder(&options.plan));
    let summaries = ["results.csv", "cactus.svg"].map(|name| folder.join(name));
    let compares = !options.list && options.print_sbatch.is_none() && options.share.is_none();
    let claim = |inputs: &[PathBuf]| {
        let named = summaries.iter().filter(|_| compares).map(|path| ("--results", path.clone()));
        Outputs::claim(&named.collect::<Vec<_>>(), inputs)
    };
    let (plan, read) = recording_reads(|| Plan::read(options, installation));
    // The summaries of an earlier run must not pass for those of a plan that is refused.
    let plan = plan.inspect_err(|_| _ = print::finish(claim(&read).0))?;
    let jobs = plan.jobs(options.share);
    if options.list {
        print::plain(&jobs.iter().map(|job| job.key.command() + "\n").collect::<String>())?;
        return Ok(Exit::Success);
    }
    if let Some(tasks) = options.print_sbatch {
        print::plain(&slurm::script(options, &plan, &folder, tasks.get().min(jobs.len()))?)?;
        return Ok(Exit::Success);
    }
    if options.merge && !folder.is_dir() {
        return Err(Diagnostic::plain(format!("there are no results in {}", folder.display()))
            .hint("name their folder with --results"));
    }
    let mut journal = Journal::open(&folder, options.share)?;
    let (mut outputs, claimed) = claim(&[&read[..], &plan.inputs].concat());
    claimed?;
    let records = bring_up_to_date(options, &plan, &jobs, &mut journal)?;
    let unfinished: Vec<_> =
        jobs.iter().filter(|job| records.get(&job.key).is_none_or(Record::has_failed)).collect();
    warn_of(&unfinished, &records);
    let exit = if unfinished.is_empty() { Exit::Success } else { Exit::Undecided };
    if !compares {
        return Ok(exit);
    }

    let comparison = Comparison::new(&plan, &records);
    outputs.know_all_inputs();
    outputs.write(&summaries[0], comparison.csv());
    outputs.write(&summaries[1], comparison.cactus());
    let is_printed = print::styled(&comparison.tables()).inspect_err(print::error).is_ok();
    let is_written = print::finish(outputs);
    if is_written {
        print::note(&Diagnostic::plain(format!(
            "results.jsonl, results.csv and cactus.svg are in {}",
            folder.display()
        )));
    }
    let contradictions = comparison.contradictions();
    contradictions.iter().for_each(print::error);
    Ok(match contradictions[..] {
        [] if is_printed && is_written => exit,
        [] => Exit::BadInput,
        _ => Exit::Violated,
    })
}

/// Runs the `jobs` that are due, and gives the record that is valid for each.
fn bring_up_to_date(
    options: &Bench,
    plan: &Plan,
    jobs: &[Job],
    journal: &mut Journal,
) -> Result<HashMap<Key, Record>, Diagnostic> {
    let mut records = provenance::valid_records(plan, jobs, &journal.records, options.merge)?;
    if options.merge {
        let foreign = records.values().filter(|it| it.build.as_ref() != Some(&plan.build)).count();
        if foreign > 0 {
            let text = format!("another build of qprover gave {foreign} of the {} results", records.len());
            print::warning(&Diagnostic::plain(text).hint("without --merge, their jobs run again"));
        }
        return Ok(records);
    }
    let is_due = |job: &&Job| records.get(&job.key).is_none_or(|it| options.retry && it.has_failed());
    let due: Vec<_> = jobs.iter().filter(is_due).collect();
    let noun = if due.len() == 1 { "job" } else { "jobs" };
    let outdated =
        due.iter().filter(|job| !records.contains_key(&job.key) && journal.records.contains_key(&job.key));
    let why = Some(outdated.count()).filter(|&count| count > 0);
    let why = why.map(|count| format!("qprover or a header has changed since {count} of them last ran"));
    print::note(
        &Diagnostic::plain(format!(
            "{} {noun} to run, and {} done before",
            due.len(),
            jobs.len() - due.len()
        ))
        .maybe_note(why),
    );
    work(plan, &due, options.jobs.get(), |record| {
        records.insert(record.job.clone(), record.clone());
        journal.add(record)
    })?;
    Ok(records)
}

fn default_folder(plan: &Path) -> PathBuf {
    let plan = plan.canonicalize().unwrap_or_else(|_| plan.to_owned());
    let mut name = plan.file_stem().unwrap_or("bench".as_ref()).to_owned();
    name.push("-results");
    name.into()
}

/// Runs the jobs, so many at once. After an error, those under way are still recorded.
fn work(
    plan: &Plan,
    jobs: &[&Job],
    at_once: usize,
    keep: impl FnMut(Record) -> Result<(), Diagnostic> + Send,
) -> Result<(), Diagnostic> {
    let progress = progress::bar(jobs.len(), false);
    let (queue, keep) = (Mutex::new(jobs.iter()), Mutex::new(keep));
    let next = || queue.lock().expect("no thread panics").next();
    let take_jobs = || {
        while let Some(job) = next() {
            progress.set_message(job.title());
            process::run(plan, job)
                .and_then(|record| record.map_or(Ok(()), |it| keep.lock().expect("no thread panics")(it)))
                .inspect_err(|_| while next().is_some() {})?;
            progress.inc(1);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, take_jobs);
        let threads = (0..at_once.min(jobs.len())).map(spawn).collect::<Result<Vec<_>, _>>();
        let threads =
            threads.map_err(|error| Diagnostic::plain(format!("cannot start a thread: {error}")))?;
        threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
    })
}

/// Gives each cause of failure once, and counts the jobs that have not run.
fn warn_of(unfinished: &[&Job], records: &HashMap<Key, Record>) {
    let mut causes = indexmap::IndexMap::<_, Vec<_>>::new();
    for job in unfinished {
        causes.entry(records.get(&job.key).map(|record| &record.message)).or_default().push(job);
    }
    for (cause, jobs) in causes {
        let others = (jobs.len() > 1).then(|| format!(" and {} more", jobs.len() - 1));
        let subject = jobs[0].title() + &others.unwrap_or_default();
        print::warning(&match cause {
            Some(cause) => Diagnostic::plain(format!("failed: {subject}"))
                .maybe_note(cause.clone())
                .hint("--retry runs the jobs that failed again"),
            None => Diagnostic::plain(format!("not run: {subject}")).hint(
                "run the plan again to resume; results under other limits, constants or headers do not count",
            ),
        });
    }
}
