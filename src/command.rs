//! The `qprover` command: flags, limits, progress and reports.

use std::process::ExitCode;

use clap::Parser;
use games::Status;

use crate::answer::Answer;
use crate::job::Job;
use crate::message::Message;
use crate::options::{self, Options};
use crate::{output, report, supervisor};

/// The exit statuses.
#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    Violated = 1,
    BadInput = 2,
    Undecided = 3,
}

/// Runs the command with the arguments of this process.
pub fn main() -> ExitCode {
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
    let header = frontend::HEADERS.iter().find(|(name, _)| options.print_header.as_deref() == Some(name));
    if let Some((_, text)) = header {
        report::print(text)?;
        return Ok(Exit::Success);
    }
    if options.refinement.list_heuristics {
        report::print(&options::list_heuristics())?;
        return Ok(Exit::Success);
    }
    let job = Job::new(options)?;
    output::check(&job.options.outputs(), &job.options.files)?;
    let findings = supervisor::supervise(&job)?;
    report::findings(&job, &findings)?;
    Ok(match (job.options.dumps_cfg(), findings.limit) {
        (true, None) => Exit::Success,
        (true, Some(_)) => Exit::Undecided,
        (false, _) => exit(&findings.answers),
    })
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
