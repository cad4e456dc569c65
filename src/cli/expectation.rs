//! `--test`: the results against the `// RESULT` comments before their properties, as PRISM reads them.

use games::{Bounds, Status};

use crate::format::decimal;
use crate::outcome::Task;
use crate::outcome::{Answer, Findings};
use crate::request::Setting;
use crate::verify::Job;
use diagnostics::Diagnostic;

/// The relative error that PRISM allows in a test.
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
    pub(crate) remarks: Vec<Diagnostic>,
}

/// One comment.
struct Expectation {
    constants: Vec<(String, String)>,
    text: String,
    value: Option<Expected>,
}

#[derive(Clone, Copy)]
enum Expected {
    Truth(bool),
    Number(f64),
    Error,
}

pub(crate) struct Expectations {
    /// The comments before each property of a job.
    comments: Vec<Vec<Expectation>>,
    /// The verdicts on the properties that were taken out of it.
    refused: Vec<Verdict>,
}

impl Expectations {
    pub(crate) fn read(job: &Job) -> Result<Self, Diagnostic> {
        let comments = job.tasks().map(|(earlier, task)| expectations(task, earlier));
        Ok(Self { comments: comments.collect::<Result<_, _>>()?, refused: Vec::new() })
    }

    /// The `job` without the properties that are refused, as their comments expect. An error ends a job, so each
    /// property that expects one is first tried in a job of its own.
    pub(crate) fn without_refused(&mut self, job: &Job, mut is_refused: impl FnMut(Job) -> bool) -> Job {
        let mut is_kept = Vec::new();
        for (place, all) in self.comments.iter().enumerate() {
            let verdict = |setting| match all.iter().find(|it| it.applies_to(setting)).and_then(|it| it.value)
            {
                Some(Expected::Error) => Verdict::Passed,
                Some(_) => Verdict::Undecided,
                None => Verdict::Untested,
            };
            let verdicts: Vec<_> = job.sweep().iter().map(verdict).collect();
            let passes = verdicts.contains(&Verdict::Passed) && is_refused(job.part(|other| other == place));
            self.refused.extend(verdicts.into_iter().filter(|_| passes));
            is_kept.push(!passes);
        }
        let mut flags = is_kept.iter();
        self.comments.retain(|_| flags.next() == Some(&true));
        job.part(|place| is_kept[place])
    }

    pub(crate) fn test(&self, findings: &Findings) -> Tests {
        let mut tests = Tests { verdicts: self.refused.clone(), remarks: Vec::new() };
        for (all, answers) in self.comments.iter().zip(findings.by_property()) {
            for (setting, answer) in answers.iter().enumerate() {
                let found = all.iter().find(|it| it.applies_to(&answer.setting));
                let verdict =
                    found.and_then(|it| it.value).map_or(Verdict::Untested, |value| value.judge(answer));
                let missed = found.filter(|_| matches!(verdict, Verdict::Failed | Verdict::Undecided));
                tests.remarks.extend(
                    missed.map(|it| it.remark(answer).maybe_note(findings.sweep.note_on(&[setting]))),
                );
                tests.verdicts.push(verdict);
            }
        }
        tests
    }
}

/// The comments between a task and the one before it.
fn expectations(task: &Task, earlier: Option<&Task>) -> Result<Vec<Expectation>, Diagnostic> {
    let lines = task.text_since(earlier).lines();
    let comments = lines.filter_map(|line| line.split_once("//")?.1.trim().strip_prefix("RESULT"));
    let read = |rest| {
        Expectation::read(rest).ok_or_else(|| {
            task.message(format!("cannot read the comment `RESULT{rest}` before this"))
                .hint("it looks like `// RESULT: 0.25` or `// RESULT (N=3,K=1): true`")
        })
    };
    comments.filter(|rest| rest.trim_start().starts_with([':', '('])).map(read).collect()
}

impl Expectation {
    /// comment = "RESULT" ["(" name "=" value {"," name "=" value} ")"] ":" result
    fn read(rest: &str) -> Option<Self> {
        let (constants, text) = rest.split_once(':').map(|(head, text)| (head.trim(), text.trim()))?;
        let list = if constants.is_empty() { "" } else { constants.strip_prefix('(')?.strip_suffix(')')? };
        let pair =
            |pair: &str| pair.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into()));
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
        Some(Self {
            constants: list.split_terminator(',').map(pair).collect::<Option<_>>()?,
            text: text.to_owned(),
            value,
        })
    }

    fn applies_to(&self, setting: &Setting) -> bool {
        let agree = |a: &str, b: &str| a == b || number(a).is_some_and(|a| number(b) == Some(a));
        self.constants.iter().all(|(name, value)| setting.get(name).is_some_and(|own| agree(own, value)))
    }

    fn remark(&self, answer: &Answer) -> Diagnostic {
        let found = match answer.status {
            Status::Holds => "it holds".to_owned(),
            Status::Violated => "it is violated".to_owned(),
            _ => format!("the value is in {}", decimal::interval(answer.bounds, 9)),
        };
        answer.task.message(format!("{REMARK} {}, and {found}", self.text))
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

    pub(crate) fn summary(&self) -> Diagnostic {
        let others = [
            (Verdict::Failed, "failed"),
            (Verdict::Undecided, "undecided"),
            (Verdict::Untested, "with no RESULT"),
        ];
        let others =
            others.map(|(verdict, words)| (self.count(verdict), words)).into_iter().filter(|it| it.0 > 0);
        let others: String = others.map(|(count, words)| format!(", {count} {words}")).collect();
        Diagnostic::plain(format!("tests: {} passed{others}", self.count(Verdict::Passed)))
    }
}
