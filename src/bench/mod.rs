//! `qprover bench`: runs each *case* of a plan under each *configuration*, and compares the configurations.
//!
//! A job is one call of `qprover`, known by its arguments and the contents of its files. It is done just when
//! the journal has a whole line for it, so a run may be killed at any moment.

mod case;
mod comparison;
mod journal;
mod manifest;
mod plan;
mod process;
mod record;
mod slurm;
mod suite;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::message::Message;
use crate::options::Bench;
use crate::{output, report};
use comparison::Comparison;
use journal::Journal;
use plan::{Job, Plan};
pub(crate) use process::end_with_bench;
use record::{Key, Record};

/// How a bench ended.
pub(crate) enum Ending {
    Complete,
    /// Some jobs failed or have not run.
    Incomplete,
    /// Two configurations gave answers that cannot both be true.
    Contradictory,
}

pub(crate) fn run(options: &Bench) -> Result<Ending, Message> {
    let plan = Plan::read(options)?;
    let folder = options.results.clone().unwrap_or_else(|| default_folder(&options.plan));
    let mut jobs = plan.jobs(options.share);
    if options.list {
        report::print(&jobs.iter().map(|job| job.key.command() + "\n").collect::<String>())?;
        return Ok(Ending::Complete);
    }
    if let Some(tasks) = options.print_sbatch {
        report::print(&slurm::script(options, &plan, &folder, tasks.get().min(jobs.len()))?)?;
        return Ok(Ending::Complete);
    }
    if options.merge && !folder.is_dir() {
        return Err(Message::new(format!("there are no results in {}", folder.display()))
            .hint("name their folder with --results"));
    }
    let mut journal = Journal::open(&folder, options.share)?;
    let is_due = |job: &&Job| {
        !options.merge && journal.records.get(&job.key).is_none_or(|it| options.retry && it.has_failed())
    };
    let due: Vec<_> = jobs.iter().filter(is_due).collect();
    let earlier = jobs.len() - due.len();
    if !options.merge {
        let noun = if due.len() == 1 { "job" } else { "jobs" };
        report::note(&Message::new(format!("{} {noun} to run, and {earlier} done before", due.len())));
    }
    work(&plan, &due, options.jobs.get(), &mut journal)?;

    let records = &journal.records;
    jobs.retain(|job| records.get(&job.key).is_none_or(Record::has_failed));
    warn_of(&jobs, records);
    let ending = if jobs.is_empty() { Ending::Complete } else { Ending::Incomplete };
    if options.share.is_some() {
        return Ok(ending);
    }
    let comparison = Comparison::new(&plan, records);
    report::print_styled(&comparison.tables())?;
    output::write(&folder.join("results.csv"), comparison.csv())?;
    output::write(&folder.join("cactus.svg"), comparison.cactus())?;
    report::note(&Message::new(format!(
        "results.jsonl, results.csv and cactus.svg are in {}",
        folder.display()
    )));
    let contradictions = comparison.contradictions();
    contradictions.iter().for_each(report::error);
    Ok(if contradictions.is_empty() { ending } else { Ending::Contradictory })
}

fn default_folder(plan: &Path) -> PathBuf {
    let plan = plan.canonicalize().unwrap_or_else(|_| plan.to_owned());
    let mut name = plan.file_stem().unwrap_or("bench".as_ref()).to_owned();
    name.push("-results");
    name.into()
}

/// Runs the jobs, so many at once. After an error, those under way are still recorded.
fn work(plan: &Plan, jobs: &[&Job], at_once: usize, journal: &mut Journal) -> Result<(), Message> {
    let progress = report::progress_bar(jobs.len(), false);
    let (queue, journal) = (Mutex::new(jobs.iter()), Mutex::new(journal));
    let next = || queue.lock().expect("no thread panics").next();
    let take_jobs = || {
        while let Some(job) = next() {
            progress.set_message(job.title());
            process::run(plan, job)
                .and_then(|record| {
                    record.map_or(Ok(()), |it| journal.lock().expect("no thread panics").add(it))
                })
                .inspect_err(|_| while next().is_some() {})?;
            progress.inc(1);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, take_jobs);
        let threads = (0..at_once.min(jobs.len())).map(spawn).collect::<Result<Vec<_>, _>>();
        let threads = threads.map_err(|error| Message::new(format!("cannot start a thread: {error}")))?;
        threads.into_iter().try_for_each(|thread| thread.join().expect("no thread panics"))
    })
}

/// Gives each cause of failure once, and counts the jobs that have not run.
fn warn_of(unfinished: &[Job], records: &HashMap<Key, Record>) {
    let mut causes = indexmap::IndexMap::<_, Vec<_>>::new();
    for job in unfinished {
        causes.entry(records.get(&job.key).map(|record| &record.message)).or_default().push(job);
    }
    for (cause, jobs) in causes {
        let others = (jobs.len() > 1).then(|| format!(" and {} more", jobs.len() - 1));
        let subject = jobs[0].title() + &others.unwrap_or_default();
        report::warning(&match cause {
            Some(cause) => Message::new(format!("failed: {subject}"))
                .note(cause.clone())
                .hint("--retry runs the jobs that failed again"),
            None => Message::new(format!("not run: {subject}"))
                .hint("run the plan again to resume; results under other limits or constants do not count"),
        });
    }
}
