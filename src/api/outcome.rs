//! What a check tells its caller. These are copies, so that the inner crates stay free to change.

use std::fmt;
use std::path::Path;

use abstraction::OpenChecks;
use games::Bounds;

use crate::message::Message;
use crate::unfinished::open_checks;
use crate::worker::Event;

/// How a check ended. Whatever the status, the value lies in `lower..=upper`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer.
    pub status: Status,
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
    open: Option<OpenChecks>,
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

/// One abstraction, built and solved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Round {
    /// Counted from 1.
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
pub struct Diagnostic(pub(super) Message);

impl Diagnostic {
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
    pub(super) fn new(Bounds { lower, upper }: Bounds) -> Self {
        Self {
            status: Status::Unknown,
            lower,
            upper,
            exact: None,
            warnings: vec![],
            assumptions: vec![],
            open: None,
        }
    }

    pub(super) fn note(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => _ = entry(&mut self.warnings, warning),
            Event::Cause { warning, cause } => entry(&mut self.warnings, warning).notes.push(cause),
            Event::Assumption(assumption) => _ = entry(&mut self.assumptions, assumption),
            Event::Open(_, open) => self.open = open,
            Event::Answered { status, bounds, exact, .. } => {
                self.warnings.extend(self.open.iter().flat_map(open_checks).map(Diagnostic));
                (self.lower, self.upper, self.exact) = (bounds.lower, bounds.upper, exact);
                self.status = match status {
                    games::Status::Converged => Status::Converged,
                    games::Status::Holds => Status::Holds,
                    games::Status::Violated => Status::Violated,
                    games::Status::Unknown(_) => Status::Unknown,
                };
            }
            _ => {}
        }
    }
}

/// The message in `list` that says the same at the same place. It is added if there is none.
fn entry(list: &mut Vec<Diagnostic>, message: Message) -> &mut Message {
    let found = list.iter().position(|it| it.0.text == message.text && it.0.location == message.location);
    let index = found.unwrap_or(list.len());
    list.extend(found.is_none().then_some(Diagnostic(message)));
    &mut list[index].0
}

impl Round {
    pub(super) fn new(number: usize, &games::Round { bounds, size, .. }: &games::Round) -> Self {
        Self {
            number,
            lower: bounds.lower,
            upper: bounds.upper,
            states: size.states,
            predicates: size.predicates,
        }
    }
}
