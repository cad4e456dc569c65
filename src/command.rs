//! The `qprover` command: flags, limits, progress and reports.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::PanicHookInfo;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use games::Status;

use crate::answer::{Answer, Findings};
use crate::bench::{self, Ending};
use crate::expectation::{self, Verdict};
use crate::job::{Job, recording_reads};
use crate::limits::Limits;
use crate::message::Message;
use crate::options::{self, Mode, Options, RefusedLine};
use crate::output::Outputs;
use crate::{limits, report, supervisor, witness};

/// The exit statuses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Violated = 1,
    BadInput = 2,
    Undecided = 3,
    Internal = 101,
}

impl Exit {
    /// The status once an output has failed, which must not hide a violation.
    fn after_failure(self) -> Self {
        if self == Self::Violated { self } else { Self::BadInput }
    }
}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    limits::return_freed_tables();
    std::panic::set_hook(Box::new(give_up));
    bench::end_with_bench();
    let options = Options::try_parse().unwrap_or_else(|error| refuse_flags(error));
    env_logger::Builder::new()
        .filter_level(options.log_level())
        .filter_module("varisat", log::LevelFilter::Off)
        .format_timestamp(None)
        .init();
    let exit = run(options).unwrap_or_else(|error| {
        report::error(&error);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

fn run(options: Options) -> Result<Exit, Message> {
    if let Some(Mode::Bench(options)) = &options.mode {
        return Ok(match bench::run(options)? {
            Ending::Complete => Exit::Success,
            Ending::Contradictory => Exit::Violated,
            Ending::Incomplete => Exit::Undecided,
            Ending::Unwritten => Exit::BadInput,
        });
    }
    let header = frontend::HEADERS.iter().find(|(name, _)| options.print_header.as_deref() == Some(name));
    if let Some((_, text)) = header {
        report::print(text)?;
        return Ok(Exit::Success);
    }
    if options.refinement.list_heuristics {
        report::print(&options::list_heuristics())?;
        return Ok(Exit::Success);
    }
    if let Some(text) = options.setup.text(Options::command) {
        report::print(&text)?;
        return Ok(Exit::Success);
    }
    if options.self_check {
        games::self_check::enable();
    }
    // Signals are caught until the files are written, so that they leave none half done.
    let mut limits = Limits::new(&options)?;
    let (mut outputs, claimed) = Outputs::claim(&options.outputs(), &options.inputs());
    let exit = match claimed.and_then(|()| verify(&options, &mut limits, &mut outputs)) {
        Ok((job, findings)) => deliver(&job, &findings, limits, &mut outputs),
        Err(error) => {
            report::files::error(&options, &error, &mut outputs);
            drop(limits);
            report::error(&error);
            Exit::BadInput
        }
    };
    Ok(if report::outputs(outputs) { exit } else { exit.after_failure() })
}

fn verify(options: &Options, limits: &mut Limits, outputs: &mut Outputs) -> Result<(Job, Findings), Message> {
    let (job, read) = recording_reads(|| Job::new(options.clone()));
    outputs.protect(&read)?;
    let mut job = job?;
    report::sweep::check(&job)?;
    expectation::check(&job)?;
    job.lists_files = options.experiment.fingerprint || outputs.might_be_headers();
    let mut on_read = |headers: &[PathBuf]| {
        if options.experiment.fingerprint {
            report::print(&bench::fingerprint(read.iter().chain(headers)))?;
            std::process::exit(Exit::Success as i32);
        }
        outputs.protect(headers).map(|()| outputs.know_all_inputs())
    };
    if options.is_for_model() {
        on_read(&[])?;
    }
    let findings = supervisor::supervise(&job, limits, on_read)?;
    Ok((job, findings))
}

/// Writes the files, and then prints the results, which can block or fail.
fn deliver(job: &Job, findings: &Findings, limits: Limits, outputs: &mut Outputs) -> Exit {
    let mut warnings = report::files::findings(job, findings, outputs);
    let saved = job.options.witness.as_ref().map(|path| witness::save(path, job, findings, outputs));
    let (doubts, note) = saved.unwrap_or_default();
    warnings.extend(doubts);
    drop(limits);

    let printed = report::findings(job, findings).inspect_err(report::error);
    warnings.iter().for_each(report::warning);
    note.iter().for_each(report::note);
    let exit = match (job.options.dumps_cfg(), findings.limit) {
        (true, None) => Exit::Success,
        (true, Some(_)) => Exit::Undecided,
        _ if job.options.exchange.test => {
            test(job, findings).inspect_err(report::error).unwrap_or(Exit::BadInput)
        }
        _ => exit(&findings.answers),
    };
    let is_exported = job.options.exchange.outputs().all(|(_, name)| findings.exports.contains_key(name));
    match exit {
        _ if printed.is_err() => exit.after_failure(),
        Exit::Success if !is_exported => Exit::Undecided,
        _ => exit,
    }
}

/// Exits as clap does. After a bad flag, the outputs of an earlier run are set aside.
fn refuse_flags(error: clap::Error) -> ! {
    _ = error.print();
    if error.use_stderr() {
        let line = RefusedLine::scan(std::env::args_os().skip(1));
        let named: Vec<_> = line.outputs.iter().map(|(flag, path)| (*flag, path.as_path())).collect();
        report::outputs(Outputs::claim(&named, &line.other_words).0);
    }
    std::process::exit(error.exit_code())
}

/// A threshold that is violated passes, if its comment says that it is.
fn test(job: &Job, findings: &Findings) -> Result<Exit, Message> {
    let tests = expectation::test(job, findings)?;
    tests.remarks.iter().for_each(report::warning);
    report::note(&tests.summary());
    Ok(match [Verdict::Failed, Verdict::Undecided, Verdict::Passed].map(|verdict| tests.count(verdict)) {
        [(1..), ..] => Exit::Violated,
        [0, 0, (1..)] => Exit::Success,
        _ => Exit::Undecided,
    })
}

/// After a panic on any thread, no result is to be believed, and none is printed.
fn give_up(panic: &PanicHookInfo) {
    let backtrace = Backtrace::capture();
    report::error(
        &Message::new(format!("internal error: {}", panic.payload_as_str().unwrap_or("unknown cause")))
            .note(panic.location().map(|location| format!("panicked at {location}")))
            .note((backtrace.status() == BacktraceStatus::Captured).then(|| backtrace.to_string()))
            .hint("this is a bug in qprover; please report it, with the input and the options"),
    );
    limits::end_preprocessors();
    std::process::exit(Exit::Internal as i32);
}

fn exit(answers: &[Answer]) -> Exit {
    if answers.iter().any(|answer| matches!(answer.status, Status::Violated)) {
        Exit::Violated
    } else if answers.iter().any(|answer| matches!(answer.status, Status::Unknown(_))) {
        Exit::Undecided
    } else {
        Exit::Success
    }
}
