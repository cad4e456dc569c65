//! A verifier for probabilistic C programs and PRISM models.
//!
//! An [`Input`] loads a [`Model`], which makes a [`Check`] of a property, which runs to an [`Outcome`]. Every
//! interval that it gives contains the true value, with rounding counted, however early the check stops.
//!
//! ```
//! use qprover::{Input, Status};
//!
//! // Up to two messages are sent, and each is lost one time in ten.
//! let model = Input::new("examples-c/messages.c").load()?;
//!
//! let worst = model.check("Pmax fail").exact(true).run()?;
//! assert_eq!(worst.exact.as_deref(), Some("19/100"));
//! assert!(worst.lower <= 0.19 && 0.19 <= worst.upper);
//!
//! assert_eq!(model.check("P<=0.1 fail").run()?.status, Status::Violated);
//! # Ok::<(), qprover::Diagnostic>(())
//! ```
//!
//! For C, the library needs a compiler as `cc`. It prints nothing, handles no signal, and works on threads of its own,
//! whose stacks reserve 1 GiB of address space each.

mod api;
mod bench;
mod cli;
mod format;
mod outcome;
mod output;
mod report;
mod request;
mod verify;
mod witness;

use std::ffi::OsString;
use std::path::PathBuf;

pub use api::{
    Check, Diagnostic, Input, Model, Outcome, Pivot, Reason, Round, Run, Status, Step, Stop, Unfinished,
    tactics,
};
pub use request::Engine;
/// The allocator, for the binary alone. It is no part of the interface.
#[doc(hidden)]
pub use verify::HugePages as __Allocator;

/// The command, for the binary alone. It is no part of the interface.
#[doc(hidden)]
pub fn __command() -> std::process::ExitCode {
    command(std::env::args_os().collect(), bench::Installation::Binary).into()
}

/// The command, for the `script` of the Python package alone, which has loaded this `library`. The process must have
/// no other thread, and the default action for each signal that stops it. It is no part of the interface.
#[doc(hidden)]
pub fn __script(script: PathBuf, library: PathBuf, arguments: Vec<OsString>) -> ! {
    std::process::exit(command(arguments, bench::Installation::Script { script, library }).into())
}

fn command(arguments: Vec<OsString>, installation: bench::Installation) -> u8 {
    bench::end_with_bench();
    cli::main(&arguments, |options| bench::run(options, installation)) as u8
}

/// The examples of the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
