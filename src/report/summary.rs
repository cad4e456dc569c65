//! The results for a person to read.

use anstyle::{AnsiColor, Style};
use games::{Bounds, Reason, Status};
use indicatif::HumanCount;
use models::explicit::Estimate;
use property::Optimum;

use super::{decimal, runs, table};
use crate::answer::{Answer, Findings};
use crate::job::{Job, Task};
use crate::options::Options;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

pub(super) fn render(job: &Job, findings: &Findings) -> String {
    let mut text = match &findings.answers[..] {
        [] => String::new(),
        [answer] => result(job, findings, answer),
        _ => table::render(job, findings),
    };
    for ((task, setting), answer) in job.rows().zip(&findings.answers) {
        let is_wanted = job.options.explains() || answer.status == Status::Violated;
        if let Some(explanation) = answer.explanation.as_ref().filter(|_| is_wanted) {
            let constants: String = setting.iter().map(|(name, value)| format!(", {name}={value}")).collect();
            let title = (findings.answers.len() > 1).then(|| format!("{}{constants}", task.text));
            let render = if job.options.explain.is_some() { runs::in_full } else { runs::in_brief };
            text += &render(explanation, answer.bounds, title.as_deref());
        }
    }
    if !findings.assumptions.is_empty() {
        text += &format!("\n{BOLD}Assumptions{BOLD:#}\n");
        text.extend(findings.assumptions.iter().map(|one| format!("  {}\n", super::one_line(one))));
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
    pub(super) fn new(options: &Options, findings: &Findings, answer: &Answer) -> Self {
        let digits = digits(options.epsilon);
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
            Status::Unknown(Reason::Stuck) => Some("no refinement brings the bounds closer".to_owned()),
            _ => (options.exact && answer.exact.is_none()).then(|| "no fraction was found".to_owned()),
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
    let cut_off =
        if cut_off > 0 { format!(", and {} were cut off", HumanCount(cut_off)) } else { String::new() };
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
fn result(job: &Job, findings: &Findings, answer: &Answer) -> String {
    let (options, task) = (&job.options, &job.tasks[0]);
    let Wording { headline, style, bounds, shortfall } = Wording::new(options, findings, answer);
    let value = quantity(task);
    let status = if answer.status == Status::Converged { "converged: " } else { "" };
    let name = task.name.as_ref().map(|name| format!("\"{name}\": ")).unwrap_or_default();
    let exact = answer.exact.as_ref().map(|exact| format!(", exactly {exact}")).unwrap_or_default();
    let shortfall = shortfall.map(|why| format!("; {why}")).unwrap_or_default();
    format!(
        "{BOLD}{name}{}{BOLD:#}: {style}{headline}{style:#}\n  {status}{value} is in {bounds}{exact}{shortfall}\n  {DIM}{} engine: {}, {:.2} s{DIM:#}\n",
        task.text,
        answer.engine.name(),
        effort(options, answer),
        answer.time.as_secs_f64(),
    )
}

/// What the bounds are bounds of.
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
pub(super) fn effort(options: &Options, answer: &Answer) -> String {
    let count = |n: usize, noun| format!("{} {noun}{}", HumanCount(n as u64), if n == 1 { "" } else { "s" });
    let states = count(answer.size.states, "state");
    if let Some(estimate) = answer.estimate {
        count(estimate.runs as usize, "run")
    } else if answer.refines() && options.is_for_model() {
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
