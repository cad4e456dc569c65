//! The files that a job asks for.

use super::{csv, html, junit, sarif, sweep};
use crate::answer::Findings;
use crate::job::Job;
use crate::message::Message;
use crate::options::{FileKind, Notation, Options, companions};
use crate::output::Outputs;

/// Writes the reports and the exports, and returns the warnings.
pub(crate) fn findings(job: &Job, findings: &Findings, outputs: &mut Outputs) -> Vec<Message> {
    let Options { ci, report, experiment, .. } = &job.options;
    if let Some(path) = &ci.junit {
        outputs.write(path, junit::findings(job, findings));
    }
    if let Some(path) = &ci.sarif {
        outputs.write(path, sarif::findings(job, findings));
    }
    if let Some(path) = report {
        outputs.write(path, html::findings(job, findings));
    }
    if let Some(path) = &experiment.csv {
        outputs.write(path, csv::render(job, findings));
    }
    if let Some(path) = &experiment.plot {
        outputs.write(path, sweep::plot(job, findings));
    }
    exports(job, findings, outputs)
}

/// Writes the reports of bad input.
pub(crate) fn error(options: &Options, error: &Message, outputs: &mut Outputs) {
    if let Some(path) = &options.ci.junit {
        outputs.write(path, junit::error(options, error));
    }
    if let Some(path) = &options.ci.sarif {
        outputs.write(path, sarif::error(options, error));
    }
    if let Some(path) = &options.report {
        outputs.write(path, html::error(options, error));
    }
}

fn exports(job: &Job, findings: &Findings, outputs: &mut Outputs) -> Vec<Message> {
    findings.exports.values().flatten().for_each(|(path, text)| outputs.export(path, text));
    let mut warnings = Vec::new();
    for (_, name) in job.options.exchange.outputs() {
        let unwritten = |cause| Message::new(format!("{cause}, so {} was not written", name.display()));
        match findings.exports.get(name) {
            None => warnings.push(unwritten("the work was cut short")),
            Some(files) if files.is_empty() => warnings.push(unwritten("the model has no rewards")),
            Some(_) if FileKind::of(name) == Some(FileKind::Model(Notation::PrismFiles)) => {
                let older = companions(name).into_iter().filter(|(_, file)| !outputs.has(file));
                warnings.extend(older.map(|(_, file)| {
                    Message::new(format!("{} is read with {}, but is older", file.display(), name.display()))
                        .hint(format!(
                            "`--export {}` replaces all the files",
                            name.with_extension("all").display()
                        ))
                }));
            }
            Some(_) => {}
        }
    }
    warnings
}
