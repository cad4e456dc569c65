//! The results for a person to read.

use anstyle::{AnsiColor, Style};
use games::{Direction, Reason, Status};
use indicatif::HumanCount;

use super::decimal;
use crate::answer::{Answer, Findings};
use crate::job::{Job, Task};
use crate::options::Options;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

pub(super) fn render(job: &Job, findings: &Findings) -> String {
    let results = job.tasks.iter().zip(&findings.answers);
    let mut blocks: Vec<_> = results.map(|(task, answer)| result(&job.options, task, answer)).collect();
    if !findings.assumptions.is_empty() {
        let list: String =
            findings.assumptions.iter().map(|one| format!("  {}\n", super::one_line(one))).collect();
        blocks.push(format!("{BOLD}Assumptions{BOLD:#}\n{list}"));
    }
    blocks.join("\n")
}

/// The answer in a word or a number, then the bounds that are proved, then what they took.
fn result(options: &Options, task: &Task, answer: &Answer) -> String {
    let digits = digits(options.epsilon);
    let bounds = decimal::interval(answer.bounds, digits + 1);
    let worst = match task.query.direction {
        Direction::Minimise => "least",
        Direction::Maximise => "greatest",
    };
    let (colour, headline, detail) = match answer.status {
        Status::Converged => (
            AnsiColor::Green,
            decimal::representative(answer.bounds, digits),
            format!("converged to {bounds}"),
        ),
        Status::Holds => (AnsiColor::Green, "holds".to_owned(), format!("the {worst} value is in {bounds}")),
        Status::Violated => {
            (AnsiColor::Red, "violated".to_owned(), format!("the {worst} value is in {bounds}"))
        }
        Status::Unknown(reason) => {
            let why = match reason {
                Reason::Interrupted => "time ran out",
                Reason::RefinementLimit => "the limit on refinements was reached",
                Reason::Stuck => "no refinement brings the bounds closer",
            };
            (AnsiColor::Yellow, "unknown".to_owned(), format!("the {worst} value is in {bounds}; {why}"))
        }
    };
    let style = colour.on_default().bold();
    let name = task.name.as_ref().map(|name| format!("\"{name}\": ")).unwrap_or_default();
    let exact = answer.exact.as_ref().map(|exact| format!(", exactly {exact}")).unwrap_or_default();
    format!(
        "{BOLD}{name}{}{BOLD:#}: {style}{headline}{style:#}\n  {detail}{exact}\n  {DIM}{} engine: {}, {:.2} s{DIM:#}\n",
        task.text,
        options.engine_name(),
        effort(options, answer),
        answer.time.as_secs_f64(),
    )
}

/// The significant digits that a relative error of `epsilon` leaves, and at least those of the default.
fn digits(epsilon: f64) -> usize {
    (-epsilon.log10()).round().clamp(6.0, 16.0) as usize + 1
}

/// The rounds so far, and the size of the last.
pub(super) fn effort(options: &Options, answer: &Answer) -> String {
    let count = |n: usize, noun| format!("{} {noun}{}", HumanCount(n as u64), if n == 1 { "" } else { "s" });
    let states = count(answer.size.states, "state");
    if options.refines() {
        format!(
            "{}, {states}, {}",
            count(answer.rounds.len(), "round"),
            count(answer.size.predicates, "predicate")
        )
    } else {
        states
    }
}
