//! The words that the reports for CI share.

use super::summary::{Wording, quantity};
use crate::outcome::{Answer, Findings, unfinished};
use crate::request::{Request, Setting};

/// A name for a result that is the same from run to run, so that a service can follow its history.
pub(super) fn name(Answer { task, setting, .. }: &Answer) -> String {
    format!("{}{}", task.name.as_ref().unwrap_or(&task.text), with(setting))
}

/// The property, the answer and the bounds, on one line.
pub(super) fn verdict(request: &Request, findings: &Findings, answer: &Answer) -> String {
    let Wording { headline, bounds, shortfall, .. } = Wording::new(request, findings, answer);
    let (task, setting) = (&answer.task, with(&answer.setting));
    let label = task.label();
    let mut verdict = format!("{label}{}{setting}: {headline}; {} is in {bounds}", task.text, quantity(task));
    verdict.extend(answer.exact.iter().map(|exact| format!(", exactly {exact}")));
    verdict.extend(shortfall.map(|why| format!("; {why}")));
    verdict.extend(answer.unfinished.iter().map(|runs| format!("; {}", unfinished::sentence(runs))));
    verdict
}

fn with(setting: &Setting) -> String {
    setting.iter().next().map(|_| format!(" with {setting}")).unwrap_or_default()
}
