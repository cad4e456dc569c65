//! The results for a person to read.

use anstyle::{AnsiColor, Style};
use games::{Bounds, Reason, Status};
use indicatif::HumanCount;
use models::explicit::Estimate;
use property::Optimum;

use super::{runs, table};
use crate::format::decimal;
use crate::outcome::Task;
use crate::outcome::{Answer, Findings};
use crate::request::Request;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

pub(crate) fn render(request: &Request, findings: &Findings) -> String {
    let mut text = match &findings.answers[..] {
        [] => String::new(),
        [answer] => result(request, findings, answer),
        _ => table::render(request, findings),
    };
    for answer @ Answer { task, setting, .. } in &findings.answers {
        let is_wanted = request.wanted.explains() || answer.status == Status::Violated;
        if let Some(explanation) = answer.explanation.as_ref().filter(|_| is_wanted) {
            let constants: String = setting.iter().map(|(name, value)| format!(", {name}={value}")).collect();
            let title = (findings.answers.len() > 1).then(|| format!("{}{constants}", task.text));
            let render = if request.wanted.runs.is_some() { runs::in_full } else { runs::in_brief };
            text += &render(explanation, answer.bounds, title.as_deref());
        }
    }
    let assumptions = findings.all_remarks().assumptions;
    if !assumptions.is_empty() {
        text += &format!("\n{BOLD}Assumptions{BOLD:#}\n");
        for assumption in assumptions {
            text += &format!("  {}\n", assumption.one_line());
            text.extend(assumption.notes.iter().map(|note| format!("    {note}\n")));
        }
    }
    text
}

/// The parts of an answer, in words.
pub(super) struct Wording {
    /// The answer in a word or a number.
    pub(super) headline: String,
    pub(super) style: Style,
    pub(super) bounds: String,
    /// Why the work ended short of what was asked.
    pub(super) shortfall: Option<String>,
}

impl Wording {
    pub(super) fn new(request: &Request, findings: &Findings, answer: &Answer) -> Self {
        let digits = digits(request.epsilon);
        let (colour, headline) = match answer.status {
            Status::Converged => (AnsiColor::Green, decimal::representative(answer.bounds, digits)),
            Status::Holds => (AnsiColor::Green, "holds".to_owned()),
            Status::Violated => (AnsiColor::Red, "violated".to_owned()),
            _ if let Some(estimate) = answer.estimate => {
                (AnsiColor::Yellow, format!("about {}, not proved", rough(estimate.mean)))
            }
            Status::Unknown(_) => (AnsiColor::Yellow, "unknown".to_owned()),
        };
        let shortfall = match answer.status {
            _ if let Some(estimate) = answer.estimate => Some(suggestion(estimate)),
            Status::Unknown(_) if let Some(bounds) = answer.with_unfinished => Some(format!(
                "with the runs that crash, are killed or hang it is in {}",
                decimal::interval(bounds, digits + 1)
            )),
            Status::Unknown(Reason::Interrupted) => findings.limit.map(|limit| limit.to_string()),
            Status::Unknown(Reason::RefinementLimit) => {
                Some("the limit on refinements was reached".to_owned())
            }
            Status::Unknown(Reason::Stuck) if !answer.refines() => {
                Some("the bounds come no closer".to_owned())
            }
            Status::Unknown(Reason::Stuck) => {
                Some("no refinement is likely to bring the bounds closer".to_owned())
            }
            _ => (request.exact && answer.exact.is_none()).then(|| "no fraction was found".to_owned()),
        };
        let open = answer.open.as_ref().map(|open| {
            format!(
                "undefined behaviour is not ruled out, and without it the bounds are {}",
                decimal::interval(open.bounds, digits + 1)
            )
        });
        let shortfall = shortfall.into_iter().chain(open).reduce(|why, more| format!("{why}; {more}"));
        let bounds = decimal::interval(answer.bounds, digits + 1);
        Self { headline, style: colour.on_default().bold(), bounds, shortfall }
    }
}

fn suggestion(Estimate { interval: [low, high], cut_off, .. }: Estimate) -> String {
    let cut_off = if cut_off > 0 {
        format!(", and {} were cut off or had no value", HumanCount(cut_off))
    } else {
        String::new()
    };
    format!(
        "random runs suggest {} to {} with {}% confidence{cut_off}",
        rough(low),
        rough(high),
        100.0 * Estimate::CONFIDENCE
    )
}

fn rough(number: f64) -> String {
    decimal::representative(Bounds { lower: number, upper: number }, 4)
}

/// A lone result: the answer, then the bounds that are proved, then what they took.
fn result(request: &Request, findings: &Findings, answer: &Answer) -> String {
    let task = &answer.task;
    let Wording { headline, style, bounds, shortfall } = Wording::new(request, findings, answer);
    let value = quantity(task);
    let status = if answer.status == Status::Converged { "converged: " } else { "" };
    let name = task.label();
    let exact = answer.exact.as_ref().map(|exact| format!(", exactly {exact}")).unwrap_or_default();
    let shortfall = shortfall.map(|why| format!("; {why}")).unwrap_or_default();
    format!(
        "{BOLD}{name}{}{BOLD:#}: {style}{headline}{style:#}\n  {status}{value} is in {bounds}{exact}{shortfall}\n  {DIM}{} engine: {}, {:.2} s{DIM:#}\n",
        task.text,
        answer.engine_name(),
        effort(request, answer),
        answer.time.as_secs_f64(),
    )
}

/// Which value the bounds enclose.
pub(super) fn quantity(task: &Task) -> &'static str {
    match task.threshold {
        None => "the value",
        Some((Optimum::Min, _)) => "the least value",
        Some((Optimum::Max, _)) => "the greatest value",
    }
}

/// The significant digits that a relative error of `epsilon` leaves, and at least those of the default.
fn digits(epsilon: f64) -> usize {
    (-epsilon.log10()).round().clamp(6.0, 16.0) as usize + 1
}

/// The rounds so far, and the size of the last.
pub(crate) fn effort(request: &Request, answer: &Answer) -> String {
    let count = |n: usize, noun| format!("{} {noun}{}", HumanCount(n as u64), if n == 1 { "" } else { "s" });
    let states = count(answer.size.states, "state");
    if let Some(estimate) = answer.estimate {
        count(estimate.runs as usize, "run")
    } else if answer.refines() && request.is_for_model() {
        let concrete = answer.concrete_states.map(|it| format!(" for the model's {}", HumanCount(it as u64)));
        format!("{}, {states}{}", count(answer.rounds.len(), "round"), concrete.unwrap_or_default())
    } else if answer.refines() {
        format!(
            "{}, {states}, {}",
            count(answer.rounds.len(), "round"),
            count(answer.size.predicates, "predicate")
        )
    } else {
        states
    }
}
