//! One check, from claiming its output files to its exit status.

use std::path::PathBuf;

use diagnostics::Diagnostic;
use games::Status;
use indicatif::ProgressBar;

use super::expectation::{Expectations, Tests, Verdict};
use super::flags::Flags;
use super::signals::Signals;
use super::{Exit, files, fingerprint, print, progress};
use crate::outcome::{Answer, Findings};
use crate::output::Outputs;
use crate::report::{json, summary};
use crate::request::{Request, recording_reads};
use crate::verify::{self, Caller, Job, Limits, Phase};
use crate::witness;

struct Command<'a> {
    flags: &'a Flags,
    request: &'a Request,
    outputs: Outputs,
    /// They are caught until the files are written, so that they leave none half done.
    signals: Signals,
    /// The files that were read to make the job.
    read: Vec<PathBuf>,
    line: ProgressBar,
}

pub(super) fn run(flags: &Flags) -> Result<Exit, Diagnostic> {
    if flags.self_check {
        games::self_check::enable();
    }
    let request = &flags.request();
    let (signals, limits) = (Signals::catch()?, Limits::new(request)?);
    let (outputs, claimed) = Outputs::claim(&flags.outputs(), &request.inputs());
    let mut command =
        Command { flags, request, outputs, signals, read: Vec::new(), line: ProgressBar::hidden() };
    let result = claimed.and_then(|()| command.verify(limits));
    let Command { mut outputs, signals, line, .. } = command;
    drop(line);

    // The files come first, since printing can block or fail.
    let (exit, is_printed) = match result {
        Ok((findings, tests)) => {
            let mut warnings = files::write_findings(flags, request, &findings, &mut outputs);
            let saved = flags.witness.as_ref().map(|path| witness::save(path, &findings, &mut outputs));
            let (more, note) = saved.unwrap_or_default();
            warnings.extend(more);
            drop(signals);
            let printed = print_findings(flags, request, &findings).inspect_err(print::error);
            warnings.iter().for_each(print::warning);
            note.iter().for_each(print::note);
            (exit_status(request, &findings, tests), printed.is_ok())
        }
        Err(error) => {
            files::write_error(flags, request, &error, &mut outputs);
            drop(signals);
            print::error(&error);
            (Exit::BadInput, true)
        }
    };
    // A failed output must not hide a violation.
    let is_delivered = print::finish(outputs) && is_printed;
    Ok(if is_delivered || exit == Exit::Violated { exit } else { Exit::BadInput })
}

impl Command<'_> {
    fn verify(&mut self, mut limits: Limits) -> Result<(Findings, Option<Tests>), Diagnostic> {
        let Self { flags, request, .. } = *self;
        let job;
        (job, self.read) = recording_reads(|| Job::new(request.clone(), verify::open(request)?.into()));
        self.outputs.protect(&self.read)?;
        let mut job = job?;
        files::check_plot(flags, request, &job)?;
        let mut expectations = flags.exchange.test.then(|| Expectations::read(&job)).transpose()?;
        job.lists_files = flags.experiment.fingerprint || self.outputs.might_be_headers();
        if let Some(expectations) = &mut expectations {
            job = expectations.without_refused(&job, |part| verify::run(part, &mut limits, self).is_err());
        }
        self.line = progress::bar(job.results(), flags.verbose > 0);
        let findings = verify::run(job, &mut limits, self)?;
        let tests = expectations.map(|expectations| expectations.test(&findings));
        Ok((findings, tests))
    }
}

impl Caller for Command<'_> {
    fn wants_stop(&mut self) -> bool {
        self.signals.has_arrived()
    }

    fn on_files(&mut self, headers: &[PathBuf]) -> Result<(), Diagnostic> {
        if self.flags.experiment.fingerprint {
            print::plain(&fingerprint::of(self.read.iter().chain(headers)))?;
            std::process::exit(Exit::Success as i32);
        }
        self.outputs.protect(headers).map(|()| self.outputs.know_all_inputs())
    }

    fn on_progress(&mut self, phase: Phase, answer: Option<&Answer>) {
        progress::show(&self.line, self.request, phase, answer);
    }

    fn on_result(&mut self) {
        self.line.inc(1);
    }
}

/// Prints the warnings, and then the results in the form that the flags ask for.
fn print_findings(flags: &Flags, request: &Request, findings: &Findings) -> Result<(), Diagnostic> {
    let (wanted, remarks) = (&request.wanted, findings.all_remarks());
    remarks.warnings.iter().for_each(print::warning);
    remarks.notes.iter().for_each(print::note);
    if let Some(limit) = findings.limit.filter(|_| flags.json || wanted.dumps_cfg()) {
        print::note(&Diagnostic::plain(limit.to_string()));
    }
    if flags.json {
        print::plain(&json::render(findings))
    } else if wanted.dump.is_none() {
        print::styled(&summary::render(request, findings))
    } else {
        if !wanted.dumps_cfg() {
            print::aside(&summary::render(request, findings));
        }
        print::plain(&remarks.dump)
    }
}

fn exit_status(request: &Request, findings: &Findings, tests: Option<Tests>) -> Exit {
    let any = |has: fn(Status) -> bool| findings.answers.iter().any(|answer| has(answer.status));
    let exit = match tests {
        _ if request.wanted.dumps_cfg() => findings.limit.map_or(Exit::Success, |_| Exit::Undecided),
        Some(tests) => report_tests(&tests),
        None if any(|status| status == Status::Violated) => Exit::Violated,
        None if any(|status| matches!(status, Status::Unknown(_))) => Exit::Undecided,
        None => Exit::Success,
    };
    let is_exported = request.wanted.exports.iter().all(|export| findings.exports.contains_key(&export.path));
    if exit == Exit::Success && !is_exported { Exit::Undecided } else { exit }
}

/// A threshold that is violated passes, if its comment says that it is.
fn report_tests(tests: &Tests) -> Exit {
    tests.remarks.iter().for_each(print::warning);
    print::note(&tests.summary());
    match [Verdict::Failed, Verdict::Undecided, Verdict::Passed].map(|verdict| tests.count(verdict)) {
        [(1..), ..] => Exit::Violated,
        [0, 0, (1..)] => Exit::Success,
        _ => Exit::Undecided,
    }
}
