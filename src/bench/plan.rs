//! What a bench is to run.

use std::collections::HashSet;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fnv::FnvHasher;

use super::case::{Case, Cases, Configuration, MOST_JOBS, too_many};
use super::installation::Installation;
use super::record::Key;
use super::{manifest, provenance, suite};
use crate::cli::flags::{Bench, Share};
use diagnostics::Diagnostic;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

pub(super) struct Plan {
    /// Where the jobs run. Their paths start from here.
    pub(super) folder: PathBuf,
    /// The files that the cases name.
    pub(super) inputs: Vec<PathBuf>,
    /// The qprover that runs the jobs.
    pub(super) installation: Installation,
    /// Its fingerprint.
    pub(super) build: String,
    pub(super) timeout: Duration,
    /// In MiB.
    pub(super) memory_limit: Option<u64>,
    /// At least one of each.
    pub(super) cases: Vec<Case>,
    pub(super) configurations: Vec<Configuration>,
}

/// A case under a configuration.
pub(super) struct Job<'a> {
    pub(super) case: &'a Case,
    pub(super) configuration: &'a Configuration,
    pub(super) key: Key,
}

impl Job<'_> {
    pub(super) fn title(&self) -> String {
        format!("{} under {}", self.case.title(), self.configuration.name)
    }
}

impl Plan {
    /// Refuses a plan whose files are missing or whose flags are wrong, before any job runs.
    pub(super) fn read(options: &Bench, installation: Installation) -> Result<Self, Diagnostic> {
        let path = &options.plan;
        let (folder, name) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => (folder, Path::new(name)),
            _ => (path.as_path(), Path::new("")),
        };
        let mut cases = Cases::new(folder);
        let method = if name.extension().is_some_and(|extension| extension == "toml") {
            if !options.constants.is_empty() {
                return Err(Diagnostic::plain("--const is for a folder or a list of models")
                    .hint("in a plan, give a program or a suite `const = \"N=1:5\"`"));
            }
            manifest::read(path, &mut cases)?
        } else {
            suite::read(name, &options.constants, &[], &mut cases)?;
            manifest::Method::default()
        };
        let (cases, inputs) = cases.finish();
        if cases.is_empty() {
            return Err(Diagnostic::plain(format!("{} asks for nothing", path.display()))
                .hint("add a [[program]] with `files` and `properties`, or a [[suite]] with a `path`"));
        } else if cases.len() * method.configurations.len() > MOST_JOBS {
            return Err(too_many());
        }
        Ok(Self {
            folder: Path::new(".").join(folder),
            inputs,
            build: provenance::build(&installation)?,
            installation,
            timeout: options.timeout.or(method.timeout).unwrap_or(DEFAULT_TIMEOUT),
            memory_limit: options.memory_limit.or(method.memory_limit),
            cases,
            configurations: method.configurations,
        })
    }

    /// Stored results are found by these arguments, so their form and order must stay as they are.
    pub(super) fn job<'a>(&self, case: &'a Case, configuration: &'a Configuration) -> Job<'a> {
        let arguments = [&case.arguments[..], &configuration.flags, &self.limits()].concat();
        Job { case, configuration, key: Key { arguments, inputs: case.fingerprint.clone() } }
    }

    /// As arguments.
    pub(super) fn limits(&self) -> Vec<String> {
        let mut limits = vec!["--timeout".to_owned(), self.timeout.as_secs_f64().to_string()];
        limits.extend(self.memory_limit.iter().flat_map(|it| ["--memory-limit".into(), it.to_string()]));
        limits
    }

    /// Each job once, or those of a share.
    pub(super) fn jobs(&self, share: Option<Share>) -> Vec<Job<'_>> {
        let mut seen = HashSet::new();
        let under_each = |case| self.configurations.iter().map(move |it| self.job(case, it));
        let mut jobs: Vec<_> =
            self.cases.iter().flat_map(under_each).filter(|job| seen.insert(job.key.clone())).collect();
        let Some(Share { number, of }) = share else { return jobs };
        // The jobs are shuffled. In the order of the plan, all those of one configuration could go to a slow machine.
        jobs.sort_by_cached_key(|job| {
            let mut hasher = FnvHasher::default();
            hasher.write(job.key.command().as_bytes());
            hasher.finish()
        });
        jobs.into_iter().skip(number - 1).step_by(of).collect()
    }
}
