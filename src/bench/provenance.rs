//! What a result rests on besides its job's arguments: the build of qprover, and the files that the job read.
//!
//! Which headers a program includes depends on what lies on its include path. So to tell whether they have changed,
//! the program is read, apart from its job and before it, and the fingerprints are compared.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use rayon::prelude::*;

use super::case::Case;
use super::installation::Installation;
use super::plan::{Job, Plan};
use super::process;
use super::record::{Key, Record};
use crate::cli::fingerprint::feed;
use diagnostics::Diagnostic;

/// A hash of the running program.
pub(super) fn build(installation: &Installation) -> Result<String, Diagnostic> {
    let mut hasher = DefaultHasher::new();
    feed(&mut hasher, installation.code())
        .map_err(|error| Diagnostic::plain(format!("cannot read qprover's own file: {error}")))?;
    Ok(format!("{:016x}", hasher.finish()))
}

/// For each of the `jobs`, the one of its `records` that is still valid, if any is. For a merge, which runs nothing, a
/// record from another build or another machine is better than none.
pub(super) fn valid_records(
    plan: &Plan,
    jobs: &[Job],
    records: &HashMap<Key, Vec<Record>>,
    is_merge: bool,
) -> Result<HashMap<Key, Record>, Diagnostic> {
    let is_own_build = |record: &Record| record.build.as_ref() == Some(&plan.build);
    let candidates = |job: &Job| {
        records.get(&job.key).into_iter().flatten().filter(move |record| is_merge || is_own_build(record))
    };
    // There is no fingerprint of a program that could not be read, nor of a model that names no other file.
    let has_fingerprint = |job: &Job| candidates(job).any(|record| record.read.is_some());
    let programs: HashMap<_, &Case> = jobs
        .iter()
        .filter(|job| has_fingerprint(job))
        .map(|job| (job.case.without_property(), job.case))
        .collect();
    let read = |(program, case)| Ok((program, process::read(plan, case)?));
    let readings = programs.into_par_iter().map(read).collect::<Result<HashMap<_, _>, Diagnostic>>()?;
    let pick = |job: &Job| {
        let now = readings
            .get(&job.case.without_property())
            .filter(|_| has_fingerprint(job))
            .and_then(Option::as_ref);
        let has_same_files = |record: &&Record| match (record.read.as_ref(), now) {
            (Some(then), Some(now)) if is_merge => then.own == now.own,
            (then, now) => then == now,
        };
        let best = candidates(job)
            .filter(has_same_files)
            .max_by_key(|it| (is_own_build(it), it.read.as_ref() == now));
        best.map(|record| (job.key.clone(), record.clone()))
    };
    Ok(jobs.iter().filter_map(pick).collect())
}
