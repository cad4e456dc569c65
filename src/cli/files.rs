//! The files that the flags ask for.

use std::path::Path;

use diagnostics::Diagnostic;

use super::flags::Flags;
use crate::outcome::Findings;
use crate::output::Outputs;
use crate::report::{csv, html, junit, pcap, plot, sarif};
use crate::request::{Export, FileKind, Notation, Request, companions};
use crate::verify::Job;

/// Refuses, before the work starts, a plot that cannot be drawn.
pub(super) fn check_plot(flags: &Flags, request: &Request, job: &Job) -> Result<(), Diagnostic> {
    let Some(path) = &flags.experiment.plot else { return Ok(()) };
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        let message = format!("--plot writes SVG, which {} is not", path.display());
        return Err(Diagnostic::plain(message).hint("give a name that ends in .svg"));
    }
    plot::render(request, &job.blank_findings()).map(drop)
}

/// Writes the reports and the exports, and returns the warnings.
pub(super) fn write_findings(
    flags: &Flags,
    request: &Request,
    findings: &Findings,
    outputs: &mut Outputs,
) -> Vec<Diagnostic> {
    if let Some(path) = &flags.ci.junit {
        outputs.write(path, junit::findings(request, findings));
    }
    if let Some(path) = &flags.ci.sarif {
        outputs.write(path, sarif::findings(request, findings));
    }
    if let Some(path) = &flags.report {
        outputs.write(path, html::findings(request, findings));
    }
    if let Some(path) = &flags.experiment.csv {
        outputs.write(path, csv::render(request, findings));
    }
    if let Some(path) = &flags.experiment.plot {
        outputs.write(path, plot::render(request, findings).expect("the plot was tried before the work"));
    }
    let unsaved = flags.pcap.as_ref().and_then(|path| write_capture(path, findings, outputs));
    unsaved.into_iter().chain(write_exports(request, findings, outputs)).collect()
}

/// Returns the warning, if there is no run.
fn write_capture(path: &Path, findings: &Findings, outputs: &mut Outputs) -> Option<Diagnostic> {
    let Some(timeline) = findings.run_to_save().and_then(|(_, explanation, run)| explanation.timeline(run))
    else {
        return Some(Diagnostic::plain(format!(
            "there is no run to save, so {} was not written",
            path.display()
        )));
    };
    outputs.write(path, pcap::render(&timeline));
    None
}

/// Writes the reports of bad input.
pub(super) fn write_error(flags: &Flags, request: &Request, error: &Diagnostic, outputs: &mut Outputs) {
    if let Some(path) = &flags.ci.junit {
        outputs.write(path, junit::error(request, error));
    }
    if let Some(path) = &flags.ci.sarif {
        outputs.write(path, sarif::error(request, error));
    }
    if let Some(path) = &flags.report {
        outputs.write(path, html::error(request, error));
    }
}

fn write_exports(request: &Request, findings: &Findings, outputs: &mut Outputs) -> Vec<Diagnostic> {
    findings.exports.values().flatten().for_each(|(path, text)| outputs.export(path, text));
    let mut warnings = Vec::new();
    for Export { path, .. } in &request.wanted.exports {
        let (name, all) = (path.display(), path.with_extension("all"));
        let unwritten = |cause| Diagnostic::plain(format!("{cause}, so {name} was not written"));
        match findings.exports.get(path) {
            None => warnings.push(unwritten("the work was cut short")),
            Some(files) if files.is_empty() => warnings.push(unwritten("the model has no rewards")),
            Some(_) if FileKind::of(path) == Some(FileKind::Model(Notation::PrismFiles)) => {
                let older = companions(path).into_iter().filter(|(_, file)| !outputs.has(file));
                warnings.extend(older.map(|(_, file)| {
                    Diagnostic::plain(format!("{} is read with {name}, but is older", file.display()))
                        .hint(format!("`--export {}` replaces all the files", all.display()))
                }));
            }
            Some(_) => {}
        }
    }
    warnings
}
