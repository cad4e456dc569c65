//! The words that the reports for CI share.

use super::summary::{Wording, quantity};
use crate::answer::{Answer, Findings};
use crate::job::{Job, Task};
use crate::unfinished;

/// One result, in words.
pub(super) struct Case<'a> {
    pub(super) task: &'a Task,
    pub(super) answer: &'a Answer,
    /// The same from run to run, so that a service can follow its history.
    pub(super) name: String,
    /// The property, the answer and the bounds, on one line.
    pub(super) verdict: String,
}

pub(super) fn cases<'a>(job: &'a Job, findings: &'a Findings) -> impl Iterator<Item = Case<'a>> {
    job.rows().zip(&findings.answers).map(|((task, setting), answer)| {
        let Wording { headline, bounds, shortfall, .. } = Wording::new(&job.options, findings, answer);
        let setting = setting.iter().next().map(|_| format!(" with {setting}")).unwrap_or_default();
        let value = quantity(task);
        let label = task.name.as_ref().map(|name| format!("\"{name}\": ")).unwrap_or_default();
        let mut verdict = format!("{label}{}{setting}: {headline}; {value} is in {bounds}", task.text);
        verdict.extend(answer.exact.iter().map(|exact| format!(", exactly {exact}")));
        verdict.extend(shortfall.map(|why| format!("; {why}")));
        verdict.extend(answer.unfinished.iter().map(|runs| format!("; {}", unfinished::sentence(runs))));
        Case { task, answer, name: format!("{}{setting}", task.name.as_ref().unwrap_or(&task.text)), verdict }
    })
}
