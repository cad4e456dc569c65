//! The reports that a CI job keeps, and the words that they share.

use super::summary::{Wording, quantity};
use super::{html, junit, sarif};
use crate::answer::{Answer, Findings};
use crate::job::{Job, Task};
use crate::message::Message;
use crate::options::Options;
use crate::output;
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

/// Writes the reports that the job asks for.
pub(crate) fn findings(job: &Job, findings: &Findings) -> Result<(), Message> {
    if let Some(path) = &job.options.ci.junit {
        output::write(path, junit::findings(job, findings))?;
    }
    if let Some(path) = &job.options.ci.sarif {
        output::write(path, sarif::findings(job, findings))?;
    }
    if let Some(path) = &job.options.report {
        output::write(path, html::findings(job, findings))?;
    }
    Ok(())
}

/// Writes reports of bad input, so that those of an earlier run cannot pass for this one's.
pub(crate) fn error(options: &Options, error: &Message) {
    let junit = options.ci.junit.as_ref().map(|path| output::write(path, junit::error(options, error)));
    let sarif = options.ci.sarif.as_ref().map(|path| output::write(path, sarif::error(options, error)));
    let page = options.report.as_ref().map(|path| output::write(path, html::error(options, error)));
    [junit, sarif, page]
        .into_iter()
        .flatten()
        .filter_map(Result::err)
        .for_each(|failure| super::error(&failure));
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
