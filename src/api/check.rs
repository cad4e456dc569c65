//! Checking properties.

use std::any::Any;
use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use abstraction::TACTICS;
use abstraction::heuristics::{APPROXIMATIONS, Named, SELECTORS, SPLITTERS, SPREADS, Selector};

use super::{Diagnostic, Model, Outcome, Pivot, Round, Stop};
use crate::outcome::Answer;
use crate::request::{Constants, Engine, FileKind, MOST_RUNS, Request, tracking};
use crate::verify::{self, Caller, Job, Limits};

type Error = diagnostics::Diagnostic;

/// The least time between two calls of the closure of [`Check::interrupted_if`], which may have to wait for a lock.
const POLL: Duration = Duration::from_millis(50);

/// A check that is ready to [run](Self::run). What is not set has the command's default.
#[must_use = "a check does nothing until it is run"]
pub struct Check<'a> {
    model: &'a Model,
    request: Request,
    /// Of the first setting that was refused.
    error: Option<Error>,
    watcher: Watcher<'a>,
}

type OnRound<'a> = Box<dyn FnMut(&Round) -> ControlFlow<()> + Send + 'a>;

#[derive(Default)]
struct Watcher<'a> {
    on_round: Option<OnRound<'a>>,
    stop: Stop,
    interrupted_if: Option<Box<dyn FnMut() -> bool + Send + 'a>>,
    /// When that was last called, and whether it has returned true.
    polled: Option<Instant>,
    is_interrupted: bool,
    /// Whether `on_round` has asked to stop, or a closure has panicked.
    has_broken: bool,
    /// That panic, which is held back until the workers have stopped.
    panic: Option<Box<dyn Any + Send>>,
}

/// The names that [`Check::without`] takes.
pub fn tactics() -> impl Iterator<Item = &'static str> {
    TACTICS.iter().map(|tactic| tactic.name)
}

impl<'a> Check<'a> {
    pub(super) fn new(model: &'a Model, request: Request) -> Self {
        Self { model, request, error: None, watcher: Watcher::default() }
    }

    fn set(mut self, change: impl FnOnce(&mut Request)) -> Self {
        change(&mut self.request);
        self
    }

    /// If there is no `value`, the error is kept for [`Self::run`].
    fn try_set<T>(self, value: Result<T, Error>, change: impl FnOnce(&mut Request, T)) -> Self {
        match value {
            Ok(value) => self.set(|request| change(request, value)),
            Err(error) => Self { error: self.error.or(Some(error)), ..self },
        }
    }

    /// Adds a property, written as for `--prop`.
    pub fn property(self, property: &str) -> Self {
        self.set(|request| request.properties.push(property.to_owned()))
    }

    /// Adds the properties of a file. Their outcomes come before those of [`Self::property`].
    pub fn properties_file(self, file: impl Into<PathBuf>) -> Self {
        let file = file.into();
        let error = Error::plain(format!("{} is no properties file", file.display())).hint(FileKind::HINT);
        let file = (FileKind::of(&file) == Some(FileKind::Properties)).then_some(file);
        self.try_set(file.ok_or(error), |request, file| request.files.push(file))
    }

    /// Checks just the property with this name, as `--property` does. It may be repeated.
    pub fn only(self, name: &str) -> Self {
        self.set(|request| request.names.push(name.to_owned()))
    }

    /// Gives a constant each of the `values` in turn, in place of any value that it had. With several sweeps, the last
    /// varies fastest. A C program is read from its files again for each setting.
    pub fn sweep(self, name: &str, values: impl IntoIterator<Item: ToString>) -> Self {
        let values = values.into_iter().map(|value| value.to_string()).collect();
        self.try_set(Constants::listed(name, values), |request, constant| {
            request.constants.retain(|other| other.names().all(|other| other != name));
            request.constants.push(constant);
        })
    }

    /// Stops when `upper - lower <= epsilon * upper`. The default is `1e-6`.
    pub fn epsilon(self, epsilon: f64) -> Self {
        let is_valid = (0.0..f64::INFINITY).contains(&epsilon);
        let epsilon =
            is_valid.then_some(epsilon).ok_or(Error::plain("epsilon must be a number that is at least 0"));
        self.try_set(epsilon, |request, epsilon| request.epsilon = epsilon)
    }

    /// Whether to stop when `upper - lower <= epsilon` instead.
    pub fn absolute(self, absolute: bool) -> Self {
        self.set(|request| request.absolute = absolute)
    }

