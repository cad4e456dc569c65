//! What a check tells its caller. These are copies, so that the inner crates stay free to change.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use diagnostics::Place;
use games::Bounds;

use crate::format::decimal;
use crate::outcome::{Answer, Findings, Limit, explanation, unfinished};
use crate::report::{chart, plot};
use crate::request::Engine;

/// How the check of one property, under one setting of the constants, ended.
///
/// Whatever the status, the value lies in `lower..=upper`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The `"name":` before the property.
    pub name: Option<String>,
    /// The property, on one line.
    pub property: String,
    /// The name and the value of each constant that is set.
    pub constants: Vec<(String, String)>,
    /// The answer.
    pub status: Status,
    /// Why the status is [`Status::Unknown`], if it is.
    pub reason: Option<Reason>,
    /// At most the value. For a threshold, the value is that of the worst adversary.
    pub lower: f64,
    /// At least the value. It may be infinite.
    pub upper: f64,
    /// The value, as in `19/100` or `inf`, if it was [asked for](crate::Check::exact) and found.
    pub exact: Option<String>,
    /// Why the bounds are wide, or the result may not mean what was intended.
    pub warnings: Vec<Diagnostic>,
    /// What the result rests on, such as the functions that have no body.
    pub assumptions: Vec<Diagnostic>,
    /// What the filters of a model list.
    pub notes: Vec<Diagnostic>,
    /// The engine that gave the bounds.
    pub engine: Engine,
    /// The rounds of [`Engine::Game`].
    pub rounds: Vec<Round>,
    /// The bounds round by round, as the SVG document that `--report` shows, if there are several rounds.
    pub chart: Option<String>,
    /// How many states the last game or model had.
    pub states: usize,
    /// The time taken. That for the first property includes the work that all share.
    pub time: Duration,
    /// The likeliest runs under the worst adversary, if they were [asked for](crate::Check::explain).
    pub runs: Vec<Run>,
    /// The ways in which runs fail to end, for a short form, or miss the target, for an infinite reward.
    pub unfinished: Vec<Unfinished>,
    /// If the runs that crash, are killed or hang keep a threshold from holding, the bounds that count them.
    pub with_unfinished: Option<RangeInclusive<f64>>,
    /// The undefined behaviour that keeps the bounds apart, and was neither found nor ruled out.
    pub open_checks: Vec<Diagnostic>,
    /// If there are open checks, the bounds that hold if none of them fails.
    pub without_checks: Option<RangeInclusive<f64>>,
}

/// The answer to a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// There is no threshold, and the bounds are as close as was asked.
    Converged,
    /// The threshold holds under every adversary.
    Holds,
    /// Some adversary violates the threshold.
    Violated,
    /// The check was stopped, or could bring the bounds no closer.
    Unknown,
}

/// Why a property has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Time ran out.
    Time,
    /// The memory limit was reached, or free memory ran low.
    Memory,
    /// The limit on refinements was reached.
    Refinements,
    /// The caller stopped the check.
    Stopped,
    /// The engine could bring the bounds no closer.
    Stuck,
}

/// A run of a C program, by the choices on which the property may depend.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The probability of the run, which is 0 if it is below the least double.
    pub probability: f64,
    /// What it earns.
    pub reward: f64,
    /// Its choices, in order.
    pub steps: Vec<Step>,
    /// If it never ends, how many of the last steps can repeat for ever.
    pub repeats: Option<usize>,
}

/// One choice of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The file in which it is made.
    pub file: String,
    /// The line there, counted from 1.
    pub line: u32,
    /// Whether chance makes it, and not the adversary.
    pub by_chance: bool,
    /// What is chosen, such as `coin(0.1)`.
    pub choice: String,
    /// How it comes out, such as `true`.
    pub outcome: String,
}

/// The runs that stop in one way at one place, or that go on for ever.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unfinished {
    /// `error`, `abort`, `killed`, `noreturn`, `blocked`, `hang` or `end`, as in the JSON.
    pub kind: &'static str,
    /// The file and the line, if there is one.
    pub location: Option<(String, u32)>,
    /// Bounds on the probability of these runs.
    pub probability: RangeInclusive<f64>,
}

/// One abstraction, built and solved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Round {
    /// Counted from 1, for each attempt at each property.
    pub number: usize,
    /// The best lower bound so far.
    pub lower: f64,
    /// The best upper bound so far.
    pub upper: f64,
    /// How many states the abstraction has.
    pub states: usize,
    /// How many predicates it has.
    pub predicates: usize,
}

