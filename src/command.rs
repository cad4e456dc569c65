//! The `qprover` command: flags, limits, progress and reports.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::PanicHookInfo;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use games::Status;

use crate::answer::{Answer, Findings};
use crate::bench::{self, Ending};
use crate::expectation::{self, Verdict};
use crate::job::Job;
use crate::message::Message;
use crate::options::{self, Mode, Options};
use crate::{limits, output, report, supervisor, witness};

/// The exit statuses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Violated = 1,
    BadInput = 2,
    Undecided = 3,
    Internal = 101,
}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
    limits::return_freed_tables();
    std::panic::set_hook(Box::new(give_up));
    bench::end_with_bench();
    let options = Options::parse();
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
    output::check(&options.outputs(), &options.inputs())?;
    let record = |error: &Message| report::ci::error(&options, error);
    let job = Job::new(options.clone()).inspect_err(record)?;
    report::sweep::check(&job).inspect_err(record)?;
    expectation::check(&job).inspect_err(record)?;
    let findings = supervisor::supervise(&job).inspect_err(record)?;
    report::findings(&job, &findings)?;
    report::ci::findings(&job, &findings)?;
    report::sweep::write(&job, &findings)?;
    if let Some(path) = &job.options.witness {
        let (warnings, note) = witness::save(path, &job, &findings)?;
        warnings.iter().for_each(report::warning);
        note.iter().for_each(report::note);
    }
    let is_exported = export(&job, &findings)?;
    let exit = match (job.options.dumps_cfg(), findings.limit) {
        (true, None) => Exit::Success,
        (true, Some(_)) => Exit::Undecided,
        _ if job.options.exchange.test => test(&job, &findings)?,
        _ => exit(&findings.answers),
    };
    Ok(if exit == Exit::Success && !is_exported { Exit::Undecided } else { exit })
}

/// Writes what was exported, and says whether a limit left time for all of it.
fn export(job: &Job, findings: &Findings) -> Result<bool, Message> {
    let files = findings.exports.values().flatten();
    output::check(
        &files.clone().map(|(path, _)| ("--export", path.as_path())).collect::<Vec<_>>(),
        &job.inputs(),
    )?;
    files.clone().try_for_each(|(path, text)| output::write(path, text))?;
    let mut is_whole = true;
    for (_, name) in job.options.exchange.outputs() {
        let cause = match findings.exports.get(name) {
            Some(files) if files.is_empty() => "the model has no rewards",
            Some(_) => continue,
            None => "the work was cut short",
        };
        is_whole &= findings.exports.contains_key(name);
        report::warning(&Message::new(format!("{cause}, so {} was not written", name.display())));
    }
    Ok(is_whole)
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