    /// Whether to look for the value as a fraction too, for [`Outcome::exact`].
    pub fn exact(self, exact: bool) -> Self {
        self.set(|request| request.exact = exact)
    }

    /// Finds up to `count` of the likeliest [runs](Outcome::runs) of a C program, as `--explain` does. The most is 100.
    pub fn explain(self, count: usize) -> Self {
        let error = Error::plain(format!("explain takes at most {MOST_RUNS} runs"));
        let count = (count <= usize::from(MOST_RUNS)).then_some(count).ok_or(error);
        self.try_set(count, |request, count| request.wanted.runs = Some(count).filter(|&count| count > 0))
    }

    /// Stops after this long, with the bounds reached. All the properties and settings share the time. A step that
    /// cannot be interrupted is finished first.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.set(|request| request.timeout = Some(timeout))
    }

    /// Stops when the resident memory of the process has grown by about this much, with the bounds reached.
    pub fn memory_limit(self, mebibytes: u64) -> Self {
        self.set(|request| request.memory_limit = Some(mebibytes))
    }

    /// Refines at most so many times for each property.
    pub fn max_refinements(self, most: usize) -> Self {
        self.set(|request| request.max_refinements = Some(most))
    }

    /// Leaves deeper recursion unmodelled. The default is 64.
    pub fn max_depth(self, depth: usize) -> Self {
        self.set(|request| request.refinement.max_depth = depth)
    }

    /// Stops when `stop` is requested, with the bounds reached.
    pub fn stop_on(mut self, stop: &Stop) -> Self {
        self.watcher.stop = stop.clone();
        self
    }

    /// Stops once `has_signal` returns true, with the bounds reached. It is called on the thread that runs the check,
    /// about 20 times a second, which suits an interpreter that handles signals there.
    ///
    /// A terminal sends Ctrl-C to the preprocessor too, so after an interruption no error of the work is reported.
    pub fn interrupted_if(mut self, has_signal: impl FnMut() -> bool + Send + 'a) -> Self {
        self.watcher.interrupted_if = Some(Box::new(has_signal));
        self
    }

    /// Works on so many settings or properties at once. The default is 1.
    pub fn jobs(self, jobs: usize) -> Self {
        self.set(|request| request.jobs = NonZeroUsize::new(jobs).unwrap_or(NonZeroUsize::MIN))
    }

    /// Uses so many threads for each setting of a model. The default, 0, shares the cores among the jobs.
    pub fn threads(self, threads: usize) -> Self {
        self.set(|request| request.threads = NonZeroUsize::new(threads))
    }

    /// Computes the bounds with this engine.
    pub fn engine(self, engine: Engine) -> Self {
        self.set(|request| request.engine = engine)
    }

    /// How to split a pivot, by a name that `--split` takes.
    pub fn split(self, name: &str) -> Self {
        self.try_set(heuristic(SPLITTERS, name), |request, it| request.refinement.heuristics.splitter = it)
    }

    /// Which pivots to split, by a name that `--pivots` takes.
    pub fn pivots(self, name: &str) -> Self {
        self.try_set(heuristic(SELECTORS, name), |request, it| {
            request.refinement.heuristics.selector = Arc::new(it)
        })
    }

    /// Ranks the pivots by `priority`, in place of [`Self::pivots`].
    ///
    /// Those of the highest priority are split. If that gives no new predicate the next ones are, and so on. A ranking
    /// bears on how soon the bounds meet, and cannot make them wrong.
    pub fn select_pivots(self, priority: impl Fn(&Pivot) -> f64 + Send + Sync + 'static) -> Self {
        self.set(|request| request.refinement.heuristics.selector = Arc::new(Ranking(priority)))
    }

    /// How far new predicates spread, by a name that `--spread` takes.
    pub fn spread(self, name: &str) -> Self {
        self.try_set(heuristic(SPREADS, name), |request, it| request.refinement.heuristics.spread = it)
    }

    /// How precisely to abstract an edge, by a name that `--abstraction` takes.
    pub fn abstraction(self, name: &str) -> Self {
        self.try_set(heuristic(APPROXIMATIONS, name), |request, it| {
            request.refinement.heuristics.approximation = it
        })
    }

    /// Which variables keep their values beside predicates: `auto`, `off`, or names with commas between.
    pub fn track_values(self, which: &str) -> Self {
        self.try_set(tracking(which).map_err(Error::plain), |request, it| request.refinement.tracking = it)
    }

    /// Starts with this predicate over integer variables. It may be repeated.
    pub fn predicate(self, expression: &str) -> Self {
        self.set(|request| request.predicates.push(expression.to_owned()))
    }

    /// Turns off one of the [`tactics`]. It may be repeated.
    pub fn without(self, tactic: &str) -> Self {
        let found =
            tactics().find(|&name| name == tactic).ok_or_else(|| unknown("tactic", tactic, tactics()));
        self.try_set(found, |request, name| request.refinement.without.push(name))
    }

    /// Calls `watcher` after each round, on the thread that runs the check. The check waits for it, and stops at a
    /// `Break`.
    pub fn on_round(mut self, watcher: impl FnMut(&Round) -> ControlFlow<()> + Send + 'a) -> Self {
        self.watcher.on_round = Some(Box::new(watcher));
        self
    }

    /// Checks one property under one setting, until it is answered or the check is stopped.
    ///
    /// # Errors
    ///
    /// If the property, the input or a setting is at fault, or if there would be several outcomes. A check that stops
    /// early is not an error.
    ///
    /// # Panics
    ///
    /// If a closure that was given to it does.
    pub fn run(self) -> Result<Outcome, Diagnostic> {
        self.outcomes(1).map(|mut outcomes| outcomes.remove(0)).map_err(Diagnostic)
    }

    /// Like [`Self::run`], with an outcome for each property, and within that for each setting.
    pub fn run_all(self) -> Result<Vec<Outcome>, Diagnostic> {
        self.outcomes(usize::MAX).map_err(Diagnostic)
    }

    fn outcomes(self, most: usize) -> Result<Vec<Outcome>, Error> {
        let Self { model, request, error, mut watcher } = self;
        error.map_or(Ok(()), Err)?;
        let (mut limits, job) = (Limits::new(&request)?, Job::new(request, model.backend.clone())?);
        if job.results() > most {
            return Err(
                Error::plain(format!("this check has {} outcomes", job.results())).hint("use `run_all`")
            );
        }
        let findings = verify::run(job, &mut limits, &mut watcher);
        if let Some(payload) = watcher.panic {
            panic::resume_unwind(payload);
        }
        findings.map(|findings| (0..findings.answers.len()).map(|row| Outcome::new(&findings, row)).collect())
    }
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Check").field("properties", &self.request.properties).finish_non_exhaustive()
    }
}