/// A place in the game where the abstraction chooses differently for the two bounds, and so may be refined.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pivot {
    /// Its upper bound less its lower bound. It may be infinite.
    pub gap: f64,
    /// An estimate of the probability that a play gets here.
    pub weight: f64,
    /// The fewest edges of the game from the start to here.
    pub distance: usize,
}

/// An error, a warning or an assumption. Its wording may change between versions.
#[derive(Clone, Debug)]
pub struct Diagnostic(pub(super) diagnostics::Diagnostic);

impl Diagnostic {
    /// The cause, with no place, note or hint. `Display` gives all of them.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file and the line, counted from 1, that it is about, if there is one.
    pub fn location(&self) -> Option<(&Path, u32)> {
        self.0.line().map(|(file, line)| (Path::new(file), line))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.in_full())
    }
}

impl std::error::Error for Diagnostic {}

impl Outcome {
    /// The bounds in decimal, as in `[0.18999999, 0.19000001]`. They are rounded outwards, which `{}` would not do.
    pub fn interval(&self) -> String {
        const DIGITS: usize = 8;
        decimal::interval(Bounds { lower: self.lower, upper: self.upper }, DIGITS)
    }

    pub(super) fn new(findings: &Findings, row: usize) -> Self {
        let (answer, remarks) = (&findings.answers[row], findings.remarks_on(row));
        let (status, reason) = match answer.status {
            games::Status::Converged => (Status::Converged, None),
            games::Status::Holds => (Status::Holds, None),
            games::Status::Violated => (Status::Violated, None),
            games::Status::Unknown(reason) => (Status::Unknown, Some(Reason::new(reason, findings.limit))),
        };
        Self {
            name: answer.task.name.clone(),
            property: answer.task.text.clone(),
            constants: answer.setting.iter().map(|(name, value)| (name.into(), value.into())).collect(),
            status,
            reason,
            lower: answer.bounds.lower,
            upper: answer.bounds.upper,
            exact: answer.exact.clone(),
            warnings: remarks.warnings.into_iter().map(Diagnostic).collect(),
            assumptions: remarks.assumptions.into_iter().map(Diagnostic).collect(),
            notes: remarks.notes.into_iter().map(Diagnostic).collect(),
            engine: answer.engine.expect("the library does not simulate"),
            rounds: (0..answer.refinement_rounds().len()).map(|index| Round::new(index, answer)).collect(),
            chart: (answer.refinement_rounds().len() > 1).then(|| chart::render(&[plot::rounds(answer)])),
            states: answer.size.states,
            time: answer.time,
            runs: answer.explanation.iter().flat_map(|it| &it.runs).map(Run::new).collect(),
            unfinished: answer.unfinished.iter().map(Unfinished::new).collect(),
            with_unfinished: answer.with_unfinished.map(range),
            open_checks: answer.open.iter().flat_map(|open| &open.checks).cloned().map(Diagnostic).collect(),
            without_checks: answer.open.as_ref().map(|open| range(open.bounds)),
        }
    }
}

fn range(Bounds { lower, upper }: Bounds) -> RangeInclusive<f64> {
    lower..=upper
}

impl Reason {
    fn new(reason: games::Reason, limit: Option<Limit>) -> Self {
        match (reason, limit) {
            (games::Reason::RefinementLimit, _) => Self::Refinements,
            (games::Reason::Stuck, _) => Self::Stuck,
            (games::Reason::Interrupted, Some(Limit::Time)) => Self::Time,
            (games::Reason::Interrupted, Some(Limit::Memory | Limit::FreeMemory)) => Self::Memory,
            (games::Reason::Interrupted, Some(Limit::Stop) | None) => Self::Stopped,
        }
    }
}

impl Round {
    pub(super) fn new(index: usize, answer: &Answer) -> Self {
        let games::Round { bounds: Bounds { lower, upper }, size, .. } = answer.rounds[index];
        Self { number: index + 1, lower, upper, states: size.states, predicates: size.predicates }
    }
}

impl Run {
    fn new(run: &abstraction::Run) -> Self {
        let steps = explanation::steps(run).map(|pick| Step {
            file: pick.step.file.clone(),
            line: pick.step.line,
            by_chance: explanation::is_drawn(pick),
            choice: explanation::subject(pick),
            outcome: explanation::outcome(pick),
        });
        let repeats = explanation::repeated_steps(run);
        Self { probability: run.log_probability.exp(), reward: run.reward, steps: steps.collect(), repeats }
    }
}

impl Unfinished {
    fn new(runs: &abstraction::Unfinished) -> Self {
        let location = runs.place.as_ref().and_then(Place::line).map(|(file, line)| (file.to_owned(), line));
        Self { kind: unfinished::words(runs.kind).0, location, probability: range(runs.probability) }
    }
}
