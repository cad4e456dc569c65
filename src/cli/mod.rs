//! The `qprover` command. It makes a request of its flags, and prints the findings.

mod check;
pub(crate) mod expectation;
mod files;
pub(crate) mod fingerprint;
pub(crate) mod flags;
mod init;
pub(crate) mod print;
pub(crate) mod progress;
mod signals;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::ffi::OsString;
use std::panic::PanicHookInfo;

use clap::{CommandFactory, Parser};
use diagnostics::Diagnostic;

use crate::output::Outputs;
use crate::verify;
use flags::{Bench, Flags, Mode, RefusedLine};
pub(crate) use signals::STOP_SIGNALS;

/// The exit statuses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Success = 0,
    Violated = 1,
    BadInput = 2,
    Undecided = 3,
    Internal = 101,
}

/// Runs the command whose name is the first of the `arguments`. `bench` runs that subcommand, which builds on this module.
pub(crate) fn main(arguments: &[OsString], bench: impl FnOnce(&Bench) -> Result<Exit, Diagnostic>) -> Exit {
    verify::return_freed_tables();
    std::panic::set_hook(Box::new(give_up));
    let flags = Flags::try_parse_from(arguments).unwrap_or_else(|error| refuse_flags(arguments, error));
    env_logger::Builder::new()
        .filter_level(flags.log_level())
        .filter_module("varisat", log::LevelFilter::Off)
        .format_timestamp(None)
        .init();
    let exit = match (&flags.mode, fixed_text(&flags)) {
        (Some(Mode::Bench(flags)), _) => bench(flags),
        (Some(Mode::Init { files }), _) => init::run(files),
        (None, Some(text)) => print::plain(&text).map(|()| Exit::Success),
        (None, None) => check::run(&flags),
    };
    exit.inspect_err(print::error).unwrap_or(Exit::BadInput)
}

/// The header, the list of heuristics or the file to install, if that is all that the flags ask for.
fn fixed_text(flags: &Flags) -> Option<String> {
    let header = frontend::HEADERS.iter().find(|(name, _)| flags.print_header.as_deref() == Some(name));
    let heuristics = flags.refinement.list_heuristics.then(flags::list_heuristics);
    header.map(|(_, text)| text.to_string()).or(heuristics).or_else(|| flags.setup.text(Flags::command))
}

/// Exits as clap does. After a bad flag, the outputs of an earlier run are set aside.
fn refuse_flags(arguments: &[OsString], error: clap::Error) -> ! {
    _ = error.print();
    if error.use_stderr() {
        let line = RefusedLine::scan(arguments.iter().skip(1).cloned());
        print::finish(Outputs::claim(&line.outputs, &line.other_words).0);
    }
    std::process::exit(error.exit_code())
}

/// After a panic on any thread, no result is to be believed, and none is printed.
fn give_up(panic: &PanicHookInfo) {
    let backtrace = Backtrace::capture();
    print::error(
        &Diagnostic::plain(format!("internal error: {}", panic.payload_as_str().unwrap_or("unknown cause")))
            .maybe_note(panic.location().map(|location| format!("panicked at {location}")))
            .maybe_note((backtrace.status() == BacktraceStatus::Captured).then(|| backtrace.to_string()))
            .hint("this is a bug in qprover; please report it, with the input and the options"),
    );
    verify::end_preprocessors();
    std::process::exit(Exit::Internal as i32);
}
