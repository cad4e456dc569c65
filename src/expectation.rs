//! `--test`: the results against the `// RESULT` comments before their properties, as PRISM reads them.

use games::{Bounds, Status};

use crate::answer::{Answer, Findings};
use crate::constants::Setting;
use crate::job::{Job, Task};
use crate::message::Message;
use crate::report::decimal;

/// PRISM's, relative to the value that is expected.
const TOLERANCE: f64 = 1e-5;

/// How the remark on a test that did not pass starts.
pub(crate) const REMARK: &str = "the RESULT is";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    Failed,
    Undecided,
    /// No comment gives a value for its constants.
    Untested,
}

/// A verdict for each row, and what there is to say of those that did not pass.
pub(crate) struct Tests {
    pub(crate) verdicts: Vec<Verdict>,
    pub(crate) remarks: Vec<Message>,
}

/// One comment.
struct Expectation<'a> {
    constants: Vec<(&'a str, &'a str)>,
    text: &'a str,
    value: Option<Expected>,
}

#[derive(Clone, Copy)]
enum Expected {
    Truth(bool),
    Number(f64),
    Error,
}

/// Refuses, before the work starts, a comment that cannot be read.
pub(crate) fn check(job: &Job) -> Result<(), Message> {
    let mut tasks = (0..job.tasks.len()).filter(|_| job.options.exchange.test);
    tasks.try_for_each(|task| expectations(job, task).map(drop))
}

pub(crate) fn test(job: &Job, findings: &Findings) -> Result<Tests, Message> {
    let mut tests = Tests { verdicts: Vec::new(), remarks: Vec::new() };
    for (index, task) in job.tasks.iter().enumerate() {
        let all = expectations(job, index)?;
        for (number, setting) in job.settings.iter().enumerate() {
            let answer = &findings.answers[job.row(index, number)];
            let found = all.iter().find(|it| it.applies_to(setting));
            let verdict =
                found.and_then(|it| it.value).map_or(Verdict::Untested, |value| value.judge(answer));
            if let Some(expectation) =
                found.filter(|_| matches!(verdict, Verdict::Failed | Verdict::Undecided))
            {
                tests.remarks.push(expectation.remark(task, answer).note(job.note_on(&[number])));
            }
            tests.verdicts.push(verdict);
        }
    }
    Ok(tests)
}

/// Those between the task with this index and the one before it.
fn expectations(job: &Job, index: usize) -> Result<Vec<Expectation<'_>>, Message> {
    let task = &job.tasks[index];
    let lines = task.text_since(index.checked_sub(1).map(|earlier| &job.tasks[earlier])).lines();
    let comments = lines.filter_map(|line| line.split_once("//")?.1.trim().strip_prefix("RESULT"));
    let read = |rest| {
        Expectation::read(rest).ok_or_else(|| {
            task.message(format!("cannot read the comment `RESULT{rest}` before this"))
                .hint("it looks like `// RESULT: 0.25` or `// RESULT (N=3,K=1): true`")
        })
    };
    comments.filter(|rest| rest.trim_start().starts_with([':', '('])).map(read).collect()
}

impl<'a> Expectation<'a> {
    /// comment = "RESULT" ["(" name "=" value {"," name "=" value} ")"] ":" result
    fn read(rest: &'a str) -> Option<Self> {
        let (constants, text) = rest.split_once(':').map(|(head, text)| (head.trim(), text.trim()))?;
        let list = if constants.is_empty() { "" } else { constants.strip_prefix('(')?.strip_suffix(')')? };
        let pair = |pair: &'a str| pair.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
        let value = match text.split_whitespace().next()? {
            "?" => None,
            word if word.starts_with("Error") => Some(Expected::Error),
            word => Some(
                word.to_lowercase()
                    .parse()
                    .map(Expected::Truth)
                    .ok()
                    .or(number(word).map(Expected::Number))?,
            ),
        };
        Some(Self { constants: list.split_terminator(',').map(pair).collect::<Option<_>>()?, text, value })
    }

    fn applies_to(&self, setting: &Setting) -> bool {
        let agree = |a: &str, b: &str| a == b || number(a).is_some_and(|a| number(b) == Some(a));
        self.constants.iter().all(|&(name, value)| setting.get(name).is_some_and(|own| agree(own, value)))
    }

    fn remark(&self, task: &Task, answer: &Answer) -> Message {
        let found = match answer.status {
            Status::Holds => "it holds".to_owned(),
            Status::Violated => "it is violated".to_owned(),
            _ => format!("the value is in {}", decimal::interval(answer.bounds, 9)),
        };
        task.message(format!("{REMARK} {}, and {found}", self.text))
    }
}

/// A decimal, `Infinity` or a fraction. PRISM marks a rounded one with `~`.
fn number(text: &str) -> Option<f64> {
    let (above, below) =
        text.trim_start_matches('~').split_once('/').unwrap_or((text.trim_start_matches('~'), "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}

impl Expected {
    fn judge(self, answer: &Answer) -> Verdict {
        let Bounds { lower, upper } = answer.bounds;
        let is_near = |value: f64| {
            let slack = if value.is_finite() { TOLERANCE * value.abs() } else { 0.0 };
            lower <= value + slack && value - slack <= upper
        };
        match (self, answer.status) {
            (Self::Truth(true), Status::Holds) | (Self::Truth(false), Status::Violated) => Verdict::Passed,
            (Self::Number(value), Status::Converged) if is_near(value) => Verdict::Passed,
            (Self::Number(value), Status::Unknown(_)) if !is_near(value) => Verdict::Failed,
            (_, Status::Unknown(_)) => Verdict::Undecided,
            _ => Verdict::Failed,
        }
    }
}

impl Tests {
    pub(crate) fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.iter().filter(|&&own| own == verdict).count()
    }

    pub(crate) fn summary(&self) -> Message {
        let others = [
            (Verdict::Failed, "failed"),
            (Verdict::Undecided, "undecided"),
            (Verdict::Untested, "with no RESULT"),
        ];
        let others =
            others.map(|(verdict, words)| (self.count(verdict), words)).into_iter().filter(|it| it.0 > 0);
        let others: String = others.map(|(count, words)| format!(", {count} {words}")).collect();
        Message::new(format!("tests: {} passed{others}", self.count(Verdict::Passed)))
    }
}
