//! A verifier for probabilistic C programs.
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
//! The library needs a C compiler as `cc`. It prints nothing, handles no signal, and works on threads of its own,
//! whose stacks reserve 1 GiB of address space each.

mod answer;
mod api;
mod bench;
mod command;
mod constants;
mod expectation;
mod explanation;
mod job;
mod limits;
mod message;
mod options;
mod output;
mod report;
mod supervisor;
mod thread;
mod unfinished;
mod witness;
mod worker;

pub use api::{Check, Diagnostic, Input, Model, Outcome, Pivot, Round, Status};

// For the binary alone, and no part of the interface.
#[doc(hidden)]
pub use command::main as __command;

/// The examples of the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