impl Caller for Watcher<'_> {
    fn wants_stop(&mut self) -> bool {
        let is_due = self.polled.is_none_or(|polled| polled.elapsed() >= POLL);
        let is_interrupted = if is_due { self.is_interrupted() } else { self.is_interrupted };
        is_interrupted || self.has_broken || self.stop.0.is_raised()
    }

    fn is_interrupted(&mut self) -> bool {
        let is_stopping = self.is_interrupted || self.has_broken;
        if let Some(has_signal) = self.interrupted_if.as_mut().filter(|_| !is_stopping) {
            match panic::catch_unwind(AssertUnwindSafe(has_signal)) {
                Ok(has_signal) => self.is_interrupted = has_signal,
                Err(payload) => (self.has_broken, self.panic) = (true, Some(payload)),
            }
            self.polled = Some(Instant::now());
        }
        self.is_interrupted
    }

    fn on_round(&mut self, answer: &Answer) {
        let Some(on_round) = self.on_round.as_mut().filter(|_| !self.has_broken) else { return };
        let round = Round::new(answer.rounds.len() - 1, answer);
        let flow = panic::catch_unwind(AssertUnwindSafe(|| on_round(&round)));
        self.has_broken = !matches!(flow, Ok(ControlFlow::Continue(())));
        self.panic = flow.err();
    }
}

fn heuristic<T: ?Sized>(all: &[Named<T>], name: &str) -> Result<Named<T>, Error> {
    let found = all.iter().find(|named| named.name == name);
    found.copied().ok_or_else(|| unknown("heuristic", name, all.iter().map(|named| named.name)))
}

fn unknown(kind: &str, name: &str, known: impl Iterator<Item = &'static str>) -> Error {
    Error::plain(format!("unknown {kind} `{name}`")).maybe_hint(diagnostics::did_you_mean(name, known))
}

/// A user's selector of pivots.
struct Ranking<F>(F);

impl<F: Fn(&Pivot) -> f64 + Send + Sync> Selector for Ranking<F> {
    fn priority(&self, &games::Pivot { gap, weight, distance, .. }: &games::Pivot) -> f64 {
        (self.0)(&Pivot { gap, weight, distance: distance as usize })
    }
}

impl<F> fmt::Debug for Ranking<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Ranking")
    }
}
